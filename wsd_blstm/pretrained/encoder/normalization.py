"""Center and normalize encoder vectors, so that their dot products are comparable."""

import numpy as np

_CHUNK_SIZE = 4096


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each vector along the last axis to unit length. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def compute_mean_vector(vectors: np.ndarray) -> np.ndarray:
    """Return the mean of the rows in float32, accumulated in float64."""
    return vectors.mean(axis=0, dtype=np.float64).astype(np.float32)


def center_and_normalize(vectors: np.ndarray, mean_vector: np.ndarray) -> np.ndarray:
    """Subtract `mean_vector` from each row, and return the unit vectors in float16.

    Raw encoder vectors share a large common component, which would dominate their cosines.
    """
    chunks = np.array_split(vectors, len(vectors) // _CHUNK_SIZE + 1)
    return np.vstack([normalize_rows(chunk - mean_vector).astype(np.float16) for chunk in chunks])
