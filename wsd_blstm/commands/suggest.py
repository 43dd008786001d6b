"""Write a CSV sheet of the unlabelled rows that would improve a model most, with its predictions.

    python -m wsd_blstm suggest --dictionary=glosses.csv --input=rows.csv --count=30 > first.csv
    python -m wsd_blstm suggest --model=model --input=rows.csv --labelled=first.csv > second.csv

Correct the `sense` column, clear it in any row that you are unsure of, and train on the sheets.
"""

import logging
import sys
from dataclasses import replace

from absl import flags

from prox.io.errors import InputError
from wsd_blstm.commands import cli, models
from wsd_blstm.formats import directories, sheets
from wsd_blstm.formats.instances import read_instances
from wsd_blstm.suggestion import select_instances
from wsd_blstm.types import Instance

FLAGS = flags.FLAGS
logger = logging.getLogger(__name__)


def define_flags() -> None:
    """Define the command's flags."""
    models.define_flags()
    flags.DEFINE_multi_string("input", None, "Files or directories of candidate rows.")
    flags.DEFINE_multi_string("labelled", [], "Earlier sheets, whose rows are omitted.")
    flags.DEFINE_integer("count", 50, "The number of rows to suggest.", 1)


def main() -> None:
    """Write the sheet to standard output."""
    cli.require_flags("input")
    pipeline = models.open_model()
    instances = _read_files(FLAGS.input, pipeline.config.language)
    earlier = _read_files(FLAGS.labelled, pipeline.config.language)
    labelled = {(row.text, row.start) for row in instances + earlier if row.senses}
    unlabelled = [row for row in instances if (row.text, row.start) not in labelled]
    if not unlabelled:
        raise InputError("Every row of --input has a sense. Pass rows whose sense is empty.")

    rows: list[dict] = []
    escape_integers = False
    for instance, occurrence in select_instances(pipeline, unlabelled, FLAGS.count):
        escape_integers |= any(sheets.needs_escape(sense) for sense, _ in occurrence.ranking)
        rows.append(
            {
                "row": len(rows) + 1,
                "id": instance.id,
                "lemma": instance.lemma,
                "text": sheets.mark_target(instance),
                "sense": occurrence.sense,
                "probability": occurrence.probability and round(occurrence.probability, 3),
                "gloss": occurrence.gloss,
                "alternatives": sheets.format_alternatives(occurrence.alternatives),
            }
        )
    sheets.write_sheet(sys.stdout, rows, escape_integers=escape_integers)
    logger.info("%d of %d unlabelled rows. Correct their sense column.", len(rows), len(unlabelled))


def _read_files(paths: list[str], language: str) -> list[Instance]:
    """Read instances. With several files, prefix each id with its file."""
    files = directories.list_files(paths, directories.TABLE_SUFFIXES)
    return [
        replace(instance, id=f"{file}:{instance.id}") if len(files) > 1 else instance
        for file in files
        for instance in read_instances(file, encoding=FLAGS.encoding, language=language)
    ]
