"""One layer's forward and backward loops through time, over one block of rows, compiled by XLA.

The loops stop after `step_count` positions, and a masked position leaves the state unchanged.
Inside them time is the first axis, and h and the state have padding units, which stay at zero.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm.network.kernels import xla
from wsd_blstm.network.kernels.cells import Cell, Pair

VECTOR_WIDTH = 16  # floats


class Activations(NamedTuple):
    """What the forward pass saves of each position for the backward pass."""

    inputs: Tensor  # [x, 1, the previous h, zeros], and one more position for the last h
    gates: Tensor
    states: Tensor  # before the position


@tf.function(jit_compile=True, autograph=False)
def run_forward(
    cell: Cell,
    matrix: Tensor,
    x: Tensor,
    mask: Tensor,
    step_count: Tensor,
    return_sequences: bool,
) -> tuple[Tensor, Activations]:
    """Map x, (rows, width, size), to the last h, or to every h with zeros where masked."""
    rows, width, size = x.shape
    units = matrix.shape[0] - size - 1
    is_word = tf.transpose(mask)[..., None]
    # TensorFlow slices `saved.inputs` without a copy only if its rows are whole vectors.
    padding = -matrix.shape[0] % VECTOR_WIDTH
    matrix = tf.pad(matrix, [[0, padding], [0, 0]])

    def run_step(t: Tensor, h: Tensor, state: Tensor, saved: Activations) -> tuple:
        z = read_position(saved.inputs, t) @ matrix
        gates, h, new_state = advance_cell(cell, z, h, state, read_position(is_word, t))
        saved = Activations(
            _write_slice(saved.inputs, h[None, :, :units], [t + 1, 0, size + 1]),
            _write_slice(saved.gates, gates[None], [t, 0, 0]),
            _write_slice(saved.states, state[None], [t, 0, 0]),
        )
        return h, new_state, saved

    inputs = tf.concat([tf.transpose(x, [1, 0, 2]), tf.ones((width, rows, 1))], axis=2)
    zeros = tf.zeros((rows, matrix.shape[1] // 4))
    saved = Activations(
        tf.pad(inputs, [[0, 1], [0, 0], [0, units + padding]]),
        tf.zeros((width, rows, matrix.shape[1])),
        tf.zeros((width, *zeros.shape)),
    )
    h, _, saved = repeat_steps(step_count, run_step, zeros, zeros, saved)
    if return_sequences:
        outputs = tf.where(is_word, saved.inputs[1:, :, size + 1 : size + 1 + units], 0.0)
        return tf.transpose(outputs, [1, 0, 2]), saved
    return h[:, :units], saved


@tf.function(jit_compile=True, autograph=False)
def run_backward(
    cell: Cell,
    transposed: Tensor,
    saved: Activations,
    mask: Tensor,
    step_count: Tensor,
    d_output: Tensor,
    size: int,
) -> Pair:
    """Map the gradient of `run_forward`'s output to those of x, of this `size`, and of z."""
    width, rows, padded_units = saved.states.shape
    units = d_output.shape[-1]
    mask = tf.transpose(mask)[..., None]
    is_sequence = d_output.ndim == 3
    d_output = tf.pad(d_output, [[0, 0]] * (d_output.ndim - 1) + [[0, padded_units - units]])
    if is_sequence:
        d_output = tf.transpose(d_output, [1, 0, 2])

    def run_step(step: Tensor, d_h: Tensor, d_state: Tensor, d_xs: Tensor, d_zs: Tensor) -> tuple:
        t = step_count - 1 - step
        # XLA does not vectorize arithmetic that it has fused with these reads.
        gates, state, is_word = xla.optimization_barrier(
            *(read_position(sequence, t) for sequence in (saved.gates, saved.states, mask))
        )
        d_total = d_h + read_position(d_output, t) if is_sequence else d_h
        d_z, d_old_state = cell.step_backward(
            gates, state, tf.where(is_word, d_total, 0.0), tf.where(is_word, d_state, 0.0)
        )
        d_inputs = d_z @ transposed
        return (
            tf.where(is_word, d_inputs[:, size : size + padded_units], d_h),
            tf.where(is_word, d_old_state, d_state),
            _write_slice(d_xs, d_inputs[:, None, :size], [0, t, 0]),
            _write_slice(d_zs, d_z[None], [t, 0, 0]),
        )

    zeros = tf.zeros((rows, padded_units))
    d_last = zeros if is_sequence else d_output
    buffers = tf.zeros((rows, width, size)), tf.zeros_like(saved.gates)
    return repeat_steps(step_count, run_step, d_last, zeros, *buffers)[2:]


def sort_by_length(mask: Tensor) -> Pair:
    """Return each row's length up to its last word, in descending order, and its index."""
    rows, width = mask.shape
    return tf.math.top_k(tf.reduce_max(tf.where(mask, tf.range(1, width + 1), 0), axis=1), rows)


def advance_cell(
    cell: Cell, z: Tensor, h: Tensor, state: Tensor, is_word: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Return the gates, the next h and the next state."""
    # The barriers keep XLA from repeating the arithmetic for each use of its result.
    (gates,) = xla.optimization_barrier(cell.activate_gates(z))
    new_h, new_state = cell.step_forward(gates, state)
    (h,) = xla.optimization_barrier(tf.where(is_word, new_h, h))
    return gates, h, tf.where(is_word, new_state, state)


def repeat_steps(step_count: Tensor, run_step: Callable[..., tuple], *state: Any) -> tuple:
    """Compute `state = run_step(t, *state)` for each t below `step_count`, and return `state`."""
    return tf.while_loop(
        lambda t, _: t < step_count, lambda t, state: (t + 1, run_step(t, *state)), (0, state)
    )[1]


def read_position(sequence: Tensor, t: Tensor) -> Tensor:
    """Return `sequence[t]`. That expression would make XLA recompile for every `step_count`."""
    values = xla.dynamic_slice(sequence, tf.stack([t, 0, 0]), [1, *sequence.shape[1:]])
    return tf.reshape(values, sequence.shape[1:])


def _write_slice(sequence: Tensor, values: Tensor, start: list[Any]) -> Tensor:
    updated = xla.dynamic_update_slice(sequence, values, tf.stack(start))
    return tf.ensure_shape(updated, sequence.shape)
