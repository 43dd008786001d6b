"""Convert a saved model of format 2 to format 3."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from prox.dictionary.lexicon import PIVOT, SEPARATOR, Lexicon
from prox.io.arrays import Arrays, add_prefixes, pack_json, select_prefix, unpack_json
from prox.io.columns import Strings
from prox.io.files import JsonObject
from prox.text.normalization import normalize_lemma

_RENAMED_ARRAYS = {
    "centre": "mean_vector",
    "dictionary.meaning": "dictionary.synset_index",
    "dictionary.place": "dictionary.sense_rank",
    "svm.rarity": "svm.sif_weights",
}
_SVM_FIELDS = (
    "collocations bags vector_sums penalty min_example_count encoder_weight encoder_penalty "
    "logit_scale use_least_squares max_example_count"
)
_SPAN_FIELDS = "first last weight decay use_sif form"
_BEST_EXTRA_WORDS = 50_000


def migrate_model(
    manifest: JsonObject, arrays: Arrays, locate_encoder: Callable[[str], Path]
) -> tuple[JsonObject, Arrays]:
    """Return the manifest and the arrays that format 3 has for the same model.

    Args:
        manifest: The content of `model.json`.
        arrays: The arrays that it names.
        locate_encoder: Returns the directory of the encoder that has a checksum.
    """
    arrays = {_RENAMED_ARRAYS.get(name, name): array for name, array in arrays.items()}
    arrays["ensemble"] = pack_json(_convert_blend(unpack_json(arrays.pop("blend"))))
    arrays["forms"] = pack_json(_convert_forms(unpack_json(arrays["forms"])))
    if lexicon_arrays := select_prefix("dictionary", arrays):
        arrays |= add_prefixes(dictionary=_normalize_words(lexicon_arrays))
    if "svm.recipe" in arrays:
        arrays["svm.feature_config"] = pack_json(
            _name_fields(unpack_json(arrays.pop("svm.recipe")))
        )
    encoders = {
        name: {"sha256": checksum, "overrides": {}}
        for name, checksum in manifest["encoders"].items()
    }
    if arrays.pop("format_1", None) is not None:  # the model was first saved in format 1
        directory = locate_encoder(manifest["encoders"]["encoder"])
        encoders["encoder"]["overrides"] = _get_format_1_architecture(directory)
        if "gloss.rows" in arrays:
            arrays |= _fill_sense_vectors(arrays)
    settings = manifest["config"]
    preset = _infer_preset(settings)
    return {"preset": preset, "config": settings, "network_args": {}, "encoders": encoders}, arrays


def _infer_preset(settings: JsonObject) -> str:
    """Format 2 did not store the preset, but `extra_words` or `walks` tells which it was."""
    extra_words = settings.get("extra_words", _BEST_EXTRA_WORDS)
    if extra_words != _BEST_EXTRA_WORDS or settings.get("walks") == "paper":
        return "paper"
    return "best" if settings.get("encoder", "none").lower() == "none" else "bert"


def _convert_blend(blend: JsonObject) -> JsonObject:
    return {
        "learner_weights": blend["shares"],
        "score_weights": blend["weights"],
        "smoothing": blend["spare"],
        "half_saturation_count": blend["half"],
        "lemma_weights": {"gloss": blend["rivalry"]},
    }


def _convert_forms(forms: dict[str, str]) -> dict[str, str]:
    """Normalize the keys. Where two then collide, one that is unchanged wins."""
    normalized = {
        normalize_lemma(re.sub(r" (?=[+#]|n't)", "", form)): lemma for form, lemma in forms.items()
    }
    return {form: forms.get(form, lemma) for form, lemma in normalized.items()}


def _normalize_words(arrays: Arrays) -> Arrays:
    """Respell a lexicon's words without vowel points and full-width forms, which format 2 kept."""
    if arrays["words"].max() < 128:
        return {}
    lexicon = Lexicon.from_arrays(arrays)
    old_words = set(lexicon.words)

    def respell_word(word: str) -> str:
        key = word if word.startswith(PIVOT) else normalize_lemma(word)
        return word if key in old_words else key

    if all(respell_word(word) == word for word in old_words):
        return {}
    inflections = (item.split(SEPARATOR) for item in lexicon.inflections)
    columns: dict[str, Iterable[str]] = {
        "words": map(respell_word, lexicon.words),
        "stop_words": map(respell_word, lexicon.stop_words),
        "inflections": (SEPARATOR.join(map(respell_word, item)) for item in inflections),
        # These two defaulted to the old words.
        "given_ids": lexicon.ids,
        "spellings": map(lexicon.get_spelling, range(len(lexicon.word))),
    }
    return {name: Strings.from_strings(list(column)).array for name, column in columns.items()}


def _name_fields(values: list[Any]) -> JsonObject:
    """Convert the SVM's positional feature configuration to one with field names."""
    span_lists = [
        [dict(zip(_SPAN_FIELDS.split(), span, strict=False)) for span in spans]
        for spans in values[:3]
    ]
    return dict(zip(_SVM_FIELDS.split(), span_lists + values[3:], strict=False))


def _get_format_1_architecture(directory: Path) -> JsonObject:
    """Format 1 fixed these for each model type, whatever the encoder's config said."""
    model_type = json.loads((directory / "config.json").read_bytes())["model_type"]
    is_roberta = model_type.endswith("roberta")
    return {
        "activation": "gelu_tanh" if model_type == "bert" else "gelu",
        "epsilon": 1e-5 if is_roberta else 1e-12,
        "first_position": 2 if is_roberta else 0,
        "has_token_types": model_type in ("bert", "xlm-roberta"),
    }


def _fill_sense_vectors(arrays: Arrays) -> Arrays:
    """Format 1 read no gloss in prediction: a sense without a stored vector had zeros."""
    rows = np.arange(len(arrays["dictionary.word"]))
    vectors = np.zeros((len(rows), arrays["gloss.vectors"].shape[1]), np.float16)
    vectors[arrays["gloss.rows"]] = arrays["gloss.vectors"]
    return {"gloss.rows": rows, "gloss.vectors": vectors}
