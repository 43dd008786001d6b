"""A dictionary as flat tables, with lemmatized definitions: the input of every system."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from prox.dictionary.model import SUPERSENSES
from prox.io import cache
from prox.io.arrays import Arrays
from prox.io.columns import NONE, Index, Integers, Lists, Strings
from prox.io.errors import InputError
from prox.io.paths import StrPath
from prox.text.lemmatizer import Lemmatizer
from prox.text.normalization import compose_accents, normalize_lemma, normalize_spelling
from prox.text.pos import parse_pos, split_lemma

Tag = tuple[int, ...]

SEPARATOR = "\x1f"
"""Separates the items of one string, such as a synset's examples."""

PIVOT = "\x01"
"""The prefix of a pivot dictionary's words. It sorts them first, and no text can contain it."""

MAX_TABLE_ROWS = 10_000
"""See `Lexicon.is_full_dictionary`."""


class CacheKey(NamedTuple):
    """The arguments of `cache.load_or_build` under which a lexicon is stored."""

    name: str
    version: str
    directory: StrPath | None


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Three tables of words, rows and synsets. Each column is one array.

    A *word* is a headword, or any other content word of a definition or example.
    A *row* is one of the Prox paper's Δ-nodes: an entry, a sense or a sub-sense. A word's rows are
    adjacent, and each parent precedes its children. A *leaf* is a row without sub-senses.
    A *synset* is a definition. In a wordnet several rows share it, and elsewhere it has one row.

    A pivot dictionary's words and rows come before all others.
    """

    # Indexed by word.
    words: Strings  # Keys from `normalize_lemma`.
    word_pos: Strings  # Such as "nv". Empty for a word that has no entry.

    # Indexed by row.
    given_ids: Strings  # Empty if the id is made from the word and the tag.
    spellings: Strings  # An entry's lemma. Empty for a sense, or if it equals the word.
    pos: Strings  # Empty if the dictionary states none.
    word: Integers
    parent: Integers  # NONE for an entry.
    number: Integers  # The last integer of the tag.
    sense_rank: Integers  # The number of earlier leaves with the same lemma and part of speech.
    count: Integers  # Corpus occurrences, including those of sub-senses.
    synset_index: Integers  # NONE for an entry.

    # Indexed by synset.
    glosses: Strings
    domains: Strings
    example_texts: Strings
    synonym_texts: Strings
    synset_names: Strings  # Empty unless the dictionary is a wordnet.
    offsets: Strings
    instances: Integers  # 1 if `Synset.is_instance`.
    gloss_words: Lists  # Word indices.
    example_words: Lists  # Word indices.
    relations: Lists  # Synset indices.

    about: Strings  # `Dictionary.language` and `Dictionary.skipped`.
    inflections: Strings  # Each item is a form followed by its lemmas.
    stop_words: Strings

    origin: CacheKey | None = field(default=None, kw_only=True)

    def arrays(self) -> Arrays:
        """Return every column's array by name, for `from_arrays`."""
        columns = {name: getattr(self, name) for name in _COLUMN_TYPES}
        return {name: getattr(column, "array", column) for name, column in columns.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], origin: CacheKey | None = None) -> Self:
        """Validate and wrap the result of `arrays`, without copying it.

        Args:
            arrays: They may be memory-mapped.
            origin: The cache entry that they come from, if any.

        Raises:
            InputError: An array is missing, or has the wrong type, length or values.
        """
        columns: dict[str, Any] = {}
        for name, column_type in _COLUMN_TYPES.items():
            if name not in arrays:
                raise _create_error(name, "is missing")
            array = np.asarray(arrays[name])
            expected_type = np.uint8 if column_type is Strings else np.signedinteger
            if array.ndim != 1 or not np.issubdtype(array.dtype, expected_type):
                raise _create_error(name, f"has type {array.dtype} and shape {array.shape}")
            columns[name] = array if column_type is Integers else column_type(array)
        lexicon = cls(**columns, origin=origin)
        lexicon._validate_columns()
        return lexicon

    def _validate_columns(self) -> None:
        word_count = len(self.words)
        row_count = len(self.word)
        synset_count = len(self.glosses)
        lengths = [word_count] * 2 + [row_count] * 9 + [synset_count] * 10 + [2]
        for name, expected in zip(_COLUMN_TYPES, lengths, strict=False):
            if (length := len(getattr(self, name))) != expected:
                raise _create_error(name, f"has length {length}, expected {expected}")
        is_entry = self.parent == NONE
        bounds: Any = {
            "word": (np.append(0, self.word[:-1]), word_count),
            "count": (0, np.inf),
            "parent": (NONE, np.arange(row_count)),
            "synset_index": (np.where(is_entry, NONE, 0), np.where(is_entry, 0, synset_count)),
            "gloss_words": (NONE, word_count),
            "example_words": (NONE, word_count),
            "relations": (NONE, synset_count),
        }
        for name, (start, stop) in bounds.items():
            values = self.arrays()[name]
            if (is_invalid := (values < start) | (values >= stop)).any():
                index = is_invalid.argmax()
                raise _create_error(name, f"has the invalid value {values[index]} at index {index}")

    def __reduce__(self) -> tuple[object, ...]:
        return self.from_arrays, (self.arrays(), self.origin)

    def load_or_build(self, name: str, version: str, build: Callable[[], Arrays]) -> Arrays:
        """Return arrays derived from this lexicon, which are cached if the lexicon is.

        Args:
            name: Distinguishes the entry from others that derive from this lexicon.
            version: Covers the code and inputs of `build`, other than the lexicon.
            build: Computes the arrays.
        """
        if not (key := self.origin):
            return build()
        return cache.load_or_build(key.name + name, key.version + version, build, key.directory)

    @property
    def language(self) -> str:
        """The code of the headwords' language."""
        return self.about[0]

    @property
    def skipped(self) -> int:
        """The number of articles or lines in the source that gave no entry."""
        return int(self.about[1])

    @property
    def is_full_dictionary(self) -> bool:
        """Whether the headwords cover a language, as opposed to a table of selected words.

        The rows of a graft's base count, because its words are headwords. A pivot's do not.
        """
        return len(self.word) - self.pivot_row_count > MAX_TABLE_ROWS

    # Words

    @cached_property
    def lemmatizer(self) -> Lemmatizer:
        """Finds this dictionary's lemmas in text."""
        inflections = {form: lemmas for form, *lemmas in map(_split_items, self.inflections)}
        return Lemmatizer(
            sorted(self._word_list),
            self._get_pos,
            inflections,
            self.language,
            list(self.stop_words),
        )

    @cached_property
    def _word_list(self) -> list[str]:
        return list(self.words)

    @cached_property
    def _word_indices(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self._word_list)}

    @cached_property
    def pivot_word_count(self) -> int:
        """The number of words that belong to a pivot dictionary."""
        return bisect_left(self._word_list, "\x02")  # the character after PIVOT

    @property
    def has_pivot(self) -> bool:
        """Whether a dictionary in another language defines the senses."""
        return self.pivot_word_count > 0

    def get_word_index(self, word: str) -> int:
        """Return the index of a normalized word, or NONE."""
        return self._word_indices.get(word, NONE)

    def _get_pos(self, word: str) -> str:
        index = self.get_word_index(word)
        return "" if index == NONE else self.word_pos[index]

    def find(self, lemma: str, pos: str | None = None) -> list[int]:
        """Return the leaf rows of a lemma, in the dictionary's order.

        Letter case matters only between spellings that use the same sense id, as "Turkey" and
        "turkey" may.

        Args:
            lemma: An uninflected word or phrase. It may end in a part of speech: "bank.n".
            pos: Restricts the result to one part of speech, and overrides the suffix.
        """
        word = self.get_word_index(normalize_lemma(lemma))
        rows = [] if word == NONE else self.get_leaf_rows(word, pos and parse_pos(pos))
        spellings = {row: self.get_spelling(row) for row in rows}
        headword, suffix = split_lemma(lemma)
        if not suffix and len(set(spellings.values())) < 2:
            return rows
        key = normalize_spelling(lemma)
        matches = [row for row in rows if normalize_spelling(spellings[row]) == key]
        if suffix and not matches:  # "many.a" is the adjective "many", not the phrase "many a".
            return self.find(headword, pos or suffix) or rows
        rows = matches or rows
        if rows and self._is_in_wordnet(rows[0]):  # In a wordnet, "no." is not a typo for "no".
            has_period = lemma.endswith(".")
            rows = [row for row in rows if spellings[row].endswith(".") == has_period] or rows
        if len({(self.ids[row], self.pos[row]) for row in rows}) == len(rows):
            return rows
        for spelling in compose_accents(lemma), lemma.lower(), spellings[rows[0]]:
            if matches := [row for row in rows if spellings[row] == spelling]:
                break
        return matches

    # Rows

    @property
    def ids(self) -> SenseIds:
        """The id of each row."""
        return SenseIds(self)

    @cached_property
    def _row_offsets(self) -> Integers:
        """The first row of each word, followed by the number of rows."""
        return np.bincount(self.word + 1, minlength=len(self.words) + 1).cumsum()

    @cached_property
    def is_leaf(self) -> NDArray[np.bool_]:
        """Whether each row has no sub-senses."""
        return np.append(self.parent[1:] != np.arange(len(self.parent) - 1), True)

    @property
    def pivot_row_count(self) -> int:
        """The number of rows that belong to a pivot dictionary."""
        return int(self._row_offsets[self.pivot_word_count])

    def get_word_rows(self, word: int) -> range:
        """Return all the rows of a word index."""
        return range(self._row_offsets[word], self._row_offsets[word + 1])

    def get_leaf_rows(self, word: int, pos: str | None = None) -> list[int]:
        """Return the leaf rows of a word index whose part of speech is `pos` or unstated."""
        return [
            row
            for row in self.get_word_rows(word)
            if self.is_leaf[row] and (not pos or self.pos[row] in (pos, ""))
        ]

    def list_sense_rows(self) -> Integers:
        """Return all leaf rows, except a pivot dictionary's."""
        return self.pivot_row_count + np.flatnonzero(self.is_leaf[self.pivot_row_count :])

    def list_sense_ids(self) -> list[str]:
        """Return the id of each row in `list_sense_rows`."""
        given_ids = list(self.given_ids)
        return [given_ids[row] or self.ids[row] for row in self.list_sense_rows().tolist()]

    def get_lineage(self, row: int) -> list[int]:
        """Return the rows from the entry down to `row`."""
        return [] if row == NONE else [*self.get_lineage(int(self.parent[row])), row]

    def get_tag(self, row: int) -> Tag:
        """Return the paper's tag: the homograph number, then the sense number at each level."""
        return tuple(int(self.number[ancestor]) for ancestor in self.get_lineage(row))

    def get_spelling(self, row: int) -> str:
        """Return a row's lemma as the dictionary writes it."""
        return self.spellings[self.get_lineage(row)[0]] or self._word_list[self.word[row]]

    def get_gloss(self, row: int) -> str:
        """Return the definitions of a row's ancestors and of the row, or else its first child's."""
        synsets = self.synset_index[self.get_lineage(row)[1:]]
        text = " ".join(filter(None, (self.glosses[synset] for synset in synsets)))
        return text if text or self.is_leaf[row] else self.get_gloss(row + 1)

    def get_synset_ids(self, row: int) -> dict[str, str]:
        """Return a wordnet sense's `Synset.name` as "synset", and its "offset" if it has one."""
        synset = self.synset_index[row]
        ids = {"synset": self.synset_names[synset], "offset": self.offsets[synset]}
        return {kind: value for kind, value in ids.items() if value}

    def get_supersense(self, row: int) -> str:
        """Return a wordnet sense's lexicographer file, such as "noun.object", or else ""."""
        domain = self.domains[self.synset_index[row]]
        return SUPERSENSES.get(domain, "") if self._is_in_wordnet(row) else ""

    def is_name(self, row: int) -> bool:
        """Return whether a wordnet writes this sense's lemma only with a capital letter."""
        if not self._is_in_wordnet(row):
            return False
        lemma = self.get_spelling(row)
        synonyms = self.synonym_texts[self.synset_index[row]]
        if (lemma + synonyms).islower():  # the usual case, which needs no normalization
            return False
        key = normalize_spelling(lemma)
        spellings = [word for word in _split_items(synonyms) if normalize_spelling(word) == key]
        return all(word[:1].isupper() for word in spellings or [lemma])

    def is_instance(self, row: int) -> bool:
        """Return whether the sense denotes an individual, such as Paris, rather than a class."""
        return self._is_in_wordnet(row) and bool(self.instances[self.synset_index[row]])

    def _is_in_wordnet(self, row: int) -> bool:
        return bool(self.synset_names[self.synset_index[row]])

    # Synsets

    def get_synonyms(self, synset: int) -> list[str]:
        """Return a synset's members in their original letter case, or its listed synonyms."""
        return _split_items(self.synonym_texts[synset])

    def get_examples(self, synset: int) -> list[str]:
        """Return a synset's example sentences."""
        return _split_items(self.example_texts[synset])

    def get_related_synsets(self, synset: int) -> Integers:
        """Return the indices of the synsets that the dictionary links this one to."""
        return self.relations[synset]

    @cached_property
    def _synset_rows(self) -> Lists:
        rows = self.pivot_row_count + np.flatnonzero(self.parent[self.pivot_row_count :] != NONE)
        return Lists.from_pairs(self.synset_index[rows], rows, len(self.glosses))

    def get_synset_rows(self, synset: int) -> list[int]:
        """Return the rows of a synset, except a pivot dictionary's."""
        return self._synset_rows[synset].tolist()


_COLUMN_TYPES: Any = {column.name: column.type for column in fields(Lexicon) if not column.kw_only}


@dataclass(frozen=True)
class SenseIds:
    """Each row's id: the one that the dictionary gives, or else the result of `format_sense_id`."""

    lexicon: Lexicon

    def __getitem__(self, row: Index) -> str:
        lexicon = self.lexicon
        return lexicon.given_ids[row] or format_sense_id(
            lexicon.words[lexicon.word[row]], lexicon.get_tag(int(row))
        )

    def __iter__(self) -> Iterator[str]:
        return (sense_id or self[row] for row, sense_id in enumerate(self.lexicon.given_ids))


def format_sense_id(word: str, tag: Tag) -> str:
    """Return the default id of a sense, such as "tooth.0.4.1"."""
    return ".".join((word.replace(" ", "_"), *map(str, tag)))


def _create_error(array_name: str, problem: str) -> InputError:
    return InputError(
        f"Invalid lexicon: array {array_name!r} {problem}. Restore the saved model, or retrain it."
    )


def _split_items(text: str) -> list[str]:
    return text.split(SEPARATOR) if text else []
