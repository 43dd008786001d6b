"""Indexing, lookup, grafting and caching."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prox import Dictionary, Entry, InputError, Sense, load_lexicon
from prox.dictionary.indexing import build_lexicon
from prox.dictionary.lexicon import Lexicon
from prox.io.columns import Lists, Strings

FULL_WIDTH_SEAL = "\uff53\uff45\uff41\uff4c"


def get_glosses(lexicon, lemma):
    return [lexicon.get_gloss(row) for row in lexicon.find(lemma)]


@given(st.lists(st.text("a é語\0")), st.lists(st.lists(st.integers(0, 2**31 - 1))))
def test_columns_round_trip(strings, lists):
    column = Strings.from_strings(strings)
    expected = [string.replace("\0", " ") for string in strings]
    assert list(column) == [column[index] for index in range(len(column))] == expected
    column = Lists.from_lists(lists)
    assert [column[index].tolist() for index in range(len(column))] == lists
    column = Lists.from_pairs(*column.to_pairs(), len(lists))
    assert [column[index].tolist() for index in range(len(lists))] == [
        sorted(set(values)) for values in lists
    ]


def test_sense_tree_has_tags_ranks_counts_and_relations():
    tree = Sense("a tool", count=1, subsenses=[Sense("of iron", count=2), Sense("of wood", "w")])
    link = Sense("a dance", count=4, related=["w", "pick.0.1.1", "absent", "w"], domain="17")
    lexicon = build_lexicon(Dictionary([Entry("pick", "n", [tree]), Entry("pick", "n", [link])]))
    rows = lexicon.find("pick")
    assert [lexicon.ids[row] for row in rows] == ["pick.0.1.1", "w", "pick.1.1"]
    assert get_glosses(lexicon, "pick") == ["a tool of iron", "a tool of wood", "a dance"]
    assert lexicon.sense_rank[rows].tolist() == [0, 1, 2]
    assert lexicon.count.tolist() == [3, 3, 2, 0, 4, 4]
    related = lexicon.relations[lexicon.synset_index[rows[2]]]
    assert [lexicon.glosses[index] for index in related] == ["of wood", "of iron"]
    assert lexicon.get_supersense(rows[2]) == ""


def test_repeated_id_across_homographs_is_refused():
    with pytest.raises(InputError, match="Two senses of 'cat' have the id 'x'"):
        build_lexicon(Dictionary([Entry("cat", "n", [Sense("a pet", "x")])] * 2))


def test_spelling_selects_between_lemmas_that_share_ids(write_table):
    glosses = {"Turkey.n": "country", "turkey.n": "bird", "many.a": "a lot", "many a.a": "each"}
    glosses |= {"no.": "number", "no": "refusal", "U": "uranium", "U.S.": "state", "etc.": "more"}
    lexicon = load_lexicon(write_table(*(f"{lemma},1,{gloss}" for lemma, gloss in glosses.items())))
    for lemma, gloss in glosses.items():
        assert get_glosses(lexicon, lemma) == [gloss]


@pytest.mark.parametrize(
    ("variant", "lemma"),
    [
        (FULL_WIDTH_SEAL, "seal"),
        ("seal.", "seal"),
        ("Seal.", "seal"),
        ("seal。", "seal"),
        ("seal.n.", "seal.n"),
        ("seal..n", "seal.n"),
        (FULL_WIDTH_SEAL + "\uff0e\uff4e", "seal.n"),
        ("Dr", "Dr."),
    ],
)
def test_variant_spelling_does_not_split_senses(write_table, variant, lemma):
    lexicon = load_lexicon(write_table(f"{variant},a,an animal", f"{lemma},b,a stamp"))
    assert get_glosses(lexicon, lemma) == ["an animal", "a stamp"]


def test_graft_replaces_lemmas_and_keeps_known_senses(write_table, data_dir):
    path = write_table("bank.n,tilt,a turn", "bank.n,bank%1:14:00::,ignored", "mouse,m,a device")
    lexicon = load_lexicon(path, data_dir, graft_on="wordnet")
    assert get_glosses(lexicon, "bank") == ["a firm that lends money", "a turn"]
    assert lexicon.count[lexicon.find("bank")].tolist() == [3, 0]
    assert get_glosses(lexicon, "mouse") == ["a device"]
    assert get_glosses(lexicon, "slope") == ["ground that rises"]
    assert lexicon.lemmatizer.get_lemmas("mice") == ("mouse",)


def test_graft_base_counts_toward_full_dictionary_and_pivot_does_not(
    write_table, data_dir, tmp_path, monkeypatch
):
    monkeypatch.setattr("prox.dictionary.lexicon.MAX_TABLE_ROWS", 10)
    table = write_table("bank,a,a turn")
    (tmp_path / "words.tab").write_text("00000001-n\tlemma\tbanc\n")
    assert load_lexicon("wordnet", data_dir).is_full_dictionary
    assert load_lexicon(table, data_dir, graft_on="wordnet").is_full_dictionary
    assert not load_lexicon(table, data_dir).is_full_dictionary
    assert not load_lexicon(tmp_path / "words.tab", data_dir).is_full_dictionary


@pytest.mark.parametrize(
    ("name", "array", "message"),
    [
        ("parent", None, "'parent' is missing"),
        ("parent", np.zeros(2), "'parent' has type float64"),
        ("parent", np.array([-1]), "'parent' has length 1, expected 2"),
        ("parent", np.array([-1, 1]), "'parent' has the invalid value 1 at index 1"),
        ("synset_index", np.array([-1, -1]), "'synset_index' has the invalid value -1"),
        ("count", np.array([0, -5]), "'count' has the invalid value -5"),
        ("gloss_words", np.array([9, -1]), "'gloss_words' has the invalid value 9 at index 0"),
    ],
)
def test_invalid_array_is_named(name, array, message):
    arrays = build_lexicon(Dictionary.from_glosses({"cat": {"a": "a pet"}})).arrays()
    del arrays[name]
    with pytest.raises(InputError, match=message):
        Lexicon.from_arrays(arrays if array is None else arrays | {name: array})


def test_words_need_not_be_sorted():
    arrays = build_lexicon(Dictionary.from_glosses({"ant": {"a": "bee"}})).arrays()
    lexicon = Lexicon.from_arrays(arrays | {"words": Strings.from_strings(["cat", "bee"]).array})
    assert get_glosses(lexicon, "cat") == ["bee"]


def test_cache_is_used_until_file_changes(write_table, monkeypatch):
    for gloss in "a pet", "a pot":
        path = write_table(f"cat,a,{gloss}")
        assert get_glosses(load_lexicon(path), "cat") == [gloss]
    monkeypatch.delattr("prox.dictionary.sources.build_lexicon")
    lexicon = pickle.loads(pickle.dumps(load_lexicon(path)))
    assert get_glosses(lexicon, "cat") == ["a pot"]


def test_derived_arrays_are_rebuilt_with_lexicon(write_table):
    values = []
    for index, gloss in enumerate(["a pet", "a pet", "a pot"]):
        lexicon = load_lexicon(write_table(f"cat,a,{gloss}"))
        arrays = {"value": np.array([index])}
        values += lexicon.load_or_build("derived", "1", arrays.copy)["value"].tolist()
    assert values == [0, 0, 2]
