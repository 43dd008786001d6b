"""The gloss system, with a bag of words in place of each encoder."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from tests.tiny import make_instance
from tests.tiny_wordnet import write_wordnet
from wsd_blstm import Disambiguator
from wsd_blstm.senses import definitions
from wsd_blstm.senses.dictionary import open_dictionary
from wsd_blstm.systems.encoders import EncoderSet
from wsd_blstm.systems.gloss import comparison, sense_vectors

WORDS = ["bank", "crane", "water", "money", "music", "ledge"]
GLOSSES = {
    "bank.n": {"edge": "land by water", "firm": "it holds money", "row": "keys for music"},
    "crane.n": {"hoist": "it costs money", "bird": "a water bird"},
}
BANKS = [make_instance("*bank* water ledge", "Bank.n", "edge")] * 30
BANKS += [make_instance("*bank* money", "bank.n", "firm")] * 20


class BagEncoder:
    files = SimpleNamespace(size=len(WORDS))

    def __init__(self):
        self.texts = []

    def __call__(self, instances, progress=False):
        texts = [instance.text for instance in instances]
        self.texts += texts
        counts = [[word in text for word in WORDS] for text in texts]
        return np.array(counts, np.float16).reshape(-1, len(WORDS))

    def encode_with_context(self, instances, cached=False):
        return np.array([self(instances)] * 2)


@pytest.fixture(autouse=True)
def encoders(monkeypatch):
    encoders = {"encoder": BagEncoder()}
    monkeypatch.setattr("wsd_blstm.pretrained.loading.locate_encoders", lambda _: {})

    def create_encoder_set(config, files, mean_vector=None, *_, **__):
        return EncoderSet(encoders, mean_vector)

    monkeypatch.setattr(EncoderSet, "from_files", create_encoder_set)
    return encoders


def predict_senses(wsd, lemma, *contexts):
    return list(wsd.predict([make_instance(f"*{lemma}* {context}", lemma) for context in contexts]))


def test_glosses_decide_without_labels_and_are_encoded_once(encoders):
    wsd = Disambiguator.from_dictionary(GLOSSES, "bert")
    assert predict_senses(wsd, "bank", "water", "money", "music") == ["edge", "firm", "row"]
    encoders["encoder"].texts.clear()
    predict_senses(wsd, "bank", "water")
    assert encoders["encoder"].texts == ["bank water"]


def test_sense_without_examples_can_win():
    wsd = Disambiguator("bert").fit(BANKS[::10], glosses=GLOSSES)
    assert predict_senses(wsd, "bank", "ledge", "money", "music") == ["edge", "firm", "row"]
    assert predict_senses(wsd, "crane", "water", "money") == ["bird", "hoist"]


def test_sense_that_the_dictionary_lacks_can_win():
    blood = [make_instance("*bank* ledge music", "bank.n", "blood")] * 50
    wsd = Disambiguator("bert").fit(BANKS + blood, glosses=GLOSSES)
    assert predict_senses(wsd, "bank", "ledge music") == ["blood"]


def test_sense_vectors_agree_with_scikit_learn(encoders):
    pipeline = Disambiguator("bert").fit(BANKS, glosses=GLOSSES).pipeline_
    arrays = pipeline.systems["gloss"].arrays()
    texts = [f"{lemma}: {gloss}" for lemma, entry in GLOSSES.items() for gloss in entry.values()]
    glosses = np.array([[word in text for word in WORDS] for text in texts], float)
    priors = normalize(glosses - glosses.mean(axis=0))[:3]
    x = np.hstack([priors, priors, 0 * priors, np.ones((3, 1))])
    mean_vector = pipeline.context.encoder_set.mean_vector
    means = normalize(encoders["encoder"]([BANKS[0], BANKS[-1]]) - mean_vector)
    counts = np.array([30, 20])

    expected = sense_vectors.PRIOR_NORM * priors
    ridge = Ridge(sense_vectors.RIDGE_PENALTY, fit_intercept=False)
    expected += ridge.fit(x[:2], means - expected[:2], counts / (counts + 1)).predict(x)
    expected += counts @ (means - expected[:2]) / (counts.sum() + sense_vectors.LEMMA_PSEUDOCOUNT)
    weights = counts / (counts + sense_vectors.SYNSET_PSEUDOCOUNT)
    expected[:2] += weights[:, None] * (means - expected[:2])
    expected = normalize(expected @ arrays["whitening"])
    np.testing.assert_allclose(arrays["vectors"], expected, atol=3e-3)


def test_comparison_learns_a_permutation_of_the_dimensions():
    """Each target is its sense's vector with the dimensions rotated, so the identity fails."""
    rng = np.random.default_rng(0)
    vectors = normalize(rng.normal(size=(120, 8))).astype(np.float32)
    lemma_ids = np.arange(120) % 40
    gold = np.tile(np.arange(120), 5)
    targets = np.roll(vectors[gold], 1, axis=1)

    def measure_accuracy(step_count):
        matrix = comparison.fit_comparison(targets, gold, vectors, lemma_ids, step_count)
        scores = np.where(lemma_ids[gold, None] == lemma_ids, targets @ matrix @ vectors.T, -np.inf)
        return np.mean(scores.argmax(axis=1) == gold)

    assert measure_accuracy(0) < 0.5
    assert measure_accuracy(comparison.MAX_STEP_COUNT) > 0.95


def test_texts_of_a_sense_mark_its_word(tmp_path):
    lexicon = open_dictionary("wordnet", write_wordnet(tmp_path))
    definition = definitions.build_definition(lexicon, lexicon.find("lender.n")[0])
    assert definition.text == "bank, lender: a firm that lends money."
    assert definition.target == "lender"
    row = lexicon.find("bank.n")[0]
    texts = (
        definitions.list_examples(lexicon, row),
        definitions.list_related_definitions(lexicon, row),
    )
    assert [[(text.text, text.start, text.end) for text in group] for group in texts] == [
        [("mice live in the bank.", 17, 21)],
        [("slope: ground that rises.", 0, 5)],
    ]


def test_sentence_encoder_compares_the_context_with_the_definition(encoders):
    encoders["sentence_encoder"] = BagEncoder()
    pipeline = Disambiguator.from_dictionary(GLOSSES, "bert").pipeline_
    target = make_instance("*bank* water", "bank.n")
    ((entry, _),) = pipeline.candidates.find_entries(target)
    scores = pipeline.systems["gloss"].score(pipeline.context.create_batch([target], [entry]))
    np.testing.assert_allclose(scores["topic"], [1, 0.5, 0.5], atol=1e-3)
