"""What a sweep sends to Slurm, against mock commands."""

import os
import re
from pathlib import Path

import pytest

from experiments.sweep import sbatch
from experiments.sweep.request import JobRequest, parse_time_limit
from wsd_blstm import InputError

ACCEPT = 'cp "$1" script.sh; echo "Submitted batch job 7"'
TIMEOUT = 'echo "sbatch: error: Socket timed out on send/recv operation" >&2; exit 1'


@pytest.fixture
def submit(tmp_path, monkeypatch):
    """Submit two jobs to mock commands, which append their command lines to `calls`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(sbatch, "RETRY_DELAYS", (0, 0))

    def submit_array(request, **scripts):
        scripts = {"sbatch": ACCEPT, "srun": "", "squeue": "", "scancel": ""} | scripts
        for name, script in scripts.items():
            Path(name).write_text(f'#!/bin/sh\necho {name} "$@" >>calls\n{script}\n')
            Path(name).chmod(0o755)
        return sbatch.submit_array(request, print, [[b"a"] * 3, [b"b"]], tmp_path / "logs", 2, None)

    return submit_array


def list_commands():
    return [line.split()[0] for line in Path("calls").read_text().splitlines()]


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        *[("45", 45), ("10:01", 11), ("01:30:00", 90), ("2-3", 3060), ("1-00:05", 1445)],
        *[("1-01:01:01", 1502), ("0", 0), ("UNLIMITED", 0), ("2h", None), ("1:2:3:4", None)],
    ],
)
def test_time_limit_formats(text, minutes):
    assert parse_time_limit(text) == minutes


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({}, "6"),
        ({"gpus": 1}, "3"),
        ({"gpus": 1, "cpus": 0}, None),
        ({"sbatch": ["--cpus-per-task=8"]}, "8"),
        ({"sbatch": ["-c 5", "--comment=x -c9"], "cpus": 0}, "9"),
    ],
)
def test_sbatch_and_srun_get_the_same_cores(submit, attributes, expected):
    submit(JobRequest(time_limit="1:30:00", **attributes))
    script = Path("script.sh").read_text()
    assert "#SBATCH --time=90\n" in script
    for command in ("#SBATCH", "srun"):
        cpu_counts = set(re.findall(rf"(?m)^{command} .*--cpus-per-task=(\d+)", script))
        assert cpu_counts == ({expected} if expected else set())


def test_job_that_was_queued_despite_a_timeout_is_cancelled(submit):
    jobs = submit(
        JobRequest(),
        sbatch=f'if [ -e queue ]; then {ACCEPT}; else echo "6 $1" >queue; {TIMEOUT}; fi',
        squeue="cat queue; echo 5 /another/sweep/.submission_file_0.sh",
    )
    assert [job.job_id for job in jobs] == ["7_0", "7_1"]
    assert list_commands() == ["sbatch", "squeue", "scancel", "sbatch"]
    assert "scancel 6\n" in Path("calls").read_text()


@pytest.mark.parametrize(
    ("script", "attempt_count"), [(TIMEOUT, 3), ("echo invalid partition >&2; exit 1", 1)]
)
def test_only_a_busy_controller_is_retried(submit, script, attempt_count):
    with pytest.raises(InputError, match="Slurm refused"):
        submit(JobRequest(), sbatch=script)
    assert list_commands().count("sbatch") == attempt_count
