"""Word sense disambiguation on your own data. `wsd` is the same as `python -m wsd_blstm`.

    wsd predict   --dictionary=wordnet --text=TEXT
    wsd train     --train=FILE --model=DIRECTORY
    wsd predict   --model=DIRECTORY --input=FILE
    wsd suggest   --model=DIRECTORY --input=FILE --count=N
    wsd score     --answers=FILE --key=FILE
    wsd summarize --input=PREDICTIONS --output_dir=DIRECTORY
    wsd vectors   --text=FILE --output=FILE
    wsd --version

Add --help to a command for its flags.
"""

import importlib
import sys

from wsd_blstm import __version__
from wsd_blstm.commands import cli

COMMANDS = ("train", "predict", "suggest", "score", "summarize", "vectors")


def main() -> None:
    """Run the command that the first argument names, and exit."""
    program, *arguments = sys.argv
    match arguments:
        case ["--version"]:
            print(f"wsd {__version__}")
        case ["--help" | "-h"]:
            print(__doc__, end="")
        case [name, *flag_arguments] if name in COMMANDS:
            command = importlib.import_module(f"wsd_blstm.commands.{name}")
            command.define_flags()
            cli.run_command(command.main, [program, *flag_arguments], usage=command.__doc__)
        case _:
            print(__doc__, end="", file=sys.stderr)
            sys.exit(2)
    sys.exit(0)


if __name__ == "__main__":
    main()
