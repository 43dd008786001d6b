"""The public estimator."""

import dataclasses
import gzip
import json
from collections import Counter

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score

from tests.tiny import GLOSSES, SAMPLE, SMALL
from tests.tiny_wordnet import write_wordnet
from wsd_blstm import Config, Disambiguator, InputError, Instance, Occurrence, read_instances
from wsd_blstm.training_data import prepare_training_data, read_gloss_examples

INSTANCES = read_instances(SAMPLE)
SENSES = [instance.senses[0] for instance in INSTANCES]
BANK_GLOSSES = {"bank": {"shore": "the land beside a river", "finance": "it lends money"}}


def create_instance(text, lemma="bank", *senses):
    """The target is the last word."""
    return Instance(text, lemma, text, text.rfind(" ") + 1, len(text), senses)


@pytest.fixture(scope="module")
def wsd():
    return Disambiguator(**SMALL, epochs=3, system="blstm+svm").fit(INSTANCES, glosses=GLOSSES)


@pytest.fixture(scope="module")
def wordnet_wsd(tmp_path_factory):
    return Disambiguator.from_dictionary(write_wordnet(tmp_path_factory.mktemp("data")) / "wordnet")


# scikit-learn's conventions


def test_predictions_keep_their_order_across_chunks(wsd, monkeypatch):
    expected = wsd.predict_proba(INSTANCES)
    monkeypatch.setattr("wsd_blstm.prediction.CHUNK_SIZE", 1500)
    order = np.random.default_rng(0).integers(len(INSTANCES), size=2000)
    actual = wsd.predict_proba([INSTANCES[index] for index in order])
    np.testing.assert_allclose(actual, expected[order], atol=1e-5)


def test_clone_and_set_params(wsd):
    copy = clone(wsd).set_params(dropword=0.3)
    assert copy.get_params() == wsd.get_params() | {"dropword": 0.3}
    with pytest.raises(NotFittedError):
        copy.predict(INSTANCES)
    best = wsd.classes_[wsd.predict_proba(INSTANCES).argmax(axis=1)]
    assert list(best) == list(wsd.predict(INSTANCES))


def test_grid_search_and_cross_validation_in_worker_processes():
    folds = StratifiedKFold(2)
    search = GridSearchCV(Disambiguator(), {"system": ["frequency", "svm"]}, cv=folds)
    assert search.fit(INSTANCES, SENSES).best_params_ == {"system": "svm"}
    scores = cross_val_score(Disambiguator(), INSTANCES, SENSES, cv=folds, n_jobs=2)
    assert scores.mean() == pytest.approx(search.best_score_)


@pytest.mark.parametrize("as_integers", [False, True])
def test_metrics_accept_the_labels_and_unknown_lemmas(as_integers, tmp_path):
    y = np.unique(SENSES, return_inverse=True)[1] if as_integers else np.array(SENSES)
    Disambiguator().fit(INSTANCES, y).save(tmp_path)
    loaded = Disambiguator.load(tmp_path)
    predicted = loaded.predict([INSTANCES[0], create_instance("x", "unknown")])
    assert list(predicted) == [y[0], -1 if as_integers else ""]
    assert accuracy_score(y[:2], predicted) == f1_score(y[:2], predicted, average="micro") == 0.5
    assert loaded.disambiguate(INSTANCES[0].text)[0].sense == y[0]


def test_unlabelled_rows_of_a_dataframe_are_skipped():
    frame = pytest.importorskip("pandas").read_csv(SAMPLE)
    frame.loc[::2, "sense"] = None
    wsd = Disambiguator().fit(frame)
    assert sum(map(sum, wsd.pipeline_.inventory.counts)) == 40
    assert list(wsd.predict(frame)[1::2]) == SENSES[1::2]


def test_invalid_arguments_are_reported(wsd):
    with pytest.raises(InputError, match="one string, not None"):
        wsd.disambiguate(None)
    with pytest.raises(InputError, match="For one text, use find"):
        wsd.find_each("a string")
    with pytest.raises(InputError, match="min_probability must be from 0 to 1"):
        wsd.disambiguate("bank", min_probability=60)
    with pytest.raises(InputError, match=r"supersense requires.*wordnet"):
        wsd.disambiguate("bank", grain="supersense")
    with pytest.raises(InputError, match="Did you mean dropword"):
        Disambiguator(dropwrd=0.1)
    with pytest.raises(InputError, match="dropword must be at least 0 and below 1"):
        Disambiguator(dropword=1).fit(INSTANCES)
    with pytest.raises(InputError, match="read_instances"):
        Disambiguator().fit("train.csv")
    with pytest.raises(InputError, match="no effect on system=svm"):
        Disambiguator(system="svm").fit(INSTANCES, callbacks=[object()])
    with pytest.raises(InputError, match=r"glove\.6B\.zip"):  # not replaced by random vectors
        Disambiguator("paper").fit(INSTANCES)
    with pytest.raises(AttributeError, match=r"no BLSTM.*dropword=0\.1"):
        _ = Disambiguator().fit(INSTANCES).history_


# Training


@pytest.mark.parametrize("system", ["svm", "blstm"])
def test_each_learner_alone_learns_from_fifty_examples(system):
    order = np.random.default_rng(0).permutation(len(INSTANCES))
    shuffled = [INSTANCES[index] for index in order]
    baseline = Disambiguator(system="frequency").fit(shuffled[:50]).score(shuffled[50:])
    accuracy = Disambiguator(system=system).fit(shuffled[:50]).score(shuffled[50:])
    assert accuracy >= max(0.6, baseline + 0.15)


def test_lemma_with_one_sense_is_certain():
    instances = [dataclasses.replace(instance, senses=("only",)) for instance in INSTANCES[:3]]
    assert Disambiguator().fit(instances).rank(instances[:1]) == [[("only", 1.0)]]


@pytest.mark.parametrize("variant", ["\uff42\uff41\uff4e\uff4b", "bank.", "BANK"])
def test_spelling_variants_of_a_lemma_share_their_senses(variant):
    examples = [
        create_instance("river bank", variant, "shore"),
        create_instance("money bank", "bank", "finance"),
        create_instance("loan bank", "bank", "finance"),
    ]
    wsd = Disambiguator().fit(examples)
    assert wsd.pipeline_.inventory.lemmas == ["bank"]
    for lemma in ("bank", variant):
        (ranking,) = wsd.rank([create_instance("river bank", lemma)])
        assert [sense for sense, _ in ranking] == ["shore", "finance"]


def test_train_fraction_is_stratified_nested_and_applied_after_the_hold_out():
    def split_data(fraction, seed=0):
        config = Config(validation_fraction=0.2, train_fraction=fraction, seed=seed)
        return prepare_training_data(config, INSTANCES, None, None)

    full, held_out = split_data(1)
    half, held_out_of_half = split_data(0.5)
    quarter, _ = split_data(0.25)
    assert held_out_of_half == held_out
    assert set(quarter) < set(half) < set(full)
    counts = Counter(instance.lemma for instance in full)
    expected = {lemma: round(count / 4) for lemma, count in counts.items()}
    assert Counter(instance.lemma for instance in quarter) == expected
    assert len(split_data(0.001)[0]) == len(counts)  # Each lemma keeps one example.
    assert split_data(0.5)[0] == half != split_data(0.5, seed=1)[0]


def test_validation_scores_the_blstm_alone():
    settings = SMALL | {"epochs": 1, "validation_fraction": 0.25}
    alone = Disambiguator(system="blstm", **settings).fit(INSTANCES)
    combined = Disambiguator(system="blstm+svm", **settings).fit(INSTANCES)
    expected = pytest.approx(100 * alone.score(alone.pipeline_.held_out))
    assert combined.history_[-1]["validation_f1"] == expected


# Saved models


def test_saved_model_predicts_the_same_in_a_new_process(wsd, tmp_path, python):
    wsd.save(tmp_path / "original")
    (tmp_path / "original").rename(tmp_path / "moved")
    arguments = "-m", "wsd_blstm", "predict", "--model=moved"
    status, output, errors = python(*arguments, stdin=SAMPLE.read_text())
    assert status == 0, errors
    rows = map(json.loads, output.splitlines())
    expected = [(ranking[0][0], round(ranking[0][1], 6)) for ranking in wsd.rank(INSTANCES)]
    assert [(row["sense"], row["probability"]) for row in rows] == expected


def test_loaded_model_keeps_its_preset_and_refits_with_the_same_config(tmp_path):
    original = Disambiguator("best", glove="none").fit(INSTANCES)
    original.save(tmp_path)
    loaded = Disambiguator.load(tmp_path)
    assert loaded.preset == "best"
    assert clone(loaded).fit(INSTANCES).pipeline_.config == original.pipeline_.config


def test_set_params_on_a_loaded_model_changes_the_default_learning_rate(wsd, tmp_path):
    wsd.save(tmp_path)
    loaded = Disambiguator.load(tmp_path).set_params(optimizer="sgd", epochs=1)
    assert loaded.fit(INSTANCES).pipeline_.config.learning_rate == 2.0


# Occurrences


def test_disambiguate_finds_inflected_words_with_offsets_glosses_and_cues(wsd):
    text = "Café: Banks lend money. They planted it."
    bank, plant = wsd.disambiguate(text, cues=1)
    word, start, end, lemma, sense, probability, gloss, ranking, cues = bank
    assert (word, text[start:end], lemma, sense) == ("Banks", "Banks", "bank", "finance")
    assert gloss == "a business that keeps and lends money"
    assert ranking[0] == (sense, probability)
    assert [(cue.word, text[cue.start : cue.end]) for cue in cues] == [("money", "money")]
    (alternative,) = bank.alternatives
    assert alternative.gloss == "the land along the edge of a river or lake"
    assert (plant.word, plant.lemma) == ("planted", "plant")
    assert [occurrence.word for occurrence in wsd.disambiguate(text, lemmas=["plant"])] == [
        "planted"
    ]
    assert wsd.disambiguate("") == []


def test_min_probability_abstains(wsd):
    (expected,) = wsd.disambiguate("river bank")
    assert wsd.disambiguate("river bank", min_probability=expected.probability) == [expected]
    (abstained,) = wsd.disambiguate("river bank", min_probability=expected.probability + 1e-6)
    row = abstained.to_dict()
    assert (row["sense"], row["abstained"], abstained.gloss) == (None, True, None)
    assert [alternative["sense"] for alternative in row["alternatives"]] == ["shore", "finance"]


def test_unknown_lemma_has_an_error_row(wsd):
    (occurrence,) = wsd.pipeline_.annotate([create_instance("a zebra", "zebra")])
    assert occurrence == Occurrence("zebra", 2, 7, "zebra", None, None, None, [], [])
    assert occurrence.to_dict()["error"] == "unknown lemma"


def test_has_evidence_is_false_when_only_priors_decide():
    wsd = Disambiguator.from_dictionary(BANK_GLOSSES)
    (informed,) = wsd.disambiguate("Money in the bank")
    (uninformed,) = wsd.disambiguate("Zebras in the bank")
    assert (informed.sense, informed.has_evidence) == ("finance", True)
    assert (uninformed.sense, uninformed.has_evidence) == ("shore", False)


def test_wordnet_occurrence_has_synset_and_supersense(wordnet_wsd):
    (bank,) = wordnet_wsd.disambiguate("The river bank", lemmas=["bank"])
    actual = bank.sense, bank.synset, bank.offset, bank.supersense
    assert actual == ("bank%1:17:00::", "bank.n.01", "00000001-n", "noun.object")


def test_supersense_grain_sums_probabilities(wordnet_wsd, monkeypatch):
    options = {"lemmas": ["bank"], "grain": "supersense"}
    (fine,) = wordnet_wsd.disambiguate("The river bank", lemmas=["bank"])
    (coarse,) = wordnet_wsd.disambiguate("The river bank", **options)
    assert coarse.ranking == [("noun.object", fine.probability), ("noun.group", fine.ranking[1][1])]
    monkeypatch.setattr("prox.dictionary.lexicon.Lexicon.get_supersense", lambda *_: "noun.act")
    (merged,) = wordnet_wsd.disambiguate("The river bank", **options)
    assert merged.ranking == [("noun.act", pytest.approx(1))]


def test_many_texts_give_the_same_occurrences_in_worker_processes(monkeypatch):
    monkeypatch.setattr("wsd_blstm.labelling.BATCH_SIZE", 10)
    wsd = Disambiguator.from_dictionary(BANK_GLOSSES)
    texts = ["A river bank.", "No target.", "Two lines.\nMoney in the bank."] * 3
    expected = [wsd.disambiguate(text) for text in texts]
    assert [[occurrence.start for occurrence in row] for row in expected[:3]] == [[8], [], [24]]
    actual = list(wsd.disambiguate_each(iter(texts), n_jobs=2))
    assert actual == expected
    assert actual[2][0].to_dict() == expected[2][0].to_dict()
    assert actual[2][0].has_evidence


def test_occurrences_become_named_columns_of_a_dataframe():
    occurrences = Disambiguator.from_dictionary(BANK_GLOSSES).disambiguate("A river bank.")
    frame = pytest.importorskip("pandas").DataFrame(occurrences)
    assert frame[["word", "sense"]].to_numpy().tolist() == [["bank", "shore"]]


def test_label_without_a_gloss_teaches_none_of_these():
    examples = [
        create_instance("a river bank", "bank", "shore"),
        create_instance("money in the bank", "bank", "finance"),
        create_instance("pilots and planes bank", "bank", "other"),
    ]
    wsd = Disambiguator().fit(examples, glosses=BANK_GLOSSES)
    (occurrence,) = wsd.disambiguate("planes and pilots bank")
    assert (occurrence.sense, occurrence.gloss) == ("other", None)


# The Gloss Corpus


def test_gloss_corpus_adds_tagged_words_to_all_words_training_only(tmp_path):
    write_wordnet(tmp_path)
    (tmp_path / "glosstag").mkdir()
    synset = """<synset id="n00000004"><keys><sk>river%1:17:00::</sk></keys><gloss>
        <def><wf>along</wf><wf id="w1" tag="man"><id sk="bank%1:17:00::"/>banks</wf>
        <wf id="w2" tag="man"><id sk="absent%1:17:00::"/>absent</wf></def>
        <ex><wf>steep</wf><wf id="w3" tag="man"><id sk="slope%1:17:00::"/>slope</wf></ex>
        </gloss></synset>"""
    for name in ("noun", "verb", "adj", "adv"):
        xml = f"<wordnet>{synset if name == 'noun' else ''}</wordnet>"
        (tmp_path / f"glosstag/{name}.xml.gz").write_bytes(gzip.compress(xml.encode()))
    labelled = [create_instance("money bank", "bank.n", "bank%1:14:00::")]
    options = {"gloss_corpus": True, "data_dir": tmp_path}

    pipeline = Disambiguator(all_words=True, **options).fit(labelled, glosses="wordnet").pipeline_
    assert pipeline.inventory.senses == [["bank%1:14:00::", "bank%1:17:00::"], ["slope%1:17:00::"]]
    examples = read_gloss_examples(pipeline.lexicon, tmp_path)
    assert [(example.text, example.target) for example in examples] == [
        ("river : along banks absent", "banks"),
        ("steep slope", "slope"),
    ]
    lexical_sample = Disambiguator(**options).fit(labelled, glosses="wordnet")
    assert lexical_sample.pipeline_.inventory.senses == [["bank%1:14:00::"]]

    (plain,), (augmented,) = (
        Disambiguator.from_dictionary("wordnet", data_dir=tmp_path, gloss_corpus=flag).disambiguate(
            "river bank", lemmas=["bank"]
        )
        for flag in (False, True)
    )
    assert plain.sense == augmented.sense == "bank%1:17:00::"
    assert augmented.probability > plain.probability
    with pytest.raises(InputError, match="WordNet's sense keys"):
        Disambiguator.from_dictionary(BANK_GLOSSES, **options)
