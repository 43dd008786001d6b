"""Refit Prox's weights for definitions, and test whether they transfer between definitions.

    python -m experiments.transfer

For each lexicographer file of verbs, and for noun and verb targets, it fits the weights without
that group and scores the group. It then prints the weights fitted on the held-out fifth, for
prox/data/presets.json. Votes between occurrences are disabled. It takes about a minute.
"""

import json
from dataclasses import asdict, replace

import numpy as np
from absl import flags

from experiments import cli
from experiments.definitions import read_ambiguous_words
from experiments.fitting.conditional_logit import ChoiceProblem, fit_weights
from prox import BEST, Prox
from prox.dictionary.sources import locate_gloss_corpus
from wsd_blstm.formats.text_table import format_table


def main() -> None:
    """Print the transfer table and the refitted settings."""
    config = replace(BEST, in_definition=replace(BEST.in_definition, consensus_weight=0))
    prox = Prox.load("wordnet", config, flags.FLAGS.data_dir)
    [path] = locate_gloss_corpus(flags.FLAGS.data_dir, ["verb"])
    words = {word: ids for word, ids in read_ambiguous_words(path, prox.lexicon).items() if ids}
    scores = prox.score_definitions((word.synset_key, word.lemma, word.pos) for word in words)
    features = np.column_stack(list(scores.terms.values()))
    is_gold = np.array([id_ in word.senses for word in words for id_ in words[word]])

    # A sense key contains the number of its lexicographer file, such as 38 for verbs of motion.
    files = [f"verbs of file {word.synset_key.split(':')[1]}" for word in words]
    groupings = np.array([files, [f"targets: {word.pos}" for word in words]])
    test_masks = {name: groups == name for groups in groupings for name in np.unique(groups)}
    test_masks["four fifths"] = np.array([not word.is_held_out for word in words])
    rows = []
    for name, is_test in test_masks.items():
        if not is_test.all():
            problem = ChoiceProblem(scores.sizes, features, is_gold, np.where(is_test, 0.0, 1.0))
            # The terms are already weighted, so the fit gives a multiplier for each weight.
            multipliers = fit_weights([problem], [0] * len(scores.terms))
            is_correct = [is_gold[scores.offsets[:-1]], problem.is_correct(multipliers)]
            rows.append([name, int(is_test.sum()), *100 * np.mean(is_correct, 1, where=is_test)])
    print(format_table(["left out", "words", "first sense", "refitted"], rows))

    settings = asdict(BEST.in_definition)  # `multipliers` is now the fit on the held-out fifth.
    for name, multiplier in zip(scores.terms, multipliers, strict=True):
        fields, key = (settings, name) if name.endswith("_weight") else (settings[name], "weight")
        fields[key] = round(fields[key] * multiplier, 2)
    print(json.dumps({"in_definition": settings}))


if __name__ == "__main__":
    cli.define_directory_flags()
    cli.run_command(main)
