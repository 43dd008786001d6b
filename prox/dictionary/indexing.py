"""Conversion of a `Dictionary`'s sense trees into a `Lexicon`'s tables."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from prox.dictionary.lexicon import PIVOT, SEPARATOR, Lexicon, Tag, format_sense_id
from prox.dictionary.model import Dictionary, Entry, Sense, Synset
from prox.io.columns import NONE, Integers, Lists, Strings
from prox.io.errors import InputError
from prox.text.languages import resolve_language
from prox.text.lemmatizer import Lemmatizer
from prox.text.normalization import normalize_lemma, split_words
from prox.text.occurrences import find_occurrences
from prox.text.pos import PARTS_OF_SPEECH

_ROW_WIDTH = 9
_NO_SYNSET = Synset()


@contextmanager
def pause_garbage_collection() -> Iterator[None]:
    """Disable the cycle collector, which doubles the time to create millions of small objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@pause_garbage_collection()
def build_lexicon(dictionary: Dictionary) -> Lexicon:
    """Number a dictionary's words, senses and synsets, and lemmatize its definitions.

    Raises:
        InputError: No entry has a sense, or two senses of a lemma have the same id.
    """
    tables = _TableBuilder()
    if dictionary.pivot:
        tables.add_dictionary(dictionary.pivot, PIVOT)
    word_pos, inflections, language, stop_words = tables.add_dictionary(dictionary, "")

    words = sorted(tables.word_numbers)
    word_indices = np.argsort([tables.word_numbers[word] for word in words]).astype(np.int32)
    ids, spellings, pos, counts, *integer_columns = (
        tables.cells[column::_ROW_WIDTH] for column in range(_ROW_WIDTH)
    )
    word_numbers, parent, number, sense_rank, synset_index = np.array(integer_columns, np.int32)
    senses = tables.synset_senses
    synset_by_name = (dictionary.pivot or dictionary).synsets
    names, offsets, members, instances = zip(
        *(synset_by_name.get(sense.synset, _NO_SYNSET) for sense in senses), strict=True
    )
    link_synsets, link_words, is_example = np.hstack(tables.word_links)
    gloss_words, example_words = (
        Lists.from_pairs(link_synsets[mask], word_indices[link_words[mask]], len(senses))
        for mask in (is_example == 0, is_example == 1)
    )
    indices = tables.synset_indices
    pack = Strings.from_strings
    return Lexicon(
        words=pack(words),
        word_pos=pack(map(word_pos.get, words, repeat(""))),
        given_ids=pack(ids),
        spellings=pack(spellings),
        pos=pack(pos),
        word=word_indices[word_numbers],
        parent=parent,
        number=number,
        sense_rank=sense_rank,
        count=_sum_subtrees(np.array(counts), parent),
        synset_index=synset_index,
        glosses=pack(sense.gloss for sense in senses),
        domains=pack(sense.domain for sense in senses),
        example_texts=pack(SEPARATOR.join(sense.examples) for sense in senses),
        synonym_texts=pack(
            SEPARATOR.join(lemmas or sense.synonyms)
            for lemmas, sense in zip(members, senses, strict=True)
        ),
        synset_names=pack(names),
        offsets=pack(offsets),
        instances=np.array(instances, np.int8),
        gloss_words=gloss_words,
        example_words=example_words,
        relations=Lists.from_lists(
            {indices[name]: None for name in sense.related if name in indices} for sense in senses
        ),
        about=pack([language, str(dictionary.skipped)]),
        inflections=pack(SEPARATOR.join([form, *inflections[form]]) for form in inflections),
        stop_words=pack(stop_words),
    )


def _sum_subtrees(counts: Integers, parent: Integers) -> Integers:
    """Add each row's count to those of its ancestors, one level at a time."""
    totals = counts.copy()
    while counts.any():
        counts = np.bincount(parent + 1, counts, len(parent) + 1)[1:].astype(np.int64)
        totals += counts
    return totals


class _TableBuilder:
    """Collects the rows and synsets of a pivot dictionary, if any, and then of the main one.

    Attributes:
        word_numbers: A provisional number for each word, in order of first occurrence.
        cells: The row table in row-major order. Its columns are id, spelling, part of speech,
            count, word number, parent, number, sense rank and synset index.
        synset_indices: The index of each `Sense.synset` and each sense id.
        synset_senses: The first sense of each synset, which supplies its text and relations.
        word_links: Arrays with three rows: a synset index, the number of a word in its text, and
            0 for a definition or 1 for an example.
    """

    def __init__(self) -> None:
        self.word_numbers: dict[str, int] = defaultdict(count().__next__)
        self.cells: list[Any] = []
        self.synset_senses: list[Sense] = []
        self.word_links: list[Any] = []
        self.synset_indices: dict[str, int] = {}

    def add_dictionary(self, dictionary: Dictionary, prefix: str) -> tuple[Any, ...]:
        """Add a dictionary's rows and lemmatize its text. `prefix` is prepended to its words.

        Returns:
            Each headword's parts of speech, the normalized inflections, the language and the
            stop words.
        """
        homographs = defaultdict(list)
        word_pos: dict[str, str] = defaultdict(str)
        for entry in dictionary.entries:
            if entry.senses and (word := normalize_lemma(entry.lemma)):
                homographs[word].append(entry)
                word_pos[word] += entry.pos or PARTS_OF_SPEECH
        if not homographs:
            raise InputError("The dictionary has no entry with a sense.")
        senses = self._add_rows(homographs, prefix)

        inflections: dict[str, list[str]] = defaultdict(list)
        for form, lemmas in dictionary.inflections.items():
            inflections[normalize_lemma(form)] += map(normalize_lemma, lemmas)
        language = resolve_language(dictionary.language)
        stop_words = split_words(" ".join(dictionary.stop_words))
        lemmatizer = Lemmatizer(sorted(homographs), word_pos.get, inflections, language, stop_words)
        groups: list[Sequence[str]] = [(sense.gloss, *sense.synonyms) for sense in senses.values()]
        groups += [sense.examples for sense in senses.values()]
        text_indices, word_numbers = find_occurrences(
            chain.from_iterable(groups), lemmatizer, lambda word: self.word_numbers[prefix + word]
        )
        group_indices = np.repeat(np.arange(len(groups)), list(map(len, groups)))[text_indices]
        is_example, sense_indices = np.divmod(group_indices, len(senses))
        synsets = np.array(list(senses))[sense_indices]
        self.word_links.append([synsets, word_numbers, is_example])
        return word_pos, inflections, language, stop_words

    def _add_rows(self, homographs: Mapping[str, list[Entry]], prefix: str) -> dict[int, Sense]:
        """Add each word's entries in preorder, and return the first sense of each synset index."""
        cells = self.cells
        synset_indices = self.synset_indices
        first_senses: dict[int, Sense] = {}

        def add_senses(senses: Sequence[Sense], tag: Tag) -> None:
            """Add `senses` as the children of the last row, whose tag is `tag`."""
            parent = len(cells) // _ROW_WIDTH - 1
            for number, sense in enumerate(senses, start=1):
                synset = synset_indices.get(sense.synset, len(self.synset_senses))
                if synset == len(self.synset_senses):
                    self.synset_senses.append(sense)
                    if sense.synset:
                        synset_indices[sense.synset] = synset
                first_senses.setdefault(synset, sense)
                sense_id = sense.id or format_sense_id(word, (*tag, number))
                synset_indices.setdefault(sense_id, synset)
                rank = len(leaf_ids)
                cells.extend(
                    (sense.id, "", pos, sense.count, word_number, parent, number, rank, synset)
                )
                if sense.subsenses:
                    add_senses(sense.subsenses, (*tag, number))  # noqa: F821
                elif sense_id in leaf_ids:
                    raise InputError(f"Two senses of {word!r} have the id {sense_id!r}.")
                else:
                    leaf_ids.add(sense_id)

        for word in sorted(homographs):
            word_number = self.word_numbers[prefix + word]
            ids_by_lemma: dict[object, set[str]] = {}
            for number, entry in enumerate(homographs[word]):
                pos = entry.pos
                spelling = "" if entry.lemma == word else entry.lemma
                leaf_ids = ids_by_lemma.setdefault((spelling, pos), set())
                cells.extend(("", spelling, pos, 0, word_number, NONE, number, 0, NONE))
                add_senses(entry.senses, (number,))
        del add_senses  # Its reference cycle would keep every sense alive.
        return first_senses
