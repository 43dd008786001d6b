import hashlib
import json

import pytest

from tests.pretrained.encoder.tiny_bert import SIZE, write_bert
from wsd_blstm import Config, InputError
from wsd_blstm.pretrained.encoder.files import locate_encoder
from wsd_blstm.pretrained.loading import hash_pretrained_files, locate_encoders


def write_pooling(directory, config):
    (directory / "1_Pooling").mkdir(exist_ok=True)
    (directory / "1_Pooling/config.json").write_text(json.dumps(config))
    return str(directory)


def test_checksum_covers_the_three_files(checkpoint):
    names = ["config.json", "tokenizer.json", "model.safetensors"]
    checksums = [hashlib.sha256((checkpoint / name).read_bytes()).hexdigest() for name in names]
    files = locate_encoder(str(checkpoint))
    assert files.sha256 == hashlib.sha256(" ".join(checksums).encode()).hexdigest()
    assert files.revision is None


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False, "size": 16}, "cls"),
        ({"pooling_mode_max_tokens": True}, "max"),
        ({"pooling_mode": "cls"}, "cls"),
    ],
)
def test_pooling_applies_to_the_sentence_encoder_only(tmp_path, config, expected):
    directory = write_pooling(write_bert(tmp_path), config)
    settings = Config(system="gloss", encoder=directory, sentence_encoder=directory)
    files = locate_encoders(settings)
    assert files["sentence_encoder"].overrides == {"pooling": expected}
    assert files["encoder"].architecture.pooling == "mean"
    checksums = hash_pretrained_files(settings, [])
    assert checksums["sentence_encoder"] != checksums["encoder"]


@pytest.mark.parametrize(
    "config",
    [
        [1],
        {},
        {"pooling_mode_lasttoken": True},
        {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": True},
    ],
)
def test_unsupported_pooling_is_refused(tmp_path, config):
    with pytest.raises(InputError, match="expected one pooling mode"):
        locate_encoder(write_pooling(write_bert(tmp_path), config), is_sentence_encoder=True)


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ({"model_type": "gpt2"}, "model_type is gpt2"),
        ({"hidden_act": "mish"}, "hidden_act is mish"),
        ({"hidden_act": []}, "hidden_act is"),
        ({"position_embedding_type": "relative_key"}, "relative_key"),
        ({"is_decoder": True}, "is_decoder"),
        ({"auto_map": {"AutoModel": "custom.Model"}}, "auto_map"),
        ({"hidden_size": "16"}, "hidden_size"),
        ({"num_attention_heads": SIZE - 1}, "do not divide"),
    ],
)
def test_unsupported_config_is_refused(tmp_path, config, reason):
    with pytest.raises(InputError, match=f"config.json: expected a supported .*{reason}"):
        locate_encoder(str(write_bert(tmp_path, **config)))


def test_incomplete_directory_is_refused(tmp_path):
    (write_bert(tmp_path) / "config.json").write_text("[")
    with pytest.raises(InputError, match="expected a supported Hugging Face model"):
        locate_encoder(str(tmp_path))
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(InputError, match=r"lacks tokenizer\.json"):
        locate_encoder(str(tmp_path))
