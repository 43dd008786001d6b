"""Error analysis: which lemmas and senses a model gets wrong, and how reliable it says it is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, pvariance
from typing import Any

import numpy as np

from wsd_blstm.evaluation import scoring
from wsd_blstm.evaluation.gold import Gold
from wsd_blstm.evaluation.significance import AnswerSets
from wsd_blstm.types import Instance, Ranking

type Systems = Mapping[str, AnswerSets]

SUMMARY_LENGTH = 5
NO_ANSWER = "(no answer)"
# Each band's label, by its minimum count.
FREQUENCY_BANDS = {0: "  0", 1: "  1-4", 5: "  5-19", 20: " 20-99", 100: "100+"}


def summarize_errors(
    instances: Sequence[Instance], rankings: Sequence[Ranking], baseline_rankings: Sequence[Ranking]
) -> dict[str, Any]:
    """Score a model on held-out instances, and list its most frequent errors.

    Args:
        instances: The labelled held-out instances.
        rankings: The model's ranking for each of them.
        baseline_rankings: The same from the most frequent sense baseline.

    Returns:
        The fields of `Score.as_dict`, and `most_frequent_sense_f1`, `worst_lemmas` and
        `confusions`. The lists have at most `SUMMARY_LENGTH` items.
    """
    confusions = Counter(
        (instance.lemma, instance.senses[0], ranking[0][0] if ranking else NO_ANSWER)
        for instance, ranking in zip(instances, rankings, strict=True)
        if not scoring.score_rankings([instance], [ranking]).correct
    )
    totals = Counter(instance.lemma for instance in instances)
    errors = Counter(lemma for lemma, _, _ in confusions.elements())
    worst = sorted(errors, key=lambda lemma: (-errors[lemma] / totals[lemma], -totals[lemma]))
    return scoring.score_rankings(instances, rankings).as_dict() | {
        "most_frequent_sense_f1": scoring.score_rankings(instances, baseline_rankings).f1,
        "worst_lemmas": [
            {"lemma": lemma, "correct": totals[lemma] - errors[lemma], "total": totals[lemma]}
            for lemma in worst[:SUMMARY_LENGTH]
        ],
        "confusions": [
            {"lemma": lemma, "gold": gold, "predicted": predicted, "count": count}
            for (lemma, gold, predicted), count in confusions.most_common(SUMMARY_LENGTH)
        ],
    }


def format_error_summary(results: Mapping[str, Any]) -> str:
    """Return the result of `summarize_errors` as lines of text, each with its line end."""
    if "f1" not in results:
        return "No instances were held out, so there is no score.\n"
    from scipy.stats import binomtest

    test = binomtest(results["correct"], results["total"])
    low, high = 100 * np.array(test.proportion_ci(method="wilson"))
    lines = [
        f"Held-out F1 on {results['total']:,} instances: {results['f1']:.1f} "
        f"(95% interval {low:.1f} to {high:.1f})",
        f"Most frequent sense baseline: {results['most_frequent_sense_f1']:.1f}",
    ]
    if results["confusions"]:
        lines += [
            "Worst lemmas:",
            *map("  {lemma}: {correct} of {total} correct".format_map, results["worst_lemmas"]),
            "Most frequent confusions:",
            *map("  {lemma}: {gold} as {predicted} ({count}×)".format_map, results["confusions"]),
        ]
    return "\n".join(lines) + "\n"


def compute_macro_f1(answer_sets: AnswerSets, gold: Gold) -> float:
    """Return the F1 averaged over the senses of `gold`, and then over the seeds."""
    lemmas = gold.get_groups("lemma")
    return fmean(
        scoring.compute_macro_f1(scoring.score_senses(lemmas, answers, gold.key))
        for answers in answer_sets
    )


def count_votes(answer_sets: AnswerSets, id_: str) -> Counter[str]:
    """Count the seeds that give each sense, or `NO_ANSWER`, the largest weight for `id_`."""
    weights_by_seed = (answers.get(id_) or {NO_ANSWER: 1} for answers in answer_sets)
    return Counter(max(weights, key=weights.__getitem__) for weights in weights_by_seed)


def count_confusions(answer_sets: AnswerSets, key: scoring.AnyKey) -> Counter[tuple[str, str]]:
    """Count the (gold sense, predicted sense) pairs of all seeds.

    An instance with several gold senses counts under the predicted one if that is among them, and
    otherwise under the first.
    """
    return Counter(
        (predicted if predicted in senses else senses[0], predicted)
        for id_, senses in key.items()
        for predicted in count_votes(answer_sets, id_).elements()
    )


def find_disagreements(systems: Systems, key: scoring.AnyKey) -> list[str]:
    """Return the ids on which the systems' accuracies differ, in decreasing order of variance."""

    def compute_variance(id_: str) -> float:
        return pvariance(
            fmean(sense in key[id_] for sense in count_votes(answer_sets, id_).elements())
            for answer_sets in systems.values()
        )

    return sorted(filter(compute_variance, key), key=compute_variance, reverse=True)


def format_frequency_band(count: int) -> str:
    """Return the band of a sense's training count. The bands sort in numeric order."""
    return FREQUENCY_BANDS[max(minimum for minimum in FREQUENCY_BANDS if minimum <= count)]


def compute_calibration_error(outcomes: Sequence[tuple[float, bool]], bin_count: int = 10) -> float:
    """Return the expected calibration error.

    Args:
        outcomes: Each answer's probability, and whether the answer is correct.
        bin_count: The number of probability bins, which have equal widths.
    """
    probabilities, accuracies = np.reshape(outcomes, (-1, 2)).T
    bins = np.minimum(probabilities * bin_count, bin_count - 1).astype(int)
    gaps = np.bincount(bins, accuracies - probabilities)
    return float(abs(gaps).sum() / max(1, len(outcomes)))


def compute_precision_coverage(
    outcomes: Sequence[tuple[float, bool]], total: int
) -> list[dict[str, float]]:
    """Return the effect of abstaining below each minimum probability from 0 to 0.9.

    Args:
        outcomes: Each answer's probability, and whether the answer is correct.
        total: The number of instances, including those with no answer.

    Returns:
        `min_probability`, and `coverage` and `precision` in percent, for each minimum that leaves
        at least one answer.
    """
    points = []
    for percent in range(0, 100, 10):
        minimum = percent / 100
        if kept := [is_correct for probability, is_correct in outcomes if probability >= minimum]:
            points.append(
                {
                    "min_probability": minimum,
                    "coverage": 100 * len(kept) / total,
                    "precision": 100 * kept.count(True) / len(kept),
                }
            )
    return points
