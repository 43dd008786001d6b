"""Locate and validate an encoder's files."""

import hashlib
import importlib.util
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from prox.io.cache import hash_large_file
from prox.io.errors import InputError
from wsd_blstm.pretrained.encoder import hub
from wsd_blstm.pretrained.encoder.architecture import read_architecture, read_pooling
from wsd_blstm.pretrained.encoder.hub import FILES

_EXTRA_MODULES = ("ai_edge_litert", "huggingface_hub", "safetensors", "tokenizers")


class EncoderFiles:
    """A Hugging Face checkpoint in a local directory.

    Args:
        directory: Contains `config.json`, `tokenizer.json` and `model.safetensors`.
        overrides: Fields of `Architecture` whose values replace those from `config.json`.
        revision: The checkpoint's commit, if it comes from the hub.

    Attributes:
        paths: The files that a copy of the encoder needs.
        architecture: The hyperparameters, with `overrides` applied.
        size: The size of the encoder's vectors.

    Raises:
        InputError: A file is missing, or `config.json` describes an unsupported model.
    """

    def __init__(
        self,
        directory: Path,
        overrides: Mapping[str, Any] | None = None,
        revision: str | None = None,
    ) -> None:
        self.directory = directory
        self.overrides = dict(overrides or {})
        self.revision = revision
        self.paths = [directory / name for name in FILES]
        for path in self.paths:
            if path.is_file():
                continue
            if path.with_name(f"{path.name}.index.json").is_file():
                raise InputError(
                    f"{directory} is a sharded checkpoint, which is not supported. Merge it with "
                    'transformers: save_pretrained(DIRECTORY, max_shard_size="100GB").'
                )
            raise InputError(
                f"{directory} lacks {path.name}. An encoder needs {', '.join(FILES)}. "
                "save_pretrained in transformers converts other formats."
            )
        self.architecture = read_architecture(directory / "config.json")._replace(**self.overrides)
        self.size = self.architecture.hidden_size

    @cached_property
    def sha256(self) -> str:
        """A checksum of the files in `paths`. It does not cover `overrides`."""
        checksums = " ".join(map(hash_large_file, self.paths))
        return hashlib.sha256(checksums.encode()).hexdigest()


def locate_encoder(source: str, is_sentence_encoder: bool = False) -> EncoderFiles:
    """Find an encoder, and download it if necessary.

    Args:
        source: A directory, or `NAME` or `NAME@REVISION` on the Hugging Face hub.
        is_sentence_encoder: Whether to apply the checkpoint's pooling configuration, if it has one.

    Raises:
        InputError: The encoder cannot be found, downloaded or used.
    """
    require_extra()
    directory = Path(source).expanduser()
    revision = None
    if not directory.is_dir():
        directory = hub.fetch_snapshot(source, is_sentence_encoder)
        revision = directory.name
    path = directory / hub.POOLING_FILE
    pooling = read_pooling(path) if is_sentence_encoder and path.is_file() else "mean"
    return EncoderFiles(directory, {} if pooling == "mean" else {"pooling": pooling}, revision)


def require_extra() -> None:
    """Raise an `InputError` unless the `bert` extra is installed."""
    if not all(map(importlib.util.find_spec, _EXTRA_MODULES)):
        raise InputError('Encoders need the bert extra. In the clone, run: pip install ".[bert]"')
