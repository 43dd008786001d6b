"""Prediction: instances → candidate senses → each system's scores → ensemble → occurrences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, islice, repeat
from typing import Any

import numpy as np

from prox.io.errors import InputError
from wsd_blstm.explanation import find_cues
from wsd_blstm.segments import reduce_segments
from wsd_blstm.systems import select_systems
from wsd_blstm.systems.base import HAS_EVIDENCE, LogScores, ModelContext, System
from wsd_blstm.systems.batch import Batch
from wsd_blstm.systems.ensemble import LogLinearEnsemble
from wsd_blstm.types import Cue, Instance, Occurrence, Ranking, SensePrediction

CHUNK_SIZE = 8192  # the number of targets whose features are in memory at a time
GRAINS = ("sense", "supersense")


@dataclass(eq=False, repr=False)
class SensePredictor:
    """Ranks the senses of instances with trained systems.

    Attributes:
        context: The data that the systems share.
        systems: The trained systems by name.
        ensemble: Combines their scores.
    """

    context: ModelContext
    systems: Mapping[str, System]
    ensemble: LogLinearEnsemble

    def __post_init__(self) -> None:
        self.config = self.context.config
        self.inventory = self.context.inventory
        self.lexicon = self.context.lexicon
        self.candidates = self.context.candidates

    def has_lemma(self, lemma: str) -> bool:
        """Return whether `lemma` has any candidate senses."""
        return bool(self.candidates.find_lemma_entries(lemma))

    def rank(self, instances: Sequence[Instance]) -> list[Ranking]:
        """Return each instance's (sense, probability) pairs, best first, or [] if it is unknown."""
        return [
            [prediction[:2] for prediction in predictions]
            for _, predictions, _ in self._predict_senses(instances, "sense")
        ]

    def annotate(
        self,
        instances: Sequence[Instance],
        *,
        grain: str = "sense",
        min_probability: float = 0.0,
        cue_count: int = 0,
    ) -> list[Occurrence]:
        """Predict the sense of each instance.

        Args:
            instances: The targets.
            grain: "sense", or "supersense" to sum probabilities over WordNet's lexicographer files.
            min_probability: The model abstains if the best probability is lower.
            cue_count: The maximum number of cues for each target.

        Returns:
            One occurrence for each instance, in order.

        Raises:
            InputError: An option is invalid, or the model's dictionary has no supersenses.
        """
        if grain not in GRAINS:
            raise InputError(f"grain must be {' or '.join(GRAINS)}, not {grain!r}.")
        if grain == "supersense" and not self._has_supersenses:
            raise InputError("grain=supersense requires a model whose dictionary is a wordnet.")
        if not 0 <= min_probability <= 1:
            raise InputError(f"min_probability must be from 0 to 1, not {min_probability!r}.")
        return [
            self._build_occurrence(*result, grain, min_probability, cue_count)
            for result in self._predict_senses(instances, grain)
        ]

    def explain(self, instance: Instance) -> list[Cue]:
        """Return the context words, from the one that most supports the best sense to the least."""
        return find_cues(instance, self.rank, self.config)

    def score_batch(self, batch: Batch) -> LogScores:
        """Return the scores of all systems, and under `HAS_EVIDENCE` whether any used context."""
        scores: LogScores = {}
        has_evidence = np.zeros(len(batch.rows), bool)
        for name, system in self.systems.items():
            scores |= system.score(batch)
            if HAS_EVIDENCE in scores:
                has_evidence |= scores.pop(HAS_EVIDENCE)
            else:
                has_evidence |= scores[name] < reduce_segments(np.fmax, scores[name], batch.sizes)
        return scores | {HAS_EVIDENCE: batch.sum_per_target(has_evidence) > 0}

    def _predict_senses(
        self, instances: Sequence[Instance], grain: str
    ) -> Iterator[tuple[Instance, list[SensePrediction], bool]]:
        """Yield each instance with its ranked candidates and its `Occurrence.has_evidence`."""
        for chunk in batched(instances, CHUNK_SIZE, strict=False):
            entry_lists = list(map(self.candidates.find_entries, chunk))
            # A target with several possible lemmas is scored once for each.
            pairs = [
                (instance, entry)
                for instance, entries in zip(chunk, entry_lists, strict=True)
                if _is_ambiguous(entries)
                for entry, _ in entries
            ]
            if pairs:
                batch = self.context.create_batch(*zip(*pairs, strict=True))
                scores = self.score_batch(batch)
                joint = iter(self.ensemble.predict_joint(batch, scores).tolist())
                evidence = iter(scores[HAS_EVIDENCE][batch.starts].tolist())
            for instance, entries in zip(chunk, entry_lists, strict=True):
                is_scored = _is_ambiguous(entries)
                predictions = self.candidates.rank_senses(
                    entries, joint if is_scored else repeat(1.0), instance.is_name, grain
                )
                flags = list(islice(evidence, len(entries))) if is_scored else entries
                yield instance, predictions, any(flags)

    def _build_occurrence(
        self,
        instance: Instance,
        predictions: list[SensePrediction],
        has_evidence: bool,
        grain: str,
        min_probability: float,
        cue_count: int,
    ) -> Occurrence:
        target = instance.target, instance.start, instance.end
        if not predictions:
            return Occurrence(*target, instance.lemma, None, None, None, [], [])
        sense, probability, lemma, row, gloss = predictions[0]
        ranking = [prediction[:2] for prediction in predictions]
        cues = self.explain(instance)[:cue_count] if cue_count else []
        occurrence = Occurrence(*target, lemma, sense, probability, gloss, ranking, cues)
        occurrence.has_evidence = has_evidence
        if lemma.startswith(instance.lemma):  # Otherwise "pick.v" beat the phrase "pick_up.v".
            occurrence.spans = instance.spans
        if self.inventory.lemmas and self.candidates.get_entry(lemma).lemma_id < 0:
            occurrence.backoff = [*select_systems(self.systems, "dictionary"), "first sense"][0]
        if probability < min_probability:
            return occurrence._replace(
                sense=None, gloss=None, abstained=True, alternatives=predictions
            )
        occurrence.alternatives = predictions[1:]
        if grain == "supersense":
            occurrence.supersense = sense
        elif self.lexicon and row >= 0:
            vars(occurrence).update(self.lexicon.get_synset_ids(row))  # synset and offset
            occurrence.supersense = self.lexicon.get_supersense(row) or None
        return occurrence

    @cached_property
    def _has_supersenses(self) -> bool:
        lexicon = self.lexicon
        return bool(lexicon and any(map(lexicon.get_supersense, lexicon.list_sense_rows())))


def _is_ambiguous(entries: Sequence[Any]) -> bool:
    return len(entries) > 1 or any(len(entry.senses) > 1 for entry, _ in entries)
