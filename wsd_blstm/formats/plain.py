"""Read plain text in excerpts whose boundaries do not depend on how the lines are wrapped."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from prox.io.paths import StrPath
from prox.io.tables.source import open_input
from wsd_blstm.formats.targets import parse_head
from wsd_blstm.text import layout

DOCUMENT_LENGTH = 10_000
"""Text is split into documents of one to two times this many characters, as long as SemCor's."""

_MAX_WRAPPED_LINE_LENGTH = 200
_SENTENCE_END = re.compile(layout.SENTENCE_END + r"\s*+$")
_NON_BLANK_LINE = re.compile(r"(?m)^[^\S\n]*+\S.*\n?")


class Excerpt(NamedTuple):
    """A passage of text with its position in a file.

    Attributes:
        text: The passage.
        line: The line number of its first character, or 0 if it is not from a file.
        column: The offset of its first character in that line.
        head: The span that <head> tags marked as the only target.
    """

    text: str
    line: int = 0
    column: int = 0
    head: tuple[int, int] | None = None

    def locate_offset(self, offset: int) -> tuple[int, int]:
        """Return the line number and the column of the character at `offset`."""
        line_start = self.text.rfind("\n", 0, offset) + 1
        if not (self.line and line_start):
            return self.line, self.column + offset
        return self.line + self.text.count("\n", 0, line_start), offset - line_start

    def extract_span(self, start: int, end: int) -> Excerpt:
        """Return the excerpt for `text[start:end]`."""
        return Excerpt(self.text[start:end], *self.locate_offset(start))


def parse_excerpt(text: str, location: str, line: int = 0) -> Excerpt:
    """Return `text` as one excerpt, without its <head> tags.

    Raises:
        InputError: If `text` marks several targets.
    """
    if not _has_head(text):
        return Excerpt(text, line)
    text, start, end = parse_head(text, location)
    return Excerpt(text, line, head=(start, end))


def read_excerpts(path: StrPath, encoding: str, as_documents: bool) -> Iterator[Excerpt]:
    """Yield a file's text in excerpts. A line with a <head> is an excerpt by itself.

    Args:
        path: A text file, or `-` for standard input.
        encoding: The encoding to use unless the file has a byte order mark.
        as_documents: Whether to yield documents rather than paragraphs.
    """
    with open_input(path, encoding) as file:
        for has_head, lines in groupby(file.enumerate_lines(), lambda pair: _has_head(pair[1])):
            if has_head:
                for number, line in lines:
                    yield parse_excerpt(line, f"{file.name}, line {number}", number)
            else:
                for document in split_documents(lines):
                    yield from [document] if as_documents else _split_paragraphs(document)


def split_documents(lines: Iterable[tuple[int, str]]) -> Iterator[Excerpt]:
    """Join numbered lines, and split them into documents. No character is omitted."""
    buffer = ""
    first_line = column = carried_length = 0
    for number, line in lines:
        first_line = first_line or number
        buffer += line
        if len(buffer) > carried_length + 8 * DOCUMENT_LENGTH:
            *documents, (buffer, first_line, column, _) = _split_chunks(buffer, first_line, column)
            carried_length = len(buffer)
            yield from documents
    yield from _split_chunks(buffer, first_line, column)


def _split_chunks(text: str, line: int, column: int) -> Iterator[Excerpt]:
    for span in layout.split_chunks(text, DOCUMENT_LENGTH):
        yield Excerpt(text, line, column).extract_span(*span)


def _split_paragraphs(document: Excerpt) -> Iterator[Excerpt]:
    """Split a paragraph into lines if one is too long to be wrapped, or if all end sentences."""
    for span in layout.split_paragraphs(document.text):
        paragraph = document.extract_span(*span)
        lines = list(_NON_BLANK_LINE.finditer(paragraph.text))
        is_list = all(_SENTENCE_END.search(line[0]) for line in lines[:-1])
        if is_list or any(len(line[0].strip()) > _MAX_WRAPPED_LINE_LENGTH for line in lines):
            yield from (paragraph.extract_span(*line.span()) for line in lines)
        else:
            yield paragraph


def _has_head(text: str) -> bool:
    return "<head>" in text.lower()
