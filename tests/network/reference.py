"""Two independent implementations of the paper's model: in NumPy, and in stock Keras layers."""

import keras
import numpy as np
import tensorflow as tf
from scipy.special import expit, softmax

WEIGHT_NAMES = ("kernel", "recurrent_kernel", "bias")


def compute_numpy_probabilities(weights, counts, left, right, lemma):
    """Section 3.1 for one instance; `left` and `right` are lists of ids without padding."""
    weights = {name: value.astype(np.float64) for name, value in weights.items()}

    def run_lstm(ids, side):
        kernel, recurrent, bias = (weights[f"{side}.stack.0.cell.{name}"] for name in WEIGHT_NAMES)
        h = c = np.zeros(len(recurrent))
        for word in ids:
            z = weights["embedding.table"][word] @ kernel + h @ recurrent + bias
            i, f, g, o = np.split(z, 4)
            c = expit(f) * c + expit(i) * np.tanh(g)
            h = expit(o) * np.tanh(c)
        return h

    h = np.concatenate([run_lstm(left, "left"), run_lstm(right, "right")])
    a = h @ weights["hidden.kernel"] + weights["hidden.bias"]
    senses = slice(sum(counts[:lemma]), sum(counts[: lemma + 1]))
    return softmax(weights["softmax.kernel"][senses] @ a + weights["softmax.bias"][senses, 0])


def compute_keras_gradients(weights, counts, inputs, targets):
    """The mean cross entropy and its dense gradients, through `keras.layers.LSTM` and autodiff."""
    variables = {name: tf.Variable(value) for name, value in weights.items()}
    size = weights["embedding.table"].shape[1]
    with tf.GradientTape() as tape:
        states = []
        for side in ("left", "right"):
            cell_weights = [variables[f"{side}.stack.0.cell.{name}"] for name in WEIGHT_NAMES]
            lstm = keras.layers.LSTM(cell_weights[1].shape[0], use_cudnn=False)
            lstm.build((None, None, size))
            x = (
                tf.one_hot(inputs[side], len(weights["embedding.table"]))
                @ variables["embedding.table"]
            )
            state, _ = lstm.stateless_call(
                cell_weights, lstm.non_trainable_variables, x, mask=tf.constant(inputs[side] != 0)
            )
            states.append(state)
        a = tf.concat(states, 1) @ variables["hidden.kernel"] + variables["hidden.bias"]
        all_logits = a @ tf.transpose(variables["softmax.kernel"]) + variables["softmax.bias"][:, 0]
        losses = []
        for row, lemma in enumerate(inputs["lemma"]):
            logits = all_logits[row, sum(counts[:lemma]) : sum(counts[: lemma + 1])]
            losses.append(
                tf.nn.softmax_cross_entropy_with_logits(targets[row, : counts[lemma]], logits)
            )
        loss = tf.reduce_mean(losses)
    gradients = tape.gradient(loss, variables)
    return float(loss), {name: gradient.numpy() for name, gradient in gradients.items()}
