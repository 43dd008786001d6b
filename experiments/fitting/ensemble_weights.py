"""Fit the ensemble's weights by maximum likelihood, on data that no reported score comes from.

    python -m experiments.fitting.ensemble_weights --train=train.csv --dictionary=glosses.csv

It refits each ensemble that wsd_blstm/systems/data/weights.json lists, prints its accuracy on the
fitting data, and writes a replacement for that file. The weights for a full dictionary are fitted
on held-out SemCor documents and SemEval-2007. Those for a small one are fitted on --train and on
Senseval-3's training set, with few labels and with many.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from absl import flags

from experiments import cli, semcor
from experiments.corpus import Corpus
from experiments.few_labels import SMOKE_FILES
from experiments.fitting.conditional_logit import ChoiceProblem, fit_weights
from experiments.fitting.held_out import split_semcor
from prox.dictionary.lexicon import Lexicon
from prox.io.files import write_json
from prox.io.paths import get_data_directory
from wsd_blstm import Config, Instance, read_instances
from wsd_blstm.commands.cli import define_dictionary_flag, require_flags
from wsd_blstm.configuration import configure_model
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.senses.dictionary import open_dictionary
from wsd_blstm.systems.weights import read_weights
from wsd_blstm.training_data import sample_per_lemma

FLAGS = flags.FLAGS
LABELS_PER_LEMMA = (2, 6, 20, 80)
MAX_SAMPLE_SIZE = 1500


class Sample(NamedTuple):
    """One model's scores for held-out targets."""

    problem: ChoiceProblem  # its features are a placeholder
    features: dict[str, np.ndarray]  # by the name of the score
    is_out_of_domain: np.ndarray  # per target


def score_sample(
    pipeline: Pipeline, held_out: Sequence[Instance], out_of_domain: Sequence[Instance] = ()
) -> Sample:
    """Score the targets that are ambiguous and have a gold sense among their candidates."""
    instances = []
    entries = []
    is_out_of_domain = []
    is_gold = []
    for index, instance in enumerate([*held_out, *out_of_domain]):
        for entry, _ in pipeline.candidates.find_entries(instance):
            matches = [sense in instance.senses for sense in entry.senses]
            if len(matches) > 1 and any(matches):
                instances.append(instance)
                entries.append(entry)
                is_out_of_domain.append(index >= len(held_out))
                is_gold += matches
    batch = pipeline.context.create_batch(instances, entries)
    # Downweight frequent lemmas, so that a few of them do not dominate the loss.
    lemma_counts = Counter(entry.lemma for entry in entries)
    target_weights = np.array([lemma_counts[entry.lemma] ** -0.5 for entry in entries])
    return Sample(
        ChoiceProblem(batch.sizes, batch.rows, np.array(is_gold), target_weights),
        pipeline.ensemble.compute_features(batch, pipeline.score_batch(batch)),
        np.array(is_out_of_domain),
    )


def fit_ensemble(samples: list[Sample], names: list[str]) -> tuple[dict, float]:
    """Return the pair of weights of each named score, and their accuracy in percent."""
    problems = [
        problem._replace(features=np.hstack([features[name] for name in names]))
        for problem, features, _ in samples
    ]
    # Prox already includes the dictionary's counts, so only their weight may be negative.
    lower_bounds = [None if name == "corpus" else 0 for name in np.repeat(names, 2)]
    weights = fit_weights(problems, lower_bounds)
    if (is_out_of_domain := samples[0].is_out_of_domain).any():
        # Calibrate one temperature, with weight 0.5 on each domain. It changes no ranking.
        logits = problems[0].features @ weights[:, None]
        domains = [
            problems[0]._replace(features=logits, target_weights=mask)
            for mask in (is_out_of_domain, ~is_out_of_domain)
        ]
        weights *= fit_weights(domains, [0])
    accuracy = np.mean([problem.is_correct(weights).mean() for problem in problems])
    return dict(zip(names, weights.reshape(-1, 2).round(2).tolist(), strict=True)), 100 * accuracy


def _train_model(
    preset: str, examples: Sequence[Instance], lexicon: Lexicon, defaults: Any, **settings: Any
) -> Pipeline:
    """Train all systems that the preset's ensembles can contain, and the BLSTM if it has a seed."""
    systems = ["prox", "frequency"]
    if preset == "bert":
        systems.append("gloss")
    if examples:
        systems.append("blstm+svm" if "seed" in settings else "svm")
    settings["system"] = "+".join(systems)
    config, _ = configure_model(preset, settings, lexicon, labels=bool(examples), defaults=defaults)
    pipeline = Pipeline.train(config, examples, lexicon, data_dir=FLAGS.data_dir)
    pipeline.context.encoder_set.enable_cache()
    return pipeline


def _sample_full_dictionary(preset: str, labels: bool, **settings: Any) -> Iterator[Sample]:
    data_dir = get_data_directory(FLAGS.data_dir)
    training, held_out, lexicon = split_semcor(data_dir)
    pipeline = _train_model(
        preset, training if labels else [], lexicon, semcor.DEFAULTS, **settings
    )
    yield score_sample(pipeline, held_out, semcor.read_corpus("semeval2007", data_dir))


def _sample_small_dictionary(preset: str, labels: bool) -> Iterator[Sample]:
    instances = read_instances(FLAGS.train, labelled=True)
    lexicon = open_dictionary(FLAGS.dictionary, FLAGS.data_dir)
    if not labels:
        yield score_sample(_train_model(preset, [], lexicon, {}), instances)
        return
    se3 = Corpus("se3", get_data_directory(FLAGS.data_dir), uses_test_set=False)
    se3_data = (
        se3.read_instances("train", Config()),
        open_dictionary(str(se3.locate_dictionary()), FLAGS.data_dir),
    )
    for (rows, glosses), count in product([(instances, lexicon), se3_data], LABELS_PER_LEMMA):
        training, rest = sample_per_lemma(rows, partial(min, count), seed=count)
        if rest:
            pipeline = _train_model(preset, training, glosses, {})
            yield score_sample(pipeline, rest[:: len(rest) // MAX_SAMPLE_SIZE + 1])


def main() -> None:
    require_flags("train", "dictionary")
    content = read_weights()
    for is_full, labels, preset in product([False, True], [False, True], FLAGS.presets):
        draw_samples = _sample_full_dictionary if is_full else _sample_small_dictionary
        samples = list(draw_samples(preset, labels))
        for entry in content["ensembles"]:
            key = entry["full_dictionary"], entry["labels"], "gloss" in entry["systems"]
            if key == (is_full, labels, preset == "bert"):
                entry["weights"], accuracy = fit_ensemble(samples, list(entry["weights"]))
                print(f"{accuracy:5.1f}  full_dictionary={is_full} {labels=}", *entry["systems"])
    path = Path(FLAGS.output_dir or "runs/blend", "weights.json")
    write_json(path, content)
    print(f"The weights are in {path}", flush=True)

    for seed, preset in product(range(FLAGS.blstm_seeds), FLAGS.presets):
        samples = list(_sample_full_dictionary(preset, True, seed=seed))
        _, accuracy = fit_ensemble(samples, list(samples[0].features))
        print(f"{accuracy:5.1f}  all words, {preset}, with the BLSTM of seed {seed}", flush=True)


if __name__ == "__main__":
    cli.define_directory_flags()
    define_dictionary_flag()
    flags.DEFINE_string("train", None, "Labelled rows for the senses of --dictionary.")
    flags.DEFINE_multi_enum(
        "presets",
        ["best", "bert"],
        ["best", "bert"],
        "The presets whose ensembles are refitted. The others keep their weights.",
    )
    flags.DEFINE_integer("blstm_seeds", 0, "Also measure what the BLSTM adds to all words.", 0)
    cli.run_command(main, {**SMOKE_FILES, "presets": ["best"]})
