"""The last output of one LSTM or GRU layer, as one XLA call, where no gradient is needed.

Without noise, the product x W is the same at every occurrence of a word. So if x is the result
of an embedding lookup, that product is computed once for each distinct word.
"""

import math

import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm.network import kernels
from wsd_blstm.network.kernels import loops
from wsd_blstm.network.kernels.cells import Cell, Pair

BLOCK_ROWS = 32


def compute_last_output(cell: Cell, matrix: Tensor, x: Tensor, mask: Tensor) -> Tensor:
    """Map x, (batch, width, size), and mask, (batch, width), to the last h, (batch, units)."""
    batch_size, width, size = x.shape
    lookup = (kernels.prediction_lookups.get() or {}).get(x.ref())
    if lookup and batch_size > BLOCK_ROWS:
        table, ids = lookup
        distinct_ids, indices = tf.unique(tf.reshape(ids, [-1]))
        products = tf.gather(table, distinct_ids) @ matrix[:size]
        # Pad to one of three sizes, because XLA compiles once for each shape.
        padding = -tf.size(distinct_ids) % (batch_size * width // 3 + 1)
        products = tf.concat([products, tf.zeros((padding, matrix.shape[1]))], axis=0)
    else:
        indices = tf.range(batch_size * width)
        products = tf.reshape(x, [-1, size]) @ matrix[:size]
    return _read_products(cell, matrix[size:], products, tf.reshape(indices, mask.shape), mask)


@tf.function(jit_compile=True, autograph=False)
def _read_products(
    cell: Cell,
    matrix: Tensor,
    products: Tensor,
    indices: Tensor,
    mask: Tensor,
) -> Tensor:
    """`matrix` has W's rows for [1, h], and `indices` each position's row of `products`."""
    batch_size, width = mask.shape
    units = matrix.shape[0] - 1
    bias, recurrent_kernel = tf.split(matrix, [1, units])
    rows = math.gcd(batch_size, BLOCK_ROWS)
    zeros = tf.zeros((rows, matrix.shape[1] // 4))
    lengths, order = loops.sort_by_length(mask)

    def split_blocks(values: Tensor) -> Tensor:
        blocks = tf.reshape(tf.gather(values, order), [-1, rows, width, 1])
        return tf.transpose(blocks, [0, 2, 1, 3])

    def read_block(block: tuple[Tensor, ...]) -> Tensor:
        indices, mask, step_count = block

        def run_step(t: Tensor, h: Tensor, state: Tensor) -> Pair:
            z = tf.gather(products, loops.read_position(indices, t)[:, 0])
            z += h[:, :units] @ recurrent_kernel + bias
            return loops.advance_cell(cell, z, h, state, loops.read_position(mask, t))[1:]

        return loops.repeat_steps(step_count, run_step, zeros, zeros)[0][:, :units]

    blocks = split_blocks(indices), split_blocks(mask), lengths[::rows]
    outputs = tf.map_fn(read_block, blocks, fn_output_signature=tf.float32)
    return tf.gather(tf.reshape(outputs, [batch_size, units]), tf.argsort(order))
