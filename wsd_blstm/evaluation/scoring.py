"""Senseval scoring: an instance earns the fraction of its answer's weight on gold senses."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from statistics import fmean

from wsd_blstm.formats.keys import Answers, KeyRow, list_unique_ids, normalize_sense
from wsd_blstm.types import Instance, Ranking

AnyAnswers = Mapping[str, Mapping[str, float]]
AnyKey = Mapping[str, Sequence[str]]
SenseClass = tuple[str, str]
"""A lemma and one of its senses."""

SenseMap = Mapping[str, str] | None
"""Maps each sense to a coarse sense. None selects fine-grained scoring."""


@dataclass(frozen=True)
class Score:
    """Counts of instances, with the precision, recall and F1 that they give, in percent."""

    correct: float
    attempted: float
    total: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.attempted if self.attempted else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.total if self.total else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.attempted + self.total) if self.total else 0.0

    def as_dict(self) -> dict[str, float]:
        """Return the counts and the three measures."""
        return asdict(self) | {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def score_answers(answers: AnyAnswers, key: AnyKey, sensemap: SenseMap = None) -> Score:
    """Score `answers` on all the instances of `key`."""
    correct = math.fsum(compute_credits(answers, key, sensemap).values())
    attempted = round(math.fsum(compute_attempts(answers, key).values()), 9)
    return Score(min(correct, attempted), attempted, len(key))


def compute_credits(
    answers: AnyAnswers, key: AnyKey, sensemap: SenseMap = None
) -> dict[str, float]:
    """Return the credit, from 0 to 1, of each attempted instance of `key`."""
    credits = {}
    for id_, senses in key.items():
        weights = answers.get(id_, {})
        if weight_sum := sum(weights.values()):
            gold = [_map_sense(sense, sensemap) for sense in senses]
            correct = [weights[sense] for sense in weights if _map_sense(sense, sensemap) in gold]
            credits[id_] = sum(correct) / max(1.0, weight_sum)
    return credits


def compute_attempts(answers: AnyAnswers, key: AnyKey) -> dict[str, float]:
    """Return each answered instance's attempt: the sum of its weights, up to 1."""
    return {id_: min(1.0, sum(answers[id_].values())) for id_ in key if id_ in answers}


def score_by(
    groups: Mapping[str, str], answers: AnyAnswers, key: AnyKey, sensemap: SenseMap = None
) -> dict[str, Score]:
    """Score each group of instances separately. `groups` maps each id to its group."""
    return {
        group: score_answers(answers, group_key, sensemap)
        for group, group_key in split_key(key, groups).items()
    }


def split_key(key: AnyKey, groups: Mapping[str, str]) -> dict[str, AnyKey]:
    """Return the key of each group, sorted by group. `groups` maps each id to its group."""
    ids = sorted(key, key=groups.__getitem__)
    runs = groupby(ids, groups.__getitem__)
    return {group: {id_: key[id_] for id_ in group_ids} for group, group_ids in runs}


def score_senses(
    lemmas: Mapping[str, str], answers: AnyAnswers, key: AnyKey, sensemap: SenseMap = None
) -> dict[SenseClass, Score]:
    """Score each sense as a class. The counts add up to those of `score_answers`.

    An instance with several gold senses belongs to the first that its answer lists, or else to
    the first in the key.

    Args:
        lemmas: The lemma of each id, because different lemmas may use the same labels.
        answers: The weight of each answered sense, by id.
        key: The gold senses, by id.
        sensemap: The coarse sense of each sense.

    Returns:
        The score of each (lemma, sense) that is in the key or in an answer, in sorted order.
    """
    correct: dict[SenseClass, float] = defaultdict(float)
    attempted: dict[SenseClass, float] = defaultdict(float)
    total: dict[SenseClass, int] = Counter()
    for id_, senses in key.items():
        answer = answers.get(id_, {})
        scale = max(1.0, sum(answer.values()))
        gold = [_map_sense(sense, sensemap) for sense in senses]
        weights = [(_map_sense(sense, sensemap), weight) for sense, weight in answer.items()]
        gold_class = lemmas[id_], next((sense for sense, _ in weights if sense in gold), gold[0])
        total[gold_class] += 1
        for sense, weight in weights:
            if sense in gold:
                correct[gold_class] += weight / scale
            attempted[gold_class if sense in gold else (lemmas[id_], sense)] += weight / scale
    classes = sorted({*total, *attempted})
    return {name: Score(correct[name], attempted[name], total[name]) for name in classes}


def compute_macro_f1(sense_scores: Mapping[SenseClass, Score]) -> float:
    """Return the mean F1 of the senses in the key, from the result of `score_senses`."""
    return fmean(score.f1 for score in sense_scores.values() if score.total)


def select_best_answers(instances: Sequence[Instance], rankings: Sequence[Ranking]) -> Answers:
    """Return answers that put all the weight on the first sense of each non-empty ranking."""
    ids = list_unique_ids([KeyRow(0, instance.lemma, instance.id, ()) for instance in instances])
    pairs = zip(ids, rankings, strict=True)
    return {id_: {ranking[0][0]: 1.0} for id_, ranking in pairs if ranking}


def score_rankings(instances: Sequence[Instance], rankings: Sequence[Ranking]) -> Score:
    """Score the first sense of each ranking against its instance's labels."""
    outcomes = [
        normalize_sense(ranking[0][0]) in map(normalize_sense, instance.senses)
        for instance, ranking in zip(instances, rankings, strict=True)
        if ranking
    ]
    return Score(outcomes.count(True), len(outcomes), len(instances))


def _map_sense(sense: str, sensemap: SenseMap) -> str:
    return normalize_sense(sensemap.get(sense, sense) if sensemap else sense)
