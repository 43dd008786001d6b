"""Count the senses in the output of `predict`, and chart them.

    wsd predict --dictionary=wordnet --input=texts/ --raw --lemmas=bank,run > senses.jsonl
    wsd summarize --input=senses.jsonl --by=file --output_dir=study

It writes senses.csv, and index.html with a chart for each lemma and concordance lines.
"""

import logging
from pathlib import Path

from absl import flags

from prox.io.files import write_text
from wsd_blstm.commands import cli
from wsd_blstm.formats.summary import SenseSummary

FLAGS = flags.FLAGS

logger = logging.getLogger(__name__)


def define_flags() -> None:
    flags.DEFINE_multi_string("input", "-", "Predictions, as JSON Lines or CSV. Repeatable.")
    flags.DEFINE_string("by", "file", "file, or a column that predict --keep_columns copied.")
    flags.DEFINE_string("output_dir", None, "The directory for senses.csv and index.html.")
    cli.define_encoding_flag()


def main() -> None:
    cli.require_flags("output_dir")
    summary = SenseSummary(FLAGS.by)
    for path in FLAGS.input:
        summary.add_file(path, FLAGS.encoding)
    directory = Path(FLAGS.output_dir).expanduser()
    write_text(directory / "senses.csv", summary.format_sheet())
    write_text(directory / "index.html", summary.render_page())
    logger.info("Wrote senses.csv and index.html in %s", directory)
