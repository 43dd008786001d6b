"""Read and write the text format that GloVe, word2vec and fastText share.

Each line has a word and its numbers. word2vec and fastText start with a line "COUNT SIZE".
"""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from itertools import batched, chain
from pathlib import Path
from typing import IO

import numpy as np

from prox.io.errors import InputError
from prox.io.files import open_atomic
from prox.io.tables.source import open_source

MAX_LINE_LENGTH = 1_000_000
_CHUNK_SIZE = 10_000
_HEADER = re.compile(r"\s*(\d+) +(\d+)")
# word2vec truncates long words, sometimes in the middle of a UTF-8 sequence.
_TRUNCATED_WORD = re.compile(r"[^\s\ufffd]{15,}\ufffd\s")

Line = tuple[int, str]
"""A line's number and text."""


def read_vectors(path: Path, size: int | None = None) -> tuple[list[str], np.ndarray]:
    """Read a vector file.

    Args:
        path: A plain, gzipped or zipped file.
        size: Selects the member of a zip archive that has several, such as `NAME.100d.txt`.

    Returns:
        The words, and their vectors as float32 (words, size).

    Raises:
        InputError: The file is empty, truncated or malformed.
    """
    try:
        with (
            _open_member(path, size) if path.suffix.lower() == ".zip" else open_source(path) as file
        ):
            return _parse_lines(_read_lines(file, path), path)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(
            f"{path}: the archive is damaged ({error}). Delete or replace it."
        ) from None


def write_vectors(path: Path, words: Sequence[str], matrix: np.ndarray) -> None:
    """Write a vector file atomically, gzipped if `path` ends in `.gz`."""
    with (
        open_atomic(path) as raw,
        gzip.open(raw, "wb") if path.suffix == ".gz" else nullcontext(raw) as file,
    ):
        for word, vector in zip(words, matrix.tolist(), strict=True):
            numbers = " ".join(f"{value:.5g}" for value in vector)
            file.write(f"{word} {numbers}\n".encode())


def _open_member(path: Path, size: int | None) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:  # the member stays readable after the archive closes
        names = [name for name in archive.namelist() if name.lower().endswith((".txt", ".vec"))]
        if len(names) > 1:
            names = [name for name in names if f".{size or 100}d." in name]
        if len(names) != 1:
            raise InputError(f"{path}: cannot choose among {archive.namelist()}. Extract one.")
        return archive.open(names[0])


def _read_lines(file: IO[bytes], path: Path) -> Iterator[Line]:
    """Yield the non-blank lines. Only LF ends a line: Twitter GloVe has U+0085 as a word."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace", newline="\n")
    valid_count = 0  # of lines with non-ASCII characters
    invalid_numbers = []
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH), ""), 1):
        if number <= 2 and "\0" in line:
            raise _create_encoding_error(path, number)
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(f"{path}, line {number}: over {len(line):,} characters. Is it text?")
        if not line.isascii():
            if "\ufffd" not in line:
                valid_count += 1
            elif not _TRUNCATED_WORD.match(line):
                invalid_numbers.append(number)
        if not line.isspace():
            yield number, line.replace("\t", " ").rstrip()
    # Published files have a few invalid words. In a file of another encoding, most are invalid.
    if len(invalid_numbers) > valid_count:
        raise _create_encoding_error(path, invalid_numbers[0])


def _create_encoding_error(path: Path, line_number: int) -> InputError:
    return InputError(
        f"{path}, line {line_number}: not UTF-8 text. Save binary vectors as text, "
        "and convert another encoding with: iconv -f ENCODING -t utf-8"
    )


def _parse_lines(lines: Iterator[Line], path: Path) -> tuple[list[str], np.ndarray]:
    first = next(lines, None)
    if not first:
        raise InputError(f"{path} has no vectors. Each line should be a word and its numbers.")
    if header := _HEADER.fullmatch(first[1]):
        size = int(header[2])
    else:
        size = len(_split_line(first[1])[1])
        lines = chain([first], lines)
    words: list[str] = []
    blocks = []
    for chunk in batched(lines, _CHUNK_SIZE, strict=False):
        chunk_words, block = _parse_chunk(chunk, size, path)
        words += chunk_words
        blocks.append(block)
    if header and not 0 < len(words) == int(header[1]):
        raise InputError(
            f"{path}, line 1: the header declares {header[1]} vectors, but the file has "
            f"{len(words)}. Get the complete file, or correct the count."
        )
    return words, np.concatenate(blocks)


def _parse_chunk(lines: Sequence[Line], size: int, path: Path) -> tuple[list[str], np.ndarray]:
    fields = [line.partition(" ") for _, line in lines]
    with suppress(ValueError):
        # loadtxt would skip an empty string, but rejects "?".
        numbers = [rest or "?" for _, _, rest in fields]
        block = np.loadtxt(numbers, np.float32, comments=None, ndmin=2)
        if block.shape == (len(lines), size) and np.isfinite(block).all():
            return [word for word, _, _ in fields], block

    # The slow path handles words that contain spaces, as in GloVe 840B, and locates errors.
    words = []
    vectors = []
    for number, line in lines:
        word, vector = _split_line(line)
        if len(vector) != size or not size:
            raise InputError(
                f"{path}, line {number}: expected a word and {size or 'its'} numbers, but found "
                f"{len(vector)} numbers. Vectors must be text, one on each line, all of one size."
            )
        if not np.abs(vector).max() <= np.finfo(np.float32).max:
            raise InputError(f"{path}, line {number}: the vector has NaN or infinite values.")
        words.append(word)
        vectors.append(vector)
    return words, np.array(vectors, np.float32)


def _split_line(line: str) -> tuple[str, list[float]]:
    """Split a line into its word, which has at least one field, and its trailing numbers."""
    fields = list(filter(None, line.split(" ")))
    numbers = []
    with suppress(ValueError):
        while len(fields) > 1:
            numbers.append(float(fields[-1]))
            fields.pop()
    return " ".join(fields), numbers[::-1]
