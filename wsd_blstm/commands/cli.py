"""What every command shares: flags for the settings, logging, and short error messages."""

import ast
import io
import logging
import os
import pkgutil
import re
import sys
import warnings
from collections.abc import Callable, Collection
from typing import Any

from absl import app, flags

from prox.io.errors import InputError
from wsd_blstm.config import FIELDS, SYSTEMS, Config, list_settings, merge_settings
from wsd_blstm.formats.settings import read_settings
from wsd_blstm.presets import PRESETS

FLAGS = flags.FLAGS
_FLAG_DEFINERS: dict[type, Callable[..., Any]] = {
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    str: flags.DEFINE_string,
    bool: flags.DEFINE_bool,
}
_PROJECT_PACKAGES = ("__main__", "experiments", "wsd_blstm", "glove", "prox")

logger = logging.getLogger(__name__)


def define_config_flags(preset: str, systems: Collection[str] = SYSTEMS) -> None:
    """Define a flag for each setting that any of `systems` reads, with `preset`'s default."""
    flags.DEFINE_enum("preset", preset, list(PRESETS), "The settings to start from.")
    flags.DEFINE_string("config", None, "A JSON file of settings. Flags override it.")
    flags.DEFINE_string("network", None, "Your subclass of BLSTM, as module:Class.")
    flags.DEFINE_multi_string("network_args", [], "Its constructor's arguments: NAME=VALUE,...")
    defaults = Config(**PRESETS[preset])
    for name in list_settings(systems):
        metadata = FIELDS[name].metadata
        default = None if name == "system" else getattr(defaults, name)
        _FLAG_DEFINERS[metadata["rule"].kind](name, default, metadata["help"])


def define_dictionary_flag() -> None:
    """Define `--dictionary`."""
    description = "wordnet, gcide, littre, wn:LEXICON, or the path of a table or other dictionary."
    flags.DEFINE_string("dictionary", None, description)


def define_encoding_flag() -> None:
    """Define `--encoding`."""
    flags.DEFINE_string("encoding", "utf-8", "The encoding of tables and plain text.")
    flags.register_validator("encoding", _is_encoding, "Give a name such as utf-8 or cp1252.")


def _is_encoding(name: str) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        return False
    return True


def require_flags(*names: str) -> None:
    """Raise `InputError` unless each of these flags has a value."""
    if missing := [f"--{name}" for name in names if not FLAGS[name].value]:
        raise InputError(f"Give {' and '.join(missing)}. See --help.")


def read_flag_settings() -> dict[str, Any]:
    """Return the settings that the user gave, in `--config` or as flags."""
    overrides = {
        name: FLAGS[name].value for name in FIELDS if name in FLAGS and FLAGS[name].present
    }
    return merge_settings(read_settings(FLAGS.config) if FLAGS.config else {}, overrides)


def read_network_args() -> dict[str, Any]:
    """Parse `--network_args=temperature=0.5,heads=2` into the constructor's keyword arguments."""
    network_args = {}
    for text in FLAGS.network_args:
        for assignment in re.split(r",\s*(?=\w+=)", text):
            name, separator, value = assignment.partition("=")
            if not separator or not name.strip().isidentifier():
                raise InputError(f"--network_args={text}: expected NAME=VALUE.")
            network_args[name.strip()] = parse_literal(value)
    return network_args


def parse_literal(text: str) -> Any:
    """Return the number, boolean, None or list that `text` spells, or else the text itself."""
    text = text.strip()
    try:
        return ast.literal_eval({"true": "True", "false": "False", "null": "None"}.get(text, text))
    except ValueError, SyntaxError:
        return text


def import_network(name: str | None) -> type | None:
    """Return the subclass of `BLSTM` that `module:Class` names, or None without a name."""
    if not name:
        return None
    from wsd_blstm.network.model import BLSTM

    if os.getcwd() not in sys.path:  # `python -m` adds it, and a console script does not
        sys.path.append(os.getcwd())
    try:
        network = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"--network={name}: {error}. Give module:Class.") from None
    if not (isinstance(network, type) and issubclass(network, BLSTM)):
        raise InputError(f"--network={name} is not a subclass of BLSTM. Give module:Class.")
    return network


def run_command(
    main: Callable[[], int | None],
    argv: list[str] | None = None,
    positional_flag: str = "input",
    usage: str | None = None,
) -> None:
    """Parse the flags, call `main`, and exit. Bad input ends in a message, not a traceback.

    Args:
        main: Returns the exit status.
        argv: The command line. The default is `sys.argv`.
        positional_flag: The repeatable flag that takes any arguments that are not flags, such as
            those that a shell makes of `--input *.txt`.
        usage: What `--help` prints above the flags. The default is the script's docstring.
    """

    def parse_flags(arguments: list[str]) -> list[str]:
        if {"--help", "-h"} & set(arguments):
            print(usage or sys.modules["__main__"].__doc__, _format_flag_help(), sep="\n")
            sys.exit(0)
        return app.parse_flags_with_usage(arguments)

    def run_main(arguments: list[str]) -> int | None:
        _configure_logging()
        try:
            _assign_positional_arguments(arguments[1:], positional_flag)
            _refuse_repeated_flags()
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: logger.warning("note: %s", message)
                return main()
        except BrokenPipeError:  # the reader, such as `head`, has exited
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (InputError, OSError) as error:
            if isinstance(error, OSError) and error.filename:
                logger.error("error: %s: %s.", error.filename, error.strerror)
            else:
                logger.error("error: %s", error)
        except KeyboardInterrupt:
            logger.error("Interrupted.")
            return 130
        return 1

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale
    app.run(run_main, argv, flags_parser=parse_flags)


def _format_flag_help() -> str:
    """Describe the flags of this project's modules, and not those of absl or TensorFlow."""
    prefixes = (sys.argv[0], *_PROJECT_PACKAGES)
    modules = [name for name in FLAGS.flags_by_module_dict() if name.startswith(prefixes)]
    # The first two lines of each text are a blank one and the module's name.
    return "\n".join(FLAGS.module_help(name).split("\n", 2)[-1] for name in reversed(modules))


def _configure_logging() -> None:
    """Send this project's status messages, and other libraries' warnings, to standard error."""
    logging.root.handlers.clear()  # absl has added its own, which prefixes every line
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    for package in _PROJECT_PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)


def _assign_positional_arguments(arguments: list[str], flag_name: str) -> None:
    if arguments and flag_name not in FLAGS:
        raise InputError(f"Unexpected argument {arguments[0]!r}. Flags are --name=value.")
    if arguments:
        FLAGS[flag_name].parse(arguments)


def _refuse_repeated_flags() -> None:
    """absl would silently keep the last file. A later setting may override an earlier one."""
    for name in set(FLAGS) - {*FIELDS, "preset"}:
        flag = FLAGS[name]
        if flag.present > 1 and not isinstance(flag, flags.MultiFlag):
            raise InputError(f"--{name} was given {flag.present} times, and takes one value.")
