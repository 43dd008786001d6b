"""Restore sense labels that a spreadsheet converted, such as 1.1 for 1.10 or a date for 1/2."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse
from time import strptime
from typing import TYPE_CHECKING

from prox.io.errors import InputError
from prox.io.tables import Record, get_cell_list, normalize_label
from prox.io.tables.records import DateCell, DelimitedRecord, NumberCell
from wsd_blstm.formats.keys import normalize_sense
from wsd_blstm.formats.sheets import CONVERTIBLE, MONTH_PATTERN, unescape_cell
from wsd_blstm.types import Instance

if TYPE_CHECKING:
    from prox.dictionary.lexicon import Lexicon

_NUMBER = re.compile(r"([-+]?(?:\d*+[.,])?\d++(?:[eE][-+]?\d+)?)(%?)")
# Numbers that a spreadsheet would have saved as 1, 1.1 and 1.00E+03: 01, 1.10 and 1e3.
_UNCONVERTED_NUMBER = re.compile(r"0\d+|\d+\.\d*0|\d+[eE]\d+")
# How spreadsheets save a date or a time in CSV.
_SAVED_DATE = re.compile(
    r"\d\d?/\d\d?/\d\d(?:\d\d)?|\d\d[-.]\d\d[-.]\d\d(?:\d\d)?|\d{4}[-/]\d\d?[-/]\d\d?"
    r"|\d\d?(?:-|\. )[A-Z][a-z]{2}|[A-Z][a-z]{2}[- ]\d\d|\d\d?:(?:0\d|\d\d:\d\d)(?: [AP]M)?"
)
_SAVED_CELL = re.compile(f"{_NUMBER.pattern}|{_SAVED_DATE.pattern}|TRUE|FALSE")


class CellLabel(str):
    """A label from a cell that a spreadsheet has converted, or may have converted.

    Attributes:
        cell: A `NumberCell` or a `DateCell`, or the plain text of a CSV cell.
        parser: The parser of the cell's file.
        location: The file and line, for error messages.
    """

    cell: str
    parser: LabelParser
    location: str


class LabelParser:
    """Reads the `sense` cells of one file.

    Attributes:
        is_intact: Whether the file is CSV with a label such as 1.10, and so was not converted.
    """

    is_intact = False

    def parse_labels(self, record: Record, location: str) -> tuple[str, ...]:
        """Return a row's labels. Those that may have been converted are `CellLabel`s."""
        cell = record.get("sense")
        is_number_or_date = isinstance(cell, NumberCell | DateCell)
        if isinstance(record, DelimitedRecord) and isinstance(cell, str):
            self.is_intact |= bool(_UNCONVERTED_NUMBER.fullmatch(cell))
            is_number_or_date = bool(_SAVED_CELL.fullmatch(cell))
        if not is_number_or_date:
            labels = map(unescape_cell, get_cell_list(record, "sense", location))
            return tuple(filter(None, map(normalize_label, labels)))
        label = CellLabel(cell)
        vars(label).update(cell=cell, parser=self, location=location)
        return (label,)


class LabelResolver:
    """Finds the label that was typed, from the label that a file has.

    A label that is not in the dictionary resolves to the one that differs from it only by letter
    case or by a spreadsheet's conversion. A converted cell is ambiguous if two labels convert to
    it, even if it equals one of them. If the dictionary has no match, a converted cell is compared
    with the text labels that other rows give to its lemma.

    Args:
        list_senses: Returns a lemma's labels in the dictionary.
    """

    def __init__(self, list_senses: Callable[[str], set[str]]) -> None:
        self._list_senses = cache(list_senses)
        self._text_labels = defaultdict[str, set[str]](set)

    def add_senses(self, lemma: str, labels: Sequence[str]) -> None:
        """Record one row's labels. Add every row before resolving any."""
        self._text_labels[lemma.lower()].update(filterfalse(_is_converted, labels))

    def resolve_senses(self, lemma: str, labels: Sequence[str]) -> tuple[str, ...]:
        """Return the labels that one row's `labels` stand for, as plain strings.

        Raises:
            InputError: If a label could stand for several, or is a date that matches none.
        """
        return tuple(str(self._resolve_label(lemma, label)) for label in labels)

    def _resolve_label(self, lemma: str, label: str) -> str:
        senses = self._list_senses(lemma)
        if (label in senses or not senses) and not _is_converted(label):
            return label
        originals = _find_originals(label, senses)
        is_date = isinstance(getattr(label, "cell", None), DateCell)
        if not originals and _is_converted(label):
            originals = _find_originals(label, self._text_labels[lemma.lower()])
            if not is_date:  # No dictionary says that `label` is not a label in its own right.
                originals.add(label)
        if len(originals) > 1 or (is_date and not originals):
            raise InputError(
                f"{getattr(label, 'location', 'Labels')}: the sense {label} of {lemma!r} could "
                f"stand for {' or '.join(sorted(originals)) or 'a label that became a date'}. "
                "Format the column as text, retype the label and save as .xlsx, "
                "or put an apostrophe before the label in CSV."
            )
        return min(originals, default=label)


def resolve_labels(instances: Sequence[Instance], lexicon: Lexicon | None) -> list[Instance]:
    """Return `instances` with each label replaced by the one that it stands for.

    Args:
        instances: Labelled instances, from any number of files.
        lexicon: The dictionary, if there is one.

    Raises:
        InputError: If a label is ambiguous. See `LabelResolver`.
    """
    resolver = LabelResolver(
        lambda lemma: {lexicon.ids[row] for row in lexicon.find(lemma)} if lexicon else set()
    )
    for instance in instances:
        resolver.add_senses(instance.lemma, instance.senses)
    return [
        replace(instance, senses=resolver.resolve_senses(instance.lemma, instance.senses))
        for instance in instances
    ]


def _is_converted(label: str) -> bool:
    return isinstance(label, CellLabel) and not label.parser.is_intact


def _find_originals(label: str, candidates: Collection[str]) -> set[str]:
    """Return the candidates that a spreadsheet or a typist could have turned into `label`."""
    can_be_number = _is_converted(label) or not _UNCONVERTED_NUMBER.fullmatch(label)
    key = _get_key(label, can_be_number)
    originals = {candidate for candidate in candidates if _get_key(candidate, can_be_number) == key}
    if originals or not _SAVED_DATE.fullmatch(label):
        return originals
    # The order of day and month depends on the locale, and the spreadsheet adds the year.
    components = _count_date_components(label)
    return {
        candidate
        for candidate in filter(CONVERTIBLE.fullmatch, candidates)
        if (typed := _count_date_components(candidate)).total() > 1 and typed <= components
    }


def _get_key(label: str, parse_number: bool) -> str | float:
    """Return a value that is equal for spellings of one label."""
    text = unicodedata.normalize("NFKC", label).replace("\N{FRACTION SLASH}", "/")  # Typed as ½.
    if parse_number and (match := _NUMBER.fullmatch(text)):
        return round(float(match[1].replace(",", ".")) / (100 if match[2] else 1), 15)
    return normalize_sense(text.casefold().lstrip("'"))


def _count_date_components(text: str) -> Counter[int]:
    """Count the days, months and two-digit years in `text`."""
    return Counter(
        int(number[-2:]) if number else strptime(month[:3], "%b").tm_mon
        for number, month in re.findall(rf"(\d+)(?:e\d+)?|({MONTH_PATTERN})", text.lower())
    )
