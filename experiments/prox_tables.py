"""Regenerate the tables of the French Prox paper (TALN 2004), and ablate its choices.

    python -m experiments.prox_tables --output_dir=runs/prox_tables

The task is ambiguous nouns in WordNet's noun definitions, with the Gloss Corpus as the key. A
coarse sense is a lexicographer file. data/prox_paper.json has the published figures, and the
variants to evaluate. It takes about seven minutes of processor time.
"""

import json
import os
import random
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from absl import flags
from scipy import sparse

from experiments import cli, smoke
from experiments.breakdown import build_baselines
from experiments.definitions import Words, answer_words, build_identity, read_ambiguous_words
from prox import PAPER, Entry, GraphConfig, Prox, Scoring, Sense, Walk, read_dictionary
from prox.dictionary.indexing import build_lexicon
from prox.dictionary.lexicon import Lexicon
from prox.dictionary.sources import load_lexicon, locate_gloss_corpus
from prox.graph import build_graph, build_matrix
from prox.statistics import compute_statistics
from wsd_blstm.formats.keys import Answers
from wsd_blstm.formats.text_table import format_table
from wsd_blstm.store.run_directory import execute_run

FLAGS = flags.FLAGS
_DATA = json.loads((Path(__file__).parent / "data/prox_paper.json").read_bytes())
_LENGTHS = range(2, 11)
_SOURCE_COUNT = 40  # the sample size of a mean shortest path

Table = dict[str, dict[str, Any]]


def build_headword_graph(prox: Prox) -> sparse.csr_array:
    """Return the paper's G1: noun headwords, linked if one is in a definition of the other."""
    lexicon = prox.lexicon
    shape = len(lexicon.words), len(lexicon.glosses)
    is_noun = prox.graph.row_node >= 0
    senses = build_matrix(lexicon.word[is_noun], lexicon.synset_index[is_noun], shape)
    links = senses @ build_matrix(*lexicon.gloss_words.to_pairs(), shape[::-1])
    nouns = np.unique(lexicon.word[is_noun])
    return (links + links.T)[nouns][:, nouns]


def nest_senses(entry: Entry) -> Entry:
    """Give a WordNet entry inner nodes: one for each lexicographer file with several senses."""
    groups = defaultdict(list)
    for sense in entry.senses:
        groups[_get_coarse_sense(sense.id)].append(sense)
    senses = [
        Sense(id=f"{entry.lemma}:{name}", subsenses=group) if len(group) > 1 else group[0]
        for name, group in groups.items()
    ]
    return replace(entry, senses=senses)


def compute_accuracy(answers: Answers, words: Words) -> dict[str, float]:
    """Return the `fine` and `coarse` accuracy in percent, on the words ambiguous at that grain.

    An answer with several senses gets the expected score of a uniform choice at that grain.
    """
    accuracy = {}
    for grain, truncate in ("fine", str), ("coarse", _get_coarse_sense):
        credits = []
        for word, candidates in words.items():
            if len(set(map(truncate, candidates))) > 1:
                senses = set(map(truncate, answers[word.id]))
                credits.append(len(senses.intersection(map(truncate, word.senses))) / len(senses))
        accuracy[grain] = 100 * fmean(credits)
    return accuracy


def _get_coarse_sense(sense_key: str) -> str:
    return sense_key.split(":")[1]


def _describe_graphs() -> Table:
    table = {}
    for name in FLAGS.dictionaries:
        prox = Prox.load(name, "taln", FLAGS.data_dir)
        for graph, adjacency in ("G1", build_headword_graph(prox)), ("G2", prox.graph.adjacency):
            table[f"{name} {graph}"] = asdict(compute_statistics(adjacency, _SOURCE_COUNT))
    return table


def _compare_systems(lexicon: Lexicon, words: Words) -> Table:
    systems = build_baselines({word.id: candidates for word, candidates in words.items()})
    for preset in "taln", "paper", "best":
        systems[preset] = answer_words(Prox.of(lexicon, preset), words)
    table: Table = defaultdict(dict)
    for name, answers in systems.items():
        for grain, accuracy in compute_accuracy(answers, words).items():
            table[grain][name] = accuracy
    return table


def _run_ablations(lexicon: Lexicon, words: Words) -> dict[str, Table]:
    wordnet = read_dictionary("wordnet", FLAGS.data_dir)
    nested_lexicon = build_lexicon(replace(wordnet, entries=[*map(nest_senses, wordnet.entries)]))

    def evaluate_variant(
        graph: dict[str, Any] | None = None,
        steps: int = 6,
        removed_edges: str = "target",
        nested: bool = False,
        inner_nodes: bool = False,
        grain: str = "subsense",
    ) -> dict[str, float]:
        """Score `paper` with these changes. `graph` has fields of `GraphConfig`."""
        config = replace(
            PAPER,
            graph=GraphConfig(**graph or {}),
            in_definition=Scoring(Walk(steps), removed_edges=removed_edges),
            inner_nodes=inner_nodes,
        )
        prox = Prox.of(nested_lexicon if nested else lexicon, config)
        # A walk that reaches no sense must not get the credit of the first sense.
        return compute_accuracy(answer_words(prox, words, grain, split_ties=True), words)

    lengths = {}
    with ThreadPoolExecutor(os.process_cpu_count()) as executor:  # SciPy releases the GIL.
        for name, graph in _DATA["length_graphs"].items():
            adjacency = build_graph(lexicon, GraphConfig(**graph)).adjacency
            scores = executor.map(evaluate_variant, [graph] * len(_LENGTHS), _LENGTHS)
            lengths[name] = {
                "path_length": compute_statistics(adjacency, _SOURCE_COUNT).path_length,
                **{str(steps): s["fine"] for steps, s in zip(_LENGTHS, scores, strict=True)},
            }
    ablations = {name: evaluate_variant(**changes) for name, changes in _DATA["ablations"].items()}
    return {"ablations": ablations, "lengths": lengths}


def _compute_results(lexicon: Lexicon, path: Path) -> dict[str, Any]:
    words = read_ambiguous_words(path, lexicon).items()
    nouns = [(word, candidates) for word, candidates in words if word.pos == "n" and candidates]
    random.Random(FLAGS.seed).shuffle(nouns)
    return {
        "population": len(nouns),
        "graphs": _describe_graphs(),
        **_compare_systems(lexicon, dict(nouns[: FLAGS.sample_size])),
        **_run_ablations(lexicon, dict(nouns[: FLAGS.ablation_sample_size])),
    }


def _plot_lengths(lengths: Table, stem: Path) -> None:
    from matplotlib.figure import Figure

    from experiments.report.plots import save_figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="Length of the walk", ylabel="Fine-grained accuracy (%)")
    for name, row in lengths.items():
        path_length, *accuracies = row.values()
        [line] = axes.plot(_LENGTHS, accuracies, "o-", label=name)
        axes.axvline(path_length, color=line.get_color(), linestyle="--")
    axes.legend(title="Graph (dashed: its mean shortest path)")
    save_figure(figure, stem)


def _print_table(title: str, table: Table, columns: Table, float_format: str = ".1f") -> None:
    rows = [[name, *map(row.get, columns)] for name, row in table.items()]
    print(format_table([title, *columns], rows, float_format), end="\n\n")


def main() -> None:
    """Write `results.json` and the plot, and print the tables with the published figures."""
    cli.require_module("matplotlib")
    [path] = locate_gloss_corpus(FLAGS.data_dir, ["noun"])
    lexicon = load_lexicon("wordnet", FLAGS.data_dir)
    flag_names = "sample_size", "ablation_sample_size", "seed", "dictionaries"
    identity = build_identity(lexicon, path, "experiments.prox_tables", *flag_names)
    directory = cli.select_output_directory(Path("runs/prox_tables"), identity["code"])
    results = execute_run(directory, identity, lambda: identity | _compute_results(lexicon, path))
    _plot_lengths(results["lengths"], directory / "walk_length")

    graphs = _DATA["graphs"] | results["graphs"]
    _print_table("Table 2", graphs, graphs["Le Robert G1 (published)"], ".4f")
    accuracy = {"wordnet, fine": results["fine"], "wordnet, coarse": results["coarse"]}
    _print_table("Table 3", _DATA["accuracy"] | accuracy, results["fine"])
    for name in "ablations", "lengths":
        _print_table(name, results[name], results[name]["paper"])
    cli.print_output_directory(directory)
    smoke.check_f1("Prox", results["fine"]["best"])


if __name__ == "__main__":
    cli.define_directory_flags()
    flags.DEFINE_integer("sample_size", 5000, "Words scored in Table 3.", lower_bound=100)
    flags.DEFINE_integer("ablation_sample_size", 1000, "Words in each ablation.", lower_bound=100)
    flags.DEFINE_integer("seed", 0, "The seed of both samples.")
    flags.DEFINE_list("dictionaries", "wordnet,littre", "The dictionaries of Table 2.")
    cli.run_command(main, smoke_defaults={"dictionaries": "wordnet"})
