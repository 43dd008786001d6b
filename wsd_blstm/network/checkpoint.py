"""Save and restore a training run between epochs."""

import hashlib
import json
import time
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from scipy.sparse import csr_array

from prox.io.errors import InputError
from prox.io.files import open_atomic
from prox.io.paths import StrPath
from prox.io.source_hash import hash_class, hash_modules
from wsd_blstm.network.inputs import select_rows
from wsd_blstm.network.model import BLSTM
from wsd_blstm.text.vocabulary import Inputs

type History = list[dict[str, float]]

# The next checkpoint is due after this multiple of the time that the last one took to write.
CHECKPOINT_INTERVAL_FACTOR = 50
_PROBE_ROW_COUNT = 8
# A longer run continues a shorter one, and files count by their content, not by their path.
_IGNORED_SETTINGS = ("epochs", "glove", "encoder")


def compute_identity(model: BLSTM, inputs: Inputs, targets: csr_array) -> dict[str, str]:
    """Return a hash of each thing that determines a run. `model` must still be untrained."""
    settings = model.settings.settings
    data = [inputs[name] for name in sorted(inputs)]
    initial_loss = None
    if type(model).__module__ == "__main__":  # `hash_class` may find only part of its source
        batch = select_rows(inputs, np.arange(targets.shape[0])[:_PROBE_ROW_COUNT])
        batch_targets = tf.constant(targets[:_PROBE_ROW_COUNT].toarray())
        initial_loss = float(model.compute_loss(batch, batch_targets, model(batch)))
    return {
        "settings": _hash_values(
            *(item for item in sorted(settings.items()) if item[0] not in _IGNORED_SETTINGS)
        ),
        "training data": _hash_values(
            *data, targets.indptr, targets.indices, targets.data, model.softmax.counts
        ),
        "network": _hash_values(
            hash_modules("wsd_blstm.network.training"),
            hash_class(type(model)),
            initial_loss,
            sorted(model.network_args.items()),
            [weight.shape for weight in model.trainable_weights],
        ),
        # Only the signs, because the last digit of a random number depends on the device.
        "initial embeddings": _hash_values(model.embedding.table.numpy() > 0),
    }


def _hash_values(*values: Any) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode())
    return digest.hexdigest()


class Checkpoint:
    """One file, replaced atomically, so that a kill or a full disk leaves the last one intact.

    Args:
        path: The file.
        variables: The variables to save and restore, in a reproducible order.
        identity: The result of `compute_identity`.
    """

    def __init__(
        self, path: StrPath, variables: Sequence[Any], identity: Mapping[str, str]
    ) -> None:
        self.path = Path(path).expanduser()
        self.variables = {str(index): variable for index, variable in enumerate(variables)}
        self.identity = identity
        self._due_time = 0.0

    def restore_run(self, epoch_count: int) -> History:
        """Load the variables if the file exists, and return the history of the finished epochs.

        Raises:
            InputError: The file is damaged, belongs to another run, or is past `epoch_count`.
        """
        if not self.path.exists():
            return []
        try:
            with self.path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                history = json.loads(arrays["history"].item())
                identity = json.loads(arrays["run"].item())
                changed = [name for name in self.identity if identity[name] != self.identity[name]]
                if changed:
                    problem = (
                        f"belongs to another run, which differs in its {' and '.join(changed)}"
                    )
                elif len(history) > epoch_count:
                    problem = f"is already at epoch {len(history)}, beyond epochs={epoch_count}"
                else:
                    for name, variable in self.variables.items():
                        variable.assign(arrays[name])
                    return history
        except (zipfile.BadZipFile, ValueError, KeyError, EOFError, IsADirectoryError) as error:
            problem = f"is damaged, or is not a checkpoint file ({error})"
        raise InputError(f"{self.path} {problem}. Name another file, or remove it to start again.")

    def save_if_due(self, history: History) -> None:
        """Write the variables and `history`, unless the last write was too recent."""
        if (start := time.monotonic()) < self._due_time:
            return
        arrays = {name: variable.numpy() for name, variable in self.variables.items()}
        with open_atomic(self.path) as file:
            np.savez(file, history=json.dumps(history), run=json.dumps(self.identity), **arrays)
        self._due_time = start + CHECKPOINT_INTERVAL_FACTOR * (time.monotonic() - start)
