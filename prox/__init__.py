"""Word sense disambiguation from a dictionary alone (Gaume, Hathout and Muller, 2004).

>>> from prox import Prox
>>> Prox.load("miniature").rank("She sat on the bank of the river.", "bank")[0].gloss
'the sloping land beside a river or lake'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from prox.config import BEST, PAPER, PRESETS, TALN, Config, GraphConfig, Scoring, Walk
from prox.dictionary.model import Dictionary, Entry, Sense
from prox.io.errors import InputError

if TYPE_CHECKING:
    from prox.dictionary.sources import load_lexicon, read_dictionary
    from prox.disambiguator import Prox, RankedSense, Word
    from prox.statistics import Figures

ProxError = InputError

# These modules import NumPy and SciPy, so they are imported on first use.
_LAZY_MODULES = {
    "Figures": "prox.statistics",
    "Prox": "prox.disambiguator",
    "RankedSense": "prox.disambiguator",
    "Word": "prox.disambiguator",
    "load_lexicon": "prox.dictionary.sources",
    "read_dictionary": "prox.dictionary.sources",
}

__all__ = [
    "BEST",
    "PAPER",
    "PRESETS",
    "TALN",
    "Config",
    "Dictionary",
    "Entry",
    "Figures",
    "GraphConfig",
    "InputError",
    "Prox",
    "ProxError",
    "RankedSense",
    "Scoring",
    "Sense",
    "Walk",
    "Word",
    "load_lexicon",
    "read_dictionary",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module 'prox' has no attribute {name!r}")
    return getattr(import_module(_LAZY_MODULES[name]), name)
