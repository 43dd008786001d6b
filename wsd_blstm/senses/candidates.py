"""The candidate senses of a target: those in the training data, and those in the dictionary."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from prox.dictionary.lexicon import Lexicon
from prox.text.normalization import compose_accents
from wsd_blstm.senses.inventory import Inventory, get_lemma_key
from wsd_blstm.types import Instance, SensePrediction

_CACHE_SIZE = 2**16


class LemmaSenses(NamedTuple):
    """An *entry*: the candidate senses of one lemma.

    Attributes:
        lemma: The lemma.
        lemma_id: Its id in the inventory, or -1.
        senses: The inventory's senses in its order, followed by the dictionary's other senses.
        rows: Each sense's row in the lexicon, or -1.
        counts: Each sense's number of training examples.
    """

    lemma: str
    lemma_id: int
    senses: list[str]
    rows: list[int]
    counts: list[int]


type WeightedEntry = tuple[LemmaSenses, float]
"""The entry of a lemma that a target may have, with the prior weight of that lemma."""


class Candidates:
    """Looks up candidate senses, and caches them by lemma.

    Args:
        inventory: The senses of the training data.
        lexicon: The dictionary, if there is one.
        include_unseen: Whether senses without training examples are candidates. If not, the
            dictionary only supplies the rows of the inventory's senses.
    """

    def __init__(self, inventory: Inventory, lexicon: Lexicon | None, include_unseen: bool) -> None:
        self.inventory = inventory
        self.lexicon = lexicon
        self.include_unseen = include_unseen
        self.get_entry = lru_cache(_CACHE_SIZE)(self._build_entry)
        self.get_gloss = lru_cache(_CACHE_SIZE)(self._read_gloss)
        self.find_lemma_entries = lru_cache(_CACHE_SIZE)(self._find_lemma_entries)

    @cached_property
    def all_senses(self) -> set[str]:
        """Every sense that can be a candidate."""
        unseen = self.lexicon.list_sense_ids() if self.lexicon and self.include_unseen else []
        return set(unseen).union(*self.inventory.senses)

    def find_entries(self, instance: Instance) -> list[WeightedEntry]:
        """Return the entries of those of the instance's possible lemmas that are known."""
        entries: dict[str, WeightedEntry] = {}
        for lemma, weight in [(instance.lemma, 1.0), *instance.lemma_alternatives]:
            for entry, pos_weight in self.find_lemma_entries(lemma):
                entries.setdefault(entry.lemma, (entry, weight * pos_weight))
        return list(entries.values())

    def rank_senses(
        self, entries: list[WeightedEntry], scores: Iterator[float], is_name: bool, grain: str
    ) -> list[SensePrediction]:
        """Merge the senses of a target's entries into one distribution, best first.

        Args:
            entries: The result of `find_entries`.
            scores: Unnormalized probabilities. One is consumed for each sense of each entry.
            is_name: Keep only the senses that the dictionary lists as names, if there are any.
            grain: With "supersense", the senses of one lexicographer file are merged too.
        """
        lexicon = self.lexicon
        scored = [
            (row, sense, entry.lemma, weight * next(scores))
            for entry, weight in entries
            for row, sense in zip(entry.rows, entry.senses, strict=True)
        ]
        if is_name and lexicon:
            scored = [
                item for item in scored if item[0] >= 0 and lexicon.is_name(item[0])
            ] or scored
        totals: dict[tuple, float] = {}
        lemmas: dict[tuple, str] = {}
        for row, sense, lemma, score in scored:
            key = row, sense
            if grain == "supersense" and lexicon and row >= 0:
                key = -1, lexicon.get_supersense(row) or sense
            totals[key] = totals.get(key, 0.0) + score
            lemmas.setdefault(key, lemma)
        normalizer = sum(totals.values())
        predictions = [
            SensePrediction(sense, total / normalizer, lemmas[row, sense], row, self.get_gloss(row))
            for (row, sense), total in totals.items()
        ]
        # Rounding keeps floating-point error from breaking a tie, which the sense order decides.
        return sorted(predictions, key=lambda prediction: -round(1e12 * prediction.probability))

    def _read_gloss(self, row: int) -> str | None:
        return self.lexicon.get_gloss(row) or None if self.lexicon and row >= 0 else None

    def _find_lemma_entries(self, lemma: str) -> list[WeightedEntry]:
        """A lemma without a part of speech gets an entry for each one, weighted by frequency."""
        headword, pos = get_lemma_key(lemma)
        lemmas = [lemma]
        if not pos and self.inventory.get_lemma_id(lemma) < 0:
            pos_tags = list(self.inventory.ids_by_headword.get(headword, ()))
            if self.lexicon and self.include_unseen:
                pos_tags += [self.lexicon.pos[row] for row in self.lexicon.find(lemma)]
            lemmas = [f"{lemma}.{tag}" if tag else lemma for tag in dict.fromkeys(pos_tags)]
        entries = [entry for entry in map(self.get_entry, lemmas) if entry.senses]
        counts = list(map(self._count_occurrences, entries))
        return [(entry, count / sum(counts)) for entry, count in zip(entries, counts, strict=True)]

    def _count_occurrences(self, entry: LemmaSenses) -> int:
        """Return the entry's count in training or in the dictionary, plus one for smoothing."""
        counts = [int(self.lexicon.count[row]) for row in entry.rows if self.lexicon and row >= 0]
        return 1 + max(sum(entry.counts), sum(counts))

    def _build_entry(self, lemma: str) -> LemmaSenses:
        inventory = self.inventory
        lemma_id = inventory.get_lemma_id(lemma)
        if lemma_id < 0 and self.include_unseen:  # "bank.n" falls back on examples of "bank".
            lemma_id = inventory.ids_by_headword.get(get_lemma_key(lemma)[0], {}).get("", -1)
        senses = inventory.senses[lemma_id] if lemma_id >= 0 else []
        counts = inventory.counts[lemma_id] if lemma_id >= 0 else []

        unseen: dict[str, int] = {}
        if self.lexicon:
            for row in self.lexicon.find(lemma):
                unseen.setdefault(self.lexicon.ids[row], row)
        rows = [unseen.pop(compose_accents(sense), -1) for sense in senses]
        # If the dictionary has none of the training labels, they are a different sense inventory.
        if not self.include_unseen or max(rows, default=0) < 0:
            unseen.clear()
        return LemmaSenses(
            lemma,
            lemma_id,
            [*senses, *unseen],
            [*rows, *unseen.values()],
            counts + [0] * len(unseen),
        )
