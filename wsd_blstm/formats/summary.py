"""The distribution of each lemma's senses over groups of predictions, such as files or years."""

import io
import random
import re
from collections import Counter, defaultdict

from prox.io.errors import InputError
from prox.io.tables import Record, get_cell, read_rows
from prox.io.tables.records import normalize_heading
from prox.io.tables.source import get_source_name
from wsd_blstm.formats import sheets
from wsd_blstm.formats.templates import render_template

MAX_CONCORDANCE_LINES = 20
"""Each sense shows a uniform sample of at most this many lines."""
_FIELDS = ("lemma", "sense", "gloss", "left", "word", "right")


class LemmaSummary:
    """The predictions for one lemma.

    Attributes:
        totals: Each sense's count.
        counts: The same for each group.
        glosses: Each sense's gloss.
        concordance: For each sense, a sample of its rows.
        unanswered_count: The rows without a sense, which the other attributes leave out.
    """

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.glosses: dict[str, str] = {}
        self.concordance: dict[str, list[Record]] = defaultdict(list)
        self.unanswered_count = 0

    @property
    def groups(self) -> list[str]:
        """The groups in natural order, so that `chapter 2` precedes `chapter 10`."""
        return sorted(self.counts, key=lambda name: re.sub(r"\d+", lambda m: m[0].zfill(20), name))


class SenseSummary:
    """Counts the senses in files of predictions.

    Args:
        column: The field whose values are the groups.
    """

    def __init__(self, column: str) -> None:
        self.column = normalize_heading(column)
        if self.column in ("lemma", "sense", "gloss", "count", "fraction"):
            raise InputError(
                f"--by={column}: senses.csv has that column. Choose or rename another."
            )
        self.lemmas: dict[str, LemmaSummary] = defaultdict(LemmaSummary)
        self._random = random.Random(0)

    def add_file(self, path: str, encoding: str = "utf-8") -> None:
        """Count the rows of a file that `predict` wrote.

        Raises:
            InputError: A row lacks the lemma, the sense or the grouping column.
        """
        name = get_source_name(path)
        for line_number, record in read_rows(path, ("lemma", "sense"), encoding):
            location = f"{name}, line {line_number}"
            # predict names no file when it has only one.
            record = {"file": name} | dict(record)
            if missing := {"lemma", "sense", self.column} - record.keys():
                raise InputError(
                    f"{location}: there is no field {min(missing)!r}. Give the output of predict, "
                    "with --keep_columns for a column of its input."
                )
            row = {key: get_cell(record, key, location) for key in (*_FIELDS, self.column)}
            if "row" in record:  # CSV, whose cells are escaped for spreadsheets
                row = {key: sheets.unescape_cell(cell) for key, cell in row.items()}
            self._add_row(row | {"group": row[self.column]})

    def _add_row(self, row: Record) -> None:
        lemma = self.lemmas[row["lemma"]]
        sense = row["sense"]
        if not sense:
            lemma.unanswered_count += 1
            return
        lemma.totals[sense] += 1
        lemma.counts[row["group"]][sense] += 1
        lemma.glosses.setdefault(sense, row["gloss"])
        if row["left"] or row["right"]:  # reservoir sampling
            lines = lemma.concordance[sense]
            if len(lines) < MAX_CONCORDANCE_LINES:
                lines.append(row)
            elif (index := self._random.randrange(lemma.totals[sense])) < len(lines):
                lines[index] = row

    def format_sheet(self) -> str:
        """Return CSV of each sense's count and fraction among a lemma's answers in each group.

        Raises:
            InputError: No prediction has a sense.
        """
        rows = [
            {
                "lemma": name,
                "sense": sense,
                "gloss": lemma.glosses[sense],
                self.column: group,
                "count": count,
                "fraction": round(count / lemma.counts[group].total(), 6),
            }
            for name, lemma in sorted(self.lemmas.items())
            for group in lemma.groups
            for sense, count in lemma.counts[group].most_common()
        ]
        if not rows:
            raise InputError("--input has no row with a sense, so there is nothing to count.")
        stream = io.StringIO()
        sheets.write_sheet(stream, rows)
        # Only other characters than ASCII need the byte order mark, which hinders scripts.
        text = stream.getvalue()
        return text[1:] if text[1:].isascii() else text

    def render_page(self) -> str:
        """Return a self-contained page with each lemma's chart and concordance."""
        lemmas = sorted(self.lemmas.items())
        return "".join(render_template("summary.html", lemmas=lemmas, column=self.column))
