"""Fit one lemma's classifiers, and merge all lemmas' weights into the SVM's arrays."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from prox.io.arrays import Arrays
from wsd_blstm.systems.svm.features import FeatureConfig, Features

MIN_WEIGHT = 1e-3  # a sparse weight of smaller magnitude is not stored


class LemmaWeights(NamedTuple):
    """One lemma's classifiers.

    Attributes:
        keys: The key of each nonzero sparse weight.
        senses: The index of that weight's sense.
        values: That weight.
        kernel: (senses, size), the dense weights.
    """

    keys: np.ndarray
    senses: np.ndarray
    values: np.ndarray
    kernel: np.ndarray


def fit_lemma(
    features: Features,
    gold: np.ndarray,
    is_distinct: np.ndarray,
    config: FeatureConfig,
    penalty: float,
) -> LemmaWeights:
    """Fit a one-vs-rest classifier for each sense of a lemma.

    Args:
        features: The lemma's examples.
        gold: Boolean (examples, senses).
        is_distinct: False for an example that duplicates an earlier one.
        config: The hyperparameters.
        penalty: The SVM's C.
    """
    rows, slots = np.nonzero(features.values)
    keys, first, columns = np.unique(
        features.keys[rows, slots], return_index=True, return_inverse=True
    )
    coordinates = rows.astype(np.int32), columns.astype(np.int32)  # liblinear needs 32-bit indices
    x = sparse.csr_array((features.values[rows, slots], coordinates), (len(gold), len(keys)))
    example_counts = np.bincount(x[is_distinct].indices, minlength=len(keys)).clip(1)
    kept = np.flatnonzero(example_counts >= config.min_example_count)

    solve = solve_least_squares if config.use_least_squares else solve_hinge_loss
    weights, kernel = np.split(solve(x[:, kept], features.dense, gold, penalty), [len(kept)])

    # The weight of a feature that only one example has would reveal that example, and the word's
    # distance from the target. All such features of one span and sense get their mean weight.
    is_singleton = example_counts[kept] == 1
    entries = first[kept[is_singleton]]
    rows = rows[entries]
    groups = gold.argmax(axis=1)[rows] << 8 | features.span_ids[rows, slots[entries]]
    groups = np.unique(groups, return_inverse=True)[1]
    sums = np.zeros_like(weights)
    np.add.at(sums, groups, weights[is_singleton])
    weights[is_singleton] = sums[groups] / np.bincount(groups)[groups, None]

    columns, senses = np.nonzero(abs(weights) > MIN_WEIGHT)
    values = weights[columns, senses].astype(np.float16)
    return LemmaWeights(keys[kept[columns]], senses, values, kernel.T.astype(np.float16))


def solve_hinge_loss(
    x: sparse.csr_array, dense: np.ndarray, gold: np.ndarray, penalty: float
) -> np.ndarray:
    """Minimize the squared hinge loss, and return weights (sparse and dense features, senses)."""
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    x = sparse.hstack([x, dense], "csr", float)
    classifier = LinearSVC(C=penalty, dual=True, tol=0.01, fit_intercept=False, random_state=0)
    weights = np.zeros((x.shape[1], gold.shape[1]), np.float32)
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        for sense, is_gold in enumerate(gold.T):
            if is_gold.all():  # there is no negative example, so only the bias is set
                weights[-1, sense] = 1
            else:
                weights[:, sense] = classifier.fit(x, is_gold).coef_[0]
    return weights


def solve_least_squares(
    x: sparse.csr_array, dense: np.ndarray, gold: np.ndarray, penalty: float
) -> np.ndarray:
    """Minimize the squared loss to ±1, and return weights (sparse and dense features, senses).

    This is an SVM whose examples are all support vectors: one dual system solves every sense.
    """
    gram = (x @ x.T).toarray() + dense @ dense.T
    gram[np.diag_indices_from(gram)] += 0.5 / penalty
    factor = linalg.cho_factor(gram, overwrite_a=True, check_finite=False)
    dual = linalg.cho_solve(factor, np.where(gold, np.float32(1), -1), check_finite=False)
    return np.vstack([x.T @ dual, dense.T @ dual])


def merge_weights(lemmas: Sequence[LemmaWeights]) -> Arrays:
    """Return the arrays `keys`, `indptr`, `indices`, `data` and `kernel` that `SVM` describes."""
    if not lemmas:
        return {}
    keys, senses, values, kernel = map(np.concatenate, zip(*lemmas, strict=True))
    order = np.argsort(keys, kind="stable")
    keys, indptr = np.unique(keys[order], return_index=True)
    return {
        "keys": keys,
        "indptr": np.append(indptr, len(order)).astype(np.int32),
        "indices": senses[order].astype(np.min_scalar_type(senses.max(initial=0))),
        "data": values[order],
        "kernel": kernel,
    }
