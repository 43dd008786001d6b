"""Time entire commands in fresh processes, against another version if `--against` names one."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from absl import flags

from experiments.bench.timing import Comparison, measure_seconds, time_alternately
from experiments.datasets import fetch_dataset
from wsd_blstm import InputError, read_instances
from wsd_blstm.formats import sheets

TRAINING_ROW_COUNT = 600
NOVEL_CONTEXT_COUNT = 450  # about 58,000 words of Senseval-3
# Recorded before any part of the benchmark starts TensorFlow, which changes it.
_ENVIRONMENT = dict(os.environ)
_COMMANDS_PATH = Path(__file__).parent / "data/commands.toml"

Rows = Iterator[Comparison | str]


class Checkouts(tempfile.TemporaryDirectory):
    """This checkout and that of `--against`, each with its own working directory and cache."""

    def __init__(self, data_dir: Path) -> None:
        super().__init__()
        self.data_dir = data_dir.absolute()
        sources = {"ours": Path(__file__).parents[2], "other": flags.FLAGS.against}
        self.sources = {name: Path(path).absolute() for name, path in sources.items() if path}

    def __enter__(self) -> Checkouts:
        return self

    def write_input(self, name: str, text: str) -> None:
        """Write a file that commands can read as `../NAME`."""
        Path(self.name, name).write_text(text, encoding="utf-8")

    def run_module(self, checkout: str, arguments: str) -> None:
        """Run `python -m` with the arguments, in one checkout's working directory."""
        directory = Path(self.name, checkout)
        directory.mkdir(exist_ok=True)
        environment = _ENVIRONMENT | {
            "PYTHONPATH": str(self.sources[checkout]),
            "WSD_DATA_DIR": str(self.data_dir),
            "WSD_CACHE_DIR": str(directory / "cache"),
        }
        command = [sys.executable, "-m", *shlex.split(arguments)]
        process = subprocess.run(command, cwd=directory, env=environment, capture_output=True)
        if process.returncode:
            raise InputError(f"{self.sources[checkout]} failed: {process.stderr.decode()[-500:]}")

    def time_commands(self, part: str, rounds: int) -> Rows:
        """Time the commands of one part of `data/commands.toml` in each checkout, in order."""
        for row in tomllib.loads(_COMMANDS_PATH.read_text("utf-8"))[part]:
            names = ["ours"] if row.get("ours_only") else self.sources
            runs = {name: partial(self.run_module, name, row["command"]) for name in names}
            if round_count := row.get("rounds", rounds):
                times = time_alternately(runs, round_count)
            else:
                times = {name: measure_seconds(run) for name, run in runs.items()}
            yield _build_row(row["work"], times)


def _build_row(work: str, times: dict[str, float]) -> Comparison | str:
    if "other" in times:
        return Comparison(work, "the other version", times["other"], times["ours"])
    return f"{work}: {times['ours']:.3g} s"


def time_epochs(data_dir: Path, rounds: int) -> Rows:
    """Time an epoch of each English lexical sample."""
    with Checkouts(data_dir) as checkouts:
        for task in ("se2", "se3"):
            times = {}
            for name in checkouts.sources:
                options = f"--epochs={rounds + 1} --glove=none --output_dir={task}"
                checkouts.run_module(name, f"experiments.{task} {options}")
                results = json.loads(Path(checkouts.name, name, task, "results.json").read_bytes())
                times[name] = statistics.median(results["epoch_seconds"][1:])
            yield _build_row(f"an epoch of experiments.{task}", times)


def time_trained_model(data_dir: Path, rounds: int) -> Rows:
    """Time `train` on a small file, and `predict` with its model."""
    instances = read_instances(fetch_dataset("se3", data_dir, ["train"])["train"])
    rows = "".join(
        json.dumps({"text": sheets.mark_target(row), "lemma": row.lemma, "sense": row.senses})
        + "\n"
        for row in instances[:TRAINING_ROW_COUNT]
    )
    with Checkouts(data_dir) as checkouts:
        checkouts.write_input("train", rows)
        checkouts.write_input("test", rows * 20)
        checkouts.write_input("text", "\n\n".join(instance.text for instance in instances))
        yield from checkouts.time_commands("own_model", rounds)


def time_dictionary(data_dir: Path, rounds: int) -> Rows:
    """Time `predict` and `prox rank` on WordNet."""
    instances = read_instances(fetch_dataset("se3", data_dir, ["train"])["train"])
    contexts = instances[:: len(instances) // NOVEL_CONTEXT_COUNT + 1]
    with Checkouts(data_dir) as checkouts:
        checkouts.write_input("novel", "\n\n".join(instance.text for instance in contexts))
        yield from checkouts.time_commands("dictionary", rounds)


def time_all_words(data_dir: Path, rounds: int, part: str = "all_words") -> Rows:
    """Time training on SemCor and scoring on `ALL` with a cold cache, and `predict` afterwards."""
    with Checkouts(data_dir) as checkouts:
        yield from checkouts.time_commands(part, rounds)


time_all_words_bert = partial(time_all_words, part="all_words_bert")
