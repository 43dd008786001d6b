"""Run a sweep over tasks, variants and seeds, and write its tables and figures.

    python -m experiments.ablations
    python -m experiments.ablations --cluster=slurm --partition=gpu --gpus=1 --smoke_test
    python -m experiments.ablations --tasks=se3 --grid=dropword=0,0.1,0.2 --dry_run
    python -m experiments.ablations --grid=network=paper,attention:Attention
    python -m experiments.ablations --train=mine.csv --grid=preset=paper,best,bert

The default is the paper's Table 2: 24 runs. The same command resumes a sweep.
"""

import dataclasses
import hashlib
import logging
from pathlib import Path

from absl import flags

from experiments import cli
from experiments.corpus import TASKS
from experiments.lexical_sample import Run
from experiments.network_spec import NetworkSpec
from experiments.sweep import corpora, runner
from experiments.sweep.grid import ABLATIONS, Variant, parse_grid
from experiments.sweep.plan import BASELINES, Group, list_runs, plan_sweep
from wsd_blstm import Config, InputError
from wsd_blstm.commands.cli import define_config_flags, read_flag_settings, read_network_args
from wsd_blstm.store import run_directory

FLAGS = flags.FLAGS

logger = logging.getLogger(__name__)


def main() -> int:
    directory = Path(FLAGS.output_dir or "runs/ablations").expanduser().absolute()
    groups = _plan_groups(directory)
    if not FLAGS.output_dir and any(map(_has_other_code, list_runs(groups))):
        code_ids = sorted({run.code_id for run in list_runs(groups)})
        digest = hashlib.sha256(" ".join(code_ids).encode()).hexdigest()
        sibling = run_directory.get_sibling_directory(directory, digest)
        if sibling.exists() or not FLAGS.report_only:
            directory = sibling
            groups = _plan_groups(directory)
    runs = [dataclasses.replace(run, tensorboard=FLAGS.tensorboard) for run in list_runs(groups)]

    if FLAGS.dry_run:
        for run in runs:
            print(f"{_get_status(run):9}{run.directory}  {_format_flags(run)}".rstrip())
        return 0
    failures = []
    if FLAGS.report_only:
        # A report accepts any code's runs, if they have the planned settings.
        for run in runs:
            if run.directory.name not in BASELINES:
                run_directory.check_settings(run.directory, run.build_identity())
        if any(map(_has_other_code, runs)):
            logger.warning("Other code made some of these runs: see `code` in their results.json.")
    else:
        failures = runner.complete_runs(runs, runner.create_executor(directory, runs))

    from experiments.report import write_report

    print(write_report(groups, directory))
    cli.print_output_directory(directory)
    return runner.report_failures(failures)


def _plan_groups(directory: Path) -> list[Group]:
    if not FLAGS.ablations or set(FLAGS.ablations) - set(ABLATIONS):
        raise InputError(f"--ablations takes one or more of {', '.join(ABLATIONS)}.")
    if not FLAGS.grid:
        network = cli.read_network_flags()
        variants = [
            Variant(name, ABLATIONS[name], network) for name in ABLATIONS if name in FLAGS.ablations
        ]
    elif FLAGS["ablations"].present:
        raise InputError("Pass --grid or --ablations, not both.")
    else:
        variants = parse_grid(FLAGS.grid, NetworkSpec(FLAGS.network, read_network_args()))
    settings = {"preset": FLAGS.preset} | read_flag_settings()
    tasks = corpora.read_corpus_flags("tasks", FLAGS.tasks)
    return plan_sweep(tasks, variants, FLAGS.seeds, settings, directory)


def _has_other_code(run: Run) -> bool:
    return run_directory.read_code_id(run.directory) not in (None, run.code_id)


def _get_status(run: Run) -> str:
    if _has_other_code(run):
        return "foreign"
    if run_directory.read_results(run.directory):
        return "finished"
    return "resume" if (run.directory / run_directory.CHECKPOINT).exists() else "run"


def _format_flags(run: Run) -> str:
    """Return the flags for the settings that differ from the paper's."""
    changes = run.config.settings.items() - Config().settings.items()
    return " ".join(
        f"--{name}={value}" for name, value in [*sorted(changes), *run.network.axes.items()]
    )


if __name__ == "__main__":
    cli.define_directory_flags()
    define_config_flags("paper")
    corpora.define_corpus_flags()
    runner.define_executor_flags()
    flags.DEFINE_list("tasks", "se2,se3", f"Any of {', '.join(TASKS)}.")
    flags.DEFINE_list("ablations", list(ABLATIONS), "The rows of Table 2 to run.")
    flags.DEFINE_multi_string("grid", [], "An axis NAME=A,B,C, instead of --ablations.")
    flags.DEFINE_integer("seeds", 3, "The number of seeds, counting up from --seed.", lower_bound=1)
    flags.DEFINE_bool("dry_run", False, "List the runs without starting them.")
    flags.DEFINE_bool("report_only", False, "Report on the runs that have finished.")
    cli.run_command(main, smoke_defaults={"tasks": "se3", "seeds": 1})
