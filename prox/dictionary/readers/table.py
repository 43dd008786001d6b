"""A table with the columns lemma, sense and gloss."""

from collections import defaultdict
from pathlib import Path

from prox.dictionary.model import Dictionary
from prox.io.errors import InputError
from prox.io.tables import get_cell, normalize_label, read_rows

_COLUMNS = ("lemma", "sense", "gloss")


def read_table(path: Path, encoding: str) -> Dictionary:
    """Read one entry for each lemma. The glosses of a sense that has several rows are joined."""
    glosses: dict[str, dict[str, str]] = defaultdict(dict)
    for line_number, row in read_rows(path, _COLUMNS, encoding):
        location = f"{path}, line {line_number}"
        lemma, sense, gloss = (normalize_label(get_cell(row, name, location)) for name in _COLUMNS)
        if lemma and sense:
            distinct_glosses = dict.fromkeys([glosses[lemma].get(sense), gloss])
            glosses[lemma][sense] = "; ".join(filter(None, distinct_glosses))
        elif lemma or sense or gloss:
            raise InputError(f"{location}: a gloss needs its lemma and sense. Fill them in.")
    if not any(any(senses.values()) for senses in glosses.values()):
        raise InputError(f"{path} has no gloss. Put each sense's definition in a column `gloss`.")
    return Dictionary.from_glosses(glosses)
