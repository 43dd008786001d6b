"""A model's life cycle: training, saving and loading. `prediction.py` has how it predicts."""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from prox.dictionary.lexicon import Lexicon
from prox.io.arrays import Arrays, add_prefixes, pack_json, select_prefix, unpack_json
from prox.io.errors import InputError
from prox.io.paths import StrPath
from wsd_blstm.config import Config, Settings
from wsd_blstm.configuration import configure_model
from wsd_blstm.evaluation.scoring import score_rankings
from wsd_blstm.prediction import SensePredictor
from wsd_blstm.pretrained import loading
from wsd_blstm.pretrained.encoder.files import EncoderFiles
from wsd_blstm.senses import definitions
from wsd_blstm.senses.dictionary import DictionarySource, list_lemmas
from wsd_blstm.senses.inventory import Inventory
from wsd_blstm.systems import import_system, select_systems
from wsd_blstm.systems.base import ModelContext, System, TrainingJob
from wsd_blstm.systems.encoders import EncoderSet
from wsd_blstm.systems.ensemble import LogLinearEnsemble
from wsd_blstm.systems.weights import build_ensemble
from wsd_blstm.text.forms import collect_forms
from wsd_blstm.training_data import prepare_training_data
from wsd_blstm.types import Instance

if TYPE_CHECKING:
    from wsd_blstm.text.targets import TargetFinder


class MissingNetworkError(InputError, AttributeError):
    """The model has no BLSTM. It is an AttributeError so that `hasattr(wsd, "model_")` is false."""


@dataclasses.dataclass(eq=False, repr=False)
class Pipeline(SensePredictor):
    """A trained model. Build one with `train`, `from_dictionary` or `from_arrays`.

    Attributes:
        forms: The lemma of each word form in the training data.
        held_out: The instances that `train` held out. They are not saved.
        history: The metrics of each training epoch. They are not saved.
    """

    forms: dict[str, str]
    held_out: Sequence[Instance] = ()
    history: Sequence[dict] = ()

    @classmethod
    def train(
        cls,
        config: Config,
        instances: Sequence[Instance],
        lexicon: Lexicon | None = None,
        *,
        data_dir: StrPath | None = None,
        network: Any = None,
        network_args: Settings | None = None,
        callbacks: Sequence[Any] = (),
        progress: bool = True,
        **job_options: Any,
    ) -> Self:
        """Train each system of `config`, independently of the others.

        Args:
            config: The resolved settings.
            instances: The labelled instances. With none, the model has only its dictionary.
            lexicon: The dictionary, if any.
            data_dir: The directory of downloaded data.
            network: A subclass of `BLSTM` to train instead of the paper's.
            network_args: Keyword arguments of its constructor.
            callbacks: Keras callbacks for the BLSTM.
            progress: Whether to show progress bars.
            **job_options: `checkpoint` and `on_epoch`, as in `TrainingJob`.

        Raises:
            InputError: An argument has no effect, or the data or a pretrained file is unusable.
        """
        if (network or network_args or callbacks) and "blstm" not in config.systems:
            raise InputError(
                f"network, network_args and callbacks would have no effect on "
                f"system={config.system}: they require blstm."
            )
        progress = progress and bool(instances)
        vectors = loading.load_vectors(config, instances, data_dir)
        if vectors:  # Only the file knows its size.
            config = dataclasses.replace(config, embedding_size=vectors.size)
        encoder_files = loading.locate_encoders(config)
        encoder_set = EncoderSet.from_files(config, encoder_files, cached=bool(instances))
        examples, held_out = prepare_training_data(config, instances, lexicon, data_dir)
        inventory = Inventory.from_instances(examples)
        context = ModelContext(config, inventory, lexicon, encoder_set, network, network_args or {})
        batch = context.create_batch(examples)
        if encoder_set.size:
            # A model that scores with its dictionary may have too few examples for a stable mean.
            reference = []
            if lexicon and select_systems(config.systems, "dictionary"):
                reference = definitions.list_centering_instances(lexicon)
            batch.encoded = encoder_set.fit_encode(batch.instances, reference, progress)

        def validate_system(system: System) -> float:
            name = next(name for name in config.systems if import_system(name) is type(system))
            predictor = SensePredictor(context, {name: system}, build_ensemble(context, [name]))
            return score_rankings(held_out, predictor.rank(held_out)).f1

        job = TrainingJob(
            context,
            batch,
            vectors,
            data_dir,
            validate=validate_system if held_out else None,
            progress=progress,
            callbacks=callbacks,
            held_out=context.create_batch(held_out) if held_out else None,
            **job_options,
        )
        systems = {name: import_system(name).fit(job) for name in config.systems}
        lists_lemmas = context.candidates.include_unseen and not config.all_words
        forms = collect_forms(examples, list_lemmas(context.dictionary) if lists_lemmas else ())
        history = [epoch for system in systems.values() for epoch in system.history]
        return cls(context, systems, build_ensemble(context, systems), forms, held_out, history)

    @classmethod
    def from_dictionary(
        cls,
        dictionary: DictionarySource,
        preset: str = "best",
        *,
        data_dir: StrPath | None = None,
        encoding: str = "utf-8",
        **settings: Any,
    ) -> Self:
        """Build a model without training data. The arguments are those of `configure_model`."""
        config, lexicon = configure_model(
            preset, settings, dictionary, data_dir, encoding, labels=False
        )
        return cls.train(config, [], lexicon, data_dir=data_dir)

    # Saving and loading

    @property
    def encoder_files(self) -> dict[str, EncoderFiles]:
        return {name: encoder.files for name, encoder in self.context.encoder_set.encoders.items()}

    def arrays(self) -> Arrays:
        """Return the state that, with `config` and `encoder_files`, determines every prediction."""
        arrays = add_prefixes(
            dictionary=self.lexicon.arrays() if self.lexicon else {},
            **{name: system.arrays() for name, system in self.systems.items()},
        )
        arrays["inventory.senses"] = pack_json(
            [getattr(self.inventory, field.name) for field in dataclasses.fields(Inventory)]
        )
        arrays["forms"] = pack_json(self.forms)
        arrays["ensemble"] = pack_json(vars(self.ensemble))
        if self.encoder_files:
            arrays["mean_vector"] = self.context.encoder_set.mean_vector
        return arrays

    @classmethod
    def from_arrays(
        cls,
        config: Config,
        arrays: Arrays,
        encoder_files: Mapping[str, EncoderFiles],
        network: Any = None,
        network_args: Settings | None = None,
    ) -> Self:
        """Restore a model from its `config`, `arrays()`, `encoder_files` and network class."""
        lexicon_arrays = select_prefix("dictionary", arrays)
        context = ModelContext(
            config,
            Inventory(*unpack_json(arrays["inventory.senses"])),
            Lexicon.from_arrays(lexicon_arrays) if lexicon_arrays else None,
            EncoderSet.from_files(config, encoder_files, arrays.get("mean_vector")),
            network,
            network_args or {},
        )
        systems = {
            name: import_system(name)(context, select_prefix(name, arrays))
            for name in config.systems
        }
        ensemble = LogLinearEnsemble(**unpack_json(arrays["ensemble"]))
        return cls(context, systems, ensemble, unpack_json(arrays["forms"]))

    def __reduce__(self) -> tuple[Any, ...]:
        network = self.context.network, self.context.network_args
        arguments = self.config, self.arrays(), self.encoder_files, *network
        return self.from_arrays, arguments, {"held_out": self.held_out, "history": self.history}

    # The BLSTM

    @property
    def network_system(self) -> Any:
        """The BLSTM's system. It raises `MissingNetworkError` if the model has none."""
        if "blstm" not in self.systems:
            raise MissingNetworkError(
                f"This model has system={self.config.system}, and no BLSTM. Train it with "
                'system="blstm+svm", preset="paper", or a BLSTM setting such as dropword=0.1.'
            )
        return self.systems["blstm"]

    def encode(self, instances: Sequence[Instance]) -> dict[str, np.ndarray]:
        """Return the BLSTM's inputs. An unknown lemma has the id -1, which it does not accept."""
        batch = self.context.create_batch(instances)
        return self.network_system.encode_inputs(batch, range(len(instances)))

    # Running text

    @cached_property
    def target_finder(self) -> TargetFinder:
        """The finder of this model's targets in running text."""
        from wsd_blstm.text.targets import TargetFinder  # slow to import

        config = self.config
        if not config.all_words:
            return TargetFinder(
                "forms", config.language, forms=self.forms, tokenized=config.tokenized
            )
        return TargetFinder(
            "full" if self.context.dictionary.is_full_dictionary else "table",
            config.language,
            lexicon=self.lexicon,
            forms=self.forms,
            skip_foreign_text=config.skip_foreign_text,
        )
