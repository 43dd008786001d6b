"""The model of Kågebäck & Salomonsson (2016), section 3, and its training step.

Edit it, or subclass it. `layers.py` has the layers, and `optimizer.py` the update rule.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, Self

import keras
import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm.config import Config
from wsd_blstm.network import layers
from wsd_blstm.network.optimizer import RowSparseOptimizer
from wsd_blstm.text.vocabulary import PAD

# The norm to which an encoder's vector is scaled. At BERT's own norm, about 18, training diverges.
ENCODED_NORM = 4.0


@keras.saving.register_keras_serializable("wsd_blstm")
class BLSTM(keras.Model):
    """Two LSTMs that read toward the target word, a linear hidden layer, and a softmax per lemma.

    The input is a dictionary of tensors, as `Pipeline.encode` returns it:

    - `left`, `right`: (batch, width) word ids, from the farthest word to the target's neighbor,
      then padding.
    - `lemma`: (batch,) the target's lemma id.
    - `encoded`: (batch, encoded_size) a pretrained encoder's unit vector, if `encoded_size` > 0.

    The output is (batch, max(sense_counts)) logits. Column j is the j-th sense of the row's lemma.

    A subclass declares its hyperparameters as keyword arguments of its constructor. They are
    recorded in `network_args`, and `get_config` includes them.

    Args:
        config: The hyperparameters, kept as `settings`. The defaults are the paper's.
        vocabulary_size: The number of word ids, including `<pad>` and `<dropped>`.
        sense_counts: The number of senses of each lemma.
        encoded_size: The size of the `encoded` input. The paper has none.
        **kwargs: Arguments of `keras.Model`, such as `name`.

    Example:
        >>> model = BLSTM(Config(), vocabulary_size=1000, sense_counts=[2, 5])
        >>> inputs = {
        ...     "left": tf.constant([[12, 7, 0]]),
        ...     "right": tf.constant([[31, 0, 0]]),
        ...     "lemma": tf.constant([1]),
        ... }
        >>> model(inputs).shape
        TensorShape([1, 5])
    """

    network_args: dict[str, Any]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        model = super().__new__(cls, *args, **kwargs)
        vars(model)["network_args"] = kwargs  # Keras forbids `setattr` before `__init__`
        return model

    def __init__(
        self,
        config: Config,
        vocabulary_size: int,
        sense_counts: Sequence[int],
        encoded_size: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.encoded_size = encoded_size
        scale = config.init_scale

        # Saved models refer to the weights by these attribute names.
        self.dropword = layers.Dropword(config.dropword)
        self.embedding = layers.WordEmbedding(
            vocabulary_size, config.vector_size, config.embedding_init_stddev
        )
        self.noise = layers.NoiseAndDropout(config.input_noise, config.embedding_dropout)
        self.left = layers.Recurrent(config.cell, config.lstm_units, config.layers, scale)
        self.right = layers.Recurrent(config.cell, config.lstm_units, config.layers, scale)
        self.lstm_dropout = keras.layers.Dropout(config.lstm_dropout)
        self.hidden = keras.layers.Dense(
            config.hidden_units, **layers.create_initializers(scale, "kernel", "bias")
        )
        self.hidden_dropout = keras.layers.Dropout(config.hidden_dropout)
        self.softmax = layers.LemmaSoftmax(sense_counts, scale)

    def call(self, inputs: Mapping[str, Tensor], training: bool = False) -> Tensor:
        """Compute Figure 1, from the bottom up. Keras passes `training` on to every layer."""
        h_left = self.encode_context(self.left, inputs["left"])  # hL(n-1)
        h_right = self.encode_context(self.right, inputs["right"])  # hR(n+1)
        h = keras.ops.concatenate([h_left, h_right], axis=1)
        if self.encoded_size:
            h = keras.ops.concatenate([h, ENCODED_NORM * inputs["encoded"]], axis=1)
        a = self.hidden(self.lstm_dropout(h))  # a = Wha [hL; hR] + bha
        return self.softmax(self.hidden_dropout(a), inputs["lemma"])  # Way(w) a + bay(w)

    def encode_context(self, lstm: layers.Recurrent, words: Tensor) -> Tensor:
        """Read one side's (batch, width) word ids, and return the last output, (batch, units)."""
        return lstm(self.embed(words), mask=words != PAD)

    def embed(self, words: Tensor) -> Tensor:
        """Map (batch, width) word ids to an LSTM's input, (batch, width, embedding_size)."""
        words = self.dropword(words)  # section 3.2
        x = self.embedding(words)  # x = Wx v(w)
        return self.noise(x, sigma=self.embedding.sigma)  # N(0, 0.2 σi), then dropout

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> Tensor:
        """Return the mean cross entropy of section 3.1, plus any regularization losses.

        A loss that was passed to `compile` replaces the cross entropy. Label smoothing, whether
        that loss's or `settings.label_smoothing`, is spread over each lemma's own senses.

        Args:
            x: The model's inputs.
            y: (batch, max(sense_counts)) gold distributions.
            y_pred: The model's logits.
            sample_weight: (batch,) weights of the instances, or None.
            training: Whether this is a training step.
        """
        loss = self.loss or keras.losses.CategoricalCrossentropy(
            from_logits=True, label_smoothing=self.settings.label_smoothing
        )
        if not hasattr(loss, "label_smoothing"):
            return super().compute_loss(x, y, y_pred, sample_weight, training)
        if loss.label_smoothing:
            y = self.softmax.smooth_labels(y, x["lemma"], loss.label_smoothing)
            loss = loss.from_config(loss.get_config() | {"label_smoothing": 0})
        return loss(y, y_pred, sample_weight) + sum(map(tf.reduce_sum, self.losses))

    def train_step(self, data: tuple[Any, ...]) -> dict[str, Tensor]:
        """Update the weights on one batch of `(inputs, targets)`, and return the metrics."""
        inputs, targets, sample_weight = keras.utils.unpack_x_y_sample_weight(data)
        with tf.GradientTape() as tape:
            logits = self(inputs, training=True)
            loss = self.compute_loss(inputs, targets, logits, sample_weight)
            scaled_loss = self.optimizer.scale_loss(loss)  # for mixed precision
        gradients = tape.gradient(scaled_loss, self.trainable_weights)
        if not isinstance(self.optimizer, RowSparseOptimizer):
            # Keras's optimizers would treat each occurrence of a word as a separate row.
            gradients = [None if g is None else tf.convert_to_tensor(g) for g in gradients]
        self.optimizer.apply(gradients, self.trainable_weights)
        self.metrics[0].update_state(loss)  # Keras's running mean of the loss
        return self.compute_metrics(inputs, targets, logits, sample_weight)

    def get_config(self) -> dict[str, Any]:
        """Return the constructor's arguments, for a `.keras` file."""
        return self.network_args | {
            "config": dataclasses.asdict(self.settings),
            "words": self.embedding.table.shape[0],  # `vocabulary_size`
            "sense_counts": self.softmax.counts.tolist(),
            "encoded_size": self.encoded_size,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Construct a model from the result of `get_config`."""
        arguments = dict(config)
        return cls(
            Config(**arguments.pop("config")),
            arguments.pop("words"),
            arguments.pop("sense_counts"),
            arguments.pop("encoded_size"),
            **arguments,
        )
