"""The presets: default settings, and the systems that each chooses for the available resources."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from prox.io.errors import InputError
from wsd_blstm.config import FIELDS, SYSTEMS, BLSTMConfig, Config, Settings, list_settings
from wsd_blstm.systems import select_systems

PRESETS: dict[str, dict] = {
    "paper": {},
    "best": {
        "glove": "auto",
        "extra_words": 50_000,
        "all_senses": True,
        # These apply only if the BLSTM is requested.
        "epochs": None,
        "optimizer": "adam",
        "learning_rate_decay": 1.0,
        "window": 20,
        "svm_weight": 0.9,
    },
}
PRESETS["bert"] = PRESETS["best"] | {"encoder": "google-bert/bert-base-uncased"}

BASELINES: dict[str, dict] = {
    "svm": {"svm_features": "baseline", "extra_words": 100_000, "all_senses": True},
    "frequency": {"all_senses": True},
}
"""The settings of these systems when they run alone under the paper preset."""

ENGLISH_SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
MULTILINGUAL_SENTENCE_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CROSS_LINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
EARLY_STOPPING_FRACTION = 0.1


class AvailableResources(NamedTuple):
    """What a model can be built from.

    Attributes:
        labels: There is labelled training data.
        dictionary: There is a dictionary.
        full_dictionary: The dictionary covers its language, or links to one that does.
        network: The user provides a subclass of the BLSTM, or otherwise requests the BLSTM.
    """

    labels: bool = True
    dictionary: bool = False
    full_dictionary: bool = False
    network: bool = False


def resolve_config(
    preset: str, settings: Settings, resources: AvailableResources, defaults: Settings | None = None
) -> Config:
    """Resolve a preset to a config. This function is pure.

    Args:
        preset: A key of `PRESETS`.
        settings: The user's settings, which override everything else. Unless they include
            `system`, a setting of `BLSTMConfig` among them adds the BLSTM to the preset's systems.
        resources: What the model can be built from.
        defaults: A task's settings, which override the preset's and may be unused.

    Returns:
        The config, in which each setting that has no effect has its default value.

    Raises:
        InputError: A setting is invalid or has no effect, or a system lacks a resource.
    """
    config = _apply_preset(preset, settings, resources, defaults)
    _check_resources(config, resources)
    # The encoder is the point of the bert preset, so it too must have an effect.
    for name in _select_unused(config, [*settings, "encoder"]):
        readers = [system for system in SYSTEMS if name in list_settings([system])]
        condition = FIELDS[name].metadata["only_with"].removeprefix("has_").replace("_", " ")
        raise InputError(
            f"{name}={getattr(config, name)} would have no effect on system={config.system}: "
            f"it requires {condition or ' or '.join(readers)}. Omit it, or choose other systems."
        )
    return Config(preset, **config.settings)


def find_unused_settings(
    preset: str, settings: Settings, resources: AvailableResources, defaults: Settings | None = None
) -> list[str]:
    """Return the names in `settings` that `resolve_config` would reject as having no effect."""
    return _select_unused(_apply_preset(preset, settings, resources, defaults), settings)


def select_blstm_settings(settings: Settings) -> list[str]:
    """Return the names in `settings` that only the BLSTM reads."""
    return [name for name in settings if name in BLSTMConfig.__dataclass_fields__]


def _apply_preset(
    preset: str, settings: Settings, resources: AvailableResources, defaults: Settings | None
) -> Config:
    if preset not in PRESETS:
        raise InputError(f"preset must be {' or '.join(PRESETS)}, not {preset!r}.")
    explicit = {**(defaults or {}), **settings}
    requested = Config(**PRESETS[preset] | explicit)
    system = requested.system
    if "system" not in explicit:
        requests_blstm = resources.network or bool(select_blstm_settings(settings))
        system = _choose_systems(preset, requested, resources, requests_blstm)

    derived = {"system": system, "svm_weight": PRESETS["best"]["svm_weight"]}
    if requested.early_stopping_patience:
        derived["validation_fraction"] = EARLY_STOPPING_FRACTION
    if not resources.labels:
        derived |= {"all_words": True, "walks": "paper" if preset == "paper" else "best"}
    if requested.graft != "none":
        derived["walks"] = "lexical_sample"
    if preset == "paper":
        derived |= BASELINES.get(system, {})
    else:
        derived |= _choose_encoders(requested, resources)
        if requested.all_words or not resources.labels:
            derived |= {"whole_document": True, "encoder_window": 128, "svm_features": "all_words"}
    return Config(**PRESETS[preset] | derived | explicit)


def _choose_systems(
    preset: str, config: Config, resources: AvailableResources, requests_blstm: bool
) -> str:
    is_paper = preset == "paper"
    # The paper's BLSTM uses a dictionary only to display glosses, unless it labels all words.
    trains_paper_model = is_paper and resources.labels
    uses_dictionary = resources.dictionary and (config.all_words or not trains_paper_model)
    uses_graph = uses_dictionary and (
        resources.full_dictionary or config.all_words or not config.has_encoder
    )
    # With labels and an encoder, counts do not improve all-words F1, and are biased on the rows
    # that `suggest` selects.
    uses_counts = not config.has_encoder if resources.labels else not is_paper
    is_chosen = {
        "blstm": requests_blstm or trains_paper_model,
        "svm": resources.labels and config.svm_weight > 0,
        "gloss": uses_dictionary and config.has_encoder,
        "prox": uses_graph or config.syntagnet or config.graft != "none",
        "frequency": uses_graph and uses_counts,
    }
    return "+".join(filter(is_chosen.get, is_chosen)) or "prox"  # which asks for a dictionary


def _choose_encoders(config: Config, resources: AvailableResources) -> dict[str, str]:
    # A user who provides a local encoder does not expect a download.
    if not config.has_encoder or Path(config.encoder).expanduser().is_dir():
        return {}
    if config.language in ("en", "none"):
        return {"sentence_encoder": ENGLISH_SENTENCE_ENCODER}
    encoder = MULTILINGUAL_ENCODER if resources.labels else CROSS_LINGUAL_ENCODER
    return {"encoder": encoder, "sentence_encoder": MULTILINGUAL_SENTENCE_ENCODER}


def _check_resources(config: Config, resources: AvailableResources) -> None:
    if not resources.labels and select_systems(config.systems, "labels"):
        raise InputError(
            f"system={config.system} requires training data. "
            "Run `wsd train`, then pass --model=DIRECTORY."
        )
    needs_dictionary = config.all_words or select_systems(config.systems, "dictionary")
    if needs_dictionary and not resources.dictionary:
        raise InputError(
            f"system={config.system} with all_words={config.all_words} requires a dictionary. "
            "Pass --dictionary, or glosses to fit."
        )
    if "gloss" in config.systems and not config.has_encoder:
        raise InputError("system=gloss requires an encoder. Pass --preset=bert or --encoder.")
    if config.early_stopping_patience and not config.validation_fraction:
        raise InputError("early_stopping_patience requires a validation_fraction above 0.")


def _select_unused(config: Config, names: Iterable[str]) -> list[str]:
    """Return the `names` that have no effect, except those that only disable an absent feature."""
    unused = []
    for name in names:
        value = getattr(config, name)
        is_disabled = value == "none" or not (value or FIELDS[name].default)
        if not (config.uses_setting(name) or is_disabled):
            unused.append(name)
    return unused
