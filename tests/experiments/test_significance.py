import numpy as np
import pytest
from scipy import stats

from wsd_blstm.evaluation import significance
from wsd_blstm.evaluation.scoring import score_answers

TRIAL_COUNT = 400


def simulate_scores(rng, difficulties, seed_count, seed_stddev):
    """Return the scores of a system whose true accuracy is 50, by symmetry."""
    instance_count = len(difficulties)
    system_effects = rng.normal(0, 0.3, instance_count)
    seed_effects = rng.normal(0, seed_stddev, (seed_count, 1))
    noise = rng.normal(0, 0.6, (seed_count, instance_count))
    return np.where(difficulties + system_effects + seed_effects + noise > 0, 100.0, 0.0)


@pytest.mark.parametrize(("seed_count", "seed_stddev"), [(1, 0), (3, 0), (3, 0.2), (8, 0.2)])
def test_intervals_cover_the_true_values(seed_count, seed_stddev):
    rng = np.random.default_rng(0)
    outcomes = []
    for _ in range(TRIAL_COUNT):
        difficulties = rng.normal(0, 1.5, 600)
        first, second = (simulate_scores(rng, difficulties, seed_count, seed_stddev) for _ in "ab")
        score = significance.estimate_mean(first.mean(axis=0), [first])
        differences = first.mean(axis=0) - second.mean(axis=0)
        difference = significance.estimate_mean(differences, [first, second])
        without_seeds = significance.estimate_mean(differences, [])
        outcomes.append(
            [
                score.low <= 50 <= score.high,
                difference.low <= 0 <= difference.high,
                difference.p_value >= 0.05,
                without_seeds.low <= 0 <= without_seeds.high,
            ]
        )
    *coverages, coverage_without_seeds = np.mean(outcomes, axis=0)
    assert all(0.92 <= coverage <= 0.99 for coverage in coverages), coverages
    if seed_stddev:
        assert coverage_without_seeds < 0.7


def test_seed_variance_alone_gives_welchs_test():
    first = np.array([[70.0], [72.0], [75.0]]).repeat(50, axis=1)
    second = np.array([[66.0], [70.0], [67.0], [71.0]]).repeat(50, axis=1)
    expected = stats.ttest_ind(first[:, 0], second[:, 0], equal_var=False)
    actual = significance.estimate_difference(first, second)
    assert actual.p_value == pytest.approx(expected.pvalue)
    assert (actual.low, actual.high) == pytest.approx(expected.confidence_interval())


@pytest.mark.parametrize("instance_count", [12, 400])
def test_single_runs_agree_with_the_sign_test(instance_count):
    first, second = np.random.default_rng(0).random((2, instance_count)) < [[0.72], [0.6]]
    expected = stats.binomtest(sum(first & ~second), sum(first != second)).pvalue
    scores = np.where([[first], [second]], 100.0, 0.0)
    assert significance.estimate_difference(*scores).p_value == pytest.approx(expected, abs=0.015)
    assert significance.estimate_difference(scores[0], scores[0]) == (0, 0, 0, 1)


def test_mean_instance_score_is_the_f1_of_partial_answers():
    key = dict.fromkeys("wxyz", ("a",))
    answers = {"w": {"a": 1}, "x": {"a": 0.25, "b": 0.25}, "y": {"b": 1}}
    scores = significance.compute_instance_scores([answers], key)
    assert scores.mean() == pytest.approx(score_answers(answers, key).f1)
