"""Select a table reader from a file's content."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from prox.io.paths import StrPath
from prox.io.tables.delimited import SEPARATORS, parse_delimited
from prox.io.tables.jsonl import COMMENT_LINE, JSON_START, parse_json_lines
from prox.io.tables.records import MAX_HEADER_LINE, Rows
from prox.io.tables.source import (
    InputFile,
    decode_lines,
    open_input,
)

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # ZIP (.xlsx, .ods) and OLE (.xls)


def read_rows(path: StrPath, required: Sequence[str], encoding: str = "utf-8") -> Rows:
    """Yield the records of a table with their line numbers. Read cells with `get_cell`.

    Args:
        path: A CSV, TSV, JSON Lines or workbook file, or `-` for standard input.
        required: The column names that identify the header. "a or b" requires one of the two.
        encoding: The encoding of a text file that has no byte order mark.

    Raises:
        InputError: If the file has no such header, or is malformed.
    """
    with open_input(path, encoding) as file:
        yield from parse_rows(file, required)


def parse_rows(file: InputFile, required: Sequence[str]) -> Rows:
    """Parse an open file. See `read_rows`."""
    if file.stream.peek(4).startswith(_WORKBOOK_SIGNATURES):
        from prox.io.tables.workbook import parse_workbook  # Imports zipfile and lxml.

        return parse_workbook(file.stream, file.name, required)
    lines = decode_lines(*file, newline="")
    leading_lines = [""]
    for line in islice(lines, MAX_HEADER_LINE):
        leading_lines.append(line)
        if not COMMENT_LINE.match(line):
            break
    lines = chain(leading_lines[1:], lines)
    if JSON_START.match(leading_lines[-1]):
        return parse_json_lines(lines, file.name)
    return parse_delimited(lines, file.name, required)


def is_table(file: InputFile, column: str) -> bool:
    """Return whether `file` is a workbook or JSON, or starts with a header that has `column`."""
    text = file.peek_text()
    heading = rf"(?im)(?:^|[{SEPARATORS}])[ \"']*{column}[\s\"']*(?:[{SEPARATORS}]|$)"
    is_workbook = file.stream.peek(4).startswith(_WORKBOOK_SIGNATURES)
    return is_workbook or bool(JSON_START.match(text) or re.search(heading, text))
