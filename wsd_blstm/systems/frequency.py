"""The frequency system: sense priors, which ignore the context."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from wsd_blstm.systems.base import HAS_EVIDENCE, LogScores, System
from wsd_blstm.systems.batch import Batch
from wsd_blstm.types import Instance

_SENTENCE_OPENERS = tuple(".!?:\"'`“‘(")
_CASE_WINDOW = 500  # characters on each side of the target


class Frequency(System):
    """Alone, it predicts the most frequent sense in training, or else the dictionary's first.

    Scores:
        frequency: The log of the sense's training count plus a pseudo-count. A lemma's
            pseudo-counts sum to 1, and are proportional to 1 / rank² in the dictionary's order.
        corpus: The log of one plus the dictionary's count.
        capital: 1 if the target is capitalized as the dictionary writes the sense, as in "Crane"
            against "crane"; 0 if not; 0.5 if its letter case is uninformative.
    """

    @cached_property
    def _is_name(self) -> Callable[[int], bool]:
        return cache(self.context.dictionary.is_name)

    def score(self, batch: Batch) -> LogScores:
        scores: LogScores = {HAS_EVIDENCE: np.zeros(len(batch.rows), bool)}
        if not (lexicon := self.context.lexicon):
            return scores | {"frequency": np.log(batch.counts)}
        rows = batch.rows[batch.rows >= 0]
        rank_logits = batch.scatter_dictionary(-2 * np.log(1.0 + lexicon.sense_rank[rows]))
        is_name = np.array(list(map(self._is_name, rows.tolist())))
        capitalization = np.array(list(map(_get_capitalization, batch.instances)))
        mismatch = batch.repeat_per_candidate(capitalization) - batch.scatter_dictionary(is_name)
        return scores | {
            "frequency": np.log(batch.counts + batch.compute_softmax(rank_logits)),
            "corpus": batch.scatter_dictionary(np.log(1.0 + lexicon.count[rows])),
            "capital": 1 - abs(mismatch),
        }


def _get_capitalization(instance: Instance) -> float:
    """Return 1 or 0, or 0.5 for a capital that opens a sentence and for text in a single case."""
    left = instance.text[max(0, instance.start - _CASE_WINDOW) : instance.start].rstrip()
    window = left + instance.text[instance.start : instance.end + _CASE_WINDOW]
    if window.islower() or window.isupper():
        return 0.5
    if not instance.target[0].isupper():
        return 0.0
    return 0.5 if not left or left.endswith(_SENTENCE_OPENERS) else 1.0
