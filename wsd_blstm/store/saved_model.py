"""Saved models: a directory with `model.json`, the arrays that it names, and copies of encoders.

Files are named after their checksums and `model.json` is replaced last, so the directory always
holds one complete model. Loading runs no code from it, and opens no file outside it.
"""

import hashlib
import io
import json
import os
import re
import shutil
import zipfile
from functools import partial
from pathlib import Path

import numpy as np

from prox.io.errors import InputError
from prox.io.files import JsonObject, hash_file, open_atomic, write_json
from prox.io.paths import StrPath
from wsd_blstm.config import Config
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.pretrained.encoder.files import EncoderFiles, require_extra
from wsd_blstm.store.migrations import format_1, format_2

FORMAT_VERSION = 3
MANIFEST = "model.json"
_ARRAY_NAME = "array-{}.npy"
_ENCODER_NAME = "encoder-{}"
_FORMAT_1_WEIGHTS_NAME = "weights-{}.npz"
_COMPONENT = r"(array|encoder|weights)-[0-9a-f]{12}(\.np[yz])?"
_MODEL_FILE = re.compile(rf"{_COMPONENT}|\.({_COMPONENT}|model\.json)\.\w+\.partial")
# What a manifest or an array of the wrong structure can raise.
_PARSE_ERRORS = (
    ValueError, LookupError, TypeError, AttributeError, RecursionError, EOFError, zipfile.BadZipFile
)  # fmt: skip


def save(directory: StrPath, pipeline: Pipeline, run_id: str | None = None) -> None:
    """Save a model, replacing any that is in `directory` once the new one is complete.

    Args:
        directory: It is created if it is missing. Files that are not a model's stay.
        pipeline: The model.
        run_id: Identifies the training run that made it, for `read_run_id`.
    """
    from filelock import FileLock  # slow to import

    directory = Path(directory).expanduser()
    directory.mkdir(parents=True, exist_ok=True)
    with FileLock(directory / ".saving"):  # or two writers would delete each other's files
        arrays = {name: _write_array(directory, array) for name, array in pipeline.arrays().items()}
        encoders = pipeline.encoder_files
        manifest = {
            "format_version": FORMAT_VERSION,
            "preset": pipeline.config.preset,
            "config": pipeline.config.get_portable_settings(),
            "network_args": pipeline.context.network_args,
            "run_id": run_id,
            "arrays": arrays,
            "encoders": {name: _copy_encoder(directory, encoders[name]) for name in encoders},
        }
        write_json(directory / MANIFEST, manifest)
        in_use = {_get_path(directory, _ARRAY_NAME, checksum) for checksum in arrays.values()}
        in_use |= {_get_path(directory, _ENCODER_NAME, files.sha256) for files in encoders.values()}
        for path in set(directory.iterdir()) - in_use:
            if _MODEL_FILE.fullmatch(path.name):
                delete = shutil.rmtree if path.is_dir() else os.unlink
                delete(path)


def load(directory: StrPath, network: type | None = None) -> Pipeline:
    """Load a model of any released format.

    Args:
        directory: A saved model, or a run directory that has one in `model/`.
        network: The model's subclass of `BLSTM`, if it was trained with one.

    Raises:
        InputError: The model is missing, is damaged, or has a later format.
    """
    directory = Path(directory).expanduser()
    if not (directory / MANIFEST).is_file() and (directory / "model" / MANIFEST).is_file():
        directory /= "model"
    path = directory / MANIFEST
    if not path.is_file():
        raise InputError(f"{directory} has no {MANIFEST}. Give the directory of a finished model.")
    while True:
        content = path.read_bytes()
        try:
            build_model = _read_model(directory, json.loads(content))
            return build_model(network=network)
        except (*_PARSE_ERRORS, OSError) as error:
            if path.read_bytes() != content:
                continue  # another process has just saved a model over this one
            if isinstance(error, InputError | OSError):
                raise
            raise _describe_damage(path, f"{type(error).__name__}: {error!s:.120}") from None


def read_run_id(directory: Path) -> str | None:
    """Return the `run_id` of the model in `directory`, or "" if it was saved without one.

    Returns None if there is no model, or if any of its files is damaged.
    """
    try:
        manifest = json.loads((directory / MANIFEST).read_bytes())
        _read_model(directory, manifest)
    except (*_PARSE_ERRORS, OSError):
        return None
    return manifest.get("run_id") or ""


def _read_model(directory: Path, manifest: JsonObject) -> partial[Pipeline]:
    """Verify a model's files and migrate them. Return a function that builds the model."""
    version = manifest["format_version"]
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{directory / MANIFEST} has format {version}, and this release reads formats up to "
            f"{FORMAT_VERSION}. Upgrade the toolkit."
        )
    if version == 1:
        path = _verify_file(directory, _FORMAT_1_WEIGHTS_NAME, manifest["weights_sha256"])
        manifest, arrays = format_1.migrate_model(manifest, path)
    else:
        arrays = {
            # A plain view of the map, because indexing a memmap is several times slower.
            name: np.asarray(np.load(_verify_file(directory, _ARRAY_NAME, checksum), mmap_mode="r"))
            for name, checksum in manifest["arrays"].items()
        }
    if version <= 2:
        locate_encoder = partial(_get_path, directory, _ENCODER_NAME)
        manifest, arrays = format_2.migrate_model(manifest, arrays, locate_encoder)
    config = Config(manifest["preset"], **manifest["config"])
    encoders = {
        name: _open_encoder(directory, **entry) for name, entry in manifest["encoders"].items()
    }
    return partial(
        Pipeline.from_arrays, config, arrays, encoders, network_args=manifest["network_args"]
    )


def _write_array(directory: Path, array: np.ndarray) -> str:
    """Write an array under its checksum, and return the checksum."""
    content = io.BytesIO()
    np.save(content, array, allow_pickle=False)
    checksum = hashlib.sha256(content.getbuffer()).hexdigest()
    with open_atomic(_get_path(directory, _ARRAY_NAME, checksum)) as file:
        file.write(content.getbuffer())
    return checksum


def _copy_encoder(directory: Path, files: EncoderFiles) -> JsonObject:
    """Copy an encoder's files, and return its entry of the manifest."""
    destination = _get_path(directory, _ENCODER_NAME, files.sha256)
    for partial_path in destination.rglob(".*.partial"):
        partial_path.unlink()
    for path in files.paths:
        copy_path = destination / path.relative_to(files.directory)
        with path.open("rb") as source, open_atomic(copy_path) as copy:
            shutil.copyfileobj(source, copy)
    return {"sha256": files.sha256, "overrides": dict(files.overrides)}


def _open_encoder(directory: Path, sha256: str, overrides: JsonObject) -> EncoderFiles:
    require_extra()
    files = EncoderFiles(_get_path(directory, _ENCODER_NAME, sha256), overrides)
    if files.sha256 != sha256:
        raise _describe_damage(files.directory, "its checksum differs")
    return files


def _get_path(directory: Path, name_format: str, checksum: str) -> Path:
    """Parsing the checksum as hexadecimal keeps a manifest from naming any other path."""
    return directory / name_format.format(bytes.fromhex(checksum).hex()[:12])


def _verify_file(directory: Path, name_format: str, checksum: str) -> Path:
    path = _get_path(directory, name_format, checksum)
    if not path.is_file() or hash_file(path) != checksum:
        raise _describe_damage(path, "it is missing, or its checksum differs")
    return path


def _describe_damage(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause}). Copy the model's directory again, or retrain.")
