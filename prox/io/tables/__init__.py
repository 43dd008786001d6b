"""Read the rows of CSV, TSV, JSON Lines and workbooks."""

from prox.io.tables.reader import read_rows
from prox.io.tables.records import Record, get_cell, get_cell_list, normalize_label
from prox.io.tables.source import decode_lines, open_source

__all__ = [
    "Record",
    "decode_lines",
    "get_cell",
    "get_cell_list",
    "normalize_label",
    "open_source",
    "read_rows",
]
