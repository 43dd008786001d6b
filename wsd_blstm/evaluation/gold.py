"""Read a key and answers in any format, and match each answer to its instance."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress

from prox.io.errors import InputError
from prox.io.paths import StrPath
from prox.io.tables import reader
from prox.io.tables.records import Rows
from prox.io.tables.source import open_input
from prox.text.normalization import parse_lemma
from prox.text.pos import split_lemma
from wsd_blstm.formats import keys, markup
from wsd_blstm.formats.instances import parse_xml_instances
from wsd_blstm.formats.keys import Answers, KeyRow
from wsd_blstm.formats.labels import LabelParser, LabelResolver
from wsd_blstm.formats.tables import get_name
from wsd_blstm.formats.targets import locate_target

logger = logging.getLogger(__name__)

GROUPINGS = ("dataset", "pos", "lemma")
UNKNOWN = "unknown"

_POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_SYNSET_TYPES = str.maketrans("12345", "nvars")
# A sense key's lemma and synset type, or a synset offset's part of speech.
_WORDNET_SENSE = re.compile(r"(?:(.+)%|.*\d{8}-?)([1-5](?=:)|[nvars]$).*")
_ALL_WORDS_ID = re.compile(r"(.+)\.d\d+\.s\d+\.t\d+")


class _LabelFile:
    """The rows of a key or of an answer file, in any format.

    Attributes:
        has_weights: Whether a sense may end in /weight.
        has_ids: False if each row's id is only its position.
    """

    has_weights = False
    has_ids = True

    def __init__(self, path: StrPath, encoding: str, key_ids: Container[str] = ()) -> None:
        with open_input(path, encoding) as file:
            self.name = file.name
            if markup.is_xml(file):
                self.rows = [
                    KeyRow(
                        number,
                        row.lemma,
                        row.id,
                        row.senses,
                        keys.hash_text(row.text),
                        str(row.start),
                    )
                    for number, row in parse_xml_instances(file, {})
                ]
            elif reader.is_table(file, "sense"):
                self.rows = list(self._parse_table(reader.parse_rows(file, ["sense"])))
            else:
                self.rows = keys.parse_lines(file, key_ids)
                self.has_weights = True
        if not any(row.senses for row in self.rows):
            raise InputError(
                f"{self.name} is empty, or has no sense. A table needs a `sense` column, and "
                "other files need lines of `lexelt id sense` or `id sense`, with spaces."
            )

    def _parse_table(self, records: Rows) -> Iterator[KeyRow]:
        label_parser = LabelParser()
        for position, (line_number, record) in enumerate(records, 1):
            location = f"{self.name}, line {line_number}"
            id_, lemma, text_id, start = (
                get_name(record, column, location) for column in ("id", "lemma", "text_id", "start")
            )
            text = record.get("text")
            with suppress(InputError):  # A key need not have texts, or locate its targets.
                text, offset, _ = locate_target(record, lemma, "none", location)
                start = str(offset)
            if text:
                text_id = keys.hash_text(str(text))
            senses = label_parser.parse_labels(record, location)
            inventory = []
            with suppress(KeyError, TypeError):  # Only `predict` lists a row's other senses.
                inventory = [*senses, *(str(item["sense"]) for item in record["alternatives"])]
            if not id_:
                self.has_ids = False
                id_ = str(position)
            yield KeyRow(line_number, lemma, id_, senses, text_id, start, inventory)


class Gold:
    """A key: lines in Senseval's or Raganato's format, or any labelled file.

    Args:
        path: The key file.
        encoding: The encoding to use unless the file has a byte order mark.

    Attributes:
        key: The gold senses by id. `read_answers` restores labels that a spreadsheet converted.

    Raises:
        InputError: If the file is malformed, has no sense, or repeats an id.
    """

    def __init__(self, path: StrPath, encoding: str = "utf-8") -> None:
        self._file = _LabelFile(path, encoding)
        rows = self._file.rows
        self.key = keys.build_key(rows, self._file.name, labelled=self._file.has_weights)
        self._rows = dict(zip(keys.list_unique_ids(rows), rows, strict=True))
        if len(self.key) < len(rows):
            logger.info("Ignoring the rows of the key that have no sense.")

    def read_answers(self, path: StrPath, encoding: str = "utf-8") -> tuple[Answers, int]:
        """Read answers, and match them to the key by id or, if a file has no ids, by text.

        Returns:
            The answers under the key's ids, and the number of answers that match no row.

        Raises:
            InputError: If no answer matches, an answer is for a different text than its row of the
                key, or a label is ambiguous.
        """
        answer_file = self._read_answer_file(path, encoding)
        matches = list(self._match_rows(answer_file))
        if not matches:
            raise InputError(
                f"No id in {answer_file.name} is in {self._file.name}. Is it the right key?"
            )
        resolver = self._create_resolver(matches)
        fractions = {sense for senses in self.key.values() for sense in senses if "/" in sense}
        answers: Answers = {}
        for id_, answer in reversed(matches):  # The first answer for an id counts.
            lexelt = self._rows[id_].lexelt
            if id_ in self.key:
                self.key[id_] = resolver.resolve_senses(lexelt, self.key[id_])
            # The end of a gold label such as 1/2 is not a weight.
            if answer_file.has_weights and fractions.isdisjoint(answer.senses):
                answers[id_] = keys.parse_weights(answer, answer_file.name)
            else:
                answers[id_] = dict.fromkeys(resolver.resolve_senses(lexelt, answer.senses), 1.0)
        return answers, len(answer_file.rows) - len(matches)

    def get_groups(self, by: str) -> dict[str, str]:
        """Return each id's group, where `by` is one of `GROUPINGS`."""
        return {id_: _get_group(self._rows[id_], by) or UNKNOWN for id_ in self.key}

    def _read_answer_file(self, path: StrPath, encoding: str) -> _LabelFile:
        """Try UTF-8 first, which `predict` writes whatever the key's encoding is."""
        ids = {row.id for row in self._file.rows}
        if encoding != "utf-8" and os.path.isfile(path):  # A pipe cannot be read twice.
            with suppress(InputError):
                return _LabelFile(path, "utf-8", ids)
            return _LabelFile(path, encoding, ids)
        return _LabelFile(path, "utf-8", ids)

    def _match_rows(self, answer_file: _LabelFile) -> Iterator[tuple[str, KeyRow]]:
        """Yield each answer that the key has a row for, after that row's id."""
        answers = answer_file.rows
        has_ids = answer_file.has_ids and self._file.has_ids
        if has_ids or not all(row.text_id for row in answers + self._file.rows):
            ids = [keys.find_key_id(self._rows, answer.lexelt, answer.id) for answer in answers]
        else:
            ids = self._match_by_text(answers)
        has_repeated_ids = len({answer.id for answer in answers}) < len(answers)
        text_ids = {row.text_id for row in self._file.rows if row.text_id}
        for id_, answer in zip(ids, answers, strict=True):
            row = self._rows.get(id_)
            # If ids start again in each lexelt, a conflict means that the key lacks the lexelt.
            if not row or (has_ids and has_repeated_ids and _has_conflict(answer, row)):
                continue
            # A row with an id may have been edited, but not given another row's text.
            is_swapped = answer.text_id in text_ids and answer.text_id != row.text_id
            if is_swapped or (not has_ids and _has_conflict(answer, row)):
                raise InputError(
                    f"{answer_file.name}, line {answer.line_number} does not answer "
                    f"{self._file.name}, line {row.line_number}: the text, lemma or target "
                    "differs. If the key was sorted or edited, predict from it again, or add an "
                    "id column to it."
                )
            yield id_, answer

    def _match_by_text(self, answers: list[KeyRow]) -> list[str]:
        """Pair answers with the key's ids, by ever shorter prefixes of their fingerprints."""
        ids = [""] * len(answers)
        unmatched = dict(self._rows)
        for length in (3, 2, 1, 0):
            queues = defaultdict(list)
            for id_, row in reversed(unmatched.items()):
                queues[_get_fingerprint(row)[:length]].append(id_)
            for index, answer in enumerate(answers):
                if not ids[index] and (queue := queues[_get_fingerprint(answer)[:length]]):
                    ids[index] = queue.pop()
                    del unmatched[ids[index]]
        return ids

    def _create_resolver(self, matches: list[tuple[str, KeyRow]]) -> LabelResolver:
        """Use the senses that the answers list in place of a dictionary."""
        inventories = defaultdict[str, set[str]](set)
        resolver = LabelResolver(inventories.__getitem__)
        for id_, row in [*self._rows.items(), *matches]:
            inventories[self._rows[id_].lexelt].update(row.inventory)
            resolver.add_senses(self._rows[id_].lexelt, row.senses)
        return resolver


def _get_fingerprint(row: KeyRow) -> tuple[str, ...]:
    return row.text_id, parse_lemma(row.lexelt)[0], row.start


def _has_conflict(answer: KeyRow, row: KeyRow) -> bool:
    """Compare the fields that both rows have. Equal texts may differ in spacing and offsets."""
    pairs = list(zip(_get_fingerprint(answer), _get_fingerprint(row), strict=True))
    if answer.text_id and row.text_id:
        pairs.pop()
    return any(first and second and first != second for first, second in pairs)


def _get_group(row: KeyRow, by: str) -> str | None:
    """Senseval-2's key and all-words keys give the lemma or its part of speech only in senses."""
    if by == "dataset":
        match = _ALL_WORDS_ID.fullmatch(row.id)
        return match and match[1]
    sense = next(filter(None, map(_WORDNET_SENSE.fullmatch, row.senses)), None)
    lemma, pos = sense.groups() if sense else (None, "")
    if by == "lemma":
        return row.lexelt or lemma
    return _POS_NAMES.get(split_lemma(row.lexelt)[1] or pos.translate(_SYNSET_TYPES))
