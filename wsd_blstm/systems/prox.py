"""The Prox system: random walks on the dictionary's graph, from the context to each sense."""

from collections import defaultdict
from typing import Self

import numpy as np

from prox import Prox
from prox.dictionary.sources import locate_gloss_corpus, locate_syntagnet
from prox.io.arrays import Arrays
from wsd_blstm.systems.base import HAS_EVIDENCE, LogScores, ModelContext, System, TrainingJob
from wsd_blstm.systems.batch import Batch
from wsd_blstm.types import Document


class ProxScorer(System):
    """Adapts `prox.Prox` to the interface of a system. `fit` passes `prox` instead of `arrays`."""

    def __init__(self, context: ModelContext, arrays: Arrays, prox: Prox | None = None) -> None:
        self.prox = prox or Prox.from_arrays(context.dictionary, arrays)

    @classmethod
    def fit(cls, job: TrainingJob) -> Self:
        config = job.context.config
        syntagnet = locate_syntagnet(job.data_dir) if config.syntagnet else None
        gloss_corpus = locate_gloss_corpus(job.data_dir) if config.gloss_corpus else []
        prox = Prox.of(job.context.dictionary, config.walks, syntagnet, gloss_corpus)
        return cls(job.context, {}, prox)

    def arrays(self) -> Arrays:
        return self.prox.arrays()

    def score(self, batch: Batch) -> LogScores:
        # One walk from a text serves all of its targets, so they are scored together.
        groups = defaultdict(list)
        for instance, entry, start in zip(
            batch.instances, batch.entries, batch.starts.tolist(), strict=True
        ):
            if rows := [row for row in entry.rows if row >= 0]:
                indices = [start + index for index, row in enumerate(entry.rows) if row >= 0]
                groups[instance.document or instance.text].append((instance, rows, indices))
        scores = np.full(len(batch.rows), np.nan)
        has_evidence = np.zeros(len(batch.rows), bool)
        for text, group in groups.items():
            if isinstance(text, Document):
                positions = [(instance.position, rows) for instance, rows, _ in group]
                result = self.prox.score_document(text.lemmas, positions)
            else:
                spans = [(instance.start, instance.end, rows) for instance, rows, _ in group]
                result = self.prox.score_text(text, spans)
            indices = [index for _, _, target_indices in group for index in target_indices]
            scores[indices] = result.values
            has_evidence[indices] = result.has_evidence[result.target_indices]
        return {"prox": scores, HAS_EVIDENCE: has_evidence}
