"""The flags that select a model: a saved one, or a dictionary with no training."""

from absl import flags

from prox.io.errors import InputError
from wsd_blstm.commands import cli
from wsd_blstm.config import SYSTEMS
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.store import saved_model

FLAGS = flags.FLAGS


def define_flags(labels: bool = False) -> None:
    """Define `--model`, `--dictionary`, and the settings. Learners have some only with `labels`."""
    flags.DEFINE_string("model", None, "The trained model's directory.")
    cli.define_dictionary_flag()
    flags.DEFINE_string("data_dir", None, "Where downloads are kept. Default: $WSD_DATA_DIR.")
    cli.define_encoding_flag()
    cli.define_config_flags(
        "best", [name for name in SYSTEMS if labels or SYSTEMS[name].needs != "labels"]
    )


def open_model() -> Pipeline:
    """Load `--model`, or build a model from `--dictionary`."""
    settings = cli.read_flag_settings()
    if bool(FLAGS.model) == bool(FLAGS.dictionary):
        raise InputError("Give either --model=DIRECTORY, or a --dictionary such as wordnet.")
    if FLAGS.dictionary:
        if FLAGS.network or FLAGS.network_args:
            raise InputError("--network is for a --model that was trained with it.")
        return Pipeline.from_dictionary(
            FLAGS.dictionary,
            FLAGS.preset,
            data_dir=FLAGS.data_dir,
            encoding=FLAGS.encoding,
            **settings,
        )
    if names := [*settings, *(name for name in ("preset", "network_args") if FLAGS[name].present)]:
        raise InputError(f"A saved model keeps its own settings. Give --{names[0]} to train.")
    return saved_model.load(FLAGS.model, cli.import_network(FLAGS.network))
