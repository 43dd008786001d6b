"""The sense inventory: the lemmas and senses of the training data."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from prox.text.normalization import normalize_spelling
from prox.text.pos import split_lemma
from wsd_blstm.types import Instance

_ABBREVIATION = re.compile(r"\b\w\.\w\.$")


def get_lemma_key(lemma: str) -> tuple[str, str]:
    """Return the normalized spelling and the part of speech, which together identify a lemma.

    Letter case, character width and trailing punctuation are ignored. Inner punctuation is kept,
    because a dictionary may give "make-up" and "make up" different senses.
    """
    # The final stop of an abbreviation such as "U.N." shows that its "N" is no part of speech.
    is_abbreviation = _ABBREVIATION.search(lemma)
    headword, pos = split_lemma(lemma if is_abbreviation else normalize_spelling(lemma))
    return normalize_spelling(headword), pos


@dataclass
class Inventory:
    """The senses of each lemma in the training data. A lemma's id is its index in `lemmas`.

    Attributes:
        lemmas: The lemmas.
        senses: For each lemma its senses, the most frequent first.
        counts: For each lemma the number of examples of each sense.
        has_integer_labels: The user provided the senses as integers, and expects integers back.
    """

    lemmas: list[str]
    senses: list[list[str]]
    counts: list[list[int]]
    has_integer_labels: bool = False

    @cached_property
    def sense_counts(self) -> list[int]:
        """The number of senses of each lemma."""
        return list(map(len, self.senses))

    @cached_property
    def _exact_ids(self) -> dict[str, int]:
        return {lemma: lemma_id for lemma_id, lemma in enumerate(self.lemmas)}

    @classmethod
    def from_instances(cls, instances: Sequence[Instance]) -> Self:
        """Count the gold senses. Variants of a lemma are merged under the most frequent one."""
        spellings: dict[tuple[str, str], str] = {}
        canonical = {
            lemma: spellings.setdefault(get_lemma_key(lemma), lemma)
            for lemma, _ in Counter(instance.lemma for instance in instances).most_common()
        }
        counters: dict[str, Counter[str]] = defaultdict(Counter)
        for instance in instances:
            for sense in instance.senses:
                counters[canonical[instance.lemma]][sense] += 1
        lemmas = sorted(counters)  # The order of first occurrence would reveal the training text.
        ranked = [dict(counters[lemma].most_common()) for lemma in lemmas]
        return cls(lemmas, list(map(list, ranked)), [list(counts.values()) for counts in ranked])

    @cached_property
    def ids_by_headword(self) -> dict[str, dict[str, int]]:
        """The lemma ids by normalized spelling, and then by part of speech."""
        ids: dict[str, dict[str, int]] = {}
        for lemma_id, (headword, pos) in enumerate(map(get_lemma_key, self.lemmas)):
            ids.setdefault(headword, {})[pos] = lemma_id
        return ids

    def get_lemma_id(self, lemma: str) -> int:
        """Return the id of `lemma` or of a variant of it, or -1 if it is not in the inventory."""
        if lemma in self._exact_ids:
            return self._exact_ids[lemma]
        headword, pos = get_lemma_key(lemma)
        return self.ids_by_headword.get(headword, {}).get(pos, -1)

    def encode_labels(self, instances: Sequence[Instance]) -> Any:
        """Return an (instances, maximum sense count) csr_array, uniform over the gold senses."""
        from scipy.sparse import csr_array  # slow to import, and only training needs it

        columns = [
            sorted(set(map(self.senses[self.get_lemma_id(instance.lemma)].index, instance.senses)))
            for instance in instances
        ]
        sizes = np.array(list(map(len, columns)))
        values = np.repeat(1 / sizes, sizes).astype(np.float32)
        return csr_array(
            (values, np.concatenate(columns), np.append(0, sizes.cumsum())),
            shape=(len(instances), max(self.sense_counts)),
        )
