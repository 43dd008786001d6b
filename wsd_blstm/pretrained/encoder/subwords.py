"""Cut the window of subwords around each target, and locate the target in it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, takewhile
from operator import eq
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from prox.io.errors import InputError
from wsd_blstm.types import Instance

_MAX_CHARACTERS_PER_SUBWORD = 20
_CACHED_WORD_COUNT = 2**17
# Each word keeps its leading whitespace. No subword crosses such a boundary.
_WORD_BOUNDARY = re.compile(r"(?<=\S)(?=[ \t\r\n])")


class Window(NamedTuple):
    """One target's input to the encoder.

    Attributes:
        ids: The subword ids, including the start and end tokens.
        start: The index in `ids` of the target's first subword.
        end: The index after the target's last subword.
        instance_index: The target's index among the instances.
    """

    ids: tuple[int, ...]
    start: int
    end: int
    instance_index: int


class WindowTokenizer:
    """Cuts windows that depend on the target and its text, never on the other targets.

    Args:
        path: A `tokenizer.json` file.
        window_size: The number of subwords in a window, without the start and end tokens.
        stride: If set, a text's windows start this many subwords apart. Otherwise each window is
            approximately centered on its target.

    Raises:
        InputError: The file is malformed.
    """

    def __init__(self, path: Path, window_size: int, stride: int | None = None) -> None:
        self.window_size = window_size
        self.stride = stride
        try:
            tokenizer = Tokenizer.from_file(path)
            tokenizer.padding = tokenizer.truncation = None
            self.backend = tokenizer.compile()
            self._start_id, self._end_id = self.backend.encode("").ids
        except Exception as error:  # the library raises nothing more specific
            raise InputError(f"{path}: invalid tokenizer ({error}). Download it again.") from None
        self._get_word_ids = lru_cache(_CACHED_WORD_COUNT)(self._tokenize_word)

    def cut_windows(self, instances: Sequence[Instance]) -> Iterator[Window]:
        """Yield each instance's window, ordered by text and offset, so equal ones are adjacent."""
        by_excerpt = defaultdict(list)
        for index, instance in enumerate(instances):
            by_excerpt[self._select_excerpt(instance)].append((instance.start, instance.end, index))
        for (text, excerpt_start, excerpt_end), targets in by_excerpt.items():
            words = _WORD_BOUNDARY.split(text[excerpt_start:excerpt_end])
            word_ids = list(map(self._get_word_ids, words))
            ids = list(chain.from_iterable(word_ids))
            # Where each word starts, in characters and in subwords.
            offsets = list(accumulate(map(len, words), initial=excerpt_start))
            positions = list(accumulate(map(len, word_ids), initial=0))
            for start, end, index in sorted(targets):
                word = bisect_right(offsets, start, hi=len(words)) - 1
                first = (
                    positions[word] + self._count_subwords(words[word], start - offsets[word])[0]
                )
                word = bisect_left(offsets, end, lo=1, hi=len(words)) - 1
                last = positions[word] + self._count_subwords(words[word], end - offsets[word])[1]
                shift = self._choose_shift(first, last, max(0, len(ids) - self.window_size))
                window_ids = (self._start_id, *ids[shift : shift + self.window_size], self._end_id)
                # A target that the tokenizer discards is represented by the next subword.
                last = max(min(last, shift + self.window_size), first + 1)
                yield Window(window_ids, first - shift + 1, last - shift + 1, index)

    def _select_excerpt(self, instance: Instance) -> tuple[str, int, int]:
        """Return the text and the range of it to tokenize. A stride is relative to its start."""
        if self.stride:
            return instance.text, 0, len(instance.text)
        block_size = self.window_size * _MAX_CHARACTERS_PER_SUBWORD
        start = max(0, instance.start // block_size - 1) * block_size
        return instance.text, start, (instance.end // block_size + 2) * block_size

    def _tokenize_word(self, word: str) -> list[int]:
        """Treat a special token such as "[SEP]" as ordinary text, and a lone surrogate as "?"."""
        word = word.encode(errors="replace").decode()
        return self.backend.encode(word, add_special_tokens=False, encode_special_tokens=True).ids

    def _count_subwords(self, word: str, offset: int) -> tuple[int, int]:
        """Return how many of the word's subwords end by `offset`, and how many start before it.

        The compiled tokenizer reports no offsets, so this compares with the subwords of the prefix.
        """
        ids = self._get_word_ids(word)
        prefix_ids = self._get_word_ids(word[:offset])
        ended_count = len(list(takewhile(bool, map(eq, ids, prefix_ids, strict=False))))
        return ended_count, min(ended_count + 1, len(ids), len(prefix_ids))

    def _choose_shift(self, first: int, last: int, max_shift: int) -> int:
        """Return where the window starts, for a target at the subwords `first:last`."""
        if self.stride:
            # Use the most central window on the grid, unless it would truncate the target.
            centered = (first + last - self.window_size) / 2
            below = int(centered // self.stride) * self.stride
            shifts = [max(0, min(shift, max_shift)) for shift in (below, below + self.stride)]
            shift = min(shifts, key=lambda shift: abs(shift - centered))
            if shift <= first and last <= shift + self.window_size:
                return shift
            shift = int(centered)
        else:
            # Rounding to a quarter of the window lets nearby targets share it.
            step = max(1, self.window_size // 4)
            shift = round((first - self.window_size // 2) / step) * step
        return max(0, min(shift, max_shift, first))
