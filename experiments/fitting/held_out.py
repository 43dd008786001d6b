"""Held-out SemCor documents, for fitting weights and choosing settings."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from experiments import semcor
from prox.dictionary.lexicon import Lexicon
from wsd_blstm import Instance
from wsd_blstm.senses.dictionary import open_dictionary


def split_semcor(data_dir: Path) -> tuple[list[Instance], list[Instance], Lexicon]:
    """Hold out every twelfth document of SemCor.

    Returns:
        The training instances, the held-out instances, and WordNet without the latter's counts.
    """
    instances = semcor.read_corpus("semcor", data_dir)
    documents = list(dict.fromkeys(instance.document for instance in instances))
    selected = set(documents[5::12] or documents[-1:])
    held_out = [instance for instance in instances if instance.document in selected]
    training = [instance for instance in instances if instance.document not in selected]
    return training, held_out, remove_counts(open_dictionary("wordnet", data_dir), held_out)


def remove_counts(lexicon: Lexicon, held_out: Sequence[Instance]) -> Lexicon:
    """Subtract `held_out` from the lexicon's sense counts, and rank the senses again.

    WordNet's counts and sense order come from SemCor, so they would leak the held-out labels.
    """
    counts = lexicon.count.copy()
    ranks = lexicon.sense_rank.copy()
    rng = np.random.default_rng(0)
    counters: dict[str, Counter[str]] = defaultdict(Counter)
    for instance in held_out:
        counters[instance.lemma].update(instance.senses)
    for lemma, counter in counters.items():
        rows = np.array(lexicon.find(lemma), int)
        removed = np.array([counter[lexicon.ids[row]] for row in rows], int)
        counts[rows] = np.maximum(0, counts[rows] - removed)
        # The old rank of a held-out sense would leak too, so its ties are broken at random.
        tie_breakers = np.where(removed > 0, rng.uniform(0, len(rows), len(rows)), ranks[rows])
        ranks[rows[np.lexsort((tie_breakers, -counts[rows]))]] = np.arange(len(rows))
    return dataclasses.replace(lexicon, count=counts, sense_rank=ranks, origin=None)
