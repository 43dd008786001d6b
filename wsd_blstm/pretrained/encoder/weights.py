"""Read a checkpoint's arrays in float32, under BERT's parameter names."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from prox.io.errors import InputError

# Regular expressions, applied in order, that turn other architectures' names into BERT's.
_RENAMINGS = {
    r"^(bert|distilbert|roberta|mpnet)\.": "",
    r"^(encoder|transformer)\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"attention\.(q_lin|attn\.q)": "attention.self.query",
    r"attention\.(k_lin|attn\.k)": "attention.self.key",
    r"attention\.(v_lin|attn\.v)": "attention.self.value",
    r"attention\.(out_lin|attn\.o)": "attention.output.dense",
    r"sa_layer_norm|attention\.LayerNorm": "attention.output.LayerNorm",
    r"ffn\.lin1": "intermediate.dense",
    r"ffn\.lin2": "output.dense",
    r"output_layer_norm": "output.LayerNorm",
}


class Weights:
    """A memory-mapped safetensors file.

    The constructor and every method raise `InputError` if the file is damaged, or if an array is
    missing, has an unexpected shape or type, or is not finite.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._file = safe_open(path, "numpy")
        except SafetensorError as error:
            raise self._create_error(str(error)) from None
        names = stored_names = self._file.keys()
        for pattern, replacement in _RENAMINGS.items():
            names = [re.sub(pattern, replacement, name) for name in names]
        self._stored_names = dict(zip(names, stored_names, strict=True))

    def read_array(self, name: str, *shape: int | None) -> np.ndarray:
        """Read an array that must have this `shape`, in which None matches any length."""
        return self._convert_array(name, self._open_array(name, *shape)[:])

    def open_table(self, name: str, size: int) -> Callable[[np.ndarray], np.ndarray]:
        """Return the function ids -> table[ids], which reads each row on its first use."""
        table = self._open_array(name, None, size)

        @cache
        def read_row(index: int) -> np.ndarray:
            if index >= table.get_shape()[0]:
                raise self._create_error(f"{name} has no row {index}")
            return self._convert_array(name, table[index : index + 1])[0]

        return lambda ids: np.array([list(map(read_row, row)) for row in ids.tolist()])

    def _open_array(self, name: str, *expected_shape: int | None) -> Any:
        if name not in self._stored_names:
            raise self._create_error(f"{name} is missing")
        array = self._file.get_slice(self._stored_names[name])
        dtype = array.get_dtype()
        if dtype == "BF16":
            import ml_dtypes  # noqa: F401 (registers bfloat16 with NumPy)
        elif dtype not in ("F64", "F32", "F16"):
            raise self._create_error(f"{name} has type {dtype}, expected floats")
        shape = array.get_shape()
        lengths = zip(shape, expected_shape, strict=False)
        if len(shape) != len(expected_shape) or any(b not in (None, a) for a, b in lengths):
            raise self._create_error(f"{name} has shape {shape}, which contradicts config.json")
        return array

    def _convert_array(self, name: str, array: np.ndarray) -> np.ndarray:
        array = array.astype(np.float32, copy=False)
        if not np.isfinite(array).all():
            raise self._create_error(f"{name} is not finite")
        return array

    def _create_error(self, reason: str) -> InputError:
        return InputError(f"{self._path}: invalid weights ({reason}). Download them again.")
