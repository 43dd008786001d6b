"""Rankings and scores, on the miniature dictionary."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prox import (
    BEST,
    PAPER,
    PRESETS,
    Dictionary,
    Entry,
    GraphConfig,
    Prox,
    ProxError,
    Scoring,
    Sense,
    Walk,
    Word,
    load_lexicon,
    read_dictionary,
)
from prox.dictionary.indexing import build_lexicon
from prox.walk import PlainWalker
from tests.prox.oracle import compute_dense_prox, find_node

LEXICON = build_lexicon(read_dictionary("miniature"))
FAST_AND_PLAIN = [
    (Prox(LEXICON, config), Prox(LEXICON, config, walker=PlainWalker))
    for config in PRESETS.values()
]
PAPER_PROX = Prox(LEXICON, PRESETS["paper"])


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("She sat on the bank of the river.", "bank", "bank.0.1"),
        ("The BANKS refused him a loan.", "BANKS", "bank.1.1.1"),
        ("She plays bass in a band.", "bass", "bass.1.2"),
        ("They caught a bass in the lake.", "bass", "bass.0.1"),
        ("The cat chased two mice.", "mice", "mouse.0.1"),
    ],
)
def test_context_chooses_the_sense(miniature, text, word, expected):
    assert miniature.rank(text, word)[0].id == expected


@pytest.mark.parametrize(
    ("removed_edges", "neighbors"),
    [("target", ["bank"]), ("tree", ["loan.0"]), ("none", [])],
)
def test_definition_score_is_prox_without_the_removed_edges(removed_edges, neighbors):
    scoring = replace(PAPER.in_definition, removed_edges=removed_edges)
    prox = Prox(LEXICON, replace(PAPER, in_definition=scoring))
    adjacency = prox.graph.adjacency.toarray()
    beta = find_node(prox, "loan.0.1")
    for neighbor in neighbors:
        node = find_node(prox, neighbor)
        assert adjacency[beta, node] == 1
        adjacency[beta, node] = adjacency[node, beta] = 0
    ranking = prox.rank_in_definition("loan.0.1", "bank", "noun")
    expected = compute_dense_prox(adjacency, 6)[beta, [find_node(prox, s.id) for s in ranking]]
    assert [sense.probability for sense in ranking] == pytest.approx(expected / expected.sum())


def test_removing_all_edges_isolates_the_definition():
    scoring = replace(PAPER.in_definition, removed_edges="all")
    prox = Prox(LEXICON, replace(PAPER, in_definition=scoring))
    assert prox.rank_in_definition("loan.0.1", "bank") == prox.senses("bank")


def test_inner_nodes_are_candidates_and_tags_are_truncated_with_taln():
    prox = Prox(LEXICON, PRESETS["taln"])
    fine = prox.rank_in_definition("loan.0.1", "bank", "noun")
    assert {sense.id for sense in fine} >= {"bank.1.1", "bank.1.1.1"}
    assert "bank.1" not in {sense.id for sense in fine}
    maxima = [max(s.probability for s in fine if s.tag[0] == homograph) for homograph in (1, 0)]
    coarse = prox.rank_in_definition("loan.0.1", "bank", "noun", "homograph")
    assert [sense.id for sense in coarse] == ["bank.1", "bank.0"]
    assert [sense.probability for sense in coarse] == pytest.approx(maxima / np.sum(maxima))


def test_word_walks_equal_their_formula_across_blocks(monkeypatch):
    monkeypatch.setattr("prox.ranking._BLOCK_SIZE", 3)
    weights = (0.1, 0.25, 0.58)
    prox = Prox(LEXICON, replace(BEST, in_text=Scoring(each_word=weights, window=3, decay=0.75)))
    adjacency = prox.graph.adjacency.toarray().astype(float)
    stationary_mass = adjacency.sum(axis=0) / adjacency.sum()
    evidence = sum(
        weight * np.log1p(compute_dense_prox(adjacency, step) / stationary_mass)
        for step, weight in enumerate(weights, start=1)
    )
    lemmas = ["river", "bank", "the", "bass", "lake", "bank", "money", "loan", "bank", "fish"]
    targets = [(index, LEXICON.find(lemmas[index])) for index in (1, 3, 5, 8)]
    for (index, rows), actual in zip(targets, prox.score_document(lemmas, targets), strict=True):
        expected = sum(
            evidence[find_node(prox, lemma), prox.graph.row_node[rows]]
            / (1 + abs(position - index)) ** 0.75
            for position, lemma in enumerate(lemmas)
            if abs(position - index) <= 3 and lemma not in ("the", lemmas[index])
        )
        assert actual == pytest.approx(expected)


@pytest.mark.parametrize("preset", PRESETS)
def test_scores_do_not_depend_on_the_other_targets(preset):
    prox = Prox(LEXICON, PRESETS[preset])
    lemmas = ["the", "crane", "caught", "a", "bass", "by", "the", "river", "bank", "in", "spring"]
    targets = [(index, LEXICON.find(lemma)) for index, lemma in enumerate(lemmas)]
    for target, values in zip(targets, prox.score_document(lemmas, targets), strict=True):
        assert values == pytest.approx(prox.score_document(lemmas, [target]).values)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bat", False),
        ("bat zzz bat", False),
        ("bat cord", False),  # "cord" is in another component of the graph.
        ("bat mammal", True),
        ("bat" + " zzz" * 50 + " mammal", True),  # Only the document's walk reaches this far.
    ],
)
def test_has_evidence_only_if_another_word_reaches_a_sense(text, expected):
    glosses = {"bat": {"club": "a wooden club", "animal": "a mammal"}, "rope": {"rope": "a cord"}}
    prox = Prox.from_dictionary(Dictionary.from_glosses(glosses))
    rows = prox.lexicon.find("bat")
    assert prox.score_text(text, [(0, 3, rows)]).has_evidence.tolist() == [expected]
    assert prox.score_document(text.split(), [(0, rows)]).has_evidence.tolist() == [expected]


def test_adjacent_function_words_match_an_example():
    senses = [
        Sense("manage", examples=["they run a shop"]),
        Sense("collide", examples=["cars run into walls"]),
    ]
    prox = Prox.from_dictionary(Dictionary([Entry("run", "v", senses)]))
    assert prox.rank("zebras run into it", "run")[0].gloss == "collide"
    scores = prox.score_text("zebras run into it", [(7, 10, prox.lexicon.find("run"))])
    assert scores.has_evidence.all()


def test_lexical_sample_preset_walks_through_the_grafted_dictionary(tmp_path):
    path = tmp_path / "glosses.csv"
    path.write_text("lemma,sense,gloss\nbank,shore,beside a river\nbank,firm,keeps money\n")
    text = "lake boat fish bank"
    alone = Prox.of(load_lexicon(path), "lexical_sample")
    grafted = Prox.of(load_lexicon(path, graft_on="miniature"), "lexical_sample")
    assert [sense.id for sense in grafted.rank(text, "bank")] == ["shore", "firm"]
    assert [sense.id for sense in grafted.rank("loan cash bank", "bank")] == ["firm", "shore"]
    assert alone.rank("loan cash bank", "bank")[0].id == "shore"


def test_text_is_a_virtual_definition_and_clues_split_its_mass():
    text = "the bank, a boat and some cash"
    context = ["boat", "cash"]
    ranking = PAPER_PROX.rank(text, "bank")
    power = compute_dense_prox(PAPER_PROX.graph.adjacency.toarray(), 5)
    senses = [find_node(PAPER_PROX, sense.id) for sense in ranking]
    mass = power[np.ix_([find_node(PAPER_PROX, word) for word in context], senses)]
    assert [s.probability for s in ranking] == pytest.approx(mass.sum(axis=0) / mass.sum())
    fractions = dict(zip(context, mass[:, 0] / mass[:, 0].sum(), strict=True))
    assert dict(PAPER_PROX.clues(text, "bank", ranking[0].id)) == pytest.approx(fractions)


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(
    words=st.lists(st.sampled_from(list(LEXICON.words)) | st.text(max_size=5), max_size=8),
    target=st.sampled_from(["bank", "bass", "spring", "plants", "cat"]),
    definition=st.sampled_from([i for i in LEXICON.ids if i.count(".") > 1]),
)
def test_fast_and_plain_agree_on_any_text(words, target, definition):
    for pair in FAST_AND_PLAIN:
        in_text = [prox.rank(" ".join(words), target) for prox in pair]
        in_definition = [prox.rank_in_definition(definition, target) for prox in pair]
        for fast, plain in (in_text, in_definition):
            assert [sense.id for sense in fast] == [sense.id for sense in plain]
            assert sum(sense.probability for sense in fast) == pytest.approx(1)


def test_coarse_sense_has_the_sum_of_its_subsenses(miniature):
    fine, senses, homographs = (
        {sense.id: sense.probability for sense in miniature.rank("a loan", "bank", grain=grain)}
        for grain in ("subsense", "sense", "homograph")
    )
    assert senses["bank.1.1"] == pytest.approx(fine["bank.1.1.1"] + fine["bank.1.1.2"])
    assert homographs["bank.0"] == pytest.approx(fine["bank.0.1"] + fine["bank.0.2"])
    assert set(homographs) == {"bank.0", "bank.1", "bank.2"}


def test_start_chooses_the_occurrence(miniature):
    text = "a river bank" + " and so on" * 12 + " a bank loan"
    first, second = (miniature.rank(text, "bank", "n", start) for start in (None, len(text) - 9))
    assert (first[0].tag[0], second[0].tag[0]) == (0, 1)


def test_without_context_ties_keep_dictionary_order():
    assert PAPER_PROX.rank("zzz", "bank") == PAPER_PROX.senses("bank")


def test_without_context_counts_decide():
    entry = Entry("bat", "n", [Sense("a club", count=1), Sense("a mammal", count=50)])
    assert Prox.from_dictionary(Dictionary([entry])).rank("", "bat")[0].gloss == "a mammal"


def test_word_outside_the_paper_graph_keeps_its_order():
    dictionary = Dictionary([Entry("light", "a", [Sense("not heavy"), Sense("not dark")])])
    ranking = Prox.from_dictionary(dictionary, "paper").rank("light or dark", "light")
    assert [sense.probability for sense in ranking] == [0.5, 0.5]


def test_unknown_word_has_an_empty_ranking(miniature):
    assert miniature.rank("a river", "zebra") == miniature.rank("a river", "bass", "verb") == []
    assert miniature.senses("zebra") == miniature.neighbours("zebra") == []
    assert miniature.rank_document([Word("zebra", is_target=True)]) == [[]]
    assert miniature.rank_document([]) == []


def test_document_reaches_beyond_the_window(miniature):
    def find_best_sense(topic):
        words = [*[Word(topic)] * 20, *[Word("the")] * 50, Word("crane", "noun", is_target=True)]
        return miniature.rank_document(words)[0][0].id

    assert find_best_sense("factory") == "crane.0.2"
    assert find_best_sense("feathers") == "crane.0.1"


def test_definitions_of_one_domain_vote_together():
    queries = [("loan.0.1", "bank", "n"), ("fish.1.1", "bank", "n")]

    def get_money_probability(weight):
        scoring = replace(BEST.in_definition, consensus_weight=weight)
        ranking = Prox(LEXICON, replace(BEST, in_definition=scoring)).rank_in_definitions(queries)
        return {sense.id: sense.probability for sense in ranking[1]}["bank.1.1.1"]

    assert get_money_probability(1) > get_money_probability(0)


def test_neighbours_are_related_words(miniature):
    nearest = [word for word, _ in miniature.neighbours("rivers", 5)]
    assert "lake" in nearest
    assert "river" not in nearest


def test_bad_arguments_name_the_choices(miniature):
    with pytest.raises(ProxError, match="homograph, sense, subsense"):
        miniature.rank("", "bank", grain="coarse")
    with pytest.raises(ProxError, match="noun, verb"):
        miniature.rank("", "bank", "gerund")
    with pytest.raises(ProxError, match="outside the text"):
        miniature.rank("bank", "bank", start=9)
    with pytest.raises(ProxError, match="no sense has the id"):
        miniature.rank_in_definition("loan.9", "bank")
    with pytest.raises(ProxError, match="best or paper"):
        Prox.load("miniature", "fast")
    with pytest.raises(ProxError, match="steps >= 1"):
        Walk(steps=0)
    with pytest.raises(ProxError, match="letters from 'nvarx'"):
        GraphConfig(parts_of_speech="noun")
    with pytest.raises(ProxError, match="target, tree, all, none"):
        Scoring(removed_edges="some")
