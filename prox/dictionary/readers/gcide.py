r"""GCIDE, the free edition of Webster's 1913 dictionary, in the plain text that dictd serves.

An article starts in column 0 with the header `Headword \Head"word\, n. [etymology]`. Its senses
are numbered `1.`, and their sub-senses are lettered `(a)`. Quotations are indented further.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from prox.dictionary.model import Dictionary, Entry, Sense
from prox.dictionary.readers.common import read_content
from prox.text.pos import NOUN, OTHER

FILES = ("gcide.dict.dz",)
DEBIAN_PACKAGE = "dict-gcide"
DEBIAN_DIRECTORY = "/usr/share/dictd"

_ARTICLE_START = re.compile(r"(?<=\n\n)(?=\S)")
_HEADWORD = re.compile(r"(\S[^\\\n]{0,100}?)\s+\\[^\\]{1,200}\\")
_HEADER_CONTINUATION = re.compile(r"\s*(\[|[nva]\.|adv\.|[ti]\.|pl\.|\([a-z][^)])|.*\\")
_ACCENTED_LETTER = re.compile(r"\[(?:[\"'`^~=.,]([a-zA-Z]{1,2})|([a-z]{1,2})[\^,]|(ae|oe|AE|OE))\]")
_INNERMOST_BRACKETS = re.compile(r"\[[^\[\]]*\]")
_POS_LABEL = re.compile(r"\b(n|v|a|adj|adv|p\. [pa]|prep|conj|interj|pron)\.")
_POS_BY_LABEL = {"n": "n", "v": "v", "a": "a", "adj": "a", "p. p": "a", "p. a": "a", "adv": "r"}
_INFLECTED_FORM = re.compile(r"\b(?:pl|imp|p|pr|n|compar|superl)\.\s+\{([A-Za-z]+)\}")
_DOMAIN = re.compile(r"\(([A-Z][\w.& ]*)\)")
_SENSE_MARKER = re.compile(r" {3,9}(?:(?P<number>\d{1,2})\.|\([a-z]\))(?:\s+|$)")
# A note, a list of synonyms, or a run-on phrase, whose lettered items are not sub-senses.
_NOTE_START = re.compile(r"\s*(?:Note:|Syn:|Usage:|\{)")
# The line of a source tag may end with the next article's headword.
_CITATION = re.compile(r"--\s?[A-Z0-9].*|-- \{.*|\[[^\[\]]*(?:Webster|WordNet|PJC)[^\[\]]*\].*")
_EXAMPLE = re.compile(r'[;:,]\s+as,\s(.*)|"([^"]*)"')
_QUOTATION_INDENT = " " * 9


def read_gcide(directory: Path) -> Dictionary:
    """Read one entry for each article that defines a headword. Run-on phrases are omitted."""
    text = read_content(directory / FILES[0]).decode(errors="replace").replace("\r\n", "\n")
    text = _ACCENTED_LETTER.sub(r"\1\2\3", text)
    articles = _ARTICLE_START.split(text)
    entries = []
    inflections = defaultdict(list)
    for article in articles:
        header, body = _split_header(article)
        if (headword := _HEADWORD.match(article)) and (senses := _parse_senses(header, body)):
            label = _POS_LABEL.search(_remove_brackets(header.rpartition("\\")[2]))
            # Articles without a label are nearly all compound nouns, such as "Bank bill".
            pos = _POS_BY_LABEL.get(label[1], OTHER) if label else NOUN
            entries.append(Entry(headword[1], pos, senses))
            for form in _INFLECTED_FORM.findall(header):
                inflections[form].append(headword[1])
    return Dictionary(entries, inflections, skipped=len(articles) - len(entries))


def _split_header(article: str) -> tuple[str, list[str]]:
    """Split after the first line that closes all brackets and backslashes, and ends a clause."""
    lines = article.split("\n")
    bracket_depth = backslash_count = 0
    for end, (line, next_line) in enumerate(pairwise([*lines, ""]), start=1):  # noqa: B007
        bracket_depth += sum(map(line.count, "[({")) - sum(map(line.count, "])}"))
        backslash_count += line.count("\\")
        is_closed = bracket_depth <= 0 and backslash_count % 2 == 0
        is_continued = line.endswith((",", ";", "&", "pl.")) or _HEADER_CONTINUATION.match(
            next_line
        )
        if not next_line or _SENSE_MARKER.match(next_line) or (is_closed and not is_continued):
            break
    return " ".join(lines[:end]), lines[end:]


@dataclass
class _SenseBuilder:
    """The lines of a sense, while they are collected."""

    lines: list[str]
    quotation_lines: list[str] = field(default_factory=list)
    children: list[_SenseBuilder] = field(default_factory=list)

    def build_sense(self, domain: str = "") -> Iterator[Sense]:
        """Yield the sense unless it is empty. `domain` is inherited if it states none."""
        text = _clean_lines(self.lines)
        examples = ["".join(groups) for groups in _EXAMPLE.findall(text)]
        gloss = " ".join(_EXAMPLE.sub("", text).split())
        if match := _DOMAIN.match(gloss):
            domain = match[1]
        subsenses = [sense for child in self.children for sense in child.build_sense(domain)]
        if quotations := _clean_lines(self.quotation_lines):
            examples.append(quotations)
        if subsenses or any(map(str.isalpha, gloss)):
            yield Sense(gloss, subsenses=subsenses, examples=examples, domain=domain)


def _parse_senses(header: str, body: list[str]) -> list[Sense]:
    domain = _DOMAIN.search(_remove_brackets(header))
    unnumbered = parent = current = _SenseBuilder([domain[0]] if domain else [])
    numbered = []
    destination = current.lines
    in_note = False
    for previous_line, line in pairwise([header, *body]):
        marker = _SENSE_MARKER.match(line)
        if marker and (marker["number"] or not in_note):
            current = _SenseBuilder([line[marker.end() :]])
            if marker["number"]:
                numbered.append(current)
                parent = current
            else:
                parent.children.append(current)
            destination = current.lines
            in_note = False
            continue
        if not previous_line.strip():
            in_note = in_note or bool(_NOTE_START.match(line))
            is_quotation = line.startswith(_QUOTATION_INDENT) and not in_note
            destination = current.quotation_lines if is_quotation else []
        destination.append(line)
    return [sense for builder in numbered or [unnumbered] for sense in builder.build_sense()]


def _remove_brackets(text: str) -> str:
    """Remove bracketed text, nested up to two levels."""
    return _INNERMOST_BRACKETS.sub("", _INNERMOST_BRACKETS.sub("", text))


def _clean_lines(lines: list[str]) -> str:
    """Join `lines`, without sources, usage labels, cited authors or cross-reference braces."""
    text = _remove_brackets(" ".join(_CITATION.sub("", line) for line in lines))
    return " ".join(text.replace("{", "").replace("}", "").split())
