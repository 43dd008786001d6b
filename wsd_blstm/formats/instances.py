"""Read instances from corpus XML, a table or a DataFrame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from prox.io.errors import InputError
from prox.io.paths import StrPath
from prox.io.tables import records
from prox.io.tables.reader import parse_rows
from prox.io.tables.source import InputFile, open_input
from wsd_blstm.formats import conllu, keys, markup, raganato, senseval, tables
from wsd_blstm.types import Instance, NumberedInstances

MAX_TRACKED_IDS = 100_000
"""Each id is checked against this many of a file's first ids, so that memory stays bounded."""


def read_instances(path: StrPath, key: StrPath | None = None, **options: Any) -> list[Instance]:
    """Read a file's instances into a list. The arguments are those of `stream_instances`."""
    return list(stream_instances(path, key, **options))


def stream_instances(
    path: StrPath,
    key: StrPath | None = None,
    *,
    labelled: bool = False,
    encoding: str = "utf-8",
    language: str = "en",
    keep_columns: Sequence[str] = (),
) -> Iterator[Instance]:
    """Yield a file's instances in order, in bounded memory.

    Args:
        path: A table, Senseval or Raganato XML, or CoNLL-U. `-` is standard input.
        key: A key file that supplies the senses.
        labelled: Whether an instance without a sense is an error.
        encoding: The encoding of files that have no byte order mark or XML declaration.
        language: The language in which to inflect the lemma of a row that marks no target.
        keep_columns: The columns of a table to copy into `Instance.columns`.

    Raises:
        InputError: If a file is malformed or empty, or the key matches no instance.
    """
    gold = {} if key is None else keys.read_key(key, encoding)
    first_lines: dict[str, int] = {}
    has_senses = False
    with open_input(path, encoding) as file:
        name = file.name
        if is_xml := markup.is_xml(file):
            instances = parse_xml_instances(file, gold)
        elif conllu.is_conllu(file):
            instances = conllu.read_instances(file)
        else:
            required = [*tables.REQUIRED_COLUMNS, *map(records.normalize_heading, keep_columns)]
            rows = parse_rows(file, required)
            instances = tables.parse_instances(rows, f"{name}, line", language, keep_columns)
        for line_number, instance in instances:
            # The ids of a lexical sample may start again in each <lexelt>.
            is_lexical_sample = is_xml and not instance.document
            unique_id = f"{instance.lemma} {instance.id}" if is_lexical_sample else instance.id
            if unique_id in first_lines:
                raise InputError(
                    f"{name}, line {line_number}: the id {instance.id!r} is already on line "
                    f"{first_lines[unique_id]}. Make ids unique."
                )
            if len(first_lines) < MAX_TRACKED_IDS:
                first_lines[unique_id] = line_number
            senses = gold and gold.get(keys.find_key_id(gold, instance.lemma, instance.id))
            if senses and senses != instance.senses:
                instance = replace(instance, senses=senses)
            if instance.senses:
                has_senses = True
            elif labelled:
                raise InputError(
                    f"{name}, line {line_number}: {instance.id!r} has no sense. "
                    "Label it, remove it, or pass a key."
                )
            yield instance
    if not first_lines:
        raise InputError(f"{name} has no instances. See docs/data.md for the formats.")
    if gold and not has_senses:
        raise InputError(f"No id in {name} is in {key}. Is it the right key?")


def parse_xml_instances(file: InputFile, key: keys.Key) -> NumberedInstances:
    """Yield the instances of Senseval or Raganato XML with their line numbers."""
    elements = markup.iterate_elements(file, ["instance", "sentence"])
    for element in elements:
        if element.tag.endswith("sentence"):
            yield from raganato.parse_sentences(chain([element], elements), file.name, key)
        else:
            location = f"{file.name}, line {element.sourceline}"
            yield element.sourceline, senseval.parse_instance(element, location)


def read_dataframe(frame: Any, *, language: str = "en") -> list[Instance]:
    """Read a pandas DataFrame that has a table's columns. A named index counts as a column.

    Raises:
        InputError: If a row is invalid. Rows are named by their index.
    """
    if frame.index.name not in (None, *frame.columns):
        frame = frame.reset_index()
    columns = [records.normalize_heading(str(heading)) for heading in frame.columns]
    rows: records.Rows = (
        (index, records.fill_record({}, columns, map(_convert_value, cells)))
        for index, *cells in frame.astype(object).fillna("").itertuples()
        if records.is_data_row(cells, columns)
    )
    return [instance for _, instance in tables.parse_instances(rows, "DataFrame, row", language)]


def _convert_value(value: Any) -> Any:
    """Convert a tuple or an array to a list, and a scalar to a cell."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(records.convert_cell, value))
    return records.convert_cell(value)
