"""Faster ways to compute single layers on a CPU. The model does not know whether one ran."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm import device

try:
    from tensorflow.compiler.tf2xla.python import xla
except ImportError:  # The module is private. Without it, Keras's layers run.
    xla = None

# For an input with fewer values, compiling takes longer than it saves.
MIN_COMPILED_SIZE = 200_000

# While a graph is traced for prediction: the table and the ids of each embedding lookup, by the
# `ref()` of its result. Otherwise None.
prediction_lookups: ContextVar[dict[Any, Any] | None] = ContextVar("lookups", default=None)


def is_supported(x: Tensor) -> bool:
    """Return whether `x` is a float32 tensor of fixed shape in a graph that runs on a CPU."""
    is_fixed = not tf.executing_eagerly() and x.shape.is_fully_defined()
    return is_fixed and x.dtype == tf.float32 and not device.is_on_gpu()


def should_compile(x: Tensor) -> bool:
    """Return whether `x` is supported, and large enough to repay the compilation."""
    return is_supported(x) and x.shape.num_elements() >= MIN_COMPILED_SIZE


@contextmanager
def trace_for_prediction() -> Iterator[None]:
    """Tell the kernels that no gradient will be taken of the graph that is traced in this block."""
    token = prediction_lookups.set({})
    try:
        yield
    finally:
        prediction_lookups.reset(token)


def record_lookup(x: Tensor, table: tf.Variable, ids: Tensor) -> None:
    """Note that `x` is `table[ids]`, so that prediction can process each distinct id once."""
    if (lookups := prediction_lookups.get()) is not None:
        lookups[x.ref()] = table, ids


def sum_segments(values: Tensor, segment_ids: Tensor, count: Tensor) -> Tensor:
    """Compute `tf.math.unsorted_segment_sum`, whose own CPU kernel is not vectorized."""
    if should_compile(values):
        return _sum_segments(values, segment_ids)[:count]
    return tf.math.unsorted_segment_sum(values, segment_ids, count)


@tf.function(jit_compile=True, autograph=False)
def _sum_segments(values: Tensor, segment_ids: Tensor) -> Tensor:
    return tf.math.unsorted_segment_sum(values, segment_ids, values.shape[0])
