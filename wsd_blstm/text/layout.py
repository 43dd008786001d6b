"""Paragraph and chunk boundaries that do not depend on how a text's lines are wrapped."""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]
"""The start and end offsets of a substring."""

SENTENCE_END = r"[.!?…。！？][\"'”’»)\]]{0,3}"  # noqa: RUF001
"""Matches a sentence's final punctuation, with any closing quotes and brackets."""

_INVISIBLE = "\xad\u200b\u2060\ufeff"  # the soft hyphen and zero-width spaces
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*+\n\s*+|\r[^\S\r\n]*+\r\s*+|[\f\u2029]\s*+")
_SENTENCE_BREAK = re.compile(SENTENCE_END + r"\s++(?=[^a-z])")
_WORD_BREAK = re.compile(r"(?<=[^\s—-])\s++(?![—-])")
_DASH = re.compile(r"-{2,}|—")
_SPACE_AFTER_HYPHEN = re.compile(r"(?<=\w-) (?=\w)")
_ASCII_PUNCTUATION = str.maketrans("‘’“”‐‑", "''\"\"--", _INVISIBLE)  # noqa: RUF001


def split_paragraphs(text: str) -> Iterator[Span]:
    """Return the span of each paragraph, including the blank lines that follow it."""
    ends = [match.end() for match in _PARAGRAPH_BREAK.finditer(text)]
    return pairwise(sorted({0, *ends, len(text)}))


def split_chunks(text: str, min_size: int) -> Iterator[Span]:
    """Split `text` at paragraph breaks, or failing those at sentence breaks, or between words.

    Args:
        text: The text to split.
        min_size: The minimum number of characters in a chunk, not counting white space. A chunk
            has at most twice as many. The last chunk may have fewer.

    Yields:
        Adjacent spans that cover `text`.
    """
    advance = re.compile(rf"(?:\s*+\S){{{min_size}}}+").match
    start = 0
    while (shortest := advance(text, start)) and (longest := advance(text, shortest.end())):
        breaks = (
            pattern.search(text, shortest.end(), longest.end())
            for pattern in (_PARAGRAPH_BREAK, _SENTENCE_BREAK, _WORD_BREAK)
        )
        end = next(filter(None, breaks), longest).end()
        yield start, end
        start = end
    yield start, len(text)


def unwrap_lines(text: str) -> str:
    """Return `text` as one line, with single spaces and ASCII quotes and hyphens.

    A line can be wrapped at a dash or after a hyphen, so the spacing there is normalized too.
    """
    spaced = _DASH.sub(r" \g<0> ", text.translate(_ASCII_PUNCTUATION))
    return _SPACE_AFTER_HYPHEN.sub("", " ".join(spaced.split()))


def list_visible_offsets(text: str, start: int, end: int) -> list[int]:
    """Return the offsets of the non-space characters that `unwrap_lines` keeps from a span."""
    return [
        offset
        for offset, character in enumerate(text[start:end], start)
        if not character.isspace() and character not in _INVISIBLE
    ]
