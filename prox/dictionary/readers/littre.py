"""Littré's dictionary of French (1863-1877), as StarDict files.

The index lists each article under several keys: "ABAISSÉ, ÉE", "ABAISSÉ" and "ABAISSE". A homograph
is "AVOCAT.2". An article starts with its pronunciation and part of speech, and numbers its senses
`<b>1°</b>`. A sense's other lines are its uses and set phrases, and quotations are in a `<span>`.
"""

import html
import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from prox.dictionary.model import Dictionary, Entry, Sense
from prox.dictionary.readers.common import read_content
from prox.io.errors import InputError
from prox.text.pos import OTHER

FILES = ("XMLittre.dict.dz", "XMLittre.idx")
DEBIAN_PACKAGE = "stardict-xmlittre"
DEBIAN_DIRECTORY = "/usr/share/stardict/dic"

_INDEX_ENTRY = re.compile(rb"([^\0]+)\0(.{8})", re.S)  # a key, then an offset and a size
_HEADER = re.compile(r"\s*<i><small>(.*?)</small></i>", re.S)
_POS_LABEL = re.compile(r"\b(s|v|adj|part|adv|prép|conj|interj|pron|art|loc)\.(?! adv)")
_POS_BY_LABEL = {"s": "n", "v": "v", "adj": "a", "part": "a", "adv": "r"}
_SENSE_NUMBER = re.compile(r"<b>\d+°</b>")
_MARKUP = re.compile(r"<[^<>]*>")
_DOMAIN = re.compile(r"(?:En t|T)ermes? d(?:e |')([^.,]+)")
_APPENDIX_START = "<b><big>"  # Proverbs, remarks, history, etymology and the supplement follow.


def read_littre(directory: Path) -> Dictionary:
    """Read one entry for each article, with its numbered senses. Quotations are omitted."""
    content, index = (read_content(directory / name) for name in FILES)
    keys_by_span = defaultdict(list)
    for key, span in _INDEX_ENTRY.findall(index):
        keys_by_span[struct.unpack(">II", span)].append(key.decode(errors="replace"))

    entries = []
    for (start, size), keys in sorted(keys_by_span.items()):
        if start + size > len(content):
            raise InputError(
                f"{directory / FILES[1]} does not match {FILES[0]}. Reinstall {DEBIAN_PACKAGE}."
            )
        article = (
            content[start : start + size].decode(errors="replace").partition(_APPENDIX_START)[0]
        )
        pos = ""
        if header := _HEADER.match(article):
            article = article[header.end() :]
            if label := _POS_LABEL.search(header[1].rpartition(")")[2]):
                pos = _POS_BY_LABEL.get(label[1], OTHER)
        if senses := list(_parse_senses(article)):
            entries.append(Entry(_select_lemma(keys), pos, senses))
    return Dictionary(entries, language="fr", skipped=len(keys_by_span) - len(entries))


def _select_lemma(keys: Sequence[str]) -> str:
    """Return the key that has accents, without its feminine ending, number or "(SE)"."""
    lemmas = (re.split(r",|\.\d| \(| ou ", key)[0].strip() or key for key in keys)
    return min(lemmas, key=str.isascii).lower()


def _parse_senses(body: str) -> Iterator[Sense]:
    preamble, *numbered_senses = _SENSE_NUMBER.split(body)
    for text in numbered_senses or [preamble]:
        lines = (line for line in text.split("\n") if not line.startswith("<span"))
        paragraphs = (html.unescape(_MARKUP.sub("", line)).strip() for line in lines)
        gloss, *examples = list(filter(None, paragraphs)) or [""]
        if gloss:
            domain = _DOMAIN.match(gloss)
            yield Sense(gloss, examples=examples, domain=domain[1] if domain else "")
