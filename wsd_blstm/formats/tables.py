"""Convert the rows of a table to instances."""

from collections.abc import Sequence

from prox.io.errors import InputError
from prox.io.tables import Record, get_cell, normalize_label
from prox.io.tables.records import Rows, normalize_heading
from wsd_blstm.formats.labels import LabelParser
from wsd_blstm.formats.sheets import unescape_cell
from wsd_blstm.formats.targets import locate_target
from wsd_blstm.types import Instance, NumberedInstances

REQUIRED_COLUMNS = ("text or tokens", "lemma")


def parse_instances(
    rows: Rows, location_prefix: str, language: str, keep_columns: Sequence[str] = ()
) -> NumberedInstances:
    """Yield an instance for each row, with the row's line number.

    Args:
        rows: The records of a table. The default id is a record's position, from 1.
        location_prefix: What precedes a line number in error messages.
        language: The language in which to inflect the lemma of a row that marks no target.
        keep_columns: The columns to copy into `Instance.columns`. A missing cell is None.

    Raises:
        InputError: If a row has no lemma or no valid target.
    """
    label_parser = LabelParser()
    for position, (line_number, record) in enumerate(rows, 1):
        location = f"{location_prefix} {line_number}"
        lemma = get_name(record, "lemma", location)
        if not lemma:
            raise InputError(f"{location}: the lemma is missing. Fill it in, or remove the row.")
        instance = Instance(
            get_name(record, "id", location) or str(position),
            lemma,
            *locate_target(record, lemma, language, location),
            senses=label_parser.parse_labels(record, location),
            columns={name: record.get(normalize_heading(name)) for name in keep_columns} or None,
        )
        yield line_number, instance


def get_name(record: Record, column: str, location: str) -> str:
    """Return the normalized text of an id or lemma cell."""
    return normalize_label(unescape_cell(get_cell(record, column, location)))
