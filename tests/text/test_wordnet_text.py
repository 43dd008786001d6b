"""Targets in English text with WordNet, tagged by spaCy and by the heuristic tagger."""

import shutil
import warnings

import pytest

from wsd_blstm import Disambiguator
from wsd_blstm.text import tagging
from wsd_blstm.text.languages import ForeignTextWarning
from wsd_blstm.text.lookup import LemmaLookup
from wsd_blstm.text.names import NameFilter
from wsd_blstm.text.passages import split_passages
from wsd_blstm.text.targets import NoTaggerWarning

FRENCH = "Les enfants sont dans le jardin avec leur mère et la table."


def find_instance(model, text, word):
    offset = text.index(word)
    return next((match for match in model.find(text) if match.start <= offset < match.end), None)


@pytest.fixture(params=["spacy", "heuristic"])
def model(request, wordnet_model, monkeypatch):
    if request.param == "spacy":
        request.getfixturevalue("nlp")
        yield wordnet_model
    else:
        monkeypatch.setattr(tagging, "load_tagger", lambda: None)
        with pytest.warns(NoTaggerWarning):
            yield wordnet_model


def test_spacy_gives_tags_and_dependencies(nlp):
    text = "She had\nlocked the gate."
    ((_, auxiliary, verb, _, noun, _),) = tagging.tag_passages(nlp, split_passages(text))
    assert (auxiliary.dependency, auxiliary.head_offset) == ("aux", 1)
    assert text[verb.start : verb.end] == "locked"
    assert verb.get_tag_probability("VB") > 0.9
    assert noun.tag == "NN"


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("They book a room.", "book", "book.v"),
        ("They lost the book.", "book", "book.n"),
        ("The geese flew south.", "geese", "goose.n"),
        ("She has written twice.", "has", None),
        ("He can't swim.", "ca", None),
        ("Add an x here.", "x", None),
        ("He lost a credit card.", "card", "credit_card.n"),
        ("We read a list of courses.", "courses", "course.n"),
        ("It was a well-known fact.", "known", "well-known.a"),
        ("We sat by the camp-fire.", "fire", "campfire.n"),
        ("Rents rose ten per cent.", "cent", "percent.n"),
        ("They called the meeting off.", "called", "call_off.v"),
        ("He put his coat on and left.", "put", "put_on.v"),
        ("BREAD PRICES SOAR", "PRICES", "price.n"),
        ("Storm Closes Mountain Roads", "Roads", "road.n"),
        ("She speaks english well.", "english", "english.n"),
        ("The old man said la di da.", "da", None),
    ],
)
def test_lemma(model, text, word, expected):
    instance = find_instance(model, text, word)
    assert (instance and instance.lemma) == expected


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Then Bill and Mark painted the fence.", "Mark", "unlisted"),  # a given name
        ("Harry painted the fence.", "Harry", "unlisted"),  # the same, first in its sentence
        ("We met Mr. Baker at the station.", "Baker", "unlisted"),  # part of a longer name
        ("We met Johnson at the station.", "Johnson", "unlisted"),  # one of several people
        ("They sold it to Shell last week.", "Shell", "unlisted"),  # only common senses
        ("Storm Closes London Roads", "London", "listed"),  # no common sense, in a headline
        ("They asked the Government for help.", "Government", "common"),  # a description
        ("They read a Spanish novel.", "novel", "common"),
        ("They flew to London in the spring.", "London", "listed"),  # a corpus count
        ("They flew to Chile in the spring.", "Chile", "listed"),  # a location by its context
        ("She lives in Florence now.", "Florence", "listed"),  # the same for a given name
        ("They prayed to God for rain.", "God", "listed"),
        ("She admired Kafka for years.", "Kafka", "listed"),  # the only person of that name
        ("They love New York in the spring.", "York", "listed"),  # a phrase
    ],
)
def test_name(model, text, word, expected):
    instance = find_instance(model, text, word)
    actual = "unlisted" if not instance else "listed" if instance.is_name else "common"
    assert actual == expected


def test_lower_case_use_raises_the_threshold_for_a_name(wordnet_model, nlp):
    (words,) = tagging.tag_passages(nlp, split_passages("Fill the table in Table 2 and Chart 3."))
    for word in words:
        word.tag_probabilities = {"NNP": 0.6}
    NameFilter(LemmaLookup(wordnet_model.pipeline_.lexicon, False)).mark_proper_words(words[1:])
    assert [word.text for word in words if word.is_proper] == ["Chart"]


def test_semi_auxiliary_is_not_a_target(wordnet_model, nlp):
    lemmas = [instance.lemma for instance in wordnet_model.find("We are going to win.")]
    assert lemmas == ["win.v"]


def test_lemmas_match_every_part_of_speech_and_inside_phrases(model):
    text = "He got a bank loan. They bank with us.\n\nThe river ran past two banks."
    occurrences = model.disambiguate(text, lemmas=["bank"])
    pairs = [(occurrence.word, occurrence.lemma) for occurrence in occurrences]
    assert pairs == [("bank", "bank.n"), ("bank", "bank.v"), ("banks", "bank.n")]
    assert [instance.target for instance in model.find(text, ["bank.v"])] == ["bank"]


def test_lemmas_tag_only_their_passages_and_keep_the_context(wordnet_model, nlp, monkeypatch):
    text = "Reeds grew in the muddy river.\n\nHe reached the bank.\n\nFish swam in the water."
    (expected,) = [match for match in wordnet_model.disambiguate(text) if match.word == "bank"]
    tagged_lines = []
    make_doc = nlp.make_doc
    monkeypatch.setattr(nlp, "make_doc", lambda line: tagged_lines.append(line) or make_doc(line))
    (actual,) = wordnet_model.disambiguate(text, lemmas=["bank"])
    assert tagged_lines == ["He reached the bank."]
    assert actual.sense == expected.sense
    assert actual.probability == pytest.approx(expected.probability, abs=0.05)


def test_foreign_paragraph_is_skipped(wordnet_model, nlp):
    with pytest.warns(ForeignTextWarning):
        instances = wordnet_model.find(f"{FRENCH}\n\nThe dog barked.")
    assert [instance.target for instance in instances] == ["dog", "barked"]


@pytest.mark.parametrize(
    "text", ["rerun linter config test", "de novo assembly, et al.", "old man, die in war"]
)
def test_short_english_text_is_not_foreign(wordnet_model, nlp, text):
    with warnings.catch_warnings(action="error", category=ForeignTextWarning):
        assert wordnet_model.find(text)


def test_stated_language_is_never_overruled(wordnet_model, nlp):
    model = Disambiguator.from_dictionary(wordnet_model.pipeline_.lexicon, language="en")
    assert find_instance(model, FRENCH, "table").lemma.startswith("table")


def test_synset_names_equal_those_of_nltk(real_data, tmp_path, monkeypatch):
    reader_class = pytest.importorskip("nltk.corpus.reader.wordnet").WordNetCorpusReader
    monkeypatch.setattr(reader_class, "map_wn", lambda *_: None)  # it would load a second copy
    directory = tmp_path / "wordnet"
    shutil.copytree(real_data / "wordnet", directory, copy_function=shutil.copyfile)
    directory.chmod(0o700)  # NLTK reads only files that no other account can write
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    with pytest.warns(UserWarning, match="multilingual"):
        reader = reader_class(str(directory), None)
    model = Disambiguator.from_dictionary("wordnet", data_dir=real_data)
    occurrences = model.disambiguate("The tiny dogs ran quickly to a bright bank.")
    assert len(occurrences) == 6
    for occurrence in occurrences:
        synset = reader.lemma_from_key(occurrence.sense).synset()
        assert occurrence.synset == synset.name()
        assert occurrence.offset[:8] == f"{synset.offset():08}"
