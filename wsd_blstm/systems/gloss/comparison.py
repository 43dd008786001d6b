"""Learn a matrix M, so that t M g scores a target vector t against a sense's vector g."""

import numpy as np

from wsd_blstm.segments import compute_segment_softmax

MAX_STEP_COUNT = 800
EXAMPLES_PER_STEP = 250
_BATCH_SIZE = 512
_LEARNING_RATE = 0.025
_RMS_DECAY = 0.99
_LOGIT_SCALE = 14.0
_LOG_COUNT_WEIGHT = 0.5


def fit_comparison(
    targets: np.ndarray,
    gold_senses: np.ndarray,
    sense_vectors: np.ndarray,
    lemma_ids: np.ndarray,
    step_count: int,
) -> np.ndarray:
    """Minimize the cross entropy among each lemma's senses with RMSprop, from the identity.

    Args:
        targets: (examples, size), unit vectors.
        gold_senses: Each example's row of `sense_vectors`.
        sense_vectors: (senses, size), unit vectors.
        lemma_ids: Each sense's lemma, numbered from 0.
        step_count: The number of updates, at most `MAX_STEP_COUNT`.

    Returns:
        M, as (size, size).
    """
    lemma_senses = np.split(np.argsort(lemma_ids, kind="stable"), np.bincount(lemma_ids).cumsum())
    counts = np.bincount(gold_senses, minlength=len(sense_vectors))
    example_lemmas = lemma_ids[gold_senses]
    # Downweight the examples of frequent lemmas, which would otherwise dominate.
    weights = np.bincount(example_lemmas)[example_lemmas] ** -0.5
    rng = np.random.default_rng(0)
    batches = rng.choice(len(targets), (step_count, _BATCH_SIZE), p=weights / weights.sum())

    matrix = _LOGIT_SCALE * np.eye(targets.shape[1], dtype=np.float32)
    mean_squares = np.zeros_like(matrix)
    for step, batch in enumerate(batches, 1):
        candidates = [lemma_senses[lemma] for lemma in example_lemmas[batch]]
        sizes = np.array(list(map(len, candidates)))
        rows = np.concatenate(candidates)
        labels = (rows == gold_senses[batch].repeat(sizes)).astype(np.float32)
        t = targets[batch].astype(np.float32)
        g = sense_vectors[rows]

        # The logits include each sense's leave-one-out count, so that M need not learn it.
        log_counts = _LOG_COUNT_WEIGHT * np.log1p(counts[rows] - labels)
        logits = np.vecdot((t @ matrix).repeat(sizes, axis=0), g) + log_counts
        errors = (compute_segment_softmax(logits, sizes) - labels).astype(np.float32)
        gradient = t.T @ np.add.reduceat(errors[:, None] * g, sizes.cumsum() - sizes)
        mean_squares += (1 - _RMS_DECAY) * (gradient**2 - mean_squares)
        rms = np.sqrt(mean_squares / (1 - _RMS_DECAY**step)) + 1e-9
        matrix -= _LEARNING_RATE * (1 - step / MAX_STEP_COUNT) * gradient / rms
    return matrix / _LOGIT_SCALE
