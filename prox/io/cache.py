"""The disk cache: named arrays that are memory-mapped when they are read back.

A cache file is a line of JSON that lists the arrays, the arrays' aligned bytes, and a CRC-32.
A damaged, full or read-only cache costs time, and is never an error.
"""

import json
import logging
import math
import mmap
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from prox.io.arrays import ArrayMapping, Arrays, pack_json, unpack_json
from prox.io.files import hash_file, hash_string, open_atomic
from prox.io.paths import StrPath, get_cache_directory

_ALIGNMENT = 64
_CHECKSUM_SIZE = 4
_LARGE_FILE_SIZE = 2**25
_VERSION_KEY = "cache version"

logger = logging.getLogger(__name__)


def load_or_build(
    name: str,
    version: str,
    build: Callable[[], ArrayMapping],
    directory: StrPath | None = None,
) -> Arrays:
    """Return the cached result of `build`, calling it if the cache has no intact copy.

    Concurrent processes wait for the first one to build an entry.

    Args:
        name: Identifies the entry. The cache keeps one version of each entry.
        version: Must change whenever the result of `build` would.
        build: Computes the arrays.
        directory: Replaces the default cache directory.

    Returns:
        The arrays, which are read-only if they come from the cache.
    """
    path = get_cache_directory(directory) / f"{hash_string(ascii(name))[:24]}.arrays"
    if (arrays := _read_version(path, version)) is not None:
        return arrays
    from filelock import FileLock  # slow to import

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        if (arrays := _read_version(path, version)) is None:
            arrays = dict(build())
            write_arrays(path, arrays | {_VERSION_KEY: pack_json(version)})
        return arrays


def _read_version(path: Path, version: str) -> Arrays | None:
    arrays = read_arrays(path)
    return arrays if arrays and unpack_json(arrays.pop(_VERSION_KEY)) == version else None


def read_arrays(path: Path) -> Arrays | None:
    """Memory-map a file that `write_arrays` wrote. Returns None if it is missing or damaged."""
    try:
        with path.open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        checksum = zlib.crc32(memoryview(content)[:-_CHECKSUM_SIZE])
        if checksum.to_bytes(_CHECKSUM_SIZE) != content[-_CHECKSUM_SIZE:]:
            return None
        header = json.loads(content.readline())
    except OSError, ValueError:
        return None
    arrays = {}
    offset = content.tell()
    for name, dtype, shape in header:
        offset += -offset % _ALIGNMENT
        arrays[name] = np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return arrays


def write_arrays(path: Path, arrays: ArrayMapping) -> None:
    """Write a cache file atomically, or log a warning if its directory is full or read-only."""
    header = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    blocks: list[Any] = [json.dumps(header).encode() + b"\n", *map(np.ravel, arrays.values())]
    checksum = 0
    try:
        with open_atomic(path) as file:
            for block in blocks:
                padding = bytes(-file.tell() % _ALIGNMENT)
                file.writelines([padding, block])
                checksum = zlib.crc32(block, zlib.crc32(padding, checksum))
            file.write(checksum.to_bytes(_CHECKSUM_SIZE))
    except OSError as error:
        _warn_unwritable(path.parent, error.strerror)


@cache
def _warn_unwritable(directory: Path, reason: str) -> None:
    logger.warning("Cannot write the cache in %s (%s). Set WSD_CACHE_DIR.", directory, reason)


def hash_large_file(path: Path) -> str:
    """Return a file's SHA-256. That of a file over 32 MiB is cached until the file changes."""
    status = path.stat()
    if status.st_size < _LARGE_FILE_SIZE:
        return hash_file(path)
    version = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    name = f"SHA-256 of {path.resolve()}"
    arrays = load_or_build(name, version, lambda: {"digest": pack_json(hash_file(path))})
    return unpack_json(arrays["digest"])
