"""Complete a set of runs with the executor that the flags select."""

import logging
import signal
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from absl import flags
from joblib import cpu_count

from experiments.cli import require_module
from experiments.lexical_sample import Run
from experiments.sweep.executor import RUNS_PER_GPU, Executor, Outcome
from experiments.sweep.local import LocalExecutor, select_gpus
from experiments.sweep.request import JobRequest, parse_time_limit
from wsd_blstm import InputError
from wsd_blstm.store import run_directory

FLAGS = flags.FLAGS
SLURM_PARALLELISM = 16

logger = logging.getLogger(__name__)


def define_executor_flags() -> None:
    """Define the flags that say where runs execute, and `--tensorboard`."""
    flags.DEFINE_enum("cluster", "local", ["local", "slurm"], "Where the runs execute.")
    for name, default, minimum, description in [
        ("parallelism", None, 1, "Runs at a time. Default: by the cores or GPUs, or 16 on Slurm."),
        ("gpus", 0, 0, "GPUs to require: in total, or on Slurm for each job."),
        ("runs_per_gpu", RUNS_PER_GPU, 1, "Runs that share a GPU."),
        ("cpus", None, 0, "Slurm: cores per run: 2, or 1 with a GPU. 0 lets the site decide."),
        ("memory_gb", None, 1, "Slurm: memory per run; 3 is enough."),
    ]:
        flags.DEFINE_integer(name, default, description, minimum)
    for name, description in [
        ("partition", "Slurm: the partition."),
        ("account", "Slurm: the account to charge."),
        ("qos", "Slurm: the quality of service."),
        ("constraint", "Slurm: the features that a node must have."),
        ("gpu_type", "Slurm: such as a100. It implies --gpus=1."),
    ]:
        flags.DEFINE_string(name, None, description)
    flags.DEFINE_string("time_limit", "60", "Slurm: as in sbatch. Then a job requeues.")
    flags.register_validator(
        "time_limit",
        lambda text: parse_time_limit(text) is not None,
        "Expected minutes, M:S, H:M:S, D-H, D-H:M, D-H:M:S or UNLIMITED.",
    )
    flags.DEFINE_bool("tensorboard", False, "Also write TensorBoard logs.")
    flags.DEFINE_multi_string("setup", [], "Slurm: a shell command to run first.")
    flags.DEFINE_multi_string("sbatch", [], "Slurm: any other option of sbatch.")


def create_executor(output_directory: Path, runs: Sequence[Run]) -> Executor:
    """Return the executor that the flags select, for runs with the systems of `runs`.

    Raises:
        InputError: A Slurm flag lacks `--cluster=slurm`, or the requested GPUs are unavailable.
    """
    if FLAGS.tensorboard:
        require_module("tensorboard")
    request = {field.name: getattr(FLAGS, field.name) for field in fields(JobRequest)}
    if FLAGS.cluster == "slurm":
        from experiments.sweep.slurm import SlurmExecutor

        parallelism = FLAGS.parallelism or SLURM_PARALLELISM
        return SlurmExecutor(
            output_directory / "slurm", parallelism, JobRequest(**request), FLAGS.runs_per_gpu
        )
    for name in request:
        if FLAGS[name].present and name != "gpus":
            raise InputError(f"--{name} requires --cluster=slurm.")
    # Turn SIGTERM into an exception, so that the executor ends its child processes.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gpus = select_gpus(runs, FLAGS.gpus)
    gpu_slot_count = max(len(gpus), min(len(gpus) * FLAGS.runs_per_gpu, cpu_count()))
    return LocalExecutor(FLAGS.parallelism or gpu_slot_count or cpu_count(), gpus)


def complete_runs(runs: Sequence[Run], executor: Executor) -> list[Outcome]:
    """Execute the unfinished runs, and return the outcomes of those that failed.

    Raises:
        InputError: A directory holds a different run.
    """
    # Building the identities also downloads the data, while this process has a network.
    for run in runs:
        run_directory.check_identity(run.directory, run.build_identity())
    pending = [run for run in runs if not run_directory.read_results(run.directory)]
    logger.info("%d of %d runs are left to execute.", len(pending), len(runs))
    failures = []
    for number, outcome in enumerate(executor.execute_runs(pending) if pending else [], 1):
        run = outcome.run
        if outcome.failure:
            failures.append(outcome)
            status = f"FAILED ({outcome.failure})"
        else:
            # The inputs may have changed while the run was queued.
            run_directory.check_identity(run.directory, run.build_identity())
            results = run_directory.read_results(run.directory) or {}
            status = f"finished on {results.get('device')}"
        logger.info("[%d/%d] %s: %s", number, len(pending), run.directory, status)
    return failures


def report_failures(failures: Sequence[Outcome]) -> int:
    """Log the failed runs, grouped by their error, and return the command's exit status."""
    if not failures:
        return 0
    logger.error("error: %d failed. Fix the cause, and run the same command again.", len(failures))
    outcomes_by_error = defaultdict(list)
    for outcome in failures:
        outcomes_by_error[outcome.read_error()].append(outcome)
    for error, outcomes in outcomes_by_error.items():
        for run, failure, log in outcomes:
            logger.error("  %s: %s. Its log is %s", run.directory, failure, log)
        logger.error(textwrap.indent(error, "    "))
    return 1
