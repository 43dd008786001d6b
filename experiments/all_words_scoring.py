"""Score a model on an all-words test set."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from experiments import breakdown, probabilities
from experiments.raw_text import answer_from_raw_text
from wsd_blstm import Instance
from wsd_blstm.evaluation import analysis
from wsd_blstm.evaluation.gold import Gold
from wsd_blstm.evaluation.scoring import AnyKey, select_best_answers, split_key
from wsd_blstm.pipeline import Pipeline

DEVELOPMENT_SET = "semeval2007"


def evaluate_model(
    model: Pipeline,
    name: str,
    instances: Sequence[Instance],
    training: Sequence[Instance],
    gold: Gold,
    directory: Path,
    scores_raw_text: bool,
) -> dict[str, Any]:
    """Score the answers of `model`, and write them and their probabilities to `directory`.

    Args:
        model: A model with a dictionary. It never sees the key.
        name: Its name in the results.
        instances: The test instances.
        training: The instances that it was trained on, if any.
        gold: The key.
        directory: The run directory.
        scores_raw_text: Whether to also score it without the targets, lemmas and tags.

    Returns:
        The fields of `breakdown.evaluate_systems`, `calibration_error`, `precision_coverage`, and
        if the dictionary has supersenses, `supersense_accuracy`.
    """
    lexicon = model.context.dictionary
    rankings = model.rank(instances)
    records = probabilities.build_records(instances, rankings, training)
    probabilities.write_records(directory / probabilities.FILE_NAME, records)

    candidates = breakdown.list_candidates(lexicon, instances)
    systems = breakdown.build_baselines(candidates)
    systems.setdefault(name, select_best_answers(instances, rankings))
    if scores_raw_text:
        systems["raw_text"] = answer_from_raw_text(model, instances)
    results = breakdown.evaluate_systems(directory, systems, name, _split_key(gold, candidates))

    supersenses = {
        lexicon.ids[row]: lexicon.get_supersense(row)
        for instance in instances
        for row in lexicon.find(instance.lemma)
    }
    outcomes = []
    supersense_hits = 0
    for instance, ranking in zip(instances, rankings, strict=True):
        if ranking and (senses := gold.key.get(instance.id)):
            outcomes.append((ranking[0][1], ranking[0][0] in senses))
            # As `predict --grain=supersense` does, sum the probabilities before choosing.
            totals: Any = Counter()
            for sense, probability in ranking:
                totals[supersenses.get(sense)] += probability
            if max(totals, key=totals.get) in map(supersenses.get, senses):
                supersense_hits += 1
    if any(supersenses.values()):
        results["supersense_accuracy"] = 100 * supersense_hits / len(gold.key)
    return results | {
        "calibration_error": analysis.compute_calibration_error(outcomes),
        "precision_coverage": analysis.compute_precision_coverage(outcomes, len(gold.key)),
    }


def _split_key(gold: Gold, candidates: Mapping[str, Sequence[str]]) -> dict[str, AnyKey]:
    """Return the key and its subsets: by data set, by part of speech, and `not_first` senses."""
    key = gold.key
    datasets = gold.get_groups("dataset")
    subsets: dict[str, AnyKey] = {"all": key}
    if len(set(datasets.values())) > 1:
        subsets["without_se07"] = {id_: key[id_] for id_ in key if datasets[id_] != DEVELOPMENT_SET}
        subsets |= split_key(key, datasets)
    not_first = {
        id_: key[id_] for id_ in key if set(candidates.get(id_, ())[:1]).isdisjoint(key[id_])
    }
    return subsets | split_key(key, gold.get_groups("pos")) | {"not_first": not_first}
