"""The step that a GPU would run, placed by TensorFlow's own list of kernels. It needs no GPU."""

import keras
import pytest
import tensorflow as tf
from tensorflow.python.framework import kernels

from experiments.bench.networks import Attention
from tests.network.models import WIDTH, create_model
from wsd_blstm import device
from wsd_blstm.network.trainer import Trainer

pytestmark = pytest.mark.skipif(not tf.test.is_built_with_cuda(), reason="no GPU kernels listed")


def find_gpu_kernel(op):
    reads_seed = op.type == "ReadVariableOp" and op.outputs[0].shape == [2]
    if "CPU" in op.device or reads_seed:  # a read runs where its variable is
        return None
    for kernel in kernels.get_registered_kernels_for_op(op.type).kernel:
        allowed = {rule.name: rule.allowed_values.list.type for rule in kernel.constraint}
        fits = all(op.node_def.attr[n].type in types for n, types in allowed.items() if types)
        if kernel.device_type in ("GPU", "DEFAULT") and fits:
            return kernel
    return None


def list_host_flags(op, arguments):
    """For each of an op's input or output tensors, whether it is in the host's memory."""
    kernel = find_gpu_kernel(op)
    attributes = op.node_def.attr
    return [
        kernel is None or argument.name in kernel.host_memory_arg
        for argument in arguments
        for _ in range(attributes[argument.number_attr].i if argument.number_attr else 1)
    ]


def find_copies_to_host(graph):
    """The tensors that the host would have to wait for."""
    for op in graph.get_operations():
        for tensor, is_needed_on_host in zip(
            op.inputs, list_host_flags(op, op.op_def.input_arg), strict=True
        ):
            source = tensor.op
            is_input = source.type in ("Const", "Placeholder")
            is_on_host = (
                is_input or list_host_flags(source, source.op_def.output_arg)[tensor.value_index]
            )
            if is_needed_on_host and not is_on_host:
                yield f"{tensor.name} -> {op.name}"


@pytest.mark.parametrize(
    "options", [{"label_smoothing": 0.1}, {"cell": "gru", "layers": 2}, {"cls": Attention}], ids=str
)
def test_cudnn_reads_the_contexts_and_the_host_never_waits(options, monkeypatch):
    monkeypatch.setattr(device, "is_on_gpu", lambda: True)
    model = create_model(**options)
    monkeypatch.setattr(tf.config, "list_logical_devices", lambda _: ["GPU"])  # Keras asks this
    graph = Trainer(model, 30, WIDTH).graph.graph
    op_types = [op.type for op in graph.get_operations()]
    assert (
        sum(op_type in ("CudnnRNN", "CudnnRNNV3") for op_type in op_types)
        == 2 * model.settings.layers
    )
    assert not {"While", "If", "StatelessIf", "Assert", "StatefulPartitionedCall"} & set(op_types)
    assert list(find_copies_to_host(graph)) == []


def test_a_copy_to_the_host_is_detected():
    def read_shape(x):
        return keras.ops.zeros(tf.cast(tf.reduce_sum(x)[None], tf.int32))

    assert list(
        find_copies_to_host(tf.function(read_shape).get_concrete_function(tf.ones(3)).graph)
    )
