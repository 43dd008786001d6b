"""The `Prox` class: the public interface of this package."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from prox.config import BEST, Config, resolve_config
from prox.dictionary.indexing import build_lexicon
from prox.dictionary.lexicon import Lexicon, Tag
from prox.dictionary.model import Dictionary
from prox.dictionary.sources import load_lexicon, locate_gloss_corpus, locate_syntagnet
from prox.examples import find_adjacent_in_list, find_adjacent_in_text
from prox.graph import Graph, build_graph, load_graph
from prox.io.arrays import Arrays
from prox.io.columns import NONE, Floats, Strings
from prox.io.errors import InputError
from prox.ranking import Passage, Ranker, SenseScores, Target, compute_softmax
from prox.statistics import GraphStatistics, compute_statistics
from prox.text.normalization import locate_tokens, normalize_lemma, split_words
from prox.text.pos import parse_pos
from prox.walk import PlainWalker, SparseDistribution, Walker

GRAINS = {"homograph": 1, "sense": 2, "subsense": None}
"""The number of integers of a tag that each grain keeps."""

_CACHE_SIZE = 2**17
_TIE_DECIMALS = 12  # Rounding keeps the order of floating-point additions from breaking a tie.

DefinitionQuery = tuple[str, str, str | None]
"""The id of a sense, a word in its definition, and the word's part of speech if it is known."""


class RankedSense(NamedTuple):
    """A sense with its probability. `tag` is its homograph number and its rank at each level."""

    id: str
    probability: float
    lemma: str
    pos: str
    tag: Tag
    gloss: str


class Word(NamedTuple):
    """A token of a document. `text` is its lemma if that is known, and otherwise its form."""

    text: str
    pos: str | None = None
    is_target: bool = False


class Prox:
    """Ranks word senses by random walks on the graph of a dictionary.

    A ranking is best first, and ties keep the dictionary's order. It is empty for a word that the
    dictionary lacks. In every method, `pos` restricts the candidates to one part of speech, and
    `grain` is "subsense" (the finest senses), "sense" (top-level senses) or "homograph". Invalid
    arguments raise `InputError`.

    Args:
        lexicon: The dictionary's tables.
        config: The settings.
        graph: The graph of `lexicon`. By default it is built from `config.graph`.
        walker: The class that computes the walks.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        config: Config = BEST,
        graph: Graph | None = None,
        walker: type[PlainWalker] = Walker,
    ) -> None:
        self.lexicon = lexicon
        self.config = config
        self.graph = graph or build_graph(lexicon, config.graph)
        self.walker = walker(self.graph.adjacency)
        in_text = (config.in_translation if lexicon.has_pivot else None) or config.in_text
        self._text_ranker = Ranker(lexicon, self.graph, self.walker, in_text)
        self._definition_ranker = Ranker(lexicon, self.graph, self.walker, config.in_definition)
        self._get_description = lru_cache(_CACHE_SIZE)(self._describe_row)
        self._get_form_node = lru_cache(_CACHE_SIZE)(self._find_form_node)

    @classmethod
    def load(
        cls,
        dictionary: str | Path = "wordnet",
        config: Config | str = "best",
        data_dir: str | Path | None = None,
        cache_dir: str | Path | None = None,
        *,
        syntagnet: bool = False,
        gloss_corpus: bool = False,
        encoding: str = "utf-8",
        language: str | None = None,
    ) -> Self:
        """Load a dictionary and its graph. The first call fills the disk cache.

        Args:
            dictionary: A name, such as "wordnet", or a path.
            config: The settings, or the name of a preset.
            data_dir: The directory of the named dictionaries.
            cache_dir: The directory of the disk cache.
            syntagnet: Whether to add SyntagNet's links. Its license forbids commercial use.
            gloss_corpus: Whether to add the links of the WordNet Gloss Corpus. The result cannot
                rank words in definitions, because the links are that task's answers.
            encoding: The encoding of the dictionary's file.
            language: Replaces the language that the dictionary states.
        """
        config = resolve_config(config)
        syntagnet_path = locate_syntagnet(data_dir) if syntagnet else None
        gloss_paths = locate_gloss_corpus(data_dir) if gloss_corpus else ()
        lexicon = load_lexicon(
            dictionary, data_dir, encoding=encoding, language=language, cache_dir=cache_dir
        )
        return cls.of(lexicon, config, syntagnet_path, gloss_paths)

    @classmethod
    def of(
        cls,
        lexicon: Lexicon,
        config: Config | str = "best",
        syntagnet: Path | None = None,
        gloss_corpus: Sequence[Path] = (),
    ) -> Self:
        """Like `load`, from a lexicon and the paths of the files of links."""
        config = resolve_config(config)
        return cls(lexicon, config, load_graph(lexicon, config.graph, syntagnet, gloss_corpus))

    @classmethod
    def from_dictionary(cls, dictionary: Dictionary, config: Config | str = "best") -> Self:
        """Like `load`, from entries in memory. Nothing is cached."""
        return cls(build_lexicon(dictionary), resolve_config(config))

    def arrays(self) -> Arrays:
        """Return the graph and the settings, which with the lexicon determine every answer."""
        settings = Strings.from_strings([json.dumps(asdict(self.config))])
        return self.graph.arrays() | {"config": settings.array}

    @classmethod
    def from_arrays(cls, lexicon: Lexicon, arrays: Mapping[str, np.ndarray]) -> Self:
        """Invert `arrays`. Raises `InputError` if they are damaged."""
        try:
            config = Config.from_dict(json.loads(Strings(arrays["config"])[0]))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"Invalid Prox settings in array 'config': {error}") from None
        return cls(lexicon, config, Graph.from_arrays(arrays, lexicon))

    def senses(self, lemma: str, pos: str | None = None) -> list[RankedSense]:
        """Return a lemma's candidate senses in the dictionary's order, all equally probable."""
        rows = self._find_candidates(lemma, pos)
        return self._build_ranking(rows, np.zeros(len(rows)), "subsense")

    def rank(
        self,
        text: str,
        word: str,
        pos: str | None = None,
        start: int | None = None,
        grain: str = "subsense",
    ) -> list[RankedSense]:
        """Rank the senses of a word in running text.

        Args:
            text: The word's sentence or paragraph.
            word: A word or phrase. An inflected one has the senses of all its lemmas.
            pos: Its part of speech.
            start: The character offset of the occurrence. The default is the first occurrence.
            grain: The level of the senses to return.
        """
        target = self._build_text_target(text, word, pos, start)
        return self._build_rankings(self._text_ranker.score([target]), grain)[0]

    def clues(
        self, text: str, word: str, sense_id: str, start: int | None = None
    ) -> list[tuple[str, float]]:
        """Return each context word's fraction of the evidence for `sense_id`, largest first.

        The other arguments are those of `rank`.
        """
        target = self._build_text_target(text, word, None, start)
        rows = [row for row in target.rows if self.lexicon.ids[row] == sense_id]
        row = rows[0] if rows else self._find_row(sense_id)
        nodes, fractions = self._text_ranker.attribute_evidence(target, row)
        node_scores = np.bincount(nodes, fractions, minlength=len(self.walker.degree))
        return self._select_top_words(node_scores, len(nodes))

    def rank_document(
        self, words: Sequence[Word], grain: str = "subsense"
    ) -> list[list[RankedSense]]:
        """Return one ranking for each target of a tokenized document, in order."""
        if not all(isinstance(word, Word) for word in words):
            raise InputError('rank_document takes Words, such as Word("bank", is_target=True)')
        targets = [
            (position, self._find_candidates(word.text, word.pos))
            for position, word in enumerate(words)
            if word.is_target
        ]
        scores = self.score_document([word.text for word in words], targets)
        return self._build_rankings(scores, grain)

    def score_document(
        self, lemmas: Sequence[str], targets: Sequence[tuple[int, Sequence[int]]]
    ) -> SenseScores:
        """Score the targets of a tokenized document.

        Args:
            lemmas: Each token's lemma or form.
            targets: Each target's index in `lemmas`, and the lexicon rows of its candidates.
        """
        nodes = np.fromiter(map(self._get_form_node, lemmas), np.intp)
        passage = Passage(np.flatnonzero(nodes != NONE), nodes[nodes != NONE])
        return self._text_ranker.score(
            [
                Target(tuple(rows), passage, range(i, i + 1), find_adjacent_in_list(lemmas, i))
                for i, rows in targets
            ]
        )

    def score_text(
        self, text: str, targets: Sequence[tuple[int, int, Sequence[int]]]
    ) -> SenseScores:
        """Score the targets of a text.

        Args:
            text: Running text.
            targets: Each target's start and end offsets, and the lexicon rows of its candidates.
        """
        tokens = locate_tokens(text)
        passage = self._build_passage(self.lexicon.lemmatizer.find_content_lemmas(tokens.words))
        spans = [(tuple(rows), tokens.find_overlapping(start, end)) for start, end, rows in targets]
        return self._text_ranker.score(
            [
                Target(rows, passage, span, find_adjacent_in_text(text, tokens, span))
                for rows, span in spans
            ]
        )

    def rank_in_definition(
        self, sense_id: str, word: str, pos: str | None = None, grain: str = "subsense"
    ) -> list[RankedSense]:
        """Rank the senses of `word` in the definition of `sense_id`: the paper's task."""
        return self.rank_in_definitions([(sense_id, word, pos)], grain)[0]

    def rank_in_definitions(
        self, queries: Iterable[DefinitionQuery], grain: str = "subsense"
    ) -> list[list[RankedSense]]:
        """Return one ranking for each query. The queries on one word vote on each other."""
        return self._build_rankings(self.score_definitions(queries), grain)

    def score_definitions(self, queries: Iterable[DefinitionQuery]) -> SenseScores:
        """Score the candidates of each query, in the order of `senses`.

        Raises:
            InputError: If the graph has the Gloss Corpus's links, or a sense id is invalid.
        """
        if self.graph.tag_counts is not None:
            raise InputError(
                "The Gloss Corpus's tags are the answers for words in definitions, so a graph "
                "that contains them cannot rank those words. Load Prox without gloss_corpus."
            )
        targets = []
        for sense_id, word, pos in queries:
            row = self._find_row(sense_id)
            if (synset := self.lexicon.synset_index[row]) == NONE:
                raise InputError(f"{sense_id!r} is an entry: give the id of one of its senses")
            rows = self._find_candidates(word, pos)
            target = self._locate_target(self.lexicon.glosses[synset], word, rows)
            targets.append(target._replace(definition=row))
        return self._definition_ranker.score(targets)

    def neighbours(self, word: str, count: int = 10, steps: int = 4) -> list[tuple[str, float]]:
        """Return the `count` words s nearest to `word` r, with their proximities.

        The proximity is √(PROX(G, steps, r, s) · PROX(G, steps, s, r)). One direction alone would
        put the most frequent words near every word.
        """
        lemmas = self.lexicon.lemmatizer.get_lemmas(normalize_lemma(word))
        nodes = self._build_passage(enumerate(lemmas)).nodes
        if not len(nodes):
            return []
        degree = self.walker.degree
        start = SparseDistribution.from_nodes(nodes[:1])
        mass = self.walker.run_walk(start, np.arange(len(degree)), steps)[-1]
        mass[nodes] = 0
        proximity = mass * np.sqrt(degree[nodes[0]] / np.where(degree, degree, 1))
        return self._select_top_words(proximity, count)

    def figures(self) -> GraphStatistics:
        """Return the graph's size, degrees, clustering and path lengths."""
        return compute_statistics(self.graph.adjacency)

    def _build_rankings(self, scores: SenseScores, grain: str) -> list[list[RankedSense]]:
        pairs = zip(scores.targets, scores, strict=True)
        return [self._build_ranking(target.rows, values, grain) for target, values in pairs]

    def _build_ranking(self, rows: Sequence[int], scores: Floats, grain: str) -> list[RankedSense]:
        if grain not in GRAINS:
            raise InputError(f"unknown grain {grain!r}: use {', '.join(GRAINS)}")
        groups = defaultdict(list)
        for row, probability in zip(rows, compute_softmax(scores).tolist(), strict=True):
            ancestor = self.lexicon.get_lineage(row)[: GRAINS[grain]][-1] if GRAINS[grain] else row
            groups[ancestor].append(probability)
        pool = max if self.config.truncate_tags else sum
        weights = {row: pool(probabilities) for row, probabilities in groups.items()}
        total = sum(weights.values())
        order = sorted(weights, key=lambda row: -round(weights[row], _TIE_DECIMALS))
        ids = self.lexicon.ids
        return [
            RankedSense(ids[row], weights[row] / total, *self._get_description(row))
            for row in order
        ]

    def _describe_row(self, row: int) -> tuple[str, str, Tag, str]:
        lexicon = self.lexicon
        lemma = lexicon.words[lexicon.word[row]]
        return lemma, lexicon.pos[row], lexicon.get_tag(row), lexicon.get_gloss(row)

    @cached_property
    def _rows_by_id(self) -> dict[str, list[int]]:
        """The rows of each id that the dictionary itself assigns."""
        rows = defaultdict(list)
        for row, sense_id in enumerate(self.lexicon.given_ids):
            if sense_id:
                rows[sense_id].append(row)
        return rows

    def _find_row(self, sense_id: str) -> int:
        """Look up a dictionary's id, LEMMA:ID, or a default id such as "tooth.0.4.1"."""
        lexicon = self.lexicon
        lemma, _, local_id = sense_id.partition(":")
        word = lexicon.get_word_index(normalize_lemma(sense_id.partition(".")[0]))
        rows = (
            self._rows_by_id.get(sense_id)
            or [row for row in lexicon.find(lemma) if lexicon.ids[row] == local_id]
            or [row for row in lexicon.get_word_rows(word) if lexicon.ids[row] == sense_id]
        )
        if not rows:
            raise InputError(f"no sense has the id {sense_id!r}: list the word's senses to see ids")
        if len(set(lexicon.synset_index[rows])) > 1:
            example = f"{lexicon.get_spelling(rows[0])}:{lexicon.ids[rows[0]]}"
            raise InputError(f"several senses have the id {sense_id!r}: write it like {example!r}")
        return rows[0]

    def _find_candidates(
        self, form: str, pos: str | None, all_lemmas: bool = False
    ) -> tuple[int, ...]:
        """Return the senses of `form` or else of its first lemma, or those of all its lemmas."""
        if not isinstance(form, str):
            raise InputError(f"a word must be a string, not {form!r:.40}")
        pos = pos and parse_pos(pos)
        rows = self.lexicon.find(form, pos)
        word = normalize_lemma(form)
        for lemma in self.lexicon.lemmatizer.get_lemmas(word):
            if lemma != word and (all_lemmas or not rows):
                rows += self.lexicon.find(lemma, pos)
        if self.config.inner_nodes:
            rows = [ancestor for row in rows for ancestor in self.lexicon.get_lineage(row)[1:]]
        return tuple(dict.fromkeys(rows))

    def _build_text_target(
        self, text: str, word: str, pos: str | None, start: int | None
    ) -> Target:
        if not isinstance(text, str):
            raise InputError(
                f"the text must be one string, not a {type(text).__name__}. "
                "Join tokens with spaces, or give them to rank_document as Words"
            )
        if start is not None and not 0 <= start < len(text):
            raise InputError(f"start={start} is outside the text of {len(text)} characters")
        rows = self._find_candidates(word, pos, all_lemmas=True)
        return self._locate_target(text, word, rows, start)

    def _locate_target(
        self, text: str, word: str, rows: tuple[int, ...], offset: int | None = None
    ) -> Target:
        """Locate `word` at a character offset, or else at the first lemma of one of `rows`."""
        lemmatizer = self.lexicon.lemmatizer
        tokens = locate_tokens(text)
        content_lemmas = lemmatizer.find_content_lemmas(tokens.words)
        passage = self._build_passage(content_lemmas)
        if offset is None:
            lemmas = {self.lexicon.words[index] for index in set(self.lexicon.word[list(rows)])}
            starts = [position for position, lemma in content_lemmas if lemma in lemmas] or [
                position  # The word may be a stop word.
                for position, token in enumerate(tokens.words)
                if lemmas.intersection(lemmatizer.get_lemmas(token))
            ]
        else:
            starts = [bisect_right(tokens.ends, offset)]
        if not starts:  # The word is absent, so every word of the text is at distance 1.
            passage = Passage(np.zeros_like(passage.nodes), passage.nodes)
            return Target(rows, passage, range(1, 1), ())
        span = range(starts[0], starts[0] + len(split_words(word)))
        return Target(rows, passage, span, find_adjacent_in_text(text, tokens, span))

    def _find_form_node(self, form: str) -> int:
        """Return the node of a token's first lemma, or NONE for a stop word or an unknown word."""
        lemmas = self.lexicon.lemmatizer.get_content_lemmas(normalize_lemma(form))
        return self._find_lemma_node(lemmas[0]) if lemmas else NONE

    def _find_lemma_node(self, lemma: str) -> int:
        word = self.lexicon.get_word_index(lemma)
        return NONE if word == NONE else int(self.graph.word_node[word])

    def _build_passage(self, lemmas: Iterable[tuple[int, str]]) -> Passage:
        pairs = [(position, self._find_lemma_node(lemma)) for position, lemma in lemmas]
        positions, nodes = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        return Passage(positions[nodes != NONE], nodes[nodes != NONE])

    def _select_top_words(self, node_scores: Floats, count: int) -> list[tuple[str, float]]:
        word_node = self.graph.word_node
        scores = np.where(word_node == NONE, 0, node_scores[word_node])
        scores[: self.lexicon.pivot_word_count] = 0  # a pivot dictionary's words
        words = np.flatnonzero(scores)
        words = words[np.argsort(-scores[words].round(_TIE_DECIMALS), kind="stable")[:count]]
        return [(self.lexicon.words[word], float(scores[word])) for word in words]
