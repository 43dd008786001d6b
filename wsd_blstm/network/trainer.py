"""`BLSTM.train_step` as a graph of fixed shapes, and all the state that the next step needs."""

import keras
import numpy as np
import tensorflow as tf
from tensorflow import Tensor

from wsd_blstm import device
from wsd_blstm.network.inputs import get_input_specs
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.optimizer import RowSparseOptimizer, compute_learning_rate, create_optimizer
from wsd_blstm.network.weights import find_members
from wsd_blstm.text.vocabulary import Inputs

type Graph = tf.types.experimental.ConcreteFunction


class Trainer:
    """Compiles a model with the optimizer of its settings, and runs its training steps.

    Args:
        model: A built model.
        batch_size: The number of rows in every batch.
        width: The width of both contexts in every batch.

    Attributes:
        graph: The traced step.
        variables: All the state of training, in an order that is the same in every process.
    """

    def __init__(self, model: BLSTM, batch_size: int, width: int) -> None:
        self.model = model
        model.compile(create_optimizer(model.settings), jit_compile=False)
        model.optimizer.build(model.trainable_weights)
        self.running_sigma = RunningSigma(model.embedding.table)
        self._scheduled_rate = tf.Variable(model.optimizer.learning_rate.value)
        self._input_specs = get_input_specs(model, batch_size, width)
        self._target_spec = tf.TensorSpec((batch_size, model.softmax.counts.max()))
        generators = find_members(model, keras.random.SeedGenerator).values()
        if device.is_on_gpu():
            for generator in generators:
                _move_seed_to_host(generator)
        self.graph = self._trace_step(epoch=0)
        self._has_stateful_random_ops = _has_stateful_random_ops(self.graph)

        state = [*model.weights, *model.optimizer.variables, *(g.state for g in generators)]
        self.variables = [variable.value for variable in state]
        for variable in _list_other_variables(self.graph, self.variables):
            self.variables.append(variable)
            # `keras.random` without a seed draws from a generator that the whole process shares.
            if "seed_generator_state" in variable.name:
                variable.assign([model.settings.seed, 0])

    def start_epoch(self, epoch: int) -> None:
        """Prepare an epoch, after a checkpoint or a callback may have changed the weights."""
        self.model.reset_metrics()
        self.running_sigma.reset_sums()
        if epoch and self._has_stateful_random_ops:
            self.graph = self._trace_step(epoch)

    def train_on_batch(self, inputs: Inputs, targets: np.ndarray) -> dict[str, Tensor]:
        """Update the weights, and return the metrics of `train_step`."""
        with tf.device("CPU"):
            tensors = {
                name: tf.constant(inputs[name].astype(spec.dtype.as_numpy_dtype, copy=False))
                for name, spec in self._input_specs.items()
            }
        return self.graph(tensors, tf.constant(targets))

    def _trace_step(self, epoch: int) -> Graph:
        model = self.model

        def run_step(inputs: dict[str, Tensor], targets: Tensor) -> dict[str, Tensor]:
            # Seeds only this graph. Its stateful random ops cannot be saved in a checkpoint.
            rng = np.random.default_rng([model.settings.seed, epoch])
            tf.random.set_seed(int(rng.integers(1, 2**31 - 1)))
            metrics = model.train_step((inputs, targets))
            self._decay_learning_rate()
            return metrics

        table = model.embedding.table
        # Running sums are exact only if the table changes in the optimizer's rows alone.
        has_default_step = type(model).train_step is BLSTM.train_step
        is_row_sparse = isinstance(model.optimizer, RowSparseOptimizer)
        if has_default_step and is_row_sparse and not table.constraint:
            model.embedding.sigma = self.running_sigma.compute_sigma
            model.optimizer.observers = {id(table): self.running_sigma.update_sums}
        try:
            function = tf.function(run_step, autograph=False)
            return function.get_concrete_function(self._input_specs, self._target_spec)
        finally:
            model.embedding.sigma = model.embedding.compute_sigma
            model.optimizer.observers = {}

    def _decay_learning_rate(self) -> None:
        """Follow the schedule of the settings, unless a callback has set another rate."""
        optimizer = self.model.optimizer
        rate = optimizer.learning_rate.value
        is_scheduled = tf.equal(rate, self._scheduled_rate)
        next_rate = compute_learning_rate(self.model.settings, optimizer.iterations.value)
        self._scheduled_rate.assign(next_rate)
        rate.assign(tf.where(is_scheduled, next_rate, rate))


class RunningSigma:
    """σ of a table's columns, from Σw and Σw², which a step updates with its own rows alone."""

    def __init__(self, table: keras.Variable) -> None:
        self.table = table
        self.sums = tf.Variable(np.zeros((2, table.shape[1])))
        self.reset_sums()

    def reset_sums(self) -> None:
        """Recompute the sums from the whole table."""
        values = self.table.numpy()
        self.sums.assign([power.sum(axis=0, dtype=np.float64) for power in (values, values**2)])

    def update_sums(self, old_rows: Tensor, new_rows: Tensor) -> None:
        """Account for a change to some rows."""
        change = new_rows - old_rows
        sums = [tf.reduce_sum(change, 0), tf.reduce_sum(change * (new_rows + old_rows), 0)]
        self.sums.assign_add(tf.cast(tf.stack(sums), tf.float64))

    def compute_sigma(self) -> Tensor:
        """Return the standard deviation of each column."""
        mean, mean_square = tf.unstack(self.sums / self.table.shape[0])
        return tf.stop_gradient(tf.cast(tf.sqrt(tf.nn.relu(mean_square - mean * mean)), tf.float32))


def _list_other_variables(step: Graph, known: list[tf.Variable]) -> list[tf.Variable]:
    """Return the step's variables that are not in `known`, in the order of their first use."""
    others = {id(variable.handle): variable for variable in step.variables}
    for variable in known:
        others.pop(id(variable.handle), None)
    return [others[id(handle)] for handle in step.captured_inputs if id(handle) in others]


def _has_stateful_random_ops(step: Graph) -> bool:
    """Return whether the graph has an op such as `tf.random.normal` or `tf.nn.dropout`."""
    graph = step.graph.as_graph_def()
    node_lists = [graph.node, *(function.node_def for function in graph.library.function)]
    return any("seed2" in node.attr for nodes in node_lists for node in nodes)


def _move_seed_to_host(generator: keras.random.SeedGenerator) -> None:
    """A GPU's random ops read their seeds on the host, which would wait for a seed on the GPU."""
    draw_seed = generator.next

    def draw_seed_on_host(ordered: bool = True) -> Tensor:
        with tf.device("CPU"):
            return tf.cast(draw_seed(ordered), tf.int32)

    with tf.device("CPU"):
        state = generator.state
        generator.state = keras.Variable(state.numpy(), dtype=state.dtype, trainable=False)
    generator.next = draw_seed_on_host
