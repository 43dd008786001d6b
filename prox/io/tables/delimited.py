"""Parse CSV and TSV. The header determines the separator, and the lines above it are skipped."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, compress, islice, tee

from prox.io.errors import InputError
from prox.io.tables import records
from prox.io.tables.records import MAX_HEADER_LINE, DelimitedRecord, Rows
from prox.io.tables.source import MAX_RECORD_LENGTH

SEPARATORS = ",\t;|"

# One quoted phrase that contains nothing for which a CSV writer would add quotes.
_DIRECT_SPEECH = re.compile(r'[^"]*"[^",;|\t]* [^",;|\t]*"[^"]*')


@dataclass(frozen=True)
class _Dialect:
    """What the header shows about how a file was written."""

    columns: list[str]
    required: Sequence[str]
    separator: str
    is_padded: bool  # A space follows each separator, and is not part of the cell.
    is_quoted: bool  # The header is quoted, so the writer quotes.

    def split_row(self, line: str, following: Iterator[str]) -> tuple[list[str], int]:
        """Return the cells of the row that starts with `line`, and its number of lines."""
        literal_cells = self._split_literally(line)
        if '"' not in line:
            return literal_cells, 1
        if self.is_quoted or self.separator in ",;":
            cells, lines = _parse_row(line, following, self.separator, self.is_padded)
            # R quotes every string, and writes an unquoted NA for a missing value.
            if self.is_quoted and '"NA"' not in "".join(lines):
                cells = ["" if cell == "NA" else cell for cell in cells]
            return cells, len(lines)
        # A file with tabs or bars may use no quoting, so that its quotes are part of the text.
        with suppress(csv.Error):
            cells, lines = _parse_row(line, following, self.separator, self.is_padded)
            if not self._has_literal_quotes(lines, cells):
                return cells, len(lines)
        return literal_cells, 1

    def has_extra_cells(self, cells: list[str]) -> bool:
        """Allow a trailing separator, unless an unquoted comma seems to have shifted the cells."""
        if len(cells) <= len(self.columns):
            return False
        last_cell, *extra_cells = cells[len(self.columns) - 1 :]
        is_shifted = last_cell and any(cell.startswith(" ") for cell in cells[1:])
        return bool(is_shifted or "".join(extra_cells).strip())

    def _split_literally(self, line: str) -> list[str]:
        cells = line.rstrip("\r\n").split(self.separator)
        return [cell.lstrip(" ") for cell in cells] if self.is_padded else cells

    def _has_literal_quotes(self, lines: list[str], parsed_cells: list[str]) -> bool:
        """Return whether `lines` are complete rows even if their quotes are ordinary text."""
        first, *others = (self._is_complete(self._split_literally(line)) for line in lines)
        if others:
            return first and any(others)
        is_speech = bool(_DIRECT_SPEECH.fullmatch(lines[0]))
        return first and (is_speech or not self._is_complete(parsed_cells))

    def _is_complete(self, cells: list[str]) -> bool:
        is_filled = records.has_columns(compress(self.columns, cells), self.required)
        return is_filled and not self.has_extra_cells(cells)


def parse_delimited(lines: Iterator[str], name: str, required: Sequence[str]) -> Rows:
    """Yield a record for each row below the first row that has the `required` columns.

    Raises:
        InputError: If there is no such row, a quote is not closed, or a row has too many cells.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_LENGTH))
    (lines,) = tee(lines, 1)  # A further `tee` of this iterator reads ahead without advancing it.
    dialect, line_number = _find_header(lines, name, required)
    for line in lines:
        try:
            cells, line_count = dialect.split_row(line, lines)
        except csv.Error as error:
            raise InputError(
                f"{name}, line {line_number}: a quoted cell does not end properly ({error}). "
                'Write a " inside it as "".'
            ) from None
        if dialect.has_extra_cells(cells):
            raise InputError(
                f"{name}, line {line_number}: {len(cells)} cells under a header of "
                f"{len(dialect.columns)}. Put double quotes around text that contains "
                f"{dialect.separator!r}."
            )
        if records.is_data_row(cells, dialect.columns):
            yield line_number, records.fill_record(DelimitedRecord(), dialect.columns, cells)
        line_number += line_count
        list(islice(lines, line_count - 1))  # Skip the rest of the row.


def _find_header(lines: Iterator[str], name: str, required: Sequence[str]) -> tuple[_Dialect, int]:
    """Consume `lines` through the header. Return the dialect, and the next line's number."""
    for line_number, line in enumerate(islice(lines, MAX_HEADER_LINE), 1):
        for separator in SEPARATORS:
            with suppress(csv.Error):
                headings, header_lines = _parse_row(line, lines, separator, is_padded=True)
                columns = list(map(records.normalize_heading, headings))
                if records.has_columns(columns, required):
                    list(islice(lines, len(header_lines) - 1))
                    is_padded = all(cell.startswith(" ") for cell in line.split(separator)[1:])
                    dialect = _Dialect(columns, required, separator, is_padded, line[0] == '"')
                    return dialect, line_number + len(header_lines)
    raise records.create_header_error(name, required)


def _parse_row(
    line: str, following: Iterator[str], separator: str, is_padded: bool
) -> tuple[list[str], list[str]]:
    """Return the cells and the lines of one CSV row, without advancing the tee `following`."""
    lookahead, replay = tee(chain([line], tee(following, 1)[0]))
    reader = csv.reader(lookahead, delimiter=separator, strict=True, skipinitialspace=is_padded)
    return next(reader), list(islice(replay, reader.line_num))
