"""Both runtimes compute what a checkpoint's config says."""

import numpy as np
import pytest

from tests.pretrained.encoder.numpy_bert import run_numpy_bert
from tests.pretrained.encoder.tiny_bert import LETTERS, SIZE, SUBWORDS, create_weights, write_bert
from tests.tiny import make_instance
from wsd_blstm import InputError

pytest.importorskip("ai_edge_litert")

import ml_dtypes

from wsd_blstm.pretrained.encoder.encoder import Encoder
from wsd_blstm.pretrained.encoder.files import EncoderFiles

WORDS = np.random.default_rng(0).choice(list(LETTERS), 140).tolist()  # past MPNet's last bucket
IDS = [SUBWORDS.index(subword) for subword in ["[CLS]", *WORDS, "[SEP]"]]


def compute_states(directory, overrides=None, **options):
    return Encoder(EncoderFiles(directory, overrides), 200, **options).runtime(np.array([IDS]))[0]


def compute_cosine(a, b):
    return np.mean((a * b).sum(-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1))


@pytest.mark.parametrize(
    ("model_type", "config", "reference_options"),
    [
        ("bert", {}, {}),
        ("bert", {"hidden_act": "gelu_new"}, {"activation": "gelu_new"}),
        ("bert", {"hidden_act": "swish"}, {"activation": "silu"}),
        ("distilbert", {"activation": "relu"}, {"activation": "relu"}),
        ("roberta", {"layer_norm_eps": 0.5}, {"epsilon": 0.5, "first_position": 2}),
        ("xlm-roberta", {"pad_token_id": 0}, {"first_position": 1}),
        ("camembert", {}, {"first_position": 2}),
        ("mpnet", {}, {"first_position": 2}),
    ],
)
def test_model_types_agree_with_numpy(tmp_path, model_type, config, reference_options):
    weights = create_weights(model_type, token_types=1)
    directory = write_bert(tmp_path, model_type, weights, **config)
    expected = run_numpy_bert(weights, IDS, model_type, **reference_options).mean(axis=0)
    np.testing.assert_allclose(compute_states(directory, exact=True), expected, atol=3e-5)
    assert compute_cosine(compute_states(directory), expected) > 0.9995


def test_overrides_replace_the_config(tmp_path):
    directory = write_bert(tmp_path, hidden_act="relu", layer_norm_eps=0.5)
    overrides = {"activation": "gelu_tanh", "epsilon": 1e-12, "has_token_types": False}
    weights = create_weights()
    del weights["embeddings.token_type_embeddings.weight"]
    expected = run_numpy_bert(weights, IDS, activation="gelu_new").mean(axis=0)
    np.testing.assert_allclose(
        compute_states(directory, overrides, exact=True), expected, atol=3e-5
    )
    assert compute_cosine(compute_states(directory), expected) < 0.99
    assert compute_cosine(compute_states(directory, overrides), expected) > 0.9995


def test_prefixes_legacy_names_and_task_heads_are_ignored(checkpoint, tmp_path):
    weights = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): array
        for name, array in create_weights().items()
    }
    weights["bert.pooler.dense.bias"] = weights["cls.predictions.bias"] = np.ones(SIZE, "f")
    weights["bert.embeddings.position_ids"] = np.arange(9)
    np.testing.assert_array_equal(
        compute_states(write_bert(tmp_path, weights=weights)), compute_states(checkpoint)
    )


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_half_precision_weights_load(checkpoint, tmp_path, dtype):
    weights = {name: array.astype(dtype) for name, array in create_weights().items()}
    assert (
        compute_cosine(
            compute_states(write_bert(tmp_path, weights=weights)), compute_states(checkpoint)
        )
        > 0.999
    )


def test_quantization_tolerates_an_outlier_channel(tmp_path):
    """Real encoders have such channels. Without smoothing, the cosine here is 0.6."""
    weights = create_weights()
    weights["encoder.layer.0.intermediate.dense.bias"][0] = 1000
    weights["encoder.layer.0.output.dense.weight"][:, 0] /= 1000
    expected = run_numpy_bert(weights, IDS).mean(axis=0)
    assert compute_cosine(compute_states(write_bert(tmp_path, weights=weights)), expected) > 0.995


@pytest.mark.parametrize(
    ("name", "array", "reason"),
    [
        ("encoder.layer.1.output.dense.bias", None, "is missing"),
        ("encoder.layer.1.output.dense.bias", np.ones(3, "f"), "contradicts config.json"),
        ("encoder.layer.1.output.dense.bias", np.ones(SIZE, "i1"), "expected floats"),
        ("encoder.layer.1.output.dense.bias", np.full(SIZE, np.nan, "f"), "not finite"),
        ("embeddings.word_embeddings.weight", np.ones((4, SIZE), "f"), "has no row"),
    ],
)
def test_invalid_weights_are_reported(tmp_path, name, array, reason):
    weights = {k: v for k, v in (create_weights() | {name: array}).items() if v is not None}
    with pytest.raises(InputError, match=f"model.safetensors: invalid weights .*{reason}"):
        compute_states(write_bert(tmp_path, weights=weights))


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_truncated_file_is_reported(tmp_path, name):
    path = write_bert(tmp_path) / name
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=f"{name}: invalid"):
        Encoder(EncoderFiles(tmp_path), 12)([make_instance("*a*")])
