"""Download an encoder from the Hugging Face hub into the hub client's cache."""

from contextlib import suppress
from pathlib import Path

from prox.io.download import is_offline
from prox.io.errors import InputError

FILES = ("config.json", "tokenizer.json", "model.safetensors")
POOLING_FILE = "1_Pooling/config.json"
_SHARD_INDEX_FILE = "model.safetensors.index.json"
# By the class name of the hub client's exception.
_ERROR_MESSAGES = {
    "GatedRepoError": "the repository is gated. Accept its terms on the hub, and set HF_TOKEN",
    "RepositoryNotFoundError": "the hub has no such repository. For a private one, set HF_TOKEN",
    "RevisionNotFoundError": "the repository has no such revision. Use a branch, tag or commit",
    "HFValidationError": "it is not a valid hub name either",
}


def fetch_snapshot(source: str, needs_pooling: bool) -> Path:
    """Return the directory of a checkpoint's snapshot, whose name is the commit.

    A cached snapshot is used as it is, even if its branch has moved since.

    Args:
        source: `NAME` or `NAME@REVISION`, where the revision is a branch, tag or commit.
        needs_pooling: Whether to fetch `POOLING_FILE` for a cached snapshot that lacks it.

    Raises:
        InputError: The snapshot is not cached, and cannot be downloaded.
    """
    # The cache's layout is documented, and the client's own lookup is slow to import.
    from huggingface_hub.constants import HF_HUB_CACHE

    name, _, revision = source.removeprefix("hf://").partition("@")
    commit = revision = revision or "main"
    repository = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    with suppress(OSError):
        commit = (repository / "refs" / revision).read_text().strip()
    snapshot = repository / "snapshots" / commit
    if all((snapshot / filename).is_file() for filename in FILES):
        # The client records under .no_exist the files that a commit does not have.
        records = [snapshot / POOLING_FILE, repository / ".no_exist" / commit / POOLING_FILE]
        if needs_pooling and not any(map(Path.exists, records)):
            with suppress(InputError):  # a cached encoder must work without a network
                _download_file(name, commit, POOLING_FILE)
        return snapshot

    config = _download_file(name, revision, "config.json")
    if not config:
        raise InputError(f"The hub repository {source} has no config.json, so it is no encoder.")
    # The weights come last, so that a snapshot with all of `FILES` is complete.
    for filename in (POOLING_FILE, *FILES[1:]):
        path = _download_file(name, config.parent.name, filename)
    if not path:  # lets `EncoderFiles` report a sharded checkpoint
        _download_file(name, config.parent.name, _SHARD_INDEX_FILE)
    return config.parent


def _download_file(name: str, revision: str, filename: str) -> Path | None:
    """Return the file's path in the cache, or None if the repository has no such file."""
    prefix = f"The encoder {name}@{revision} is not a directory or in the hub's cache, and"
    if is_offline():
        raise InputError(f"{prefix} WSD_OFFLINE forbids downloads. Unset it, or give a directory.")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, filename, revision=revision))
    except Exception as error:  # the client, httpx2 and Xet have no common base class
        error_type = type(error).__name__
        response = getattr(error.__cause__, "response", None)
        if error_type not in _ERROR_MESSAGES and response and response.status_code == 404:
            return None
        failure = (
            f"the download of {filename} failed ({error_type}). Check the connection and retry, "
            f"or give a directory with {', '.join(FILES)} from https://huggingface.co/{name}"
        )
        raise InputError(f"{prefix} {_ERROR_MESSAGES.get(error_type, failure)}.") from None
