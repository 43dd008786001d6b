"""Convert a transformer to a LiteRT model with int8 weights.

The forward pass is traced once in NumPy on a calibration text, and each operation is recorded as a
LiteRT operator. This needs no TensorFlow, and gives the quantizer each linear layer's inputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from scipy import special

from wsd_blstm.pretrained.encoder.quantization import quantize_linear
from wsd_blstm.pretrained.encoder.transformer import Transformer


def convert_to_litert(transformer: Transformer, calibration_ids: np.ndarray) -> bytes:
    """Return a serialized model that accepts any batch size and length.

    Args:
        transformer: The model to convert.
        calibration_ids: (batch, length) subword ids of ordinary text.
    """
    graph = Graph()
    inputs = list(map(graph.add_tensor, transformer.embed_ids(calibration_ids)))
    output = transformer.run_layers(graph, *inputs)
    subgraph = schema.SubGraphT(graph.tensors, _list_ids(inputs), [output.id], graph.operators)
    # The first field is a deprecated int8 copy of the code.
    codes = [schema.OperatorCodeT(min(code, 127), builtinCode=code) for code in graph.codes]
    model = schema.ModelT(3, codes, [subgraph], buffers=graph.buffers)
    # Preallocate, because growing the builder copies it.
    builder = flatbuffers.Builder(sum(len(buffer.data) for buffer in graph.buffers[1:]) + 2**22)
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return builder.Output()


@dataclass
class Tensor:
    """A tensor of a `Graph`, with its `value` on the calibration text."""

    graph: Graph
    id: int
    value: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    def _apply_binary(self, name: str, function: np.ufunc, other: Any) -> Tensor:
        if not isinstance(other, Tensor):
            other = self.graph.add_constant(np.array(other, np.float32))
        options = getattr(schema, f"{name.title()}OptionsT")()
        result = function(self.value, other.value)
        return self.graph.add_operator(name, [self, other], [result], options)[0]

    __add__ = partialmethod(_apply_binary, "ADD", np.add)
    __sub__ = partialmethod(_apply_binary, "SUB", np.subtract)
    __mul__ = partialmethod(_apply_binary, "MUL", np.multiply)


class Graph:
    """The transformer's `Ops`, which record a LiteRT graph while they compute in NumPy."""

    def __init__(self) -> None:
        self.tensors: list[Any] = []
        self.buffers: list[Any] = [schema.BufferT()]  # computed tensors share this empty buffer
        self.operators: list[Any] = []
        self.codes: dict[int, int] = {}  # builtin operator code -> its index in the model

    def apply_linear(self, x: Tensor, weight: np.ndarray, bias: np.ndarray) -> Tensor:
        layer = quantize_linear(weight, bias, x.value.reshape(-1, x.shape[-1]))
        kernel = self.add_constant(layer.weight)
        self.tensors[kernel.id].quantization = schema.QuantizationParametersT(
            scale=layer.output_scales, zeroPoint=np.zeros(len(weight), np.int64)
        )
        inputs = [x * layer.input_scales, kernel, self.add_constant(layer.bias)]
        options = schema.FullyConnectedOptionsT(keepNumDims=True, asymmetricQuantizeInputs=True)
        return self.add_operator("FULLY_CONNECTED", inputs, [x.value @ weight.T + bias], options)[0]

    def multiply_matrices(self, a: Tensor, b: Tensor, transpose_b: bool = False) -> Tensor:
        result = a.value @ (b.value.mT if transpose_b else b.value)
        options = schema.BatchMatMulOptionsT(adjY=transpose_b)
        return self.add_operator("BATCH_MATMUL", [a, b], [result], options)[0]

    def apply_activation(self, x: Tensor, activation: str) -> Tensor:
        if activation == "relu":
            return self.add_operator("RELU", [x], [x.value.clip(0)])[0]
        if activation == "silu":
            return x * self.add_operator("LOGISTIC", [x], [special.expit(x.value)])[0]
        options = schema.GeluOptionsT(approximate=activation == "gelu_tanh")
        # The exact GELU is close enough to calibrate either variant.
        return self.add_operator("GELU", [x], [x.value * special.ndtr(x.value)], options)[0]

    def apply_softmax(self, x: Tensor) -> Tensor:
        result = special.softmax(x.value, axis=2)
        return self.add_operator("SOFTMAX", [x], [result], schema.SoftmaxOptionsT(beta=1.0))[0]

    def apply_rsqrt(self, x: Tensor) -> Tensor:
        return self.add_operator("RSQRT", [x], [x.value**-0.5])[0]

    def reduce_mean(self, x: Tensor) -> Tensor:
        inputs = [x, self.add_constant(np.array([2], np.int32))]
        result = x.value.mean(axis=2, keepdims=True)
        return self.add_operator("MEAN", inputs, [result], schema.ReducerOptionsT(keepDims=True))[0]

    def split_tensor(self, x: Tensor, count: int, axis: int) -> list[Tensor]:
        inputs = [self.add_constant(np.array(axis, np.int32)), x]
        results = np.split(x.value, count, axis)
        return self.add_operator("SPLIT", inputs, results, schema.SplitOptionsT(count))

    def concatenate_tensors(self, tensors: Sequence[Tensor]) -> Tensor:
        result = np.concatenate([tensor.value for tensor in tensors], axis=2)
        options = schema.ConcatenationOptionsT(axis=2)
        return self.add_operator("CONCATENATION", tensors, [result], options)[0]

    def add_tensor(self, value: np.ndarray, buffer: int = 0) -> Tensor:
        """Record a tensor with the shape and type of `value`."""
        dtype = getattr(schema.TensorType, value.dtype.name.upper())
        self.tensors.append(schema.TensorT(shape=list(value.shape), type=dtype, buffer=buffer))
        return Tensor(self, len(self.tensors) - 1, value)

    def add_constant(self, value: np.ndarray) -> Tensor:
        """Record a tensor whose value is stored in the model."""
        self.buffers.append(schema.BufferT(data=value.ravel().view(np.uint8)))
        return self.add_tensor(value, len(self.buffers) - 1)

    def add_operator(
        self, name: str, inputs: Sequence[Tensor], results: list[np.ndarray], options: Any = None
    ) -> list[Tensor]:
        """Record the builtin operator `name`, and return a tensor for each of its `results`."""
        outputs = list(map(self.add_tensor, results))
        code_index = self.codes.setdefault(getattr(schema.BuiltinOperator, name), len(self.codes))
        operator = schema.OperatorT(code_index, _list_ids(inputs), _list_ids(outputs))
        if options:
            options_type = type(options).__name__.removesuffix("T")
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, options_type)
            operator.builtinOptions = options
        self.operators.append(operator)
        return outputs


def _list_ids(tensors: Sequence[Tensor]) -> list[int]:
    return [tensor.id for tensor in tensors]
