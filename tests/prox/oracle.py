"""PROX by dense matrix powers, as the paper defines it."""

import numpy as np


def compute_dense_prox(adjacency, steps):
    degree = adjacency.sum(axis=1, keepdims=True, dtype=float)
    return np.linalg.matrix_power(adjacency / np.where(degree, degree, 1), steps)


def find_node(prox, name):
    """Return the Δ-node of a sense id, or the w-node of a word."""
    ids = list(prox.lexicon.ids)
    if name in ids:
        return int(prox.graph.row_node[ids.index(name)])
    return int(prox.graph.word_node[prox.lexicon.get_word_index(name)])
