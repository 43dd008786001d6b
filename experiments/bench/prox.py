"""Benchmark Prox's walker against the plain method."""

from functools import partial
from pathlib import Path

import numpy as np

from experiments.bench.timing import Comparison, time_alternately
from prox import Prox
from prox.walk import PlainWalker

_TARGET_COUNT = 50
_PEER = "a full sparse matrix-vector product per step"


def compare_walkers(data_dir: Path, rounds: int) -> list[Comparison]:
    """Time both walkers on words in definitions, after checking that their scores are equal."""
    comparisons = []
    for preset in "best", "paper":
        ours = Prox.load("wordnet", preset, data_dir)
        lexicon = ours.lexicon
        plain = Prox(lexicon, ours.config, ours.graph, PlainWalker)
        pairs = np.column_stack(lexicon.gloss_words.to_pairs())
        queries = [
            (lexicon.ids[lexicon.get_synset_rows(synset)[0]], lexicon.words[word], None)
            for synset, word in np.random.default_rng(0).choice(pairs, _TARGET_COUNT)
        ]
        works = {
            "plain": partial(plain.score_definitions, queries),
            "ours": partial(ours.score_definitions, queries),
        }
        np.testing.assert_allclose(works["ours"]().values, works["plain"]().values, atol=1e-9)
        seconds = time_alternately(works, rounds).values()
        comparisons.append(Comparison(f"Prox ({preset}), {_TARGET_COUNT} words", _PEER, *seconds))
    return comparisons
