"""The benchmark's peers and its comparison."""

from functools import partial

from joblib import cpu_count

from experiments.bench import keras_peer
from experiments.bench.timing import compare_in_processes
from tests.network.models import NO_NOISE, SENSE_COUNTS, SMALL, VOCABULARY_SIZE, create_batch
from wsd_blstm import Config


def test_the_keras_peer_learns_a_batch_with_attention():
    config = Config(**SMALL, **NO_NOISE)
    step = keras_peer.create_step(config, VOCABULARY_SIZE, SENSE_COUNTS, attention=True)
    losses = [float(step(*create_batch(0))["loss"]) for _ in range(50)]
    assert losses[-1] < 0.95 * losses[0]


def test_a_peer_counts_with_its_fastest_thread_setting(tmp_path, monkeypatch):
    # A worker imports the module of its function, and this one would start TensorFlow.
    (tmp_path / "sleeper.py").write_text(
        "import os, time\n"
        "def prepare(seconds):\n"
        "    return lambda: time.sleep(seconds / int(os.environ.get('MKL_NUM_THREADS', 1)))\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    from sleeper import prepare

    peers = {"peer": partial(prepare, 0.4)}
    comparison = compare_in_processes("work", partial(prepare, 0), peers, rounds=1)
    assert comparison.peer == f"peer, threads={cpu_count()}"
    assert comparison.ratio > 1
