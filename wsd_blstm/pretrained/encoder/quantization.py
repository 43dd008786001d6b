"""Quantize a linear layer to int8.

At run time LiteRT quantizes each token's inputs with one scale, so a few input channels that are
always large would cost all others their precision. Those channels are scaled down here, and their
weights up by the same factor.
"""

from typing import NamedTuple

import numpy as np

# Reveals the large channels, which are the same for every text.
CALIBRATION_TEXT = (
    'The old bank by the river closed in 1987, and nobody in the village could say why. "Did you '
    "see the crane lift that beam?\" she asked. Interest rates rose by 2% after the government's "
    "report (published on Monday) warned of inflation; however, cells divide quickly when they are "
    "kept warm. He plays the bass, writes novels and doesn't like cold tea! A tool: an object used "
    "for cutting wood or metal."
)


class QuantizedLinear(NamedTuple):
    """The layer y = ((x * input_scales) @ weight.T) * output_scales + bias, with int8 `weight`."""

    input_scales: np.ndarray
    weight: np.ndarray
    output_scales: np.ndarray
    bias: np.ndarray


def quantize_linear(weight: np.ndarray, bias: np.ndarray, inputs: np.ndarray) -> QuantizedLinear:
    """Quantize the layer y = x @ weight.T + bias.

    Args:
        weight: (output size, input size).
        bias: (output size,).
        inputs: (tokens, input size), the layer's inputs on the calibration text.
    """
    smoothing = np.sqrt(_measure_columns(inputs) / _measure_columns(weight))
    weight = weight * smoothing
    scales = np.abs(weight).max(axis=1).clip(1e-12) / 127
    rounded = np.rint(weight / scales[:, None])
    # Correct the bias by the rounding error at the mean input.
    mean_input = inputs.mean(axis=0) / smoothing
    bias = bias + weight @ mean_input - scales * (rounded @ mean_input)
    return QuantizedLinear(1 / smoothing, rounded.astype(np.int8), scales, bias)


def _measure_columns(matrix: np.ndarray) -> np.ndarray:
    """Return each column's RMS, at least the median: a small value may be a sampling accident."""
    rms = np.sqrt(np.einsum("ij,ij->j", matrix, matrix) / len(matrix))
    return np.maximum(rms, np.median(rms)) + 1e-6
