"""The graph of a dictionary: section 2 of the paper.

A *w-node* represents a word that occurs in a definition. A *Δ-node* represents an entry, a sense
or a sub-sense, each of which is a row of the lexicon.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from prox.config import GraphConfig
from prox.dictionary.lexicon import Lexicon
from prox.dictionary.readers.gloss_corpus import read_gloss_corpus, read_gloss_links
from prox.dictionary.readers.syntagnet import read_syntagnet
from prox.io.arrays import Arrays
from prox.io.cache import hash_large_file
from prox.io.columns import NONE, Floats, Integers
from prox.io.errors import InputError
from prox.io.source_hash import hash_modules


@dataclass(frozen=True, eq=False)
class Graph:
    """An undirected, weighted graph.

    Attributes:
        adjacency: The paper's [G].
        word_node: The w-node of each word of the lexicon, or NONE. A headword that occurs in no
            definition has no w-node, and maps to the Δ-node of its first entry.
        row_node: The Δ-node of each row of the lexicon, or NONE.
        tag_counts: The number of the Gloss Corpus's tags for each row of the lexicon. None, unless
            the graph has that corpus's links.
    """

    adjacency: sparse.csr_array
    word_node: Integers
    row_node: Integers
    tag_counts: Integers | None = None

    def get_neighbors(self, node: int) -> Integers:
        """Return the nodes that share an edge with `node`."""
        return self.adjacency.indices[slice(*self.adjacency.indptr[node : node + 2])]

    def arrays(self) -> Arrays:
        """Return the arrays to save. The lower triangle holds each edge once."""
        return self._pack_arrays(sparse.tril(self.adjacency, format="csr"))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], lexicon: Lexicon) -> Self:
        """Invert `arrays`, checking every index, because SciPy does not.

        Args:
            arrays: The result of `arrays`, possibly from an untrusted file.
            lexicon: The lexicon that the graph was built from.

        Raises:
            InputError: If an array is missing or invalid.
        """
        weights = np.asarray(arrays.get("weights", 0))
        is_vector = weights.ndim == 1 and weights.dtype == np.float32
        if not (is_vector and np.all((weights > 0) & (weights < np.inf))):
            raise InputError("Invalid graph: array 'weights' must hold positive float32 values.")
        node_count = max(np.size(arrays.get("indptr", 0)) - 1, 1)
        for name, length, minimum, limit in [
            ("indptr", node_count + 1, 0, len(weights) + 1),
            ("indices", len(weights), 0, node_count),
            ("word_node", len(lexicon.words), NONE, node_count),
            ("row_node", len(lexicon.word), NONE, node_count),
            ("tag_counts", len(lexicon.word), 0, 2**31),
        ]:
            if name == "tag_counts" and name not in arrays:
                continue
            array = np.asarray(arrays.get(name, 0))
            is_vector = array.shape == (length,) and array.dtype.kind == "i"
            if not (is_vector and np.all((array >= minimum) & (array < limit))):
                raise InputError(
                    f"Invalid graph: array {name!r} must hold {length} integers from {minimum} to "
                    f"{limit - 1}. It is damaged, or belongs to another dictionary."
                )
        indptr = arrays["indptr"]
        if indptr[0] != 0 or indptr[-1] != len(weights) or np.any(np.diff(indptr) < 0):
            raise InputError(f"Invalid graph: array 'indptr' must rise from 0 to {len(weights)}.")
        graph = cls._unpack_arrays(arrays)
        return replace(graph, adjacency=graph.adjacency.maximum(graph.adjacency.T))

    def _pack_arrays(self, matrix: sparse.csr_array) -> Arrays:
        arrays = {"weights": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
        arrays |= {"word_node": self.word_node, "row_node": self.row_node}
        return arrays if self.tag_counts is None else arrays | {"tag_counts": self.tag_counts}

    @classmethod
    def _unpack_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        shape = (len(arrays["indptr"]) - 1,) * 2
        matrix = sparse.csr_array((arrays["weights"], arrays["indices"], arrays["indptr"]), shape)
        return cls(matrix, arrays["word_node"], arrays["row_node"], arrays.get("tag_counts"))


def load_graph(
    lexicon: Lexicon, config: GraphConfig, syntagnet: Path | None, gloss_corpus: Sequence[Path]
) -> Graph:
    """Return a lexicon's graph. It is cached on disk if the lexicon is.

    Args:
        lexicon: The dictionary's tables.
        config: The graph's settings.
        syntagnet: SyntagNet's file, to add its links.
        gloss_corpus: The Gloss Corpus's files, to link each synset to those tagged in its gloss.

    Raises:
        InputError: If a file is invalid, or links are requested and the lexicon is not WordNet.
    """

    def build_arrays() -> Arrays:
        links = []
        tag_counts = None
        if syntagnet:
            links.append((read_syntagnet(syntagnet, lexicon).T, config.collocation_weight))
        if gloss_corpus:
            links.append((read_gloss_links(gloss_corpus, lexicon).T, config.gloss_corpus_weight))
            tags = Counter(key for word in read_gloss_corpus(gloss_corpus) for key in word.senses)
            tag_counts = np.array([tags[key] for key in lexicon.ids], dtype=np.int32)
        graph = replace(build_graph(lexicon, config, links), tag_counts=tag_counts)
        return graph._pack_arrays(graph.adjacency)  # Both triangles, which load without a copy.

    paths = [path for path in (syntagnet, *gloss_corpus) if path]
    version = hash_modules(__name__) + "".join(map(hash_large_file, paths))
    return Graph._unpack_arrays(lexicon.load_or_build(f"{config} {paths}", version, build_arrays))


def build_graph(
    lexicon: Lexicon, config: GraphConfig, links: Sequence[tuple[Integers, float]] = ()
) -> Graph:
    """Build a lexicon's graph in the paper's three phases.

    Args:
        lexicon: The dictionary's tables.
        config: The graph's settings.
        links: Further edges between synsets, as (indices of shape (2, edge count), weight).
    """
    # (synset, word) pairs, for the words in definitions and in examples.
    texts = [(lexicon.gloss_words.to_pairs(), 1.0)]
    if config.example_weight:
        texts.append((lexicon.example_words.to_pairs(), config.example_weight))
    word_node, row_node = _number_nodes(lexicon, config, np.hstack([pairs for pairs, _ in texts]))
    node_count = int(max(word_node.max(), row_node.max(initial=0))) + 1
    synset_count = len(lexicon.glosses)

    # Phase 1 links each Δ-node to its parent, and phase 3 links each entry to its w-node.
    is_entry = lexicon.parent == NONE
    parent_node = np.where(is_entry, word_node[lexicon.word], row_node[lexicon.parent])
    # An entry that replaces a missing w-node gets no edge to its homographs.
    parent_node[is_entry & np.isin(parent_node, row_node[is_entry])] = NONE
    weights = config.entry_weight * (lexicon.count + 1.0) ** config.count_exponent
    edges = build_matrix(row_node, parent_node, (node_count, node_count), weights)

    # Phase 2 links each Δ-node to the w-nodes of its definition.
    node_synsets = build_matrix(row_node, lexicon.synset_index, (node_count, synset_count))
    for (synsets, words), weight in texts:
        synset_words = build_matrix(synsets, word_node[words], (synset_count, node_count))
        edges += weight * node_synsets @ synset_words

    for ends, weight in [(np.array(lexicon.relations.to_pairs()), config.relation_weight), *links]:
        if weight:  # A link and its inverse are one edge.
            pairs = build_matrix(ends.min(0), ends.max(0), (synset_count, synset_count))
            edges += weight * node_synsets @ pairs @ node_synsets.T

    edges -= sparse.diags_array(edges.diagonal())  # The English paper's graph is irreflexive.
    edges.sort_indices()
    adjacency = edges + edges.T
    if config.self_loops:
        adjacency += sparse.eye_array(node_count, dtype=np.float32)
    return Graph(adjacency, word_node, row_node)


def build_matrix(
    rows: Integers, columns: Integers, shape: tuple[int, int], weights: Floats | None = None
) -> sparse.csr_array:
    """Build a sparse matrix from its coordinates, omitting those that contain NONE.

    Without `weights` every entry is 1, even if it is repeated. With them, repeats are summed.
    """
    is_valid = (rows != NONE) & (columns != NONE)
    values = np.ones(is_valid.sum(), dtype=bool) if weights is None else weights[is_valid]
    coordinates = rows[is_valid].astype(np.int32), columns[is_valid].astype(np.int32)
    return sparse.csr_array((values, coordinates), shape=shape).astype(np.float32)


def _number_nodes(
    lexicon: Lexicon, config: GraphConfig, synset_words: Integers
) -> tuple[Integers, Integers]:
    """Return `word_node` and `row_node`. The w-nodes are numbered before the Δ-nodes."""
    word_count = len(lexicon.words)
    is_included = np.ones(len(lexicon.word), dtype=bool)
    if config.parts_of_speech:  # An unstated part of speech is "", which is always included.
        is_included = np.array([pos in config.parts_of_speech for pos in lexicon.pos])
    is_sense = is_included & (lexicon.parent != NONE)
    entry_rows = np.flatnonzero(is_included & ~is_sense)
    has_entry = _build_mask(lexicon.word[entry_rows], word_count)
    has_sense = _build_mask(lexicon.synset_index[is_sense], len(lexicon.glosses))

    synsets, words = synset_words
    is_used = _build_mask(words[has_sense[synsets]], word_count)
    # A word without any entry has an unknown part of speech, so it is included.
    is_used &= has_entry | ~_build_mask(lexicon.word, word_count)

    word_node = _number_selected(is_used | has_entry if config.compact else is_used, 0)
    first_delta_node = word_node.max() + 1
    if config.compact:
        synset_node = _number_selected(has_sense, first_delta_node)
        row_node = np.where(is_sense, synset_node[lexicon.synset_index], NONE)
        row_node[entry_rows] = word_node[lexicon.word[entry_rows]]
    else:
        row_node = _number_selected(is_included, first_delta_node)
        headwords, first_entries = np.unique(lexicon.word[entry_rows], return_index=True)
        entry_nodes = row_node[entry_rows[first_entries]]
        word_node[headwords] = np.where(is_used[headwords], word_node[headwords], entry_nodes)
    return word_node.astype(np.int32), row_node.astype(np.int32)


def _build_mask(indices: Integers, size: int) -> NDArray[np.bool_]:
    return np.bincount(indices, minlength=size) > 0


def _number_selected(mask: NDArray[np.bool_], first_number: int) -> Integers:
    return np.where(mask, first_number + mask.cumsum() - 1, NONE)
