"""CoNLL-U, the format of Universal Dependencies. A token's sense is `Sense=` in its MISC column."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from prox.io.errors import InputError
from prox.io.tables.source import InputFile
from prox.text.pos import split_lemma
from wsd_blstm.types import Document, Instance, NumberedInstances

MAX_DOCUMENT_LINES = 3000
"""A longer document is split between sentences, so that memory stays bounded."""
_POS_BY_UPOS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_COLUMN_COUNT = 10
_OPENING = re.compile(r"(?:#.*\n|\s*\n)*+(?:0\.1|1|1-\d+)(?:\t[^\t\n]*){9}$", re.MULTILINE)
_SENSE_PREFIX = "Sense="


@dataclass
class ConlluDocument:
    """Consecutive lines of a file.

    Attributes:
        lines: Each line as it was read, by its line number.
        sentences: Each sentence's words, by their line numbers. Multiword tokens and empty nodes
            are not words.
    """

    lines: dict[int, str] = field(default_factory=dict)
    sentences: list[dict[int, Any]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(word["form"] for words in self.sentences for word in words.values())

    def list_instances(
        self, is_known: Callable[[str], bool] = bool, content_words_only: bool = False
    ) -> list[Instance]:
        """Return an instance for each word with a known lemma. Its id is its line number.

        Args:
            is_known: Whether a lemma has senses. A word takes the first that has: its phrasal
                verb (`pick_up.v`), its lemma and part of speech (`bank.n`), or its bare lemma.
            content_words_only: Leave out proper nouns and function words.
        """
        all_words = [word for words in self.sentences for word in words.values()]
        document = Document([word["form"] for word in all_words], list(map(_get_lemma, all_words)))
        instances = []
        position = 0
        for words in self.sentences:
            text = " ".join(word["form"] for word in words.values())
            sentence_start = document.starts[position]
            particles = {w["head"]: w for w in words.values() if w["deprel"] == "compound:prt"}
            for line_number, word in words.items():
                candidates = _list_lemmas(word, particles.get(word["id"]), content_words_only)
                if lemma := next(filter(is_known, candidates), None):
                    start = document.starts[position] - sentence_start
                    span = start, start + len(word["form"])
                    senses = _parse_senses(self.lines[line_number])
                    instances.append(
                        Instance(str(line_number), lemma, text, *span, senses, document, position)
                    )
                position += 1
        return instances

    def format_lines(self, senses: Mapping[str, str | None]) -> Iterator[str]:
        """Yield the lines, with `Sense=` replaced on those whose instance id is in `senses`."""
        for line_number, line in self.lines.items():
            if str(line_number) not in senses:
                yield line
                continue
            columns, _, misc = line.rstrip("\n").rpartition("\t")
            items = [item for item in misc.split("|") if not re.match(f"_?$|{_SENSE_PREFIX}", item)]
            if sense := senses[str(line_number)]:
                items.append(_SENSE_PREFIX + " ".join(sense.split()).replace("|", r"\p"))
            yield f"{columns}\t{'|'.join(items) or '_'}\n"


def is_conllu(file: InputFile) -> bool:
    """Return whether the file's first line that is no comment is a token of ten columns."""
    return _OPENING.match(file.peek_text()) is not None


def read_documents(file: InputFile) -> Iterator[ConlluDocument]:
    """Yield a file's documents, which start at each `# newdoc`. Every line is in one of them.

    Raises:
        InputError: A token's line is malformed.
    """
    document = ConlluDocument()
    for is_blank, group in groupby(file.enumerate_lines(), lambda pair: pair[1].isspace()):
        lines = dict(group)
        is_new = any(line.startswith("# newdoc") for line in lines.values())
        if document.lines and (is_new or len(document.lines) > MAX_DOCUMENT_LINES):
            yield document
            document = ConlluDocument()
        document.lines |= lines
        if not is_blank:
            document.sentences.append(dict(_parse_words(lines, file.name)))
    yield document


def read_instances(file: InputFile) -> NumberedInstances:
    """Yield each content word, and any other word that has a sense, after its line number."""
    for document in read_documents(file):
        for instance in document.list_instances():
            if instance.senses or split_lemma(instance.lemma)[1]:
                yield int(instance.id), instance


def _parse_words(lines: Mapping[int, str], name: str) -> Iterator[tuple[int, Any]]:
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS, parse_line

    for line_number, line in lines.items():
        if line.startswith("#"):
            continue
        location = f"{name}, line {line_number}"
        if (column_count := line.count("\t") + 1) != _COLUMN_COUNT:
            raise InputError(f"{location}: expected 10 columns between tabs, not {column_count}.")
        try:
            word = parse_line(line.rstrip("\n"), DEFAULT_FIELDS)
        except ParseException as error:
            raise InputError(f"{location}: invalid CoNLL-U ({error}). Correct it.") from None
        if isinstance(word["id"], int) and word["form"]:
            yield line_number, word


def _get_lemma(word: Any) -> str:
    return word["form"] if word["lemma"] in ("_", "") else word["lemma"]


def _list_lemmas(word: Any, particle: Any, content_words_only: bool) -> Iterator[str]:
    lemma = _get_lemma(word)
    if pos := _POS_BY_UPOS.get(word["upos"]):
        if particle:
            yield f"{lemma}_{_get_lemma(particle)}.{pos}"
        yield f"{lemma}.{pos}"
    if not content_words_only or word["upos"] == "_":
        yield lemma


def _parse_senses(line: str) -> tuple[str, ...]:
    items = line.rstrip("\n").rpartition("\t")[2].split("|")
    senses = (item.removeprefix(_SENSE_PREFIX) for item in items if item.startswith(_SENSE_PREFIX))
    return tuple(sense.replace(r"\p", "|") for sense in senses)
