"""The record that every table reader yields, and access to its cells."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, time, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from prox.io.errors import InputError
from prox.io.tables.source import is_unicode

Record = Mapping[str, Any]
"""A row's cells by normalized column name. Numbers are strings, and JSON arrays are lists."""

Rows = Iterator[tuple[int, Record]]
"""Records with their line numbers."""

MAX_HEADER_LINE = 50

_MAX_HEADING_LENGTH = 200
_INVISIBLE_CHARACTERS = "\u200b\u200e\u200f\u2060\ufeff"  # Common in pasted text.
# The zeros of a number format such as 00, 0.00 or #,##0.00, but not of 0% or 0.00E+00.
_FIXED_POINT_FORMAT = re.compile(r"[#,]*+(0*+)(?:\.(0++))?+(?![E%])")


class DelimitedRecord(dict[str, Any]):
    """A record of a CSV or TSV file, which does not say whether a cell was text or a number."""


class NumberCell(str):
    """The displayed text of a cell that a spreadsheet stores as a number or a boolean."""


class DateCell(str):
    """The ISO 8601 text of a cell that a spreadsheet stores as a date or a time."""


class InvalidCell(NamedTuple):
    """A cell that raises an error only if its column is read."""

    reason: str


@lru_cache(maxsize=1024)
def normalize_heading(heading: str) -> str:
    """Return a column name in lower case, without surrounding white space or quotes."""
    return normalize_label(normalize_label(heading).strip("\"'")).lower()


def normalize_label(text: str) -> str:
    """Return an id, lemma or sense in NFC form, without surrounding white space."""
    return unicodedata.normalize("NFC", text.strip().strip(_INVISIBLE_CHARACTERS).strip())


def has_columns(columns: Iterable[str], required: Sequence[str]) -> bool:
    """Return whether `columns` has every required name. "a or b" requires one of the two."""
    names = set(columns)
    return all(names.intersection(requirement.split(" or ")) for requirement in required)


def create_header_error(name: str, required: Sequence[str]) -> InputError:
    """Create the error for a file that has no row with the `required` column names."""
    return InputError(
        f"{name}, line 1: the file is empty, or has no header in its first {MAX_HEADER_LINE} "
        f"lines. It needs a row that names the columns {' and '.join(required)}."
    )


def convert_cell(value: Any, number_format: str = "") -> Any:
    """Convert a number, boolean, date or time to a `NumberCell` or `DateCell`.

    Args:
        value: The value of a cell. A value of any other type is returned unchanged.
        number_format: An Excel number format. Its leading and trailing zeros are kept.
    """
    if isinstance(value, bool):
        return NumberCell(str(value).upper())
    if isinstance(value, date | time | timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if not isinstance(value, int | float):
        return value
    text = str(value) if isinstance(value, int) else f"{value:.15g}"
    if match := _FIXED_POINT_FORMAT.match(number_format):
        integer, _, decimals = text.partition(".")
        decimals = decimals.ljust(len(match[2] or ""), "0")
        text = f"{integer.zfill(len(match[1]))}.{decimals}".removesuffix(".")
    return NumberCell(text)


def fill_record[R: dict[str, Any]](record: R, columns: Sequence[str], cells: Iterable[Any]) -> R:
    """Add `cells` to `record` and return it. A repeated column with two values is invalid."""
    for column, cell in zip(columns, cells, strict=False):
        if record.setdefault(column, cell) != cell:
            record[column] = InvalidCell("names two columns that differ. Rename one")
    return record


def is_data_row(cells: Sequence[Any], columns: Sequence[str]) -> bool:
    """Return False for a blank row, a Markdown code fence, and a repetition of the header."""
    texts = list(map(str, cells))
    return "".join(texts).strip() not in ("", "```") and any(
        len(text) > _MAX_HEADING_LENGTH or normalize_heading(text) != column
        for text, column in zip(texts, columns, strict=False)
    )


def get_cell(record: Record, column: str, location: str) -> str:
    """Return the text of a cell, or "" if it is missing.

    Args:
        record: A row.
        column: A normalized column name.
        location: The file and line, for error messages.

    Raises:
        InputError: If the cell is neither text nor a number.
    """
    return _check_text(record.get(column), column, location)


def get_cell_list(record: Record, column: str, location: str) -> list[str]:
    """Return the items of a cell that may be a list. See `get_cell`."""
    cell = record.get(column)
    items = cell if isinstance(cell, list) else [cell]
    return [_check_text(item, column, location) for item in items]


def _check_text(cell: Any, column: str, location: str) -> str:
    match cell:
        case None:
            return ""
        case DateCell():
            reason = f"has become the date or time {cell}. Format it as text, and retype it"
        case str() if is_unicode(cell):
            return str(cell)
        case InvalidCell():
            reason = cell.reason
        case _:
            reason = f"must be text or a number, not {cell!a:.60}"
    raise InputError(f"{location}: {column} {reason}.")
