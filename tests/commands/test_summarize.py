import csv
import json
from pathlib import Path

import pytest
from lxml import html

from tests.tiny import GLOSSES
from wsd_blstm.formats import summary

ROWS = """\
year,lemma,text
1990,bank,The river bank.
1990,bank,<script>The bank lends money.
1990,bank,A bank by the lake and the river.
850,bank,The bank keeps money.
850,new,A new word.
"""


@pytest.mark.parametrize("output_format", ["jsonl", "csv"])
def test_senses_are_counted_by_a_copied_column(command, output_format):
    Path("rows.csv").write_text(ROWS)
    flags = ["--input=rows.csv", "--keep_columns=year", "--context=30", f"--format={output_format}"]
    Path("out").write_text(command("wsd_blstm", "predict", f"--dictionary={GLOSSES}", *flags).out)
    assert (
        command("wsd_blstm", "summarize", "--input=out", "--by=year", "--output_dir=s").status == 0
    )

    with Path("s/senses.csv").open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    assert header == ["lemma", "sense", "gloss", "year", "count", "fraction"]
    assert [
        (sense, year, count, float(fraction)) for _, sense, _, year, count, fraction in rows
    ] == [
        ("finance", "850", "1", 1),
        ("shore", "1990", "2", 0.666667),
        ("finance", "1990", "1", 0.333333),
    ]
    page = html.parse("s/index.html")
    assert not page.xpath("//script | //*[@src] | //*[@href and not(starts-with(@href, '#'))]")
    assert page.xpath("//rect/@width") == ["100.00%", "66.67%", "33.33%"]
    assert "<script>The" in page.xpath("//td[@class='left']/text()")


def test_concordance_is_a_bounded_sample_of_all_the_rows(tmp_path):
    rows = ({"lemma": "x", "sense": "a", "left": str(index)} for index in range(1000))
    (tmp_path / "rows").write_text("".join(json.dumps(row) + "\n" for row in rows))
    sense_summary = summary.SenseSummary("file")
    sense_summary.add_file(str(tmp_path / "rows"))
    indices = [int(line["left"]) for line in sense_summary.lemmas["x"].concordance["a"]]
    assert len(set(indices)) == summary.MAX_CONCORDANCE_LINES
    assert min(indices) < 300 < 700 < max(indices)
