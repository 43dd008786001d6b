"""Keys, answer files and sense maps in the line formats of Senseval and of Raganato et al."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from prox.io.errors import InputError
from prox.io.files import hash_string
from prox.io.paths import StrPath
from prox.io.tables import normalize_label
from prox.io.tables.source import (
    InputFile,
    get_source_name,
    open_input,
)
from prox.text.normalization import compose_accents

Key = dict[str, tuple[str, ...]]
"""The gold senses by instance id."""

Answers = dict[str, dict[str, float]]
"""The weight of each answered sense, by instance id."""

_WEIGHTED_SENSE = re.compile(r"(.+)/([-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d++)?)(%?)")
# A comment, an invisible character, or a backspace, as in two lines of the Spanish key.
_IGNORED = re.compile(r"!!.*|[\u200b\u200e\u200f\u2060\ufeff]|.\x08")
# A line that starts with an all-words id, or whose second field is a sense key or a synset.
_ALL_WORDS_LINE = re.compile(
    r"\S*d\d+\.s\d+\.t\d+ |\S+ (?:\S+%\d|(?:bn:|wn:|[\w-]+-)?\d{8}-?[nvars]\b)|\S+(?: \S+)?$"
)
_DIGIT = re.compile(r"\d")
_SAMPLE_SIZE = 1000


class KeyRow(NamedTuple):
    """A row of a key or of an answer file. Fields that the file lacks are empty."""

    line_number: int
    lexelt: str
    id: str
    senses: Sequence[str]
    text_id: str = ""
    start: str = ""
    inventory: Sequence[str] = ()  # Every sense of the lemma.


def read_key(path: StrPath, encoding: str = "utf-8") -> Key:
    """Read a key of `lexelt id sense...` or `id sense...` lines.

    Raises:
        InputError: If the key is empty, or a line has no sense or repeats an id.
    """
    return build_key(read_answer_lines(path, encoding), get_source_name(path))


def read_answer_lines(path: StrPath, encoding: str = "utf-8") -> list[KeyRow]:
    """Read the lines of a key or of an answer file. See `parse_lines`."""
    with open_input(path, encoding) as file:
        return parse_lines(file)


def parse_lines(file: InputFile, ids: Container[str] = ()) -> list[KeyRow]:
    """Parse lines of `lexelt id sense...`, or of the all-words form `id sense...`.

    Args:
        file: An open file.
        ids: The key's ids, if known, which show which field holds the id.

    Raises:
        InputError: If a line has too few fields, or a key starts with a title.
    """
    lines = list(_split_lines(file))
    is_all_words = _is_all_words([fields for _, fields in lines[:_SAMPLE_SIZE]], ids)
    rows = []
    for line_number, fields in lines:
        if is_all_words:
            fields.insert(0, "")
        elif len(fields) < 2:
            raise InputError(f"{file.name}, line {line_number}: expected `lexelt id sense`.")
        rows.append(KeyRow(line_number, fields[0], fields[1], fields[2:]))
    # A title would count as an instance that nobody answered.
    if len(rows) > 3 and [row for row in rows if not _DIGIT.search(row.id)] == rows[:1] and not ids:
        raise InputError(
            f"{file.name}, line {rows[0].line_number}: start a title or header with '# '."
        )
    return rows


def _is_all_words(lines: list[list[str]], ids: Container[str]) -> bool:
    """Return whether the id is the first field of `lines`, rather than the second."""
    id_columns = Counter(
        column for fields in lines for column, field in enumerate(fields) if field in ids
    )
    if id_columns[0] != id_columns[1]:
        return id_columns[0] > id_columns[1]
    if 2 in map(len, lines) and len({fields[0] for fields in lines}) == len(lines):
        return True
    return 2 * len(list(filter(_ALL_WORDS_LINE.match, map(" ".join, lines)))) > len(lines)


def _split_lines(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the fields of each line that is not blank or a comment."""
    for line_number, line in file.enumerate_lines():
        fields = _IGNORED.sub("", normalize_label(line)).split()
        if fields and fields[0] != "#":
            yield line_number, fields


def build_key(rows: Sequence[KeyRow], name: str, labelled: bool = True) -> Key:
    """Return the key that `rows` form. Unless `labelled`, rows without a sense are omitted."""
    key: Key = {}
    for id_, row in zip(list_unique_ids(rows), rows, strict=True):
        if not (row.senses or labelled):
            continue
        if id_ in key or not row.senses:
            raise InputError(
                f"{name}, line {row.line_number}: {row.id:.60} "
                f"{'is repeated' if row.senses else 'has no sense'}. "
                "Write one line of `lexelt id sense...` or `id sense...` for each instance."
            )
        key[id_] = tuple(row.senses)
    if not key:
        raise InputError(f"{name} is empty. A key has lines of `lexelt id sense`.")
    return key


def list_unique_ids(rows: Sequence[KeyRow]) -> list[str]:
    """Return the ids, after their lexelts if they start again in each lexelt (the Korean task)."""
    ids = [row.id for row in rows]
    qualified_ids = [_qualify_id(row.lexelt, row.id) for row in rows]
    return qualified_ids if len(set(qualified_ids)) > len(set(ids)) else ids


def find_key_id(key: Container[str], lexelt: str, id_: str) -> str:
    """Return the id that `list_unique_ids` gave an instance in `key`."""
    return id_ if id_ in key else _qualify_id(lexelt, id_)


def _qualify_id(lexelt: str, id_: str) -> str:
    return f"{'_'.join(lexelt.lower().split())} {id_}"


def normalize_sense(sense: str) -> str:
    """Respell a satellite adjective's sense key with `%3`, as some corpora do, instead of `%5`."""
    return sense.replace("%5:", "%3:")


def parse_weights(row: KeyRow, name: str) -> dict[str, float]:
    """Split each `sense/weight` of `row`. If a weight is missing, all weights are 1.

    Raises:
        InputError: If a weight is negative or infinite.
    """
    matches = list(map(_WEIGHTED_SENSE.fullmatch, row.senses))
    weights: dict[str, float] = {}
    for field, match in zip(row.senses, matches, strict=True):
        sense, number, percent = match.groups() if match else (field, "1", "")
        weight = float(number.replace(",", ".")) / (100 if percent else 1)
        if not 0 <= weight < 1e300:
            raise InputError(
                f"{name}, line {row.line_number}: the weight in {field} must be finite and >= 0."
            )
        weights[sense] = weights.get(sense, 0.0) + (weight if all(matches) else 1.0)
    return weights


def read_sensemap(path: StrPath, encoding: str = "utf-8") -> dict[str, str]:
    """Read lines of `sense [branching parent]...`, and map each sense to its topmost ancestor.

    Raises:
        InputError: If a line has a branching factor without a parent.
    """
    ancestors = {}
    with open_input(path, encoding) as file:
        for line_number, fields in _split_lines(file):
            if len(fields) % 2 == 0:
                raise InputError(
                    f"{file.name}, line {line_number}: expected `sense [count parent]...`."
                )
            ancestors[fields[0]] = fields[-1]
    for sense in ancestors:
        descendants = set()
        while sense in ancestors and sense not in descendants:
            descendants.add(sense)
            sense = ancestors[sense]
        ancestors.update(dict.fromkeys(descendants, sense))
    return ancestors


def format_senseval_answer(lexelt: str, id_: str, sense: str | None) -> str:
    """Return a Senseval answer line. If `sense` is None, the line has only a comment."""
    lexelt = "_".join(lexelt.split())
    _check_fields(lexelt, id_, sense)
    if sense is None:
        return f"{lexelt} {id_} !! unknown lemma\n"
    return f"{lexelt} {id_} {sense}{'/1' if _WEIGHTED_SENSE.fullmatch(sense) else ''}\n"


def format_raganato_answer(id_: str, sense: str | None) -> str:
    """Return a line for Raganato's scorer, which has no comments, or "" if `sense` is None."""
    _check_fields(id_, sense)
    return "" if sense is None else f"{id_} {sense}\n"


def _check_fields(*fields: str | None) -> None:
    for field in filter(None, fields):
        if len(field.split()) != 1 or "!!" in field:
            raise InputError(f"{field!r} cannot go in an answer line. Use --format=jsonl.")


def hash_text(text: str) -> str:
    """Return a short hash of `text` that does not depend on its spacing."""
    return hash_string(" ".join(compose_accents(text).split()))[:12]
