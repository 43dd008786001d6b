"""Random walks on an undirected graph: section 3 of the paper.

`PlainWalker` follows the paper's definition. `Walker` computes the same numbers faster.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prox.io.columns import Floats, Integers

# Selecting more than this fraction of the edges is slower than a product with all of them.
_MAX_SPARSE_FRACTION = 0.15
# A ball of a larger radius contains most of a small-world graph.
_MAX_PULL_STEPS = 3


class SparseDistribution(NamedTuple):
    """A distribution over nodes. A node that occurs twice has the sum of its masses."""

    nodes: Integers
    mass: Floats

    @classmethod
    def from_nodes(cls, nodes: Sequence[int] | Integers, weights: Floats | None = None) -> Self:
        """Divide a mass of 1 among `nodes`, equally or in proportion to `weights`."""
        weights = np.ones(len(nodes)) if weights is None else weights
        return cls(np.asarray(nodes, dtype=np.intp), weights / (weights.sum() or 1.0))


def concatenate_ranges(starts: Integers, lengths: Integers) -> Integers:
    """Return the integers of `range(start, start + length)` for each pair, in one array."""
    shifts = (starts + lengths - lengths.cumsum()).repeat(lengths)
    return shifts + np.arange(len(shifts))


class PlainWalker:
    """Computes PROX with one product of the entire matrix and a dense vector for each step.

    Args:
        adjacency: The paper's [G], a symmetric matrix.

    Attributes:
        degree: The sum of each node's edge weights.
        markov_matrix: The paper's [Ĝ]: each row of [G] divided by its sum. An empty row stays 0.
        stationary_mass: Each node's mass in the stationary distribution π.
    """

    def __init__(self, adjacency: sparse.csr_array) -> None:
        self._adjacency = adjacency
        self.degree: Floats = adjacency @ np.ones(adjacency.shape[0])
        self.stationary_mass = self.degree / (self.degree.sum() or 1)
        # [G] is symmetric, so its CSR arrays are also its CSC arrays, whose indices are rows.
        probabilities = adjacency.data / self.degree[adjacency.indices]
        self.markov_matrix = sparse.csc_array(
            (probabilities, adjacency.indices, adjacency.indptr), adjacency.shape
        )
        self._incoming = self.markov_matrix.T

    def prox(self, steps: int, r: int, s: int) -> float:
        """Return PROX(G, steps, r, s): the probability that a walk from r is at s after `steps`."""
        start = SparseDistribution.from_nodes([r])
        return float(self.run_walk(start, np.array([s]), steps)[steps, 0])

    def run_walk(
        self, start: SparseDistribution, ends: Integers, steps: int, cut: Sequence[int] = ()
    ) -> Floats:
        """Propagate a distribution through the graph.

        Args:
            start: The initial distribution.
            ends: The nodes whose mass is returned.
            steps: The length of the walk.
            cut: Distinct nodes. The walk ignores the edges between the first and the others.

        Returns:
            The mass on `ends` after 0, 1, ..., `steps` steps, of shape (steps + 1, len(ends)).
        """
        mass = np.zeros(len(self.degree))
        np.add.at(mass, start.nodes, start.mass)
        edge_cut = _EdgeCut(self._incoming, self.degree, cut) if len(cut) > 1 else None
        arrivals = [mass[ends]]
        occupied = start.nodes
        for step in range(steps):
            if edge_cut:
                corrected_mass = edge_cut.prepare_step(mass)
            occupied = self._take_step(mass, occupied, ends, step, steps - step)
            if edge_cut:
                mass[cut] = corrected_mass
            arrivals.append(mass[ends])
        return np.array(arrivals)

    def compute_pairs(self, starts: Integers, ends: Integers, steps: int) -> Floats:
        """Compute PROX for many pairs of nodes.

        Args:
            starts: The first node of each pair. Adjacent pairs with one start share a walk.
            ends: The second node of each pair.
            steps: The longest walk.

        Returns:
            An array whose element [i - 1, k] is PROX(G, i, starts[k], ends[k]).
        """
        walks = [
            self.run_walk(SparseDistribution.from_nodes([starts[first]]), ends[first:last], steps)
            for first, last in pairwise(_find_runs(starts))
        ]
        return np.hstack(walks)[1:]

    def _take_step(
        self, mass: Floats, occupied: Integers, ends: Integers, steps_taken: int, steps_left: int
    ) -> Integers:
        """Update `mass` in place. It must be right for every node that can still reach `ends`.

        `occupied` includes every node that has mass, and so does the array that is returned.
        """
        mass[:] = self._incoming @ mass
        return np.arange(len(mass))


class Walker(PlainWalker):
    """Computes PROX from only those rows of the matrix that can affect the result.

    In the first half of a walk few nodes have mass, so it *pushes* mass from those alone. In the
    second half only nodes near the ends matter, so it *pulls* mass into those alone.
    """

    def __init__(self, adjacency: sparse.csr_array) -> None:
        super().__init__(adjacency)
        self._edge_counts = np.diff(adjacency.indptr)
        self._inverse_degree = 1 / np.where(self.degree, self.degree, np.inf)
        self._get_ball = lru_cache(maxsize=8)(self._build_ball)

    def compute_pairs(self, starts: Integers, ends: Integers, steps: int) -> Floats:
        """See `PlainWalker`. Each start pushes two steps, and each end pulls the third."""
        if steps > 3:
            return super().compute_pairs(starts, ends, steps)
        runs = _find_runs(starts)
        sources = starts[runs[:-1]]
        first_step = self._follow_edges(sources, np.ones(len(sources)))
        second_step = self._follow_edges(first_step.indices, first_step.data)
        incoming = self._incoming[ends]
        prox_2 = np.empty(len(ends))
        mass = np.zeros(len(self.degree))
        bounds = second_step.indptr[first_step.indptr]
        for (first, last), edges in zip(pairwise(runs), pairwise(bounds), strict=True):
            occupied = second_step.indices[slice(*edges)].astype(np.intp)
            np.add.at(mass, occupied, second_step.data[slice(*edges)])
            prox_2[first:last] = mass[ends[first:last]]
            last_edges = slice(incoming.indptr[first], incoming.indptr[last])
            incoming.data[last_edges] *= mass.take(incoming.indices[last_edges])
            mass[occupied] = 0
        return np.array([self._incoming[ends, starts], prox_2, incoming.sum(axis=1)])[:steps]

    def _take_step(
        self, mass: Floats, occupied: Integers, ends: Integers, steps_taken: int, steps_left: int
    ) -> Integers:
        if steps_left <= min(steps_taken + 1, _MAX_PULL_STEPS):
            nodes, incoming = self._get_ball(tuple(ends.tolist()), steps_left - 1)
            mass[nodes] = incoming @ mass
            return occupied  # Only pushes need it, and none follows a pull.
        occupied = self._unite_nodes(occupied)
        edge_counts = self._edge_counts[occupied]
        if edge_counts.sum() > _MAX_SPARSE_FRACTION * self._adjacency.nnz:
            return super()._take_step(mass, occupied, ends, steps_taken, steps_left)
        # Like `_follow_edges`, without the fixed cost of constructing a sparse matrix.
        edges = concatenate_ranges(self._adjacency.indptr[occupied], edge_counts)
        flow = (mass[occupied] * self._inverse_degree[occupied]).repeat(edge_counts)
        mass[occupied] = 0
        reached = self._adjacency.indices[edges].astype(np.intp)
        np.add.at(mass, reached, flow * self._adjacency.data[edges])
        return reached

    def _unite_nodes(self, *node_arrays: Integers) -> Integers:
        """Return the distinct nodes of the arrays. A mask is faster than sorting."""
        mask = np.zeros(len(self.degree), dtype=bool)
        for nodes in node_arrays:
            mask[nodes] = True
        return np.flatnonzero(mask)

    def _follow_edges(self, nodes: Integers, mass: Floats) -> sparse.csr_array:
        """Return a matrix whose row i distributes `mass[i]` over the neighbors of `nodes[i]`."""
        flow = self._adjacency[nodes]
        flow.data = flow.data * (mass * self._inverse_degree[nodes]).repeat(np.diff(flow.indptr))
        return flow

    def _build_ball(self, ends: tuple[int, ...], radius: int) -> tuple[Integers, sparse.csr_array]:
        """Return the nodes within `radius` edges of `ends`, and their incoming edges."""
        nodes: Integers = np.array(ends, dtype=np.intp)
        if radius:
            nodes, incoming = self._get_ball(ends, radius - 1)
            nodes = self._unite_nodes(nodes, incoming.indices)
        return nodes, self._incoming[nodes]


class _EdgeCut:
    """Removes the edges between `nodes[0]` and the other `nodes`, without copying the matrix."""

    def __init__(self, incoming: sparse.csr_array, degree: Floats, nodes: Sequence[int]) -> None:
        self._nodes = np.array(nodes)
        self._inflows = []  # each node's remaining neighbors, and their transition probabilities
        for node in nodes:
            edges = slice(incoming.indptr[node], incoming.indptr[node + 1])
            neighbors = incoming.indices[edges]
            removed = nodes[1:] if node == nodes[0] else nodes[:1]
            is_kept = (neighbors[:, None] != removed).all(axis=1)
            self._inflows.append((neighbors[is_kept], incoming.data[edges][is_kept]))
        remaining_degree = self._compute_inflow(degree)
        self._scale = degree[self._nodes] / np.where(remaining_degree, remaining_degree, np.inf)

    def prepare_step(self, mass: Floats) -> list[float]:
        """Rescale the nodes' mass for their lower degree, and return their mass after a step."""
        mass[self._nodes] *= self._scale
        return self._compute_inflow(mass)

    def _compute_inflow(self, mass: Floats) -> list[float]:
        return [mass.take(neighbors) @ probabilities for neighbors, probabilities in self._inflows]


def _find_runs(nodes: Integers) -> list[int]:
    """Return the index at which each run of equal nodes starts, and then `len(nodes)`."""
    return np.flatnonzero(np.diff(nodes, prepend=-1, append=-1)).tolist()
