"""Open a file or standard input, and decode its lines."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, cast

from prox.io.errors import InputError
from prox.io.paths import StrPath

Source = io.BufferedReader

MAX_RECORD_LENGTH = 10_000_000
"""The maximum number of characters in a line, a table cell or an XML instance."""

_PEEK_SIZE = 1 << 15
# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8": (codecs.BOM_UTF8,),
}


class InputFile(NamedTuple):
    """An open file whose format is not yet known.

    Attributes:
        stream: The bytes, from their start.
        name: The file's name in error messages.
        encoding: The encoding to use unless the file has a byte order mark.
    """

    stream: Source
    name: str
    encoding: str

    def peek_text(self) -> str:
        """Return the start of the text without consuming it, or "" if it cannot be decoded."""
        sample = io.BufferedReader(io.BytesIO(self.stream.peek(_PEEK_SIZE)[:_PEEK_SIZE]))
        decoder = open_decoder(cast(Source, sample), self.encoding)
        try:
            return decoder.read(_PEEK_SIZE // 4 - 1).lstrip("\ufeff")
        except UnicodeError:
            return ""

    def enumerate_lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line after its number, which starts at 1. See `decode_lines`."""
        return enumerate(decode_lines(*self), 1)


@contextmanager
def open_input(path: StrPath, encoding: str) -> Iterator[InputFile]:
    """Open `path` as `open_source` does, together with its name and `encoding`."""
    with open_source(path) as stream:
        yield InputFile(stream, get_source_name(path), encoding)


@contextmanager
def open_source(path: StrPath) -> Iterator[Source]:
    """Open a file for binary reading.

    Args:
        path: A path, or `-` for standard input. `.gz` and `.dz` files are decompressed.

    Raises:
        InputError: If a compressed file is damaged.
    """
    if path == "-":
        yield cast(Source, sys.stdin.buffer)
        return
    path = Path(path).expanduser()
    is_compressed = path.suffix.lower() in (".gz", ".dz")
    try:
        with gzip.open(path) if is_compressed else path.open("rb", _PEEK_SIZE) as file:
            yield cast(Source, file)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: the archive is damaged ({error}). Get it again.") from None


def get_source_name(path: StrPath) -> str:
    """Return the name by which error messages refer to `path`."""
    return "standard input" if path == "-" else str(path)


def open_decoder(file: Source, encoding: str, newline: str | None = None) -> io.TextIOWrapper:
    """Wrap `file` in a text stream.

    Undecodable bytes become surrogates, so that the caller can report their line number.

    Args:
        file: A binary stream at its start.
        encoding: The encoding to use unless the file has a byte order mark.
        newline: As for `open`.

    Raises:
        InputError: If `encoding` is unknown.
    """
    prefix = file.peek(4)
    marked = (name for name, marks in _BYTE_ORDER_MARKS.items() if prefix.startswith(marks))
    try:
        return io.TextIOWrapper(file, next(marked, encoding), "surrogateescape", newline)
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None


def decode_lines(
    file: Source, name: str, encoding: str = "utf-8", newline: str | None = None
) -> Iterator[str]:
    """Yield the lines of `file`, without byte order marks.

    Args:
        file: A binary stream at its start.
        name: The file's name in error messages.
        encoding: The encoding to use unless the file has a byte order mark.
        newline: As for `open`: "" preserves the line endings.

    Raises:
        InputError: If a line cannot be decoded, or is longer than `MAX_RECORD_LENGTH`.
    """
    stream = open_decoder(file, encoding, newline)
    line_number = 1
    try:
        while line := stream.readline(MAX_RECORD_LENGTH + 1):
            if len(line) > MAX_RECORD_LENGTH:
                raise InputError(
                    f"{name}, line {line_number}: over {MAX_RECORD_LENGTH:,} characters. Split it."
                )
            if "\0" in line or not is_unicode(line):
                raise UnicodeError
            line_number += 1
            yield line.removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(
            f"{name}, line {line_number}: not {stream.encoding} text, or it has a NUL character. "
            "Save it as UTF-8, or pass its --encoding, such as cp1252, utf-16 or utf-16-le."
        ) from None


def is_unicode(text: str) -> bool:
    """Return whether `text` is free of the surrogates that stand for undecodable bytes."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False
