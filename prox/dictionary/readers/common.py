"""Helpers that several readers share."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from prox.io.errors import InputError
from prox.io.tables import decode_lines, open_source

MAX_BYTES = 500_000_000

_QUOTED_TEXT = re.compile(r'"([^"]*)"?')


def parse_lines[T](
    path: Path, parse_line: Callable[[str], T | None], expected: str, encoding: str = "utf-8"
) -> Iterator[T]:
    """Yield the results of `parse_line` on a file's non-blank lines, except None.

    Raises:
        InputError: `parse_line` raised a `ValueError` or `LookupError`. The message names the
            line, and says that `expected` was expected.
    """
    with open_source(path) as file:
        for line_number, line in enumerate(decode_lines(file, str(path), encoding), start=1):
            try:
                result = None if line.isspace() else parse_line(line)
            except ValueError, LookupError:
                raise InputError(f"{path}, line {line_number}: expected {expected}.") from None
            if result is not None:
                yield result


def read_content(path: Path) -> bytes:
    """Return a file's decompressed content, or raise `InputError` if it exceeds `MAX_BYTES`."""
    with open_source(path) as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} has over {MAX_BYTES:,} bytes, the limit for a dictionary.")
    return content


def split_examples(gloss: str) -> tuple[str, list[str]]:
    """Split `a definition; "an example"; "another"` into the definition and the examples."""
    return gloss.partition('"')[0].strip(" ;:\n") or gloss.strip(), _QUOTED_TEXT.findall(gloss)
