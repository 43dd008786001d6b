"""Benchmark the int8 encoder against ONNX Runtime, after checking both against float32."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from experiments import datasets
from experiments.bench.onnx_peer import OnnxRuntime
from experiments.bench.timing import Comparison, time_alternately
from wsd_blstm import read_instances
from wsd_blstm.pretrained.encoder.encoder import Encoder
from wsd_blstm.pretrained.encoder.files import locate_encoder
from wsd_blstm.pretrained.encoder.normalization import normalize_rows

WINDOW_SIZE = 64
TARGET_STEP = 80  # selects 50 of Senseval-3's test instances
MIN_COSINE = 0.99


def compare_encoders(data_dir: Path, rounds: int) -> Iterator[Comparison | str]:
    """Time BERT-base in LiteRT and in ONNX Runtime, on the same windows.

    Raises:
        RuntimeError: A contender's mean cosine to the float32 vectors is below `MIN_COSINE`.
    """
    path = datasets.fetch_dataset("se3", data_dir, ["test"])["test"]
    instances = read_instances(path)[::TARGET_STEP]
    create_encoder = partial(Encoder, locate_encoder("google-bert/bert-base-uncased"), WINDOW_SIZE)
    ours = create_encoder()
    peer = create_encoder()
    peer.runtime = OnnxRuntime(ours.runtime)
    contenders = {"ours": partial(ours, instances), "ONNX Runtime": partial(peer, instances)}

    expected = create_encoder(exact=True)(instances)
    for name, encode in contenders.items():
        cosine = np.vecdot(*normalize_rows(np.array([encode(), expected], np.float32))).mean()
        yield f"encoder, {name}: the mean cosine to float32 is {cosine:.4f}"
        if not cosine >= MIN_COSINE:
            raise RuntimeError(f"{name} has a cosine below {MIN_COSINE}, so it is not timed.")

    our_seconds, peer_seconds = time_alternately(contenders, rounds).values()
    yield Comparison(f"encode {len(instances)} targets", "ONNX Runtime", peer_seconds, our_seconds)
    subword_count = sum(len(window.ids) for window in ours.tokenizer.cut_windows(instances))
    yield f"encoder: {subword_count / our_seconds:,.0f} subwords per second"
