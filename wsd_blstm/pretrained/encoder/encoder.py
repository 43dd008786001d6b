"""Compute a vector for each target with a frozen transformer."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import batched, chain
from typing import Protocol

import numpy as np

from prox.io.errors import InputError
from prox.io.paths import get_cache_directory
from prox.io.progress import create_progress_bar
from wsd_blstm.device import is_on_gpu, list_visible_gpus
from wsd_blstm.pretrained.encoder.cache import IndexedVectors, read_or_compute
from wsd_blstm.pretrained.encoder.files import EncoderFiles
from wsd_blstm.pretrained.encoder.quantization import CALIBRATION_TEXT
from wsd_blstm.pretrained.encoder.subwords import Window, WindowTokenizer
from wsd_blstm.pretrained.encoder.transformer import Transformer
from wsd_blstm.types import Instance

CACHE_VERSION = 3  # increment when the converted model or the vectors change
_CHUNK_SIZE = 8192  # targets whose windows are in memory at a time
_POOLING_FUNCTIONS = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "cls": lambda states: states[0],
}


class Runtime(Protocol):
    """Executes a transformer's forward pass.

    Attributes:
        worker_count: The number of batches to run concurrently.
        batch_subword_count: The preferred number of subwords in a batch.
    """

    worker_count: int
    batch_subword_count: int

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """Map subword ids (batch, length) to hidden states (batch, length, size)."""


class Encoder:
    """Encodes each target in a window of its text. A vector never depends on the other targets.

    A target's vector is the mean of the last `layer_count` layers over the target's subwords.

    Args:
        files: The checkpoint.
        window_size: The number of subwords in a window, without the start and end tokens.
        layer_count: The number of final layers to average.
        stride: If set, a text's windows start this many subwords apart, and targets share them.
        cached: Whether to cache vectors on disk. Otherwise a text leaves no trace there.
        exact: Whether a CPU computes in float32 instead of int8. A GPU always uses float32.
    """

    def __init__(
        self,
        files: EncoderFiles,
        window_size: int,
        *,
        layer_count: int = 4,
        stride: int | None = None,
        cached: bool = False,
        exact: bool = False,
    ) -> None:
        self.files = files
        self.window_size = window_size
        self.layer_count = layer_count
        self.stride = stride
        self.cached = cached
        self.exact = exact

    def __call__(self, instances: Sequence[Instance], progress: bool = False) -> np.ndarray:
        """Return the targets' vectors, as float16 (instances, size)."""
        return self._encode_instances(instances, 1, self.cached, progress)[0]

    def encode_with_context(
        self, instances: Sequence[Instance], cached: bool = False
    ) -> np.ndarray:
        """Encode the targets and their windows.

        Args:
            instances: The targets.
            cached: Whether to cache these vectors, even if the encoder caches no others.

        Returns:
            float16 (2, instances, size): the targets' vectors, then the context vectors. A context
            vector pools all hidden states of the window, as `Architecture.pooling` specifies.
        """
        return self._encode_instances(instances, 2, self.cached or cached, progress=False)

    @cached_property
    def tokenizer(self) -> WindowTokenizer:
        """Cuts this encoder's windows."""
        path = self.files.directory / "tokenizer.json"
        return WindowTokenizer(path, self.window_size, self.stride)

    @cached_property
    def runtime(self) -> Runtime:
        """The loaded model. A run whose vectors are all cached never loads it."""
        transformer = Transformer(self.files, self.layer_count)
        max_length = len(transformer.position_embeddings)
        if self.window_size + 2 > max_length:
            raise InputError(f"encoder_window must be {max_length - 2} or less for this encoder.")
        if self._uses_float32:
            from wsd_blstm.pretrained.encoder.exact import ExactRuntime

            return ExactRuntime(transformer)
        from wsd_blstm.pretrained.encoder.litert import LiteRuntime

        *ids, end_id = self.tokenizer.backend.encode(CALIBRATION_TEXT).ids
        calibration_ids = np.array([[*ids[: max_length - 1], end_id]])
        return LiteRuntime(transformer, calibration_ids, self._model_id)

    @property
    def _uses_float32(self) -> bool:
        # `is_on_gpu` starts TensorFlow, which takes seconds.
        return self.exact or (bool(list_visible_gpus()) and is_on_gpu())

    @property
    def _model_id(self) -> str:
        return f"{CACHE_VERSION} {self.files.sha256} {self.files.architecture} {self.layer_count}"

    def _encode_instances(
        self, instances: Sequence[Instance], output_count: int, cached: bool, progress: bool
    ) -> np.ndarray:
        """Return the target vectors and, if `output_count` is 2, the context vectors."""
        if cached:
            settings = f"{self._model_id} {self.window_size} {self.stride} {self._uses_float32}"
            name = hashlib.sha256(settings.encode()).hexdigest()[:24]
            directory = get_cache_directory() / "encoder-vectors" / name
            results = read_or_compute(directory, instances, self._compute_vectors)
        else:
            results = self._compute_vectors(instances)
        outputs = np.empty((output_count, len(instances), self.files.size), np.float16)
        bar = create_progress_bar("encoding", len(instances), "target", progress, iterable=results)
        for index, vectors in bar:
            outputs[:, index] = vectors[:output_count]
        return outputs

    def _compute_vectors(self, instances: Sequence[Instance]) -> IndexedVectors:
        """Yield each instance's index, with its target vector and context vector."""
        if not instances:
            return
        runtime = self.runtime
        pool_states = _POOLING_FUNCTIONS[self.files.architecture.pooling]

        def encode_batch(batch: Sequence[list[Window]]) -> list[tuple[int, np.ndarray]]:
            batch_states = runtime(np.array([windows[0].ids for windows in batch], np.int32))
            results = []
            for windows, states in zip(batch, batch_states, strict=True):
                context = pool_states(states)
                for _, start, end, index in windows:
                    target = states[start:end].mean(axis=0)
                    results.append((index, np.array([target, context], np.float16)))
            return results

        with ThreadPoolExecutor(runtime.worker_count) as executor:
            for chunk in batched(self.tokenizer.cut_windows(instances), _CHUNK_SIZE, strict=False):
                batches = _batch_windows(chunk, runtime.batch_subword_count)
                yield from chain.from_iterable(executor.map(encode_batch, batches))


def _batch_windows(
    windows: Iterable[Window], subword_count: int
) -> Iterator[Sequence[list[Window]]]:
    """Group windows that have the same ids, and batch groups of one length, to avoid padding."""
    by_length: dict[int, dict[tuple[int, ...], list[Window]]] = defaultdict(dict)
    for window in windows:
        by_length[len(window.ids)].setdefault(window.ids, []).append(window)
    for length, by_ids in by_length.items():
        yield from batched(by_ids.values(), max(1, subword_count // length), strict=False)
