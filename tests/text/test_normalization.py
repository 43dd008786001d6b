"""The normal form of lemmas, the lookup tokenizer and language codes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prox.io.errors import InputError
from prox.text.languages import resolve_language
from prox.text.normalization import (
    fold_case,
    locate_tokens,
    normalize_lemma,
    normalize_spelling,
    parse_lemma,
    split_words,
)

TEXTS = st.text("aB1 .-_'’+#éÉ\u0301ｂ\u05d7\u05b7銀がカー", max_size=12)  # noqa: RUF001


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["o’clock", "O'Clock", "o clock"], "o clock"),
        (["Ice-cream", "ice_cream", " ice  cream "], "ice cream"),
        (["ｓｅａｌ", "seal.", "SEAL", "se\xadal"], "seal"),  # noqa: RUF001
        (["CAFÉ", "cafe\u0301"], "café"),
        (["סֵפֶר", "ספר"], "ספר"),
        (["قَلَمٌ", "قلـم"], "قلم"),
        (["图书馆", "图书 馆"], "图书馆"),
        (["ｶﾒﾗ", "カメラ"], "カメラ"),
        (["C++", "Ｃ＋＋"], "c++"),  # noqa: RUF001
        (["%", " % "], "%"),
    ],
)
def test_spellings_share_one_normal_form(spellings, expected):
    assert set(map(normalize_lemma, spellings)) == {expected}


@pytest.mark.parametrize(
    ("lemma", "expected"),
    [
        ("Seal.n", ("seal", "n")),
        ("ｓｅａｌ．ｖ", ("seal", "v")),  # noqa: RUF001
        ("seal.n.", ("seal", "n")),
        ("seal.", ("seal", "")),
        ("U.S.", ("u s", "")),
        ("a.m..r", ("a m", "r")),
    ],
)
def test_parse_lemma_separates_the_part_of_speech(lemma, expected):
    assert parse_lemma(lemma) == expected


def test_normalize_spelling_keeps_inner_punctuation():
    assert normalize_spelling("Make-Up.") == "make-up"
    assert normalize_spelling("make_up") == "make up"


def test_fold_case_keeps_what_the_word_vectors_distinguish():
    assert fold_case("ＳＥＡＬ סֵפֶר O’Clock.") == "ｓｅａｌ סֵפֶר o'clock."  # noqa: RUF001


@given(TEXTS)
def test_both_tokenizers_agree(text):
    assert locate_tokens(text).words == split_words(text)


@given(TEXTS)
def test_normalize_lemma_is_idempotent(text):
    assert normalize_lemma(normalize_lemma(text)) == normalize_lemma(text)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fra", "fr"),
        ("French", "fr"),
        ("fr-CA", "fr"),
        ("jpn", "ja"),
        ("yor", "yor"),
        ("None", "none"),
    ],
)
def test_resolve_language(name, expected):
    assert resolve_language(name) == expected


def test_misspelled_language_name_is_refused():
    with pytest.raises(InputError, match="ISO 639"):
        resolve_language("Frnech")
