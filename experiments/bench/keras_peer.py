"""The paper's training step in stock Keras layers. It reads padding as words, which is faster."""

from typing import Any

import numpy as np

from wsd_blstm import Config
from wsd_blstm.device import start_tensorflow
from wsd_blstm.text.vocabulary import DROPPED, PAD, Inputs

tf = start_tensorflow()


def create_step(config: Config, vocabulary_size: int, sense_counts: Any, attention: bool) -> Any:
    """Return a function that trains on one batch, and returns its metrics."""
    layers = tf.keras.layers
    embedding = layers.Embedding(vocabulary_size, config.vector_size)
    lstms = {
        side: layers.LSTM(config.lstm_units, return_sequences=attention)
        for side in ("left", "right")
    }
    scorer = layers.Dense(1, use_bias=False)
    hidden = layers.Dense(config.hidden_units)
    softmax_shape = max(sense_counts), config.hidden_units + 1
    softmax = layers.Embedding(len(sense_counts), int(np.prod(softmax_shape)))
    embedding.build()
    optimizer = tf.keras.optimizers.SGD(0.1, config.momentum, global_clipnorm=config.clip_norm)

    def encode_context(ids: Any, lstm: Any, sigma: Any) -> Any:
        x = embedding(tf.where(tf.random.uniform(ids.shape) < config.dropword, DROPPED, ids))
        x += tf.random.normal(x.shape) * (config.input_noise * sigma)
        h = lstm(tf.nn.dropout(x, config.embedding_dropout))
        if attention:
            weights = tf.nn.softmax(tf.where(ids != PAD, scorer(h)[:, :, 0], -1e9))
            return tf.einsum("bt,btu->bu", weights, h)
        return h

    @tf.function(autograph=False)
    def run_step(inputs: Inputs, targets: np.ndarray) -> dict[str, Any]:
        sigma = tf.math.reduce_std(embedding.embeddings, axis=0)
        with tf.GradientTape() as tape:
            h = tf.concat([encode_context(inputs[s], lstms[s], sigma) for s in lstms], axis=1)
            a = tf.nn.dropout(hidden(tf.nn.dropout(h, config.lstm_dropout)), config.hidden_dropout)
            senses = tf.reshape(softmax(inputs["lemma"]), [-1, *softmax_shape])
            logits = tf.linalg.matvec(senses[..., :-1], a) + senses[..., -1]
            loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets, logits))
        parts = embedding, *lstms.values(), scorer, hidden, softmax
        weights = [weight for layer in parts for weight in layer.weights]
        optimizer.apply(tape.gradient(loss, weights), weights)
        return {"loss": loss}

    return run_step
