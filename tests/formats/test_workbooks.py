"""Workbook cells are read as they are displayed, in memory that does not depend on empty cells."""

import io
import tracemalloc
import zipfile
from datetime import date

import pytest

from tests.formats.helpers import build_workbook, save_workbook
from wsd_blstm import InputError

HEADER = ["text", "lemma", "sense"]


def build_ods(rows_xml, other_xml=""):
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "style", "table", "text")
    )
    table = f'<table:table table:name="rows">{rows_xml}</table:table>'
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<root {namespaces}>{other_xml}{table}</root>")
    return content.getvalue()


def build_ods_row(*texts, extra_cells=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = "".join(map(cell.format, texts))
    return f"<table:table-row>{cells}{extra_cells}</table:table-row>"


def test_xlsx_with_title_offsets_and_merged_lemma(read_content):
    header = ["Text", "Lemma", "Sense", "start", "end"]
    rows = [["My rows"], header, ["A bank", "bank", 1, 2, 6], ["a_x000D_\nbank", None, True, 3, 7]]
    workbook = build_workbook(rows)
    workbook.active.merge_cells("B3:B4")
    instances = read_content(save_workbook(workbook))
    assert [(row.lemma, row.target, *row.senses) for row in instances] == [
        ("bank", "bank", "1"),
        ("bank", "bank", "TRUE"),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (1.1, "General", "1.1"),
        (1.1, "0.00", "1.10"),
        (2, "#,##0.0", "2.0"),
        (1, "00", "01"),
        (1.25, "0.0", "1.25"),  # Rounding could merge two labels.
        (1000, "0.00E+00", "1000"),
    ],
)
def test_number_format_keeps_its_zeros(read_content, value, number_format, expected):
    workbook = build_workbook([HEADER, ["A bank", "bank", value]])
    workbook.active["C2"].number_format = number_format
    assert read_content(save_workbook(workbook))[0].senses == (expected,)


def test_lemma_that_became_a_date_is_refused(read_content):
    with pytest.raises(InputError, match="line 2: lemma has become the date"):
        read_content(save_workbook(build_workbook([HEADER, ["MAR1 binds", date(2020, 3, 1)]])))


def test_only_one_visible_sheet_may_have_the_columns(read_content):
    workbook = build_workbook([HEADER, ["A bank", "bank"]])
    copy = workbook.copy_worksheet(workbook.active)
    with pytest.raises(InputError, match="Hide all but one"):
        read_content(save_workbook(workbook))
    copy.sheet_state = "hidden"
    assert len(read_content(save_workbook(workbook))) == 1


def test_damaged_workbook_is_refused(read_content):
    with pytest.raises(InputError, match="file: not a readable workbook"):
        read_content(save_workbook(build_workbook([HEADER]))[:500])


def test_ods_with_displayed_number_spaces_and_hidden_sheet(read_content):
    number = (
        '<table:table-cell office:value-type="float" office:value="1.1">'
        "<text:p>1.10</text:p></table:table-cell>"
    )
    text = 'A <text:s text:c="2"/><text:span>bank</text:span>'
    rows = build_ods_row(*HEADER) + build_ods_row(text, "bank", extra_cells=number)
    hidden = (
        '<style:style style:name="h" style:family="table">'
        '<style:table-properties table:display="false"/></style:style>'
        f'<table:table table:name="copy" table:style-name="h">{rows}</table:table>'
    )
    (instance,) = read_content(build_ods(rows, hidden))
    assert (instance.text, instance.senses) == ("A   bank", ("1.10",))


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_stray_cell_costs_no_memory(read_content, suffix):
    workbook = build_workbook([HEADER, ["A bank", "bank"]])
    workbook.active["XFD6000"] = "note"
    ods_rows = build_ods_row(*HEADER) + build_ods_row("A bank", "bank")
    ods_rows += '<table:table-row table:number-rows-repeated="5997"/>'
    ods_rows += build_ods_row("note").replace(
        "<table:table-cell ",
        '<table:table-cell table:number-columns-repeated="16383"/><table:table-cell ',
    )
    content = save_workbook(workbook) if suffix == "xlsx" else build_ods(ods_rows)
    tracemalloc.start()
    try:
        assert len(read_content(content)) == 1
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()
