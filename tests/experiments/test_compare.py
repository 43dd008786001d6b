import json
from pathlib import Path

import pytest
from sklearn.metrics import f1_score

KEY = "aaabb"


def write_run(directory, answers, seed=0, **config):
    """Write a finished run of format 1, which records neither its code nor its answers' file."""
    Path(directory).mkdir(parents=True)
    lines = [f"bank.n {number} {sense}\n" for number, sense in enumerate(answers)]
    Path(directory, "answers.txt").write_text("".join(lines))
    results = {"f1": 0, "key": str(Path("key").absolute()), "config": {"seed": seed, **config}}
    Path(directory, "results.json").write_text(json.dumps(results))


@pytest.fixture
def compare(command):
    Path("key").write_text("".join(f"bank.n {n} {sense}\n" for n, sense in enumerate(KEY)))
    for seed, answers in enumerate(["aaaaa", "aabaa"]):
        write_run(f"sweep/old/seed{seed}", answers, seed)
    write_run("sweep/new/seed0", "aaaba", window=2)
    return lambda *arguments: command("experiments.compare", *arguments)


def test_directories_of_seeds(compare):
    old, new = json.loads(compare("sweep/old", "sweep/new", "--by=sense", "--json").out)
    assert (old["name"], old["runs"], old["f1"], old["p"]) == ("old", 2, 50, None)
    assert (new["name"], new["runs"], new["f1"]) == ("new", 1, 80)
    assert new["difference_low"] < new["difference"] == 30
    assert new["macro_f1"] == pytest.approx(100 * f1_score([*KEY], [*"aaaba"], average="macro"))
    assert {name: row["f1"] for name, row in new["by_sense"].items()} == {
        "bank.n a": 100,
        "bank.n b": 50,
    }
    assert list(old["most_disputed"].items()) == [("3", {"a": 2}), ("2", {"a": 1, "b": 1})]


def test_seed_directories_are_named_by_their_parents(compare):
    rows = json.loads(compare("sweep/old/seed1", "sweep/new/seed0", "--json").out)
    assert [row["name"] for row in rows] == ["old/seed1", "new/seed0"]


def test_confusion_matrix(compare):
    output = compare("sweep/old", "sweep/new", "--confusion=bank").out
    matrix = output.partition("old, bank:\n")[2].splitlines()[1:3]
    assert [line.split() for line in matrix] == [["a", "5", "1"], ["b", "4", "0"]]


def test_invalid_inputs_are_refused(compare):
    write_run("sweep/new/other", KEY, window=3)
    assert "differ in more than their seeds" in compare("sweep/old", "sweep/new").err
    assert "neither a finished run" in compare("sweep", "sweep/old").err
    assert "Pass --key" in compare("key", "key").err
    assert "probabilities.jsonl" in compare("sweep/old", "key", "--by=frequency").err
    assert "no such lemma" in compare("sweep/old", "key", "--confusion=bass").err


def test_runs_supply_sentences_and_training_frequencies(command, data_dir):
    for system in ("mfs", "svm"):
        flags = [f"--data_dir={data_dir}", f"--system={system}", "--glove=none"]
        command("experiments.se3", *flags, f"--output_dir={system}")
    record = json.loads(Path("mfs/probabilities.jsonl").read_text().splitlines()[1])
    assert record == {
        "id": "5",
        "lemma": "bank.n",
        "sentence": "An otter slid down the [bank] into the water.",
        "probabilities": {"shore": 0.5, "finance": 0.5},
        "training_counts": {"shore": 12, "finance": 12},
    }
    output = command("experiments.compare", "mfs", "svm", "--examples=20").out
    assert "The [bank] refused to give him a loan.\n  gold: finance\n  mfs: shore" in output
    rows = json.loads(command("experiments.compare", "mfs", "svm", "--by=frequency", "--json").out)
    totals = {band.strip(): row["total"] for band, row in rows[0]["by_frequency"].items()}
    assert totals == {"0": 1, "5-19": 19}  # The instance whose label is U has no example.
