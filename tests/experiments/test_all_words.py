import json
from pathlib import Path

import pytest

from experiments.fitting.held_out import remove_counts
from tests.tiny import make_instance
from tests.tiny_wordnet import write_wordnet
from wsd_blstm.senses.dictionary import open_dictionary

SHORE, FIRM, MOUSE = "bank%1:17:00::", "bank%1:14:00::", "mouse%1:05:00::"
TRAINING = [("river", "bank", SHORE), ("lender", "bank", FIRM)]


def write_corpus(name, sentences):
    texts = [
        f'<text><sentence><wf lemma="the">the</wf><wf lemma="{word}">{word}</wf>'
        f'<instance id="d{n}.t" lemma="{sense.split("%")[0]}" pos="NOUN">{target}</instance>'
        "</sentence></text>"
        for n, (word, target, sense) in enumerate(sentences)
    ]
    Path(f"all-words/{name}.data.xml").write_text(f"<corpus>{''.join(texts)}</corpus>")
    key = [f"d{n}.t {sense}\n" for n, (*_, sense) in enumerate(sentences)]
    Path(f"all-words/{name}.gold.key.txt").write_text("".join(key))


@pytest.fixture(autouse=True)
def corpora(command, monkeypatch):
    monkeypatch.setenv("WSD_DATA_DIR", str(write_wordnet(Path.cwd())))
    monkeypatch.setattr("wsd_blstm.text.tagging.load_tagger", lambda: None)
    Path("all-words").mkdir()
    write_corpus("semcor", TRAINING * 10)
    write_corpus("new", [*TRAINING, ("small", "mice", MOUSE)])


@pytest.mark.parametrize(
    ("system", "model"),
    [(["--system=semcor", "--glove=none"], "--model=out"), ([], "--dictionary=wordnet")],
)
def test_predict_gives_the_answers_that_are_scored(command, system, model):
    corpus = "all-words/new.data.xml"
    finished = command("experiments.all_words", *system, f"--test_set={corpus}", "--output_dir=out")
    assert finished.status == 0, finished.err
    results = json.loads(Path("out/results.json").read_text())
    assert (results["f1"], results["raw_text_f1"], results["device"]) == (100, 100, "CPU")
    assert results["breakdown"]["first_sense"]["not_first"] == 0
    out = command("wsd_blstm", "predict", model, f"--input={corpus}", "--format=raganato").out
    assert out == Path("out/answers.txt").read_text()
    assert out == Path("all-words/new.gold.key.txt").read_text()


def test_supersense_accuracy_and_precision_coverage_agree_with_predict(command):
    # The second label contradicts its context.
    write_corpus("mixed", [TRAINING[0], ("lender", "bank", SHORE), ("small", "mice", MOUSE)])
    corpus = "all-words/mixed.data.xml"
    flags = [f"--test_set={corpus}", "--system=semcor", "--glove=none", "--output_dir=out"]
    assert "Supersense accuracy: 66.7" in command("experiments.all_words", *flags).out
    assert Path("out/precision_coverage.pdf").read_bytes().startswith(b"%PDF")

    def predict_senses(flag):
        output = command("wsd_blstm", "predict", "--model=out", f"--input={corpus}", flag).out
        return [json.loads(line)["sense"] for line in output.splitlines()]

    assert predict_senses("--grain=supersense") == ["noun.object", "noun.group", "noun.animal"]
    point = json.loads(Path("out/results.json").read_text())["precision_coverage"][-1]
    senses = predict_senses(f"--min_probability={point['min_probability']}")
    assert point["coverage"] == pytest.approx(100 * (3 - senses.count(None)) / 3)


def test_the_semcor_model_knows_every_word_by_any_spelling_of_its_lemma(command):
    assert command("experiments.semcor", "--model=m", "--glove=none").status == 0
    row = json.loads(command("wsd_blstm", "predict", "--model=m", "--text=small mice").out)
    assert (row["sense"], row["gloss"], row["backoff"]) == (MOUSE, "a small rodent", "prox")
    lemmas = ["bank", "bank.NOUN", "Bank.n"]
    Path("rows").write_text("text,lemma\n" + "".join(f"money bank,{lemma}\n" for lemma in lemmas))
    out = command("wsd_blstm", "predict", "--model=m", "--input=rows").out
    assert [json.loads(line)["sense"] for line in out.splitlines()] == [FIRM] * 3


def test_a_model_trained_on_plain_lemmas_finds_words(command):
    Path("rows").write_text(f"text,lemma,sense\nriver bank,bank,{SHORE}\nmoney bank,bank,{FIRM}\n")
    line = ["--train=rows", "--all_words", "--dictionary=wordnet", "--model=m"]
    assert command("wsd_blstm", "train", *line).status == 0
    out = command("wsd_blstm", "predict", "--model=m", "--text=Mice like the money bank.").out
    rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["word"], row.get("backoff")) for row in rows][::2] == [
        ("Mice", "prox"),
        ("bank", None),
    ]


def test_held_out_instances_are_subtracted_from_wordnets_counts():
    lexicon = remove_counts(
        open_dictionary("wordnet"), [make_instance("*bank*", "bank.n", SHORE)] * 2
    )
    actual = {
        lexicon.ids[row]: (lexicon.count[row], lexicon.sense_rank[row])
        for row in lexicon.find("bank")
    }
    assert actual == {SHORE: (2, 1), FIRM: (3, 0)}
