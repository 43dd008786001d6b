"""A user's dictionary as JSON Lines, in the format that docs/dictionaries.md describes."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

from prox.dictionary.model import Dictionary, Entry, Sense
from prox.io.errors import InputError
from prox.io.tables import Record, get_cell, get_cell_list, normalize_label, read_rows
from prox.io.tables.records import normalize_heading
from prox.text.pos import NOUN

MAX_DEPTH = 8

_COUNT = re.compile(r"\s*(\d{1,12})(?:\.0*)?\s*")
_HEADER_FIELDS = ("language", "stop_words")
_ENTRY_FIELDS = ("lemma", "pos", "forms", "senses")
_SENSE_STRING_FIELDS = ("gloss", "id", "domain", "synset")
_SENSE_LIST_FIELDS = ("examples", "synonyms", "related")
_SENSE_FIELDS = (*_SENSE_STRING_FIELDS, *_SENSE_LIST_FIELDS, "senses", "count")


def read_jsonl(path: Path, encoding: str) -> Dictionary:
    """Read one entry from each line, except from header lines, which describe the language."""
    entries = []
    language = "en"
    stop_words = []
    inflections = defaultdict(list)
    for line_number, row in read_rows(path, (), encoding):
        location = f"{path}, line {line_number}"
        record = _normalize_record(row)
        if "lemma" not in record and (not record or record.keys() & _HEADER_FIELDS):
            _check_fields(record, _HEADER_FIELDS, location)
            language = _get_string(record, "language", location) or language
            stop_words += _get_strings(record, "stop_words", location)
        else:
            entry = _parse_entry(record, location)
            entries.append(entry)
            for form in _get_strings(record, "forms", location):
                inflections[form].append(entry.lemma)
    return Dictionary(entries, inflections, language, stop_words)


def _parse_entry(record: Record, location: str) -> Entry:
    _check_fields(record, _ENTRY_FIELDS, location)
    lemma = _get_string(record, "lemma", location)
    pos = _get_string(record, "pos", location)
    senses = _parse_senses(record, 1, set(), location)
    if not lemma or not senses:
        raise InputError(f'{location}: an entry needs a "lemma" and a list of "senses".')
    try:
        return Entry(lemma, pos or NOUN, senses)
    except InputError as error:
        raise InputError(f"{location}: {error}") from None


def _parse_senses(parent: Record, depth: int, used_ids: set[str], location: str) -> list[Sense]:
    values = parent.get("senses", [])
    if not isinstance(values, list):
        raise InputError(f'{location}: "senses" must be a list, not {values!r:.40}.')
    if values and depth > MAX_DEPTH:
        raise InputError(f"{location}: senses nest more than {MAX_DEPTH} levels. Flatten them.")
    senses = []
    for value in values:
        record = _normalize_record(value if isinstance(value, dict) else {"gloss": value})
        _check_fields(record, _SENSE_FIELDS, location)
        fields: dict[str, Any] = {
            name: _get_string(record, name, location) for name in _SENSE_STRING_FIELDS
        }
        fields |= {name: _get_strings(record, name, location) for name in _SENSE_LIST_FIELDS}
        sense = Sense(count=_parse_count(record, location), **fields)
        if sense.id and sense.id in used_ids:
            raise InputError(f"{location}: the id {sense.id!r} is already in use. Choose another.")
        used_ids.add(sense.id)
        sense.subsenses = _parse_senses(record, depth + 1, used_ids, location)
        if not sense.gloss and not sense.subsenses:
            raise InputError(f'{location}: a sense needs a "gloss" or a list of "senses".')
        senses.append(sense)
    return senses


def _parse_count(record: Record, location: str) -> int:
    text = get_cell(record, "count", location) or "0"
    if not (match := _COUNT.fullmatch(text)):
        raise InputError(f'{location}: "count" must be an integer between 0 and 10^12: {text:.40}.')
    return int(match[1])


def _get_string(record: Record, field: str, location: str) -> str:
    return normalize_label(get_cell(record, field, location))


def _get_strings(record: Record, field: str, location: str) -> list[str]:
    return list(filter(None, map(normalize_label, get_cell_list(record, field, location))))


def _normalize_record(record: Record) -> Record:
    """Return `record` with lower-case keys, and without null or empty values."""
    return {
        normalize_heading(key): value for key, value in record.items() if value not in (None, "")
    }


def _check_fields(record: Record, fields: Collection[str], location: str) -> None:
    for key in record:
        if key not in fields:
            raise InputError(f"{location}: unknown field {key!r}. Use {', '.join(fields)}.")
