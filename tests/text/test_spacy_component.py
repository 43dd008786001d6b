"""The spaCy component gives the API's answers, in worker processes and after serialization."""

import shutil

import pytest

from tests.tiny import GLOSSES
from wsd_blstm import Disambiguator, InputError

spacy = pytest.importorskip("spacy")
spacy_component = pytest.importorskip("wsd_blstm.spacy_component")

TEXTS = ["The bank lends money.", "", "We fished from the river bank."]


def create_pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd", config=config)
    return nlp


def list_occurrences(doc):
    occurrences = filter(None, (token._.occurrence for token in doc))
    return list({occurrence.start: occurrence for occurrence in occurrences}.values())


@pytest.fixture(scope="module")
def expected():
    occurrences = list(map(Disambiguator.from_dictionary(GLOSSES).disambiguate, TEXTS))
    assert list(map(len, occurrences)) == [1, 0, 1]
    return occurrences


@pytest.fixture(scope="module")
def english(wordnet, nlp):
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("wsd", config={"dictionary": str(wordnet)})
    return pipeline


def test_token_extensions(expected):
    doc = create_pipeline(dictionary=str(GLOSSES))(TEXTS[0])
    (occurrence,) = expected[0]
    assert [token._.sense for token in doc] == [None, occurrence.sense, None, None, None]
    assert doc[1]._.sense_probability == occurrence.probability
    assert doc[1]._.gloss == occurrence.gloss
    assert doc[1]._.occurrence == occurrence
    assert doc[1]._.occurrence.alternatives == occurrence.alternatives


def test_pipe_scores_a_batch_at_once(monkeypatch):
    nlp = create_pipeline(dictionary=str(GLOSSES))
    model = nlp.get_pipe("wsd").pipeline
    annotate = model.annotate
    batch_sizes = []

    def record_batch(instances, **options):
        batch_sizes.append(len(instances))
        return annotate(instances, **options)

    monkeypatch.setattr(model, "annotate", record_batch)
    assert len(list(nlp.pipe(TEXTS * 2, batch_size=3))) == 6
    assert batch_sizes == [2, 2]


def test_worker_processes_on_first_use(python):
    script = f"""
import spacy
from wsd_blstm import Disambiguator, spacy_component
nlp = spacy.blank("en")
nlp.add_pipe("wsd", config={{"dictionary": {str(GLOSSES)!r}}})
docs = list(nlp.pipe({TEXTS}, n_process=2, batch_size=1))
model = Disambiguator.from_dictionary({str(GLOSSES)!r})
for doc in docs:
    actual = [token._.occurrence.to_dict() for token in doc if token._.sense]
    print(len(actual), actual == [match.to_dict() for match in model.disambiguate(doc.text)])
"""
    result = python("-c", script)
    assert result.out.splitlines() == ["1 True", "0 True", "1 True"], result.err


def test_serialized_pipeline_needs_no_source_file(expected, tmp_path):
    source = shutil.copy(GLOSSES, tmp_path)
    nlp = create_pipeline(dictionary=source)
    nlp.to_disk(tmp_path / "pipeline")
    data = nlp.to_bytes()
    (tmp_path / GLOSSES.name).unlink()
    from_bytes = spacy.blank("en").from_config(nlp.config).from_bytes(data)
    for restored in (spacy.load(tmp_path / "pipeline"), from_bytes):
        assert [list_occurrences(restored(text)) for text in TEXTS] == expected


def test_saved_model_and_options(tmp_path):
    Disambiguator.from_dictionary(GLOSSES).save(tmp_path)
    token = create_pipeline(model=str(tmp_path), min_probability=1.0)(TEXTS[0])[1]
    assert token._.sense is None
    assert token._.occurrence.abstained
    assert not list_occurrences(create_pipeline(model=str(tmp_path), lemmas=["x"])(TEXTS[0]))


@pytest.mark.parametrize("config", [{}, {"model": "a", "dictionary": "b"}])
def test_config_needs_exactly_one_source(config):
    with pytest.raises(InputError, match="dictionary"):
        create_pipeline(**config)


@pytest.mark.parametrize(
    "text", ["Storm Closes Mountain Roads", "He paid by credit\ncard.\n\nThey called it off."]
)
def test_english_pipeline_equals_the_api(english, wordnet_model, text):
    actual = [(match.word, match.sense, match.spans) for match in list_occurrences(english(text))]
    expected = [
        (match.word, match.sense, match.spans) for match in wordnet_model.disambiguate(text)
    ]
    assert actual == expected
    assert len(actual) >= 3


def test_separated_particle_gets_the_sense_of_its_verb(english):
    _, verb, _, _, particle, _ = english("They called the meeting off.")
    assert verb._.sense.startswith("call_off%2")
    assert particle._.sense == verb._.sense
