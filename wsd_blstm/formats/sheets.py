"""Write CSV that a spreadsheet opens as text, and saves without changing its labels."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from prox.io.files import write_text
from prox.io.tables import Record
from wsd_blstm.types import Instance, SensePrediction

MONTH_PATTERN = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
CONVERTIBLE = re.compile(
    rf"(?i)true|false|(?=\D*\d)(?:[-+\d .,:/$€£()]|(?<=\d)e(?=[-+]?\d)|[ap]m|{MONTH_PATTERN})++%?"
)
"""Text that a spreadsheet may convert to a boolean, a number, a date or a time."""

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SMALL_INTEGER = re.compile(r"0|[1-9]\d{0,10}")  # Converted, but saved with the same digits.
_LABEL_COLUMNS = ("id", "lemma", "sense", "text_id")
_MAX_ALTERNATIVES = 10


def write_sheet(stream: TextIO, rows: Iterable[Record], *, escape_integers: bool = False) -> None:
    """Write CSV with an apostrophe before each formula, and before labels such as 1.10.

    Args:
        stream: A UTF-8 text stream. Open a file with `newline=""`.
        rows: The cells by column name. The first row determines the columns.
        escape_integers: Whether to escape labels such as 1 too, which matters if 01 is a label.
    """
    writer = None
    for row in rows:
        if writer is None:
            stream.write("\ufeff")  # Excel needs the byte order mark to recognize UTF-8.
            writer = csv.DictWriter(stream, list(row))
            writer.writeheader()
        cells = _escape_formulas(row)
        for column in _LABEL_COLUMNS:
            label = cells.get(column)
            if isinstance(label, str) and needs_escape(label, escape_integers):
                cells[column] = f"'{row[column]}"
        writer.writerow(cells)


def write_csv(path: Path, rows: Sequence[Record]) -> None:
    """Write `rows` atomically, with a column for every key, and with formulas escaped."""
    stream = io.StringIO()
    writer = csv.DictWriter(stream, {column: None for row in rows for column in row})
    writer.writeheader()
    writer.writerows(map(_escape_formulas, rows))
    write_text(path, stream.getvalue())


def needs_escape(label: str, escape_integers: bool = False) -> bool:
    """Return whether a spreadsheet could change `label`, apart from leading apostrophes."""
    is_convertible = bool(CONVERTIBLE.fullmatch(label.lstrip("'")))
    return is_convertible and (escape_integers or not _SMALL_INTEGER.fullmatch(label))


def unescape_cell(cell: str) -> str:
    """Remove the apostrophe that `write_sheet` adds."""
    is_escaped = cell.startswith("'") and (_FORMULA.match(cell) or needs_escape(cell))
    return cell[1:] if is_escaped else cell


def _escape_formulas(row: Record) -> dict[str, Any]:
    return {
        column: f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
        for column, cell in row.items()
    }


def mark_target(instance: Instance) -> str:
    """Return the text with <head> tags around the target. Unlike offsets, they survive edits."""
    segments = instance.text[: instance.start], instance.target, instance.text[instance.end :]
    escaped = (re.sub("(?i)<(/?head>)", r"&lt;\1", segment) for segment in segments)
    return "{}<head>{}</head>{}".format(*escaped)


def format_alternatives(alternatives: Sequence[SensePrediction]) -> str:
    """Return the first few senses with their probabilities and glosses, for one cell."""
    return " | ".join(
        f"{prediction.sense} ({prediction.probability:.0%}) {prediction.gloss or ''}".rstrip()
        for prediction in alternatives[:_MAX_ALTERNATIVES]
    )
