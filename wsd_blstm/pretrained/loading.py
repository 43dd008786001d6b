"""Load the word vectors and locate the encoders that a `Config` names."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from glove import Vectors
from prox.dictionary.lexicon import Lexicon
from prox.io.errors import InputError
from prox.io.paths import StrPath, get_data_directory
from wsd_blstm.config import Config
from wsd_blstm.pretrained.encoder.files import EncoderFiles, locate_encoder
from wsd_blstm.pretrained.word_vectors import fetch_glove_6b, find_glove_6b, load_vector_file
from wsd_blstm.text.vocabulary import count_words
from wsd_blstm.types import Instance

# GloVe 6B has over 90% of the distinct words in the English tasks, and under 50% in the Spanish.
MIN_COVERAGE = 0.8
_COVERAGE_SAMPLE_SIZE = 500


def load_vectors(
    config: Config, instances: Sequence[Instance], data_dir: StrPath | None = None
) -> Vectors | None:
    """Load the word vectors that `config.glove` names.

    Args:
        config: The settings.
        instances: The training data. `glove="auto"` uses GloVe 6B only if it covers their words.
        data_dir: Replaces the default data directory.

    Returns:
        The vectors, or None if the model uses none.

    Raises:
        InputError: The named vectors are missing or malformed.
    """
    data_directory = get_data_directory(data_dir)
    size = config.vector_size
    source = config.glove.lower() if config.uses_setting("glove") else "none"
    if source == "6b":
        return load_vector_file(fetch_glove_6b(data_directory, size), size)
    if source == "auto" and (path := find_glove_6b(data_directory, size)):
        vectors = load_vector_file(path, size)
        sample = instances[:: max(1, len(instances) // _COVERAGE_SAMPLE_SIZE)]
        words = set(filter(str.isalpha, count_words(sample, config)))
        coverage = len(vectors.rows.keys() & words) / max(1, len(words))
        return vectors if coverage >= MIN_COVERAGE else None
    if source in ("auto", "none"):
        return None
    if not Path(config.glove).expanduser().is_file():
        raise InputError(f"{config.glove}: no such vector file. glove is a file, 6B, auto or none.")
    return load_vector_file(config.glove, config.embedding_size)


def locate_encoders(config: Config) -> dict[str, EncoderFiles]:
    """Return the files of `config`'s encoders by setting name, downloading them if necessary."""
    return {
        name: locate_encoder(source, is_sentence_encoder=name == "sentence_encoder")
        for name in ("encoder", "sentence_encoder")
        if (source := getattr(config, name)).lower() != "none"
    }


def hash_pretrained_files(
    config: Config, instances: Sequence[Instance], data_dir: StrPath | None = None
) -> dict[str, str]:
    """Return the SHA-256 of the word vectors and of each encoder, for a run's identity.

    A pooling mode other than the mean follows its encoder's checksum. The arguments are those of
    `load_vectors`.
    """
    checksums = {
        name: " ".join([files.sha256, *files.overrides.values()])
        for name, files in locate_encoders(config).items()
    }
    if vectors := load_vectors(config, instances, data_dir):
        checksums["vectors"] = vectors.sha256
    return checksums


def hash_dictionary(lexicon: Lexicon) -> str:
    """Return the SHA-256 of a dictionary's arrays."""
    digest = hashlib.sha256()
    for _, array in sorted(lexicon.arrays().items()):
        digest.update(array.data)
    return digest.hexdigest()
