"""Compare each target with the vectors of its candidate senses."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Self

import numpy as np

from wsd_blstm.pretrained.encoder.normalization import normalize_rows
from wsd_blstm.senses import definitions
from wsd_blstm.systems.base import LogScores, ModelContext, System, TrainingJob
from wsd_blstm.systems.batch import Batch
from wsd_blstm.systems.gloss import embedding, sense_vectors

_CHUNK_SIZE = 4096


class GlossMatcher(System):
    """Scores a sense by the similarity of its dictionary texts to the target.

    It returns two scores:

        gloss   the dot product of the sense's vector and the target's unit vector
        topic   the cosine of the sentence encoder's vectors for the definition and the context

    Its arrays are `centres`, from `embedding.compute_text_means`, and with training data those of
    `sense_vectors`. The texts of any other sense are encoded when it is first a candidate.
    """

    def __init__(self, context: ModelContext, arrays: Mapping[str, np.ndarray]) -> None:
        super().__init__(context, arrays)
        self._encoders = context.encoder_set.encoders
        self._sense_table = _VectorTable(self._compute_sense_vectors)
        self._topic_table = _VectorTable(self._compute_topic_vectors)
        if "rows" in arrays:
            self._sense_table.update(zip(arrays["rows"].tolist(), arrays["vectors"], strict=True))

    @classmethod
    def fit(cls, job: TrainingJob) -> Self:
        """Compute the mean vectors, and learn from the examples if there are any."""
        lexicon = job.context.dictionary
        encoder = job.context.encoder_set.encoders["encoder"]
        arrays = {"centres": embedding.compute_text_means(encoder, lexicon)}
        if job.examples.instances:
            embed_rows = partial(embedding.embed_senses, encoder, lexicon, arrays["centres"])
            arrays |= sense_vectors.fit_sense_vectors(lexicon, job.examples, embed_rows)
        return cls(job.context, arrays)

    def score(self, batch: Batch) -> LogScores:
        """Return the scores of the senses that the dictionary lists."""
        targets = batch.encoded.astype(np.float32)
        if "whitening" in self._arrays:
            targets = normalize_rows(targets @ self._arrays["whitening"])
        scores = {"gloss": self._sense_table.score_targets(batch, targets)}
        if encoder := self._encoders.get("sentence_encoder"):
            contexts = encoder.encode_with_context(batch.instances)[1].astype(np.float32)
            scores["topic"] = self._topic_table.score_targets(batch, normalize_rows(contexts))
        return scores

    def _compute_sense_vectors(self, rows: Sequence[int]) -> np.ndarray:
        features, priors = embedding.embed_senses(
            self._encoders["encoder"], self.context.dictionary, self._arrays["centres"], rows
        )
        if "mapping" not in self._arrays:
            return priors
        means = sense_vectors.predict_means(self._arrays, features, priors)
        return sense_vectors.combine_vectors(self._arrays, means, priors)

    def _compute_topic_vectors(self, rows: Sequence[int]) -> np.ndarray:
        texts = [definitions.build_definition(self.context.dictionary, row) for row in rows]
        return normalize_rows(embedding.encode_texts(self._encoders["sentence_encoder"], texts)[1])


class _VectorTable(dict[int, np.ndarray]):
    """Vectors by lexicon row. `compute_vectors` supplies those of new rows."""

    def __init__(self, compute_vectors: Callable[[Sequence[int]], np.ndarray]) -> None:
        self._compute_vectors = compute_vectors

    def score_targets(self, batch: Batch, targets: np.ndarray) -> np.ndarray:
        """Return each candidate's dot product with its target, or NaN if the lexicon lacks it."""
        in_dictionary = np.flatnonzero(batch.rows >= 0)
        if missing := sorted(set(batch.rows[in_dictionary].tolist()).difference(self)):
            self.update(
                zip(missing, self._compute_vectors(missing).astype(np.float16), strict=True)
            )
        target_indices = batch.repeat_per_candidate(np.arange(len(targets)))
        scores = np.full(len(batch.rows), np.nan)
        for start in range(0, len(in_dictionary), _CHUNK_SIZE):
            chunk = in_dictionary[start : start + _CHUNK_SIZE]
            vectors = np.array([self[row] for row in batch.rows[chunk].tolist()], np.float32)
            scores[chunk] = np.einsum("ij,ij->i", vectors, targets[target_indices[chunk]])
        return scores
