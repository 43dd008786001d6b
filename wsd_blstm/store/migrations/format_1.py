"""Convert a saved model of format 1 to format 2.

Format 1 had its senses, words and glosses in `model.json`, and all arrays in one `.npz` file. Its
SVM features and ensemble weights were constants of the code, and are reproduced here.
"""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from prox.dictionary.lexicon import Lexicon
from prox.io.arrays import Arrays, add_prefixes, pack_json, select_prefix
from prox.io.errors import InputError
from prox.io.files import JsonObject
from prox.text.normalization import fold_case
from prox.text.pos import split_lemma
from wsd_blstm.senses.dictionary import open_dictionary
from wsd_blstm.text.tokens import Tokenizer

_KEY_ORDER = ["format_version", "weights_sha256", "encoder_sha256", "config", "senses", "forms"]
_SVM_FEATURES = b"""[
    [[0, 0, 1.4], [-1, 0, 1.4], [0, 1, 1.4], [-2, -2, 1, 1, false, "ending"],
     [-1, -1, 1, 1, false, "ending"], [1, 1, 1, 1, false, "ending"], [2, 2, 1, 1, false, "ending"]],
    [[-12, -1, 1.4, 0.75, false, "stem"], [1, 12, 1.4, 0.75, false, "stem"],
     [-30, 30, 1.8, 0.9, true, "stem"], [-70, 70, 0.4, 1.0, true, "stem"]],
    [[-150, 150, 5.0, 1.0, true], [-40, 40, 3.5, 0.9, true], [-12, -1, 1.8, 0.7, true],
     [1, 12, 1.8, 0.7, true], [-1, -1, 1.8], [1, 1, 1.8]],
    0.7, 1, 14.0, 0.05, 2.5
]"""


def migrate_model(manifest: JsonObject, weights_path: Path) -> tuple[JsonObject, Arrays]:
    """Return the manifest and the arrays that format 2 has for the same model.

    Raises:
        InputError: `model.json` was saved again with its keys in another order.
        ValueError: The weights do not match the manifest.
    """
    old_arrays = _read_weights(weights_path)
    settings = manifest["config"]
    senses = manifest["senses"]
    words = pack_json(manifest["words"])
    svm = select_prefix("svm", old_arrays)
    matcher = select_prefix("matcher", old_arrays)
    if len(senses) > 1 or matcher:
        _check_key_order(manifest, weights_path.with_name("model.json"))

    systems = {"blstm": add_prefixes(weights=_convert_network(manifest, old_arrays))}
    systems["blstm"]["words"] = words
    learner_weights = {"blstm": 1 - settings["svm_weight"]}
    if svm:
        systems["svm"] = svm | {"words": words, "recipe": np.frombuffer(_SVM_FEATURES, np.uint8)}
        learner_weights["svm"] = settings["svm_weight"]
    blend = {"shares": learner_weights, "weights": {"learned": (1, 1)}, "spare": 0, "half": 1}
    counts = {lemma: dict.fromkeys(labels, 1) for lemma, labels in senses.items()}
    arrays = {"forms": pack_json(manifest["forms"])}
    if manifest["glosses"]:
        lexicon = open_dictionary(manifest["glosses"], language=settings["language"])
        arrays |= add_prefixes(dictionary=lexicon.arrays())
    if matcher:
        systems["gloss"] = _convert_matcher(manifest["glosses"], matcher, lexicon, counts)
        blend |= {"weights": {"learned": (0.45, 0.45), "gloss": (12, 12)}, "spare": 5}
    elif settings["all_words"]:  # only a lemma without examples used the dictionary's order
        systems["frequency"] = {}
        blend |= {"weights": {"learned": (1, 1), "frequency": (1, 0)}, "half": 1e-12}

    count_lists = [list(sense_counts.values()) for sense_counts in counts.values()]
    arrays["inventory.senses"] = pack_json([list(senses), list(senses.values()), count_lists])
    arrays["blend"] = pack_json(blend | {"rivalry": 0})
    encoders = {}
    if manifest["encoder_sha256"]:
        encoders["encoder"] = manifest["encoder_sha256"]
        arrays["centre"] = old_arrays["centre"]
        arrays["format_1"] = pack_json(True)
    settings = settings | {"system": "+".join(systems), "quantized": False}
    return {"config": settings, "encoders": encoders}, arrays | add_prefixes(**systems)


def _read_weights(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as archive:
        if any(member.compress_type for member in archive.zip.infolist()):
            raise ValueError(f"{path.name} is compressed, so it could expand to any size")
        return dict(archive)


def _check_key_order(manifest: JsonObject, path: Path) -> None:
    """Only the order of the lemmas in `model.json` ties them to their weights."""
    # `forms` began with the first training instance's target, and then its lemma's headword.
    headword = split_lemma(fold_case(next(iter(manifest["senses"]))))[0]
    first_form = " ".join(Tokenizer.split(re.sub(r"[\s_-]+", " ", headword)))
    keys = list(manifest)[: len(_KEY_ORDER)]
    if keys != _KEY_ORDER or first_form not in list(manifest["forms"])[:2]:
        raise InputError(
            f"{path} was saved again with its keys in another order, and in format 1 that order "
            "assigns the weights to the lemmas. Restore the original file, or retrain."
        )


def _convert_network(manifest: JsonObject, arrays: Arrays) -> Arrays:
    """Split each LSTM's stacked matrix into Keras's kernel, recurrent kernel and bias."""
    # Compare the sizes before the network allocates what the manifest claims.
    sizes = len(manifest["words"]), sum(map(len, manifest["senses"].values()))
    if (len(arrays["embedding.table"]), len(arrays["softmax.kernel"])) != sizes:
        raise ValueError("its words or senses do not match its weights")
    weights = {
        name: array
        for name, array in arrays.items()
        if not name.startswith(("svm.", "matcher.", "centre"))
    }
    for side in ("left", "right"):
        stacked = weights.pop(f"{side}.kernel")
        units = stacked.shape[1] // 4
        weights[f"{side}.stack.0.cell.kernel"] = stacked[: -units - 1]
        weights[f"{side}.stack.0.cell.recurrent_kernel"] = stacked[-units - 1 : -1]
        weights[f"{side}.stack.0.cell.bias"] = stacked[-1]
    return weights


def _convert_matcher(
    glosses: Mapping[str, Mapping[str, str]],
    matcher: Arrays,
    lexicon: Lexicon,
    counts: dict[str, dict[str, int]],
) -> Arrays:
    """Index the sense vectors by dictionary row, and copy the matcher's counts into `counts`."""
    counts_by_lemma = {fold_case(lemma): sense_counts for lemma, sense_counts in counts.items()}
    stored = zip(matcher["vectors"], matcher["counts"].tolist(), strict=True)
    rows = []
    vectors = []
    for lemma, lemma_glosses in glosses.items():
        if len(lemma_glosses) < 2:  # the matcher had only ambiguous lemmas
            continue
        sense_counts = counts_by_lemma.get(fold_case(lemma), {})
        row_by_sense = {lexicon.ids[row]: row for row in lexicon.find(lemma)}
        for sense, (vector, count) in zip(lemma_glosses, stored, strict=False):
            if sense in sense_counts:
                sense_counts[sense] = int(count)
            # A lemma with a label that its glosses lack was left to the other systems.
            if sense_counts.keys() <= lemma_glosses.keys():
                rows.append(row_by_sense[sense])
                vectors.append(vector)
    size = matcher["vectors"].shape[1]
    return {"rows": np.array(rows, int), "vectors": np.reshape(vectors, (-1, size))}
