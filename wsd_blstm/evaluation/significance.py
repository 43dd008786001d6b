"""Confidence intervals and paired tests over two sources of variance: instances and seeds.

A system's results are a matrix of scores, with a row for each seed and a column for each test
instance. Its mean is the system's F1. Seeds and instances are treated as crossed random effects.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from wsd_blstm.evaluation import scoring

type AnswerSets = Sequence[scoring.AnyAnswers]
"""A system's answers for each seed."""

RESAMPLE_COUNT = 9999
_DIFFERENCE_FIELDS = ("difference", "difference_low", "difference_high", "p_value")


class Estimate(NamedTuple):
    """A mean in percent, its 95% confidence interval, and the p-value of a true mean of 0."""

    mean: float
    low: float
    high: float
    p_value: float


def compare_answers(
    answer_sets: AnswerSets, reference_sets: AnswerSets | None, key: scoring.AnyKey
) -> dict[str, Any]:
    """Estimate a system's F1, and its difference from a reference system.

    Args:
        answer_sets: The system's answers for each seed.
        reference_sets: The same for the reference system, or None.
        key: The gold senses.

    Returns:
        `runs`, `mean`, the sample standard deviation `std` if there are several seeds, `ci_low` and
        `ci_high`. Also `difference`, `difference_low`, `difference_high` and `p_value`, which are
        None without a reference.
    """
    scores = compute_instance_scores(answer_sets, key)
    f1 = [scoring.score_answers(answers, key).f1 for answers in answer_sets]
    estimate = estimate_mean(scores.mean(axis=0), [scores])
    difference: Sequence[float | None] = [None] * len(_DIFFERENCE_FIELDS)
    if reference_sets:
        difference = estimate_difference(scores, compute_instance_scores(reference_sets, key))
    return {
        "runs": len(f1),
        "mean": fmean(f1),
        "std": stdev(f1) if len(f1) > 1 else None,
        "ci_low": max(0.0, estimate.low),
        "ci_high": min(100.0, estimate.high),
        **dict(zip(_DIFFERENCE_FIELDS, difference, strict=True)),
    }


def format_statistics(row: Mapping[str, Any]) -> dict[str, str]:
    """Return table cells by column for a result of `compare_answers` with a `macro_f1` added."""
    templates = {
        "Runs": "{runs}",
        "F1": "{mean:.1f}" if row["std"] is None else "{mean:.1f} ± {std:.1f}",
        "95% interval": "{ci_low:.1f}–{ci_high:.1f}",
        "Macro-F1": "{macro_f1:.1f}",
        "Difference": "",
        "p": "",
    }
    if row["p_value"] is not None:
        templates["Difference"] = (
            "{difference:+z.1f} ({difference_low:+z.1f} to {difference_high:+z.1f})"
        )
        templates["p"] = "< 0.001" if row["p_value"] < 0.001 else "{p_value:.3f}"
    return {name: text.format_map(row).replace("-", "−") for name, text in templates.items()}


def compute_instance_scores(answer_sets: AnswerSets, key: scoring.AnyKey) -> np.ndarray:
    """Return the matrix of scores in percent, in which the mean of a row is that seed's F1.

    If every instance is attempted, a score is 100 for a correct answer and 0 for a wrong one.
    Otherwise F1 is a ratio of two sums, and the scores are its linearization (the delta method).
    """
    rows = []
    for answers in answer_sets:
        credit_by_id = scoring.compute_credits(answers, key)
        attempt_by_id = scoring.compute_attempts(answers, key)
        numerators = np.array([200 * credit_by_id.get(id_, 0) for id_ in key])
        denominators = np.array([1 + attempt_by_id.get(id_, 0) for id_ in key])
        f1 = numerators.sum() / denominators.sum()
        rows.append(f1 + (numerators - f1 * denominators) / denominators.mean())
    return np.array(rows)


def estimate_difference(scores: np.ndarray, reference_scores: np.ndarray) -> Estimate:
    """Estimate the difference between two systems that answered the same instances.

    Args:
        scores: Shape (seeds, instances).
        reference_scores: The same for the system to subtract. Its number of seeds may differ.

    Returns:
        The difference with its t interval. The two-sided p-value is the larger of the t test's,
        which covers the seeds, and a paired randomization test's, which is valid for few instances.
    """
    differences = scores.mean(axis=0) - reference_scores.mean(axis=0)
    estimate = estimate_mean(differences, [scores, reference_scores])
    return estimate._replace(p_value=max(estimate.p_value, _test_sign_flips(differences)))


def estimate_mean(instance_means: np.ndarray, systems: Sequence[np.ndarray]) -> Estimate:
    """Estimate the mean over new instances and new seeds, with a t interval and a t test.

    Args:
        instance_means: For each instance, a system's score averaged over its seeds, or the
            difference between two such averages.
        systems: The score matrices that were averaged. One with a single seed adds no variance.
    """
    mean = float(instance_means.mean())
    instance_count = len(instance_means)
    instance_freedom = max(1, instance_count - 1)
    variance = instance_means.var() / instance_freedom
    # The denominator of Satterthwaite's degrees of freedom.
    variance_error = variance**2 / instance_freedom
    for scores in systems:
        if seed_freedom := len(scores) - 1:
            centered = scores - scores.mean(axis=0)
            seed_effects = centered.mean(axis=1, keepdims=True)
            seed_variance = seed_effects.var() / seed_freedom
            # `instance_means` already includes the noise that is independent across instances.
            residual_variance = (centered - seed_effects).var() / seed_freedom / instance_freedom
            variance += max(0, seed_variance - residual_variance)
            variance_error += seed_variance**2 / seed_freedom
    if np.isclose(variance, 0):
        return Estimate(mean, mean, mean, p_value=float(np.isclose(mean, 0)))
    freedom = variance**2 / variance_error
    margin = float(stdtrit(freedom, 0.975) * variance**0.5)
    p_value = float(2 * stdtr(freedom, -abs(mean) / variance**0.5))
    return Estimate(mean, mean - margin, mean + margin, p_value)


def _test_sign_flips(differences: np.ndarray) -> float:
    """Return how often random signs give `differences` a sum at least as far from 0."""
    # Grouping equal magnitudes makes the cost independent of the number of instances.
    differences = differences.round(1)
    magnitudes, counts = np.unique(abs(differences), return_counts=True)
    positive_counts = np.random.default_rng(0).binomial(counts, 0.5, (RESAMPLE_COUNT, len(counts)))
    sums = (2 * positive_counts - counts) @ magnitudes
    extreme_count = np.count_nonzero(abs(sums) >= abs(differences.sum()) - 1e-6)
    return float(extreme_count + 1) / (RESAMPLE_COUNT + 1)
