"""The CPU kernels, against the layers that they replace."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from scipy import stats

from tests.network.models import assert_close
from wsd_blstm.device import is_on_gpu
from wsd_blstm.network import kernels
from wsd_blstm.network.kernels.recurrent import can_replace
from wsd_blstm.network.layers import Dropword, NoiseAndDropout, Recurrent
from wsd_blstm.text.vocabulary import DROPPED, PAD

cpu_only = pytest.mark.skipif(is_on_gpu(), reason="the kernels run only on a CPU")


def create_contexts(row_count=23, width=7):
    """The mask has gaps and an empty row, and the rows do not fill the last block."""
    rng = np.random.default_rng(0)
    mask = rng.random((row_count, width)) < 0.7
    mask[0] = False
    return tf.constant(rng.normal(size=(row_count, width, 5)), tf.float32), tf.constant(mask)


def compute_gradients(function, layer, x):
    """Return the output, and the gradients of x and of the weights."""
    with tf.GradientTape() as tape:
        tape.watch(x)
        output = function(x)
        loss = tf.reduce_sum(tf.sin(3 * output + 1))
    gradients = tape.gradient(loss, [x, *(weight.value for weight in layer.weights)])
    return [output, *map(tf.convert_to_tensor, gradients)]


def run_stock_layers(layer, x, mask):
    for stock_layer in layer.stack:
        x = stock_layer(x, mask=mask)
    return x


def list_kernel_calls(graph):
    names = [op.get_attr("f").name for op in graph.get_operations() if "PartitionedCall" in op.type]
    return {kernel for kernel in ("run_forward", "run_backward") if kernel in str(names)}


@cpu_only
@pytest.mark.parametrize(
    ("cell", "layer_count", "method"),
    [
        ("lstm", 2, "last"),
        ("gru", 1, "last"),
        ("lstm", 1, "masked outputs"),
        ("gru", 2, "masked outputs"),
        ("lstm", 1, "outputs"),
    ],
)
def test_outputs_and_gradients_match_stock_keras(cell, layer_count, method):
    x, mask = create_contexts()
    layer = Recurrent(cell, 3, layer_count, 0.8)
    layer.build(tuple(x.shape))
    ours, stock = {
        "last": (lambda x: layer(x, mask=mask), lambda x: run_stock_layers(layer, x, mask)[:, -1]),
        "outputs": (layer.outputs, lambda x: run_stock_layers(layer, x, None)),
        "masked outputs": (
            lambda x: layer.outputs(x, mask),
            lambda x: tf.where(mask[..., None], run_stock_layers(layer, x, mask), 0.0),
        ),
    }[method]
    expected = compute_gradients(stock, layer, x)
    function = tf.function(lambda x: compute_gradients(ours, layer, x), autograph=False)
    assert list_kernel_calls(function.get_concrete_function(x).graph) == {
        "run_forward",
        "run_backward",
    }
    eager = compute_gradients(ours, layer, x)  # the layout that a GPU runs
    for kernel_value, eager_value, expected_value in zip(function(x), eager, expected, strict=True):
        assert_close(kernel_value, expected_value)
        assert_close(eager_value, expected_value)


def test_keras_layers_run_if_the_private_tensorflow_module_is_missing(python):
    program = """
import sys
from wsd_blstm.device import start_tensorflow
tf = start_tensorflow()
import tensorflow.compiler.tf2xla.python as package
del package.xla
sys.modules["tensorflow.compiler.tf2xla.python.xla"] = None
from wsd_blstm.network.layers import Recurrent
layer, x, mask = Recurrent("lstm", 3), tf.ones((2, 4, 5)), tf.ones((2, 4), tf.bool)
graph = tf.function(lambda x: layer(x, mask=mask), autograph=False).get_concrete_function(x)
assert "run_forward" not in str(graph.graph.as_graph_def())
assert float(tf.reduce_max(abs(graph(x) - layer.stack[0](x)[:, -1]))) < 1e-6
"""
    status, _, errors = python("-c", program)
    assert status == 0, errors


@cpu_only
def test_the_kernel_replaces_only_layers_that_compute_the_same():
    def is_replaced(layer):
        return bool(tf.function(lambda x: can_replace([layer], x), autograph=False)(x))

    class CustomLSTM(keras.layers.LSTM):
        pass

    x, _ = create_contexts()
    assert is_replaced(keras.layers.LSTM(3, return_sequences=True))
    assert not is_replaced(CustomLSTM(3, return_sequences=True))
    for option in [{"activation": "relu"}, {"recurrent_dropout": 0.1}, {"use_bias": False}]:
        assert not is_replaced(keras.layers.LSTM(3, return_sequences=True, **option))


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize("rate", [0, 0.3])
def test_noise_and_dropout_have_the_stated_distributions(rate, is_compiled):
    layer = NoiseAndDropout(0.2, rate)
    layer.seed_generator = keras.random.SeedGenerator(0)
    sigma = np.arange(1, 6, dtype=np.float32)

    def draw_sample():
        return layer(tf.ones((40_001, 5)), sigma=lambda: tf.constant(sigma), training=True)

    if is_compiled:
        draw_sample = tf.function(draw_sample, autograph=False)
        graph = draw_sample.get_concrete_function().graph
        assert is_on_gpu() or "perturb_values" in str(graph.as_graph_def().library)
    x = draw_sample().numpy()
    assert np.mean(x == 0) == pytest.approx(rate, abs=0.01)
    noise = (x * (1 - rate) - 1) / (0.2 * sigma)
    for column, is_kept in zip(noise.T, x.T != 0, strict=True):
        assert stats.kstest(column[is_kept], "norm").pvalue > 0.001
    # Independent between dimensions, between the halves of a random integer, and between steps.
    flat = (x - x.mean(0)).ravel()
    next_step = draw_sample().numpy().ravel()
    pairs = [(flat[1:], flat[:-1]), (flat[:100_002], flat[100_003:]), (flat, next_step)]
    assert all(abs(np.corrcoef(*pair)[0, 1]) < 0.02 for pair in pairs)


def test_compiled_segment_sums_match_numpy():
    rng = np.random.default_rng(0)
    values = rng.random((2000, 100), np.float32)
    segment_ids = rng.integers(700, size=2000)
    expected = np.zeros((700, 100))
    np.add.at(expected, segment_ids, values)
    function = tf.function(kernels.sum_segments, autograph=False)
    assert_close(function(*map(tf.constant, (values, segment_ids, 700))), expected)


def test_dropword_replaces_words_but_not_padding():
    words = tf.constant([[5] * 40_000, [PAD] * 40_000])
    actual = Dropword(0.1)(words, training=True).numpy()
    assert set(actual[0]) == {5, DROPPED}
    assert set(actual[1]) == {PAD}
    assert np.mean(actual[0] == DROPPED) == pytest.approx(0.1, abs=0.01)
    np.testing.assert_array_equal(Dropword(0.1)(words), words)
