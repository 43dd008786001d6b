"""The output formats of `predict`. A new format is a function and an entry in `WRITERS`."""

import json
import re
import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import batched, count
from typing import NamedTuple, TextIO

from prox.io.files import JsonObject
from wsd_blstm.formats import keys, sheets
from wsd_blstm.formats.conllu import ConlluDocument
from wsd_blstm.formats.templates import render_template
from wsd_blstm.formats.text_table import format_table
from wsd_blstm.types import Occurrence

LOW_CONFIDENCE = 0.5
"""The HTML page highlights a word whose best sense has a lower probability."""
_CSV_COLUMNS = (
    "file id left word right lemma sense probability gloss synset offset start end alternatives "
    "supersense has_evidence abstained"
)
OUTPUT_FIELDS = f"{_CSV_COLUMNS} row text_id cues error backoff spans".split()
_TABLE_CHUNK_ROWS = 200
_CONTROL_CHARACTERS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_encode_json = json.JSONEncoder(ensure_ascii=False).encode


class LabelledTarget(NamedTuple):
    """One row of output.

    Attributes:
        id: The input row's id, or the target's location in running text.
        start: The target's offset in the `LabelledText`, which `occurrence.start` need not be.
        occurrence: The prediction.
        extra_fields: Such as `file`, `left`, `right`, and columns copied from the input.
    """

    id: str
    start: int
    occurrence: Occurrence
    extra_fields: JsonObject

    def to_dict(self) -> JsonObject:
        return {"id": self.id} | self.occurrence.to_dict() | self.extra_fields


class LabelledText(NamedTuple):
    """A text with the predictions for its targets, and the file and document that it is from."""

    text: str
    targets: list[LabelledTarget]
    file: str | None = None
    conllu: ConlluDocument | None = None


def _iterate_targets(texts: Iterable[LabelledText]) -> Iterator[LabelledTarget]:
    return (target for text in texts for target in text.targets)


def write_jsonl(texts: Iterable[LabelledText], stream: TextIO) -> None:
    """Write one JSON object for each target."""
    stream.writelines(_encode_json(target.to_dict()) + "\n" for target in _iterate_targets(texts))


def write_senseval(texts: Iterable[LabelledText], stream: TextIO) -> None:
    """Write `lexelt id sense` lines."""
    for id_, _, occurrence, _ in _iterate_targets(texts):
        stream.write(keys.format_senseval_answer(occurrence.lemma, id_, occurrence.sense))


def write_raganato(texts: Iterable[LabelledText], stream: TextIO) -> None:
    """Write `id sense` lines."""
    for id_, _, occurrence, _ in _iterate_targets(texts):
        stream.write(keys.format_raganato_answer(id_, occurrence.sense))


def write_conllu(texts: Iterable[LabelledText], stream: TextIO) -> None:
    """Write CoNLL-U input back, with each target's sense in its MISC column."""
    for text in texts:
        assert text.conllu
        senses = {target.id: target.occurrence.sense for target in text.targets}
        stream.writelines(text.conllu.format_lines(senses))


def write_csv(texts: Iterable[LabelledText], stream: TextIO) -> None:
    """Write a concordance for a spreadsheet: each word between its left and right contexts."""

    def build_row(row_number: int, target: LabelledTarget) -> JsonObject:
        fields = target.to_dict()
        columns = [name for name in _CSV_COLUMNS.split() if name != "file" or name in fields]
        row = {"row": row_number} | {name: fields.get(name) for name in columns}
        row["alternatives"] = sheets.format_alternatives(target.occurrence.alternatives)
        row["cues"] = " ".join(cue.word for cue in target.occurrence.cues)
        return row | target.extra_fields

    sheets.write_sheet(stream, map(build_row, count(1), _iterate_targets(texts)))


def write_table(texts: Iterable[LabelledText], stream: TextIO) -> None:
    """Write aligned columns for a person to read, with glosses shortened to fit the terminal."""
    for targets in batched(_iterate_targets(texts), _TABLE_CHUNK_ROWS, strict=False):
        rows = [_list_table_cells(target.occurrence) for target in targets]
        header = [
            "word",
            "sense",
            "gloss",
            "probability",
            "cues" if any(row[4] for row in rows) else "",
        ]
        widths = [max(map(len, column)) + 2 for column in zip(header, *rows, strict=True)]
        gloss_width = max(24, shutil.get_terminal_size((120, 0)).columns - sum(widths) + widths[2])
        for row in rows:
            row[2] = textwrap.shorten(row[2], gloss_width, placeholder="…")
        print(format_table(header, rows), file=stream)


def _list_table_cells(occurrence: Occurrence) -> list[str]:
    sense = occurrence.sense or ("(abstained)" if occurrence.abstained else "(unknown lemma)")
    probability = "" if occurrence.probability is None else f"{occurrence.probability:.2f}"
    if occurrence.ranking[1:] and not occurrence.has_evidence:
        probability += " (prior)"
    cues = " ".join(cue.word for cue in occurrence.cues)
    cells = occurrence.word, sense, occurrence.gloss or "", probability, cues
    return [_CONTROL_CHARACTERS.sub(" ", str(cell)) for cell in cells]


def write_html(texts: Iterable[LabelledText], stream: TextIO) -> None:
    """Write one page without scripts: the text, and each word's senses on hover or focus."""
    stream.writelines(
        render_template("page.html", texts=texts, split=_split_text, threshold=LOW_CONFIDENCE)
    )


def _split_text(labelled: LabelledText) -> Iterator[tuple[str, Occurrence | None]]:
    """Yield the text in segments, each with its prediction if it is a target."""
    offset = 0
    for _, start, occurrence, _ in sorted(labelled.targets, key=lambda target: target.start):
        yield labelled.text[offset:start], None
        yield occurrence.word, occurrence
        offset = max(offset, start + len(occurrence.word))
    yield labelled.text[offset:], None


WRITERS: dict[str, Callable[..., None]] = {
    "jsonl": write_jsonl,
    "table": write_table,
    "csv": write_csv,
    "html": write_html,
    "conllu": write_conllu,
    "senseval": write_senseval,
    "raganato": write_raganato,
}
