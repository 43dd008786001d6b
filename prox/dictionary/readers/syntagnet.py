"""SyntagNet (Maru et al., 2019): pairs of WordNet synsets that co-occur in text."""

from pathlib import Path

import numpy as np

from prox.dictionary.lexicon import Lexicon
from prox.dictionary.readers.common import parse_lines
from prox.dictionary.readers.wordnet import OFFSETS_REQUIRED, normalize_offset
from prox.io.columns import Integers
from prox.io.errors import InputError


def read_syntagnet(path: Path, lexicon: Lexicon) -> Integers:
    """Return the listed pairs as synset indices of `lexicon`, with shape (pair count, 2).

    A pair is omitted if `lexicon` lacks one of its synsets.

    Raises:
        InputError: A line is malformed, or `lexicon` lacks Princeton's offsets.
    """
    synsets = enumerate(zip(lexicon.synset_names, lexicon.offsets, strict=True))
    index_by_offset = {offset: index for index, (name, offset) in synsets if name}
    if not index_by_offset or "" in index_by_offset:
        raise InputError(f"SyntagNet {OFFSETS_REQUIRED}")

    def parse_line(line: str) -> tuple[int, int] | None:
        if line.startswith("#"):
            return None
        first, second = map(index_by_offset.get, map(normalize_offset, line.split()[:2]))
        return None if first is None or second is None else (first, second)

    pairs = list(parse_lines(path, parse_line, "two synsets, such as 00001740n"))
    return np.array(pairs, np.int32).reshape(-1, 2)
