"""Train and apply the linear classifiers of all lemmas."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Self

import numpy as np

from prox.io.arrays import Arrays, pack_json
from wsd_blstm.systems.base import LogScores, ModelContext, System, TrainingJob
from wsd_blstm.systems.batch import Batch
from wsd_blstm.systems.svm.features import FeatureExtractor, Features, read_feature_config
from wsd_blstm.systems.svm.privacy import MAX_RARE_COUNT, find_hidden_words
from wsd_blstm.text.vocabulary import DROPPED

# A word's smooth inverse frequency is a / (a + p) (Arora, Liang & Ma 2017).
SIF_A = 1e-3
# Added to the denominator of p, so that a small corpus's few cue words do not look like stop words.
PRIOR_TOKEN_COUNT = 100_000
_CHUNK_SIZE = 1024


class SVM(System):
    """One-vs-rest linear classifiers for each lemma that has several senses in training.

    Its arrays are:

        feature_config          a `FeatureConfig`, as JSON
        words                   the vocabulary, as JSON
        sif_weights, vectors    a row for each word; `vectors` has no columns without word vectors
        keys                    the sorted hashes of the sparse features
        indptr, indices, data   their weights, as a CSR matrix (keys, senses of the key's lemma)
        kernel                  the dense weights, a row for each sense in the inventory's order
    """

    def __init__(self, context: ModelContext, arrays: Mapping[str, np.ndarray]) -> None:
        super().__init__(context, arrays)
        self._extractor = FeatureExtractor(context.config, arrays)
        # The final 0 belongs to the lemma id -1, which means that training never saw the lemma.
        self._sense_counts = np.array([*context.inventory.sense_counts, 0])
        kernel_sizes = np.where(self._sense_counts > 1, self._sense_counts, 0)
        self._kernel_offsets = np.append(0, np.cumsum(kernel_sizes))

    @classmethod
    def fit(cls, job: TrainingJob) -> Self:
        """Train the classifiers of every ambiguous lemma."""
        from wsd_blstm.systems.svm.fitting import fit_lemma, merge_weights

        svm = cls(job.context, _build_extractor_arrays(job))
        config = svm._extractor.config
        penalty = config.encoder_penalty if job.context.encoder_set.size else config.penalty
        lemmas = [fit_lemma(*data, config, penalty) for data in svm._iterate_lemmas(job.examples)]
        svm._arrays |= merge_weights(lemmas)
        return svm

    def score(self, batch: Batch) -> LogScores:
        """Return the scaled margins of the senses that training saw."""
        sizes = self._sense_counts[batch.lemma_ids]
        starts = np.cumsum(sizes) - sizes
        margins = np.zeros(sizes.sum())
        has_evidence = np.zeros(len(sizes), bool)
        ambiguous = np.flatnonzero(sizes > 1)
        for start in range(0, len(ambiguous), _CHUNK_SIZE):
            rows = ambiguous[start : start + _CHUNK_SIZE]
            ids = self._extractor.encode_contexts(batch, rows)
            features = self._extractor.extract_features(batch, rows, ids, np.zeros_like(ids, bool))
            self._add_sparse_margins(margins, starts[rows], features)
            for lemma, indices in _group_indices(batch.lemma_ids[rows]):
                kernel = self._arrays["kernel"][slice(*self._kernel_offsets[lemma : lemma + 2])]
                senses = starts[rows[indices], None] + np.arange(len(kernel))
                margins[senses] += features.dense[indices] @ kernel.T.astype(np.float32)
            context_ids = np.delete(ids, ids.shape[1] // 2, axis=1)
            has_evidence[rows] = batch.encoder_set.size or (context_ids > DROPPED).any(axis=1)
        return {
            "svm": batch.scatter_trained(self._extractor.config.logit_scale * margins),
            "has_evidence": batch.repeat_per_candidate(has_evidence),
        }

    def _iterate_lemmas(self, examples: Batch) -> Iterator[tuple[Features, np.ndarray, np.ndarray]]:
        """Yield the first three arguments of `fit_lemma` for each ambiguous lemma."""
        labels = self.context.inventory.encode_labels(examples.instances)
        max_count = self._extractor.config.max_example_count
        lemma_rows = [
            rows[:: (len(rows) - 1) // max_count + 1]
            for lemma, rows in _group_indices(examples.lemma_ids)
            if self._sense_counts[lemma] > 1
        ]
        # Extraction has a high fixed cost, so it processes a chunk of lemmas at a time.
        chunk_ids = iter(np.cumsum(list(map(len, lemma_rows))) // _CHUNK_SIZE)
        for _, chunk in groupby(lemma_rows, lambda _: next(chunk_ids)):
            rows = np.concatenate(list(chunk))
            ids = self._extractor.encode_contexts(examples, rows)
            gold = labels[rows].toarray() > 0
            is_hidden, is_distinct = find_hidden_words(ids, examples.lemma_ids[rows], gold)
            features = self._extractor.extract_features(examples, rows, ids, is_hidden)
            for lemma, indices in _group_indices(examples.lemma_ids[rows]):
                lemma_features = Features._make(array[indices] for array in features)
                yield (
                    lemma_features,
                    gold[indices, : self._sense_counts[lemma]],
                    is_distinct[indices],
                )

    def _add_sparse_margins(
        self, margins: np.ndarray, starts: np.ndarray, features: Features
    ) -> None:
        """Add the sparse features' terms to `margins`, where target i starts at `starts[i]`."""
        keys = self._arrays["keys"]
        indptr = self._arrays["indptr"]
        rows, slots = np.nonzero(features.values)
        # The weights of each feature are a range of the CSR entries, empty for an unknown key.
        first, end = (
            indptr[keys.searchsorted(features.keys[rows, slots], side)]
            for side in ("left", "right")
        )
        lengths = end - first
        entries = np.repeat(end - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        products = np.repeat(features.values[rows, slots], lengths) * self._arrays["data"][entries]
        senses = np.repeat(starts[rows], lengths) + self._arrays["indices"][entries]
        margins += np.bincount(senses, products, len(margins))


def _group_indices(lemma_ids: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Return each distinct lemma id, in ascending order, with its indices in `lemma_ids`."""
    order = np.argsort(lemma_ids, kind="stable")
    lemmas, starts = np.unique(lemma_ids[order], return_index=True)
    return zip(lemmas.tolist(), np.split(order, starts[1:]), strict=True)


def _build_extractor_arrays(job: TrainingJob) -> Arrays:
    counts = np.array([job.word_counts[word] for word in job.words])
    counts[counts <= MAX_RARE_COUNT] = 0  # the weights must not list the text's rare words
    frequencies = counts / (job.word_counts.total() + PRIOR_TOKEN_COUNT)
    vectors = job.vectors.get_vectors(job.words) if job.vectors else np.zeros((len(counts), 0))
    is_known = ~np.isnan(vectors).any(axis=1)
    if is_known.any():
        vectors = np.nan_to_num(vectors - vectors[is_known].mean(axis=0))
        vectors /= abs(vectors).max(initial=1e-30)  # so that vectors of any scale fit in float16
    has_vectors = bool(job.vectors or job.context.encoder_set.size)
    feature_config = read_feature_config(job.context.config.svm_features, has_vectors)
    return {
        "feature_config": pack_json(feature_config),
        "words": pack_json(job.words),
        "sif_weights": (SIF_A / (SIF_A + frequencies)).astype(np.float32),
        "vectors": np.nan_to_num(vectors).astype(np.float16),
    }
