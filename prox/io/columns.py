"""Sequences of strings or of index lists, each in one flat array that can be memory-mapped."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Index = int | np.integer
Integers = NDArray[np.integer]
Floats = NDArray[np.floating]

NONE = -1
"""The index of a missing item."""


class Column:
    """Items of variable length, concatenated in `array`. Each is followed by `TERMINATOR`.

    The item at index `NONE` is empty.
    """

    TERMINATOR: int

    def __init__(self, array: Integers) -> None:
        self.array = array

    @cached_property
    def _offsets(self) -> memoryview:
        """Where each item starts. Indexing a memoryview is faster than indexing an array."""
        [ends] = np.nonzero(self.array == self.TERMINATOR)  # a ValueError unless it is a vector
        return np.append(0, ends + 1).data

    def __len__(self) -> int:
        return len(self._offsets) - 1


class Strings(Column):
    """A sequence of strings, as NUL-terminated UTF-8."""

    TERMINATOR = 0

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> Self:
        """Encode `strings`. A NUL character inside one becomes a space."""
        items = [*strings, ""]
        text = "\0".join(items)
        if text.count("\0") >= len(items):
            text = "\0".join(item.replace("\0", " ") for item in items)
        return cls(np.frombuffer(text.encode(errors="replace"), np.uint8))

    @cached_property
    def _bytes(self) -> bytes:
        """Slicing bytes is several times faster than slicing an array."""
        return self.array.tobytes()

    def __getitem__(self, index: Index) -> str:
        offsets = self._offsets
        return self._bytes[offsets[index] : offsets[index + 1] - 1].decode(errors="replace")

    def __iter__(self) -> Iterator[str]:
        return iter(self._bytes.decode(errors="replace").split("\0")[:-1])


class Lists(Column):
    """A sequence of lists of non-negative indices."""

    TERMINATOR = NONE

    @classmethod
    def from_lists(cls, lists: Iterable[Iterable[int]]) -> Self:
        """Concatenate `lists`, keeping the order and the duplicates of their values."""
        values: list[int] = []
        for items in lists:
            values += items
            values.append(NONE)
        return cls(np.array(values, np.int32))

    @classmethod
    def from_pairs(cls, list_indices: Integers, values: Integers, list_count: int) -> Self:
        """Return `list_count` sorted lists without duplicates. `to_pairs` is the inverse."""
        keys = np.sort(list_indices.astype(np.int64) << 32 | values)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        ends = np.bincount(keys >> 32, minlength=list_count).cumsum()
        return cls(np.insert(keys.astype(np.int32), ends, NONE))

    def __getitem__(self, index: Index) -> Integers:
        return self.array[self._offsets[index] : self._offsets[index + 1] - 1]

    def to_pairs(self) -> tuple[Integers, Integers]:
        """Return the index of the list that contains each value, and the values."""
        is_terminator = self.array == NONE
        return is_terminator.cumsum(dtype=np.int32)[~is_terminator], self.array[~is_terminator]
