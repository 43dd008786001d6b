"""The ensemble against its equations, and the fitting of its weights."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from experiments.fitting.conditional_logit import ChoiceProblem, fit_weights
from wsd_blstm.segments import compute_segment_softmax
from wsd_blstm.senses.candidates import LemmaSenses
from wsd_blstm.systems.batch import Batch
from wsd_blstm.systems.encoders import EncoderSet
from wsd_blstm.systems.ensemble import LogLinearEnsemble
from wsd_blstm.systems.weights import read_weights

TRAINED = LemmaSenses("a", 0, ["x", "y", "unseen"], [0, -1, 2], [6, 2, 0])
UNTRAINED = LemmaSenses("b", -1, ["v", "w"], [3, 4], [0, 0])
BATCH = Batch([], [TRAINED, UNTRAINED], EncoderSet())
SCORES = {
    "svm": np.array([1, 2, np.nan, np.nan, np.nan]),
    "prox": np.array([0.5, np.nan, 1.5, 0, 1]),
}


@given(st.lists(st.lists(st.floats(-1e4, 1e4), min_size=1, max_size=5), min_size=1, max_size=5))
def test_segment_softmax_matches_scipy(segments):
    actual = compute_segment_softmax(np.concatenate(segments), np.array(list(map(len, segments))))
    assert actual == pytest.approx(np.concatenate(list(map(softmax, segments))))


def test_probabilities_follow_the_equation():
    ensemble = LogLinearEnsemble({"svm": 1}, {"learned": (0.2, 1), "prox": (1, 0.5)}, 3, 2, {})
    t = 8 / (8 + 2)
    learned = np.log(8 * np.append(softmax([1, 2]), 0) + 3 / 3)
    logits = (0.2 + 0.8 * t) * learned + (1 - 0.5 * t) * np.array([0.5, 1.5, 1.5])
    expected = [*softmax(logits), *softmax([0, 1])]
    assert ensemble.predict_proba(BATCH, SCORES) == pytest.approx(expected)


def test_learner_without_scores_leaves_the_decision_to_the_others():
    ensemble = LogLinearEnsemble({"svm": 2, "knn": 1}, {"learned": (1, 1)}, 0, 2, {})
    actual = ensemble.predict_proba(BATCH, SCORES | {"knn": np.full(5, np.nan)})
    assert actual == pytest.approx([*softmax([2, 4]), 0, 0.5, 0.5])


def test_joint_scores_weight_each_lemma_by_its_expected_score():
    ensemble = LogLinearEnsemble({}, {"prox": (1, 1)}, 0, 2, {"prox": 3, "absent": 1})
    probabilities = softmax([0, 1])
    expected = probabilities * np.exp(3 * probabilities[1])
    assert ensemble.predict_joint(BATCH, SCORES)[3:] == pytest.approx(expected)


def test_conditional_logit_with_two_candidates_is_logistic_regression():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(300, 2, 3))
    differences = features[:, 0] - features[:, 1]
    is_first = differences @ [1, -2, 0] + rng.logistic(size=300) > 0
    target_weights = rng.uniform(0.5, 2, 300)
    is_gold = np.column_stack([is_first, ~is_first]).ravel()
    problem = ChoiceProblem(np.full(300, 2), features.reshape(-1, 3), is_gold, target_weights)
    oracle = LogisticRegression(alpha=0, fit_intercept=False, tol=1e-8)
    oracle.fit(differences, is_first, target_weights)
    assert fit_weights([problem], [None] * 3) == pytest.approx(oracle.coef_[0], abs=0.01)
    gradient = approx_fprime(np.ones(3), lambda weights: problem.compute_loss(weights)[0])
    assert problem.compute_loss(np.ones(3))[1] == pytest.approx(gradient, abs=1e-5)


def test_fit_blend_regenerates_the_weights_file(command):
    status, _, errors = command("experiments.fit_blend", "--smoke_test", "--output_dir=fitted")
    assert status == 0, errors
    fitted = json.loads(Path("fitted/weights.json").read_text())["ensembles"]
    for new, old in zip(fitted, read_weights()["ensembles"], strict=True):
        assert new | {"weights": set(new["weights"])} == old | {"weights": set(old["weights"])}
        # A smoke test has no encoder, so it refits exactly the ensembles without gloss.
        assert (new["weights"] == old["weights"]) == ("gloss" in old["systems"])
