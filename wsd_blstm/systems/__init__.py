"""The registry of systems. A system is one way to score the candidate senses of a target.

To add one, subclass `base.System` and call `register_system`.
"""

import dataclasses
import pkgutil
from collections.abc import Collection
from itertools import chain
from typing import Any, Literal

from prox.io.errors import InputError
from wsd_blstm.config import (
    FIELDS,
    SYSTEMS,
    BLSTMConfig,
    EncoderConfig,
    GlossConfig,
    LabelConfig,
    ProxConfig,
    SVMConfig,
    SystemSpec,
    VocabularyConfig,
)


def register_system(
    name: str,
    implementation: str | type,
    needs: Literal["labels", "dictionary", "either"],
    groups: Collection[type] = (),
    weight: float = 1.0,
) -> None:
    """Make a system available to `--system`, to flags and to saved models.

    Args:
        name: A lower-case identifier. The system returns its scores under this name.
        implementation: A subclass of `base.System`, or "module:Class" to import it on first use.
        needs: What it cannot work without. A system that needs "labels" is a *learner*: it scores
            only the senses that occur in the training data.
        groups: The settings groups that it reads: dataclasses of `config.define_setting` fields.
        weight: Its weight in an ensemble that has no fitted weight for it.

    Raises:
        InputError: A setting is already defined by another group.
    """
    for field in chain.from_iterable(map(dataclasses.fields, groups)):
        if FIELDS.setdefault(field.name, field).metadata["help"] != field.metadata["help"]:
            raise InputError(f"System {name!r} redefines the setting {field.name!r}. Rename it.")
    SYSTEMS[name] = SystemSpec(implementation, needs, groups, weight)


def import_system(name: str) -> Any:
    """Return the `base.System` subclass that is registered as `name`."""
    system = SYSTEMS[name].implementation
    return pkgutil.resolve_name(system) if isinstance(system, str) else system


def select_systems(names: Collection[str], needs: str) -> list[str]:
    """Return those of `names` that need "labels" (the learners), or that need "dictionary"."""
    return [name for name in names if SYSTEMS[name].needs == needs]


_LEARNER_GROUPS = (VocabularyConfig, LabelConfig, EncoderConfig)
_GLOSS_GROUPS = (GlossConfig, LabelConfig, EncoderConfig)
register_system(
    "blstm", "wsd_blstm.systems.blstm:Network", "labels", [BLSTMConfig, *_LEARNER_GROUPS]
)
register_system("svm", "wsd_blstm.systems.svm:SVM", "labels", [SVMConfig, *_LEARNER_GROUPS])
register_system("gloss", "wsd_blstm.systems.gloss:GlossMatcher", "dictionary", _GLOSS_GROUPS)
register_system("prox", "wsd_blstm.systems.prox:ProxScorer", "dictionary", [ProxConfig])
register_system("frequency", "wsd_blstm.systems.frequency:Frequency", "either", [LabelConfig])
