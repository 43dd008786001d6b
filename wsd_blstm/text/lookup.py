"""The dictionary lemmas that a written word or phrase can have."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from prox.dictionary.lexicon import Lexicon
from prox.text.normalization import normalize_spelling
from prox.text.phrase_matcher import CACHE_SIZE
from prox.text.pos import OTHER
from wsd_blstm.text.words import matches_case


class LemmaCandidate(NamedTuple):
    """A headword in one part of speech.

    Attributes:
        key: The headword's lookup key.
        headword: The headword as the dictionary spells it.
        pos: The part of speech, or "" if the dictionary states none.
        lemma: The headword with its part-of-speech suffix, such as "bank.n".
        name_rows: The lexicon rows of its senses that are proper names.
        has_common_sense: Whether it also has a sense that is not a proper name.
        common_count: The corpus count of the senses that are not proper names.
        name_count: The corpus count of `name_rows`.
    """

    key: str
    headword: str
    pos: str
    lemma: str
    name_rows: tuple[int, ...]
    has_common_sense: bool
    common_count: int
    name_count: int


class LemmaLookup:
    """Cached lookup of lemma candidates.

    Args:
        lexicon: The dictionary.
        is_table: Whether the dictionary is a table of chosen words. A table lists no irregular
            forms, and every entry in it is a target, whatever its part of speech.
    """

    def __init__(self, lexicon: Lexicon, is_table: bool) -> None:
        self.lexicon = lexicon
        self.is_table = is_table
        self.lemmatizer = lexicon.lemmatizer.adapt_to_table() if is_table else lexicon.lemmatizer
        self.stop_words = self.lemmatizer.stop_words
        self.match_phrases = self.lemmatizer.phrase_matcher.match_phrases
        self.find_candidates = lru_cache(CACHE_SIZE)(self._find_candidates)
        self._get_entries = lru_cache(CACHE_SIZE)(lambda key: list(self._read_entries(key)))

    def select_candidates(self, key: str, written: str) -> list[LemmaCandidate]:
        """Return a candidate for each part of speech of `key`, spelled as `written` if possible."""
        spelling = normalize_spelling(written)
        entries = sorted(
            self._get_entries(key),
            key=lambda entry: (
                normalize_spelling(entry.headword) != spelling,
                entry.headword[0] != written[0],
            ),
        )
        candidates: dict[str, LemmaCandidate] = {}
        for entry in entries:
            if matches_case(written, entry.headword, self.stop_words):
                candidates.setdefault(entry.pos, entry)
        return list(candidates.values())

    def _find_candidates(self, form: str, written: str) -> list[LemmaCandidate]:
        """Return the candidates of a word, whether it is inflected or not."""
        keys = self.lemmatizer.get_lemmas(form)
        return [candidate for key in keys for candidate in self.select_candidates(key, written)]

    def _read_entries(self, key: str) -> Iterator[LemmaCandidate]:
        """Yield a candidate for each spelling and part of speech of `key`."""
        lexicon = self.lexicon
        rows_by_entry = defaultdict(list)
        # The index of an unknown word selects no rows.
        for row in lexicon.get_leaf_rows(lexicon.get_word_index(key)):
            pos = lexicon.pos[row]
            if pos != OTHER or self.is_table:
                rows_by_entry[lexicon.get_spelling(row), pos.replace(OTHER, "")].append(row)
        for (headword, pos), rows in rows_by_entry.items():
            name_rows = tuple(filter(lexicon.is_name, rows))
            name_count = sum(map(lexicon.count.item, name_rows))
            yield LemmaCandidate(
                key=key,
                headword=headword,
                pos=pos,
                lemma=f"{headword}.{pos}" if pos else headword,
                name_rows=name_rows,
                has_common_sense=len(rows) > len(name_rows),
                common_count=sum(map(lexicon.count.item, rows)) - name_count,
                name_count=name_count,
            )
