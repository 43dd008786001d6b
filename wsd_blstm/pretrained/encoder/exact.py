"""Run a transformer in float32 with TensorFlow: on a GPU, or with `quantized=False`."""

from functools import partial

import numpy as np

from wsd_blstm.device import is_on_gpu, start_tensorflow
from wsd_blstm.pretrained.encoder.transformer import Tensor, Transformer

tf = start_tensorflow()

_ACTIVATIONS = {
    "gelu": tf.nn.gelu,
    "gelu_tanh": partial(tf.nn.gelu, approximate=True),
    "relu": tf.nn.relu,
    "silu": tf.nn.silu,
}


class ExactRuntime:
    """An encoder's `Runtime` that traces the forward pass once, for any batch size and length."""

    worker_count = 2  # on two cores, each TensorFlow operation has one thread

    def __init__(self, transformer: Transformer) -> None:
        self.transformer = transformer
        self.batch_subword_count = 16_384 if is_on_gpu() else 1024
        shapes: list[tuple] = [(None, None, transformer.architecture.hidden_size)]
        if transformer.has_attention_bias:
            shapes.append((transformer.architecture.head_count, None, None))
        function = tf.function(partial(transformer.run_layers, TensorFlowOps()), autograph=False)
        self._run_layers = function.get_concrete_function(*map(tf.TensorSpec, shapes))

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        return self._run_layers(*map(tf.constant, self.transformer.embed_ids(ids))).numpy()


class TensorFlowOps:
    """The transformer's `Ops` in TensorFlow."""

    multiply_matrices = staticmethod(tf.matmul)
    apply_softmax = staticmethod(tf.nn.softmax)
    apply_rsqrt = staticmethod(tf.math.rsqrt)
    split_tensor = staticmethod(tf.split)
    reduce_mean = staticmethod(partial(tf.reduce_mean, axis=2, keepdims=True))
    concatenate_tensors = staticmethod(partial(tf.concat, axis=2))

    def apply_linear(self, x: Tensor, weight: np.ndarray, bias: np.ndarray) -> Tensor:
        with tf.init_scope():  # keeps the weights out of the graph, which TensorFlow copies
            kernel = tf.identity(weight.T)
        return tf.nn.bias_add(tf.tensordot(x, kernel, 1), bias)

    def apply_activation(self, x: Tensor, activation: str) -> Tensor:
        return _ACTIVATIONS[activation](x)
