"""Execute runs as Slurm job arrays. A job with a GPU executes several runs at once."""

import json
import logging
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any

import submitit

from experiments.lexical_sample import Run
from experiments.sweep import job, sbatch
from experiments.sweep.executor import LOG_NAME, RUNS_PER_GPU, Outcome
from experiments.sweep.local import LocalExecutor, select_gpus
from experiments.sweep.request import JobRequest
from prox.io.files import write_json
from wsd_blstm import InputError
from wsd_blstm.store import run_directory

# squeue lists neither jobs that ended long ago nor jobs that were cancelled while pending.
UNLISTED = "cancelled or no longer listed"
INTERRUPTED_STATES = {"PREEMPTED", "NODE_FAIL", "BOOT_FAIL", "TIMEOUT"}
FINAL_STATES = {
    *INTERRUPTED_STATES,
    *("COMPLETED", "FAILED", "CANCELLED", "OUT_OF_MEMORY", "DEADLINE", UNLISTED),
}
RECORD_NAME = "slurm.json"  # In a run directory: the last job, its log and the run's identity.
MAX_RESUBMISSION_COUNT = 5
NFS_TIMEOUT = 60  # Seconds for which a login node may not see a file that another node wrote.

logger = logging.getLogger(__name__)


@dataclass
class BatchJob(submitit.helpers.Checkpointable):
    """A job's function. submitit requeues it on a warning signal, and its runs then resume."""

    gpu_count: int

    def __call__(self, batch: Sequence[bytes]) -> None:
        # Slurm signals every process of a job, and only submitit may handle these two signals.
        blocked_signals = signal.SIGTERM, signal.Signals[f"SIG{submitit.JobEnvironment.USR_SIG}"]
        try:
            runs = [run for run in map(job.deserialize_run, batch) if not _is_finished(run)]
            executor = LocalExecutor(len(runs), select_gpus(runs, self.gpu_count), blocked_signals)
        except InputError as error:
            sys.exit(f"error: {error}")
        if logs := [str(outcome.log) for outcome in executor.execute_runs(runs) if outcome.failure]:
            sys.exit(f"See {', '.join(logs)}")


@dataclass
class SlurmExecutor:
    """Submits runs and waits for them. The jobs continue if this process ends.

    Attributes:
        log_directory: Where submitit keeps its scripts and logs.
        parallelism: The maximum number of runs at a time.
        request: The resources of a job.
        runs_per_gpu: The number of runs that share a GPU.
    """

    log_directory: Path
    parallelism: int
    request: JobRequest
    runs_per_gpu: int = RUNS_PER_GPU

    def execute_runs(self, runs: Sequence[Run]) -> Iterator[Outcome]:
        """Yield each run's outcome when it ends. Interrupted runs are submitted again."""
        if not shutil.which("sbatch"):
            raise InputError("sbatch is not on the PATH. Use a login node, or --cluster=local.")
        states = sbatch.get_job_states()
        self._submit_runs([run for run in runs if not _is_queued(run, states)])
        active = list(runs)
        resubmission_counts: Counter[Run] = Counter()
        end_times: dict[str, float] = {}
        poll_seconds = 0.5
        while active:
            poll_seconds = min(30, poll_seconds * 1.05)
            time.sleep(poll_seconds)
            states = sbatch.get_job_states()
            interrupted = []
            for run in list(active):
                record = read_job_record(run.directory)
                if (state := states.get(record["job"], UNLISTED)) not in FINAL_STATES:
                    continue
                end_time = end_times.setdefault(record["job"], time.monotonic())
                if _is_finished(run):
                    failure = None
                elif (
                    state in INTERRUPTED_STATES
                    and resubmission_counts[run] < MAX_RESUBMISSION_COUNT
                ):
                    interrupted.append(run)
                    continue
                elif state == "COMPLETED" and time.monotonic() < end_time + NFS_TIMEOUT:
                    continue
                else:
                    failure = f"job {record['job']} is {state.lower()}"
                active.remove(run)
                yield Outcome(run, failure, _select_log(run, record["log"]))
            resubmission_counts.update(interrupted)
            self._submit_runs(interrupted)

    def _submit_runs(self, runs: Sequence[Run]) -> None:
        if not runs:
            return
        runs_per_job = min(self.parallelism, self.request.gpu_count * self.runs_per_gpu) or 1
        max_running_jobs = self.parallelism // runs_per_job
        array_size = sbatch.get_max_array_size()
        # Slurm throttles each array separately, so later arrays depend on earlier ones.
        max_running_arrays = max(1, max_running_jobs // array_size)
        array_ids: list[str] = []
        for batches in batched(batched(runs, runs_per_job, strict=False), array_size, strict=False):
            jobs = sbatch.submit_array(
                self.request,
                BatchJob(self.request.gpu_count),
                [list(map(job.serialize_run, batch)) for batch in batches],
                self.log_directory,
                max_running_jobs,
                array_ids[-max_running_arrays] if len(array_ids) >= max_running_arrays else None,
            )
            for batch, slurm_job in zip(batches, jobs, strict=True):
                for run in batch:
                    record = {
                        "job": slurm_job.job_id,
                        "log": str(slurm_job.paths.stdout),
                        "identity": run.build_identity(),
                    }
                    write_json(run.directory / RECORD_NAME, record)
            array_id = jobs[0].job_id.partition("_")[0]
            array_ids.append(array_id)
            logger.info("Submitted job %s. To stop it, run: scancel %s", array_id, array_id)


def read_job_record(directory: Path) -> dict[str, Any]:
    """Return the content of a run's `RECORD_NAME`. Its `job` is "" if it was never submitted."""
    path = directory / RECORD_NAME
    return json.loads(path.read_bytes()) if path.exists() else {"job": ""}


def _is_finished(run: Run) -> bool:
    return run_directory.read_results(run.directory) is not None


def _is_queued(run: Run, states: Mapping[str, str]) -> bool:
    """Return whether an earlier command's job for `run` is still pending or running."""
    record = read_job_record(run.directory)
    if states.get(record["job"], UNLISTED) in FINAL_STATES:
        return False
    if record["identity"] != json.loads(json.dumps(run.build_identity())):
        raise InputError(
            f"{run.directory} waits for job {record['job']}, which has other settings or code. "
            f"Choose another directory, or run: scancel {record['job'].partition('_')[0]}"
        )
    return True


def _select_log(run: Run, job_log: str) -> Path:
    """Return the run's log, or the job's log if the job never started the run."""
    log = run.directory / LOG_NAME
    submission_time = (run.directory / RECORD_NAME).stat().st_mtime
    return log if log.exists() and log.stat().st_mtime >= submission_time else Path(job_log)
