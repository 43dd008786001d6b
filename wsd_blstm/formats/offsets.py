"""Check that character offsets select a word, and diagnose those that do not."""

from collections.abc import Iterator

import regex

from prox.io.errors import InputError
from prox.text.normalization import normalize_lemma, parse_lemma

Span = tuple[int, int]

UNSPACED_SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\p{Arabic}\p{Hebrew}\p{Syriac}\p{Ethiopic}"
)
"""Scripts that have no spaces, or that attach particles to words."""

_INSIDE_WORD = regex.compile(
    rf"(?V1)(?<=[\p{{L}}--[{UNSPACED_SCRIPTS}]]\p{{M}}*)"
    rf"(?=[[\p{{L}}\p{{M}}]--[{UNSPACED_SCRIPTS}]])(?!n['’]t\b)"
)
_ENCLITICS = regex.compile(  # dá|melo, far|lo, virum|que, gon|na, can|not
    r"(?i)(?:(?:[mtsc][ei]|v[ei]|ne|n?os|vos|l[aeo]s?|li|glie?){1,3}|que|na|ta|not)\b"
)


def check_offsets(text: str, start: int, end: int, lemma: str, location: str) -> Span:
    """Return the span without surrounding white space.

    Raises:
        InputError: If the span cuts a word, or if another way of counting selects the lemma and
            this one does not.
    """
    first, last = strip_span(text, start, end) if 0 <= start < end <= len(text) else (0, 0)
    word = text[first:last]
    is_word = _is_word(text, first, last)
    if is_word and resembles_lemma(word, lemma):
        return first, last

    hints = (
        f" They seem to {cause}, which gives {text[slice(*span)]!r:.60}."
        for cause, span in _iterate_miscounts(text, start, end)
        if _is_word(text, *span) and resembles_lemma(text[slice(*span)], lemma)
    )
    hint = next(hints, "")
    if is_word:  # An irregular form. A span that includes white space has probably shifted.
        is_valid = word == text[start:end]
    else:  # A component of a compound, or a word before its clitics.
        is_valid = normalize_lemma(word).startswith(parse_lemma(lemma)[0]) or bool(
            word and not _INSIDE_WORD.match(text, first) and _ENCLITICS.match(text, last)
        )
    if is_valid and not hint:
        return first, last
    raise InputError(
        f"{location}: start={start}, end={end} selects {text[start:end]!r:.60}, which is not the "
        f"target word.{hint} Offsets count characters from 0, and end is exclusive. "
        "Correct them, or mark the target as <head>word</head> instead."
    )


def strip_span(text: str, start: int, end: int) -> Span:
    """Return the span without surrounding white space."""
    start = end - len(text[start:end].lstrip())
    return start, start + len(text[start:end].rstrip())


def resembles_lemma(word: str, lemma: str) -> bool:
    """Return whether `word` contains the stem of `lemma`. An irregular form does not."""
    headword, _ = parse_lemma(lemma)
    form = normalize_lemma(word)
    return headword[: max(4, len(headword) - 2)] in form and form.count(" ") <= headword.count(" ")


def _is_word(text: str, start: int, end: int) -> bool:
    return (
        0 <= start < end <= len(text)
        and not (text[start].isspace() or text[end - 1].isspace())
        and not (_INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end))
    )


def _iterate_miscounts(text: str, start: int, end: int) -> Iterator[tuple[str, Span]]:
    """Yield the ways in which other tools count, each with the span that it would select."""
    for unit, encoding, size in ("UTF-16 units", "utf-16-le", 2), ("UTF-8 bytes", "utf-8", 1):
        encoded = text.encode(encoding)
        first, last = (len(encoded[: n * size].decode(encoding, "ignore")) for n in (start, end))
        yield f"count {unit}", (first, last)
    yield "count from 1 and include the end", (start - 1, end)
    yield "include the end", (start, end + 1)
    yield "count from 1", (start - 1, end - 1)
    for shift in (1, -2, 2, -3, 3):  # Line endings, accents or leading spaces have changed.
        yield f"be off by {-shift}", (start + shift, end + shift)
