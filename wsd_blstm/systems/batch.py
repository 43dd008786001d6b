"""A batch of targets with their candidate senses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsd_blstm.segments import compute_segment_softmax, reduce_segments
from wsd_blstm.senses.candidates import LemmaSenses
from wsd_blstm.systems.encoders import EncoderSet
from wsd_blstm.types import Instance


@dataclass
class Batch:
    """Targets and their candidate senses.

    A *per-candidate* array concatenates the candidates of all targets, without padding.

    Attributes:
        instances: The targets.
        entries: The candidate senses of each target.
        encoder_set: The model's encoders.
    """

    instances: Sequence[Instance]
    entries: Sequence[LemmaSenses]
    encoder_set: EncoderSet

    @cached_property
    def lemma_ids(self) -> np.ndarray:
        """Per target: the lemma's id in the inventory, or -1."""
        return np.array([entry.lemma_id for entry in self.entries], np.int32)

    @cached_property
    def sizes(self) -> np.ndarray:
        """Per target: the number of candidates."""
        return np.array([len(entry.senses) for entry in self.entries], np.intp)

    @cached_property
    def starts(self) -> np.ndarray:
        """Per target: the index of its first candidate."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def encoded(self) -> np.ndarray:
        """Per target: the encoder's centered unit vector, computed once for all systems."""
        return self.encoder_set.encode_targets(self.instances)

    @cached_property
    def rows(self) -> np.ndarray:
        """Per candidate: its row in the lexicon, or -1."""
        return np.array([row for entry in self.entries for row in entry.rows], np.intp)

    @cached_property
    def counts(self) -> np.ndarray:
        """Per candidate: its number of training examples."""
        return np.array([count for entry in self.entries for count in entry.counts], np.intp)

    def repeat_per_candidate(self, per_target: np.ndarray) -> np.ndarray:
        """Expand a per-target array to a per-candidate array."""
        return np.repeat(per_target, self.sizes, axis=0)

    def sum_per_target(self, values: np.ndarray) -> np.ndarray:
        """Replace each candidate's value with the sum over its target's candidates."""
        return reduce_segments(np.add, values, self.sizes)

    def compute_softmax(self, logits: np.ndarray) -> np.ndarray:
        """Return the softmax over each target's candidates. A NaN gets 0."""
        return compute_segment_softmax(logits, self.sizes)

    def scatter_trained(self, scores: np.ndarray) -> np.ndarray:
        """Expand scores of the candidates that have training examples. The others get NaN."""
        return _scatter_scores(scores, self.counts > 0)

    def scatter_dictionary(self, scores: np.ndarray) -> np.ndarray:
        """Expand scores of the candidates that are in the dictionary. The others get NaN."""
        return _scatter_scores(scores, self.rows >= 0)


def _scatter_scores(scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
    scattered = np.full(len(mask), np.nan)
    scattered[mask] = scores
    return scattered
