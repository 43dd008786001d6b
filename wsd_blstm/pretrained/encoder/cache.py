"""Cache an encoder's vectors on disk, for later and for parallel runs.

A cache is a directory of immutable shards. A shard is two files of `prox.io.cache`: NAME.keys and
NAME.vectors. A lookup reads every shard's keys, but only the vectors of shards that it needs.
Names are unique, so writers need no lock, and a missing or damaged shard is only a cache miss.
"""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import batched
from pathlib import Path

import numpy as np

from prox.io.cache import read_arrays, write_arrays
from wsd_blstm.types import Instance

SHARD_SIZE = 256

IndexedVectors = Iterator[tuple[int, np.ndarray]]
"""Each instance's index and its vectors, in any order."""


def read_or_compute(
    directory: Path,
    instances: Sequence[Instance],
    compute: Callable[[Sequence[Instance]], IndexedVectors],
) -> IndexedVectors:
    """Yield the vectors of every instance, and add those that were missing to the cache.

    Args:
        directory: The cache, which must be specific to `compute`.
        instances: Only hashes of their texts and offsets are stored.
        compute: Encodes the instances that are not cached. It receives no duplicates.
    """
    hash_text = cache(_hash_text)  # a document has many targets
    pending = defaultdict(list)
    for index, instance in enumerate(instances):
        pending[hash_text(instance.text) ^ (instance.start << 32 | instance.end)].append(index)

    for path in directory.glob("*.keys"):
        if not pending.keys().isdisjoint(_read_keys(path)):
            for key, vectors in _read_shard(path).items():
                for index in pending.pop(key, ()):
                    yield index, vectors

    keys = list(pending)
    computed = compute([instances[pending[key][0]] for key in keys])
    for batch in batched(computed, SHARD_SIZE, strict=False):
        entries = {keys[index]: vectors for index, vectors in batch}
        _write_entries(directory, entries)
        for key, vectors in entries.items():
            for index in pending[key]:
                yield index, vectors


def _hash_text(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:8])


@cache
def _read_keys(path: Path) -> list[int]:
    arrays = read_arrays(path)
    return arrays["keys"].tolist() if arrays else []


def _read_shard(path: Path) -> dict[int, np.ndarray]:
    arrays = read_arrays(path.with_suffix(".vectors"))
    return dict(zip(_read_keys(path), arrays["vectors"], strict=False)) if arrays else {}


def _write_entries(directory: Path, entries: dict[int, np.ndarray]) -> None:
    """Write a shard that also replaces the small ones, or many short runs would each leave one."""
    small_shards = list(directory.glob("small-*.keys"))
    for path in small_shards:
        entries = _read_shard(path) | entries
    prefix = "small" if len(entries) < SHARD_SIZE else "full"
    shard = directory / f"{prefix}-{uuid.uuid4().hex}.keys"
    write_arrays(shard.with_suffix(".vectors"), {"vectors": np.array(list(entries.values()))})
    write_arrays(shard, {"keys": np.fromiter(entries, np.uint64)})
    for path in small_shards:
        with suppress(OSError):  # the cache is read-only, or a parallel run has removed the shard
            path.unlink()
            path.with_suffix(".vectors").unlink()
