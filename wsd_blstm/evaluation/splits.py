"""Split labelled instances for validation. Duplicates always stay on the same side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from prox.io.errors import InputError
from prox.text.normalization import compose_accents, parse_lemma
from wsd_blstm.types import Instance

Split = tuple[list[Instance], list[Instance]]
"""The training instances and the held-out instances, each in their original order."""

Groups = list[list[int]]
"""A partition of indices."""


def hold_out(instances: Sequence[Instance], fraction: float, seed: int) -> Split:
    """Hold out `fraction` of the distinct instances, and at least one unless `fraction` is 0.

    The split is stratified by lemma, and every lemma keeps a training instance.

    Raises:
        InputError: If no lemma has two distinct instances.
    """
    if not fraction:
        return list(instances), []
    rng = np.random.default_rng(seed)
    groups = group_duplicates(instances)
    # The nth of a lemma's N groups is held out once the fraction reaches (n - 1/2) / N.
    thresholds = np.empty(len(groups))
    for stratum in _stratify_by_lemma(instances, groups):
        order = rng.permutation(stratum)
        thresholds[order] = (np.arange(len(order)) + 0.5) / len(order)
        thresholds[order[-1]] = np.inf
    count = min(max(1, round(fraction * len(groups))), np.isfinite(thresholds).sum())
    if not count:
        raise InputError("Nothing can be held out: no lemma has two distinct rows. Label more.")
    order = np.lexsort((rng.random(len(groups)), thresholds))
    return _split_instances(instances, groups, order[:count])


def can_hold_out(instances: Sequence[Instance]) -> bool:
    """Return whether any lemma has two distinct instances, as `hold_out` requires."""
    groups = group_duplicates(instances)
    return len(_stratify_by_lemma(instances, groups)) < len(groups)


def split_folds(instances: Sequence[Instance], count: int) -> list[Split]:
    """Return `count` cross-validation splits, stratified by lemma, with a fixed shuffle.

    Raises:
        InputError: If there are fewer distinct instances than folds.
    """
    groups = group_duplicates(instances)
    if len(groups) < count:
        raise InputError(f"{len(groups)} distinct instances cannot fill {count} folds. Use fewer.")
    rng = np.random.default_rng(0)
    order = np.concatenate(list(map(rng.permutation, _stratify_by_lemma(instances, groups))))
    return [_split_instances(instances, groups, order[fold::count]) for fold in range(count)]


def group_duplicates(instances: Sequence[Instance]) -> Groups:
    """Group the indices of instances that have the same target in the same text.

    Ids, labels, white space and letter case are ignored.
    """
    groups = defaultdict(list)
    for index, instance in enumerate(instances):
        marked_text = f"{instance.text[: instance.start]}\0{instance.text[instance.start :]}"
        groups["".join(compose_accents(marked_text).casefold().split())].append(index)
    return list(groups.values())


def _stratify_by_lemma(instances: Sequence[Instance], groups: Groups) -> Groups:
    """Return the indices into `groups` of each lemma."""
    strata = defaultdict(list)
    for index, group in enumerate(groups):
        strata[parse_lemma(instances[group[0]].lemma)].append(index)
    return list(strata.values())


def _split_instances(
    instances: Sequence[Instance], groups: Groups, held_out_groups: Iterable[int]
) -> Split:
    held_out = {index for group in held_out_groups for index in groups[group]}
    training = [instance for index, instance in enumerate(instances) if index not in held_out]
    return training, [instances[index] for index in sorted(held_out)]
