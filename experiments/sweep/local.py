"""Execute runs on this machine's cores or GPUs."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from joblib import cpu_count

from experiments.lexical_sample import Run
from experiments.sweep import job
from experiments.sweep.executor import ATTEMPT_MARKER, LOG_NAME, Outcome
from wsd_blstm import InputError, device
from wsd_blstm.store import provenance

_THREAD_VARIABLES = ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS")
_POLL_SECONDS = 0.05

logger = logging.getLogger(__name__)


@dataclass
class LocalExecutor:
    """Executes each run in a child process, which gives more throughput than threads do.

    Attributes:
        parallelism: The maximum number of processes.
        gpus: The GPUs that the processes are distributed over. Without any, they use the CPU.
        blocked_signals: Signals that the processes must not receive.
    """

    parallelism: int
    gpus: Sequence[str] = ()
    blocked_signals: Sequence[signal.Signals] = ()

    def execute_runs(self, runs: Sequence[Run]) -> Iterator[Outcome]:
        """Yield each run's outcome when it ends."""
        queue = deque(runs)
        slot_count = min(self.parallelism, len(runs))
        active: dict[int, tuple[Run, subprocess.Popen[bytes]]] = {}
        try:
            while queue or active:
                for slot in range(slot_count):
                    if slot not in active and queue:
                        run = queue.popleft()
                        active[slot] = run, self._start_process(run, slot, slot_count)
                time.sleep(_POLL_SECONDS)
                for slot, (run, process) in list(active.items()):
                    if (status := process.poll()) is not None:
                        del active[slot]
                        failure = f"exit status {status}" if status else None
                        yield Outcome(run, failure, run.directory / LOG_NAME)
        finally:
            for _, process in active.values():
                process.kill()
                process.wait()

    def _start_process(self, run: Run, slot: int, slot_count: int) -> subprocess.Popen[bytes]:
        gpu = self.gpus[slot % len(self.gpus)] if self.gpus else ""
        environment = dict.fromkeys(_THREAD_VARIABLES, str(max(1, cpu_count() // slot_count)))
        environment |= {**os.environ, "CUDA_VISIBLE_DEVICES": gpu}
        block_signals = partial(signal.pthread_sigmask, signal.SIG_BLOCK, self.blocked_signals)
        run.directory.mkdir(parents=True, exist_ok=True)
        with (run.directory / LOG_NAME).open("a") as log, tempfile.TemporaryFile() as stdin:
            print(ATTEMPT_MARKER, time.ctime(), gpu and f"on GPU {gpu}", file=log, flush=True)
            stdin.write(job.serialize_run(run))
            stdin.seek(0)
            return subprocess.Popen(
                [sys.executable, "-m", job.__name__],
                stdin=stdin,
                stdout=log,
                stderr=log,
                env=environment,
                preexec_fn=block_signals if self.blocked_signals else None,
            )


def select_gpus(runs: Sequence[Run], requested_count: int) -> list[str]:
    """Return the GPUs for `runs`. If `requested_count` is 0, these are all the usable ones.

    Raises:
        InputError: TensorFlow cannot use the requested GPUs.
    """
    gpus = device.list_visible_gpus()
    if not any(provenance.can_use_gpu(run.config) for run in runs) or not (gpus or requested_count):
        return []
    if requested_count or provenance.slurm_gave_gpus():
        device.require_gpu()
    elif not device.is_on_gpu():
        logger.info("TensorFlow cannot use the GPU, so the runs use the CPU. --gpus=1 shows why.")
        return []
    gpus = gpus or ["0"]  # A container may have a GPU but no nvidia-smi to list it.
    if len(gpus) < requested_count:
        raise InputError(f"--gpus={requested_count}, but this machine has {len(gpus)}.")
    return gpus[: requested_count or None]
