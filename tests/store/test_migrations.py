"""Each release's models and runs, against the answers that the release itself gave."""

import json
import shutil

import pytest

from tests.tiny import make_instance
from wsd_blstm import Disambiguator, InputError
from wsd_blstm.store import run_directory

FORMAT_2_PRESETS = {
    "paper": "paper",
    "best": "best",
    "best-blstm": "best",
    "best-glosses": "best",
    "integers": "best",
    "bert-glosses": "bert",
    "dictionary": "best",
    "dictionary-paper": "paper",
    "dictionary-bert": "bert",
    "wordnet": "best",
    "pointed": "best",
}


def load_and_resave(directory, tmp_path):
    """Yield the migrated model, and then the same after a round trip in the current format."""
    if "bert" in directory.name:
        pytest.importorskip("ai_edge_litert")
    wsd = Disambiguator.load(directory)
    yield wsd
    if "blstm" not in wsd.pipeline_.systems or directory.name == "all-words-bert":
        wsd.save(tmp_path)
        yield Disambiguator.load(tmp_path)


@pytest.mark.parametrize("name", ["paper", "best", "bert", "all-words", "all-words-bert"])
def test_format_1_model_gives_its_original_answers(name, released, tmp_path):
    directory = released / "format-1/models" / name
    expected = json.loads((directory / "expected.json").read_text())
    queries = [
        make_instance(text, text.split("*")[1].lower().replace("banks", "bank"))
        for text in expected
    ]
    for wsd in load_and_resave(directory, tmp_path):
        for ranking, probabilities in zip(wsd.rank(queries), expected.values(), strict=True):
            assert [sense for sense, _ in ranking[:1]] == list(probabilities)[:1]
            # Format 1 gave all of an unseen lemma's senses one probability.
            if len(set(probabilities.values())) > 1:
                padded = dict.fromkeys(dict(ranking), 0) | probabilities
                assert dict(ranking) == pytest.approx(padded, abs=3e-3)


@pytest.mark.filterwarnings("ignore:Without spaCy")
@pytest.mark.parametrize(("name", "preset"), FORMAT_2_PRESETS.items())
def test_format_2_model_gives_its_original_answers(name, preset, released, tmp_path):
    directory = released / "format-2/models" / name
    expected = json.loads((directory / "expected.json").read_text())
    for wsd in load_and_resave(directory, tmp_path):
        assert wsd.preset == preset
        for text, targets in expected.items():
            occurrences = wsd.disambiguate(text)
            assert [occurrence.word for occurrence in occurrences] == [word for word, _ in targets]
            for occurrence, (_, ranking) in zip(occurrences, targets, strict=True):
                assert occurrence.sense == ranking[0][0]
                assert dict(occurrence.ranking) == pytest.approx(dict(ranking), abs=3e-3)


def test_format_1_model_with_reordered_keys_is_refused(released, tmp_path):
    path = shutil.copytree(released / "format-1/models/best", tmp_path / "model") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    with pytest.raises(InputError, match="keys in another order"):
        Disambiguator.load(path.parent)


@pytest.mark.parametrize(("version", "svm_f1"), [(1, 80), (2, 75)])
def test_finished_runs_are_compared_and_never_replaced(
    version, svm_f1, released, data_dir, command
):
    svm, baseline = (released / f"format-{version}/runs" / name for name in ("svm", "mfs"))
    original = {path: path.read_bytes() for path in svm.rglob("*.*")}
    result = command("experiments.compare", svm, baseline, f"--data_dir={data_dir}", "--json")
    assert [row["f1"] for row in json.loads(result.out)] == [svm_f1, 45]
    flags = ["--system=svm", "--glove=none", f"--data_dir={data_dir}", f"--output_dir={svm}"]
    assert "made by other code" in command("experiments.se3", *flags).err
    assert {path: path.read_bytes() for path in svm.rglob("*.*")} == original
    assert run_directory.read_results(svm)["f1"] == svm_f1
