"""From text to ranked senses, against the same weights and tokenizer in stock Keras layers."""

import pickle
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from experiments import datasets
from experiments.bench import timing
from experiments.bench.training import read_training_set
from wsd_blstm import Disambiguator, Instance, read_instances
from wsd_blstm.device import start_tensorflow

PEER_BATCH_SIZES = (128, 512)
SENTENCE_COUNT = 200


def compare_prediction(data_dir: Path, rounds: int) -> Iterator[timing.Comparison]:
    """Time Senseval-3's test set in batches, and single sentences of the Spanish task."""
    for task, our_batch_size, peer_batch_sizes, count in [
        ("se3", 10**6, PEER_BATCH_SIZES, None),
        ("spanish", 1, [1], SENTENCE_COUNT),
    ]:
        wsd = Disambiguator("paper", glove="none", epochs=1, progress=False)
        wsd.fit(read_training_set(task, data_dir))
        instances = read_instances(datasets.fetch_dataset(task, data_dir, ["test"])["test"])[:count]
        # A worker unpickles the model, and so starts TensorFlow, after it sets its thread counts.
        prepare = partial(_prepare_ranking, pickle.dumps(wsd), instances)
        peers = {f"keras, batch {size}": partial(prepare, size, True) for size in peer_batch_sizes}
        work = f"predict {len(instances):,} instances, {task}"
        yield timing.compare_in_processes(work, partial(prepare, our_batch_size), peers, rounds)


def create_keras_ranker(wsd: Disambiguator) -> Any:
    """Return `wsd.rank` as one graph of unknown shapes, in which Keras's own LSTM layers run."""
    tf = start_tensorflow()
    specs = dict.fromkeys(["left", "right"], tf.TensorSpec([None, None], tf.int32))
    specs["lemma"] = tf.TensorSpec([None], tf.int32)
    predict = tf.function(lambda x: tf.nn.softmax(wsd.model_(x)), [specs], autograph=False)

    def rank_senses(instances: Sequence[Instance]) -> list[Any]:
        inputs = wsd.pipeline_.encode(instances)
        senses = wsd.pipeline_.inventory.senses
        return [
            sorted(zip(senses[lemma], row, strict=False), key=lambda pair: -pair[1])
            for lemma, row in zip(inputs["lemma"], predict(inputs).numpy().tolist(), strict=True)
        ]

    return rank_senses


def _prepare_ranking(
    pickled_model: bytes, instances: list[Instance], batch_size: int, is_peer: bool = False
) -> timing.Work:
    wsd = pickle.loads(pickled_model)
    rank = create_keras_ranker(wsd) if is_peer else wsd.rank
    # The peer must give our probabilities. A GPU multiplies in TF32.
    actual, expected = ([r[0][1] for r in ranker(instances[:32])] for ranker in (rank, wsd.rank))
    np.testing.assert_allclose(actual, expected, atol=5e-3)
    return lambda: list(map(rank, batched(instances, batch_size, strict=False)))
