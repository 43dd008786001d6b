"""Compare runs, directories of seeds or answer files, each against the first.

    python -m experiments.compare runs/se3/blstm runs/se3/svm
    python -m experiments.compare runs/ablations/se3/{full,no_dropword} --by=lemma
    python -m experiments.compare theirs.txt ours.jsonl --key=ALL.gold.key.txt --json

A run knows its key. Answer files require --key, unless a run is among the arguments.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from absl import flags

from experiments import cli, smoke
from experiments.comparison import GROUPINGS, Comparison
from prox.text.pos import split_lemma
from wsd_blstm import InputError
from wsd_blstm.commands.cli import define_encoding_flag
from wsd_blstm.evaluation import analysis, scoring
from wsd_blstm.evaluation.gold import Gold
from wsd_blstm.evaluation.significance import compare_answers, format_statistics
from wsd_blstm.formats.text_table import format_table

FLAGS = flags.FLAGS
SIGNIFICANCE_LEVEL = 0.05

type Row = dict[str, Any]


def main() -> None:
    paths = [Path(argument).expanduser() for argument in FLAGS.runs]
    if len(paths) < 2:
        raise InputError("Pass two or more runs, directories of seeds or answer files.")
    comparison = Comparison(paths, FLAGS.key, FLAGS.encoding)
    gold, systems = comparison.gold, comparison.systems
    groupings = {
        by: scoring.split_key(gold.key, comparison.get_groups(by))
        for by in ("dataset", "pos", *FLAGS.by)
    }
    rows = []
    for name, answer_sets in systems.items():
        row = {"name": name, **_score_subset(name, systems, gold.key)}
        row["macro_f1"] = analysis.compute_macro_f1(answer_sets, gold)
        for by, subsets in groupings.items():
            row[f"by_{by}"] = {
                group: _score_subset(name, systems, subsets[group]) for group in subsets
            }
        rows.append(row)
    disputed = analysis.find_disagreements(systems, gold.key)[: FLAGS.examples]
    if FLAGS.json:
        for row, answer_sets in zip(rows, systems.values(), strict=True):
            row["most_disputed"] = {id_: analysis.count_votes(answer_sets, id_) for id_ in disputed}
        print(json.dumps(rows, ensure_ascii=False))
        return

    summary = [{"System": row["name"], **format_statistics(row)} for row in rows]
    print(format_table(list(summary[0]), ([*cells.values()] for cells in summary)))
    print(
        f"\n{len(gold.key):,} instances. Intervals and p account for instances, "
        "and for seeds where a row has several runs. "
        f"Differences are from {rows[0]['name']}. * is p < {SIGNIFICANCE_LEVEL}, uncorrected."
    )
    for by, subsets in groupings.items():
        if by in FLAGS.by or len(subsets) > 1:
            cells = (
                [name, len(subset), *(_format_f1(row[f"by_{by}"][name]) for row in rows)]
                for name, subset in subsets.items()
            )
            print("\n" + format_table([by, "instances", *systems], cells))
    if FLAGS.confusion:
        print(*_format_confusions(FLAGS.confusion, systems, gold), sep="\n")
    for id_, sentence in comparison.find_sentences(disputed).items():
        print(f"\n{id_}  {sentence}\n  gold: {' '.join(gold.key[id_])}")
        for name, answer_sets in systems.items():
            votes = analysis.count_votes(answer_sets, id_).most_common()
            print(f"  {name}: {', '.join(f'{sense} ({count}×)' for sense, count in votes)}")


def _score_subset(name: str, systems: analysis.Systems, key: scoring.AnyKey) -> Row:
    """Score the system `name` on `key`, against the first system."""
    reference_name = next(iter(systems))
    reference = None if name == reference_name else systems[reference_name]
    row = compare_answers(systems[name], reference, key)
    scores = [scoring.score_answers(answers, key).as_dict() for answers in systems[name]]
    means = {field: mean(score[field] for score in scores) for field in scores[0]}
    return row | means | {"p": row["p_value"]}


def _format_f1(row: Row) -> str:
    is_significant = row["p"] is not None and row["p"] < SIGNIFICANCE_LEVEL
    return f"{row['f1']:5.1f}{'*' if is_significant else ''}"


def _format_confusions(lemma: str, systems: analysis.Systems, gold: Gold) -> Iterator[str]:
    """Yield each system's confusion matrix for `lemma`, summed over its seeds."""
    lemmas = gold.get_groups("lemma")
    key = {
        id_: gold.key[id_] for id_ in lemmas if lemma in (lemmas[id_], split_lemma(lemmas[id_])[0])
    }
    if not key:
        raise InputError(f"--confusion={lemma}: the key has no such lemma. --by=lemma lists them.")
    for name, answer_sets in systems.items():
        counts = analysis.count_confusions(answer_sets, key)
        senses = sorted(set().union(*counts))
        cells = ([sense, *(counts[sense, predicted] for predicted in senses)] for sense in senses)
        yield f"\n{name}, {lemma}:\n" + format_table(["gold \\ predicted", *senses], cells)


if __name__ == "__main__":
    cli.define_directory_flags()
    define_encoding_flag()
    flags.DEFINE_multi_string("runs", [], "What to compare. The flag's name may be omitted.")
    flags.DEFINE_string("key", None, "A Senseval or Raganato key, or a labelled file.")
    flags.DEFINE_multi_enum("by", [], GROUPINGS, "Also print F1 for these groups.")
    flags.DEFINE_string("confusion", None, "Print the confusion matrices of this lemma.")
    flags.DEFINE_integer("examples", 10, "How many disagreements to show.", lower_bound=0)
    flags.DEFINE_bool("json", False, "Print JSON.")
    smoke_key = f"{smoke.DATA_DIRECTORY}/senseval3/EnglishLS.test.key"
    smoke_flags = {"runs": [f"{smoke.DATA_DIRECTORY}/first-sense.txt", smoke_key], "key": smoke_key}
    cli.run_command(main, smoke_flags, positional_flag="runs")
