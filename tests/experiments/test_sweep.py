import json
from pathlib import Path

import numpy as np
import pytest

from experiments.corpus import Corpus
from experiments.lexical_sample import Run
from experiments.sweep import runner
from experiments.sweep.local import LocalExecutor
from tests.tiny import SAMPLE, SMALL_FLAGS
from wsd_blstm import Config

SCALED = "tests.experiments.networks:Scaled"


def read_json(*components):
    return json.loads(Path(*components).read_text())


@pytest.fixture
def plan_flags(command):
    """Return each planned run's flags, without the baselines'."""

    def list_flags(*flags):
        finished = command("experiments.ablations", "--tasks=se2", "--seeds=1", "--dry_run", *flags)
        assert finished.status == 0, finished.err
        return [line.split()[2:] for line in finished.out.splitlines()[:-2]]

    return list_flags


def test_sweep_executes_only_new_runs_and_reports(command, data_dir, executor):
    line = ["experiments.ablations", f"--data_dir={data_dir}", "--tasks=se3", "--output_dir=out"]
    line += [*SMALL_FLAGS, "--epochs=2", "--ablations=full", "--validation_fraction=0.2"]
    assert command(*line, "--seeds=1").status == 0
    planned = command(*line, "--seeds=2", "--dry_run").out.splitlines()
    assert [row.split()[0] for row in planned] == ["finished", "run", "finished", "finished"]
    output = command(*line, "--seeds=2").out
    assert [directory.name for directory in executor.directories] == [
        "seed0",
        "svm",
        "mfs",
        "seed1",
    ]

    results = [read_json(f"out/se3/full/seed{seed}/results.json") for seed in (0, 1)]
    f1 = [result["f1"] for result in results]
    validation_f1 = np.mean([result["validation_f1"] for result in results])
    expected = f"| BLSTM | 2 | {np.mean(f1):.1f} ± {np.std(f1, ddof=1):.1f} | {validation_f1:.1f} |"
    assert expected in output
    rows = read_json("out/report.json")
    assert [(row["system"], row["paper"]) for row in rows[::2]] == [("full", 73.4), ("mfs", None)]
    assert rows[0]["validation_f1"] == pytest.approx(validation_f1)
    assert r"95\% interval" in Path("out/report.tex").read_text()
    assert len(Path("out/report.csv").read_text().splitlines()) == 4
    for name in ("ablations", "learning_curves", "validation_curves"):
        assert Path(f"out/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert Path(f"out/{name}.pdf").read_bytes().startswith(b"%PDF")
    assert "epochs: 2 there, 3 now" in command(*line, "--epochs=3").err

    for path in [*Path("out").rglob("run.json"), *Path("out").rglob("results.json")]:
        absent_in_format_1 = ("code", "cell", "format", "network", "network_args", "answers", "key")
        fields = read_json(path)
        path.write_text(json.dumps({k: fields[k] for k in fields if k not in absent_in_format_1}))
    assert "other code" in command(*line, "--seeds=2").err
    assert command(*line, "--seeds=2", "--report_only").out == output
    assert "epochs: 2 there" in command(*line, "--epochs=3", "--report_only").err


def test_report_names_the_systems_of_an_ensemble(command, data_dir, executor):
    line = ["experiments.ablations", f"--data_dir={data_dir}", "--tasks=se3", "--preset=best"]
    command(*line, *SMALL_FLAGS, "--epochs=1", "--ablations=full", "--seeds=1")
    row = read_json("runs/ablations/report.json")[0]
    assert (row["label"], row["paper"]) == ("BLSTM + SVM", None)


def test_grid_is_every_combination(plan_flags):
    assert plan_flags("--grid=dropword=0,0.2", "--grid=shuffle_words=true,false") == [
        ["--dropword=0.0", "--shuffle_words=True"],
        ["--dropword=0.0"],
        ["--dropword=0.2", "--shuffle_words=True"],
        ["--dropword=0.2"],
    ]
    assert not list(Path().iterdir())


def test_optimizers_in_a_grid_have_their_own_learning_rates(plan_flags):
    Path("best.json").write_text(json.dumps(Config().settings))  # As `tune` writes it.
    for flags in ([], ["--config=best.json"]):
        sgd, adam = plan_flags("--grid=optimizer=sgd,adam", *flags)
        assert sgd == []
        assert {"--learning_rate=0.003", "--min_learning_rate=7.500000000000001e-05"} <= set(adam)


def test_network_argument_applies_only_to_classes_that_take_it(command, plan_flags):
    assert plan_flags(f"--grid=network=paper,{SCALED}", "--grid=network.scale=0.5,2") == [
        [],
        [f"--network={SCALED}", "--network.scale=0.5"],
        [f"--network={SCALED}", "--network.scale=2"],
    ]
    assert plan_flags(f"--grid=network=paper,{SCALED}", "--network_args=scale=3")[0] == []
    error = command("experiments.ablations", f"--network={SCALED}", "--grid=network.scal=1,2").err
    assert "No network in the grid takes the argument 'scal'" in error


def test_ablation_of_the_blstm_adds_it_to_every_variant(plan_flags):
    assert ["--system=blstm+svm" in flags for flags in plan_flags("--preset=best")] == [True] * 4


def test_local_executor_continues_after_a_failure(data_dir, tmp_path, caplog):
    corpus = Corpus("se3", data_dir)
    runs = [Run(corpus, Config(system="mfs"), tmp_path / name) for name in ("bad", "good")]
    (tmp_path / "bad/.lock").mkdir(parents=True)
    failures = runner.complete_runs(runs, LocalExecutor(1))
    assert runner.report_failures(failures) == 1
    assert str(tmp_path / "bad/log.txt") in caplog.text
    assert ".lock" in failures[0].read_error()
    assert (tmp_path / "good/results.json").exists()


def test_search_resumes_and_writes_a_config(command, data_dir, executor):
    pytest.importorskip("optuna")
    flags = [f"--data_dir={data_dir}", *SMALL_FLAGS, "--epochs=1", "--optimizer=adam"]
    for trial_count in (1, 2):
        assert command("experiments.tune", *flags, f"--trials={trial_count}").status == 0
    assert [directory.name for directory in executor.directories] == ["trial0", "trial1"]
    trials = [read_json(directory, "results.json") for directory in executor.directories]
    assert all(set(trial["sha256"]) == {"train", "vectors"} for trial in trials)  # No test data.
    best = max(trials, key=lambda trial: trial["validation_f1"])["config"]
    assert best["learning_rate"] == 0.003

    # The file is complete, so it gives the same model under another command's default preset.
    line = ["--config=runs/tune/best.json", f"--train={SAMPLE}", "--model=model", flags[0]]
    assert command("wsd_blstm", "train", *line).status == 0
    assert read_json("model/results.json")["config"] == best | {"validation_fraction": 0}


def test_search_scores_a_users_test_file_once(command, executor):
    pytest.importorskip("optuna")
    flags = [f"--train={SAMPLE}", f"--test={SAMPLE}", "--glove=none", "--epochs=1", "--trials=1"]
    assert "on the test file" in command("experiments.tune", *flags, *SMALL_FLAGS).out
    inputs = [set(read_json(path, "results.json")["sha256"]) for path in executor.directories]
    assert inputs == [{"train"}, {"train", "test"}]


def test_users_file_is_cross_validated_and_system_is_an_axis(command, executor):
    Path("mine.csv").write_text(SAMPLE.read_text().replace("shore", "river side"))
    line = ["experiments.ablations", "--train=mine.csv", "--preset=best", "--seeds=1", "--folds=4"]
    line += ["--output_dir=out", "--grid=system=mfs,svm", "--svm_features=baseline"]
    assert command(*line).status == 0  # Only one variant uses svm_features.
    runs = ["out/own/system=mfs", "out/own/system=svm"]
    first, second = json.loads(command("experiments.compare", *runs, "--json").out)
    assert (first["total"], second["total"]) == (80, 80)
    assert first["f1"] < 55 < 70 < second["f1"]
    assert second["p"] < 0.05
    assert [row["mean"] for row in read_json("out/report.json")[:2]] == [first["f1"], second["f1"]]
    assert "dropword=0.2 would have no effect" in command(*line, "--dropword=0.2").err
