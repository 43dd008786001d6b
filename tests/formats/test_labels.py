"""Labels survive a spreadsheet, are restored, or are refused."""

import csv
import io
import shutil
import subprocess
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.helpers import build_workbook, save_workbook
from wsd_blstm import InputError, read_instances
from wsd_blstm.formats.labels import resolve_labels
from wsd_blstm.formats.sheets import write_sheet
from wsd_blstm.senses.dictionary import open_dictionary

FRAGILE_LABELS = ["1.1", "1.10", "1", "01", "1/2", "1e3", "1000", "TRUE", "true", "MAR1", "-1"]


@pytest.fixture
def resolve_cells(read_content):
    """A function that resolves the labels of a file with one row for each cell."""

    def read_and_resolve(file_format, cells, dictionary_labels):
        rows = [["text", "lemma", "sense"], *(["A bank", "bank", cell] for cell in cells)]
        if file_format == "xlsx":
            content = save_workbook(build_workbook(rows))
        else:
            content = "\n".join(map("\t".join, rows))
        glosses = {"bank": dict.fromkeys(dictionary_labels, "a gloss")}
        lexicon = open_dictionary(glosses) if dictionary_labels else None
        return [row.senses[0] for row in resolve_labels(read_content(content), lexicon)]

    return read_and_resolve


@pytest.mark.parametrize(
    ("file_format", "cell", "expected"),
    [
        ("xlsx", 1.1, "1.10"),
        ("xlsx", 2, "02"),
        ("xlsx", 1000, "1e3"),
        ("xlsx", 0.5, "50%"),
        ("xlsx", True, "true"),
        ("xlsx", date(2031, 4, 5), "4/5"),
        ("xlsx", date(2031, 3, 1), "MAR1"),
        ("xlsx", "Shore", "shore"),
        ("csv", "1.1", "1.10"),
        ("csv", "1,1", "1.10"),
        ("csv", "1.00E+03", "1e3"),
        ("csv", "04/05/31", "4/5"),
        ("csv", "5-Apr", "4/5"),
        ("csv", "1-Mar", "MAR1"),
        ("csv", "⅘", "4/5"),
        ("csv", "dim%3:00:00:dark:01", "dim%5:00:00:dark:01"),
        ("csv", "new", "new"),
        ("csv", "7.10", "7.10"),  # No spreadsheet makes this from 7.1.
    ],
)
def test_label_resolves_to_its_only_original(resolve_cells, file_format, cell, expected):
    labels = ["1.10", "02", "1e3", "50%", "true", "4/5", "MAR1", "shore", "7.1"]
    assert resolve_cells(file_format, [cell], [*labels, "dim%5:00:00:dark:01"]) == [expected]


@pytest.mark.parametrize(
    ("file_format", "cells", "dictionary_labels", "message"),
    [
        ("xlsx", [1.1], ["1.1", "1.10"], "line 2.* 1.1 or 1.10"),
        ("csv", ["1"], ["1", "01"], "line 2.* 01 or 1"),
        ("xlsx", [date(2031, 1, 2)], ["1/2", "2/1"], "1/2 or 2/1"),
        ("csv", ["Ab"], ["ab", "AB"], "AB or ab"),
        ("xlsx", [date(2031, 1, 2)], [], "line 2.*became a date"),
        ("xlsx", ["1.10", 1.1], [], "line 3.* 1.1 or 1.10"),
        ("csv", ["'1.10", "1.1"], [], "line 3.* 1.1 or 1.10"),
    ],
)
def test_ambiguous_label_is_refused(resolve_cells, file_format, cells, dictionary_labels, message):
    with pytest.raises(InputError, match=message):
        resolve_cells(file_format, cells, dictionary_labels)


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
@pytest.mark.parametrize("has_dictionary", [False, True])
def test_text_labels_stay_distinct(resolve_cells, file_format, has_dictionary):
    labels = [*FRAGILE_LABELS, "1.2.1", "1.1.2", "a", "A"]
    assert resolve_cells(file_format, labels, labels if has_dictionary else []) == labels


@given(st.text("01./-e'=%MAR", min_size=1, max_size=5), st.booleans())
def test_any_label_survives_write_sheet(read_content, label, escape_integers):
    row = {"text": "A bank", "lemma": "bank", "sense": label}
    write_sheet(stream := io.StringIO(), [row], escape_integers=escape_integers)
    assert read_content(stream.getvalue())[0].senses == (label,)


@pytest.fixture
def suggested_sheet(command):
    """The sheet that `suggest` writes when each row's context is the gloss of one label."""
    words = "river money violin cheese planet tennis glacier sonnet diesel orchid falcon".split()  # noqa: SIM905
    glosses = (f"bank,{label},{word}\n" for label, word in zip(FRAGILE_LABELS, words, strict=True))
    Path("glosses.csv").write_text("lemma,sense,gloss\n" + "".join(glosses))
    Path("rows.csv").write_text("lemma,text\n" + "".join(f"bank,{word} bank\n" for word in words))
    result = command("wsd_blstm", "suggest", "--dictionary=glosses.csv", "--input=rows.csv")
    assert result.status == 0, result.err
    Path("sheet.csv").write_text(result.out)
    return Path("sheet.csv")


def read_labels_by_id(path):
    instances = resolve_labels(read_instances(path), open_dictionary("glosses.csv"))
    return [row.senses[0] for row in sorted(instances, key=lambda row: int(row.id))]


def test_suggest_escapes_labels_and_shows_glosses(suggested_sheet):
    rows = list(csv.DictReader(io.StringIO(suggested_sheet.read_text())))
    assert {row["sense"] for row in rows} == {f"'{label}" for label in FRAGILE_LABELS}
    assert all("river" in row["gloss"] + row["alternatives"] for row in rows)
    assert read_labels_by_id(suggested_sheet) == FRAGILE_LABELS


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "ods", "xls"])
def test_labels_survive_libreoffice(suggested_sheet, tmp_path_factory, suffix):
    profile = tmp_path_factory.getbasetemp() / "libreoffice"
    arguments = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    arguments += ["--infilter=CSV:44,34,76,1,,1033,false,true"]  # Detect dates and booleans too.
    arguments += ["--convert-to", suffix, "--outdir", "saved", suggested_sheet]
    subprocess.run(arguments, check=True, capture_output=True, timeout=120)
    assert read_labels_by_id(f"saved/sheet.{suffix}") == FRAGILE_LABELS
