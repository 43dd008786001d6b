"""Prox's experiment scripts, on tiny data."""

import json
import subprocess
import sys
from collections import namedtuple

import pytest

from experiments import prox_tables
from experiments.bench.prox import compare_walkers
from experiments.smoke import DATA_DIRECTORY
from prox import TALN, Dictionary, Entry, Prox, Scoring, Sense

GLOSS_CORPUS = """<wordnet>
<synset id="n00000005"><keys><sk>money%1:21:00::</sk></keys><gloss desc="wsd">
 <def>
  <wf id="a" tag="man"><id sk="bank%1:14:00::"/>bank</wf>
  <wf id="one sense" tag="man"><id sk="lend%2:40:00::"/>lends</wf>
  <wf id="automatic" tag="auto"><id sk="bank%1:14:00::"/>bank</wf>
  <wf id="adverb" tag="man"><id sk="fast%4:02:00::"/>fast</wf>
  <wf id="b" tag="man"><id sk="unknown%1:14:00::"/>unknown</wf>
 </def>
 <ex><wf id="example" tag="man"><id sk="bank%1:14:00::"/>bank</wf></ex>
</gloss></synset>
</wordnet>"""


def run_script(name, *arguments):
    command = [sys.executable, "-m", f"experiments.{name}", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_definitions_scores_ambiguous_and_unknown_words(data_dir, tmp_path):
    (tmp_path / "noun.xml").write_text(GLOSS_CORPUS)
    arguments = f"--glosstag={tmp_path}/noun.xml", f"--data_dir={data_dir}"
    run_script("definitions", *arguments, f"--output_dir={tmp_path}/run")
    results = json.loads((tmp_path / "run/results.json").read_text())
    assert (results["correct"], results["total"], results["first_sense_f1"]) == (1, 2, 0)
    assert (tmp_path / "run/answers.txt").read_text() == "a bank%1:14:00::\n"


def test_transfer_prints_loadable_settings():
    *table, settings = run_script("transfer", "--smoke_test").splitlines()
    assert any(row.startswith("four fifths") for row in table)
    assert Scoring.from_dict(json.loads(settings)["in_definition"]).definition.steps == 5


def test_prox_tables_writes_results_and_plot(tmp_path):
    output = run_script("prox_tables", "--smoke_test", f"--output_dir={tmp_path}/run")
    results = json.loads((tmp_path / "run/results.json").read_text())
    for grain in "fine", "coarse":
        assert results[grain].keys() >= {"random", "first_sense", "paper", "best"}
        assert results[grain]["random"] == 50
    assert results["lengths"]["paper"]["6"] == results["ablations"]["paper"]["fine"]
    assert results["ablations"]["all edges removed"] == {"fine": 50, "coarse": 50}
    assert "51559" in output
    assert (tmp_path / "run/walk_length.pdf").read_bytes().startswith(b"%PDF")


def test_accuracy_at_each_grain_counts_only_words_ambiguous_at_that_grain():
    word = namedtuple("Word", "id senses")
    senses = ["w%1:01:00::", "w%1:01:01::", "w%1:02:00::"]
    words = {word("a", (senses[1],)): senses, word("b", (senses[0],)): senses[:2]}
    first = prox_tables.compute_accuracy({"a": senses[:1], "b": senses[:1]}, words)
    assert first == {"fine": 50, "coarse": 100}
    uniform = prox_tables.compute_accuracy({"a": senses, "b": senses[:2]}, words)
    assert (uniform["fine"], uniform["coarse"]) == pytest.approx((100 * (1 / 3 + 1 / 2) / 2, 50))


def test_headword_graph_links_nouns_to_the_nouns_of_their_definitions():
    entries = [
        Entry("goat", "n", [Sense("a beast that can climb")]),
        Entry("horn", "n", [Sense("a spike"), Sense(subsenses=[Sense("part of a goat")])]),
        Entry("spike", "n", [Sense("a point")]),
        Entry("climb", "v", [Sense("to rise like a goat on a spike")]),
    ]
    graph = prox_tables.build_headword_graph(Prox.from_dictionary(Dictionary(entries), TALN))
    assert graph.toarray().tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


def test_senses_of_one_lexicographer_file_get_a_parent():
    senses = [Sense(id=key) for key in ("w%1:01:00::", "w%1:02:00::", "w%1:01:01::")]
    group, single = prox_tables.nest_senses(Entry("w", "n", senses)).senses
    assert (group.id, group.subsenses, single) == ("w:01", senses[::2], senses[1])


def test_benchmark_compares_both_walkers():
    comparisons = compare_walkers(DATA_DIRECTORY, rounds=1)
    assert [item.work for item in comparisons] == [
        "Prox (best), 50 words",
        "Prox (paper), 50 words",
    ]
