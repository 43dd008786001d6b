"""Reference implementation: one text's forward pass in float64, from the checkpoint's names."""

import math

import numpy as np
from scipy import special

from tests.pretrained.encoder.tiny_bert import HEAD_COUNT, LAYER_COUNT, SIZE, list_layer_modules

ACTIVATIONS = {
    "gelu": lambda x: x * (1 + special.erf(x / 2**0.5)) / 2,
    "gelu_new": lambda x: x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2,
    "relu": lambda x: x * (x > 0),
    "silu": lambda x: x / (1 + np.exp(-x)),
}


def get_bucket(offset):
    distance = abs(offset)
    if distance >= 8:
        distance = min(15, 8 + int(math.log2(distance / 8) / math.log2(128 / 8) * 8))
    return distance + (16 if offset > 0 else 0)


def run_numpy_bert(
    weights, ids, model_type="bert", activation="gelu", epsilon=1e-12, first_position=0
):
    """Return every layer's output, as (layers, tokens, size)."""

    def apply_dense(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def apply_norm(name, x):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + epsilon)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    positions = range(len(ids))
    x = weights["embeddings.word_embeddings.weight"][ids].astype(np.float64)
    x += weights["embeddings.position_embeddings.weight"][np.add(positions, first_position)]
    x += weights.get("embeddings.token_type_embeddings.weight", [0])[0]
    x = apply_norm("embeddings.LayerNorm", x)
    bias = 0
    outputs = []
    if model_type == "mpnet":
        buckets = np.array([[get_bucket(key - query) for key in positions] for query in positions])
        bias = weights["encoder.relative_attention_bias.weight"][buckets]
    for layer in range(LAYER_COUNT):
        *projections, projection, first_norm, up, down, second_norm = list_layer_modules(
            model_type, layer
        )
        query, key, value = (
            apply_dense(name, x).reshape(len(x), HEAD_COUNT, -1) for name in projections
        )
        scores = np.einsum("qhd,khd->qkh", query, key) / (SIZE / HEAD_COUNT) ** 0.5 + bias
        attended = np.einsum("qkh,khd->qhd", special.softmax(scores, axis=1), value)
        x = apply_norm(first_norm, x + apply_dense(projection, attended.reshape(x.shape)))
        x = apply_norm(
            second_norm, x + apply_dense(down, ACTIVATIONS[activation](apply_dense(up, x)))
        )
        outputs.append(x)
    return np.array(outputs)
