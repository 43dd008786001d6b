"""Active learning: select the unlabelled instances that are most useful to label."""

from collections import Counter
from collections.abc import Sequence

from wsd_blstm.pipeline import Pipeline
from wsd_blstm.types import Instance, Occurrence

REDUNDANCY_PENALTY = 0.1
"""Added to a margin for each smaller one that has the same lemma and the same two best senses."""


def select_instances(
    pipeline: Pipeline, instances: Sequence[Instance], count: int
) -> list[tuple[Instance, Occurrence]]:
    """Select by margin sampling, with a penalty that spreads the selection over lemmas and senses.

    Args:
        pipeline: The current model.
        instances: The unlabelled pool. Duplicates count once.
        count: The maximum number of instances to select.

    Returns:
        The instances with their predictions, the most useful first.
    """
    distinct = list({(instance.text, instance.start): instance for instance in instances}.values())
    pairs = list(zip(distinct, pipeline.annotate(distinct), strict=True))
    group_sizes: Counter[tuple[str, ...]] = Counter()
    priorities = {}
    for instance, occurrence in sorted(pairs, key=lambda pair: _compute_margin(pair[1])):
        group = (instance.lemma.lower(), *dict(occurrence.ranking[:2]))
        priorities[instance] = _compute_margin(occurrence) + REDUNDANCY_PENALTY * group_sizes[group]
        group_sizes[group] += 1
    return sorted(pairs, key=lambda pair: priorities[pair[0]])[:count]


def _compute_margin(occurrence: Occurrence) -> float:
    """Return the difference between the two highest probabilities."""
    if occurrence.alternatives:
        return occurrence.ranking[0][1] - occurrence.ranking[1][1]
    # A single sense is certain only if the dictionary defines it. Otherwise more may exist.
    return 1.0 if occurrence.gloss else 0.0
