"""Parse workbooks: .xlsx through openpyxl, and .ods and .xls through calamine."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from lxml import etree

from prox.io.errors import InputError
from prox.io.tables import records
from prox.io.tables.records import MAX_HEADER_LINE, Rows, convert_cell, normalize_heading
from prox.io.tables.source import Source

Sheet = dict[int, dict[int, str]]
"""Cells by row number and column index. It is sparse, so a distant cell costs no memory."""

_MERGED_RANGE = re.compile(rb'mergeCell ref="([\w:]+)"')
_ZERO_PADDED_NUMBER = re.compile(r"0\d+|\d+\.\d*0")
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_MAX_ODS_GAP = 200


def parse_workbook(file: Source, name: str, required: Sequence[str]) -> Rows:
    """Yield the records of the one visible sheet that has the `required` columns.

    Raises:
        InputError: If the workbook is damaged, or if not exactly one sheet has those columns.
    """
    content = io.BytesIO(file.read())
    try:
        members = zipfile.ZipFile(content).namelist() if zipfile.is_zipfile(content) else []
        if "content.xml" in members:
            content = _prepare_ods(zipfile.ZipFile(content))
        read_sheets = _read_with_openpyxl if "xl/workbook.xml" in members else _read_with_calamine
        tables = [
            (sheet, row_number)
            for sheet in read_sheets(content)
            for row_number in _find_headers(sheet, required)[:1]
        ]
    except Exception as error:  # The libraries raise a dozen unrelated types for a damaged file.
        raise InputError(
            f"{name}: not a readable workbook ({error}). "
            "Unpack it if it is an archive, or save it again as .xlsx without a password."
        ) from None
    if not tables:
        raise records.create_header_error(name, required)
    if len(tables) > 1:
        raise InputError(
            f"{name}: several sheets have the required columns. Hide all but one, or join them."
        )
    sheet, header_number = tables[0]
    columns = list(map(normalize_heading, sheet[header_number].values()))
    for row_number, row in sheet.items():
        cells = [row.get(index, "") for index in sheet[header_number]]
        if row_number > header_number and records.is_data_row(cells, columns):
            yield row_number, records.fill_record({}, columns, cells)


def _find_headers(sheet: Sheet, required: Sequence[str]) -> list[int]:
    """Return the numbers of the rows that have the `required` column names."""
    return [
        row_number
        for row_number, row in islice(sheet.items(), MAX_HEADER_LINE)
        if records.has_columns(map(normalize_heading, row.values()), required)
    ]


def _read_with_openpyxl(content: io.BytesIO) -> Iterator[Sheet]:
    import openpyxl
    from openpyxl.utils import escape, range_boundaries

    with warnings.catch_warnings(action="ignore"):  # About features that saving would lose.
        workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
        for worksheet in workbook.worksheets:
            if worksheet.sheet_state != "visible":
                continue
            worksheet.reset_dimensions()  # Otherwise every row is padded to the widest.
            sheet: Sheet = defaultdict(dict)
            for cell in chain.from_iterable(worksheet.rows):
                if cell.data_type == "s":
                    sheet[cell.row][cell.column] = escape.unescape(cell.value or "")
                elif cell.value is not None and cell.data_type != "e":  # An error, such as #N/A.
                    sheet[cell.row][cell.column] = convert_cell(cell.value, cell.number_format)
            # Copy each merged cell to the rows below it. Read-only mode does not list them.
            for reference in _MERGED_RANGE.findall(worksheet._get_source().read()):
                column, top, _, bottom = range_boundaries(reference.decode())
                for row_number in sheet.keys() & range(top + 1, bottom + 1):
                    sheet[row_number][column] = sheet[top].get(column, "")
            yield sheet


def _read_with_calamine(content: io.BytesIO) -> Iterator[Sheet]:
    import python_calamine as calamine

    content.seek(0)
    workbook = calamine.load_workbook(content)
    for metadata in workbook.sheets_metadata:
        if metadata.visible == calamine.SheetVisibleEnum.Visible:
            worksheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            yield {
                number: {index: convert_cell(cell) for index, cell in enumerate(row) if cell != ""}
                for number, row in enumerate(worksheet.to_python(skip_empty_area=False), 1)
            }


def _prepare_ods(archive: zipfile.ZipFile) -> io.BytesIO:
    """Return an .ods file that calamine reads as displayed, and in little memory.

    calamine ignores number formats, so a number displayed as 1.10 or 01 becomes text. It also
    allocates every cell up to a sheet's last, so long runs of empty rows or cells are shortened.
    """
    root = etree.XML(archive.read("content.xml"))
    for element in root.iter("{*}table-row", "{*}table-cell"):
        text = "".join(element.itertext()).strip()
        if _ZERO_PADDED_NUMBER.fullmatch(text) and element.attrib.pop(_OFFICE + "value", None):
            element.set(_OFFICE + "value-type", "string")
        for attribute, value in element.items():
            if attribute.endswith("-repeated") and int(value) > _MAX_ODS_GAP and not text:
                element.set(attribute, str(_MAX_ODS_GAP))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        copy.writestr("content.xml", etree.tostring(root))
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
    return content
