"""Fit a conditional logit: a softmax over each target's candidates, linear in their features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize

from wsd_blstm.segments import compute_segment_softmax, reduce_segments

_L2_PENALTY = 1e-5  # keeps a weight that the data does not determine near 0


class ChoiceProblem(NamedTuple):
    """Targets with their candidates concatenated.

    Attributes:
        sizes: The number of candidates of each target.
        features: A (candidates, features) array.
        is_gold: Whether each candidate is correct. A target may have several.
        target_weights: Each target's relative weight in the loss.
    """

    sizes: np.ndarray
    features: np.ndarray
    is_gold: np.ndarray
    target_weights: np.ndarray

    def is_correct(self, weights: np.ndarray) -> np.ndarray:
        """Return for each target whether its highest-scoring candidate is gold."""
        starts = np.cumsum(self.sizes) - self.sizes
        best = list(map(np.argmax, np.split(self.features @ weights, starts[1:])))
        return self.is_gold[starts + best]

    def compute_loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the weighted mean cross entropy, and its gradient."""
        probabilities = compute_segment_softmax(self.features @ weights, self.sizes)
        gold_mass = reduce_segments(np.add, probabilities * self.is_gold, self.sizes) + 1e-12
        scale = np.repeat(self.target_weights / self.target_weights.sum(), self.sizes)
        # A target's probabilities sum to 1, so this counts each target once.
        loss = -(scale * probabilities) @ np.log(gold_mass)
        residuals = probabilities * (1 - self.is_gold / gold_mass)
        return loss, self.features.T @ (scale * residuals)


def fit_weights(
    problems: Sequence[ChoiceProblem], lower_bounds: Sequence[float | None]
) -> np.ndarray:
    """Return the weights that minimize the mean loss of `problems`.

    Args:
        problems: The data. Each problem has the same weight.
        lower_bounds: A bound, or None, for each feature's weight.
    """

    def compute_objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        losses, gradients = zip(
            *(problem.compute_loss(weights) for problem in problems), strict=True
        )
        objective = float(np.mean(losses) + _L2_PENALTY * weights @ weights)
        return objective, np.mean(gradients, axis=0) + 2 * _L2_PENALTY * weights

    bounds = [(bound, None) for bound in lower_bounds]
    return optimize.minimize(compute_objective, np.zeros(len(bounds)), jac=True, bounds=bounds).x
