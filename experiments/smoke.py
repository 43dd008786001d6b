"""`--smoke_test`: run a script's real code path on a tiny bundled data directory."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from absl import flags

from wsd_blstm import InputError

FLAGS = flags.FLAGS
DATA_DIRECTORY = Path(__file__).with_name("data") / "smoke"
MIN_F1 = 75.0  # A model that ignores the context scores 50 on the bundled data.
# An environment variable, so that the child processes and Slurm jobs of a sweep inherit it.
_ENABLED_VARIABLE = "WSD_SMOKE_TEST"
# A smoke test ignores these, so that --smoke_test can be appended to any command.
_DATA_FLAGS = {
    *("data_dir", "dictionary", "model", "test_set", "runs", "key"),
    *("train", "train_key", "test", "test_key", "folds", "scored_folds"),
}

logger = logging.getLogger(__name__)


def is_enabled() -> bool:
    """Return whether this process is part of a smoke test."""
    return _ENABLED_VARIABLE in os.environ


def get_default_settings() -> dict[str, Any]:
    """Return the settings that fit the BLSTM's training to the bundled data, in a smoke test."""
    return {"batch_size": 48, "epochs": 30, "window": 8} if is_enabled() else {}


def check_f1(name: str, f1: float, minimum: float = MIN_F1) -> None:
    """Fail a smoke test if a model has not learned. Outside a smoke test, do nothing.

    Args:
        name: The model's name, for the message.
        f1: Its F1 on the bundled data, in percent.
        minimum: The lowest F1 that passes.

    Raises:
        InputError: `f1` is below `minimum`.
    """
    if is_enabled() and f1 < minimum:
        raise InputError(
            f"Smoke test failed: {name} has not learned. Its F1 is {f1:.1f}, "
            f"and the minimum is {minimum:.1f}."
        )


@contextmanager
def isolate_run(flag_defaults: Mapping[str, Any]) -> Iterator[None]:
    """Redirect the data directory to the bundled one, and all output to a temporary directory.

    Args:
        flag_defaults: New defaults for the script's flags, by name.
    """
    from unittest import mock

    for name in _DATA_FLAGS & set(FLAGS):
        FLAGS[name].unparse()
    logger.info("Smoke test on bundled data: the scores say nothing about the real corpora.")
    # A cluster's nodes share the working directory, but not the system's temporary directory.
    parent = Path.cwd() if getattr(FLAGS, "cluster", None) == "slurm" else None
    with TemporaryDirectory(prefix="smoke-test-", dir=parent, ignore_cleanup_errors=True) as path:
        variables = {
            _ENABLED_VARIABLE: "1",
            "WSD_OFFLINE": "1",
            "WSD_DATA_DIR": str(DATA_DIRECTORY),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        for name in ("WSD_CACHE_DIR", "KERAS_HOME", "MPLCONFIGDIR", "CUDA_CACHE_PATH"):
            variables[name] = f"{path}/{name.lower()}"
        directories = {"data_dir": str(DATA_DIRECTORY), "output_dir": f"{path}/output"}
        for name, value in {**directories, **flag_defaults}.items():
            FLAGS.set_default(name, value)
        with (
            mock.patch.dict(os.environ, variables),
            mock.patch.object(sys, "dont_write_bytecode", True),
        ):
            yield
