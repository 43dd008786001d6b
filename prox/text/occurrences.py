"""The content lemmas of many texts at once, for indexing a dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from prox.io.columns import NONE, Integers, Lists
from prox.text.lemmatizer import MAX_PHRASE_LENGTH, Lemmatizer
from prox.text.normalization import split_words


def find_occurrences(
    texts: Iterable[str], lemmatizer: Lemmatizer, get_lemma_id: Callable[[str], int]
) -> tuple[Integers, Integers]:
    """Find the lemmas that `Lemmatizer.find_content_lemmas` gives for each text.

    Each distinct token is lemmatized once, and the phrase matcher runs only where two adjacent
    tokens begin a phrase.

    Args:
        texts: Definitions or examples.
        lemmatizer: The dictionary's lemmatizer.
        get_lemma_id: Returns the integer id of a lemma.

    Returns:
        Parallel arrays of text indices and lemma ids. A pair may repeat.
    """
    token_ids: dict[str, int] = defaultdict(count().__next__)
    stream = Lists.from_lists(map(token_ids.__getitem__, split_words(text)) for text in texts)
    vocabulary = list(token_ids)
    lemma_ids = Lists.from_lists(
        map(get_lemma_id, lemmatizer.get_content_lemmas(token)) for token in vocabulary
    )
    lemma_count = lemma_ids.array.max(initial=0) + 1
    words = (_to_matrix(stream, len(vocabulary)) @ _to_matrix(lemma_ids, lemma_count)).tocoo()

    starts = _find_phrase_starts(stream.array, vocabulary, lemmatizer)
    text_ends = np.flatnonzero(stream.array == NONE)
    text_indices = text_ends.searchsorted(starts)
    positions = starts[:, None] + np.arange(MAX_PHRASE_LENGTH)
    # A window is padded with its text's terminator, NONE, which selects the empty token.
    window_ids = stream.array[np.minimum(positions, text_ends[text_indices, None])]
    windows = np.array([*vocabulary, ""], dtype=object)[window_ids].tolist()
    window_indices, phrase_ids = Lists.from_lists(
        map(get_lemma_id, lemmatizer.find_content_phrases(window)) for window in windows
    ).to_pairs()
    return np.append(words.row, text_indices[window_indices]), np.append(words.col, phrase_ids)


def _find_phrase_starts(
    stream: Integers, vocabulary: Sequence[str], lemmatizer: Lemmatizer
) -> Integers:
    """Return the positions in `stream` where a token and the next one begin a phrase."""
    ids: dict[str, int] = defaultdict(count().__next__)

    def encode_rows(get_strings: Callable[[str], Iterable[str]]) -> Lists:
        rows = [*map(get_strings, vocabulary), ()]  # NONE selects the last row
        return Lists.from_lists(map(ids.__getitem__, row) for row in rows)

    continuations = encode_rows(lemmatizer.phrase_matcher.get_continuations)
    variants = encode_rows(lemmatizer.get_variants)
    begins_phrase = _to_matrix(continuations, len(ids)) @ _to_matrix(variants, len(ids)).T
    begins_phrase.sum_duplicates()  # sorts each row, so that indexing uses bisection
    return np.flatnonzero(begins_phrase[stream, np.roll(stream, -1)])


def _to_matrix(rows: Lists, column_count: int) -> sparse.csr_array:
    """Return the Boolean matrix that is true at each column index in each row."""
    coordinates = rows.to_pairs()
    values = np.ones(len(coordinates[0]), dtype=bool)
    return sparse.csr_array((values, coordinates), shape=(len(rows), column_count))
