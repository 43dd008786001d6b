"""Compute a sense's vector from its dictionary texts, which the encoder caches on disk."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from prox.dictionary.lexicon import Lexicon
from prox.io.progress import iterate_chunks
from wsd_blstm.pretrained.encoder.encoder import Encoder
from wsd_blstm.pretrained.encoder.normalization import compute_mean_vector, normalize_rows
from wsd_blstm.senses import definitions
from wsd_blstm.types import Instance

RELATED_WEIGHT = 0.6
_CHUNK_SIZE = 1024


def encode_texts(encoder: Encoder, texts: Sequence[Instance]) -> np.ndarray:
    """Return float32 (2, texts, size): the target vectors, then the context vectors."""
    return encoder.encode_with_context(texts, cached=True).astype(np.float32)


def compute_text_means(encoder: Encoder, lexicon: Lexicon) -> np.ndarray:
    """Return the mean vectors of the dictionary's defined words, definitions and example words."""
    rows = definitions.sample_rows(lexicon)
    texts = [definitions.build_definition(lexicon, row) for row in rows]
    examples = [example for row in rows for example in definitions.list_examples(lexicon, row)]
    samples = [*encode_texts(encoder, texts), encode_texts(encoder, examples or texts)[0]]
    return np.array(list(map(compute_mean_vector, samples)))


def embed_senses(
    encoder: Encoder,
    lexicon: Lexicon,
    text_means: np.ndarray,
    rows: Sequence[int],
) -> tuple[np.ndarray, np.ndarray]:
    """Encode the texts of senses.

    Args:
        encoder: Encodes the texts.
        lexicon: The dictionary.
        text_means: The result of `compute_text_means`.
        rows: The senses' rows in the lexicon.

    Returns:
        The features, as float16 (rows, 3 × size + 1): the vectors of the defined word, the
        definition and the examples, and a 1. Then the dictionary vectors, as (rows, size): the
        normalized sum of those three, moved toward the definitions of related synsets.
    """

    def sum_groups(groups: Sequence[list[Instance]], mean: np.ndarray) -> np.ndarray:
        vectors = normalize_rows(encode_texts(encoder, list(chain(*groups))) - mean)
        ends = np.cumsum(list(map(len, groups)))
        return np.stack([group.sum(axis=1) for group in np.split(vectors, ends[:-1], 1)], axis=1)

    features = []
    vectors = []
    for chunk in iterate_chunks(rows, _CHUNK_SIZE, "encoding glosses", "sense"):
        texts = [definitions.build_definition(lexicon, row) for row in chunk]
        examples = [definitions.list_examples(lexicon, row) for row in chunk]
        related = [definitions.list_related_definitions(lexicon, row) for row in chunk]
        counts = np.fromiter(map(len, examples), np.float32).clip(1)[:, None]
        components = [
            *normalize_rows(encode_texts(encoder, texts) - text_means[:2, None]),
            sum_groups(examples, text_means[2])[0] / np.sqrt(counts),
        ]
        features.append(np.hstack([*components, np.ones_like(counts)], dtype=np.float16))
        related_vectors = normalize_rows(sum_groups(related, text_means[1])[1])
        vectors.append(
            normalize_rows(np.sum(components, axis=0)) + RELATED_WEIGHT * related_vectors
        )
    return np.vstack(features), normalize_rows(np.vstack(vectors))
