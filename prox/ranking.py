"""Score candidate senses by random walks and priors, as a `Scoring` specifies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np

from prox.config import Scoring, Walk
from prox.dictionary.lexicon import Lexicon
from prox.examples import AdjacentWords, ExampleMatcher
from prox.graph import Graph
from prox.io.columns import NONE, Floats, Integers
from prox.walk import PlainWalker, SparseDistribution, concatenate_ranges

# An occurrence votes with its probabilities raised to this power, so a confident one counts most.
_VOTE_EXPONENT = 3
_VOTE_SMOOTHING = 0.3
_BLOCK_SIZE = 1000  # the number of context words whose walks are in memory together


@dataclass(frozen=True, eq=False)
class Passage:
    """The content words of a text that are in the graph: their token positions and their nodes."""

    positions: Integers
    nodes: Integers


class Target(NamedTuple):
    """One occurrence of an ambiguous word.

    Attributes:
        rows: The lexicon rows of its candidate senses.
        passage: The text that contains it.
        span: The positions of its tokens.
        adjacent_words: The words before and after it. Empty if it is not in the text.
        definition: The lexicon row whose definition is the text, or NONE for running text.
    """

    rows: tuple[int, ...]
    passage: Passage
    span: range
    adjacent_words: AdjacentWords
    definition: int = NONE


class SenseScores:
    """The scores of the candidates of several targets. Iteration gives an array for each target.

    An array with an element for each candidate holds those of all the targets, in order.

    Attributes:
        targets: The targets.
        sizes: Each target's number of candidates.
        offsets: The index of each target's first candidate, and then the number of candidates.
        rows: Each candidate's lexicon row.
        target_indices: Each candidate's target.
        terms: The weighted terms of each candidate's score, by the name of their `Scoring` field.
        has_evidence: For each target in running text, whether another word supports a candidate.
    """

    def __init__(self, targets: Sequence[Target]) -> None:
        self.targets = targets
        self.sizes = np.array([len(target.rows) for target in targets], dtype=np.intp)
        self.offsets = np.append(0, self.sizes.cumsum())
        self.rows = np.fromiter(chain.from_iterable(target.rows for target in targets), np.intp)
        self.target_indices = np.arange(len(targets)).repeat(self.sizes)
        self.terms: dict[str, Floats] = defaultdict(np.zeros(len(self.rows)).copy)
        self.has_evidence = np.zeros(len(targets), dtype=bool)

    @property
    def values(self) -> Floats:
        """Each candidate's score. The softmax over a target's gives the probabilities."""
        return np.sum(list(self.terms.values()), axis=0)

    def __iter__(self) -> Iterator[Floats]:
        values = self.values
        return (values[start:stop] for start, stop in pairwise(self.offsets))


class _Context(NamedTuple):
    """The context words of several targets, in the order of the targets."""

    target_indices: Integers
    nodes: Integers
    weights: Floats


@dataclass
class Ranker:
    """Scores the candidate senses of targets.

    Attributes:
        lexicon: The dictionary's tables.
        graph: The lexicon's graph.
        walker: A walker on that graph.
        scoring: The terms of the score.
    """

    lexicon: Lexicon
    graph: Graph
    walker: PlainWalker
    scoring: Scoring

    def __post_init__(self) -> None:
        self._examples = ExampleMatcher(self.lexicon)
        self._get_usage_mass = lru_cache(maxsize=1)(self._compute_usage_mass)

    def score(self, targets: Sequence[Target]) -> SenseScores:
        """Score targets. With a `document` walk, they must all be in one passage."""
        scoring = self.scoring
        scores = SenseScores(targets)
        self._add_priors(scores)
        if not len(scores.rows):
            return scores
        context = self._find_context(scores)
        if scoring.each_word:
            self._add_word_walks(scores, context)
        if scoring.nearby or scoring.usage or targets[0].definition != NONE:
            # In this order, the occurrences of a word share the second half of their walks.
            ambiguous = np.flatnonzero(scores.sizes > 1).tolist()
            for index in sorted(ambiguous, key=lambda i: targets[i].rows):
                self._add_target_terms(scores, context, index)
        if scoring.likeness_weight:
            self._add_example_matches(scores)
        if scoring.document:
            self._add_document_walk(scores, scoring.document)
        if scoring.consensus_weight:
            self._add_consensus(scores)
        return scores

    def attribute_evidence(self, target: Target, row: int) -> SparseDistribution:
        """Return each context word's fraction of the evidence for the sense in `row`."""
        _, nodes, weights = self._find_context(SenseScores([target]))
        sense_node = self.graph.row_node[row]
        if (walk := self.scoring.nearby) and sense_node != NONE:
            # Walks are reversible, dᵤ·Pᵢ(u, v) = dᵥ·Pᵢ(v, u), so one walk back serves every word.
            start = SparseDistribution.from_nodes([sense_node])
            arrivals = self.walker.run_walk(start, nodes, walk.steps - 1)
            evidence: Floats = _sum_steps(walk, arrivals) / self.walker.degree[nodes]
        else:
            evidence = self._compute_pair_evidence(nodes, np.full(len(nodes), sense_node))
        return SparseDistribution.from_nodes(nodes, weights * evidence)

    def _find_context(self, scores: SenseScores) -> _Context:
        """Find the words in each target's window.

        The target's word is omitted, which is the virtual definition's equivalent of the edge cut.
        """
        windows = [
            _find_windows(passage, list(targets), self.scoring.window)
            for passage, targets in groupby(scores.targets, lambda target: target.passage)
        ]
        counts, nodes, distances = map(np.concatenate, zip(*windows, strict=True))
        target_indices = np.arange(len(counts)).repeat(counts)
        stride = len(self.walker.degree) + 1  # encodes (target, node or NONE) as one integer
        target_words = scores.target_indices * stride + self._get_word_nodes(scores.rows)
        is_context = np.isin(target_indices * stride + nodes, target_words, invert=True)
        is_context &= (distances > 0) & (self.walker.degree[nodes] > 0)
        weights = (1.0 + distances[is_context]) ** -self.scoring.decay
        return _Context(target_indices[is_context], nodes[is_context], weights)

    def _add_priors(self, scores: SenseScores) -> None:
        scoring = self.scoring
        lexicon = self.lexicon
        terms = scores.terms
        counts = lexicon.count[scores.rows]
        if self.graph.tag_counts is not None:
            counts = counts + scoring.tag_count_weight * self.graph.tag_counts[scores.rows]
        terms["count_weight"] = scoring.count_weight * np.log1p(counts)
        terms["order_weight"] = -scoring.order_weight * np.log(
            1.0 + lexicon.sense_rank[scores.rows]
        )
        if scoring.synonym_weight:
            sizes = [len(lexicon.get_synset_rows(i)) for i in lexicon.synset_index[scores.rows]]
            terms["synonym_weight"] = -scoring.synonym_weight * np.log(sizes)

    def _add_word_walks(self, scores: SenseScores, context: _Context) -> None:
        """Add `each_word`. The context is sorted, so that a word's occurrences share its walk."""
        term = scores.terms["each_word"]
        sense_nodes = self.graph.row_node[scores.rows]
        order = context.nodes.argsort()
        for words in np.split(order, range(_BLOCK_SIZE, len(order), _BLOCK_SIZE)):
            targets = context.target_indices[words]
            candidates = concatenate_ranges(scores.offsets[targets], scores.sizes[targets])
            words = words.repeat(scores.sizes[targets])
            evidence = self._compute_pair_evidence(context.nodes[words], sense_nodes[candidates])
            np.add.at(term, candidates, context.weights[words] * evidence)
        scores.has_evidence[scores.target_indices[term != 0]] = True

    def _compute_pair_evidence(self, word_nodes: Integers, sense_nodes: Integers) -> Floats:
        """Return the `each_word` term of each word for the corresponding sense."""
        weights = self.scoring.each_word
        in_graph = sense_nodes != NONE
        evidence = np.zeros(len(sense_nodes))
        if weights and in_graph.any():
            ends = sense_nodes[in_graph]
            prox = self.walker.compute_pairs(word_nodes[in_graph], ends, len(weights))
            evidence[in_graph] = weights @ np.log1p(prox / self.walker.stationary_mass[ends])
        return evidence

    def _add_target_terms(self, scores: SenseScores, context: _Context, index: int) -> None:
        """Add the terms that need a walk for each target, and those of a word in a definition."""
        scoring = self.scoring
        terms = scores.terms
        target = scores.targets[index]
        candidates = slice(*scores.offsets[index : index + 2])
        rows = scores.rows[candidates]
        word_node = self._get_word_nodes(rows)[0]
        scale = 1.0
        if scoring.common_word and word_node != NONE:
            scale = scoring.common_word / (scoring.common_word + self.walker.degree[word_node])

        if walk := scoring.usage:
            terms["usage"][candidates] = _score_mass(walk, self._get_usage_mass(walk, target.rows))
        if walk := scoring.nearby:
            words = slice(*context.target_indices.searchsorted([index, index + 1]))
            start = SparseDistribution.from_nodes(context.nodes[words], context.weights[words])
            mass = self._compute_mass(walk, start, rows)
            terms["nearby"][candidates] = scale * _score_mass(walk, mass)
            scores.has_evidence[index] |= mass.any()
        if target.definition == NONE:
            return

        definition_node = self.graph.row_node[target.definition]
        if (walk := scoring.definition) and definition_node != NONE:
            start = SparseDistribution.from_nodes([definition_node])
            mass = self._compute_mass(
                walk, start, rows, self._select_cut(target.definition, word_node)
            )
            terms["definition"][candidates] = scale * _score_mass(walk, mass)
        synsets = self.lexicon.synset_index
        is_circular = synsets[rows] == synsets[target.definition]
        terms["circularity_weight"][candidates][is_circular] = -scoring.circularity_weight
        if domain := self._get_domain(target.definition):
            is_same_domain = [self._get_domain(row) == domain for row in rows]
            terms["domain_weight"][candidates][is_same_domain] = scoring.domain_weight

    def _select_cut(self, row: int, word_node: int) -> list[int]:
        """Return the node of the definition `row`, then the nodes that `removed_edges` selects."""
        node = self.graph.row_node[row]
        choices: dict[str, Iterable[int]] = {
            "target": [word_node],
            "tree": self.graph.row_node[self.lexicon.get_word_rows(self.lexicon.word[row])],
            "all": self.graph.get_neighbors(node),
            "none": [],
        }
        return [node, *set(choices[self.scoring.removed_edges]) - {node, NONE}]

    def _compute_usage_mass(self, walk: Walk, rows: tuple[int, ...]) -> Floats:
        """Walk from the Δ-nodes whose text contains the word, except those of its entries."""
        graph = self.graph
        nodes: list[int] = []
        for word in set(self.lexicon.word.take(rows)):
            if (word_node := graph.word_node[word]) != NONE:
                excluded = {word_node, *graph.row_node[self.lexicon.get_word_rows(word)]}
                nodes += set(graph.get_neighbors(word_node).tolist()) - excluded
        return self._compute_mass(walk, SparseDistribution.from_nodes(nodes), np.array(rows))

    def _add_example_matches(self, scores: SenseScores) -> None:
        similarities = []
        for index, target in enumerate(scores.targets):
            matches = self._examples.compute_similarities(target.adjacent_words, target.rows)
            similarities += matches
            if any(target.adjacent_words) and max(matches, default=0) > 0:
                scores.has_evidence[index] = True
        scores.terms["likeness_weight"] = self.scoring.likeness_weight * np.array(similarities)

    def _add_document_walk(self, scores: SenseScores, walk: Walk) -> None:
        start = SparseDistribution.from_nodes(scores.targets[0].passage.nodes)
        mass = self._compute_mass(walk, start, scores.rows)
        scale = len(start.nodes) / (len(start.nodes) + self.scoring.short_document or 1)
        scores.terms["document"] = scale * _score_mass(walk, mass)
        if not scores.has_evidence.all():
            # Mass from the target's own word is no evidence. To detect any other, compute the
            # mean node number of the origins of each candidate's mass, and compare it with that.
            start = start._replace(mass=start.mass * start.nodes)
            origins = self._compute_mass(walk, start, scores.rows)
            is_self = np.isclose(origins, mass * self._get_word_nodes(scores.rows), 1e-9, 0)
            scores.has_evidence[scores.target_indices[~is_self]] = True

    def _add_consensus(self, scores: SenseScores) -> None:
        """One sense per discourse: add the votes of the word's other occurrences in the domain."""
        groups = defaultdict(list)
        for index, target in enumerate(scores.targets):
            groups[target.rows, self._get_domain(target.definition)].append(index)
        values = scores.values
        for (rows, _), indices in groups.items():
            candidates = scores.offsets[indices, None] + np.arange(len(rows))
            votes = compute_softmax(_VOTE_EXPONENT * values[candidates])
            term = np.log(_VOTE_SMOOTHING + votes.sum(axis=0) - votes)
            scores.terms["consensus_weight"][candidates] = self.scoring.consensus_weight * term

    def _get_word_nodes(self, rows: Integers) -> Integers:
        return self.graph.word_node[self.lexicon.word[rows]]

    def _get_domain(self, row: int) -> str:
        return "" if row == NONE else self.lexicon.domains[self.lexicon.synset_index[row]]

    def _compute_mass(
        self, walk: Walk, start: SparseDistribution, rows: Integers, cut: Sequence[int] = ()
    ) -> Floats:
        """Return the discounted, degree-normalized mass that reaches each sense in `rows`.

        Without `cut` the walk is from a virtual node, whose first step has led to `start`.
        """
        nodes = self.graph.row_node[rows]
        ends, inverse = np.unique(nodes[nodes != NONE], return_inverse=True)
        steps = walk.steps if cut else walk.steps - 1
        mass = np.zeros(len(rows))
        if len(ends):
            arrivals = self.walker.run_walk(start, ends, steps, cut)[-walk.steps :]
            normalizer = self.walker.degree[ends] ** walk.degree_exponent
            mass[nodes != NONE] = (_sum_steps(walk, arrivals) / normalizer)[inverse]
        return mass


def _find_windows(passage: Passage, targets: Sequence[Target], window: int) -> tuple[Integers, ...]:
    """Return the number of words in each target's window, and their nodes and distances."""
    starts, stops = np.array([(target.span.start, target.span.stop) for target in targets]).T
    first_words = passage.positions.searchsorted(starts - window)
    counts = passage.positions.searchsorted(stops + window) - first_words
    words = concatenate_ranges(first_words, counts)
    positions = passage.positions[words]
    distances = np.maximum(starts.repeat(counts) - positions, positions + 1 - stops.repeat(counts))
    return counts, passage.nodes[words], distances


def _sum_steps(walk: Walk, arrivals: Floats) -> Floats:
    return walk.discount ** np.arange(len(arrivals))[::-1] @ arrivals


def _score_mass(walk: Walk, mass: Floats) -> Floats:
    return walk.weight * np.log(walk.floor + mass)


def compute_softmax(scores: Floats) -> Floats:
    """Normalize exp(`scores`) along the last axis, which may be empty."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True, initial=-np.inf))
    return weights / weights.sum(axis=-1, keepdims=True)
