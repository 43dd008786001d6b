"""Splits are stratified by lemma, and keep duplicates on one side."""

from hypothesis import assume, given
from hypothesis import strategies as st

from tests.formats.helpers import build_instance
from wsd_blstm.evaluation.splits import group_duplicates, hold_out, split_folds


@given(st.lists(st.sampled_from("abc"), max_size=30), st.floats(0, 0.99), st.integers(0, 9))
def test_hold_out_is_stratified_and_keeps_every_lemma(lemmas, fraction, seed):
    assume(len(set(lemmas)) < len(lemmas))
    instances = [build_instance(f"{n} *x*", lemma, id_=str(n)) for n, lemma in enumerate(lemmas)]
    training, held_out = hold_out(instances, fraction, seed)
    assert held_out or not fraction
    assert sorted(training + held_out, key=lambda instance: int(instance.id)) == instances
    assert {instance.lemma for instance in training} == set(lemmas)
    for lemma in set(lemmas):
        count = [instance.lemma for instance in held_out].count(lemma)
        assert abs(count - fraction * lemmas.count(lemma)) <= 1


def test_duplicates_may_differ_in_id_label_spacing_and_case():
    instances = [
        build_instance("A *bank* by a café bank.", "bank", "x"),
        build_instance("A bank by a café *bank*.", "bank", "x"),
        build_instance(" a  *Bank* by\na CAFE\u0301 bank .", "Bank.n", "y", id_="2"),
    ]
    assert group_duplicates(instances) == [[0, 2], [1]]


@given(st.lists(st.integers(0, 9), min_size=10), st.integers(0, 9))
def test_no_text_is_on_both_sides_of_a_split(numbers, seed):
    assume(len(set(numbers)) >= 3)
    instances = [build_instance(f"{n} *bank*", id_=str(index)) for index, n in enumerate(numbers)]
    folds = split_folds(instances, 3)
    assert sum(len(held_out) for _, held_out in folds) == len(instances)
    for training, held_out in [hold_out(instances, 0.3, seed), *folds]:
        assert training and held_out
        assert {row.text for row in training}.isdisjoint(row.text for row in held_out)
