import csv
import io
import json
import sys
from pathlib import Path

import joblib
import pytest
from lxml import html

from tests.tiny import GLOSSES, SAMPLE
from wsd_blstm import Disambiguator, labelling, parallel, read_instances

PREDICT = ["wsd_blstm", "predict", f"--dictionary={GLOSSES}"]
MARKUP_AND_FORMULA = '=1+1 <script>alert(1)</script> the river bank -2 "é"'
CONLLU = """\
# newdoc id = first
# a comment without a value
# text = The banks lend money.
1	The	the	DET	DT	_	2	det	_	_
2	banks	bank	NOUN	NNS	Number=Plur	3	nsubj	_	Sense=old|Note=a=b
3	lend	lend	VERB	VBP	_	0	root	_	_
4	money	money	NOUN	NN	_	3	obj	_	SpaceAfter=No
5	.	.	PUNCT	.	_	3	punct	_	_

# newdoc id = second
1-2	river's	_	_	_	_	_	_	_	_
1	river	river	NOUN	NN	_	3	nmod	_	_
2	's	's	PART	POS	_	1	case	_	_
3	bank	bank	NOUN	NN	_	0	root	_	_
3.1	bank	bank	NOUN	NN	_	_	_	3:conj	_

"""


@pytest.fixture
def model_flag(command):
    Disambiguator().fit(read_instances(SAMPLE)).save("m")
    return "--model=m"


def read_csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_rows_before_an_invalid_one_are_answered_in_order(command, model_flag, monkeypatch):
    monkeypatch.setattr(labelling, "BATCH_SIZE", 20)
    Path("rows").write_text(
        "text,lemma\n<head>bank</head> loan,bank\n<head>x</head>,new\n"
        "play <head>bass</head> guitar,bass\nno target,bank\n"
    )
    result = command("wsd_blstm", "predict", model_flag, "--input=rows", "--format=senseval")
    assert result.out == "bank 1 finance\nnew 2 !! unknown lemma\nbass 3 music\n"
    assert result.status == 1
    assert result.err.startswith("error: rows, line 5")


def test_raw_text_is_labelled_by_line_and_column(command, model_flag):
    Path("text").write_text("River banks.\n\nA bass and a <head>cod</head>.\n")
    result = command("wsd_blstm", "predict", model_flag, "--input=text", "--raw")
    rows = map(json.loads, result.out.splitlines())
    expected = [("1:6", "banks", "shore"), ("3:13", "cod", None)]
    assert [(row["id"], row["word"], row["sense"]) for row in rows] == expected
    assert result.err == "2 rows: 1 answered, 1 with an unknown lemma (such as cod).\n"


def test_directories_and_several_files_are_read(predict):
    Path("texts/.hidden").mkdir(parents=True)
    for name in ("texts/a.txt", "texts/b.TXT", "texts/c.png", "texts/.hidden/d.txt", "e"):
        Path(name).write_text("The money went\nto the bank.\n")
    rows = predict("--raw", "--input=texts", "e")
    assert [row["file"] for row in rows] == ["texts/a.txt", "texts/b.TXT", "e"]
    assert {(row["id"], row["start"], row["sense"]) for row in rows} == {("2:7", 7, "finance")}


def test_lines_that_all_end_sentences_are_separate_texts(predict, model_flag):
    Path("text").write_text("The river and its muddy water rose.\nThe bank lent money.\n")
    (row,) = predict(model_flag, "--raw", "--input=text")
    assert [row | {"id": "4"}] == predict(model_flag, "--text=The bank lent money.")


def test_readme_example_on_wordnet(predict, wordnet):
    pytest.importorskip("en_core_web_sm")
    rows = predict(f"--dictionary={wordnet}", "--text=The bank raised its interest rates.")
    assert [(row["word"], row["synset"], row["supersense"]) for row in rows] == [
        ("bank", "depository_financial_institution.n.01", "noun.group"),
        ("raised", "raise.v.01", "verb.change"),
        ("interest rates", "interest_rate.n.01", "noun.possession"),
    ]


def test_terminal_gets_a_table_without_control_characters(command, monkeypatch):
    Path("glosses.csv").write_text("lemma,sense,gloss\nbank,shore,land by a \x1b[2Jriver\n")
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True)
    result = command("wsd_blstm", "predict", "--dictionary=glosses.csv", "--text=The bank.")
    assert result.out.splitlines() == [
        "word  sense  gloss               probability",
        "bank  shore  land by a [2Jriver  1.00",
    ]


def test_text_stays_text_in_a_spreadsheet(command):
    (row,) = read_csv_rows(command(*PREDICT, f"--text={MARKUP_AND_FORMULA}", "--format=csv").out)
    assert (row["left"][:5], row["word"], row["right"]) == ("'=1+1", "bank", '\'-2 "é"')
    assert row["sense"] == "shore"
    assert row["alternatives"].startswith("finance (")
    assert "lends money" in row["alternatives"]


def test_text_stays_text_in_a_page(command):
    page = html.fromstring(command(*PREDICT, f"--text={MARKUP_AND_FORMULA}", "--format=html").out)
    assert not page.xpath("//script | //*[@src or @href]")
    (word,) = page.xpath("//main//span[@tabindex]")
    assert (word.text, word.xpath(".//code/text()")) == ("bank", ["shore", "finance"])
    word[0].drop_tree()
    assert page.xpath("//main/p")[0].text_content() == MARKUP_AND_FORMULA


@pytest.mark.parametrize("output_format", ["jsonl", "csv", "senseval", "raganato"])
def test_score_reads_each_output_format(command, model_flag, output_format):
    flags = [model_flag, f"--input={SAMPLE}", f"--format={output_format}"]
    Path("answers").write_text(command("wsd_blstm", "predict", *flags).out)
    result = command("wsd_blstm", "score", "--answers=answers", f"--key={SAMPLE}", "--json")
    assert json.loads(result.out)["f1"] > 95


def test_suggest_selects_uncertain_unlabelled_rows_and_train_reads_its_sheet(command):
    Path("rows.csv").write_text(
        "lemma,sense,text\nbank,shore,The bank.\nbank,,The bank lends money as a business.\n"
        "bank,,=A bank.\nbank,,=A bank.\nnew,,A new word.\n"
    )
    suggest = ["wsd_blstm", "suggest", "--input=rows.csv"]
    Path("sheet.csv").write_text(command(*suggest, f"--dictionary={GLOSSES}", "--count=2").out)
    selected = {(row.text, bool(row.senses)) for row in read_instances("sheet.csv")}
    assert selected == {("=A bank.", True), ("A new word.", False)}
    result = command("wsd_blstm", "train", "--train=rows.csv", "--train=sheet.csv", "--model=m")
    assert "the 2 labelled rows of 7" in result.err
    assert "=A" not in command(*suggest, "--model=m", "--labelled=sheet.csv").out


def test_lemmas_selects_targets_and_adds_their_context(predict):
    text = "--text=The bass swam from the plant to the river bank."
    full_row = predict(text)[1]
    assert "left" not in full_row
    expected = full_row | {"left": "The bass swam from the", "right": "to the river bank."}
    assert predict(text, "--lemmas=Plant") == [expected]
    assert predict(text, "--lemmas=plant", "--context=4")[0]["left"] == "the"
    assert {row["lemma"] for row in predict(f"--input={SAMPLE}", "--lemmas=bass")} == {"bass"}


def test_min_probability_abstains(predict):
    (answered,) = predict("--text=The river bank.")
    threshold = answered["probability"] + 0.001
    (row,) = predict("--text=The river bank.", f"--min_probability={threshold}")
    assert (row["sense"], row["abstained"], "error" in row) == (None, True, False)


def test_conllu_round_trip_changes_only_the_senses(command, predict):
    Path("parsed.conllu").write_text(CONLLU)
    expected = CONLLU.replace("Sense=old|Note=a=b", "Note=a=b|Sense=finance")
    expected = expected.replace("NN\t_\t0\troot\t_\t_", "NN\t_\t0\troot\t_\tSense=shore")
    assert command(*PREDICT, "--input=parsed.conllu", "--format=conllu").out == expected
    rows = predict("--input=parsed.conllu")
    assert [(row["id"], row["word"]) for row in rows] == [("5", "banks"), ("14", "bank")]
    Path("labelled.conllu").write_text(expected)
    instances = [row for row in read_instances("labelled.conllu") if row.senses]
    assert [(row.target, *row.senses) for row in instances] == [
        ("banks", "finance"),
        ("bank", "shore"),
    ]


def test_malformed_conllu_names_its_line(command):
    Path("parsed.conllu").write_text(CONLLU.replace("VERB\tVBP", "VERB"))
    assert "parsed.conllu, line 6: expected 10" in command(*PREDICT, "--input=parsed.conllu").err


def test_output_does_not_depend_on_the_jobs(predict, monkeypatch):
    monkeypatch.setattr(labelling, "BATCH_SIZE", 50)
    monkeypatch.setattr(parallel, "_ROUND_SIZE", 6)
    expected = predict(f"--input={SAMPLE}", "--jobs=1")
    assert predict(f"--input={SAMPLE}", "--jobs=2") == expected
    with joblib.parallel_config("threading"):
        assert predict(f"--input={SAMPLE}", "--jobs=3") == expected


def test_parallel_map_reads_only_one_round_ahead(monkeypatch):
    monkeypatch.setattr(parallel, "_ROUND_SIZE", 4)
    batches = iter(range(1000))
    with joblib.parallel_config("threading"):
        results = parallel.map_batches(pow, 2, batches, 2)
        assert [next(results) for _ in range(4)] == [1, 2, 4, 8]
    assert next(batches) == 4
