"""Train a model on your own labelled data.

    wsd train --train=train.csv --model=model

It first trains on four fifths of the data and reports on the rest, then trains the saved model on
all of it. With --validation_fraction it trains once, and holds out that fraction.
"""

import logging
from pathlib import Path

from absl import flags

from wsd_blstm import InputError, read_instances
from wsd_blstm.commands import cli, models
from wsd_blstm.configuration import configure_model
from wsd_blstm.evaluation.analysis import format_error_summary
from wsd_blstm.store.training_run import train_model

FLAGS = flags.FLAGS
TRIAL_FRACTION = 0.2

logger = logging.getLogger(__name__)


def define_flags() -> None:
    flags.DEFINE_multi_string("train", None, "A labelled table, XML or CoNLL-U file. Repeatable.")
    flags.DEFINE_string("train_key", None, "The senses, if they are in a separate file.")
    flags.DEFINE_bool("overwrite", False, "Replace the model there, once the new one is complete.")
    models.define_flags(labels=True)


def main() -> None:
    cli.require_flags("train", "model")
    settings = cli.read_flag_settings()
    network = cli.import_network(FLAGS.network)
    config, lexicon = configure_model(
        FLAGS.preset, settings, FLAGS.dictionary, FLAGS.data_dir, FLAGS.encoding, network=network
    )
    options = {"encoding": FLAGS.encoding, "language": config.language}
    rows = [row for path in FLAGS.train for row in read_instances(path, FLAGS.train_key, **options)]
    instances = [row for row in rows if row.senses]
    if not instances:
        raise InputError(
            f"{', '.join(FLAGS.train)}: no row has a sense. "
            "Fill in a column named sense, or give --train_key."
        )
    if len(instances) < len(rows):
        logger.info(f"Training on the {len(instances):,} labelled rows of {len(rows):,}.")

    directory = Path(FLAGS.model).expanduser()
    trains_once = config.validation_fraction or "validation_fraction" in settings
    results = train_model(
        config,
        instances,
        lexicon,
        directory,
        trial_fraction=0.0 if trains_once else TRIAL_FRACTION,
        data_dir=FLAGS.data_dir,
        network=network,
        network_args=cli.read_network_args(),
        overwrite=FLAGS.overwrite,
    )
    print(format_error_summary(results), end="")
    logger.info("The model is in %s", directory)
