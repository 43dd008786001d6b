"""This project's side of the training benchmark."""

from typing import Any

from wsd_blstm import Config
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.trainer import Trainer
from wsd_blstm.network.weights import create_model
from wsd_blstm.text.vocabulary import PAD

# isort: split
import keras  # after `wsd_blstm.network`, which starts TensorFlow


class Attention(BLSTM):
    """Pools each LSTM's outputs with attention, instead of taking the last one."""

    def __init__(self, *args: Any, temperature: float = 1.0, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.temperature = temperature
        self.scorer = keras.layers.Dense(1, use_bias=False)

    def encode_context(self, lstm: Any, words: Any) -> Any:
        mask = words != PAD
        outputs = lstm.outputs(self.embed(words), mask)
        scores = self.scorer(outputs)[:, :, 0] / self.temperature
        weights = keras.ops.softmax(keras.ops.where(mask, scores, -1e9))
        return keras.ops.einsum("bt,btu->bu", weights, outputs)


def create_step(config: Config, vocabulary_size: int, sense_counts: Any, attention: bool) -> Any:
    """Return a function that trains on one batch, and returns its metrics."""
    model = create_model(Attention if attention else BLSTM, config, vocabulary_size, sense_counts)
    return Trainer(model, config.batch_size, config.window).train_on_batch
