"""The graph's structure, on an entry shaped like the paper's "tooth"."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from prox import BEST, PAPER, TALN, Dictionary, Entry, InputError, Prox, Sense
from prox.statistics import compute_statistics
from tests.prox.oracle import find_node

HORN = Dictionary(
    [
        Entry(
            "horn",
            "n",
            [
                Sense("a hard spike on a goat", examples=["a ram"]),
                Sense("a trumpet"),
                Sense("a corner like a horn"),
                Sense(subsenses=[Sense("a peg that holds ropes"), Sense("the tip of an anvil")]),
            ],
        ),
        Entry("horn", "v", [Sense("to gore")]),
        Entry("peg", "n", [Sense("a pin")]),
        Entry("hold", "v", [Sense("to grip")]),
        Entry("rope", "n", [Sense("a cord")]),
        Entry("hard", "a", [Sense("firm")]),
    ]
)


def list_neighbors(prox, name):
    """Return a node's neighbors. A Δ-node's name is its id, and a w-node's is its word."""
    names = dict(zip(prox.graph.word_node.tolist(), prox.lexicon.words, strict=True))
    names |= zip(prox.graph.row_node.tolist(), prox.lexicon.ids, strict=True)
    node = {label: node for node, label in names.items()}[name]
    return {names[other] for other in prox.graph.get_neighbors(node)}


def test_graph_has_the_edges_of_all_three_phases():
    prox = Prox.from_dictionary(HORN, "paper")
    assert list_neighbors(prox, "horn.0") == {
        "horn",
        "horn.0.1",
        "horn.0.2",
        "horn.0.3",
        "horn.0.4",
    }
    assert list_neighbors(prox, "horn.0.4") == {"horn.0", "horn.0.4.1", "horn.0.4.2"}
    assert list_neighbors(prox, "horn.0.4.1") == {"horn.0.4", "peg", "hold", "rope"}
    assert list_neighbors(prox, "peg") == {"horn.0.4.1", "peg.0"}
    assert list_neighbors(prox, "horn") == {"horn.0", "horn.1", "horn.0.3"}


def test_tags_give_homograph_and_ranks():
    tags = [sense.tag for sense in Prox.from_dictionary(HORN, "paper").senses("horn")]
    assert tags == [(0, 1), (0, 2), (0, 3), (0, 4, 1), (0, 4, 2), (1, 1)]


def test_paper_graph_has_no_adjectives_examples_weights_or_loops():
    prox = Prox.from_dictionary(HORN, "paper")
    adjacency = prox.graph.adjacency.toarray()
    assert list_neighbors(prox, "horn.0.1") == {"horn.0", "spike", "goat"}
    assert set(adjacency.flat) == {0, 1}
    assert (adjacency == adjacency.T).all()
    assert not adjacency.diagonal().any()


def test_unused_headword_has_no_w_node():
    entries = [Entry("yak", "n", [Sense("an ox")]), Entry("yak", "v", [Sense("to chatter")])]
    prox = Prox.from_dictionary(Dictionary(entries), "paper")
    assert list_neighbors(prox, "yak.0") == {"yak.0.1"}
    assert list_neighbors(prox, "yak.1") == {"yak.1.1"}


def test_taln_graph_has_nouns_only_and_self_loops():
    prox = Prox.from_dictionary(HORN, TALN)
    assert (prox.graph.adjacency.diagonal() == 1).all()
    assert list_neighbors(prox, "horn.0.4.1") == {"horn.0.4.1", "horn.0.4", "peg", "rope"}


def test_best_graph_shares_synsets_and_adds_relations_and_examples(data_dir):
    prox = Prox.load("wordnet", data_dir=data_dir)
    river_bank = prox.graph.adjacency.toarray()[find_node(prox, "bank%1:17:00::")]
    assert find_node(prox, "bank%1:14:00::") == find_node(prox, "lender%1:14:00::")
    assert river_bank[find_node(prox, "slope%1:17:00::")] == BEST.graph.relation_weight
    assert river_bank[find_node(prox, "mouse")] == BEST.graph.example_weight


def test_cached_graph_depends_on_its_settings(data_dir):
    for self_loops in False, True, False:
        config = replace(PAPER, graph=replace(PAPER.graph, self_loops=self_loops))
        prox = Prox.load("wordnet", config, data_dir)
        expected = Prox(prox.lexicon, config).graph.adjacency.toarray()
        np.testing.assert_array_equal(prox.graph.adjacency.toarray(), expected)


@pytest.mark.parametrize("preset", ["best", "taln"])
def test_arrays_round_trip(preset):
    prox = Prox.from_dictionary(HORN, preset)
    restored = Prox.from_arrays(prox.lexicon, prox.arrays())
    assert restored.config == prox.config
    assert (restored.graph.adjacency != prox.graph.adjacency).nnz == 0


@pytest.mark.parametrize(
    "name", ["weights", "indptr", "indices", "word_node", "row_node", "config"]
)
@pytest.mark.parametrize(
    "damage",
    [
        lambda array: None,
        lambda array: array[None],
        lambda array: array.astype(complex),
        lambda array: array.astype(str),
        lambda array: np.full_like(array, 0) - 5,
    ],
)
def test_damaged_array_is_named(name, damage):
    prox = Prox.from_dictionary(HORN)
    arrays = prox.arrays()
    if (damaged := damage(arrays.pop(name))) is not None:
        arrays[name] = damaged
    with pytest.raises(InputError, match=f"'{name}'"):
        Prox.from_arrays(prox.lexicon, arrays)


def test_out_of_range_index_and_decreasing_indptr_are_refused():
    prox = Prox.from_dictionary(HORN)
    arrays = prox.arrays()
    with pytest.raises(InputError, match="'indices'"):
        Prox.from_arrays(prox.lexicon, arrays | {"indices": arrays["indices"] + 1000})
    arrays["indptr"][1] = arrays["indptr"][-1]
    with pytest.raises(InputError, match="'indptr' must rise"):
        Prox.from_arrays(prox.lexicon, arrays)


def test_statistics_of_a_triangle_with_a_tail_and_an_isolated_node():
    upper = np.zeros((5, 5))
    upper[[0, 0, 1, 2], [1, 2, 2, 3]] = [1, 2, 3, 4]
    figures = compute_statistics(sparse.csr_array(upper + upper.T + np.eye(5)))
    assert (figures.nodes, figures.edges, figures.largest_component) == (5, 4, 4)
    assert figures.degree_histogram == {0: 1, 1: 1, 2: 3}
    assert figures.clustering == pytest.approx((1 + 1 + 1 / 3) / 3)
    assert figures.diameter == 2
    assert figures.path_length == pytest.approx((4 * 1 + 2 * 2) / 6)
