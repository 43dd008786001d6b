"""The lemmatizer, the phrase matcher and the batched search, against brute force."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prox.text.lemmatizer import Lemmatizer
from prox.text.normalization import split_words
from prox.text.occurrences import find_occurrences

HEADWORDS = ["air", "bank", "in the", "in the air", "river", "river bank", "take", "take off"]
HEADWORDS += ["take the air off", "take the air off river"]
FORMS = ["air", "banks", "bank", "in", "the", "rivers", "took", "off", "12", "zork"]
LEMMAS = [*HEADWORDS, *FORMS]
LEMMATIZER = Lemmatizer(HEADWORDS, dict.fromkeys(HEADWORDS, "n").get, {"took": ["take"]}, "en")
FRAGMENTS = [*FORMS, "in the air", "took the air off", "took the air off rivers"]


def find_by_brute_force(words):
    stop_words = ("in", "the", "off", "12")
    lemmas = {LEMMATIZER.get_lemmas(word)[0] for word in words if word not in stop_words}
    for start, length in product(range(len(words)), (2, 3, 4)):
        window = words[start : start + length]
        if len(window) == length and window != ["in", "the"]:
            ends = ([word, *LEMMATIZER.get_lemmas(word)] for word in (window[0], window[-1]))
            for first, last in product(*ends):
                lemmas |= {" ".join([first, *window[1:-1], last])} & set(HEADWORDS)
    return lemmas


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=6).map(" ".join), min_size=1))
def test_batched_and_single_searches_equal_brute_force(texts):
    text_indices, lemma_ids = find_occurrences(texts, LEMMATIZER, LEMMAS.index)
    for index, words in enumerate(map(str.split, texts)):
        expected = find_by_brute_force(words)
        assert {LEMMAS[lemma_id] for lemma_id in lemma_ids[text_indices == index]} == expected
        assert {lemma for _, lemma in LEMMATIZER.find_content_lemmas(words)} == expected


@pytest.mark.parametrize(
    ("language", "form", "expected"),
    [
        ("en", "hoped", ("hope",)),
        ("en", "hopped", ("hop",)),
        ("en", "zorks", ("zorks",)),
        ("fr", "chevaux", ("cheval",)),
        ("eu", "etxeak", ("etxeak",)),
    ],
)
def test_get_lemmas(language, form, expected):
    pos = {"cheval": "n", "etxe": "n", "hop": "v", "hope": "v"}
    assert Lemmatizer(list(pos), pos.get, {}, language).get_lemmas(form) == expected


def test_words_of_an_unspaced_script_match_as_phrases():
    pos = dict.fromkeys(["图书", "图书馆"], "n")
    matcher = Lemmatizer(list(pos), pos.get, {}, "zh").phrase_matcher
    assert matcher.match_phrases(split_words("在图书馆里"), 1) == [(3, "图书"), (4, "图书馆")]
