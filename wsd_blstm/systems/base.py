"""The interface that every system implements, and the arguments that it receives."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from glove import Vectors
from prox.dictionary.lexicon import Lexicon
from prox.io.arrays import ArrayMapping, Arrays
from prox.io.paths import StrPath
from wsd_blstm.config import Config, Settings
from wsd_blstm.senses.candidates import Candidates, LemmaSenses
from wsd_blstm.senses.inventory import Inventory
from wsd_blstm.systems import select_systems
from wsd_blstm.systems.batch import Batch
from wsd_blstm.systems.encoders import EncoderSet
from wsd_blstm.text.vocabulary import Vocabulary, count_words
from wsd_blstm.types import Instance

History = list[dict[str, float]]
"""The metrics of each training epoch."""

LogScores = dict[str, np.ndarray]
"""Named per-candidate log scores. NaN means that the system cannot score a candidate."""

HAS_EVIDENCE = "has_evidence"
"""An optional key of `LogScores`. Its booleans tell whether the context affected the scores."""


@dataclass(frozen=True)
class ModelContext:
    """The read-only data that the systems of one model share.

    Attributes:
        config: The settings.
        inventory: The lemmas and senses of the training data.
        lexicon: The dictionary, if there is one.
        encoder_set: The pretrained encoders, if there are any.
        network: The user's subclass of `BLSTM`, if any.
        network_args: Keyword arguments of its constructor.
    """

    config: Config
    inventory: Inventory
    lexicon: Lexicon | None = None
    encoder_set: EncoderSet = field(default_factory=EncoderSet)
    network: Any = None
    network_args: Settings = field(default_factory=dict)

    @property
    def dictionary(self) -> Lexicon:
        """The lexicon, for a system that is registered as needing one."""
        assert self.lexicon, "resolve_config rejects this system without a dictionary"
        return self.lexicon

    @cached_property
    def candidates(self) -> Candidates:
        """The lookup of candidate senses."""
        include_unseen = self.config.all_words or select_systems(self.config.systems, "dictionary")
        return Candidates(self.inventory, self.lexicon, bool(include_unseen))

    def create_batch(
        self, instances: Sequence[Instance], entries: Sequence[LemmaSenses] = ()
    ) -> Batch:
        """Pair each instance with an entry of candidates, by default that of its exact lemma."""
        entries = entries or [self.candidates.get_entry(instance.lemma) for instance in instances]
        if self.config.whole_document:
            instances = list(map(Instance.in_document, instances))
        return Batch(instances, entries, self.encoder_set)


@dataclass(frozen=True)
class TrainingJob:
    """The argument of `System.fit`.

    Attributes:
        context: The model's shared data.
        examples: The training instances. There are none if the model has only a dictionary.
        vectors: Pretrained word vectors, if the settings provide any.
        data_dir: The directory of downloaded data.
        checkpoint: A file that makes training resumable.
        on_epoch: Called with the history after each epoch.
        validate: Returns the F1 of a system alone on held-out data. None without such data.
        progress: Whether to show progress bars.
        callbacks: Keras callbacks.
        held_out: The held-out instances, if there are any. A system must not train on them.
    """

    context: ModelContext
    examples: Batch
    vectors: Vectors | None = None
    data_dir: StrPath | None = None
    checkpoint: StrPath | None = None
    on_epoch: Callable[[History], None] | None = None
    validate: Callable[[System], float] | None = None
    progress: bool = False
    callbacks: Sequence[Any] = ()
    held_out: Batch | None = None

    @cached_property
    def word_counts(self) -> Counter[str]:
        """The frequency of each word in the training contexts."""
        return count_words(self.examples.instances, self.context.config)

    @cached_property
    def words(self) -> list[str]:
        """The vocabulary."""
        return Vocabulary.from_counts(self.word_counts, self.context.config, self.vectors).words


class System(ABC):
    """One way to score candidate senses.

    Its entire state is a dictionary of arrays, so a saved model needs no pickle.

    Args:
        context: The model's shared data.
        arrays: The state that `fit` computed, or that `arrays()` returned before saving.
    """

    history: Sequence[dict[str, float]] = ()
    """The metrics of each epoch, if `fit` trains in epochs."""

    def __init__(self, context: ModelContext, arrays: ArrayMapping) -> None:
        self.context = context
        self._arrays = dict(arrays)

    @classmethod
    def fit(cls, job: TrainingJob) -> Self:
        """Return a trained system. It must not modify `job`."""
        return cls(job.context, {})

    @abstractmethod
    def score(self, batch: Batch) -> LogScores:
        """Return per-candidate log scores under the system's registered name.

        A target's scores must not depend on the rest of the batch. Without a `HAS_EVIDENCE` key,
        the context is taken to have affected a target whose candidates' scores differ.
        """

    def arrays(self) -> Arrays:
        """Return the state to save."""
        return self._arrays
