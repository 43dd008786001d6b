"""The forward pass of BERT and related encoders, written once for every runtime."""

from typing import Any

import numpy as np

from wsd_blstm.pretrained.encoder.files import EncoderFiles
from wsd_blstm.pretrained.encoder.weights import Weights

Tensor = Any
"""A runtime's tensor of rank 3, which has `shape` and the operators +, - and *."""

Ops = Any
"""A runtime's implementation of these operations. All but `split_tensor` act on the last axis.

    apply_linear(x, weight, bias)             x @ weight.T + bias, for NumPy parameters
    apply_activation(x, activation)           see `Architecture.activation`
    apply_softmax(x), apply_rsqrt(x)
    multiply_matrices(a, b, transpose_b=False)
    reduce_mean(x)                            keeps the axis
    split_tensor(x, count, axis), concatenate_tensors(tensors)
"""


class Transformer:
    """A checkpoint's forward pass: `embed_ids` in NumPy, then `run_layers` in a runtime.

    Args:
        files: The checkpoint.
        output_layer_count: The number of final layers whose outputs are averaged.
    """

    def __init__(self, files: EncoderFiles, output_layer_count: int) -> None:
        self.architecture = files.architecture
        self.output_layer_count = output_layer_count
        self.has_attention_bias = self.architecture.model_type == "mpnet"
        self.weights = Weights(files.directory / "model.safetensors")
        read_array = self.weights.read_array
        self._embed_words = self.weights.open_table("embeddings.word_embeddings.weight", files.size)
        positions = read_array("embeddings.position_embeddings.weight", None, files.size)
        self.position_embeddings = positions[self.architecture.first_position :]
        if self.architecture.has_token_types:
            token_types = read_array("embeddings.token_type_embeddings.weight", None, files.size)
            self.position_embeddings = self.position_embeddings + token_types[0]

    def embed_ids(self, ids: np.ndarray) -> list[np.ndarray]:
        """Return the inputs of `run_layers` for subword ids (batch, length)."""
        length = ids.shape[1]
        inputs = [self._embed_words(ids) + self.position_embeddings[:length]]
        if self.has_attention_bias:
            head_count = self.architecture.head_count
            table = self.weights.read_array("relative_attention_bias.weight", 32, head_count)
            inputs.append(table.T.take(_bucket_distances(length), axis=1))
        return inputs

    def run_layers(self, ops: Ops, x: Tensor, attention_bias: Tensor = None) -> Tensor:
        """Return the mean of the final layers' outputs, as (batch, length, size).

        Args:
            ops: The runtime's operations.
            x: (batch, length, size) embeddings, without padding.
            attention_bias: (heads, length, length), for MPNet only.
        """
        size = self.architecture.hidden_size
        head_count = self.architecture.head_count
        read_array = self.weights.read_array
        if self.has_attention_bias:
            head_biases = ops.split_tensor(attention_bias, head_count, 0)

        def read_linear(name: str, *shape: int | None) -> tuple[np.ndarray, np.ndarray]:
            weight = read_array(f"{name}.weight", *shape)
            return weight, read_array(f"{name}.bias", len(weight))

        def apply_dense(name: str, x: Tensor, output_size: int | None = size) -> Tensor:
            return ops.apply_linear(x, *read_linear(f"{name}.dense", output_size, x.shape[-1]))

        def apply_layer_norm(name: str, x: Tensor) -> Tensor:
            gain, bias = read_linear(f"{name}.LayerNorm", size)
            x = x - ops.reduce_mean(x)
            variance = ops.reduce_mean(x * x)
            return x * ops.apply_rsqrt(variance + self.architecture.epsilon) * gain + bias

        def apply_attention(name: str, x: Tensor) -> Tensor:
            # One linear layer computes all three projections, with 1/√d folded into the query's.
            layers = [
                read_linear(f"{name}.{role}", size, size) for role in ("query", "key", "value")
            ]
            scale = (size // head_count) ** -0.5
            fused = [np.concatenate([q * scale, k, v]) for q, k, v in zip(*layers, strict=True)]
            projections = ops.split_tensor(ops.apply_linear(x, *fused), 3 * head_count, 2)
            heads = []
            for head in range(head_count):
                query, key, value = projections[head::head_count]
                scores = ops.multiply_matrices(query, key, transpose_b=True)
                if self.has_attention_bias:
                    scores = scores + head_biases[head]
                heads.append(ops.multiply_matrices(ops.apply_softmax(scores), value))
            return ops.concatenate_tensors(heads)

        x = apply_layer_norm("embeddings", x)
        outputs = []
        for index in range(self.architecture.layer_count):
            layer = f"layer.{index}"
            attended = apply_attention(f"{layer}.attention.self", x)
            x = x + apply_dense(f"{layer}.attention.output", attended)
            x = apply_layer_norm(f"{layer}.attention.output", x)
            inner = apply_dense(f"{layer}.intermediate", x, output_size=None)
            inner = ops.apply_activation(inner, self.architecture.activation)
            x = apply_layer_norm(f"{layer}.output", x + apply_dense(f"{layer}.output", inner))
            outputs.append(x)
        outputs = outputs[-self.output_layer_count :]
        return sum(outputs[1:], outputs[0]) * (1 / len(outputs))


def _bucket_distances(length: int) -> np.ndarray:
    """Return MPNet's relative position bucket for each (query, key).

    Each direction has 16 buckets: one for each distance below 8, then widths that grow by √2.
    """
    offsets = np.arange(length) - np.arange(length)[:, None]
    edges = [*range(1, 8), *(8 * 2 ** (np.arange(8) / 2))]
    return np.searchsorted(edges, np.abs(offsets), side="right") + np.where(offsets > 0, 16, 0)
