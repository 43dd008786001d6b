"""WordNet's database files: Princeton's 3.0, Debian's edition, or Open English WordNet's."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from prox.dictionary.model import Dictionary, Entry, Sense, Synset
from prox.dictionary.readers.common import parse_lines, split_examples

_FILE_NAMES = ("noun", "verb", "adj", "adv")
_SATELLITE = "s"  # The synset type of an adjective that is defined by similarity to another.
_POS_BY_SYNSET_TYPE = dict(zip("nvars", "nvara", strict=True))
POS_BY_KEY_TYPE = dict(zip("12345", "nvara", strict=True))
"""The part of speech for the digit after a sense key's "%"."""

FILES = (
    "index.sense",
    "data.noun",
    "data.verb",
    "data.adj",
    "data.adv",
    "noun.exc",
    "verb.exc",
    "adj.exc",
    "adv.exc",
)
COUNTS_FILE = "cntlist.rev"
"""An optional file, which supplies the counts that are zero in index.sense."""

OFFSETS_REQUIRED = (
    "identifies synsets by the offsets of Princeton's WordNet 3.0, which this dictionary or "
    "DATA_DIR/wordnet lacks. Use that version: it is downloaded if the directory is absent."
)
_EXPECTED = "a line of WordNet's database format. Download the file again"

# The CRC-32 of the concatenated offsets in each of Princeton's data files.
_PRINCETON_CHECKSUMS = (2847481044, 477727369, 10277043, 1789938732)
# The offsets to try: unchanged, then with the shift of a range of synsets that Debian's three
# edited lines cause. Each item is (first synset, last synset, bytes).
_OFFSET_SHIFTS = (("", "", 0), ("00613036-v", "02422681-v", 18), ("01681478-a", "03155307-a", 1))
# The version of an excerpt with at most this many synsets cannot be checked, so it is assumed.
_MAX_EXCERPT_SYNSETS = 1000

# Open English WordNet writes a character that XML ids forbid as -NAME-, and a hyphen as "--".
_ESCAPES = (
    "ap' apos' ex! excl! cm, comma, cn: colon: pl+ plus+ sl/ sol/ lb( lpar( rb) rpar) amp& sp_ -"
)
_CHARACTER_BY_ESCAPE = {f"-{item[:-1]}-": item[-1] for item in _ESCAPES.split()}
_ESCAPE = re.compile("|".join(_CHARACTER_BY_ESCAPE))
_SYNTACTIC_MARKER = re.compile(r"\((?:a|p|ip)\)")  # An adjective's position, as in "steep(a)".


class _SynsetRecord(NamedTuple):
    """A line of a data file."""

    synset: str  # Such as "09213565-n", with the offset in this file.
    synset_type: str
    domain: str
    words: list[str]
    related: list[str]
    is_instance: bool
    gloss: str
    examples: list[str]


def read_wordnet(directory: Path) -> Dictionary:
    """Read one entry for each lemma and part of speech. Sense ids are sense keys."""
    records: dict[str, _SynsetRecord] = {}
    offsets: dict[str, str] = {}
    inflections: dict[str, list[str]] = defaultdict(list)
    for name in _FILE_NAMES:
        file_records = parse_lines(directory / f"data.{name}", _parse_synset, _EXPECTED)
        pos_records = {record.synset: record for record in file_records}
        records |= pos_records
        offsets |= _restore_princeton_offsets(pos_records)
        for form, *lemmas in parse_lines(directory / f"{name}.exc", str.split, _EXPECTED):
            inflections[form] += lemmas

    counts = {}
    if (directory / COUNTS_FILE).is_file():
        counts = dict(parse_lines(directory / COUNTS_FILE, _parse_count, _EXPECTED))

    def parse_sense(line: str) -> tuple[int, tuple[str, str], Sense]:
        key, offset, number, count = line.split()
        lemma, _, code = key.rpartition("%")
        pos = POS_BY_KEY_TYPE[code[0]]
        synset, _, domain, words, related, _, gloss, examples = records[f"{offset}-{pos}"]
        if "-" in lemma and lemma not in map(str.lower, words):
            key = _ESCAPE.sub(lambda escape: _CHARACTER_BY_ESCAPE[escape[0]], key)
            lemma = key.rpartition("%")[0]
        sense = Sense(
            gloss, key, (), examples, (), int(count) or counts.get(key, 0), domain, synset, related
        )
        return int(number), (lemma, pos), sense

    senses: dict[tuple[str, str], list[Sense]] = defaultdict(list)
    index = sorted(parse_lines(directory / FILES[0], parse_sense, _EXPECTED), key=itemgetter(0))
    for _, lemma_key, sense in index:
        senses[lemma_key].append(sense)
    synsets = {
        synset: Synset(
            _format_name(record, senses), offsets.get(synset, ""), record.words, record.is_instance
        )
        for synset, record in records.items()
    }
    entries = [Entry(*lemma_key, _deduplicate_keys(group)) for lemma_key, group in senses.items()]
    return Dictionary(entries, inflections, synsets=synsets)


def normalize_offset(synset: str) -> str:
    """Return "00001740-a" for "00001740-a", "00001740a" or "00001740-s".

    Raises:
        LookupError: `synset` has another form.
    """
    if len(synset) not in (9, 10) or not synset[:8].isdigit():
        raise LookupError(synset)
    return f"{synset[:8]}-{_POS_BY_SYNSET_TYPE[synset[-1]]}"


def _deduplicate_keys(senses: Sequence[Sense]) -> Sequence[Sense]:
    """Return one lemma's senses with distinct ids.

    A repeated key is dropped if it names the same synset again. Otherwise it gains "#" and its
    sense number, so that both senses remain.
    """
    if len(senses) == 1:  # the usual case
        return senses
    distinct: dict[str, Sense] = {}
    for number, sense in enumerate(senses, start=1):
        if distinct.setdefault(sense.id, sense).synset != sense.synset:
            sense.id += f"#{number}"
            distinct[sense.id] = sense
    return list(distinct.values())


def _parse_synset(line: str) -> _SynsetRecord | None:
    if line.startswith(" "):  # The licence.
        return None
    head, gloss = line.split("|", 1)
    fields = (_SYNTACTIC_MARKER.sub("", head) if "(" in head else head).split()
    offset, domain, synset_type, word_count = fields[:4]
    start = 5 + 2 * int(word_count, 16)
    pointers = range(start, start + 4 * int(fields[start - 1]), 4)
    return _SynsetRecord(
        f"{offset}-{_POS_BY_SYNSET_TYPE[synset_type]}",
        synset_type,
        domain,
        fields[4 : start - 1 : 2],
        [f"{fields[index + 1]}-{_POS_BY_SYNSET_TYPE[fields[index + 2]]}" for index in pointers],
        " @i " in head,
        *split_examples(gloss),
    )


def _parse_count(line: str) -> tuple[str, int]:
    key, _, count = _SYNTACTIC_MARKER.sub("", line).split()
    return key, int(count)


def _format_name(record: _SynsetRecord, senses: Mapping[tuple[str, str], list[Sense]]) -> str:
    """Return NLTK's name: the first word and its sense number. Satellites are counted apart."""
    lemma = record.words[0].lower()
    number = 0
    for sense in senses.get((lemma, record.synset[-1]), ()):
        if record.synset_type != _SATELLITE or "%5" in sense.id:
            number += 1
        if sense.synset == record.synset:
            return f"{lemma}.{record.synset_type}.{number:02}"
    return ""


def _restore_princeton_offsets(synsets: Collection[str]) -> dict[str, str]:
    """Map one file's synsets to Princeton's offsets. The result is empty for another version."""
    for first, last, shift in _OFFSET_SHIFTS:
        offsets = {
            synset: f"{int(synset[:8]) - shift:08}{synset[8:]}"
            if first <= synset <= last
            else synset
            for synset in synsets
        }
        checksum = zlib.crc32("".join(offsets.values()).encode())
        if checksum in _PRINCETON_CHECKSUMS or len(offsets) <= _MAX_EXCERPT_SYNSETS:
            return offsets
    return {}
