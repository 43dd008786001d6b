"""Parse the JSON files that define an encoder's forward pass."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from prox.io.errors import InputError

_ROBERTA_TYPES = ("roberta", "xlm-roberta", "camembert")
_MODEL_TYPES = ("bert", "distilbert", "mpnet", *_ROBERTA_TYPES)
_ACTIVATIONS = {
    "gelu": "gelu",
    "gelu_new": "gelu_tanh",
    "gelu_fast": "gelu_tanh",
    "gelu_pytorch_tanh": "gelu_tanh",
    "relu": "relu",
    "silu": "silu",
    "swish": "silu",
}
_DISTILBERT_KEYS = {
    "dim": "hidden_size",
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "activation": "hidden_act",
}
# The values of config.json that the forward pass implements. The first is the default.
_SUPPORTED_VALUES = {
    "model_type": _MODEL_TYPES,
    "hidden_act": tuple(_ACTIVATIONS),
    "position_embedding_type": ("absolute",),
    "is_decoder": (False,),
    "auto_map": (None,),  # any other value means that the checkpoint brings custom code
    "relative_attention_num_buckets": (32,),
}
_POOLING_MODES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
}


class Architecture(NamedTuple):
    """The hyperparameters of a BERT-like encoder.

    Attributes:
        model_type: Hugging Face's name for the model family.
        hidden_size: The size of a hidden state.
        layer_count: The number of transformer layers.
        head_count: The number of attention heads in a layer.
        activation: "gelu", "gelu_tanh", "relu" or "silu".
        epsilon: The epsilon of layer normalization.
        first_position: The row of the position embeddings for the first subword.
        has_token_types: Whether the embedding of token type 0 is added to every subword's.
        pooling: How a window's hidden states become its context vector: "mean", "cls" or "max".
    """

    model_type: str
    hidden_size: int
    layer_count: int
    head_count: int
    activation: str
    epsilon: float
    first_position: int
    has_token_types: bool
    pooling: str = "mean"


def read_architecture(path: Path) -> Architecture:
    """Parse a Hugging Face `config.json`.

    Raises:
        InputError: The file is malformed, or describes a model that is not implemented.
    """
    try:
        return _parse_config({"model_type": "missing"} | json.loads(path.read_bytes()))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: expected a supported Hugging Face model, but {error}.") from None


def _parse_config(config: dict[str, Any]) -> Architecture:
    def get_number(key: str, default: Any = None, kind: Any = int, minimum: int = 1) -> Any:
        value = config.get(key, default)
        if not isinstance(value, kind) or value < minimum:
            raise ValueError(f"{key} is {value!r}")
        return value

    model_type = config["model_type"]
    if model_type == "distilbert":
        config = {_DISTILBERT_KEYS.get(key, key): value for key, value in config.items()}
    for key, supported in _SUPPORTED_VALUES.items():
        if config.setdefault(key, supported[0]) not in supported:
            raise ValueError(f"{key} is {config[key]}, not one of {supported}")
    hidden_size = get_number("hidden_size")
    head_count = get_number("num_attention_heads")
    if hidden_size % head_count:
        raise ValueError(f"{head_count} heads do not divide hidden_size={hidden_size}")
    # RoBERTa and MPNet number their positions from the id of the padding token, plus one.
    first_position = 2 if model_type == "mpnet" else 0
    if model_type in _ROBERTA_TYPES:
        first_position = get_number("pad_token_id", 1, minimum=0) + 1
    return Architecture(
        model_type,
        hidden_size,
        get_number("num_hidden_layers"),
        head_count,
        _ACTIVATIONS[config["hidden_act"]],
        get_number("layer_norm_eps", 1e-12, (int, float), minimum=0),
        first_position,
        has_token_types=model_type not in ("distilbert", "mpnet"),
    )


def read_pooling(path: Path) -> str:
    """Return the pooling mode that a sentence-transformers `1_Pooling/config.json` selects.

    Raises:
        InputError: The file is malformed, or does not select exactly one of cls, max and mean.
    """
    try:
        config = dict(json.loads(path.read_bytes()))
        # The mode is stored either by name, or as one boolean for each mode.
        (mode,) = (
            _POOLING_MODES.get(key, value)
            for key, value in config.items()
            if key.startswith("pooling_mode") and value
        )
        if mode in _POOLING_MODES.values():
            return mode
    except ValueError, TypeError, RecursionError:
        pass
    raise InputError(f"{path}: expected one pooling mode: cls, max or mean. Use another encoder.")
