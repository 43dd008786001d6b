"""Extract the SVM's features: collocations, bags of words, and sums of word vectors."""

import dataclasses
import tomllib
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from prox.io.arrays import unpack_json
from wsd_blstm.config import Config
from wsd_blstm.pretrained.encoder.normalization import normalize_rows
from wsd_blstm.systems.batch import Batch
from wsd_blstm.text.vocabulary import DROPPED, PAD, Vocabulary

STEM_LENGTH = 5
ENDING_LENGTH = 2
MIN_RADIUS = 3  # of encoded contexts, so that every collocation fits
NEAR_RADIUS = 12
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Span(NamedTuple):
    """A range of context words, as offsets from the target, which is at 0.

    Attributes:
        first: The first offset.
        last: The last offset, inclusive.
        weight: Multiplies the span's feature values.
        decay: Multiplies a word's weight once for each word between it and the target.
        use_sif: Whether to weight each word by its smooth inverse frequency.
        form: "word", "stem" or "ending": the part of a word that identifies a sparse feature.
    """

    first: int
    last: int
    weight: float = 1.0
    decay: float = 1.0
    use_sif: bool = False
    form: str = "word"

    @property
    def radius(self) -> int:
        """The largest distance from the target."""
        return max(-self.first, self.last)


class FeatureConfig(NamedTuple):
    """The SVM's features and hyperparameters.

    Attributes:
        collocations: Each span is one sparse feature: its sequence of words.
        bags: Each span has a sparse feature for each of its words.
        vector_sums: Each span is a dense feature: the normalized sum of its word vectors.
        penalty: The SVM's C.
        encoder_penalty: The SVM's C if the model has an encoder.
        encoder_weight: Multiplies the encoder's unit vector, which is a dense feature.
        min_example_count: A sparse feature with fewer distinct examples is dropped.
        max_example_count: A lemma with more examples is subsampled.
        logit_scale: Converts margins to logits that are calibrated on held-out data.
        use_least_squares: Whether to minimize the squared loss, which is faster, or the hinge loss.
    """

    collocations: Sequence[Span]
    bags: Sequence[Span]
    vector_sums: Sequence[Span]
    penalty: float
    encoder_penalty: float = 0.05
    encoder_weight: float = 14.0
    min_example_count: int = 1
    max_example_count: int = 10**9
    logit_scale: float = 2.5
    use_least_squares: bool = False


def read_feature_config(name: str, has_vectors: bool) -> dict[str, Any]:
    """Return every field of a `FeatureConfig`, as JSON data.

    Args:
        name: A value of the setting `svm_features`.
        has_vectors: Whether the model has word vectors or an encoder.
    """
    path = Path(__file__).parent / "data/features.toml"
    fields = FeatureConfig._field_defaults | tomllib.loads(path.read_text("utf-8"))[name]
    overrides = fields.pop("without_vectors", {})
    return fields if has_vectors else fields | overrides


class Features(NamedTuple):
    """The features of several targets. Each has the same number of slots for sparse features.

    Attributes:
        keys: (targets, slots), a hash of the lemma and the slot's feature.
        values: (targets, slots), 0 in an empty slot.
        span_ids: (targets, slots), the index of the span that the slot belongs to.
        dense: (targets, size), with a final 1 for the bias.
    """

    keys: np.ndarray
    values: np.ndarray
    span_ids: np.ndarray
    dense: np.ndarray


class FeatureExtractor:
    """Converts targets to features.

    Args:
        config: The model's settings, for tokenization.
        arrays: The SVM's `feature_config`, `words`, `sif_weights` and `vectors`.
    """

    def __init__(self, config: Config, arrays: Mapping[str, np.ndarray]) -> None:
        fields = unpack_json(arrays["feature_config"])
        spans = []
        for name in ("collocations", "bags", "vector_sums"):
            fields[name] = [Span(**span) for span in fields[name]]
            spans += fields[name]
        self.config = FeatureConfig(**fields)
        words = unpack_json(arrays["words"])
        window = max(span.radius for span in spans)
        config = dataclasses.replace(config, window=window, target_word=True, mark_unknown=True)
        self._vocabulary = Vocabulary(words, config)
        self._sif_weights = arrays["sif_weights"]
        self._vectors = arrays["vectors"].astype(np.float32)
        # A word's first and last letters approximate its lemma and its inflection in any language.
        self._form_ids = {
            "word": np.arange(len(words)),
            "stem": np.array([zlib.crc32(word[:STEM_LENGTH].encode()) for word in words]),
            "ending": np.array([zlib.crc32(word[-ENDING_LENGTH:].encode()) for word in words]),
        }

    def encode_contexts(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        """Return the word ids around the batch's targets `rows`, each in the middle column."""
        inputs = self._vocabulary.encode([batch.instances[row] for row in rows.tolist()])
        return np.hstack([_reverse_side(inputs["left"])[:, :0:-1], _reverse_side(inputs["right"])])

    def extract_features(
        self, batch: Batch, rows: np.ndarray, ids: np.ndarray, is_hidden: np.ndarray
    ) -> Features:
        """Compute the features of the batch's targets `rows`.

        Args:
            batch: The targets.
            rows: Indices into `batch`.
            ids: The result of `encode_contexts`.
            is_hidden: Like `ids`. True for a word whose position must not affect the features.
        """
        center = ids.shape[1] // 2
        lemma_ids = batch.lemma_ids[rows, None]
        keys: list[np.ndarray] = []
        values = []
        for span in self.config.collocations:
            columns = slice(center + span.first, center + span.last + 1)
            form_ids = self._form_ids[span.form][ids[:, columns]]
            keys.append(hash_columns(lemma_ids, len(keys), *form_ids.T[..., None]))
            is_dropped = is_hidden[:, columns].any(axis=1, keepdims=True)
            values.append(np.where(is_dropped, 0, np.float32(span.weight)))
        for span in self.config.bags:
            words, weights = self._weight_words(span, ids, is_hidden)
            keys.append(hash_columns(lemma_ids, len(keys), self._form_ids[span.form][words]))
            values.append(span.weight * weights)
        dense = []
        for span in self.config.vector_sums:
            words, weights = self._weight_words(span, ids, is_hidden)
            entries = weights.ravel(), words.ravel(), np.arange(0, words.size + 1, words.shape[1])
            sums = sparse.csr_array(entries, (len(ids), len(self._vectors))) @ self._vectors
            dense.append(span.weight * normalize_rows(sums))
        if batch.encoder_set.size:
            dense.append(self.config.encoder_weight * batch.encoded[rows].astype(np.float32))
        dense.append(np.ones(lemma_ids.shape, np.float32))
        span_ids = [np.full(block.shape, index, np.uint8) for index, block in enumerate(keys)]
        return Features._make(map(np.hstack, (keys, values, span_ids, dense)))

    def _weight_words(
        self, span: Span, ids: np.ndarray, is_hidden: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the words within the span's radius, on both sides, and their weights."""
        center = ids.shape[1] // 2
        offsets = np.arange(-span.radius, span.radius + 1)
        in_span = (span.first <= offsets) & (offsets <= span.last) & (offsets != 0)
        decays = np.where(in_span, span.decay ** (abs(offsets) - 1), 0).astype(np.float32)
        # A hidden word gets the mean weight of its zone: near the target, or far from it.
        zones = np.where(abs(offsets) <= NEAR_RADIUS, 0, 1)
        hidden_weights = (np.bincount(zones, decays) / np.bincount(zones)).astype(np.float32)[zones]
        if span.first == span.last:  # any weight would reveal that position
            hidden_weights[:] = 0
        in_text = abs(offsets) <= center
        columns = center + offsets[in_text]
        words = ids[:, columns]
        weights = np.where(is_hidden[:, columns], hidden_weights[in_text], decays[in_text])
        weights[words <= DROPPED] = 0
        return words, weights * self._sif_weights[words] if span.use_sif else weights


def _reverse_side(ids: np.ndarray) -> np.ndarray:
    """Reverse rows that end in the target, so that column k is at distance k from it."""
    lengths = np.count_nonzero(ids != PAD, axis=1, keepdims=True)
    columns = lengths - 1 - np.arange(max(ids.shape[1], MIN_RADIUS + 1))
    return np.where(columns >= 0, np.take_along_axis(ids, columns.clip(0), axis=1), PAD)


def hash_columns(first: np.ndarray, *others: np.ndarray | int) -> np.ndarray:
    """Combine integer arrays elementwise, with broadcasting, into one array of uint64 hashes."""
    key = first.astype(np.uint64)
    for column in others:
        key = (key + np.uint64(1)) * _HASH_MULTIPLIER + np.asarray(column, np.uint64)
    return key
