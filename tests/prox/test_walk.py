"""Both walkers against dense matrix powers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from prox.walk import PlainWalker, SparseDistribution, Walker
from tests.prox.oracle import compute_dense_prox

pytestmark = pytest.mark.parametrize("walker_class", [PlainWalker, Walker])


@st.composite
def graphs(draw):
    """A weighted adjacency matrix with some self-loops, and a random generator."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = draw(st.sampled_from([2, 3, 6, 12, 150]))
    mean_degree = draw(st.sampled_from([0.3, 1.5, 6]))  # A sparse graph has isolated nodes.
    upper = np.triu(random.random((size, size)) < mean_degree / size) * random.uniform(1, 3, size)
    return upper + upper.T, random


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(graph=graphs(), steps=st.integers(0, 9), cut_size=st.integers(0, 3))
def test_walk_equals_matrix_power(walker_class, graph, steps, cut_size):
    adjacency, random = graph
    size = len(adjacency)
    walker = walker_class(sparse.csr_array(adjacency))
    start = SparseDistribution.from_nodes(random.integers(size, size=3), random.random(3))
    ends = random.integers(size, size=4)
    node = start.nodes[0]
    by_weight = np.argsort(-adjacency[node])
    others = by_weight[by_weight != node][:cut_size]
    adjacency[node, others] = adjacency[others, node] = 0

    expected = [
        start.mass @ compute_dense_prox(adjacency, step)[start.nodes][:, ends]
        for step in range(steps + 1)
    ]
    for _ in range(2):  # The second walk uses what the first one cached.
        actual = walker.run_walk(start, ends, steps, [node, *others])
        np.testing.assert_allclose(actual, expected, rtol=1e-10)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(graph=graphs(), steps=st.integers(1, 5))
def test_pairs_equal_matrix_powers(walker_class, graph, steps):
    adjacency, random = graph
    starts, ends = random.integers(len(adjacency), size=(2, 20))
    expected = [compute_dense_prox(adjacency, step + 1)[starts, ends] for step in range(steps)]
    actual = walker_class(sparse.csr_array(adjacency)).compute_pairs(starts, ends, steps)
    np.testing.assert_allclose(actual, expected, rtol=1e-10)


def test_prox_on_a_path_with_an_isolated_node(walker_class):
    path = np.zeros((4, 4))
    path[[0, 1, 1, 2], [1, 0, 2, 1]] = 1
    walker = walker_class(sparse.csr_array(path))
    assert walker.markov_matrix.toarray()[:2].tolist() == [[0, 1, 0, 0], [0.5, 0, 0.5, 0]]
    assert walker.prox(1, 0, 1) == 1
    assert walker.prox(2, 0, 2) == 0.5
    assert walker.prox(2, 0, 3) == walker.prox(1, 3, 3) == 0
    start = SparseDistribution.from_nodes([0])
    assert not walker.run_walk(start, np.arange(4), 3, cut=[0, 1])[1:].any()
