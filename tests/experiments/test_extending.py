"""Execute docs/extending.md."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tiny import ROOT, SAMPLE, SMALL_FLAGS
from wsd_blstm import InputError

PAGE = (ROOT / "docs/extending.md").read_text()


@pytest.fixture
def execute_section(command, executor, monkeypatch):
    """Save the page's subclass. The result executes a section's commands, with more flags."""
    [source] = re.findall(r"`attention.py`:\n\n```python\n(.*?)```", PAGE, re.DOTALL)
    Path("attention.py").write_text(source)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "attention", raising=False)

    def execute_commands(heading, **flags_by_word):
        section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0].replace("\\\n", "")
        outputs = []
        for line in re.findall(r"(?m)^\$ python -m (.*)", section):
            flags = [flag for word in flags_by_word if word in line for flag in flags_by_word[word]]
            status, output, error = command(*shlex.split(line), *flags)
            assert status == 0, error
            outputs.append(output)
        assert outputs
        return outputs

    return execute_commands


def test_from_a_subclass_to_a_table_and_a_figure(execute_section, data_dir):
    [output] = execute_section("Smoke-test it")
    assert "attention:Attention(temperature=0.5)" in output
    small = [f"--data_dir={data_dir}", *SMALL_FLAGS, "--epochs=2", "--seeds=2"]
    [table] = execute_section("Sweep it against the paper's model", ablations=small)

    rows = json.loads(Path("sweep/report.json").read_text())
    assert [
        (row["label"], row["network"], row["network_args"], row["paper"]) for row in rows[:3]
    ] == [
        ("BLSTM", "paper", {}, 73.4),
        ("attention:Attention(temperature=0.5)", "attention:Attention", {"temperature": 0.5}, None),
        ("attention:Attention(temperature=1)", "attention:Attention", {"temperature": 1}, None),
    ]
    assert all(f"| {row['label']} |" in table for row in rows)
    assert "Held-out F1" in table
    for name in ("ablations", "network.temperature"):
        assert Path(f"sweep/{name}.pdf").read_bytes().startswith(b"%PDF")
    [comparison] = execute_section("Analyze the errors")
    assert f"{rows[1]['mean']:.1f} ± {rows[1]['std']:.1f}" in comparison
    assert "gold \\ predicted" in comparison

    if shutil.which("pdflatex"):
        document = r"\documentclass{article}\begin{document}\input{sweep/report.tex}\end{document}"
        subprocess.run(["pdflatex", "-halt-on-error", document], check=True, capture_output=True)


def test_saved_model_requires_its_class(execute_section):
    shutil.copy(SAMPLE, "train.csv")
    flags = [*SMALL_FLAGS, "--epochs=2", "--validation_fraction=0"]
    _, prediction = execute_section("Train and use it", train=flags)
    assert json.loads(prediction)["sense"] in ("shore", "finance")
    [source] = re.findall(r"```python\n(from attention.*?)```", PAGE, re.DOTALL)
    names = {}
    exec(source, names)
    assert names["wsd"].model_.temperature == 0.5
    with pytest.raises(InputError, match="attention:Attention"):
        names["Disambiguator"].load("model")
