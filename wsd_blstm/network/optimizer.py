"""The paper's update rule (section 4.1): SGD with momentum, and a decaying learning rate."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import keras
import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm import device
from wsd_blstm.config import Config
from wsd_blstm.network import kernels

ADAM_BETA_1 = 0.9
ADAM_BETA_2 = 0.999
ADAM_EPSILON = 1e-8


def create_optimizer(config: Config) -> keras.Optimizer:
    """Return `config.optimizer`: row-sparse for "sgd" and "adam", and otherwise Keras's own."""
    options = {"learning_rate": config.learning_rate, "global_clipnorm": config.clip_norm}
    if config.weight_decay is not None:
        options["weight_decay"] = config.weight_decay
    if config.optimizer in ("sgd", "adam"):
        return RowSparseOptimizer(config.optimizer, config.momentum, **options)
    return keras.optimizers.get({"class_name": config.optimizer, "config": options})


def compute_learning_rate(config: Config, step: Tensor) -> Tensor:
    """Return the rate after `step` updates. The paper's is max(0.05, 2 × 0.96^(step / 60))."""
    decay = config.learning_rate_decay ** (tf.cast(step, tf.float32) / config.decay_steps)
    floor = min(config.min_learning_rate, config.learning_rate)
    return tf.maximum(config.learning_rate * decay, floor)


class _Gradient(NamedTuple):
    values: Tensor
    rows: Tensor | None = None  # if set, `values` has only these rows of the weight
    is_used: Tensor | None = None  # if set, only the rows where it is true may change


@keras.saving.register_keras_serializable("wsd_blstm")
class RowSparseOptimizer(keras.Optimizer):
    """SGD with momentum, or Adam, that updates only the table rows that a batch looked up.

    The other rows keep their values and their moments, as in the authors' TensorFlow 1 code.
    Keras's optimizers update every row at every step.

    Args:
        algorithm: "sgd" or "adam".
        momentum: The momentum of SGD.
        **kwargs: `learning_rate`, `global_clipnorm` and `weight_decay`, as in `keras.Optimizer`.

    Attributes:
        observers: Maps `id(weight)` to a function that each update calls with the old and the
            new values of the weight's updated rows.
    """

    def __init__(self, algorithm: str, momentum: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.algorithm = algorithm
        self.momentum = momentum
        self.observers: dict[int, Callable[[Tensor, Tensor], None]] = {}

    def build(self, variables: Sequence[keras.Variable]) -> None:
        super().build(variables)
        names = ["velocity"] if self.algorithm == "sgd" else ["mean", "mean_square"]
        self._moments = [
            [self.add_variable_from_reference(weight, name) for name in names]
            for weight in variables
        ]

    def apply(self, grads: Sequence[Any], trainable_variables: Sequence[Any] | None = None) -> None:
        """Clip the gradients to `global_clipnorm`, and update the weights."""
        weights = trainable_variables or self._trainable_variables
        if not self.built:
            self.build(weights)
        updates = [
            (weight, _sum_duplicate_rows(gradient, weight))
            for weight, gradient in zip(weights, grads, strict=True)
            if gradient is not None
        ]
        norm = tf.linalg.global_norm([gradient.values for _, gradient in updates])
        scale = tf.minimum(1.0, (self.global_clipnorm or norm) / norm)
        self.iterations.assign_add(1)
        for weight, gradient in updates:
            self._update_weight(weight, gradient, scale)

    def _update_weight(self, weight: keras.Variable, gradient: _Gradient, scale: Tensor) -> None:
        values, rows, is_used = gradient
        moments = self._moments[self._get_variable_index(weight)]
        variables = [variable.value for variable in (weight, *moments)]
        old = [v.read_value() if rows is None else tf.gather(v, rows) for v in variables]
        new = self._compute_update(values * scale, *old)
        if is_used is not None:
            new = [tf.where(is_used, *pair) for pair in zip(new, old, strict=True)]
        for variable, value in zip(variables, new, strict=True):
            self.assign(variable, value if rows is None else tf.IndexedSlices(value, rows))
        if weight.constraint:
            weight.assign(weight.constraint(weight))
        if id(weight) in self.observers:
            self.observers[id(weight)](old[0], new[0])

    def _compute_update(self, gradient: Tensor, weight: Tensor, *moments: Tensor) -> list[Tensor]:
        """Return the new weight and the new moments."""
        rate = tf.convert_to_tensor(self.learning_rate)
        if self.weight_decay:
            weight *= 1 - rate * self.weight_decay
        if self.algorithm == "sgd":
            velocity = self.momentum * moments[0] + gradient
            return [weight - rate * velocity, velocity]
        step = tf.cast(self.iterations, tf.float32)
        rate *= tf.sqrt(1 - ADAM_BETA_2**step) / (1 - ADAM_BETA_1**step)
        mean = ADAM_BETA_1 * moments[0] + (1 - ADAM_BETA_1) * gradient
        mean_square = ADAM_BETA_2 * moments[1] + (1 - ADAM_BETA_2) * tf.square(gradient)
        return [weight - rate * mean / (tf.sqrt(mean_square) + ADAM_EPSILON), mean, mean_square]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"algorithm": self.algorithm, "momentum": self.momentum}


def _sum_duplicate_rows(gradient: Any, weight: keras.Variable) -> _Gradient:
    """A table's gradient has one slice for each lookup. Sum the slices of each row."""
    if not isinstance(gradient, tf.IndexedSlices):
        return _Gradient(gradient)
    if not device.is_on_gpu():
        rows, segment_ids = tf.unique(gradient.indices)
        return _Gradient(kernels.sum_segments(gradient.values, segment_ids, tf.size(rows)), rows)
    # On a GPU, a pass over the table is faster than telling the host the number of distinct rows.
    ones = tf.ones([tf.size(gradient.indices), *[1] * (weight.ndim - 1)])
    counts, sums = (
        tf.math.unsorted_segment_sum(values, gradient.indices, weight.shape[0])
        for values in (ones, gradient.values)
    )
    return _Gradient(sums, is_used=counts > 0)
