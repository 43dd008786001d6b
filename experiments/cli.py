"""The flags and the entry point that the experiment scripts share."""

import hashlib
import importlib.util
import logging
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from absl import flags

from experiments import smoke
from experiments.network_spec import PAPER, NetworkSpec
from wsd_blstm import InputError
from wsd_blstm.commands import cli
from wsd_blstm.store import run_directory

FLAGS = flags.FLAGS
_MAX_NAME_LENGTH = 100

logger = logging.getLogger(__name__)


def define_directory_flags() -> None:
    """Define `--data_dir`, `--output_dir` and `--smoke_test`."""
    flags.DEFINE_string(
        "data_dir", None, "Corpora and vectors. Default: $WSD_DATA_DIR, else the cache."
    )
    flags.DEFINE_string("output_dir", None, "Where results go. Default: under runs/.")
    flags.DEFINE_bool("smoke_test", False, "Check the script in seconds, on tiny bundled data.")


def run_command(
    main: Callable[[], int | None], smoke_defaults: Mapping[str, Any] = {}, **options: Any
) -> None:
    """Parse the flags, call `main`, and exit with the status that it returns.

    Args:
        main: The script. Its module must have called `define_directory_flags`.
        smoke_defaults: The flags' defaults under `--smoke_test`, by name.
        **options: Passed to `wsd_blstm.commands.cli.run_command`.
    """

    def run_main() -> int | None:
        if not FLAGS.smoke_test:
            return main()
        with smoke.isolate_run(smoke_defaults):
            status = main()
        if not status:
            logger.info("Smoke test passed.")
        return status

    cli.run_command(run_main, **options)


def read_network_flags() -> NetworkSpec:
    """Return `--network` and `--network_args`.

    Raises:
        InputError: There are arguments, but no subclass to take them.
    """
    network = NetworkSpec(
        None if FLAGS.network == PAPER else FLAGS.network, cli.read_network_args()
    )
    if network.arguments and not network.name:
        raise InputError("--network_args requires a subclass. Pass --network=module:Class.")
    return network


def select_output_directory(default: Path, code_id: str) -> Path:
    """Return `--output_dir`, else `default`, or its sibling if other code has a run there."""
    directory = FLAGS.output_dir or run_directory.select_directory(default, code_id)
    return Path(directory).expanduser().absolute()


def print_output_directory(directory: Path) -> None:
    """Print where the results are, unless a smoke test is about to delete them."""
    if not FLAGS.smoke_test or FLAGS["output_dir"].present:
        print(f"Results are in {directory}")


def format_directory_name(stem: str, settings: Mapping[str, Any]) -> str:
    """Return a name such as `blstm,dropword=0.2` that is distinct for distinct arguments.

    A name that is too long or has special characters is sanitized, and gets a hash as a suffix.
    """
    components = [stem, *(f"{name}={value}" for name, value in settings.items())]
    full_name = ",".join(filter(None, components))
    full_name = full_name.replace(":", ".")  # As in module:Class.
    name = re.sub(r"[^\w=,.+-]", "_", full_name)[:_MAX_NAME_LENGTH]
    if name == full_name:
        return name
    return f"{name}-{hashlib.sha256(full_name.encode()).hexdigest()[:8]}"


def require_module(module: str) -> None:
    """Raise `InputError` unless the optional dependency `module` is installed."""
    if not importlib.util.find_spec(module):
        raise InputError(f"{module} is not installed. Run: pip install {module}")
