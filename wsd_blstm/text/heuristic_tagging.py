"""Tagging without spaCy. In English, a word's tag is the class of the word before it."""

import re
from itertools import pairwise

from wsd_blstm.text.passages import Passage
from wsd_blstm.text.words import FUNCTION_TAG, WORD_PATTERN, Word

_DEFAULT_TAG = "after_other"
_BE_AND_HAVE = "be am is are was were been being have has had having"
_AUXILIARIES = frozenset(f"{_BE_AND_HAVE} do does did".split())
_PRECEDING_WORDS = {
    "after_determiner": "the a an my your his its our their every each no another whose",
    "after_subject": "i you he she we they who can could may might must shall should will would "
    "ll d do does did",
    "after_to": "to",
    "after_auxiliary": _BE_AND_HAVE,
    "after_preposition": "of in on at by for from with into about through between without some any",
}
_TAG_AFTER = {word: tag for tag, words in _PRECEDING_WORDS.items() for word in words.split()}
# Stop words that have senses, and adverbs that say nothing about the next word.
_CONTENT_ADVERBS = {"not", "also", "only", "very", "too", "just", "then", "here"}
_SKIPPED_ADVERBS = {"not", "never", "also", "just", "already", "still", "always"}
# A verb, an optional object, and a particle without an object of its own: "picked it up". Each
# word is one letter: content word, determiner, object pronoun or particle.
_PHRASAL_VERB = re.compile("c(?:o|[do]c{1,2})?p(?![cdo])")
_SYMBOLS = {
    **dict.fromkeys(_PRECEDING_WORDS["after_determiner"].split(), "d"),
    **dict.fromkeys(["it", "them", "him", "her", "me", "us", "you", "this", "that"], "o"),
    **dict.fromkeys(["up", "down", "off", "out", "away", "back", "over", "on", "in"], "p"),
}


def tag_passage(passage: Passage, language: str, stop_words: frozenset[str]) -> list[Word]:
    """Tokenize a passage and tag its function words, and in English its contexts and particles."""
    matches = WORD_PATTERN.finditer(passage.line)
    words = passage.create_words((match.start(), match[0]) for match in matches)
    for word in words:
        if word.form not in stop_words or word.form in _CONTENT_ADVERBS:
            word.tag = _DEFAULT_TAG
    if language == "en":
        _tag_contexts(words)
        symbols = "".join(
            _SYMBOLS.get(word.form, "c" if _is_content(word) else "-") for word in words
        )
        for match in _PHRASAL_VERB.finditer(symbols):
            particle = words[match.end() - 1]
            particle.dependency = "prt"
            particle.head_offset = 1 - len(match[0])
    for word in words:
        word.tag_probabilities[word.tag] = 1.0
    return words


def _tag_contexts(words: list[Word]) -> None:
    significant = [
        word for word in words if word.form not in _SKIPPED_ADVERBS and not word.form.endswith("ly")
    ]
    for previous, word in pairwise(significant):
        if word.tag == _DEFAULT_TAG:
            fallback = "after_content_word" if _is_content(previous) else _DEFAULT_TAG
            word.tag = _TAG_AFTER.get(previous.form, fallback)
        if previous.form in _AUXILIARIES and _SYMBOLS.get(word.form) == "d":
            previous.tag = "after_subject"  # a main verb, as in "has a"


def _is_content(word: Word) -> bool:
    return word.tag != FUNCTION_TAG and word.form.isalpha()
