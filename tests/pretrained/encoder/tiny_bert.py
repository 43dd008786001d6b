"""Tiny random checkpoints, with Hugging Face's parameter names for each model type."""

import json
import string

import numpy as np

SIZE = 16
INNER_SIZE = 24
HEAD_COUNT = 2
LAYER_COUNT = 2
POSITION_COUNT = 514
LETTERS = string.ascii_lowercase
SUBWORDS = [
    "[UNK]",
    "[PAD]",
    "[CLS]",
    "[SEP]",
    "ban",
    *LETTERS,
    *(f"##{letter}" for letter in LETTERS),
]

# In a layer: query, key, value, attention's output, its norm, two dense layers, and their norm.
_BERT = """attention.self.query attention.self.key attention.self.value attention.output.dense
    attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"""
_DISTILBERT = """attention.q_lin attention.k_lin attention.v_lin attention.out_lin
    sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm"""
_MPNET = """attention.attn.q attention.attn.k attention.attn.v attention.attn.o
    attention.LayerNorm intermediate.dense output.dense output.LayerNorm"""


def list_layer_modules(model_type, layer):
    stack = "transformer" if model_type == "distilbert" else "encoder"
    modules = {"distilbert": _DISTILBERT, "mpnet": _MPNET}.get(model_type, _BERT)
    return [f"{stack}.layer.{layer}.{module}" for module in modules.split()]


def create_weights(model_type="bert", token_types=2, seed=0):
    rng = np.random.default_rng(seed)
    rows = {"word": len(SUBWORDS), "position": POSITION_COUNT}
    if model_type not in ("distilbert", "mpnet"):
        rows["token_type"] = token_types
    weights = {
        f"embeddings.{name}_embeddings.weight": rng.normal(size=(count, SIZE))
        for name, count in rows.items()
    }
    if model_type == "mpnet":
        weights["encoder.relative_attention_bias.weight"] = rng.normal(0, 2, (32, HEAD_COUNT))
    shapes = {"embeddings.LayerNorm": (SIZE,)}
    in_layer = [*[(SIZE, SIZE)] * 4, (SIZE,), (INNER_SIZE, SIZE), (SIZE, INNER_SIZE), (SIZE,)]
    for layer in range(LAYER_COUNT):
        shapes |= zip(list_layer_modules(model_type, layer), in_layer, strict=True)
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = rng.normal(len(shape) == 1, 0.3, shape)
        weights[f"{name}.bias"] = rng.normal(0, 0.3, shape[0])
    return {name: array.astype(np.float32) for name, array in weights.items()}


def create_tokenizer(vocabulary):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    tokenizer = Tokenizer(models.WordPiece(vocabulary))
    tokenizer.add_special_tokens(SUBWORDS[:4])
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    first, last = ({"ids": [vocabulary[token]]} for token in ("[CLS]", "[SEP]"))
    tokenizer.post_processor = processors.TemplateProcessing([first, {"seq": "A"}, last])
    return tokenizer


def write_bert(directory, model_type="bert", weights=None, seed=0, **config):
    """Write an encoder that knows the letters a to z, and return its directory."""
    from safetensors.numpy import save_file

    directory.mkdir(parents=True, exist_ok=True)
    vocabulary = {subword: index for index, subword in enumerate(SUBWORDS)}
    create_tokenizer(vocabulary).save(directory / "tokenizer.json")
    sizes = {
        "hidden_size": SIZE,
        "num_attention_heads": HEAD_COUNT,
        "num_hidden_layers": LAYER_COUNT,
    }
    if model_type == "distilbert":
        sizes = {"dim": SIZE, "n_heads": HEAD_COUNT, "n_layers": LAYER_COUNT}
    (directory / "config.json").write_text(json.dumps({"model_type": model_type} | sizes | config))
    save_file(weights or create_weights(model_type, seed=seed), directory / "model.safetensors")
    return directory
