"""Locate a row's target from its offsets, its <head> tags, its token index or its lemma."""

import ast
import re

import regex

from prox.io.errors import InputError
from prox.io.tables import Record, get_cell, get_cell_list
from prox.text.pos import split_lemma
from wsd_blstm.formats.offsets import UNSPACED_SCRIPTS, check_offsets, resembles_lemma, strip_span
from wsd_blstm.formats.sheets import unescape_cell

Target = tuple[str, int, int]
"""A text, and the target's start and end offsets in it."""

_HEAD_TAG = re.compile(r"(?i)</?head>")
_NUMBER = re.compile(r"[-+]?\d{1,12}(?:[.,]\d*)?(?:[eE]\+?0?\d)?")
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}(?:[,. \xa0\u202f]\d{3}){1,2}(?<!\.000)")
_MISSING_VALUE = re.compile(r"(?i)|na|#?n/a|<na>|nan|null|none|-|\\n")
_STRING_LITERAL = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_LIST_LITERAL = re.compile(rf"\s*\[\s*(?:{_STRING_LITERAL}\s*+,?\s*+)++\]\s*")
_UNSPACED_SCRIPT = regex.compile(f"[{UNSPACED_SCRIPTS}]")
_ADVICE = "Mark it as <head>word</head>, or give its start and end offsets."


def locate_target(record: Record, lemma: str, language: str, location: str) -> Target:
    """Return a row's text and the offsets of its target.

    The first of these that the row has locates the target: `start` and `end`, <head> tags, a token
    index, or the only form of `lemma` in the text.

    Args:
        record: A row with a `text` or a `tokens` column.
        lemma: The row's lemma.
        language: The language in which to inflect `lemma`, or "none".
        location: The file and line, for error messages.

    Raises:
        InputError: If the text is missing, or the target is missing, invalid or ambiguous.
    """
    has_text_list = isinstance(record.get("text"), list)
    text = "" if has_text_list else get_cell(record, "text", location)
    if "probability" in record:  # `write_sheet` wrote this row.
        text = unescape_cell(text)
    tokens = _parse_tokens(record, "text" if has_text_list else "tokens", location)
    text = text or " ".join(tokens)
    if not text.strip():
        raise InputError(f"{location}: the text is missing. Fill it in, or remove the row.")

    start = _parse_integer(record, "start", location)
    end = _parse_integer(record, "end", location)
    if start is not None and end is not None:
        return _locate_by_offsets(text, start, end, lemma, location)
    if _HEAD_TAG.search(text):
        return parse_head(text, location)
    if start is not None or end is not None:
        raise InputError(f"{location}: only one of start and end is given. Fill in the other.")
    if (index := _parse_integer(record, "target_index", location)) is not None:
        return _locate_by_index(tokens or text.split(), index, lemma, location)
    return _locate_by_lemma(text, lemma, language, location)


def parse_head(text: str, location: str) -> Target:
    """Remove the <head> tags from `text`, and return it with the offsets of their content.

    Raises:
        InputError: If `text` does not have exactly one non-empty <head> element.
    """
    segments = _HEAD_TAG.split(text)
    if not _has_one_head(text) or not segments[1].strip():
        raise InputError(f"{location}: the text needs exactly one target. {_ADVICE}")
    text = "".join(segments)
    return text, *strip_span(text, len(segments[0]), len(text) - len(segments[2]))


def _has_one_head(text: str) -> bool:
    return "".join(_HEAD_TAG.findall(text)).lower() == "<head></head>"


def _locate_by_offsets(text: str, start: int, end: int, lemma: str, location: str) -> Target:
    if not _has_one_head(text):
        return text, *check_offsets(text, start, end, lemma, location)
    text, first, last = parse_head(text, location)
    if end - start != last - first or start - first not in (0, len("<head>")):
        raise InputError(f"{location}: <head> and the offsets disagree. Keep one of them.")
    return text, first, last


def _locate_by_index(tokens: list[str], index: int, lemma: str, location: str) -> Target:
    """Select one of `tokens`, and join them with spaces."""
    words = dict(enumerate(tokens))
    word = words.get(index, "").strip()
    previous = words.get(index - 1, "")
    counts_from_one = resembles_lemma(previous, lemma) and not resembles_lemma(word, lemma)
    if counts_from_one or not word:
        raise InputError(
            f"{location}: token {index} of {len(tokens)} is {word!r:.60}, which is not the "
            "target word. Count tokens from 0."
        )
    text = " ".join(tokens)
    start = text.index(word, len(" ".join(tokens[:index])))
    return text, start, start + len(word)


def _locate_by_lemma(text: str, lemma: str, language: str, location: str) -> Target:
    headword, _ = split_lemma(lemma)
    if _UNSPACED_SCRIPT.search(headword):
        spans = [match.span() for match in re.finditer(re.escape(headword), text, re.IGNORECASE)]
    else:
        from wsd_blstm.text.targets import find_lemma_spans  # Slow to import.

        spans = find_lemma_spans(text, lemma, language)
    if len(spans) == 1:
        return text, *spans[0]
    problem = "twice or more" if spans else f"in no form that --language={language} knows"
    raise InputError(
        f"{location}: the text needs exactly one target, and has {headword!r} {problem}. {_ADVICE}"
    )


def _parse_tokens(record: Record, column: str, location: str) -> list[str]:
    """Parse a list, a list as JSON or pandas prints it, or words separated by spaces."""
    if isinstance(record.get(column), list):
        return get_cell_list(record, column, location)
    cell = get_cell(record, column, location)
    if not _LIST_LITERAL.fullmatch(cell):
        return cell.split()
    try:
        tokens = map(ast.literal_eval, re.findall(_STRING_LITERAL, cell))
        # Join the surrogate pairs that JSON writes as two escapes.
        return [token.encode("utf-16", "surrogatepass").decode("utf-16") for token in tokens]
    except SyntaxError, ValueError:
        raise InputError(f"{location}: {column} has a bad \\ escape. Write it as JSON.") from None


def _parse_integer(record: Record, column: str, location: str) -> int | None:
    """Accept 4.0 and 1,204, as spreadsheets write them. Return None for a missing value."""
    cell = get_cell(record, column, location).strip() if column in record else ""
    if _MISSING_VALUE.fullmatch(cell):
        return None
    digits = re.sub(r"\D", "", cell) if _GROUPED_DIGITS.fullmatch(cell) else cell.replace(",", ".")
    if not _NUMBER.fullmatch(digits) or not float(digits).is_integer():
        raise InputError(f"{location}: {column} must be an integer, not {cell!r:.60}.")
    return int(float(digits))
