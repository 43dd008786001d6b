"""Named arrays: the form in which models and caches store their state."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]
ArrayMapping = Mapping[str, np.ndarray]
"""`Arrays` that are only read."""


def pack_json(value: Any) -> np.ndarray:
    """Return `value` as the bytes of its JSON. Keys are sorted, so use lists for ordered data."""
    return np.frombuffer(json.dumps(value, sort_keys=True).encode(), np.uint8)


def unpack_json(array: np.ndarray) -> Any:
    """Invert `pack_json`."""
    return json.loads(array.tobytes())


def add_prefixes(**groups: ArrayMapping) -> Arrays:
    """Merge groups of arrays, naming each array `GROUP.NAME`."""
    return {
        f"{prefix}.{name}": array
        for prefix, arrays in groups.items()
        for name, array in arrays.items()
    }


def select_prefix(prefix: str, arrays: ArrayMapping) -> Arrays:
    """Return the group that `add_prefixes` named `prefix`, without the prefix."""
    prefix += "."
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
