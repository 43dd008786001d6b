"""The shapes in which training and prediction pass contexts to the model."""

import numpy as np
import tensorflow as tf

from wsd_blstm.config import Config
from wsd_blstm.network.model import BLSTM
from wsd_blstm.text.vocabulary import PAD, Inputs

MIN_WIDTH = 128
SIDES = ("left", "right")


def get_padded_width(config: Config, word_count: np.ndarray | int) -> np.ndarray:
    """Return the first power of two above `word_count`, from `MIN_WIDTH` up to the window."""
    width = np.maximum(2 ** np.frexp(word_count)[1], MIN_WIDTH)
    return np.minimum(width, config.window + int(config.target_word))


def get_row_widths(config: Config, inputs: Inputs) -> np.ndarray:
    """Return each row's padded width.

    It depends on that row alone, so that even a layer that reads padding gives the same answer
    in any batch.
    """
    lengths = (np.count_nonzero(inputs[side] != PAD, axis=1) for side in SIDES)
    return get_padded_width(config, np.maximum(*lengths))


def resize_contexts(inputs: Inputs, width: int) -> Inputs:
    """Add or remove padding, so that both sides have `width` columns."""
    sides = {side: np.full((len(inputs[side]), width), PAD, np.int32) for side in SIDES}
    for side, ids in sides.items():
        ids[:, : inputs[side].shape[1]] = inputs[side][:, :width]
    return inputs | sides


def select_rows(inputs: Inputs, rows: np.ndarray) -> Inputs:
    """Return the inputs of the instances with these indices."""
    return {name: values[rows] for name, values in inputs.items()}


def get_input_specs(model: BLSTM, batch_size: int, width: int) -> dict[str, tf.TensorSpec]:
    """Return the shape and type of each of the model's inputs."""
    specs = dict.fromkeys(SIDES, tf.TensorSpec((batch_size, width), tf.int32))
    specs["lemma"] = tf.TensorSpec((batch_size,), tf.int32)
    if model.encoded_size:
        specs["encoded"] = tf.TensorSpec((batch_size, model.encoded_size))
    return specs
