"""Run directories. Each belongs to one run of one version of the code, and to one process.

run.json        the run's identity: its settings, its inputs' checksums and its code
checkpoint*.npz training state, until the run finishes
results.json    written last, so it marks a finished run
"""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from prox.io.errors import InputError
from prox.io.files import JsonObject, write_json
from wsd_blstm.config import FILE_SETTINGS, Config
from wsd_blstm.store import provenance
from wsd_blstm.store.migrations.runs import RUN_FORMAT, migrate_identity, migrate_results

IDENTITY = "run.json"
RESULTS = "results.json"
CHECKPOINT = "checkpoint.npz"
TRIAL_CHECKPOINT = "checkpoint-held-out.npz"
_SUPERSEDED_RESULTS = "results.superseded"  # those of a run that is being overwritten
_CHECKPOINT_PATTERNS = (CHECKPOINT, TRIAL_CHECKPOINT, "checkpoint-fold*.npz")
_OUTPUT_PATTERNS = (RESULTS, *_CHECKPOINT_PATTERNS, "history.csv", "answers.txt")
_MODEL_MANIFEST = "model.json"
_DEFAULT_ADVICE = "Choose another directory, or remove this one."

Identity = Mapping[str, Any]
Results = JsonObject


def build_identity(config: Config, checksums: Mapping[str, str]) -> JsonObject:
    """Return the identity of a run. Input files count by their `checksums`, so they may move."""
    settings = config.get_portable_settings()
    identity = {name: settings[name] for name in settings if name not in FILE_SETTINGS}
    identity["code"] = provenance.get_code_id(config)
    return identity | {f"{role} (SHA-256)": checksum for role, checksum in checksums.items()}


def get_checkpoint_name(fold: int) -> str:
    """Return the file name of the checkpoint of a cross-validation fold, counted from 0."""
    return f"checkpoint-fold{fold}.npz" if fold else CHECKPOINT


def execute_run(
    directory: Path,
    identity: Identity,
    compute: Callable[[], Results],
    *,
    overwrite: bool = False,
) -> Results:
    """Start or resume a run, or return its results if it has finished.

    Args:
        directory: The run's directory. It is created if it is missing.
        identity: Everything that decides the result, including `code`.
        compute: Writes the run's files and returns its results, while the directory is locked.
        overwrite: Whether to replace a different run in the directory.

    Returns:
        The content of `results.json`: the results, with `code`, `versions` and `seconds`.

    Raises:
        InputError: The directory holds a different run, or another process is writing it.
    """
    with claim_directory(directory, identity, overwrite):
        return read_results(directory) or finish_run(directory, compute)


def read_results(directory: Path) -> Results | None:
    """Return the results of a finished run of any release, or None if it has not finished."""
    results = (
        None if (directory / _SUPERSEDED_RESULTS).exists() else _read_json(directory / RESULTS)
    )
    return results and migrate_results(results)


def read_code_id(directory: Path) -> str | None:
    """Return the code id of the run in `directory`, or None if it has stored no output."""
    # Subdirectories hold a run's model, or a search's trials.
    patterns = map("".join, product(("", "*/", "*/*/"), (*_OUTPUT_PATTERNS, _MODEL_MANIFEST)))
    identity = _read_identity(directory)
    return identity["code"] if identity and any(_glob_all(directory, patterns)) else None


def select_directory(default: Path, code_id: str) -> Path:
    """Return `default`, or a sibling for `code_id` if other code has a run there."""
    sibling = get_sibling_directory(default, code_id)
    is_taken = read_code_id(default) not in (None, code_id)
    return sibling if is_taken or sibling.exists() else default


def get_sibling_directory(directory: Path, code_id: str) -> Path:
    """Return `DIRECTORY@HASH`, where the hash is the end of `code_id`."""
    return directory.with_name(f"{directory.name}@{code_id[-12:]}")


def check_identity(
    directory: Path, identity: Identity, overwrite: bool = False, advice: str = _DEFAULT_ADVICE
) -> None:
    """Raise `InputError` if this run would destroy, or pass off as its own, another's output."""
    stored = _read_identity(directory)
    if stored is None:
        if path := next(_glob_all(directory, [*_OUTPUT_PATTERNS, "model"]), None):
            raise InputError(f"{directory} has a {path.name} but no {IDENTITY}. {_DEFAULT_ADVICE}")
        if (directory / _MODEL_MANIFEST).exists() and not overwrite:
            raise InputError(f"{directory} holds another model. {advice}")
    elif not overwrite and read_code_id(directory):
        check_settings(directory, identity, advice)  # first, as other systems mean other code
        expected = _normalize_identity(identity)
        _refuse_differences(directory, stored, expected, ["code"], advice)
        _refuse_differences(directory, stored, expected, stored | expected, advice)


def check_settings(
    directory: Path, identity: Identity, advice: str = "Give the flags that made it."
) -> None:
    """Raise `InputError` if a run of any code differs in an entry that both identities have."""
    stored = _read_identity(directory) or {}
    expected = _normalize_identity(identity)
    names = [name for name in stored if name in expected and name not in ("code", "format")]
    _refuse_differences(directory, stored, expected, names, advice)


@contextmanager
def claim_directory(
    directory: Path, identity: Identity, overwrite: bool = False, advice: str = _DEFAULT_ADVICE
) -> Iterator[None]:
    """Lock `directory` for a run, and record its identity. The lock ends with the process.

    With `overwrite`, a different run loses its checkpoints and its finished state at once. It
    keeps its other files until this run replaces them.
    """
    check_identity(directory, identity, overwrite, advice)
    directory.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(directory / ".lock").acquire(timeout=1)
    except Timeout:
        raise InputError(f"Another process is writing {directory}. Wait for it to end.") from None
    with lock:
        check_identity(directory, identity, overwrite, advice)
        _delete_files(directory, [".*.partial", "model/**/.*.partial"])
        identity = _normalize_identity(identity)
        if _read_identity(directory) != identity:
            # In this order, a crash never leaves the old run's output under the new identity.
            if (directory / RESULTS).exists():
                (directory / RESULTS).replace(directory / _SUPERSEDED_RESULTS)
            _delete_files(directory, _CHECKPOINT_PATTERNS)
            write_json(directory / IDENTITY, identity)
        yield


def finish_run(directory: Path, compute: Callable[[], Results]) -> Results:
    """Call `compute`, and store its results in a directory that this process has claimed."""
    start_time = time.perf_counter()
    results = dict(compute())
    results["seconds"] = time.perf_counter() - start_time
    results["code"] = json.loads((directory / IDENTITY).read_bytes())["code"]
    results["versions"] = provenance.get_versions()
    write_json(directory / RESULTS, results)
    _delete_files(directory, [_SUPERSEDED_RESULTS, *_CHECKPOINT_PATTERNS])
    return results


def _refuse_differences(
    directory: Path, stored: Identity, expected: Identity, names: Iterable[str], advice: str
) -> None:
    differences = [
        f"\n  {name}: {stored.get(name)!s:.40} there, {expected.get(name)!s:.40} now"
        for name in names
        if stored.get(name) != expected.get(name)
    ]
    if differences:
        kind = "run made by other code" if names == ["code"] else "different run"
        raise InputError(f"{directory} holds a {kind}. {advice}{''.join(differences)}")


def _normalize_identity(identity: Identity) -> JsonObject:
    """Return the identity as it reads back from its file."""
    return json.loads(json.dumps({**identity, "format": RUN_FORMAT}))


def _read_identity(directory: Path) -> JsonObject | None:
    identity = _read_json(directory / IDENTITY)
    return None if identity is None else migrate_identity(identity)


def _read_json(path: Path) -> JsonObject | None:
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except ValueError, TypeError:
        raise InputError(f"{path} is not a JSON object. {_DEFAULT_ADVICE}") from None


def _glob_all(directory: Path, patterns: Iterable[str]) -> Iterator[Path]:
    return (path for pattern in patterns for path in directory.glob(pattern))


def _delete_files(directory: Path, patterns: Iterable[str]) -> None:
    for path in list(_glob_all(directory, patterns)):
        path.unlink()
