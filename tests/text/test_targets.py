"""Targets in running text, with a user's table or a model's training forms."""

import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tiny import GLOSSES, make_instance
from wsd_blstm import Disambiguator, InputError
from wsd_blstm.senses.dictionary import open_dictionary
from wsd_blstm.text.forms import collect_forms
from wsd_blstm.text.targets import TargetFinder, find_lemma_spans

WORDS = st.lists(
    st.sampled_from(["bank", "Banks", "river", "money.", "é", "—", "a-b"]), max_size=30
)
SPACES = st.sampled_from([" ", "  ", "\t", "\n", "\r\n", "\xa0"])


def create_finder(mode, lemmas, language="en"):
    lexicon = open_dictionary({lemma: {"1": "x"} for lemma in lemmas}, language=language)
    return TargetFinder(mode, language, lexicon=lexicon, forms=collect_forms([], lemmas))


def find_pairs(finder, text, lemmas=None):
    (instances,) = finder.find_targets([text], lemmas)
    return [(instance.target, instance.lemma) for instance in instances]


def list_senses(model, text):
    return [(" ".join(match.word.split()), match.sense) for match in model.disambiguate(text)]


@pytest.fixture(scope="module")
def table_model():
    return Disambiguator.from_dictionary(GLOSSES)


@given(WORDS, SPACES)
def test_spacing_changes_no_sense(table_model, words, space):
    text = space.join(words)
    occurrences = table_model.disambiguate(text)
    assert all(text[match.start : match.end] == match.word for match in occurrences)
    assert list_senses(table_model, text) == list_senses(table_model, " ".join(words))
    assert len(occurrences) == sum(word.lower().startswith("bank") for word in words)


@pytest.mark.parametrize("mode", ["forms", "table"])
@pytest.mark.parametrize(
    ("lemmas", "text", "expected"),
    [
        (["PT"], "One pt of blood, then PT.", [("PT", "PT")]),
        (["WHO"], "Who asked the WHO?", [("WHO", "WHO")]),
        (["ER"], "Er, TAKE HIM TO THE ER NOW", [("ER", "ER")]),
        (["SEAL"], "A seal swam.", [("seal", "SEAL")]),
        (["seal"], "A SEAL swam.", [("SEAL", "seal")]),
        (["goose", "farm"], "The farmer fed geese.", [("geese", "goose")]),
        (["o'clock"], "At six o’clock.", [("o’clock", "o'clock")]),
        (["E. coli"], "It was E. coli again.", [("E. coli", "E. coli")]),
        (["tea cup", "cup"], "Two tea\ncups", [("tea\ncups", "tea cup")]),
        (["tea cup", "cup"], "Tea, cups", [("cups", "cup")]),
    ],
)
def test_english_matches(mode, lemmas, text, expected):
    assert find_pairs(create_finder(mode, lemmas), text) == expected


@pytest.mark.parametrize("mode", ["forms", "table", "full"])
@pytest.mark.parametrize(
    ("language", "lemmas", "text", "expected"),
    [
        ("zh", ["图书", "图书馆", "书"], "我在图书馆看书。", [("图书馆", "图书馆"), ("书", "书")]),
        (
            "ja",
            ["猫", "パン", "食べ物"],
            "猫とパンダの食べ物",
            [("猫", "猫"), ("食べ物", "食べ物")],
        ),
        ("th", ["บ้าน"], "ฉันกลับบ้านแล้ว", [("บ้าน", "บ้าน")]),
        ("he", ["סֵפֶר"], "קראתי ספר", [("ספר", "סֵפֶר")]),
        ("ar", ["قلم"], "هذا قَلَمٌ", [("قَلَمٌ", "قلم")]),
        ("eu", ["etxe"], "Etxe handia", [("Etxe", "etxe")]),
        (
            "fr",
            ["avocat"],
            "L'avocat et les avocats",
            [("avocat", "avocat"), ("avocats", "avocat")],
        ),
    ],
)
def test_other_languages(mode, language, lemmas, text, expected):
    assert find_pairs(create_finder(mode, lemmas, language), text) == expected


def test_separated_particle_has_its_own_span():
    finder = create_finder("table", ["hand in", "handout"])
    ((verb, compound),) = finder.find_targets(["He handed the essay in with a HAND-OUT."])
    assert (verb.target, verb.lemma) == ("handed", "hand in")
    assert [verb.text[start:end] for start, end in verb.spans] == ["handed", "in"]
    assert (compound.target, compound.lemma, compound.spans) == ("HAND-OUT", "handout", ())


@pytest.mark.parametrize("mode", ["forms", "table"])
def test_lemmas_are_found_inside_phrases(mode):
    finder = create_finder(mode, ["tea", "cup", "tea cup"])
    assert find_pairs(finder, "Tea in tea cups.", ["cup"]) == [("cups", "cup")]
    assert find_pairs(finder, "Tea in tea cups.", ["tea_cup"]) == [("tea cups", "tea cup")]
    assert find_pairs(finder, "Tea in tea cups.", []) == []
    with pytest.raises(InputError, match="list"):
        find_pairs(finder, "Tea", "tea")


def test_table_never_skips_text_as_foreign(table_model):
    with warnings.catch_warnings(action="error"):
        occurrences = table_model.disambiguate(
            "Elle est dans la bank avec les enfants et leur mère."
        )
    assert [occurrence.word for occurrence in occurrences] == ["bank"]


def test_form_goes_to_its_most_frequent_lemma():
    lemmas = ["leaf.n", "leave.v", "leave.v"]
    forms = collect_forms([make_instance("*Leaves* x", lemma) for lemma in lemmas])
    assert forms == {"leaf": "leaf.n", "leave": "leave.v", "leaves": "leave.v"}
    assert TargetFinder("forms", "en", forms=forms).find_lemma("leaving") == "leave.v"


def test_tokenized_text_matches_only_its_own_tokens():
    finder = TargetFinder("forms", "none", forms={"seal": "seal"}, tokenized=True)
    assert find_pairs(finder, "seal-skin of a seal") == [("seal", "seal")]


def test_row_target_prefers_an_abbreviation_in_capitals():
    assert find_lemma_spans("in or near the OR", "OR", "en") == [(15, 17)]
    assert find_lemma_spans("we go home", "GO", "en") == [(3, 5)]
