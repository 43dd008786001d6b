"""`python -m prox`."""

import doctest
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import prox
from prox.__main__ import main


def test_rank_prints_glosses_and_clues_and_imports_no_higher_layer():
    arguments = ["rank", "bank", "a bank of the river", "--dictionary=miniature"]
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "prox", *arguments],
        capture_output=True,
        check=True,
        text=True,
        cwd=Path(prox.__file__).parents[1],
    )
    first, *_, last = result.stdout.splitlines()
    assert first.endswith("the sloping land beside a river or lake")
    assert last == "Clues: river 100%"
    modules = (line.rpartition("|")[2].strip() for line in result.stderr.splitlines())
    imported = {module.partition(".")[0] for module in modules}
    assert "prox" in imported
    assert not imported & {"tensorflow", "wsd_blstm", "experiments"}


def test_closed_pipe_exits_without_a_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "prox", "senses", "bank", "--dictionary=miniature"]
    with os.fdopen(writer, "w") as pipe:
        result = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "")


def test_other_commands_print_json(capsys):
    outputs = []
    for command in "definition bank loan.0.1 --grain=homograph", "neighbours river", "figures":
        main([*command.split(), "--dictionary=miniature", "--json"])
        outputs.append(json.loads(capsys.readouterr().out))
    definition, neighbours, figures = outputs
    assert definition[0]["tag"] == [1]
    assert "lake" in neighbours
    assert sum(figures["degree_histogram"].values()) == figures["nodes"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("rank zebra text --dictionary=miniature", "no entry for 'zebra'"),
        ("senses bass --pos=verb --dictionary=miniature", "no entry for 'bass' as verb"),
        ("definition bank loan.0 --dictionary=miniature", "is an entry"),
        ("figures --dictionary=absent.jsonl", "does not exist"),
    ],
)
def test_errors_are_one_line(command, message):
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        main(command.split())


def test_package_docstring_example():
    assert doctest.testmod(prox) == (0, 2)
