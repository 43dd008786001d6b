"""Part-of-speech codes."""

import re

from prox.io.errors import InputError

PARTS_OF_SPEECH = "nvarx"
NOUN, VERB, ADJECTIVE, ADVERB, OTHER = tuple(PARTS_OF_SPEECH)

_ALIASES = {
    NOUN: "n noun",
    VERB: "v verb",
    ADJECTIVE: "a s adj adjective",
    ADVERB: "r adv adverb",
    OTHER: "x other",
}
_POS_BY_ALIAS = {alias: pos for pos, aliases in _ALIASES.items() for alias in aliases.split()}
_POS_SUFFIX = re.compile(r"(?i)(.+)(?:[.-]([nvasr])|\.(noun|verb|adj|adjective|adv|adverb))")


def parse_pos(name: str) -> str:
    """Return the one-letter code for a part of speech such as "noun", "NOUN" or "n.".

    Raises:
        InputError: If `name` is not a known part of speech.
    """
    if pos := _POS_BY_ALIAS.get(name.strip().lower().removesuffix(".")):
        return pos
    raise InputError(f"unknown part of speech {name!r}: use noun, verb, adjective, adverb or other")


def split_lemma(lemma: str) -> tuple[str, str]:
    """Return ("bank", "n") for "bank.n", "bank-n" or "bank.NOUN", and ("bank", "") for "bank"."""
    if match := _POS_SUFFIX.fullmatch(lemma.strip()):
        return match[1], parse_pos(match[2] or match[3])
    return lemma.strip(), ""
