"""Parse JSON Lines, or the JSON array of objects that many tools export instead."""

import json
import re
from collections.abc import Iterator

from prox.io.errors import InputError
from prox.io.tables.records import Rows, fill_record, normalize_heading

JSON_START = re.compile(r"""\s*(?:\[\s*$|(?:\[\s*)?\{\s*(?:["'}]|$))""")
COMMENT_LINE = re.compile(r"\s*(?:$|//|#|```)")

_MULTILINE_START = re.compile(r"\s*(?:\[|\{\s*$)")
_VALUE_START = re.compile(r"[^\s,]")
# Numbers stay strings, because the label 1.10 is not the label 1.1.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def parse_json_lines(lines: Iterator[str], name: str) -> Rows:
    """Yield a record for each JSON object.

    Raises:
        InputError: If a value is not an object.
    """
    for line_number, line in enumerate(lines, 1):
        if _MULTILINE_START.match(line):  # The rest of the file is one document.
            line = (line + "".join(lines)).rstrip().removesuffix("```").strip()
            line = line[1:-1] if line[0] + line[-1] == "[]" else line
        elif COMMENT_LINE.match(line):
            continue
        yield from _parse_objects(line, line_number, name)


def _parse_objects(text: str, line_number: int, name: str) -> Rows:
    start = end = 0
    while match := _VALUE_START.search(text, end):
        line_number += text.count("\n", start, match.start())
        start = match.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except ValueError, RecursionError:
            value = None
        if not isinstance(value, dict):
            raise InputError(f"{name}, line {line_number}: expected one complete JSON object.")
        yield line_number, fill_record({}, list(map(normalize_heading, value)), value.values())
