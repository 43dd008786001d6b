"""Against a real Slurm: `.ci/with-slurm python -m pytest tests/experiments/test_slurm.py`."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from experiments.corpus import Corpus
from experiments.lexical_sample import Run
from experiments.sweep import runner, sbatch
from experiments.sweep.request import JobRequest
from experiments.sweep.slurm import SlurmExecutor, read_job_record
from tests.tiny import ROOT, SMALL_FLAGS
from wsd_blstm import Config, InputError

# A login node has sbatch too, and the tests must not use a real cluster by default.
pytestmark = pytest.mark.skipif(not os.environ.get("WSD_TEST_SLURM"), reason="needs a test Slurm")
EPOCHS = 400


def run_slurm_command(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def describe_job(job):
    return dict(re.findall(r"(\S+?)=(\S*)", run_slurm_command("scontrol", "show", "job", job)))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def wait_for_job(directory):
    return wait_until(lambda: read_job_record(Path(directory))["job"])


@pytest.fixture
def quick_runs(data_dir, tmp_path):
    return [
        Run(Corpus("se3", data_dir), Config(system="mfs"), tmp_path / f"run{n}") for n in range(4)
    ]


@pytest.fixture
def sweep(data_dir, tmp_path):
    """Start `experiments.ablations` on Slurm, in the background."""
    started = []

    def start_process(*flags):
        line = [sys.executable, "-m", "experiments.ablations", f"--data_dir={data_dir}"]
        line += ["--tasks=se3", "--cluster=slurm", "--cpus=1", "--output_dir=out", *flags]
        started.append(subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start_process
    for process in started:
        process.kill()
        process.wait()


def test_run_resumes_after_the_time_limit_signal(sweep, data_dir, tmp_path, command):
    flags = [*SMALL_FLAGS, f"--epochs={EPOCHS}"]
    process = sweep(*flags, "--ablations=full", "--seeds=1")
    directory = tmp_path / "out/se3/full/seed0"
    job = wait_for_job(directory)
    wait_until((directory / "checkpoint.npz").exists)
    run_slurm_command("scancel", "--signal=USR2", job)
    wait_until(lambda: describe_job(job)["JobState"] == "PENDING")
    with np.load(directory / "checkpoint.npz") as checkpoint:
        before = [epoch["seconds"] for epoch in json.loads(checkpoint["history"].item())]
    assert 0 < len(before) < EPOCHS and not (directory / "results.json").exists()

    assert (
        command("experiments.se3", f"--data_dir={data_dir}", *flags, "--output_dir=alone")[0] == 0
    )
    assert process.wait(240) == 0
    assert (wait_for_job(directory), describe_job(job)["Restarts"]) == (job, "1")
    seconds = json.loads((directory / "results.json").read_text())["epoch_seconds"]
    assert (seconds[: len(before)], len(seconds)) == (before, EPOCHS)  # It resumed.
    manifests = [path / "model/model.json" for path in (directory, tmp_path / "alone")]
    assert manifests[0].read_text() == manifests[1].read_text()


def test_job_without_a_usable_gpu_fails_immediately(sweep, tmp_path):
    options = ["--gpu_type=mock", "--constraint=fast", "--partition=unlisted", "--qos=normal"]
    options += ["--sbatch=--comment='a sweep'", "--sbatch=-J mine", "--setup=echo module load"]
    process = sweep(*SMALL_FLAGS, "--ablations=full", "--seeds=2", *options)
    job = wait_for_job(tmp_path / "out/se3/full/seed0")
    script = run_slurm_command("scontrol", "write", "batch_script", job, "-")
    assert "--qos=normal" in script and "wckey" not in script
    assert "A GPU was requested, but TensorFlow finds none" in process.communicate(timeout=120)[1]
    assert process.returncode == 1 and not list(tmp_path.rglob("run.json"))
    expected = {"Features": "fast", "Partition": "unlisted", "JobName": "mine", "Comment": "a"}
    assert describe_job(job).items() >= expected.items()
    assert "gpu:mock:1" in describe_job(job)["TresPerNode"]
    assert Path(describe_job(job)["StdOut"]).read_text().startswith("module load\n")


def test_runs_share_a_job_that_is_submitted_from_another_job(quick_runs, tmp_path, monkeypatch):
    # With the first of these, srun refuses to start; with the last, sbatch refuses the job.
    outer = {"SLURM_CPU_BIND": "map_cpu:x", "SLURM_JOB_ID": "999", "SBATCH_PARTITION": "missing"}
    for name, value in (outer | {"SBATCH_JOB_NAME": "outer", "SBATCH_CONSTRAINT": "fast"}).items():
        monkeypatch.setenv(name, value)
    request = JobRequest(partition="test", gpus=1, cpus=1)
    assert runner.complete_runs(quick_runs[:2], SlurmExecutor(tmp_path, 16, request)) == []
    [job] = {wait_for_job(run.directory) for run in quick_runs[:2]}
    assert (
        describe_job(job).items()
        >= {"CPUs/Task": "2", "Features": "fast", "JobName": "wsd"}.items()
    )
    assert os.environ.items() >= outer.items()


def test_a_sweep_above_the_array_limit_keeps_its_throttle(quick_runs, tmp_path):
    request = JobRequest(cpus=1)
    assert runner.complete_runs(quick_runs, SlurmExecutor(tmp_path, 3, request)) == []
    jobs = [wait_for_job(run.directory) for run in quick_runs]
    assert [job.partition("_")[2] for job in jobs] == ["0", "1", "2", ""]
    assert describe_job(jobs[3])["StartTime"] >= max(
        describe_job(job)["EndTime"] for job in jobs[:3]
    )


def test_job_in_a_hidden_partition_is_listed(tmp_path, monkeypatch):
    job = run_slurm_command(
        "sbatch", "--parsable", "--hold", "--partition=unlisted", "--wrap=true"
    ).strip()
    as_nobody = f'setpriv --reuid=65534 --regid=65534 --clear-groups {shutil.which("squeue")} "$@"'
    (tmp_path / "squeue").write_text(f"#!/bin/sh\nexec {as_nobody}\n")  # root sees everything
    (tmp_path / "squeue").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert job not in run_slurm_command("squeue", "--noheader", "--format=%i").split()
    monkeypatch.setenv("SQUEUE_PARTITION", "test")
    assert sbatch.get_job_states()[job] == "PENDING"
    run_slurm_command("scancel", job)


def test_queued_jobs_are_reused_and_detect_edited_code(sweep, tmp_path):
    shutil.copytree(ROOT / "wsd_blstm", tmp_path / "wsd_blstm")
    for package in ("prox", "glove"):
        (tmp_path / package).symlink_to(ROOT / package)
    flags = [*SMALL_FLAGS, "--ablations=full", "--seeds=1", "--sbatch=--hold"]
    first = sweep(*flags)
    edited, cancelled, other = (
        wait_for_job(tmp_path / "out/se3" / n) for n in ("mfs", "svm", "full/seed0")
    )
    first.kill()
    assert "has other settings or code" in sweep(*flags, "--epochs=3").communicate(timeout=60)[1]

    second = sweep(*flags)
    assert "3 of 3 runs" in second.stderr.readline()
    time.sleep(1)  # It now queries the queue.
    with (tmp_path / "wsd_blstm/pipeline.py").open("a") as file:
        file.write("EDITED = True\n")
    run_slurm_command("scancel", cancelled, other)
    run_slurm_command("scontrol", "release", edited)
    err = second.communicate(timeout=120)[1]
    assert second.returncode == 1 and "Submitted" not in err
    assert f"job {cancelled} is cancelled" in err and "The code was edited after the sweep" in err
    assert not list(tmp_path.rglob("results.json"))


def test_slurms_refusal_is_a_short_error(quick_runs, tmp_path):
    with pytest.raises(InputError, match=r"(?s)Slurm refused.*invalid partition"):
        runner.complete_runs(
            quick_runs, SlurmExecutor(tmp_path, 1, JobRequest(partition="missing"))
        )


def test_smoke_test_checks_the_cluster_and_leaves_no_files(python, tmp_path):
    flags = ["--cluster=slurm", "--time_limit=00:05:00", "--cpus=0", "--sbatch=-c 3"]
    status, output, error = python("-m", "experiments.se3", "--smoke_test", "--system=svm", *flags)
    assert status == 0, error
    assert "F1 100.0" in output
    job = describe_job(re.search(r"Submitted job (\d+)", error)[1])
    assert (job["TimeLimit"], job["CPUs/Task"]) == ("00:05:00", "3")
    assert not list(tmp_path.iterdir())
