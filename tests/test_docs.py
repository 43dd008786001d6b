"""Execute the pages that a reader is meant to follow."""

import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest
from lxml import html

from tests.tiny import ROOT
from wsd_blstm.formats import sheets


def correct_sheet(sheet):
    rows = list(csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff"))))
    for row in rows:
        row["sense"] = "finance" if re.search("loan|interest|money", row["text"]) else "shore"
    stream = io.StringIO()
    sheets.write_sheet(stream, rows)
    return stream.getvalue()


def execute_page(command, name, replacements):
    """Save the page's files and run its commands, after `replacements`. Returns their outputs."""
    page = (ROOT / "docs" / name).read_text()
    for file, content in re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        Path(file).parent.mkdir(exist_ok=True)
        Path(file).write_text(content)
    outputs = []
    for line in re.findall(r"^\$ (?:python -m wsd_blstm|wsd) (.*)", page, re.MULTILINE):
        for old, new in replacements.items():
            line = line.replace(old, new)
        line, _, output_file = line.partition(" > ")
        result = command("wsd_blstm", *shlex.split(line))
        assert result.status == 0, result.err
        output = correct_sheet(result.out) if line.startswith("suggest") else result.out
        Path(output_file or "output").write_text(output)
        outputs.append(result.out)
    return outputs


def test_tutorial_without_an_encoder(command):
    outputs = execute_page(command, "tutorial.md", {"--preset=bert": ""})
    rows = map(json.loads, Path("predictions.jsonl").read_text().splitlines())
    assert [row["sense"] for row in rows] == ["shore", "finance", None]
    assert any(re.search(r"all +2\.0+ +2\S* +3 ", output) for output in outputs)
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    namespace = {}
    exec(code[0], namespace)
    assert namespace["occurrence"].sense == "shore"


def test_tutorial_with_an_encoder(command, tiny_encoder):
    execute_page(
        command, "tutorial.md", {"--preset=bert": f"--preset=bert --encoder={tiny_encoder}"}
    )
    results = json.loads(Path("model/results.json").read_text())
    assert (results["config"]["system"], results["instances"]) == ("svm+gloss", 6)
    rows = map(json.loads, Path("predictions.jsonl").read_text().splitlines())
    assert [row["sense"] for row in rows] == ["shore", "finance", None]


def test_french_page(command, tiny_encoder):
    replacements = {"--preset=bert": f"--preset=bert --encoder={tiny_encoder}"}
    plain, encoded = map(json.loads, execute_page(command, "french.md", replacements))
    assert (plain["word"], plain["sense"], encoded["word"]) == ("avocats", "juriste", "avocat")


def test_corpus_study_goes_from_texts_to_a_chart(command, wordnet):
    pytest.importorskip("en_core_web_sm")
    execute_page(command, "corpus-study.md", {"=wordnet": f"={wordnet}"})
    with Path("study/senses.csv").open() as file:
        counts = {(row["file"], row["sense"]): row["count"] for row in csv.DictReader(file)}
    assert counts == {
        ("texts/city.txt", "bank%1:14:00::"): "2",
        ("texts/city.txt", "plant%1:06:01::"): "1",
        ("texts/country.txt", "bank%1:17:01::"): "1",
        ("texts/country.txt", "plant%1:03:00::"): "1",
    }
    assert len(html.parse("study/index.html").xpath("//rect")) == 4
    assert html.parse("by-year/index.html").xpath("//th/text()") == ["1990", "2020"]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_documentation_links_resolve(page):
    for target, _, anchor in re.findall(r"\]\((?!http)([^)#]*)(#([^)]+))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.replace(" ", "-")) for heading in headings
            ]
