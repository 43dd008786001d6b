"""Keras's LSTM and GRU cells as one product z = [x, 1, h] W, followed by elementwise arithmetic.

z has four parts of equal size. Each tensor has a row for each context, and `d_NAME` is the
gradient of the loss with respect to NAME. A cell has these functions:

- `join_weights` builds W from a Keras cell's weights.
- `activate_gates` maps z to the gates.
- `step_forward` maps the gates and the old state to the new h and the new state.
- `step_backward` maps the gradients of the new h and state to those of z and the old state.
"""

import numpy as np
import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm.network.kernels import xla

type Pair = tuple[Tensor, Tensor]

# A matrix product is computed in tiles, and is much faster if its columns fill whole tiles.
_HAS_AVX_512 = "X86_V4" in np.show_config("dicts")["SIMD Extensions"].get("found", ())
TILE_WIDTH = 64 if _HAS_AVX_512 else 16


class LSTM:
    """i, f, g, o = σ, σ, tanh, σ of z;  c' = f c + i g;  h = o tanh(c'). The state is c."""

    @staticmethod
    def join_weights(kernel: Tensor, recurrent_kernel: Tensor, bias: Tensor) -> Tensor:
        return tf.concat([kernel, bias[None], recurrent_kernel], axis=0)

    @staticmethod
    def activate_gates(z: Tensor) -> Tensor:
        # σ(z) = tanh(z / 2) / 2 + 1 / 2, so one tanh serves all four parts.
        scale = tf.repeat([0.5, 0.5, 1.0, 0.5], z.shape[1] // 4)
        return tf.tanh(z * scale) * scale + (1 - scale)

    @staticmethod
    def step_forward(gates: Tensor, c: Tensor) -> Pair:
        i, f, g, o = tf.split(gates, 4, axis=1)
        c = f * c + i * g
        return o * tf.tanh(c), c

    @staticmethod
    def step_backward(gates: Tensor, c: Tensor, d_h: Tensor, d_c: Tensor) -> Pair:
        i, f, g, o = tf.split(gates, 4, axis=1)
        (tanh_c,) = xla.optimization_barrier(tf.tanh(f * c + i * g))  # or XLA computes it 5 times
        d_c += d_h * o * (1 - tanh_c * tanh_c)
        d_i = d_c * g * i * (1 - i)
        d_f = d_c * c * f * (1 - f)
        d_g = d_c * i * (1 - g * g)
        d_o = d_h * tanh_c * o * (1 - o)
        return tf.concat([d_i, d_f, d_g, d_o], axis=1), d_c * f


class GRU:
    """u, r = σ of z's first parts;  n = tanh(zx + r zh);  h' = u h + (1 - u) n. The state is h."""

    @staticmethod
    def join_weights(kernel: Tensor, recurrent_kernel: Tensor, bias: Tensor) -> Tensor:
        # r scales only h's contribution to n, so z has the separate parts zx and zh.
        units = recurrent_kernel.shape[0]
        from_x = tf.pad(tf.concat([kernel, bias[:1]], axis=0), [[0, units], [0, units]])
        from_h = tf.concat([bias[1:], recurrent_kernel], axis=0)
        gates, candidate = tf.split(from_h, [2 * units, units], axis=1)
        from_h = tf.concat([gates, tf.zeros_like(candidate), candidate], axis=1)
        return from_x + tf.pad(from_h, [[kernel.shape[0], 0], [0, 0]])

    @staticmethod
    def activate_gates(z: Tensor) -> Tensor:
        u, r, z_x, z_h = tf.split(z, 4, axis=1)
        u, r = (tf.tanh(gate * 0.5) * 0.5 + 0.5 for gate in (u, r))  # σ; XLA's tanh is faster
        return tf.concat([u, r, tf.tanh(z_x + r * z_h), z_h], axis=1)

    @staticmethod
    def step_forward(gates: Tensor, h: Tensor) -> Pair:
        u, _, n, _ = tf.split(gates, 4, axis=1)
        h = u * h + (1 - u) * n
        return h, h

    @staticmethod
    def step_backward(gates: Tensor, h: Tensor, d_h: Tensor, d_state: Tensor) -> Pair:
        u, r, n, z_h = tf.split(gates, 4, axis=1)
        d_h += d_state
        d_n = d_h * (1 - u) * (1 - n * n)
        d_u = d_h * (h - n) * u * (1 - u)
        d_r = d_n * z_h * r * (1 - r)
        return tf.concat([d_u, d_r, d_n, d_n * r], axis=1), d_h * u


type Cell = type[LSTM | GRU]


def build_matrix(cell: Cell, weights: list[Tensor]) -> Tensor:
    """Return W, with each of its four parts padded with zero columns to fill whole tiles."""
    matrix = cell.join_weights(*weights)
    parts = tf.reshape(matrix, [matrix.shape[0], 4, -1])
    parts = tf.pad(parts, [[0, 0], [0, 0], [0, -parts.shape[2] % (TILE_WIDTH // 4)]])
    return tf.reshape(parts, [matrix.shape[0], -1])
