"""Train the model that labels English text best: WordNet's senses, learned from SemCor.

    python -m experiments.semcor --model=semcor-model --preset=bert
    python -m wsd_blstm predict --model=semcor-model --text="A crane lifted the beam."

It downloads SemCor and WordNet. docs/speed.md says how long each preset takes.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from absl import flags

from experiments import cli, datasets, smoke
from experiments.lexical_sample import check_network
from experiments.network_spec import NetworkSpec
from prox.dictionary.lexicon import Lexicon
from prox.io.paths import StrPath
from wsd_blstm import Config, Instance, read_instances
from wsd_blstm.commands.cli import define_config_flags, read_flag_settings, require_flags
from wsd_blstm.evaluation.scoring import score_rankings
from wsd_blstm.pipeline import configure_model
from wsd_blstm.store import saved_model
from wsd_blstm.store.training_run import train_model

FLAGS = flags.FLAGS
DEFAULTS: dict[str, Any] = {"glove": "6B", "all_words": True, "epochs": 2, "svm_weight": 0.7}


def read_corpus(name: str, data_dir: StrPath | None) -> list[Instance]:
    """Read `semcor` or an all-words test set, with its senses."""
    files = datasets.fetch_dataset(name, data_dir)
    return read_instances(files["data"], files["key"], labelled=True)


def train_on_semcor(
    config: Config,
    instances: list[Instance],
    lexicon: Lexicon | None,
    directory: Path,
    network: NetworkSpec,
) -> Mapping[str, Any]:
    """Train a model into `directory` unless it is already there, and return the run's results."""
    check_network(config, network)
    return train_model(
        config,
        instances,
        lexicon,
        directory,
        data_dir=FLAGS.data_dir,
        network=network.import_class(),
        network_args=network.arguments,
    )


def main() -> None:
    if not FLAGS.output_dir:
        require_flags("model")
    directory = Path(FLAGS.model or FLAGS.output_dir).expanduser()
    network = cli.read_network_flags()
    config, lexicon = configure_model(
        FLAGS.preset,
        read_flag_settings(),
        "wordnet",
        FLAGS.data_dir,
        network=network.name,
        defaults=DEFAULTS | smoke.get_default_settings(),
    )
    train_on_semcor(config, read_corpus("semcor", FLAGS.data_dir), lexicon, directory, network)
    if FLAGS.smoke_test:
        test = read_corpus("ALL", FLAGS.data_dir)
        rankings = saved_model.load(directory, network.import_class()).rank(test)
        smoke.check_f1(config.system, score_rankings(test, rankings).f1)
    cli.print_output_directory(directory)


if __name__ == "__main__":
    cli.define_directory_flags()
    define_config_flags("best")
    flags.DEFINE_string("model", None, "The directory for the model. Default: --output_dir.")
    cli.run_command(main)
