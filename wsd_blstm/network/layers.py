"""The layers of the paper's model, in the order in which it applies them.

A `.keras` file refers to these layers by their class names.
"""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm.network import kernels
from wsd_blstm.network.kernels import noise as noise_kernel
from wsd_blstm.network.kernels import recurrent as recurrent_kernel
from wsd_blstm.text.vocabulary import DROPPED, PAD

# The log probability of a column beyond a lemma's senses. It is negligible in float32, and small
# enough in magnitude that a loss which puts weight on such a column gains only a small constant.
PADDING_LOG_PROBABILITY = -50.0


def create_initializers(scale: float, *weight_names: str) -> dict[str, keras.Initializer]:
    """Return a Keras layer's `NAME_initializer` arguments: Table 1's U(-scale, scale)."""
    # One initializer would draw the same numbers for every weight.
    return {
        f"{name}_initializer": keras.initializers.RandomUniform(-scale, scale)
        for name in weight_names
    }


class Dropword(keras.layers.Layer):
    """In training, replaces words with `<dropped>` (section 3.2).

    Args:
        rate: The probability of replacing a word. Padding is never replaced.
    """

    def __init__(self, rate: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rate = rate
        self.seed_generator = keras.random.SeedGenerator()

    def call(self, words: Tensor, training: bool = False) -> Tensor:
        if not training:
            return words
        with tf.device("CPU"):  # word ids stay on the host, where the update needs them
            draws = keras.random.uniform(tf.shape(words), seed=self.seed_generator)
            is_dropped = (draws < self.rate) & (words != PAD)
            return tf.where(is_dropped, tf.cast(DROPPED, words.dtype), words)


class WordEmbedding(keras.layers.Layer):
    """x = Wx v(w) (section 3.1). Maps word ids (...) to vectors (..., size).

    Args:
        vocabulary_size: The number of rows of the table.
        size: The size of a vector.
        init_stddev: The table starts from N(0, init_stddev).
    """

    def __init__(
        self, vocabulary_size: int, size: int, init_stddev: float = 0.1, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        initializer = keras.initializers.RandomNormal(stddev=init_stddev)
        self.table = self.add_weight((vocabulary_size, size), initializer, name="table")
        # Returns σ. The training loop substitutes a function that does not read the whole table.
        self.sigma: Callable[[], Tensor] = self.compute_sigma

    def call(self, words: Tensor) -> Tensor:
        # `keras.layers.Embedding` would copy the table after every update.
        words = tf.cast(words, tf.int32)
        x = tf.gather(self.table.value, words)
        kernels.record_lookup(x, self.table.value, words)
        return x

    def compute_sigma(self) -> Tensor:
        """Return σ, the standard deviation of each dimension over all words (section 4.1)."""
        return tf.stop_gradient(tf.math.reduce_std(self.table, axis=0))


class NoiseAndDropout(keras.layers.Layer):
    """In training, computes dropout(x + N(0, noise σ)) (Table 1).

    `call` takes x, (..., size), and a function that returns σ, (size,). It is a function so
    that prediction does not compute it.

    Args:
        noise: The standard deviation of the noise, in units of σ.
        rate: The dropout rate.
    """

    def __init__(self, noise: float, rate: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.noise = noise
        self.rate = rate
        self.seed_generator = keras.random.SeedGenerator()

    def call(self, x: Tensor, sigma: Callable[[], Tensor], training: bool = False) -> Tensor:
        if not training:
            return x
        stddev = self.noise * sigma()
        if kernels.should_compile(x):
            seed = self.seed_generator.next()
            return noise_kernel.add_noise_and_dropout(x, stddev, self.rate, seed)
        x += stddev * keras.random.normal(tf.shape(x), seed=self.seed_generator)
        return keras.random.dropout(x, self.rate, seed=self.seed_generator)


class Recurrent(keras.layers.Layer):
    """One direction of the BLSTM (section 2.1): a stack of Keras's LSTMs or GRUs.

    Calling the layer gives the output at each row's last word, and `outputs` gives the output
    at every word. Both skip masked positions, and both use the fast kernel on a CPU.

    Args:
        cell: "lstm" or "gru".
        units: The size of each layer's output.
        layer_count: The number of stacked layers.
        init_scale: The weights start from U(-init_scale, init_scale).
    """

    def __init__(
        self, cell: str, units: int, layer_count: int = 1, init_scale: float = 0.1, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.stack = [self._create_layer(cell, units, init_scale) for _ in range(layer_count)]

    @staticmethod
    def _create_layer(cell: str, units: int, init_scale: float) -> keras.layers.RNN:
        options = create_initializers(init_scale, "kernel", "recurrent", "bias")
        if cell == "gru":
            return keras.layers.GRU(units, return_sequences=True, **options)
        return keras.layers.LSTM(units, return_sequences=True, unit_forget_bias=False, **options)

    def build(self, x_shape: tuple[int | None, ...]) -> None:
        for layer in self.stack:
            layer.build(x_shape)
            x_shape = layer.compute_output_shape(x_shape)

    def call(self, x: Tensor, mask: Tensor) -> Tensor:
        """Map x, (batch, width, size), to (batch, units). A fully masked row gives zeros."""
        if recurrent_kernel.can_replace(self.stack, x):
            return recurrent_kernel.run_stack(self.stack, x, mask, return_sequences=False)
        with tf.device("CPU"):
            word_counts = tf.reduce_sum(tf.cast(mask, tf.int32), axis=1, keepdims=True)
        return self._run_keras_layers(x, mask, word_counts)[:, 0]

    def outputs(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return the top layer's output at every position, for attention or pooling.

        Args:
            x: (batch, width, size) inputs.
            mask: (batch, width) booleans, such as `words != PAD`. A masked position is skipped,
                which saves time, and its output is zero. By default every position is read.

        Returns:
            (batch, width, units) outputs.
        """
        if not self.built:
            self.build(tuple(x.shape))
        with tf.device("CPU"):
            if mask is None:
                mask = tf.ones(tf.shape(x)[:2], tf.bool)
            word_numbers = tf.where(mask, tf.cumsum(tf.cast(mask, tf.int32), axis=1), 0)
        if recurrent_kernel.can_replace(self.stack, x):
            return recurrent_kernel.run_stack(self.stack, x, mask, return_sequences=True)
        return self._run_keras_layers(x, mask, word_numbers)

    def _run_keras_layers(self, x: Tensor, mask: Tensor, word_numbers: Tensor) -> Tensor:
        """Return each row's output after its n-th word, for n in `word_numbers`; zero for n = 0."""
        # cuDNN rejects a mask with gaps or an empty row, and checking one makes the host wait.
        # So the words move to the front of each row, and the layers get no mask.
        with tf.device("CPU"):
            order = tf.argsort(tf.cast(~mask, tf.int32), stable=True)
        x = _gather_positions(x, order)
        for layer in self.stack:
            x = layer(x)
        return _gather_positions(tf.pad(x, [[0, 0], [1, 0], [0, 0]]), word_numbers)

    def compute_mask(self, x: Tensor, mask: Tensor) -> None:
        """Return no mask, because the output has no time axis."""


def _gather_positions(sequences: Tensor, positions: Tensor) -> Tensor:
    """Return `sequences[row, positions[row, column]]`."""
    with tf.device("CPU"):
        shape = tf.shape(positions)
        rows = tf.broadcast_to(tf.range(shape[0])[:, None], shape)
        indices = tf.stack([rows, positions], axis=-1)
    return tf.gather_nd(sequences, indices)


class LemmaSoftmax(keras.layers.Layer):
    """The logits of y(n) = softmax(Way(w) a + bay(w)), for the target's lemma w (section 3.1).

    All lemmas share one table, with a row for each sense. `call` maps a, (batch, size), and
    lemma ids, (batch,), to (batch, max(sense_counts)) logits. Column j is the lemma's j-th sense.
    After a softmax, the columns beyond its senses have the probability exp(-50).

    Args:
        sense_counts: The number of senses of each lemma.
        init_scale: The weights start from U(-init_scale, init_scale), and the biases from 0.
    """

    def __init__(self, sense_counts: Sequence[int], init_scale: float = 0.1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.init_scale = init_scale
        self.counts = np.array(sense_counts, np.int32)
        self.offsets = np.cumsum(self.counts, dtype=np.int32) - self.counts

    def build(self, a_shape: tuple[int, ...]) -> None:
        row_count = int(self.counts.sum())
        initializer = keras.initializers.RandomUniform(-self.init_scale, self.init_scale)
        self.kernel = self.add_weight((row_count, a_shape[-1]), initializer, name="kernel")
        self.bias = self.add_weight((row_count, 1), "zeros", name="bias")

    def call(self, a: Tensor, lemma: Tensor) -> Tensor:
        with tf.device("CPU"):  # the number of senses decides shapes, so the host must know it
            is_sense = self.get_sense_mask(lemma)
            indices = tf.cast(tf.where(is_sense), tf.int32)
            rows, columns = tf.unstack(indices, axis=1)
            senses = tf.gather(tf.gather(self.offsets, tf.cast(lemma, tf.int32)), rows) + columns
        products = tf.gather(self.kernel.value, senses) * tf.gather(a, rows)
        # A product with ones is a sum whose gradient, unlike reduce_sum's, stays on a GPU.
        scores = products @ tf.ones((a.shape[1], 1)) + tf.gather(self.bias.value, senses)
        logits = tf.fill([tf.shape(a)[0], self.counts.max()], tf.float32.min)
        logits = tf.tensor_scatter_nd_update(logits, indices, scores[:, 0])
        padding = tf.reduce_logsumexp(logits, axis=1, keepdims=True) + PADDING_LOG_PROBABILITY
        return tf.where(is_sense, logits, padding)

    def get_sense_mask(self, lemma: Tensor) -> Tensor:
        """Return (batch, max(sense_counts)) booleans: whether a column is a sense of the lemma."""
        with tf.device("CPU"):
            counts = tf.gather(self.counts, tf.cast(lemma, tf.int32))
            return tf.sequence_mask(counts, self.counts.max())

    def smooth_labels(self, targets: Tensor, lemma: Tensor, smoothing: float) -> Tensor:
        """Spread the fraction `smoothing` of each row of `targets` over its lemma's senses."""
        uniform, _ = tf.linalg.normalize(tf.cast(self.get_sense_mask(lemma), tf.float32), 1, axis=1)
        return (1 - smoothing) * tf.cast(targets, tf.float32) + smoothing * uniform
