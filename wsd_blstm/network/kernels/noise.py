"""Gaussian noise and dropout from 16 random bits per value.

Drawing a normal and a uniform number for every value would cost a quarter of a training step.
Here one of 65,536 levels decides both whether a value is dropped and which quantile of the
normal distribution its noise is.
"""

from typing import Any

import numpy as np
import tensorflow as tf
from scipy.special import ndtri
from tensorflow import Tensor

LEVEL_COUNT = 2**16


def add_noise_and_dropout(x: Tensor, stddev: Tensor, rate: float, seed: Tensor) -> Tensor:
    """Return dropout(x + N(0, stddev)), with a gradient for `x`."""
    kept_count = max(1, round(LEVEL_COUNT * (1 - rate)))
    quantiles = tf.constant(ndtri((np.arange(kept_count) + 0.5) / kept_count), tf.float32)

    @tf.custom_gradient
    def apply_kernel(x: Tensor) -> tuple[Tensor, Any]:
        noisy, scale = _perturb_values(tf.stop_gradient(x), seed, stddev, quantiles)
        return noisy, lambda gradient: gradient * scale

    return apply_kernel(x)


@tf.function(jit_compile=True, autograph=False)
def _perturb_values(
    x: Tensor, seed: Tensor, stddev: Tensor, quantiles: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the perturbed values, and the factor by which dropout scaled each."""
    kept_count = quantiles.shape[0]
    shape = [(tf.size(x) + 1) // 2]
    bits = tf.random.stateless_uniform(shape, seed, None, None, tf.uint32, alg="threefry")
    levels = tf.cast(tf.concat([bits % LEVEL_COUNT, bits // LEVEL_COUNT], axis=0), tf.int32)
    levels = tf.reshape(levels[: tf.size(x)], tf.shape(x))
    noise = tf.gather(quantiles, tf.minimum(levels, kept_count - 1))
    scale = tf.where(levels < kept_count, LEVEL_COUNT / kept_count, 0.0)
    return (x + stddev * noise) * scale, scale
