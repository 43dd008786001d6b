import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from prox.io.arrays import unpack_json
from tests.tiny import make_instance
from wsd_blstm import Disambiguator
from wsd_blstm.systems.svm.features import FeatureConfig
from wsd_blstm.systems.svm.fitting import solve_hinge_loss, solve_least_squares


@pytest.fixture
def problem():
    """Sparse features, dense features that end in the bias's 1, and gold labels."""
    rng = np.random.default_rng(0)
    x = rng.random((12, 24), np.float32)
    x[:, -1] = 1
    return sparse.csr_array(x[:, :20]), x[:, 20:], np.eye(3, dtype=bool)[np.arange(12) % 3]


def test_least_squares_agrees_with_ridge(problem):
    x, dense, gold = problem
    ridge = Ridge(0.5 / 0.1, fit_intercept=False).fit(np.hstack([x.toarray(), dense]), 2 * gold - 1)
    np.testing.assert_allclose(solve_least_squares(*problem, 0.1).T, ridge.coef_, atol=1e-4)


def test_hinge_loss_agrees_with_multiclass_liblinear(problem):
    x, dense, gold = problem
    svc = LinearSVC(C=0.1).fit(np.hstack([x.toarray(), dense[:, :-1]]), gold.argmax(axis=1))
    expected = np.column_stack([svc.coef_, svc.intercept_])
    np.testing.assert_allclose(solve_hinge_loss(*problem, 0.1).T, expected, atol=5e-3)


def create_order_task():
    """The senses differ only in the side on which a cue word occurs."""
    fillers = [f"{letter}x" for letter in "abcdefgh"]
    examples = [make_instance(f"cue {word} *bank* {word}", "bank", "left") for word in fillers]
    return examples + [
        make_instance(f"{word} *bank* {word} cue", "bank", "right") for word in fillers
    ]


@pytest.mark.parametrize("svm_features", ["baseline", "tuned", "all_words"])
def test_frequent_senses_learn_word_order(svm_features):
    wsd = Disambiguator("best", glove="none", svm_features=svm_features).fit(create_order_task())
    targets = [make_instance("cue new *bank* new"), make_instance("new *bank* new cue")]
    assert list(wsd.predict(targets)) == ["left", "right"]


def test_feature_config_is_stored_by_field_name():
    pipeline = Disambiguator("best", glove="none").fit(create_order_task()).pipeline_
    fields = unpack_json(pipeline.arrays()["svm.feature_config"])
    assert fields.keys() == set(FeatureConfig._fields)
    assert fields["penalty"] == 0.7
    assert fields["bags"][-1]["weight"] == 0.7  # the weight without word vectors


def test_context_of_unknown_words_is_no_evidence():
    pipeline = Disambiguator("best", glove="none").fit(create_order_task()).pipeline_
    occurrences = pipeline.annotate(
        [make_instance("new *bank* words"), make_instance("cue *bank*")]
    )
    assert [occurrence.has_evidence for occurrence in occurrences] == [False, True]


def test_lemmas_with_one_sense_need_no_classifier():
    wsd = Disambiguator("best", glove="none").fit([make_instance("the *bank*", "bank", "only")])
    assert list(wsd.predict([make_instance("a *bank*")])) == ["only"]
