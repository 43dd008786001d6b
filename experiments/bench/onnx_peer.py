"""BERT in ONNX Runtime, with its fused attention and its int8 matrix product.

`quantize_dynamic` gives wrong vectors for two reasons, which this graph avoids. On AVX2 without
VNNI, its kernel saturates with 8-bit weights, so these have 7 bits. And it quantizes all tokens
with one scale, which outliers dominate, so each token is normalized first.
"""

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from wsd_blstm.pretrained.encoder.transformer import Transformer

MAX_WEIGHT = 63
_CONTRIB_OPERATORS = ("DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention")


class OnnxRuntime:
    """Replaces an encoder's `LiteRuntime`, with the same batches and numbers of threads."""

    def __init__(self, runtime: Any) -> None:
        self.transformer = runtime.transformer
        self.worker_count = runtime.worker_count
        self.batch_subword_count = runtime.batch_subword_count
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = runtime.thread_count
        self._session = onnxruntime.InferenceSession(_build_model(self.transformer), options)

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"input": self.transformer.embed_ids(ids)[0]})[0]


def _build_model(transformer: Transformer) -> bytes:
    """Return the equivalent of `transformer.run_layers` as a serialized ONNX model."""
    architecture = transformer.architecture
    read_array = transformer.weights.read_array
    nodes: list[Any] = []

    def add_node(operator: str, *inputs: Any, **options: Any) -> str:
        """Return the output's name. Each input is a name, or an array for a constant."""
        names = [
            value
            if isinstance(value, str)
            else add_node("Constant", value=numpy_helper.from_array(value))
            for value in inputs
        ]
        name = f"node{len(nodes)}"
        domain = "com.microsoft" if operator in _CONTRIB_OPERATORS else ""
        nodes.append(helper.make_node(operator, names, [name], domain=domain, **options))
        return name

    def apply_dense(name: str, x: str) -> str:
        weight = read_array(f"{name}.weight", None, None)
        scales = abs(weight).max(axis=1) / MAX_WEIGHT
        quantized = np.rint(weight.T / scales).astype(np.int8)
        token_scales = add_node("ReduceMax", add_node("Abs", x), axes=[2])
        inputs = add_node("Div", x, token_scales), quantized, scales
        product = add_node("Mul", add_node("DynamicQuantizeMatMul", *inputs), token_scales)
        return add_node("Add", product, read_array(f"{name}.bias", None))

    def apply_layer_norm(name: str, *terms: str) -> str:
        parameters = [read_array(f"{name}.LayerNorm.{kind}", None) for kind in ("weight", "bias")]
        x = add_node("Sum", *terms)
        return add_node("LayerNormalization", x, *parameters, epsilon=architecture.epsilon)

    x = apply_layer_norm("embeddings", "input")
    outputs = []
    for index in range(architecture.layer_count):
        name = f"layer.{index}.attention"
        projections = [apply_dense(f"{name}.self.{role}", x) for role in ("query", "key", "value")]
        attended = add_node("MultiHeadAttention", *projections, num_heads=architecture.head_count)
        x = apply_layer_norm(f"{name}.output", apply_dense(f"{name}.output.dense", attended), x)
        name = f"layer.{index}"
        inner = add_node("Gelu", apply_dense(f"{name}.intermediate.dense", x))
        x = apply_layer_norm(f"{name}.output", apply_dense(f"{name}.output.dense", inner), x)
        outputs.append(x)
    mean = add_node("Mean", *outputs[-transformer.output_layer_count :])
    ends = [
        [helper.make_tensor_value_info(end, TensorProto.FLOAT, None)] for end in ("input", mean)
    ]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "bert", *ends)
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
