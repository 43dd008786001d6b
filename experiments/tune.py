"""Search the ranges of the paper's Table 1 with Optuna, on held-out training data.

    python -m experiments.tune --trials=50
    python -m experiments.se3 --config=runs/tune/best.json
    python -m experiments.tune --train=mine.csv --test=test.csv

Each trial is a complete training run. The same command resumes the search. A setting that is
passed as a flag is fixed.
"""

import dataclasses
import json
import logging
from collections.abc import Mapping
from itertools import batched
from pathlib import Path
from typing import Any

from absl import flags

from experiments import cli
from experiments.corpus import TASKS
from experiments.lexical_sample import Run, describe_task
from experiments.sweep import corpora, runner
from experiments.sweep.executor import Executor, Outcome
from prox.io.files import write_json
from wsd_blstm import InputError
from wsd_blstm.commands.cli import define_config_flags, read_flag_settings
from wsd_blstm.formats.sheets import write_csv
from wsd_blstm.presets import resolve_config
from wsd_blstm.pretrained.word_vectors import find_glove_6b
from wsd_blstm.store import run_directory

FLAGS = flags.FLAGS
VALIDATION_FRACTION = 0.2

logger = logging.getLogger(__name__)


def build_search_space(base: Run, fixed_settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return Table 1's "Range searched", for the settings that `base` uses and that are free."""
    from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

    space = {
        "embedding_size": CategoricalDistribution([100, 200]),
        "lstm_units": IntDistribution(50, 100),
        "embedding_dropout": FloatDistribution(0, 0.5),
        "lstm_dropout": FloatDistribution(0, 0.7),
        "hidden_dropout": FloatDistribution(0, 0.7),
        "dropword": FloatDistribution(0, 0.2),
        "input_noise": FloatDistribution(0, 0.4),
    }
    space = {
        name: distribution
        for name, distribution in space.items()
        if name not in fixed_settings and base.config.uses_setting(name)
    }
    source = base.config.glove.lower()
    has_both_sizes = source == "none" or (
        source == "6b" and find_glove_6b(base.corpus.data_dir, 200)
    )
    if "embedding_size" in space and not has_both_sizes:
        del space["embedding_size"]
        logger.info("The word vectors have only one size, so embedding_size is not searched.")
    return space


def run_trials(
    base: Run, space: Mapping[str, Any], trial_count: int, executor: Executor
) -> tuple[list[dict[str, Any]], list[Outcome]]:
    """Execute trials in batches of the executor's parallelism.

    The trials' directories are the search's only state, so there is no database to lock or lose.

    Args:
        base: The run that each trial modifies. The trials are subdirectories of its directory.
        space: An Optuna distribution for each setting to search.
        trial_count: The number of trials, including those that have already finished.
        executor: Executes the trials.

    Returns:
        The number, `validation_f1` and settings of each finished trial, and the failures.
    """
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize")
    finished = []
    failures = []
    for numbers in batched(range(trial_count), executor.parallelism, strict=False):
        trials = {}
        for number in numbers:
            study.sampler = optuna.samplers.TPESampler(seed=(base.config.seed + number) % 2**32)
            settings_path = base.directory / f"trial{number}" / "settings.json"
            if settings_path.exists():
                study.enqueue_trial(json.loads(settings_path.read_bytes()))
            trial = study.ask(dict(space))
            write_json(settings_path, trial.params)
            config = dataclasses.replace(base.config, **trial.params)
            trials[dataclasses.replace(base, config=config, directory=settings_path.parent)] = trial
        failures += runner.complete_runs(list(trials), executor)
        for run, trial in trials.items():
            if results := run_directory.read_results(run.directory):
                f1 = results["f1" if run.corpus.fold_count else "validation_f1"]
                study.tell(trial, f1)
                finished.append({"trial": trial.number, "validation_f1": f1, **trial.params})
            else:
                study.tell(trial, state=optuna.trial.TrialState.FAIL)
    return finished, failures


def main() -> int:
    cli.require_module("optuna")
    [corpus] = corpora.read_corpus_flags("task", [FLAGS.task])
    settings = read_flag_settings()
    if not corpus.fold_count:
        settings.setdefault("validation_fraction", VALIDATION_FRACTION)
    config = resolve_config(FLAGS.preset, settings, *describe_task(corpus, settings, True))
    training_corpus = dataclasses.replace(corpus, uses_test_set=False)
    base = Run(training_corpus, config, Path(), cli.read_network_flags(), FLAGS.tensorboard)
    directory = cli.select_output_directory(Path("runs/tune"), base.code_id)
    base = dataclasses.replace(base, directory=directory)
    identity = base.build_identity()  # This downloads the vectors, whose sizes limit the space.
    space = build_search_space(base, settings)
    if not space or not (corpus.fold_count or config.validation_fraction):
        raise InputError("A search requires held-out data, and a free setting of the BLSTM.")

    with run_directory.claim_directory(directory, identity | {"searched": [*space]}):
        executor = runner.create_executor(directory, [base])
        trials, failures = run_trials(base, space, FLAGS.trials, executor)
        if not trials:
            return runner.report_failures(failures)
        best = max(trials, key=lambda trial: trial["validation_f1"])
        changes = {name: best[name] for name in space}
        changes["seed"] = 0
        if not config.early_stopping_patience:
            changes["validation_fraction"] = 0.0
        best_config = dataclasses.replace(config, **changes)
        write_csv(directory / "trials.csv", trials)
        write_json(directory / "best.json", best_config.settings)
        print(f"Trial {best['trial']} is best, with a held-out F1 of {best['validation_f1']:.1f}.")
        print(f"Use it with --config={directory / 'best.json'}")
        if corpus.user_files and corpus.uses_test_set:
            test_directory = directory / f"trial{best['trial']}-test"
            run = Run(corpus, best_config, test_directory, base.network)
            failures += runner.complete_runs([run], executor)
            if results := run_directory.read_results(test_directory):
                print(f"After retraining, it has an F1 of {results['f1']:.1f} on the test file.")
    return runner.report_failures(failures)


if __name__ == "__main__":
    cli.define_directory_flags()
    define_config_flags("paper")
    FLAGS.set_default("validation_fraction", VALIDATION_FRACTION)
    corpora.define_corpus_flags()
    runner.define_executor_flags()
    flags.DEFINE_enum("task", "se2", list(TASKS), "The task whose training data is searched on.")
    flags.DEFINE_integer("trials", 50, "Trials in total, including finished ones.", lower_bound=1)
    cli.run_command(main, smoke_defaults={"trials": 2})
