"""The command line of `se2`, `se3` and `spanish`."""

import dataclasses
import logging
from functools import partial
from pathlib import Path

from absl import flags

from experiments import cli
from experiments.corpus import TASKS, Corpus
from experiments.lexical_sample import Run, describe_task, train_and_evaluate
from experiments.sweep import runner
from prox.io.paths import get_data_directory
from wsd_blstm.commands.cli import define_config_flags, read_flag_settings
from wsd_blstm.presets import resolve_config
from wsd_blstm.store import run_directory

FLAGS = flags.FLAGS

logger = logging.getLogger(__name__)


def launch_task(task: str, reference: str, preset: str = "paper") -> None:
    """Define the flags, and execute one run of a task.

    Args:
        task: A key of `TASKS`.
        reference: A published result, to print after the score.
        preset: The default of `--preset`.
    """
    cli.define_directory_flags()
    define_config_flags(preset)
    runner.define_executor_flags()
    for name, value in TASKS[task].items():
        FLAGS.set_default(name, value)
    cli.run_command(partial(_run_task, task, reference))


def _run_task(task: str, reference: str) -> int:
    run = _plan_run(task)
    if run_directory.read_results(run.directory):
        logger.info("This run had already finished. These are its saved results.")
    executor = runner.create_executor(run.directory, [run])  # This also checks --gpus.
    if FLAGS.cluster == "slurm" and (failures := runner.complete_runs([run], executor)):
        return runner.report_failures(failures)
    results = train_and_evaluate(run)

    # A published figure says nothing about a user's subclass.
    model = run.network if run.network.name else reference
    print(
        f"{task} {run.config.system}: F1 {results['f1']:.1f}, "
        f"precision {results['precision']:.1f}, recall {results['recall']:.1f} "
        f"on {results['total']:,} instances ({model})"
    )
    for name, f1 in results.get("baselines", {}).items():
        print(f"{name}: F1 {f1:.1f}")
    if "validation_f1" in results:
        print(f"held-out training data: F1 {results['validation_f1']:.1f}")
    cli.print_output_directory(run.directory)
    return 0


def _plan_run(task: str) -> Run:
    """Build the run. Its default directory is named after the settings that are not defaults."""
    corpus = Corpus(task, get_data_directory(FLAGS.data_dir).absolute())
    settings = read_flag_settings()
    network = cli.read_network_flags()
    resources, defaults = describe_task(corpus, settings, bool(network.name))
    config = resolve_config(FLAGS.preset, settings, resources, defaults)
    run = Run(corpus, config, Path(), network, FLAGS.tensorboard)

    default_config = resolve_config(FLAGS.preset, {"system": config.system}, resources, defaults)
    changes = {
        name: value
        for name, value in config.settings.items()
        if name in settings and value != getattr(default_config, name)
    }
    if FLAGS["preset"].default != FLAGS.preset:
        changes = {"preset": FLAGS.preset} | changes
    name = cli.format_directory_name(settings.get("system", config.system), changes | network.axes)
    directory = cli.select_output_directory(Path("runs", task, name), run.code_id)
    return dataclasses.replace(run, directory=directory)
