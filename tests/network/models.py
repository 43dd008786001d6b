"""Tiny models and batches."""

import numpy as np
from scipy.sparse import csr_array

from wsd_blstm import Config
from wsd_blstm.device import is_on_gpu
from wsd_blstm.network import weights
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.training import train_network

SENSE_COUNTS = [2, 4, 1, 3]
VOCABULARY_SIZE = 40
WIDTH = 6
SMALL = {"embedding_size": 5, "lstm_units": 3, "hidden_units": 4, "window": WIDTH}
NO_NOISE = dict.fromkeys(
    ["dropword", "input_noise", "embedding_dropout", "lstm_dropout", "hidden_dropout"], 0
)
# A GPU multiplies in TF32, which keeps 10 bits of each number.
TOLERANCE = 5e-3 if is_on_gpu() else 2e-5


def assert_close(actual, expected, name=""):
    np.testing.assert_allclose(actual, expected, atol=TOLERANCE, rtol=TOLERANCE, err_msg=name)


def assert_same_weights(model, expected_model):
    for path, expected in weights.get_arrays(expected_model).items():
        assert_close(weights.get_arrays(model)[path], expected, path)


def create_model(cls=BLSTM, network_args=None, **settings):
    config = Config(**SMALL | {"init_scale": 0.8} | settings)
    vectors = np.random.default_rng(0).normal(size=(VOCABULARY_SIZE, 5))
    return weights.create_model(
        cls, config, VOCABULARY_SIZE, SENSE_COUNTS, 0, vectors, network_args
    )


def create_batch(seed, size=30, width=WIDTH, id_range=(2, VOCABULARY_SIZE), lemma_count=4):
    """Words repeat. One row has an empty side, and one has two."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(width + 1, size=(2, size, 1))
    lengths[:, 0] = lengths[0, -1] = 0
    ids = rng.integers(*id_range, (2, size, width), np.int32) * (np.arange(width) < lengths)
    lemma = rng.integers(lemma_count, size=size, dtype=np.int32)
    targets = np.eye(4, dtype=np.float32)[rng.integers(np.array(SENSE_COUNTS)[lemma])]
    return {"left": ids[0], "right": ids[1], "lemma": lemma}, targets


def get_sense_mask(inputs):
    return np.arange(max(SENSE_COUNTS)) < np.take(SENSE_COUNTS, inputs["lemma"])[:, None]


def train_model(model, data_seed=0, **options):
    """Train on 30 rows, and return the history."""
    inputs, targets = create_batch(data_seed)
    return train_network(model, inputs, csr_array(targets), progress=False, **options)
