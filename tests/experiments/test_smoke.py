import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from experiments import smoke
from tests.tiny import ROOT


def list_files(directory):
    return sorted(path for path in directory.rglob("*"))


def test_smoke_test_passes_and_leaves_no_files(tmp_path):
    directories = {name: tmp_path / name for name in ("HOME", "TMPDIR", "PWD")}
    for directory in directories.values():
        directory.mkdir()
    before = list_files(tmp_path), list_files(smoke.DATA_DIRECTORY)
    process = subprocess.run(
        [sys.executable, "-m", "experiments.se3", "--dropword=0.1", "--smoke_test"],
        cwd=directories["PWD"],
        env={"PYTHONPATH": str(ROOT), "PATH": os.environ["PATH"], **directories},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    assert "on 96 instances" in process.stdout
    assert (list_files(tmp_path), list_files(smoke.DATA_DIRECTORY)) == before


@pytest.mark.parametrize(
    "flags",
    [
        ["--network=tests.experiments.networks:IgnoresContext"],
        ["--network=tests.experiments.networks:IgnoresContext", "--preset=best"],  # With the SVM.
        ["--learning_rate=1e-9"],
    ],
)
def test_model_that_has_not_learned_fails(command, flags):
    status, _, error = command("experiments.se3", "--smoke_test", *flags)
    assert status == 1
    assert "Smoke test failed: blstm has not learned" in error


@pytest.mark.parametrize(
    "arguments",
    [
        "se2 --system=svm --data_dir=ignored",
        "se3 --system=prox",
        "spanish",
        "demo",
        "compare",
        "semcor --model=ignored",
        "all_words --test_set=senseval3",
        "all_words --system=semcor --gloss_corpus",
        "ablations --train=ignored.csv --grid=system=svm,prox",
        "tune --trials=1",
    ],
)
def test_every_script_has_a_smoke_test(command, executor, arguments):
    script, *flags = arguments.split()
    if script == "tune":
        pytest.importorskip("optuna")
    status, _, error = command(f"experiments.{script}", "--smoke_test", *flags)
    assert status == 0, error
    assert "Smoke test passed" in error
    assert list_files(Path()) == []
    assert not smoke.is_enabled()


def test_output_dir_keeps_the_files(command):
    command("experiments.se3", "--smoke_test", "--system=mfs", "--output_dir=out")
    results = json.loads(Path("out/results.json").read_text())
    assert (results["f1"], results["coarse_f1"], results["total"]) == (50, 50, 96)
