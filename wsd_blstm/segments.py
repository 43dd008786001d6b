"""Reductions over segments: consecutive, non-empty runs of a flat array.

Targets have different numbers of candidate senses, so the candidates of a batch are concatenated,
and `sizes` holds the length of each target's segment.
"""

import numpy as np


def reduce_segments(operation: np.ufunc, values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Reduce each segment with `operation`, and repeat the result for each of its elements."""
    return operation.reduceat(values, np.cumsum(sizes) - sizes).repeat(sizes, axis=0)


def compute_segment_softmax(logits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the softmax of each segment. A NaN gets 0, and a segment of NaNs is uniform."""
    logits = np.fmax(logits, -1e30)
    exponentials = np.exp(logits - reduce_segments(np.maximum, logits, sizes))
    return exponentials / reduce_segments(np.add, exponentials, sizes)
