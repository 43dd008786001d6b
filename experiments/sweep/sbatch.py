"""Submit jobs to Slurm through submitit, and query their states."""

import getpass
import logging
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import submitit

from experiments.sweep.request import JobRequest
from wsd_blstm import InputError

MAX_REQUEUE_COUNT = 100
DEFAULT_MAX_ARRAY_SIZE = 1001
RETRY_DELAYS = (1, 5, 30, 60)  # Seconds.
_BUSY_CONTROLLER = re.compile(
    r"(?i)timed out|unable to contact|temporarily un|zero bytes|try again|standby mode"
    r"|connection (refused|reset|failure)"
)
# These locate the cluster. The other SLURM_* variables describe the job that this process is in.
_CONNECTION_VARIABLES = ("SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT", "SLURM_CLUSTERS")
_VARIABLE_BY_OPTION = {"time": "timelimit", "mem": "mem_per_node"}
_SUBMITIT_OPTIONS = ("array_inx", "output", "open_mode", "signal", "no_requeue", "wait")
# From Slurm 22.05, srun does not inherit the cores. This covers a number that the site chose.
_EXPORT_CORES = '[ -z "$SLURM_CPUS_PER_TASK" ] || export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK'

logger = logging.getLogger(__name__)


def submit_array(
    request: JobRequest,
    function: Callable[[Sequence[bytes]], None],
    batches: Sequence[Sequence[bytes]],
    log_directory: Path,
    max_running_jobs: int,
    dependency: str | None,
) -> list[submitit.Job[None]]:
    """Submit one job array, and retry while the controller is busy.

    Args:
        request: The resources of a job.
        function: What a job calls with its batch.
        batches: The serialized runs of each job.
        log_directory: Where submitit keeps its files. The nodes must share it.
        max_running_jobs: The array's throttle.
        dependency: The id of an array that must end first.

    Returns:
        A job for each batch.

    Raises:
        InputError: Slurm rejected the array, or stayed busy.
    """
    parameters = request.build_parameters(max(map(len, batches)))
    options = ["--requeue", *request.sbatch]
    if dependency:
        options.append(f"--dependency=afterany:{dependency}")
    srun_args = ["--export=ALL"]  # Otherwise srun inherits a site's --export=NONE.
    if cpu_count := parameters.get("cpus_per_task"):
        srun_args.append(f"--cpus-per-task={cpu_count}")
    executor = submitit.SlurmExecutor(log_directory, max_num_timeout=MAX_REQUEUE_COUNT)
    executor.update_parameters(
        **parameters,
        array_parallelism=max_running_jobs,
        signal_delay_s=min(90, parameters["time"] * 10 or 90),
        stderr_to_stdout=True,
        wckey=None,  # Sites that track keys reject submitit's default.
        # sbatch reads directives up to the first command, and the last of a kind applies.
        setup=[*(f"#SBATCH {option}" for option in options), _EXPORT_CORES, *request.setup],
        srun_args=srun_args,
    )
    option_names = re.findall(r"(?:^|\s)--([\w-]+)", " ".join(options))
    delays = iter(RETRY_DELAYS)
    while True:
        try:
            with _isolate_environment([*parameters, *option_names, *_SUBMITIT_OPTIONS]):
                return executor.map_array(function, batches)
        except submitit.core.utils.FailedJobError as error:
            if not _BUSY_CONTROLLER.search(str(error)) or (delay := next(delays, None)) is None:
                raise InputError(f"Slurm refused the jobs: {str(error).strip()}") from None
        logger.info("Slurm's controller is busy. Retrying in %d s.", delay)
        time.sleep(delay)
        _cancel_unacknowledged_jobs(log_directory)


def _cancel_unacknowledged_jobs(log_directory: Path) -> None:
    """Cancel any job that the controller queued although sbatch timed out.

    Such a job cannot execute a run, because submitit writes a job's work only when it knows the
    job's id. At that point it also replaces the job's script with a symbolic link.
    """
    scripts = [path for path in log_directory.glob(".submission_file_*") if not path.is_symlink()]
    script_names = {path.name for path in scripts}
    job_ids = {job for job, script in _query_jobs("%F %o") if Path(script).name in script_names}
    if job_ids:
        _run_slurm_command("scancel", *job_ids)


@contextmanager
def _isolate_environment(options: Iterable[str]) -> Iterator[None]:
    """Hide an enclosing allocation, and the SBATCH_* variables that would override `options`."""
    overriding = {
        f"SBATCH_{_VARIABLE_BY_OPTION.get(option, option).replace('-', '_').upper()}"
        for option in options
    }
    preserved = {
        name: value
        for name, value in os.environ.items()
        if name in (*_CONNECTION_VARIABLES, "SUBMITIT_PREEMPT_SIGNAL")
        or (name.startswith("SBATCH_") and name not in overriding)
    }
    with submitit.helpers.clean_env(["CUDA_VISIBLE_DEVICES"]):
        os.environ.update(preserved)
        yield


def get_max_array_size() -> int:
    """Return the cluster's limit on the jobs in an array, or 1 if arrays are disabled."""
    config = _run_slurm_command("scontrol", "show", "config")
    limits = re.findall(r"(?:^MaxArraySize *= *|max_array_tasks=)(\d+)", config, re.MULTILINE)
    return max(1, min(map(int, limits), default=DEFAULT_MAX_ARRAY_SIZE))


def get_job_states() -> dict[str, str]:
    """Return the state of each of the user's jobs, by id."""
    return dict(_query_jobs("%i %T"))


def _query_jobs(two_fields: str) -> list[tuple[str, str]]:
    """Query squeue, which unlike sacct needs no accounting. --all includes hidden partitions."""
    selection = ["--all", "--array", "--states=all", f"--user={getpass.getuser()}"]
    output = _run_slurm_command("squeue", "--noheader", f"--format={two_fields}", *selection)
    return re.findall(r"^(\S+) (.+)$", output, re.MULTILINE)


def _run_slurm_command(*command: str) -> str:
    """Return the output of an idempotent command, which is retried after any failure."""
    # A shell profile's SQUEUE_PARTITION and similar variables would hide jobs.
    environment = {name: os.environ[name] for name in os.environ if not name.startswith("SQUEUE_")}
    for delay in (0, *RETRY_DELAYS):
        time.sleep(delay)
        process = subprocess.run(command, capture_output=True, text=True, env=environment)
        if not process.returncode:
            return process.stdout
    raise InputError(f"{command[0]} failed: {process.stderr.strip()}. Run the same command later.")
