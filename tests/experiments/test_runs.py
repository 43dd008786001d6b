import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from experiments.lexical_sample import Run
from tests.tiny import SMALL_FLAGS


def read_results(directory):
    return json.loads(Path(directory, "results.json").read_text())


def test_killed_run_ends_like_an_uninterrupted_run(command, data_dir):
    line = ["experiments.se3", f"--data_dir={data_dir}", *SMALL_FLAGS, "--epochs=150"]
    line += ["--shuffle_words"]
    with subprocess.Popen([sys.executable, "-m", *line, "--output_dir=killed"]) as process:
        while not Path("killed/checkpoint.npz").exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    with np.load("killed/checkpoint.npz") as checkpoint:
        before = [epoch["seconds"] for epoch in json.loads(checkpoint["history"].item())]

    for directory in ("killed", "complete"):
        assert command(*line, f"--output_dir={directory}").status == 0
    assert read_results("killed")["epoch_seconds"][: len(before)] == before  # It resumed.
    for name in ("answers.txt", "model/model.json"):  # The manifest has the weights' checksums.
        assert Path("killed", name).read_text() == Path("complete", name).read_text()

    results = read_results("complete")
    assert (results["total"], results["attempted"], len(results["epoch_seconds"])) == (20, 20, 150)
    assert (results["network"], results["network_args"]) == ("paper", {})
    assert set(results["sha256"]) == {"train", "test", "key", "vectors"}
    assert len(Path("complete/history.csv").read_text().splitlines()) == 151
    flags = ["--answers=complete/answers.txt", f"--key={data_dir}/senseval3/EnglishLS.test.key"]
    assert json.loads(command("wsd_blstm", "score", *flags, "--json").out)["f1"] == results["f1"]


def test_answers_use_the_keys_lexelts_and_u_stays_in_the_denominator(command, data_dir):
    command("experiments.se2", f"--data_dir={data_dir}", "--system=mfs")
    assert Path("runs/se2/mfs/answers.txt").read_text().startswith("bank 1 shore\n")
    assert read_results("runs/se2/mfs")["f1"] == 100 * 9 / 20


def test_network_arguments_are_in_the_output_and_the_identity(command, data_dir):
    network = "tests.experiments.networks:Scaled"
    line = ["experiments.se3", f"--data_dir={data_dir}", *SMALL_FLAGS, "--epochs=2"]
    line += [f"--network={network}", "--output_dir=out"]
    output = command(*line, "--network_args=scale=2").out
    assert f"({network}(scale=2))" in output
    assert "73.4" not in output
    assert read_results("out").items() >= {"network": network, "network_args": {"scale": 2}}.items()
    assert "network_args: {'scale': 2} there" in command(*line, "--network_args=scale=3").err
    assert "requires a subclass" in command("experiments.se3", "--network_args=scale=3").err


def test_run_of_other_code_is_neither_reused_nor_destroyed(command, data_dir, monkeypatch):
    line = ["experiments.se3", f"--data_dir={data_dir}", "--system=mfs"]
    command(*line)
    before = Path("runs/se3/mfs/results.json").read_bytes()
    monkeypatch.setattr(Run, "code_id", "0.2.0+000000edited")
    assert "already finished" not in command(*line).err
    assert Path("runs/se3/mfs/results.json").read_bytes() == before
    assert Path("runs/se3/mfs@000000edited/results.json").exists()
    assert "other code" in command(*line, "--output_dir=runs/se3/mfs").err


def test_tensorboard_logs_the_history(command, data_dir):
    reader = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    flags = [f"--data_dir={data_dir}", *SMALL_FLAGS, "--epochs=2", "--output_dir=out"]
    assert command("experiments.se3", *flags, "--tensorboard").status == 0
    events = reader.EventAccumulator("out/tensorboard").Reload().Tensors("loss")
    losses = np.genfromtxt("out/history.csv", delimiter=",", names=True)["loss"]
    assert [event.step for event in events] == [1, 2]
    assert [event.tensor_proto.float_val[0] for event in events] == pytest.approx(losses)
