"""Correct the senses' dictionary vectors with labeled examples.

Training produces these arrays:

    mapping         a ridge regression from a sense's features to the mean of its examples
    whitening       shrinks the directions in which the examples of one sense vary
    comparison      the weighted bilinear similarity that `comparison` learns
    length          divides a final vector, so that its scale does not grow with that weight
    rows, vectors   the final vectors of the senses that the examples affect directly

The constants were chosen on held-out SemCor documents and on SemEval-2007.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import sparse

from prox.dictionary.lexicon import Lexicon
from prox.io.arrays import Arrays
from wsd_blstm.pretrained.encoder.normalization import normalize_rows
from wsd_blstm.systems.batch import Batch
from wsd_blstm.systems.gloss import comparison

PRIOR_NORM = 0.4  # of a dictionary vector; the mean of a sense's examples has a norm near 0.6
RIDGE_PENALTY = 5.0
LEMMA_PSEUDOCOUNT = 3  # shrinks the residual that a lemma's senses share
SYNSET_PSEUDOCOUNT = 15  # shrinks the residual that a synset's senses share
COMPARISON_WEIGHT = 0.9  # with enough examples for all of `comparison.MAX_STEP_COUNT` steps
WHITENING_POWER = 0.35
WHITENING_FLOOR = 0.3
WHITENING_PSEUDOCOUNT = 5000  # with fewer examples, whitening is close to the identity
_SAMPLE_SIZE = 20_000  # examples in float32 at a time


def fit_sense_vectors(
    lexicon: Lexicon,
    examples: Batch,
    embed_rows: Callable[[Sequence[int]], tuple[np.ndarray, np.ndarray]],
) -> Arrays:
    """Learn from the examples.

    Args:
        lexicon: The dictionary.
        examples: The labeled targets.
        embed_rows: Returns the result of `embedding.embed_senses` for rows of the lexicon.

    Returns:
        The arrays that this module describes, or none if no example has an ambiguous lemma that
        the dictionary lists.
    """
    rows = _select_rows(lexicon, examples)
    if not rows:
        return {}
    senses, indices = _pair_senses_with_examples(examples, rows)
    encoded = examples.encoded
    ones = np.ones(len(senses), np.float32)
    assignment = sparse.csr_array((ones, (senses, indices)), (len(rows), len(encoded)))
    counts = assignment.sum(axis=1)[:, None]
    # A few columns at a time, so that the corpus is never in float32 as a whole.
    sums = np.hstack([assignment @ columns for columns in np.array_split(encoded, 8, axis=1)])
    features, priors = embed_rows(rows)

    # Weighted ridge regression on the residuals. A sense with n examples has weight n / (n + 1).
    in_training = np.flatnonzero(counts)
    x = features[in_training].astype(np.float32)
    n = counts[in_training]
    covariance = (x * n / (n + 1)).T @ x + RIDGE_PENALTY * np.eye(x.shape[1], dtype=np.float32)
    residuals = (sums[in_training] - n * PRIOR_NORM * priors[in_training]) / (n + 1)
    arrays = {"mapping": np.linalg.solve(covariance, x.T @ residuals).astype(np.float16)}
    means = predict_means(arrays, features, priors)

    # Share the remaining residuals among a lemma's senses, so that a sense is not penalized for
    # having no examples, and then among synonyms.
    lemmas = [f"{lexicon.word[row]}{lexicon.pos[row]}" for row in rows]
    lemma_ids = np.unique(lemmas, return_inverse=True)[1]
    synset_ids = np.unique(lexicon.synset_index[rows], return_inverse=True)[1]
    for ids, pseudocount in (lemma_ids, LEMMA_PSEUDOCOUNT), (synset_ids, SYNSET_PSEUDOCOUNT):
        groups = sparse.eye_array(len(rows), dtype=np.float32, format="csr")[ids].T
        means += (groups @ (sums - counts * means) / (groups @ counts + pseudocount))[ids]

    sample = slice(None, None, len(senses) // _SAMPLE_SIZE + 1)
    sense_means = sums[senses[sample]] / counts[senses[sample]]
    arrays["whitening"] = whitening = _fit_whitening(encoded[indices[sample]] - sense_means)
    chunks = np.array_split(indices, sample.step)
    targets = np.vstack([normalize_rows(encoded[i] @ whitening).astype(np.float16) for i in chunks])
    step_count = min(len(senses) // comparison.EXAMPLES_PER_STEP, comparison.MAX_STEP_COUNT)
    whitened_priors = normalize_rows(priors @ whitening)
    matrix = comparison.fit_comparison(targets, senses, whitened_priors, lemma_ids, step_count)
    weight = COMPARISON_WEIGHT * step_count / comparison.MAX_STEP_COUNT
    arrays |= {"comparison": weight * matrix.T, "length": np.array([1 + weight], np.float32)}
    vectors = combine_vectors(arrays, means, priors).astype(np.float16)
    return arrays | {"rows": np.array(rows), "vectors": vectors}


def predict_means(
    arrays: Mapping[str, np.ndarray], features: np.ndarray, priors: np.ndarray
) -> np.ndarray:
    """Estimate the mean of each sense's examples from its `features` and dictionary vector."""
    return PRIOR_NORM * priors + features @ arrays["mapping"].astype(np.float32)


def combine_vectors(
    arrays: Mapping[str, np.ndarray], means: np.ndarray, priors: np.ndarray
) -> np.ndarray:
    """Return the final sense vectors, which are compared with whitened unit target vectors."""
    means = normalize_rows(means @ arrays["whitening"])
    priors = normalize_rows(priors @ arrays["whitening"])
    return (means + priors @ arrays["comparison"]) / arrays["length"]


def _select_rows(lexicon: Lexicon, examples: Batch) -> list[int]:
    """Return the senses of the ambiguous training lemmas, and the labeled ones' synonyms."""
    is_ambiguous = (examples.rows >= 0) & examples.repeat_per_candidate(examples.sizes > 1)
    rows = set(examples.rows[is_ambiguous].tolist())
    labeled_rows = examples.rows[is_ambiguous & (examples.counts > 0)]
    for synset in np.unique(lexicon.synset_index[labeled_rows]):
        for row in lexicon.get_synset_rows(synset):
            if len(lexicon.get_leaf_rows(lexicon.word[row], lexicon.pos[row])) > 1:
                rows.add(row)
    return sorted(rows)


def _pair_senses_with_examples(examples: Batch, rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Return each gold label's index in `rows` and its example's index, sorted by the former."""
    pairs = zip(examples.instances, examples.entries, strict=True)
    is_gold = [sense in instance.senses for instance, entry in pairs for sense in entry.senses]
    labels = np.flatnonzero(np.isin(examples.rows, rows) & is_gold)
    labels = labels[np.argsort(examples.rows[labels], kind="stable")]
    indices = examples.repeat_per_candidate(np.arange(len(examples.instances)))
    return np.searchsorted(rows, examples.rows[labels]), indices[labels]


def _fit_whitening(deviations: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(deviations.T @ deviations)
    floor = WHITENING_FLOOR + WHITENING_PSEUDOCOUNT / max(1, len(deviations))
    return axes * (variances / max(variances.mean(), 1e-9) + floor) ** -WHITENING_POWER
