import pytest

from wsd_blstm import Disambiguator


@pytest.fixture(scope="session")
def wordnet_model(wordnet):
    return Disambiguator.from_dictionary(wordnet)


@pytest.fixture(scope="session")
def nlp():
    """The finder's own spaCy pipeline."""
    from wsd_blstm.text import tagging

    pytest.importorskip(tagging.SPACY_MODEL)
    pipeline = tagging.load_tagger()
    assert pipeline is not None
    return pipeline
