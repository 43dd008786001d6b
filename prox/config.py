"""Prox's settings and presets.

`PAPER` and `TALN` follow the two papers. The weights of the other presets were fitted, and are in
data/presets.json; `python -m experiments.transfer` refits them.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from prox.io.errors import InputError
from prox.text.pos import NOUN, PARTS_OF_SPEECH, VERB

PRESETS_PATH = Path(__file__).parent / "data" / "presets.json"
REMOVED_EDGES = ("target", "tree", "all", "none")


@dataclass(frozen=True)
class GraphConfig:
    """The nodes and edge weights of the graph. The defaults are the English paper's.

    An edge from a definition to one of its words has weight 1.

    Attributes:
        parts_of_speech: The parts of speech to include, one letter for each, or None for all.
        compact: Whether the senses of a synset share one Δ-node, and an entry's top Δ-node is
            merged into its w-node. A walk then reaches a word's senses in fewer steps.
        entry_weight: Weight of the edges within an entry.
        count_exponent: The edge from a sense to its parent is also multiplied by
            (count + 1) ** count_exponent, where count is the dictionary's corpus count.
        example_weight: Weight of the edges from a sense to the words of its examples.
        relation_weight: Weight of the dictionary's relations between senses.
        self_loops: Whether every node has an edge to itself, as in the French paper.
        collocation_weight: Weight of SyntagNet's links, if they are requested.
        gloss_corpus_weight: Weight of the Gloss Corpus's links, if they are requested.

    Raises:
        InputError: If a weight is out of range or a part of speech is unknown.
    """

    parts_of_speech: str | None = NOUN + VERB
    compact: bool = False
    entry_weight: float = 1.0
    count_exponent: float = 0.0
    example_weight: float = 0.0
    relation_weight: float = 0.0
    self_loops: bool = False
    collocation_weight: float = 1.0
    gloss_corpus_weight: float = 1.0

    def __post_init__(self) -> None:
        weights = [value for name, value in vars(self).items() if name.endswith("_weight")]
        if not (self.entry_weight > 0 and min(weights) >= 0):
            raise InputError("entry_weight must be above 0, and the other edge weights at least 0")
        if not set(self.parts_of_speech or "") <= set(PARTS_OF_SPEECH):
            raise InputError(f"parts_of_speech must be None or letters from {PARTS_OF_SPEECH!r}")


@dataclass(frozen=True)
class Walk:
    """One term of a sense's score. For a walk from node r and a sense s, the term is

        weight * log(floor + Σᵢ discount^(steps - i) * PROX(G, i, r, s) / degree(s)^degree_exponent)

    where i runs from 1 to `steps`. With the defaults, it is the logarithm of the paper's PROX.

    Raises:
        InputError: If `steps`, `floor` or `discount` is out of range.
    """

    steps: int
    weight: float = 1.0
    discount: float = 0.0
    degree_exponent: float = 0.0
    floor: float = 1e-30

    def __post_init__(self) -> None:
        if not (self.steps >= 1 and self.floor > 0 and self.discount >= 0):
            raise InputError("a walk needs steps >= 1, floor > 0 and discount >= 0")


@dataclass(frozen=True)
class Scoring:
    """The terms of a sense's score. Probabilities are the softmax of the scores.

    A virtual definition is a node outside the graph whose edges lead to the specified words.

    Attributes:
        definition: The walk from the definition that contains the target word.
        nearby: The walk from a virtual definition made of the context words.
        document: The walk from a virtual definition made of the entire text.
        usage: The walk from a virtual node linked to every definition and example that contains
            the target word.
        window: Context words are at most this many tokens from the target.
        decay: A context word has weight 1 / (1 + distance) ** decay.
        count_weight: Weight of log(count + 1), where count is the dictionary's corpus count.
        order_weight: Weight of -log(rank), where the dictionary's first sense has rank 1.
        domain_weight: Added if the sense and the definition have the same domain.
        circularity_weight: Subtracted if the sense is the one being defined.
        consensus_weight: Weight of the votes of the word's other occurrences in the same text,
            or in definitions of the same domain.
        each_word: For i = 1, 2, ..., the weight of Σ log(1 + PROX(G, i, r, s) / π(s)) over the
            context words r, where π is the stationary distribution.
        short_document: The number of content words at which `document` has half its weight.
        likeness_weight: Weight of the similarity between the words adjacent to the target and
            those adjacent to it in the sense's examples.
        synonym_weight: Weight of -log(number of words in the sense's synset).
        common_word: The degree of the target's w-node at which `definition` and `nearby` have
            half their weight. A word such as "manner" is unrelated to a definition's topic.
        tag_count_weight: What each of the Gloss Corpus's tags adds to a sense's count, if the graph
            has that corpus's links.
        removed_edges: The edges of the definition's node that `definition` ignores: "target" (to
            the target word), "tree" (to its parent and sub-senses), "all" or "none".

    Raises:
        InputError: If `removed_edges` is unknown.
    """

    definition: Walk | None = None
    nearby: Walk | None = None
    document: Walk | None = None
    usage: Walk | None = None
    window: int = 30
    decay: float = 0.0
    count_weight: float = 0.0
    order_weight: float = 0.0
    domain_weight: float = 0.0
    circularity_weight: float = 0.0
    consensus_weight: float = 0.0
    each_word: tuple[float, ...] = ()
    short_document: int = 0
    likeness_weight: float = 0.0
    synonym_weight: float = 0.0
    common_word: float = 0.0
    tag_count_weight: float = 0.0
    removed_edges: str = "target"

    def __post_init__(self) -> None:
        if self.removed_edges not in REMOVED_EDGES:
            raise InputError(f"removed_edges must be one of {', '.join(REMOVED_EDGES)}")

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Invert `dataclasses.asdict`. A missing field gets its default."""
        fields = {**values, "each_word": tuple(values.get("each_word", ()))}
        for name, value in values.items():
            if isinstance(value, dict):
                fields[name] = Walk(**value)
        return cls(**fields)


@dataclass(frozen=True)
class Config:
    """All of Prox's settings.

    Attributes:
        graph: The graph's settings.
        in_definition: The scoring of a word in one of the dictionary's definitions.
        in_text: The scoring of a word in running text.
        in_translation: Replaces `in_text` if the senses are defined in another language.
        inner_nodes: Whether a sense that has sub-senses is a candidate too, as in the French
            paper. Otherwise only the finest senses are.
        truncate_tags: Whether a coarse sense is scored by its best sub-sense, so that the coarse
            answer is the fine answer's tag truncated, as in the French paper. Otherwise it has
            the sum of its sub-senses' probabilities.
    """

    graph: GraphConfig
    in_definition: Scoring
    in_text: Scoring
    in_translation: Scoring | None = None
    inner_nodes: bool = False
    truncate_tags: bool = False

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Invert `dataclasses.asdict`. A missing field gets its default."""
        fields = {**values, "graph": GraphConfig(**values["graph"])}
        for name, value in fields.items():
            if isinstance(value, dict):
                fields[name] = Scoring.from_dict(value)
        return cls(**fields)


# The English paper (COLING 2004), with the walk length of the French one.
PAPER = Config(
    GraphConfig(),
    in_definition=Scoring(definition=Walk(steps=6)),
    in_text=Scoring(nearby=Walk(steps=6)),
)

# The French paper (TALN 2004).
TALN = replace(
    PAPER, graph=GraphConfig(NOUN, self_loops=True), inner_nodes=True, truncate_tags=True
)

_FITTED = json.loads(PRESETS_PATH.read_bytes())
BEST = Config.from_dict(_FITTED["best"])

# For a lexical sample's entries, grafted on WordNet. Fitted on Senseval-3's training set.
LEXICAL_SAMPLE = Config.from_dict(_FITTED["best"] | _FITTED["lexical_sample"])

PRESETS = {"best": BEST, "paper": PAPER, "taln": TALN, "lexical_sample": LEXICAL_SAMPLE}


def resolve_config(config: Config | str) -> Config:
    """Return `config` itself, or the preset that it names.

    Raises:
        InputError: If no preset has that name.
    """
    if isinstance(config, Config):
        return config
    if config not in PRESETS:
        raise InputError(f"unknown preset {config!r}: use {' or '.join(PRESETS)}")
    return PRESETS[config]
