"""Fit vectors to co-occurrence counts (Pennington, Socher & Manning 2014, equation 8).

J = Σ f(Xᵢⱼ) (wᵢ·w̃ⱼ + bᵢ + b̃ⱼ − log Xᵢⱼ)²,  f(x) = min(1, x / x_max)^¾
"""

import numpy as np
from scipy import sparse
from tqdm import trange

LEARNING_RATE = 0.1
X_MAX = 10.0
_BATCH_SIZE = 4096
_MIN_BATCH_COUNT = 32  # gives a tiny corpus several updates in each epoch


def train_vectors(
    counts: sparse.csr_array, size: int = 100, epochs: int = 25, seed: int = 0
) -> tuple[np.ndarray, list[float]]:
    """Minimize J with AdaGrad.

    Args:
        counts: The co-occurrence matrix X.
        size: The number of dimensions.
        epochs: The number of passes over the nonzero entries of X.
        seed: Seeds the initialization and the order of the entries.

    Returns:
        The vectors w + w̃ as (words, size), and each epoch's mean loss.
    """
    rng = np.random.default_rng(seed)
    pairs = counts.tocoo()
    word_count = counts.shape[0]
    log_counts = np.log(pairs.data).astype(np.float32)
    weights = (np.minimum(1, pairs.data / X_MAX) ** 0.75).astype(np.float32)
    # The rows are [w, b, 1] and then [w̃, 1, b̃], so one dot product includes both biases.
    table = ((rng.random((2 * word_count, size + 2)) - 0.5) / size).astype(np.float32)
    table[:word_count, -1] = table[word_count:, -2] = 1
    squared_gradients = np.ones_like(table)
    batch_count = min(pairs.nnz, max(_MIN_BATCH_COUNT, pairs.nnz // _BATCH_SIZE))

    losses = []
    progress_bar = trange(epochs, desc="GloVe", unit="epoch")
    for _ in progress_bar:
        loss = 0.0
        for batch in np.array_split(rng.permutation(pairs.nnz), batch_count):
            rows = np.concatenate([pairs.row[batch], pairs.col[batch] + word_count])
            vectors = table[rows]
            errors = np.einsum("nd,nd->n", *np.split(vectors, 2)) - log_counts[batch]
            weighted_errors = weights[batch] * errors
            loss += float(weighted_errors @ errors)

            # A row's gradient is the sum, over its pairs, of weighted error × the other vector.
            updated, row_indices = np.unique(rows, return_inverse=True)
            other_indices = np.roll(np.arange(len(rows)), len(batch))
            coefficients = np.tile(weighted_errors, 2), (row_indices, other_indices)
            gradient = sparse.csr_array(coefficients) @ vectors
            gradient[updated < word_count, -1] = gradient[updated >= word_count, -2] = 0
            squared_gradients[updated] += gradient**2
            table[updated] -= LEARNING_RATE * gradient / np.sqrt(squared_gradients[updated])
        losses.append(loss / pairs.nnz)
        progress_bar.set_postfix(loss=losses[-1], refresh=False)
    return table[:word_count, :size] + table[word_count:, :size], losses
