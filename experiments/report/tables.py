"""Format the report's table as Markdown and as LaTeX."""

from collections.abc import Sequence

from experiments.report.summary import ReportRow
from wsd_blstm.evaluation.significance import format_statistics

NOTE = (
    "F1 is the mean ± standard deviation over seeds. Intervals and p-values account for test "
    "instances, and for seeds where a row has several runs. Differences, with their 95% intervals, "
    "are from each task's first row."
)
_COLUMNS = (
    "Task",
    "System",
    "Runs",
    "F1",
    "Held-out F1",
    "95% interval",
    "Paper",
    "Difference",
    "p",
)
_LATEX_TEMPLATE = r"""{\scriptsize\setlength{\tabcolsep}{3pt}
\begin{tabular}{%s}
\hline
%s
\hline
%s
\hline
\end{tabular}}
"""
_TEXT_COLUMN_COUNT = 2
_MARKDOWN_ESCAPES = str.maketrans({character: f"\\{character}" for character in "\\_|*"})
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "%_&#${}"}
    | {"±": r"$\pm$", "–": "--", "−": "$-$", "<": "$<$", ">": "$>$", "|": "$|$"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def format_markdown(rows: Sequence[ReportRow]) -> str:
    """Return the table and a note on its statistics."""
    header, *body = _build_cells(rows, _MARKDOWN_ESCAPES)
    alignments = ["---"] * _TEXT_COLUMN_COUNT + ["---:"] * (len(header) - _TEXT_COLUMN_COUNT)
    lines = [f"| {' | '.join(cells)} |" for cells in [header, alignments, *body]]
    return "\n".join([*lines, "", NOTE, ""])


def format_latex(rows: Sequence[ReportRow]) -> str:
    """Return a `tabular` environment that requires no package."""
    table = _build_cells(rows, _LATEX_ESCAPES)
    alignments = ("l" * _TEXT_COLUMN_COUNT).ljust(len(table[0]), "r")
    header, *body = (" & ".join(cells) + r" \\" for cells in table)
    return _LATEX_TEMPLATE % (alignments, header, "\n".join(body))


def _build_cells(rows: Sequence[ReportRow], escapes: dict[int, str]) -> list[list[str]]:
    """Return the header and the body, without the columns that are empty in every row."""
    records = list(map(_format_row, rows))
    header = [name for name in _COLUMNS if any(record[name] for record in records)]
    table = [header, *([record[name] for name in header] for record in records)]
    return [[cell.translate(escapes) for cell in cells] for cells in table]


def _format_row(row: ReportRow) -> dict[str, str]:
    cells = {"Task": row["task"].upper(), "System": row["label"], **format_statistics(row)}
    for column, field in [("Held-out F1", "validation_f1"), ("Paper", "paper")]:
        cells[column] = "" if row[field] is None else f"{row[field]:.1f}"
    return cells
