"""The interface of the local and Slurm executors."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from experiments.lexical_sample import Run

# One run cannot saturate a GPU, and nodes rarely have fewer than four cores per GPU.
RUNS_PER_GPU = 4
LOG_NAME = "log.txt"
ATTEMPT_MARKER = "--- started"  # The first line of each attempt in a log.
_ERROR = re.compile(r"^(?:error: |[\w.]*Error: )(?:.+\n)+", re.MULTILINE)
_SLURM_LINE = re.compile(r"^(?:srun|slurmstepd|submitit)\b.*\n", re.MULTILINE)


class Outcome(NamedTuple):
    """How a run ended. `failure` is None if it finished."""

    run: Run
    failure: str | None
    log: Path

    def read_error(self) -> str:
        """Return the error that ended the last attempt, or "" if the log has none."""
        text = self.log.read_text(errors="replace") if self.log.exists() else ""
        error = _ERROR.search(_SLURM_LINE.sub("", text.rpartition(ATTEMPT_MARKER)[2]))
        return error[0].removeprefix("error: ").strip()[:1000] if error else ""


class Executor(Protocol):
    """Executes up to `parallelism` runs at a time."""

    parallelism: int

    def execute_runs(self, runs: Sequence[Run]) -> Iterator[Outcome]:
        """Yield each run's outcome when it ends. A failure does not stop the other runs."""
