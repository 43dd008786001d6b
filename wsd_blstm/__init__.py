"""Word sense disambiguation with a bidirectional LSTM, an SVM, a frozen encoder and Prox."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from prox.io.errors import InputError
from wsd_blstm.config import Config
from wsd_blstm.formats.instances import read_instances, stream_instances
from wsd_blstm.systems import register_system
from wsd_blstm.types import Cue, Instance, Occurrence, Ranking, SensePrediction

if TYPE_CHECKING:
    from wsd_blstm.disambiguator import Disambiguator

__version__ = "0.3.0"
__all__ = [
    "Config",
    "Cue",
    "Disambiguator",
    "InputError",
    "Instance",
    "Occurrence",
    "Ranking",
    "SensePrediction",
    "read_instances",
    "register_system",
    "stream_instances",
]


def __getattr__(name: str) -> Any:
    # Importing scikit-learn takes a second, which the commands do not need to spend.
    if name == "Disambiguator":
        return importlib.import_module("wsd_blstm.disambiguator").Disambiguator
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# These modules call `register_system`. Worker processes and cluster jobs inherit the variable.
for _plugin in os.environ.get("WSD_PLUGINS", "").replace(",", " ").split():
    importlib.import_module(_plugin)
