"""The normal form of a lemma, and the lookup tokenizer that defines it.

Dictionaries, training data and running text are all compared through `normalize_lemma`.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from typing import NamedTuple

import regex

from prox.text.pos import split_lemma

# Scripts without spaces between words. A token is one character, or a run of katakana, and the
# phrase matcher joins the tokens that form a headword.
_CHARACTER_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KATAKANA = r"\p{Katakana}\u30fc\uff70\uff9e\uff9f"
_UNSPACED = _CHARACTER_SCRIPTS + _KATAKANA

TOKEN_PATTERN = (
    rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}\xad]--[{_UNSPACED}]]*"
    rf"(?:[+\#\uff0b\uff03]+(?![\w--[{_UNSPACED}]]))?"  # C++ and C# are not C
    rf"|[{_CHARACTER_SCRIPTS}]\p{{M}}*|[{_KATAKANA}][{_KATAKANA}\p{{M}}]*"
)
"""One lookup token. Compile it with `regex.V1`."""

UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")
"""Matches a character of a script that is written without spaces."""

_TOKEN = regex.compile(TOKEN_PATTERN, regex.V1)
# On ASCII text without + or #, translating separators to spaces is faster than `_TOKEN`.
_ASCII_TABLE = re.sub(b"[^a-z0-9]", b" ", bytes(range(256)).lower())
_SPACE_IN_UNSPACED_SCRIPT = regex.compile(rf"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")
# Ligatures, presentation forms, and full-width and half-width forms. NFKC on all characters would
# also rewrite symbols, such as the trademark sign, as letters.
_COMPATIBILITY_FORMS = re.compile(r"[\ufb00-\uffef]+")
# Hebrew and Arabic vowel points, the Arabic tatweel, and invisible characters.
_OPTIONAL_MARKS = regex.compile(r"(?=\p{Mn})[\u0591-\u06ed]|[\u0640\xad\u200b\u2060\ufeff]")
_INITIALISM = re.compile(r"(?:\w\.){2,}")
_TRAILING_PUNCTUATION = ".,;: \u3002"


class Tokens(NamedTuple):
    """The normalized tokens of a text, with their character offsets."""

    words: list[str]
    starts: list[int]
    ends: list[int]

    def find_overlapping(self, start: int, end: int) -> range:
        """Return the indices of the tokens that overlap `text[start:end]`."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))


def normalize_lemma(lemma: str) -> str:
    """Return the lookup key of a word or phrase.

    The key ignores letter case, punctuation, Unicode composition, character width and vowel
    points. "Ice-cream", "ice_cream" and "ice cream." all give "ice cream".

    Args:
        lemma: A word or phrase, without a part-of-speech suffix.

    Returns:
        Its tokens joined by spaces, or by nothing in a script without spaces. A lemma that has no
        token, such as "%", is returned stripped.
    """
    key = " ".join(split_words(lemma)) or lemma.strip()
    return key if key.isascii() else _SPACE_IN_UNSPACED_SCRIPT.sub("", key)


def parse_lemma(lemma: str) -> tuple[str, str]:
    """Return the lookup key and the part of speech of a lemma, such as ("bank", "n") for "Bank.n".

    The part of speech is empty if `lemma` has no suffix.
    """
    spelling = normalize_spelling(lemma)
    if _INITIALISM.fullmatch(lemma):  # "U.S." is not "u" with the suffix ".s"
        spelling += "."
    headword, pos = split_lemma(spelling)
    return normalize_lemma(headword), pos


def normalize_spelling(lemma: str) -> str:
    """Return a key that is like `normalize_lemma`'s, but keeps the punctuation inside `lemma`.

    It distinguishes entries that share a lookup key, such as "make-up" and "make up".
    """
    spelling = " ".join(_fold_characters(lemma).replace("_", " ").split())
    return spelling.rstrip(_TRAILING_PUNCTUATION) or spelling


def split_words(text: str) -> list[str]:
    """Return the normalized tokens of `text`: its runs of letters and digits."""
    if text.isascii() and "+" not in text and "#" not in text:
        return text.encode().translate(_ASCII_TABLE).decode().split()
    return _TOKEN.findall(_fold_characters(text))


def locate_tokens(text: str) -> Tokens:
    """Return the tokens that `split_words` gives, with their offsets in `text`."""
    matches = list(_TOKEN.finditer(text))
    return Tokens(
        [_fold_characters(match[0]) for match in matches],
        [match.start() for match in matches],
        [match.end() for match in matches],
    )


def compose_accents(text: str) -> str:
    """Return `text` in Unicode normalization form C."""
    return unicodedata.normalize("NFC", text)


def fold_case(text: str) -> str:
    """Return `text` in lower case, with composed accents and ASCII apostrophes.

    The BLSTM's tokenizer and the word vectors use this alone, so trained models depend on its
    exact output. Compare lemmas with `normalize_lemma`.
    """
    return compose_accents(text.lower()).replace("’", "'")


def _fold_characters(text: str) -> str:
    """Apply `fold_case`, replace compatibility forms and remove optional marks."""
    if text.isascii():
        return text.lower()
    text = _COMPATIBILITY_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _OPTIONAL_MARKS.sub("", fold_case(text))
