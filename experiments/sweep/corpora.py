"""The flags that select the corpora of a sweep or a search."""

from collections.abc import Sequence
from pathlib import Path

from absl import flags

from experiments.corpus import TASKS, USER_TASK, Corpus
from prox.io.paths import get_data_directory
from wsd_blstm import InputError
from wsd_blstm.commands import cli

FLAGS = flags.FLAGS
_FILE_FLAGS = {
    "train": "Your own labelled file, instead of a task.",
    "train_key": "The senses of --train, if they are in a separate file.",
    "test": "Your test file. Without it, the runs are cross-validated.",
    "test_key": "The senses of --test, if they are in a separate file.",
}


def define_corpus_flags() -> None:
    """Define the flags for a user's files and for cross-validation."""
    for name, description in _FILE_FLAGS.items():
        flags.DEFINE_string(name, None, description)
    cli.define_dictionary_flag()
    cli.define_encoding_flag()
    flags.DEFINE_bool("cross_validate", False, "Score on folds of the training data.")
    flags.DEFINE_integer("folds", 5, "The number of folds.", 2, 100)
    flags.DEFINE_integer("scored_folds", None, "Score only this many folds.", 1)


def read_corpus_flags(task_flag: str, tasks: Sequence[str]) -> list[Corpus]:
    """Return the user's corpus if there is one, and otherwise a corpus for each of `tasks`.

    Args:
        task_flag: The name of the flag that `tasks` came from.
        tasks: Keys of `TASKS`.

    Raises:
        InputError: A task is unknown, or the flags contradict each other.
    """
    user_files = {
        role: _make_absolute(value)
        for role in (*_FILE_FLAGS, "dictionary")
        if (value := getattr(FLAGS, role))
    }
    if not tasks or set(tasks) - set(TASKS):
        raise InputError(f"--{task_flag} takes one or more of {', '.join(TASKS)}.")
    if user_files and (FLAGS[task_flag].present or not FLAGS.train):
        raise InputError(f"Your own files require --train, and exclude --{task_flag}.")
    if FLAGS.test_key and not FLAGS.test:
        raise InputError("--test_key requires --test.")
    fold_count = FLAGS.folds if FLAGS.cross_validate or (FLAGS.train and not FLAGS.test) else 0
    if not fold_count and (FLAGS["folds"].present or FLAGS.scored_folds):
        raise InputError("Folds require --cross_validate, or --train without --test.")
    return [
        Corpus(
            task,
            get_data_directory(FLAGS.data_dir).absolute(),
            uses_test_set=not fold_count,
            fold_count=fold_count,
            scored_fold_count=min(fold_count, FLAGS.scored_folds or fold_count),
            user_files=user_files,
            encoding=FLAGS.encoding,
        )
        for task in dict.fromkeys([USER_TASK] if user_files else tasks)
    ]


def _make_absolute(name: str) -> str:
    """A cluster job may start in another directory. A name such as `wordnet` is unchanged."""
    path = Path(name).expanduser()
    return str(path.absolute()) if path.exists() else name
