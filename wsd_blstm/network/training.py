"""The training loop. `BLSTM.train_step` in `model.py` is its step."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from scipy.sparse import csr_array

from prox.io.errors import InputError
from prox.io.paths import StrPath
from prox.io.progress import create_progress_bar
from wsd_blstm.config import Config
from wsd_blstm.network.checkpoint import Checkpoint, History, compute_identity
from wsd_blstm.network.inputs import SIDES, get_row_widths, resize_contexts, select_rows
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.trainer import Trainer
from wsd_blstm.text.vocabulary import PAD, Inputs


def train_network(
    model: BLSTM,
    inputs: Inputs,
    targets: csr_array,
    *,
    validate: Callable[[], dict[str, float]] | None = None,
    callbacks: Sequence[Any] = (),
    checkpoint_path: StrPath | None = None,
    on_epoch: Callable[[History], None] | None = None,
    progress: bool = True,
) -> History:
    """Train a model in place, as its settings say.

    Args:
        model: A built model.
        inputs: The model's inputs, with a row for each instance.
        targets: Each instance's gold distribution over its lemma's senses.
        validate: Returns held-out metrics after each epoch. Early stopping reads `validation_f1`.
        callbacks: Keras callbacks.
        checkpoint_path: A file in which to save the run. If it exists, the run resumes from it.
        on_epoch: Called with the history after each epoch.
        progress: Whether to show a progress bar.

    Returns:
        For each epoch: `epoch` (from 1), `seconds`, `loss` and any other metrics.

    Raises:
        InputError: The loss diverged, the checkpoint is another run's, or early stopping has no
            held-out data.
    """
    config = model.settings
    max_stale_epochs = config.early_stopping_patience
    if max_stale_epochs and not validate:
        raise InputError(
            "early_stopping_patience needs share_parameters=True and held-out data. "
            "Raise validation_fraction, or set epochs instead."
        )
    targets = csr_array(targets, dtype=np.float32)
    instance_count = targets.shape[0]
    epoch_count = config.get_epoch_count(instance_count)
    batch_size = min(config.batch_size, instance_count)
    width = int(get_row_widths(config, inputs).max())
    inputs = resize_contexts(inputs, width)
    trainer = Trainer(model, batch_size, width)
    best_weights = [tf.Variable(weight.value) for weight in model.weights if max_stale_epochs]

    history: History = []
    if checkpoint_path:
        variables = [*trainer.variables, *best_weights]
        identity = compute_identity(model, inputs, targets)
        checkpoint = Checkpoint(checkpoint_path, variables, identity)
        history = checkpoint.restore_run(epoch_count)

    hooks = keras.callbacks.CallbackList(
        list(callbacks),
        model=model,
        verbose=0,
        epochs=epoch_count,
        steps=instance_count // batch_size,
    )
    hooks.on_train_begin()
    logs: dict[str, float] = {}
    with create_progress_bar(
        "training", epoch_count, "epoch", progress, initial=len(history)
    ) as bar:
        for epoch in range(len(history), epoch_count):
            if model.stop_training or 0 < max_stale_epochs <= _count_stale_epochs(history):
                break
            start = time.perf_counter()
            hooks.on_epoch_begin(epoch)
            trainer.start_epoch(epoch)
            logs = _train_epoch(trainer, iterate_batches(inputs, targets, config, epoch), hooks)
            seconds = time.perf_counter() - start
            if not all(map(math.isfinite, logs.values())):
                raise InputError(f"Training diverged in epoch {epoch + 1}. Lower learning_rate.")
            if validate:
                logs |= validate()
            history.append({"epoch": epoch + 1, "seconds": seconds} | logs)
            if max_stale_epochs and not _count_stale_epochs(history):
                for copy, weight in zip(best_weights, model.weights, strict=True):
                    copy.assign(weight.value)
            hooks.on_epoch_end(epoch, logs)
            bar.set_postfix(logs, refresh=False)
            bar.update()
            if checkpoint_path:
                checkpoint.save_if_due(history)
            if on_epoch:
                on_epoch(history)
    if max_stale_epochs:
        model.set_weights(best_weights)
    hooks.on_train_end(logs)
    return history


def _count_stale_epochs(history: History) -> int:
    """Return the number of epochs since the first one with the best held-out F1."""
    scores = [epoch["validation_f1"] for epoch in history]
    return len(scores) - 1 - scores.index(max(scores)) if scores else 0


def _train_epoch(trainer: Trainer, batches: Iterator[Any], hooks: Any) -> dict[str, float]:
    """Return the last step's metrics, which Keras has averaged over the epoch."""
    for index, batch in enumerate(batches):
        hooks.on_train_batch_begin(index)
        metrics = trainer.train_on_batch(*batch)
        if hooks.callbacks:  # reading the metrics makes the host wait for a GPU
            hooks.on_train_batch_end(index, metrics)
        if trainer.model.stop_training:
            break
    return {name: float(value) for name, value in metrics.items()}


def iterate_batches(
    inputs: Inputs, targets: csr_array, config: Config, epoch: int
) -> Iterator[tuple[Inputs, np.ndarray]]:
    """Yield an epoch's full batches, in an order that depends only on the seed and the epoch."""
    rng = np.random.default_rng([config.seed, epoch + 1])
    order = rng.permutation(targets.shape[0])
    batch_size = min(config.batch_size, len(order))
    for rows in order[: len(order) // batch_size * batch_size].reshape(-1, batch_size):
        batch = select_rows(inputs, rows)
        if config.shuffle_words:
            for side in SIDES:
                batch[side] = shuffle_words(batch[side], rng)
        yield batch, targets[rows].toarray()


def shuffle_words(ids: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Permute the words of each row, and leave its padding at the end (section 4.2)."""
    sort_keys = np.where(ids == PAD, np.inf, rng.random(ids.shape))
    return np.take_along_axis(ids, np.argsort(sort_keys, axis=1), axis=1)
