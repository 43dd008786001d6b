"""The public API: a word sense disambiguator that follows scikit-learn's conventions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from prox.io.errors import InputError
from prox.io.paths import StrPath
from wsd_blstm.arguments import Data, attach_labels, check_instances, check_texts
from wsd_blstm.config import FIELDS, Settings, get_rule, merge_settings
from wsd_blstm.configuration import configure_model
from wsd_blstm.evaluation.scoring import score_rankings
from wsd_blstm.formats.labels import resolve_labels
from wsd_blstm.labelling import annotate_texts
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.senses.dictionary import DictionarySource
from wsd_blstm.store import saved_model
from wsd_blstm.systems.base import History
from wsd_blstm.types import Cue, Instance, Occurrence, Ranking

_OPTIONS = ("preset", "data_dir", "progress", "network", "network_args")


class Disambiguator(ClassifierMixin, BaseEstimator):
    """Learns word senses from labelled instances, from a dictionary, or from both.

    `X` is always a list of `Instance`, or a DataFrame with the columns of a table. Bad input raises
    `InputError`.

    Args:
        preset: "best", "bert" or "paper".
        data_dir: The directory of downloaded data. The default is $WSD_DATA_DIR.
        progress: Whether to show progress bars.
        network: A subclass of `BLSTM` to train instead of the paper's.
        network_args: Keyword arguments of its constructor.
        **settings: Any settings of `Config`. One that is omitted or None has the preset's value.
            Unless `system` is set, a setting of the BLSTM adds the BLSTM to the preset's systems.

    Example:
        >>> wsd = Disambiguator().fit(read_instances("train.csv"))
        >>> wsd.disambiguate("She sat on the bank of the river.")
    """

    def __init__(
        self,
        preset: str = "best",
        *,
        data_dir: StrPath | None = None,
        progress: bool = True,
        network: type | None = None,
        network_args: Settings | None = None,
        **settings: Any,
    ) -> None:
        self.preset = preset
        self.data_dir = data_dir
        self.progress = progress
        self.network = network
        self.network_args = network_args
        for name in settings:
            get_rule(name)  # Rejects an unknown name.
        self.__dict__.update(dict.fromkeys(FIELDS), **settings)

    @classmethod
    def from_dictionary(
        cls,
        dictionary: DictionarySource,
        preset: str = "best",
        *,
        encoding: str = "utf-8",
        **options: Any,
    ) -> Self:
        """Return a model that needs no training.

        Args:
            dictionary: A name such as "wordnet", a path, or `{lemma: {sense: gloss}}`.
            preset: "best", "bert" or "paper".
            encoding: The encoding of a dictionary that is a table.
            **options: Other arguments of the constructor.
        """
        wsd = cls(preset, **options)
        wsd.pipeline_ = Pipeline.from_dictionary(
            dictionary, preset, data_dir=wsd.data_dir, encoding=encoding, **wsd._get_settings()
        )
        return wsd

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return every constructor argument, including each setting."""
        return {name: vars(self).get(name) for name in (*_OPTIONS, *FIELDS)}

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self._get_settings().items())
        return f"Disambiguator({self.preset!r}{settings})"

    def fit(
        self,
        X: Data,
        y: Iterable[str | int] | None = None,
        *,
        glosses: DictionarySource | None = None,
        callbacks: Sequence[Any] | None = None,
        **options: Any,
    ) -> Self:
        """Train a new model.

        Args:
            X: The instances. Those without a label are skipped.
            y: A label for each instance. The default is the instances' `senses`.
            glosses: A dictionary, as in `from_dictionary`.
            callbacks: Keras callbacks for the BLSTM.
            **options: `checkpoint`, a file that makes the BLSTM's training resumable, and
                `on_epoch`, a function that is called with the history after each epoch.

        Returns:
            This estimator.
        """
        config, lexicon = configure_model(
            self.preset,
            self._get_settings(),
            glosses,
            self.data_dir,
            network=self.network or callbacks,
        )
        instances, has_integer_labels = attach_labels(check_instances(X, config.language), y)
        self.pipeline_ = Pipeline.train(
            config,
            [instance for instance in instances if instance.senses],
            lexicon,
            data_dir=self.data_dir,
            network=self.network,
            network_args=self.network_args,
            callbacks=callbacks or (),
            progress=self.progress,
            **options,
        )
        self.pipeline_.inventory.has_integer_labels = has_integer_labels
        return self

    @property
    def model_(self) -> Any:
        """The BLSTM's Keras model. `pipeline_.encode(instances)` returns its inputs."""
        return self._get_pipeline().network_system.model

    @property
    def history_(self) -> History:
        """The BLSTM's loss and seconds in each epoch."""
        _ = self.model_  # Raises if there is no BLSTM.
        return list(self.pipeline_.history)

    @property
    def classes_(self) -> np.ndarray:
        """Every sense that the model can predict, sorted."""
        senses = self._get_pipeline().candidates.all_senses
        return self._to_array(sorted(set(map(self._to_label, senses))))

    def rank(self, X: Data) -> list[Ranking]:
        """Return each instance's (sense, probability) pairs, best first, or [] if it is unknown."""
        return list(map(self._to_labels, self._get_pipeline().rank(self._check_instances(X))))

    def predict(self, X: Data) -> np.ndarray:
        """Return each instance's best sense. An unknown lemma gets "", or among integers -1."""
        rankings = self.rank(X)
        # scikit-learn's metrics cannot sort None among labels.
        has_integers = self.pipeline_.inventory.has_integer_labels
        unknown = min([0, *self.classes_]) - 1 if has_integers else ""
        return self._to_array([ranking[0][0] if ranking else unknown for ranking in rankings])

    def predict_proba(self, X: Data) -> np.ndarray:
        """Return an (instances, `classes_`) array, with zeros outside each lemma's senses."""
        rankings = self.rank(X)
        columns = {sense: column for column, sense in enumerate(self.classes_)}
        probabilities = np.zeros((len(rankings), len(columns)))
        for row, ranking in enumerate(rankings):
            for sense, probability in ranking:
                probabilities[row, columns[sense]] += probability
        return probabilities

    def score(self, X: Data, y: Iterable[str | int] | None = None) -> float:
        """Return the accuracy from 0 to 1. An unknown lemma counts as an error."""
        instances, _ = attach_labels(self._check_instances(X), y)
        if not all(instance.senses for instance in instances):
            raise InputError("Some instances have no sense to score against. Label or remove them.")
        instances = resolve_labels(instances, self.pipeline_.lexicon)
        return score_rankings(instances, self.pipeline_.rank(instances)).recall / 100

    def explain(self, instance: Instance) -> list[Cue]:
        """Return the context words, from the one that most supports the best sense to the least."""
        return self._get_pipeline().explain(*self._check_instances([instance]))

    def find(self, text: str, lemmas: Collection[str] | None = None) -> list[Instance]:
        """Return the words and phrases of `text` that the model knows, or those of `lemmas`."""
        return next(self.find_each([text], lemmas))

    def find_each(
        self, texts: Iterable[str], lemmas: Collection[str] | None = None
    ) -> Iterator[list[Instance]]:
        """Yield `find` for each text. An all-words model is faster on many texts at once."""
        return self._get_pipeline().target_finder.find_targets(check_texts(texts), lemmas)

    def disambiguate(self, text: str, cues: int = 0, **options: Any) -> list[Occurrence]:
        """Find the known words of a text, and predict their senses.

        Args:
            text: Running text.
            cues: The maximum number of supporting context words to report for each target.
            **options: `lemmas`, `grain` and `min_probability`, as in `disambiguate_each`.

        Returns:
            An occurrence for each target, in the order of the text.
        """
        (occurrences,) = self.disambiguate_each([text], cues, n_jobs=1, **options)
        return occurrences

    def disambiguate_each(
        self, texts: Iterable[str], cues: int = 0, **options: Any
    ) -> Iterator[list[Occurrence]]:
        """Yield `disambiguate` for each of many texts, in order and in bounded memory.

        Args:
            texts: Running text. It is consumed lazily.
            cues: The maximum number of supporting context words to report for each target.
            **options: Any of these:
                `lemmas`: label only these, such as ["bank", "run.v"], even inside phrases.
                `grain`: "sense", or "supersense" for WordNet's lexicographer files.
                `min_probability`: if the best probability is lower, `sense` is None.
                `n_jobs`: the number of joblib workers. The default is every core on a large input.
        """
        results = annotate_texts(
            self._get_pipeline(), check_texts(texts), cue_count=cues, **options
        )
        if not self.pipeline_.inventory.has_integer_labels:
            return results
        return (list(map(self._restore_labels, occurrences)) for occurrences in results)

    def save(self, directory: StrPath) -> None:
        """Save the model, and replace any model that is already in `directory`."""
        saved_model.save(directory, self._get_pipeline())

    @classmethod
    def load(cls, directory: StrPath, network: type | None = None) -> Self:
        """Load a saved model. That runs no code, so a custom `network` must be passed again."""
        pipeline = saved_model.load(directory, network)
        options = {"network": network, "network_args": pipeline.context.network_args or None}
        wsd = cls(pipeline.config.preset, **merge_settings(pipeline.config.settings, options))
        wsd.pipeline_ = pipeline
        return wsd

    def _get_settings(self) -> dict[str, Any]:
        return {name: value for name in FIELDS if (value := vars(self).get(name)) is not None}

    def _get_pipeline(self) -> Pipeline:
        if not hasattr(self, "pipeline_"):
            raise NotFittedError("This Disambiguator has no model yet. Call fit, or use load.")
        return self.pipeline_

    def _check_instances(self, X: Data) -> list[Instance]:
        return check_instances(X, self._get_pipeline().config.language)

    def _to_label(self, sense: Any) -> Any:
        """Convert a sense to the type that it had in `y`."""
        has_integers = self.pipeline_.inventory.has_integer_labels
        return int(sense) if has_integers and str(sense).removeprefix("-").isdecimal() else sense

    def _to_labels(self, ranking: Ranking) -> Ranking:
        return [(self._to_label(sense), probability) for sense, probability in ranking]

    def _to_array(self, labels: list[Any]) -> np.ndarray:
        return np.array(labels, None if self.pipeline_.inventory.has_integer_labels else object)

    def _restore_labels(self, occurrence: Occurrence) -> Occurrence:
        return occurrence._replace(
            sense=self._to_label(occurrence.sense),
            ranking=self._to_labels(occurrence.ranking),
            alternatives=[
                prediction._replace(sense=self._to_label(prediction.sense))
                for prediction in occurrence.alternatives
            ],
        )
