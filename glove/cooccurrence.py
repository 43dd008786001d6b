"""Count word co-occurrences (Pennington, Socher & Manning 2014, section 4.2)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np
from scipy import sparse

_CHUNK_SIZE = 500_000
_SEPARATOR = -1


def count_cooccurrences(
    read_sentences: Callable[[], Iterable[list[str]]],
    window: int = 10,
    min_count: int = 5,
    max_words: int = 100_000,
) -> tuple[list[str], sparse.csr_array]:
    """Build the vocabulary and the co-occurrence matrix X.

    Args:
        read_sentences: Returns the tokenized sentences. It is called twice.
        window: The maximum distance between two words that co-occur.
        min_count: Words with fewer occurrences are removed from the text.
        max_words: The maximum size of the vocabulary.

    Returns:
        The words by descending frequency, and X, where two words at distance d add 1/d to both
        Xᵢⱼ and Xⱼᵢ.
    """
    word_counts = Counter(chain.from_iterable(read_sentences()))
    words = [word for word, count in word_counts.most_common(max_words) if count >= min_count]
    word_ids = {word: index for index, word in enumerate(words)}
    matrix = sparse.csr_array((len(words), len(words)))
    for ids in _encode_chunks(read_sentences(), word_ids, window):
        # Adding to `matrix` copies it, so a chunk's counts are accumulated separately.
        counts = sparse.csr_array(matrix.shape)
        for distance in range(1, window + 1):
            pairs = np.stack([ids[:-distance], ids[distance:]])
            pairs = pairs[:, (pairs != _SEPARATOR).all(axis=0)]
            counts += sparse.csr_array((np.full(pairs.shape[1], 1 / distance), pairs), matrix.shape)
        matrix += counts
    return words, sparse.csr_array(matrix + matrix.T)


def _encode_chunks(
    sentences: Iterable[list[str]], word_ids: dict[str, int], window: int
) -> Iterator[np.ndarray]:
    """Yield word ids, with `window` separators after each sentence, so that no pair spans two."""
    chunk: list[int] = []
    for sentence in sentences:
        chunk += [word_ids[word] for word in sentence if word in word_ids] + [_SEPARATOR] * window
        if len(chunk) > _CHUNK_SIZE:
            yield np.array(chunk, np.int32)
            chunk = []
    yield np.array(chunk, np.int32)
