"""The statistics that show whether a graph is a small world."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class GraphStatistics:
    """The size and shape of a graph, without its edge weights and self-loops.

    Attributes:
        nodes: The number of nodes.
        edges: The number of undirected edges.
        largest_component: The number of nodes in the largest connected component.
        mean_degree: The mean number of neighbors.
        max_degree: The largest number of neighbors.
        degree_histogram: The number of nodes whose degree is at least a key and below the next.
        clustering: The mean fraction of a node's pairs of neighbors that are linked, over the
            largest component's nodes with two or more. A random graph has mean_degree / nodes.
        path_length: The mean length of a shortest path in the largest component.
        diameter: The longest shortest path that was found: a lower bound of the diameter.
    """

    nodes: int
    edges: int
    largest_component: int
    mean_degree: float
    max_degree: int
    degree_histogram: dict[int, int]
    clustering: float
    path_length: float
    diameter: int


Figures = GraphStatistics  # the name that `prox` exports


def compute_statistics(
    adjacency: sparse.csr_array, source_count: int = 20, node_count: int = 5000, seed: int = 0
) -> GraphStatistics:
    """Compute a graph's statistics. They are exact if the samples cover the largest component.

    Args:
        adjacency: A symmetric matrix.
        source_count: The number of nodes from which shortest paths are sampled.
        node_count: The number of nodes at which clustering is sampled.
        seed: The seed of both samples.
    """
    from scipy.sparse import csgraph  # Slow to import.

    upper = sparse.triu(adjacency, k=1, format="csr") > 0
    links = sparse.csr_array(upper + upper.T, dtype=np.float64)
    degree = np.diff(links.indptr)
    component = csgraph.connected_components(links, directed=False)[1]
    members = np.flatnonzero(component == np.bincount(component).argmax())
    members = np.random.default_rng(seed).permutation(members)

    clustering = [_compute_clustering(links, n) for n in members[degree[members] > 1][:node_count]]
    distances = csgraph.dijkstra(links, indices=members[:source_count])[:, members]
    # A second search, from the remotest node found, usually reaches the true diameter.
    remote_distances = csgraph.dijkstra(links, indices=members[distances.max(axis=0).argmax()])
    bounds = [0, *(2**power for power in range(int(degree.max()).bit_length() + 1))]
    return GraphStatistics(
        nodes=len(degree),
        edges=links.nnz // 2,
        largest_component=len(members),
        mean_degree=float(degree.mean()),
        max_degree=int(degree.max()),
        degree_histogram=dict(zip(bounds, np.histogram(degree, bounds)[0].tolist(), strict=False)),
        clustering=float(np.mean(clustering or [0])),
        path_length=float(distances.sum(axis=1).mean() / max(len(members) - 1, 1)),
        diameter=int(remote_distances[members].max()),
    )


def _compute_clustering(links: sparse.csr_array, node: int) -> float:
    neighbors = links[[node]].indices
    link_count = np.isin(links[neighbors].indices, neighbors).sum()
    return link_count / (len(neighbors) * (len(neighbors) - 1))
