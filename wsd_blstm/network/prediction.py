"""Run the model on any number of instances, with few compilations."""

import operator
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import tensorflow as tf
from joblib import cpu_count
from tensorflow import Tensor

from wsd_blstm.network import kernels
from wsd_blstm.network.inputs import get_row_widths, resize_contexts, select_rows
from wsd_blstm.network.model import BLSTM
from wsd_blstm.text.vocabulary import Inputs

BATCH_SIZES = (1, 32, 384)
MAX_BATCH_SIZE = BATCH_SIZES[-1]
THREAD_COUNT = min(cpu_count(), 8)
_TRACING_LOCK = threading.Lock()


class Predictor:
    """Computes a model's logits, with one graph for each padded batch size and width.

    Args:
        model: A built model. Later changes to its weights take effect.
    """

    def __init__(self, model: BLSTM) -> None:
        self.model = model
        self._graphs: dict[tuple[int, int], Callable[..., Tensor]] = {}

    def compute_logits(self, row_count: int, get_inputs: Callable[[slice], Inputs]) -> np.ndarray:
        """Return the logits of each row's own senses, concatenated in the order of the rows.

        Args:
            row_count: The number of instances.
            get_inputs: Returns the inputs of a slice of the instances. It is called for one batch
                at a time, while other threads process the earlier batches.
        """
        logit_rows: list[np.ndarray] = []  # for each task, the row of each of its logits

        def create_tasks() -> Iterator[Callable[[], np.ndarray]]:
            for start in range(0, row_count, MAX_BATCH_SIZE):
                inputs = get_inputs(slice(start, start + MAX_BATCH_SIZE))
                widths = get_row_widths(self.model.settings, inputs)
                for width in set(widths.tolist()):
                    (rows,) = np.nonzero(widths == width)
                    batch = resize_contexts(select_rows(inputs, rows), width)
                    sense_counts = self.model.softmax.counts[batch["lemma"]]
                    logit_rows.append((start + rows).repeat(sense_counts))
                    yield partial(self._predict_batch, batch, sense_counts)

        if row_count <= MAX_BATCH_SIZE:
            logits = [task() for task in create_tasks()]
        else:
            with ThreadPoolExecutor(THREAD_COUNT) as pool:
                logits = list(pool.map(operator.call, create_tasks()))
        order = np.argsort(np.concatenate([[], *logit_rows]), kind="stable")
        return np.concatenate([np.empty(0, np.float32), *logits])[order]

    def _predict_batch(self, batch: Inputs, sense_counts: np.ndarray) -> np.ndarray:
        row_count, width = batch["left"].shape
        batch_size = next(size for size in BATCH_SIZES if size >= row_count)
        with _TRACING_LOCK:
            if (batch_size, width) not in self._graphs:
                self._graphs[batch_size, width] = self._trace_graph(batch_size, width)
        # All ids are one argument: passing an argument costs more than reading a short sentence.
        arrays = [np.column_stack([batch["left"], batch["right"], batch["lemma"]]).astype(np.int32)]
        if self.model.encoded_size:
            arrays.append(batch["encoded"].astype(np.float32))
        if row_count < batch_size:  # fill the batch with empty contexts
            arrays = [np.pad(array, [(0, batch_size - row_count), (0, 0)]) for array in arrays]
        with tf.device("CPU"):
            tensors = list(map(tf.constant, arrays))
        logits = self._graphs[batch_size, width](*tensors).numpy()[:row_count]
        return logits[np.arange(logits.shape[1]) < sense_counts[:, None]]

    def _trace_graph(self, batch_size: int, width: int) -> Callable[..., Tensor]:
        def predict(ids: Tensor, *encoded: Tensor) -> Tensor:
            with tf.device("CPU"):
                inputs = {"left": ids[:, :width], "right": ids[:, width:-1], "lemma": ids[:, -1]}
            if encoded:
                inputs["encoded"] = encoded[0]
            return self.model(inputs, training=False)

        specs = [tf.TensorSpec((batch_size, 2 * width + 1), tf.int32)]
        if self.model.encoded_size:
            specs.append(tf.TensorSpec((batch_size, self.model.encoded_size)))
        with kernels.trace_for_prediction():
            return tf.function(predict, autograph=False).get_concrete_function(*specs)
