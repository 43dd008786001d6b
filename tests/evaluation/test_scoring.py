import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from tests.tiny import SAMPLE
from wsd_blstm import Disambiguator, read_instances
from wsd_blstm.evaluation.scoring import compute_macro_f1, score_answers, score_by, score_senses
from wsd_blstm.formats.keys import hash_text, read_sensemap

KEY = "a.n 1 x\r\na.n 2 x y\r\nb.v 3 p\r\nb.v 4 U\r\nb.v 5 q\r\n"
ANSWERS = """a.n 1 x/3 y/1 !! earns 0.75
a.n 1 x !! only the first line counts
a.n 2 x/9 y z !! a weight is missing, so all are equal
b.v 3 q
b.v 4 p
b.v 9 p !! not in the key
"""


@pytest.fixture
def run_score(command):
    def run_command(*flags, key=KEY, answers=ANSWERS):
        for name, text in {"key": key, "answers": answers, "map": "p\nq 2 p\n"}.items():
            Path(name).write_text(text)
        return command("wsd_blstm", "score", "--key=key", "--answers=answers", *flags)

    return run_command


def test_weighted_and_multiple_answers(run_score):
    result, correct = json.loads(run_score("--json").out), 0.75 + 2 / 3
    precision, recall = 100 * correct / 4, 100 * correct / 5
    expected = [correct, 4, 5, precision, recall, 2 * precision * recall / (precision + recall)]
    names = ["correct", "attempted", "total", "precision", "recall", "f1"]
    assert [result[name] for name in names] == pytest.approx(expected)
    assert result["by_pos"]["noun"]["correct"] == pytest.approx(correct)
    assert result["by_lemma"]["b.v"]["total"] == 3
    assert "verb" in run_score().out


def test_the_coarse_grain(run_score):
    result = json.loads(run_score("--json", "--grain=coarse", "--sensemap=map").out)
    assert result["by_pos"]["verb"]["correct"] == 1


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"key": ""}, "key is empty"),
        ({"key": "My gold key\n" + KEY}, "key, line 1: start a title"),
        ({"key": KEY + "a.n 1 y\n"}, "key, line 6: 1 is repeated"),
        ({"answers": "a.n 1 x/-1\n"}, "answers, line 1: the weight"),
        ({"answers": "a.n 77 x\n"}, "Is it the right key?"),
    ],
)
def test_bad_files(run_score, files, message):
    status, out, err = run_score(**files)
    assert (status, out) == (1, "")
    assert message in err


IDS, SENSES = st.sampled_from("123456"), st.sampled_from("xyz")


@given(
    st.dictionaries(IDS, st.dictionaries(SENSES, st.floats(0.1, 9))),
    st.dictionaries(IDS, st.lists(SENSES, min_size=1)),
)
def test_groups_add_up_and_a_coarser_grain_never_scores_less(answers, key):
    overall = score_answers(answers, key)
    parts = score_by({id_: str(int(id_) % 2) for id_ in key}, answers, key).values()
    assert sum(part.correct for part in parts) == pytest.approx(overall.correct)
    assert (
        overall.correct
        <= score_answers(answers, key, {"y": "x"}).correct
        <= overall.attempted
        <= len(key)
    )


def test_every_official_score(real_data, command):
    systems, task = real_data / "senseval2-systems", real_data / "senseval2"
    with (systems / "official.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        flags = [f"--answers={systems / row['system']}.txt", f"--grain={row['grain']}", "--json"]
        flags += [f"--key={task / 'key'}", f"--sensemap={task / 'sensemap'}"]
        result = json.loads(command("wsd_blstm", "score", *flags).out)
        for name in ("correct", "attempted"):
            assert result[name] == pytest.approx(float(row[name]), abs=0.01)


def get_f1(result):
    assert result.status == 0, result.err
    return json.loads(result.out)["f1"]


def test_a_small_weight_is_part_of_an_attempt_with_either_decimal_mark(run_score):
    result = json.loads(run_score("--json", answers="a.n 1 x/0,25 y/0.25\n").out)
    assert (result["correct"], result["attempted"]) == (0.25, 0.5)


def test_a_sense_map_is_followed_to_its_top(tmp_path):
    (tmp_path / "map").write_text("a 2 b\nb 3 c\n")
    assert read_sensemap(tmp_path / "map") == {"a": "c", "b": "c"}


@pytest.mark.parametrize(
    ("key", "answers"),
    [
        ("a 1 x\nb 1 y\n", "b 1 y\na 1 x\n"),  # ids that start again in each lexelt
        ("d1.t1 bn:00000001n bn:00000002n\n", "d1.t1 bn:00000002n\n"),
        ("a 1 caf\u00e9\n", "a 1 cafe\u0301\n"),
        ("t1 dim%3:00:00:dark:01\n", "t1 dim%5:00:00:dark:01\n"),
        ("t1 dim%5:00:00:dark:01\n", "t1 dim%3:00:00:dark:01\n"),
        ("a 1 1/2\n", "a 1 1/2\n"),
        ("a 1 x\n", "b 1 y\na 1 x\n"),  # The key has only one of the lexelts.
    ],
)
def test_right_answers_score_100(run_score, key, answers):
    assert get_f1(run_score("--json", key=key, answers=answers)) == 100


@pytest.mark.parametrize("answers", ["", '{"id": "1", "label": "x"}\n'])
def test_answers_without_senses_are_refused(run_score, answers):
    assert run_score(answers=answers).status == 1


def test_a_key_without_ids_is_matched_by_its_text(command):
    header, *rows = SAMPLE.read_text().splitlines(keepends=True)
    Disambiguator().fit(read_instances(SAMPLE)).save("m")
    Path("answers").write_text(
        command("wsd_blstm", "predict", "--model=m", f"--input={SAMPLE}").out
    )
    Path("key").write_text("".join([header, *reversed(rows)]))
    assert get_f1(command("wsd_blstm", "score", "--answers=answers", "--key=key", "--json")) == 100
    Path("key").write_text("".join([header, "bank,shore,Another <head>bank</head>\n", *rows[1:]]))
    assert "does not answer" in command("wsd_blstm", "score", "--answers=answers", "--key=key").err


@given(st.lists(st.tuples(st.sampled_from("ab"), SENSES, SENSES), min_size=1))
def test_macro_f1_equals_scikit_learn(rows):
    lemmas = {str(index): lemma for index, (lemma, _, _) in enumerate(rows)}
    key = {str(index): [gold] for index, (_, gold, _) in enumerate(rows)}
    answers = {str(index): {answer: 1.0} for index, (_, _, answer) in enumerate(rows)}
    y_true = [lemma + gold for lemma, gold, _ in rows]
    y_pred = [lemma + answer for lemma, _, answer in rows]
    expected = 100 * f1_score(y_true, y_pred, labels=sorted(set(y_true)), average="macro")
    assert compute_macro_f1(score_senses(lemmas, answers, key)) == pytest.approx(expected)


def test_breakdown_by_sense_adds_up_to_the_overall_score(run_score):
    result = json.loads(run_score("--json", "--by=sense").out)
    senses = result["by_sense"]
    for count in ("correct", "attempted", "total"):
        assert sum(score[count] for score in senses.values()) == pytest.approx(result[count])
    assert (senses["b.v p"]["attempted"], senses["b.v p"]["total"]) == (1, 1)
    assert result["macro_f1"] == pytest.approx(senses["a.n x"]["f1"] / 4)
    assert "a.n x" in run_score("--by=sense").out


def test_groups_come_from_all_words_ids_and_senses(run_score):
    key = "se2.d0.s0.t0 run%2:38:00::\nse2.d0.s0.t1 dim%5:00:00:dark:01\nx.d0.s0.t0 00000001-r\n"
    result = json.loads(run_score("--json", key=key, answers=key).out)
    assert list(result["by_dataset"]) == ["se2", "x"]
    assert list(result["by_pos"]) == ["adjective", "adverb", "verb"]
    assert list(result["by_lemma"]) == ["dim", "run", "unknown"]


def format_predictions(senses, inventory):
    alternatives = [{"sense": sense} for sense in inventory]
    return "\n".join(
        json.dumps({"id": id_, "lemma": "a", "sense": sense, "alternatives": alternatives})
        for id_, sense in enumerate(senses, 1)
    )


def test_converted_labels_in_a_key_are_resolved(run_score):
    senses = ["01", "1.10", "1/2", "second"]
    key = "id,sense\n1,1\n2,1.1\n3,01/02/27\n4,Second\n"
    assert get_f1(run_score("--json", key=key, answers=format_predictions(senses, senses))) == 100


@pytest.mark.parametrize("answers", [format_predictions(["1.1"], ["1.10"]), "a 1 1.10\n"])
def test_ambiguous_label_in_a_key_is_refused(run_score, answers):
    result = run_score(key="id,sense\n1,1.1\n", answers=answers)
    assert result.status == 1
    assert "key, line 2" in result.err
    assert "1.1 or 1.10" in result.err


def test_two_targets_in_one_text_are_matched_by_offset(run_score):
    key = "lemma,sense,text\nb,y,b or <head>b</head>\nb,x,<head>b</head> or b\n"
    text_id = hash_text("b or b")
    answers = f"lemma,sense,start,text_id\nb,x,0,{text_id}\nb,y,5,{text_id}\n"
    assert get_f1(run_score("--json", key=key, answers=answers)) == 100
