"""Every setting, defined once. Flags, saved models, grids and docs/settings.md derive from it.

A *group* is a frozen dataclass of related settings. Each system names the groups that it reads
when it is registered (see `systems/__init__.py`), and `Config` holds the settings of all groups.
"""

import dataclasses
import difflib
import math
import numbers
import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NamedTuple

from prox.io.errors import InputError
from prox.text.languages import resolve_language

PAPER_EMBEDDING_SIZE = 100
FILE_SETTINGS = ("glove", "encoder", "sentence_encoder", "graft")
MIN_EPOCH_COUNT = 12
MIN_UPDATE_COUNT = 300
MAX_DECAY_FACTOR = 40  # The paper's learning rate decays from 2.0 to 0.05.
LEARNING_RATES = {
    "sgd": 2.0,
    "adam": 0.003,
    "adamw": 0.003,
    "adamax": 0.003,
    "nadam": 0.003,
    "lamb": 0.003,
    "muon": 0.003,
    "rmsprop": 0.003,
    "schedulefreeadamw": 0.003,
    "adafactor": 0.01,
    "adagrad": 0.1,
    "ftrl": 0.1,
    "adadelta": 1.0,
    "lion": 0.0003,
}
"""The default learning rate of each Keras optimizer."""

type Settings = Mapping[str, Any]
"""Values by the name of their setting."""

_ACCEPTED_TYPES = {int: numbers.Integral, float: numbers.Real}


class Rule(NamedTuple):
    """The values that a setting accepts.

    Attributes:
        kind: The type of the value: bool, int, float or str.
        wording: Completes the error message "NAME must be ...".
        allows: Returns whether a normalized value of that type is valid.
        normalize: Converts a value to its canonical form.
    """

    kind: type
    wording: str
    allows: Callable = lambda _: True
    normalize: Callable = lambda value: value


def accept_integers(minimum: int, maximum: int) -> Rule:
    """Return the rule for an integer in a closed range."""
    wording = f"an integer from {minimum} to {maximum:,}"
    return Rule(int, wording, lambda value: minimum <= value <= maximum)


def accept_choices(*choices: str) -> Rule:
    """Return the rule for one of the lower-case `choices`, written in any letter case."""
    return Rule(str, " or ".join(choices), choices.__contains__, str.lower)


BOOLEAN = Rule(bool, "true or false")
RATE = Rule(float, "at least 0 and below 1", lambda value: 0 <= value < 1)
FRACTION = Rule(float, "above 0 and at most 1", lambda value: 0 < value <= 1)
POSITIVE = Rule(float, "a number above 0", lambda value: 0 < value < math.inf)
NON_NEGATIVE = Rule(float, "a number, 0 or more", lambda value: 0 <= value < math.inf)
SIZE = accept_integers(1, 4096)
NAME = Rule(str, "a name or a path", bool)


def define_setting(default: Any, rule: Rule, description: str, only_with: str = "") -> Any:
    """Define a field of a settings group.

    Args:
        default: The default value. If it is None, then None is also a valid value.
        rule: The values that the setting accepts.
        description: The text for `--help` and for the reference of settings.
        only_with: The name of a boolean property of `Config` without which it has no effect.

    Returns:
        A dataclass field.
    """
    return dataclasses.field(
        default=default, metadata={"rule": rule, "help": description, "only_with": only_with}
    )


def parse_systems(expression: str) -> list[str]:
    """Return the names in an expression such as "svm+prox", in the order of registration.

    Raises:
        InputError: A name is not registered.
    """
    requested = set(re.sub(r"\bmfs\b", "frequency", expression.lower()).replace(" ", "").split("+"))
    if not requested <= SYSTEMS.keys():
        raise InputError(
            f"system must be any of {', '.join(SYSTEMS)} joined by +, not {expression!r}."
        )
    return [name for name in SYSTEMS if name in requested]


@dataclass(frozen=True)
class CommonConfig:
    """The choice of systems, the text and the training data."""

    system: str = define_setting(
        "blstm",
        Rule(str, "names joined by +", bool, lambda value: "+".join(parse_systems(value))),
        "The systems that score senses, joined by +: blstm, svm, gloss, prox, frequency, or one "
        "that you registered. By default the preset chooses.",
    )
    svm_weight: float = define_setting(
        0.0, RATE, "Weight of the SVM's logits; the BLSTM's have the rest.", "has_blstm_and_svm"
    )
    all_words: bool = define_setting(
        False, BOOLEAN, "Label every word of the dictionary, with or without training examples."
    )
    gloss_corpus: bool = define_setting(
        False,
        BOOLEAN,
        "Add the Princeton WordNet Gloss Corpus to Prox's graph and to the training data of an "
        "all-words model.",
        "has_prox_or_all_words",
    )
    skip_foreign_text: bool = define_setting(
        True,
        BOOLEAN,
        "With a full dictionary, skip running text that is clearly in another language. It is off "
        "if you state the language, or if the dictionary is a single file or a mapping.",
    )
    tokenized: bool = define_setting(False, BOOLEAN, "The text is tokenized: split at spaces only.")
    language: str = define_setting(
        "en",
        Rule(str, "a code such as en, or none", bool, resolve_language),
        "Language of the text, such as fr, fra or French. With none, words are not lemmatized.",
    )
    validation_fraction: float = define_setting(
        0.0, RATE, "Fraction of each lemma's instances that is held out."
    )
    train_fraction: float = define_setting(
        1.0, FRACTION, "Fraction of each lemma's remaining instances that is trained on."
    )
    seed: int = define_setting(0, accept_integers(0, 2**31 - 1), "Seed of all randomness.")


@dataclass(frozen=True)
class BLSTMConfig:
    """The paper's network and its training."""

    # The paper's Table 1
    lstm_units: int = define_setting(74, SIZE, "Units in each of the two LSTMs.")
    embedding_dropout: float = define_setting(0.5, RATE, "Dropout on the word embeddings.")
    lstm_dropout: float = define_setting(0.5, RATE, "Dropout on the LSTM output.")
    hidden_dropout: float = define_setting(0.5, RATE, "Dropout on the hidden layer.")
    dropword: float = define_setting(
        0.1, RATE, "Fraction of context words replaced with <dropped>."
    )
    input_noise: float = define_setting(0.2, NON_NEGATIVE, "Gaussian input noise, in units of σ.")
    optimizer: str = define_setting(
        "sgd", accept_choices(*LEARNING_RATES), "A Keras optimizer, such as sgd, adam or adamw."
    )
    momentum: float = define_setting(0.1, RATE, "Momentum of SGD.")
    learning_rate: float = define_setting(
        None, POSITIVE, "Initial learning rate. The default is the optimizer's: 2.0 for sgd."
    )
    learning_rate_decay: float = define_setting(
        0.96, FRACTION, "Factor applied to the learning rate per decay_steps updates."
    )
    init_scale: float = define_setting(
        0.1, POSITIVE, "Weights other than embeddings start from U(-scale, scale)."
    )

    # The paper's section 4
    embedding_init_stddev: float = define_setting(
        0.1, POSITIVE, "Words without a vector start from N(0, stddev)."
    )
    window: int = define_setting(70, SIZE, "Context words on each side of the target.")
    shuffle_words: bool = define_setting(False, BOOLEAN, "Randomize the word order in training.")

    # The authors' code
    hidden_units: int = define_setting(200, SIZE, "Units in the hidden layer.")
    batch_size: int = define_setting(100, accept_integers(1, 10_000), "Instances per update.")
    epochs: int | None = define_setting(
        None,
        accept_integers(1, 100_000),
        "Passes over the training data. If unset, at least 12 epochs and 300 updates.",
    )
    decay_steps: int = define_setting(
        60, accept_integers(1, 10**9), "Updates per factor of learning_rate_decay."
    )
    min_learning_rate: float = define_setting(
        None, NON_NEGATIVE, "Lower bound of the decay. The default is learning_rate / 40."
    )
    clip_norm: float = define_setting(10.0, POSITIVE, "Maximum global norm of the gradient.")

    # Departures from the paper
    cell: str = define_setting("lstm", accept_choices("lstm", "gru"), "The recurrent cell.")
    layers: int = define_setting(1, accept_integers(1, 16), "Recurrent layers in each direction.")
    target_word: bool = define_setting(False, BOOLEAN, "Both LSTMs read the target word last.")
    mark_unknown: bool = define_setting(
        False, BOOLEAN, "Read unknown words as <dropped> instead of skipping them."
    )
    label_smoothing: float = define_setting(
        0.0, RATE, "Probability mass that is spread over the lemma's senses in the labels."
    )
    weight_decay: float | None = define_setting(
        None, NON_NEGATIVE, "Decoupled weight decay. The default is the Keras optimizer's."
    )
    early_stopping_patience: int = define_setting(
        0,
        accept_integers(0, 100_000),
        "Stop after this many epochs without a better held-out F1, and keep the best epoch. "
        "0 disables it; any other value makes validation_fraction default to 0.1.",
    )
    share_parameters: bool = define_setting(
        True, BOOLEAN, "Train one network for all lemmas instead of one for each."
    )


@dataclass(frozen=True)
class VocabularyConfig:
    """The vocabulary and its word vectors."""

    glove: str = define_setting(
        "6B",
        Rule(str, "6B, none, auto or a file", bool),
        "Word vectors: a file; 6B (Stanford's, downloaded if missing); none; or auto (6B if it is "
        "in the data directory and covers the text, else none).",
    )
    embedding_size: int | None = define_setting(
        None, SIZE, "Size of a word embedding. The default is that of the vector file, or 100."
    )
    punctuation: bool = define_setting(True, BOOLEAN, "Keep punctuation marks as words.")
    extra_words: int = define_setting(
        0, accept_integers(0, 10**7), "Add this many of the vector file's first words."
    )


@dataclass(frozen=True)
class LabelConfig:
    """Training instances with several gold senses."""

    all_senses: bool = define_setting(
        False, BOOLEAN, "Learn from every gold sense instead of only the last."
    )


@dataclass(frozen=True)
class EncoderConfig:
    """The frozen pretrained encoder."""

    encoder: str = define_setting(
        "none", NAME, "A pretrained encoder such as BERT: NAME[@REVISION], a directory, or none."
    )
    encoder_window: int = define_setting(
        64, accept_integers(4, 510), "Subwords that the encoder reads.", "has_encoder"
    )
    quantized: bool = define_setting(
        True, BOOLEAN, "On a CPU, run encoders in 8 bits.", "has_encoder"
    )
    whole_document: bool = define_setting(
        False, BOOLEAN, "In running text, read beyond the target's sentence."
    )


@dataclass(frozen=True)
class SVMConfig:
    """The linear SVM."""

    svm_features: str = define_setting(
        "tuned", accept_choices("baseline", "tuned", "all_words"), "The SVM's feature set."
    )


@dataclass(frozen=True)
class GlossConfig:
    """The comparison of contexts with glosses."""

    sentence_encoder: str = define_setting(
        "none", NAME, "A second encoder, which embeds the entire context and the entire gloss."
    )


@dataclass(frozen=True)
class ProxConfig:
    """Random walks on the dictionary's graph."""

    walks: str = define_setting(
        "best",
        accept_choices("best", "paper", "taln", "lexical_sample"),
        "The preset of the prox package.",
    )
    syntagnet: bool = define_setting(
        False, BOOLEAN, "Add SyntagNet's links to WordNet's. Non-commercial use only."
    )
    graft: str = define_setting(
        "none", NAME, "A full dictionary, such as wordnet, to insert your entries into."
    )


class SystemSpec(NamedTuple):
    """A registry entry. `systems.register_system` describes the fields."""

    implementation: str | type
    needs: str
    groups: Collection[type]
    weight: float


SYSTEMS: dict[str, SystemSpec] = {}
"""The registered systems by name. `systems.register_system` fills it."""

FIELDS = {field.name: field for field in dataclasses.fields(CommonConfig)}
"""The settings of all registered systems by name. `systems.register_system` extends it."""


@dataclass(frozen=True, init=False)
class Config(
    ProxConfig,
    GlossConfig,
    SVMConfig,
    EncoderConfig,
    LabelConfig,
    VocabularyConfig,
    BLSTMConfig,
    CommonConfig,
):
    """Validated values of all settings, as attributes. The defaults are the paper's.

    `presets.resolve_config` builds the config of a preset.

    Args:
        preset: The preset that the settings were resolved from. It is only recorded.
        custom_settings: Pairs of name and value for groups that are defined outside this module.
            It is a field so that `dataclasses.replace` preserves them; pass them as `settings`.
        **settings: Values of any settings in `FIELDS`.

    Raises:
        InputError: A setting is unknown, or its value is invalid.
    """

    epochs: int | None = 110
    preset: str = dataclasses.field(default="paper", compare=False)
    custom_settings: tuple = ()

    def __init__(self, preset: str = "paper", custom_settings: Any = (), **settings: Any) -> None:
        values: dict = {
            name: getattr(Config, name, field.default) for name, field in FIELDS.items()
        }
        for name, value in (dict(custom_settings) | settings).items():
            values[name] = validate_setting(name, value)
        if values["learning_rate"] is None:
            values["learning_rate"] = LEARNING_RATES[values["optimizer"]]
        if values["min_learning_rate"] is None:
            values["min_learning_rate"] = values["learning_rate"] / MAX_DECAY_FACTOR
        custom_settings = tuple(item for item in values.items() if not hasattr(Config, item[0]))
        vars(self).update(values, preset=preset, custom_settings=custom_settings)

    @property
    def systems(self) -> list[str]:
        """The names in `system`."""
        return self.system.split("+")

    @property
    def has_encoder(self) -> bool:
        return self.encoder.lower() != "none"

    @property
    def learner_weights(self) -> dict[str, float]:
        """The weights that apply when both of these learners are in an ensemble."""
        return {"blstm": 1 - self.svm_weight, "svm": self.svm_weight}

    @property
    def has_blstm_and_svm(self) -> bool:
        return self.learner_weights.keys() <= set(self.systems)

    @property
    def has_prox_or_all_words(self) -> bool:
        return "prox" in self.systems or self.all_words

    @property
    def vector_size(self) -> int:
        return self.embedding_size or PAPER_EMBEDDING_SIZE

    @property
    def settings(self) -> dict[str, Any]:
        """The value of each setting that has an effect."""
        return {name: getattr(self, name) for name in FIELDS if self.uses_setting(name)}

    def uses_setting(self, name: str) -> bool:
        """Return whether the setting `name` has an effect on the chosen systems."""
        condition = FIELDS[name].metadata["only_with"]
        return name in list_settings(self.systems) and (not condition or getattr(self, condition))

    def get_portable_settings(self) -> dict[str, Any]:
        """Return `settings` with each absolute path reduced to its last component."""
        settings = self.settings
        for name in settings.keys() & FILE_SETTINGS:
            if (path := PurePath(settings[name])).is_absolute():
                settings[name] = path.name
        return settings

    def get_epoch_count(self, instance_count: int) -> int:
        """Return `epochs`, or if it is None, enough epochs for a training set of this size."""
        updates_per_epoch = max(1, instance_count // self.batch_size)
        return self.epochs or max(MIN_EPOCH_COUNT, math.ceil(MIN_UPDATE_COUNT / updates_per_epoch))


def list_settings(systems: Collection[str]) -> list[str]:
    """Return the names of the common settings and of those that any of `systems` reads."""
    groups = [CommonConfig, *(group for system in systems for group in SYSTEMS[system].groups)]
    return list({field.name: None for group in groups for field in dataclasses.fields(group)})


def get_rule(name: str) -> Rule:
    """Return the rule of the setting `name`.

    Raises:
        InputError: There is no such setting.
    """
    if name not in FIELDS:
        matches = difflib.get_close_matches(name, FIELDS, n=1)
        advice = f"Did you mean {matches[0]}?" if matches else f"Choose from {', '.join(FIELDS)}."
        raise InputError(f"There is no setting named {name!r}. {advice}")
    return FIELDS[name].metadata["rule"]


def validate_setting(name: str, value: Any) -> Any:
    """Return the canonical form of a setting's value.

    Raises:
        InputError: There is no such setting, or its rule rejects the value.
    """
    rule = get_rule(name)
    if value is None and FIELDS[name].default is None:
        return None
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    # In Python a bool is also an int, but epochs=True is a mistake.
    is_misused_bool = isinstance(value, bool) and rule.kind is not bool
    if isinstance(value, _ACCEPTED_TYPES.get(rule.kind, rule.kind)) and not is_misused_bool:
        normalized = rule.normalize(rule.kind(value))
        if rule.allows(normalized):
            return normalized
    raise InputError(f"{name} must be {rule.wording}, not {value!r}.")


def merge_settings(stored: Settings, overrides: Settings) -> dict[str, Any]:
    """Override stored settings, such as those of a run's config file.

    A stored learning rate that is the stored optimizer's default is dropped, so that it follows
    an overriding optimizer. Likewise the default `min_learning_rate` follows `learning_rate`.
    """
    settings = dict(stored)
    learning_rate = settings.get("learning_rate") or math.nan  # NaN equals nothing.
    if learning_rate / MAX_DECAY_FACTOR == settings.get("min_learning_rate"):
        del settings["min_learning_rate"]
    if learning_rate == LEARNING_RATES.get(settings.get("optimizer", "")):
        del settings["learning_rate"]
    return settings | dict(overrides)
