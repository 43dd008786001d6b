"""The model, against the paper's equations."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from experiments.bench.networks import Attention
from tests.network.models import (
    NO_NOISE,
    SENSE_COUNTS,
    SMALL,
    VOCABULARY_SIZE,
    WIDTH,
    assert_close,
    create_batch,
    create_model,
    get_sense_mask,
)
from tests.network.reference import compute_numpy_probabilities
from wsd_blstm import Config, InputError
from wsd_blstm.network import weights
from wsd_blstm.network.inputs import get_row_widths, select_rows
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.prediction import Predictor


@pytest.fixture(scope="module")
def predictor():
    return Predictor(create_model())


def compute_logits(predictor, inputs):
    return predictor.compute_logits(len(inputs["lemma"]), lambda rows: select_rows(inputs, rows))


def assert_follows_equations(predictor, inputs):
    arrays = weights.get_arrays(predictor.model)
    ends = np.cumsum(np.take(SENSE_COUNTS, inputs["lemma"]))
    *rows, remainder = np.split(compute_logits(predictor, inputs), ends)
    assert not remainder.size
    for row, left, right, lemma in zip(rows, *inputs.values(), strict=True):
        contexts = left[left > 0], right[right > 0]
        expected = compute_numpy_probabilities(arrays, SENSE_COUNTS, *contexts, lemma)
        assert_close(special.softmax(row), expected)


@given(st.integers(0, 10**6), st.sampled_from([0, 1, 2, 20, 40]), st.integers(1, WIDTH))
def test_predictions_follow_the_equations_in_any_batch(predictor, seed, size, width):
    inputs, _ = create_batch(seed, size + 2, width)
    assert_follows_equations(predictor, select_rows(inputs, slice(seed % 3, seed % 3 + size)))


def test_concurrent_batches_keep_their_order(predictor):
    assert_follows_equations(predictor, create_batch(0, 850)[0])


def test_a_large_batch_multiplies_each_distinct_word_once(predictor):
    compute_logits(predictor, create_batch(0, 60)[0])
    graph = predictor._graphs[384, WIDTH].graph
    assert [op.type for op in graph.get_operations()].count("Unique") == 2


class Doubled(BLSTM):
    def embed(self, words):
        return 2 * super().embed(words)


@pytest.mark.parametrize(
    "options", [{"cell": "gru", "layers": 2}, {"cls": Doubled}, {"cls": Attention}], ids=str
)
def test_a_large_batch_matches_keras_layers(options):
    model = create_model(**options)
    inputs, _ = create_batch(0, 60)
    expected = model(inputs).numpy()[get_sense_mask(inputs)]
    assert_close(compute_logits(Predictor(model), inputs), expected)


def test_prediction_does_not_read_the_whole_table(predictor):
    graph = tf.function(predictor.model, autograph=False).get_concrete_function(create_batch(0)[0])
    reads = [op for op in graph.graph.get_operations() if op.type == "ReadVariableOp"]
    shapes = [op.outputs[0].shape for op in reads]
    assert shapes
    assert predictor.model.embedding.table.shape not in shapes


def test_rows_of_a_wide_window_are_padded_separately():
    model = create_model(window=4000)
    inputs, _ = create_batch(0, 12, 200)
    assert set(get_row_widths(model.settings, inputs)) == {128, 256}
    assert_follows_equations(Predictor(model), inputs)


def test_padded_columns_have_negligible_probability(predictor):
    inputs, _ = create_batch(0)
    logits = predictor.model(inputs).numpy()
    is_sense = get_sense_mask(inputs)
    assert_close(logits[is_sense], compute_logits(predictor, inputs))
    assert special.softmax(logits, axis=1)[~is_sense].max() < 1e-21


def test_the_encoder_vector_enters_the_hidden_layer():
    config = Config(**SMALL, **NO_NOISE)
    model = weights.create_model(BLSTM, config, VOCABULARY_SIZE, SENSE_COUNTS, 2)
    inputs, _ = create_batch(0, 5)
    inputs |= {"lemma": np.full(5, 2), "encoded": np.eye(5, 2, dtype=np.float16)}
    change = model(inputs) - model(inputs | {"encoded": np.zeros((5, 2))})
    arrays = weights.get_arrays(model)
    assert_close(change[:2, 0], 4 * arrays["hidden.kernel"][-2:] @ arrays["softmax.kernel"][6])


def test_initial_weights_follow_table_1_and_the_seed():
    vectors = np.full((400, 100), np.nan)
    vectors[7] = 2.5
    arrays, same_seed, other_seed = (
        weights.get_arrays(weights.create_model(BLSTM, Config(seed=s), 400, [3] * 50, 0, vectors))
        for s in (0, 0, 1)
    )
    np.testing.assert_equal(arrays, same_seed)
    table = arrays.pop("embedding.table")
    assert (table[7] == 2.5).all()
    assert stats.kstest(table[8:].ravel(), stats.norm(0, 0.1).cdf).pvalue > 0.001
    assert not arrays.pop("softmax.bias").any()
    for path, value in arrays.items():
        assert stats.kstest(value.ravel(), stats.uniform(-0.1, 0.2).cdf).pvalue > 0.001
        assert (value != other_seed[path]).any()
    assert len({value.flat[0] for value in arrays.values()}) == len(arrays)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hidden.bias": None}, r"hidden.bias is absent, expected \(4,\)"),
        ({"extra.kernel": np.zeros(1)}, r"extra.kernel is \(1,\), expected absent"),
        ({"hidden.bias": np.zeros(5)}, r"hidden.bias is \(5,\), expected \(4,\)"),
    ],
)
def test_mismatched_weights_are_refused_and_change_nothing(predictor, change, message):
    before = weights.get_arrays(predictor.model)
    arrays = {path: value + 1 for path, value in before.items()} | change
    with pytest.raises(InputError, match=message):
        weights.set_arrays(predictor.model, {k: v for k, v in arrays.items() if v is not None})
    np.testing.assert_equal(weights.get_arrays(predictor.model), before)
