"""A stack of Keras's LSTMs or GRUs on a CPU, with little time spent on padding.

    batch          blocks, longest first
    a a . . .      b b b b b     c c c
    b b b b b  ->  d d d d .     a a .
    c c c . .
    d d d d .

Each block is a separate task that stops at its last word, so the cores share the work by words.
"""

import math
from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm.network import kernels
from wsd_blstm.network.kernels import cells, loops, prediction

CELLS: dict[type, cells.Cell] = {keras.layers.LSTM: cells.LSTM, keras.layers.GRU: cells.GRU}
# The options that the cells assume. A layer's other options do not change what it computes.
ASSUMED_OPTIONS = {
    "activation": "tanh",
    "recurrent_activation": "sigmoid",
    "use_bias": True,
    "reset_after": True,
    "dropout": 0,
    "recurrent_dropout": 0,
    "go_backwards": False,
    "stateful": False,
    "return_sequences": True,
    "return_state": False,
    "activity_regularizer": None,
}
MIN_BLOCK_ROWS = 20  # enough for a matrix product to run at full speed
MAX_BLOCK_COUNT = 10


def can_replace(stack: Sequence[keras.Layer], x: Tensor) -> bool:
    """Return whether `run_stack` is available, and computes what these layers would on `x`."""
    return bool(kernels.xla) and kernels.is_supported(x) and all(map(_is_standard, stack))


def _is_standard(layer: keras.Layer) -> bool:
    if type(layer) not in CELLS or layer.dtype_policy.name != "float32":
        return False
    options = layer.get_config()
    return all(options.get(name, value) == value for name, value in ASSUMED_OPTIONS.items())


def run_stack(
    stack: Sequence[keras.Layer], x: Tensor, mask: Tensor, return_sequences: bool
) -> Tensor:
    """Compute the top layer's output, skipping masked positions.

    Args:
        stack: Built layers for which `can_replace` is true.
        x: (batch, width, size) inputs.
        mask: (batch, width) booleans.
        return_sequences: Whether to return the output at every position.

    Returns:
        The last outputs, (batch, units), or all, (batch, width, units), with zeros where masked.
    """
    *lower_layers, layer = stack
    if lower_layers:
        x = run_stack(lower_layers, x, mask, return_sequences=True)
    cell = CELLS[type(layer)]
    matrix = cells.build_matrix(cell, list(map(tf.convert_to_tensor, layer.cell.weights)))
    if kernels.prediction_lookups.get() is not None and not return_sequences:
        return prediction.compute_last_output(cell, matrix, x, mask)
    batch_size = x.shape[0]
    rows = MIN_BLOCK_ROWS * math.ceil(batch_size / (MIN_BLOCK_ROWS * MAX_BLOCK_COUNT))
    rows = min(rows, batch_size)
    if padding := -batch_size % rows:
        x = tf.pad(x, [[0, padding], [0, 0], [0, 0]])
        mask = tf.pad(mask, [[0, padding], [0, 0]])
    output = _run_blocks(cell, matrix, x, mask, rows, return_sequences)
    return output[:batch_size] if padding else output


def _run_blocks(
    cell: cells.Cell,
    matrix: Tensor,
    x: Tensor,
    mask: Tensor,
    rows: int,
    return_sequences: bool,
) -> Tensor:
    lengths, order = loops.sort_by_length(mask)
    blocks = tf.split(order, mask.shape[0] // rows)
    masks = [tf.gather(mask, block) for block in blocks]
    step_counts = tf.unstack(lengths[::rows])

    def merge_blocks(values: Sequence[Tensor]) -> Tensor:
        shape = [x.shape[0], *values[0].shape[1:]]
        return tf.ensure_shape(tf.dynamic_stitch(blocks, values), shape)

    @tf.custom_gradient
    def apply_kernel(x: Tensor, matrix: Tensor) -> tuple[Tensor, Any]:
        x, matrix = map(tf.stop_gradient, (x, matrix))  # no automatic differentiation of the loops
        results = [
            loops.run_forward(cell, matrix, tf.gather(x, block), mask, count, return_sequences)
            for block, mask, count in zip(blocks, masks, step_counts, strict=True)
        ]
        outputs, activations = zip(*results, strict=True)

        def compute_gradients(d_output: Tensor) -> cells.Pair:
            transposed = _transpose_matrix(matrix, d_output.shape[-1])
            d_xs = []
            d_matrices = []
            for block, saved, mask, count in zip(
                blocks, activations, masks, step_counts, strict=True
            ):
                d_block = tf.gather(d_output, block)
                d_x, d_z = loops.run_backward(
                    cell, transposed, saved, mask, count, d_block, x.shape[2]
                )
                d_xs.append(d_x)
                # One product over all positions is cheaper than a sum of small ones.
                factors = (tf.reshape(v[:count], [-1, v.shape[2]]) for v in (saved.inputs, d_z))
                d_matrices.append(tf.matmul(*factors, transpose_a=True))
            return merge_blocks(d_xs), tf.add_n(d_matrices)[: matrix.shape[0]]

        return merge_blocks(outputs), compute_gradients

    return apply_kernel(x, matrix)


def _transpose_matrix(matrix: Tensor, units: int) -> Tensor:
    """Drop the bias, transpose, and add zero columns for the padding units and a whole vector."""
    transposed = tf.transpose(tf.concat([matrix[: -units - 1], matrix[-units:]], axis=0))
    padding = matrix.shape[1] // 4 - units
    padding += -(transposed.shape[1] + padding) % loops.VECTOR_WIDTH
    return tf.pad(transposed, [[0, 0], [0, padding]])
