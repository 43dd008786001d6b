"""A table of word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prox.text.normalization import fold_case


@dataclass(frozen=True)
class Vectors:
    """Word vectors, in the order of their file.

    Attributes:
        words: The words, as the file spells them.
        matrix: (words, size).
        sha256: The checksum of the file.
    """

    words: list[str]
    matrix: np.ndarray
    sha256: str

    @property
    def size(self) -> int:
        """The number of dimensions."""
        return self.matrix.shape[1]

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each case-folded word's row: its first, because files list frequent words first."""
        folded = fold_case("\n".join(self.words)).split("\n")
        return dict(zip(reversed(folded), reversed(range(len(folded))), strict=True))

    def get_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Return the vectors of case-folded `words`, with a row of NaN for each unknown word."""
        rows = np.array([self.rows.get(word, -1) for word in words], np.intp)
        return np.where(rows[:, None] >= 0, self.matrix[rows], np.nan)
