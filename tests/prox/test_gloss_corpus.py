"""The Gloss Corpus's links: they enter the graph, and never reach the task on definitions."""

import gzip
from dataclasses import replace

import numpy as np
import pytest

from experiments.smoke import DATA_DIRECTORY
from prox import BEST, InputError, Prox
from prox.__main__ import main
from tests.prox.oracle import find_node

RIVER_BANK = "bank%1:17:00::"


@pytest.fixture
def tagged():
    return Prox.load("wordnet", data_dir=DATA_DIRECTORY, gloss_corpus=True)


def test_tag_links_two_synsets_with_the_configured_weight():
    config = replace(BEST, graph=replace(BEST.graph, gloss_corpus_weight=0.25))
    weights = []
    for gloss_corpus in False, True, False:
        prox = Prox.load("wordnet", config, DATA_DIRECTORY, gloss_corpus=gloss_corpus)
        nodes = find_node(prox, RIVER_BANK), find_node(prox, "river%1:17:00::")
        weights.append(prox.graph.adjacency[nodes])
    assert weights == [weights[0], weights[0] + 0.25, weights[0]]


def test_tags_add_a_fraction_to_the_count_of_their_sense(tagged):
    [row] = tagged.lexicon.find("river")
    text = gzip.decompress(b"".join(p.read_bytes() for p in DATA_DIRECTORY.glob("glosstag/*.gz")))
    count = tagged.lexicon.count[row] + 0.1 * text.count(b'sk="river%1:17:00::"')
    assert count > tagged.lexicon.count[row]
    term = tagged.score_document(["river"], [(0, [row])]).terms["count_weight"]
    assert term == pytest.approx([BEST.in_text.count_weight * np.log1p(count)])


def test_every_copy_of_the_graph_refuses_definitions(tagged):
    cached = Prox.load("wordnet", data_dir=DATA_DIRECTORY, gloss_corpus=True)
    saved = Prox.from_arrays(tagged.lexicon, tagged.arrays())
    rebuilt = Prox(tagged.lexicon, BEST, tagged.graph)
    for prox in tagged, cached, saved, rebuilt:
        assert prox.rank("the bank of a stream", "bank")[0].id == RIVER_BANK
        with pytest.raises(InputError, match="without gloss_corpus"):
            prox.rank_in_definition(RIVER_BANK, "river")


def test_graph_without_the_flag_has_no_tags_after_a_tagged_one_was_cached(tagged):
    prox = Prox.load("wordnet", data_dir=DATA_DIRECTORY)
    assert (prox.graph.adjacency != Prox(prox.lexicon).graph.adjacency).nnz == 0
    assert (prox.graph.adjacency != tagged.graph.adjacency).nnz > 0
    assert prox.rank_in_definition(RIVER_BANK, "river")


def test_definition_command_refuses_the_flag():
    with pytest.raises(SystemExit, match="without gloss_corpus"):
        main(["definition", "river", RIVER_BANK, "--gloss_corpus", f"--data_dir={DATA_DIRECTORY}"])
