"""Combine the scores of several systems into one probability for each candidate sense."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wsd_blstm.segments import reduce_segments
from wsd_blstm.systems.base import LogScores
from wsd_blstm.systems.batch import Batch

LEARNED = "learned"
"""The name of the score into which the learners are pooled."""


@dataclass(frozen=True)
class LogLinearEnsemble:
    """A log-linear model over named scores: P(sense) ∝ exp Σ weight · score(sense).

    Let the target's lemma have n training examples and k candidate senses.

    *Learners* are the systems that are trained on labelled examples, such as the SVM. They cannot
    score a sense without examples, so they are first pooled into one score that can. With p the
    softmax of their weighted sum, and p = 0 for a sense without examples:

        learned(sense) = log(n · p(sense) + smoothing / k), or 0 if n = 0

    The best weights depend on n: with few examples the dictionary is more reliable than the
    learners. So each score has a pair of weights, which are interpolated:

        weight = (1 - t) · pair[0] + t · pair[1], where t = n / (n + half_saturation_count)

    Attributes:
        learner_weights: The weight of each learner in the pool.
        score_weights: The pair of weights of each score, including `LEARNED`. A score that is not
            listed is ignored.
        smoothing: The pseudo-count that is divided among a lemma's senses.
        half_saturation_count: The n at which both weights of a pair contribute equally.
        lemma_weights: The weights of the scores that are comparable between lemmas. They decide
            between the possible lemmas of a target, such as "saw.n" and "see.v".
    """

    learner_weights: Mapping[str, float]
    score_weights: Mapping[str, Sequence[float]]
    smoothing: float
    half_saturation_count: float
    lemma_weights: Mapping[str, float]

    def predict_proba(self, batch: Batch, scores: LogScores) -> np.ndarray:
        """Return each candidate's probability given its lemma."""
        logits = np.zeros(len(batch.rows))
        for name, features in self.compute_features(batch, scores).items():
            logits += features @ self.score_weights[name]
        return batch.compute_softmax(logits)

    def predict_joint(self, batch: Batch, scores: LogScores) -> np.ndarray:
        """Return each candidate's probability times the unnormalized likelihood of its lemma.

        That likelihood is exp Σ weight · (the score's expectation over the lemma's senses).
        """
        probabilities = self.predict_proba(batch, scores)
        lemma_logits = np.zeros_like(probabilities)
        for name in self.lemma_weights.keys() & scores.keys():
            expectation = batch.sum_per_target(probabilities * np.nan_to_num(scores[name]))
            lemma_logits += self.lemma_weights[name] * expectation
        return probabilities * np.exp(lemma_logits)

    def compute_features(self, batch: Batch, scores: LogScores) -> dict[str, np.ndarray]:
        """Return for each score the (candidates, 2) array that its pair of weights multiplies."""
        example_counts = batch.sum_per_target(batch.counts)
        complete = {name: _impute_missing(batch, values) for name, values in scores.items()}
        if self.learner_weights:
            logits = sum(weight * complete[name] for name, weight in self.learner_weights.items())
            probabilities = batch.compute_softmax(np.where(batch.counts > 0, logits, np.nan))
            pseudo_counts = batch.repeat_per_candidate(self.smoothing / batch.sizes)
            pooled = np.log(np.maximum(example_counts * probabilities + pseudo_counts, 1e-300))
            complete[LEARNED] = np.where(example_counts > 0, pooled, 0)
        t = example_counts / (example_counts + self.half_saturation_count)
        interpolation = np.stack([1 - t, t], axis=1)
        return {
            name: values[:, None] * interpolation
            for name, values in complete.items()
            if name in self.score_weights
        }


def _impute_missing(batch: Batch, scores: np.ndarray) -> np.ndarray:
    """Replace each NaN with the maximum among that target's candidates, or 0 if all are NaN.

    A system thus never penalizes a sense that it cannot score.
    """
    maxima = np.nan_to_num(reduce_segments(np.fmax, scores, batch.sizes))
    return np.where(np.isnan(scores), maxima, scores)
