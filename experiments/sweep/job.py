"""Execute one run of a sweep in a process of its own. The run arrives on standard input."""

import pickle
import sys

from experiments.lexical_sample import Run, train_and_evaluate
from wsd_blstm import InputError
from wsd_blstm.commands.cli import run_command


def serialize_run(run: Run) -> bytes:
    """Serialize `run` with the id of the code that planned it."""
    return pickle.dumps((run, run.code_id))


def deserialize_run(data: bytes) -> Run:
    """Return the run that `serialize_run` wrote.

    Raises:
        InputError: The code has changed since.
    """
    run, planned_code_id = pickle.loads(data)
    if run.code_id != planned_code_id:
        raise InputError(
            f"The code was edited after the sweep began ({planned_code_id} then, {run.code_id} "
            "now). Revert the edit to continue this sweep, or start another sweep."
        )
    vars(run).pop("checksums", None)  # The input files may have changed since, too.
    return run


def main() -> None:
    train_and_evaluate(deserialize_run(sys.stdin.buffer.read()))


if __name__ == "__main__":
    run_command(main)
