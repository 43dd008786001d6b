"""Choose the ensemble's weights for a set of systems.

`data/weights.json` holds them, and `python -m experiments.fit_blend` regenerates it. Each of its
`ensembles` has the weights of one combination of `systems` (all learners count as "learned"), with
or without `labels`, for a `full_dictionary` or a small one.
"""

import json
from collections.abc import Collection
from importlib.resources import files

from prox.io.files import JsonObject
from wsd_blstm.config import SYSTEMS
from wsd_blstm.systems import select_systems
from wsd_blstm.systems.base import ModelContext
from wsd_blstm.systems.ensemble import LEARNED, LogLinearEnsemble

WEIGHTS_PATH = files("wsd_blstm.systems") / "data/weights.json"


def read_weights() -> JsonObject:
    """Return the content of `data/weights.json`."""
    return json.loads(WEIGHTS_PATH.read_bytes())


def build_ensemble(context: ModelContext, systems: Collection[str]) -> LogLinearEnsemble:
    """Return the ensemble of any registered `systems` for a model.

    A system without fitted weights has the weight that it was registered with, and does not change
    the weights of the others.
    """
    config = context.config
    fitted = read_weights()
    learners = select_systems(systems, "labels")
    learner_weights = {name: SYSTEMS[name].weight for name in learners}
    if config.learner_weights.keys() <= learner_weights.keys():
        learner_weights |= config.learner_weights
    score_weights = {name: [SYSTEMS[name].weight] * 2 for name in systems if name not in learners}
    # Without another system, nothing could rank the senses that smoothing gives probability to.
    smoothing = fitted["smoothing"] if score_weights else 0.0
    if learners:
        score_weights[LEARNED] = [1.0, 1.0]

    if lexicon := context.lexicon:
        # A lexical sample uses only a few entries, however large the dictionary is.
        is_full = config.all_words and (lexicon.is_full_dictionary or lexicon.has_pivot)
        fitted_names = {name for entry in fitted["ensembles"] for name in entry["systems"]}
        key = bool(context.inventory.lemmas), is_full, fitted_names & score_weights.keys()
        for entry in fitted["ensembles"]:
            if (entry["labels"], entry["full_dictionary"], set(entry["systems"])) == key:
                score_weights |= entry["weights"]
    return LogLinearEnsemble(
        learner_weights,
        score_weights,
        smoothing,
        fitted["half_saturation_count"],
        fitted["lemma_weights"],
    )
