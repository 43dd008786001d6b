"""The only downloader: resumable, checksummed, and safe to run in parallel jobs."""

import hashlib
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from prox.io.errors import InputError

RETRY_DELAYS = (1.0, 2.0, 4.0)
"""Seconds before each retry. An attempt that extends the partial file restarts the sequence."""

_TIMEOUT_SECONDS = 30
_CHUNK_SIZE = 2**14


class RemoteFile(NamedTuple):
    """A file that can be downloaded.

    Attributes:
        path: Its destination, relative to the data directory.
        url: Its primary address.
        checksum: "sha256:HEX" or "git-blob:HEX". None accepts any content.
        mirrors: (url, checksum) pairs, tried in order if the primary address fails.
    """

    path: str
    url: str
    checksum: str | None
    mirrors: Sequence[tuple[str, str | None]] = ()


def is_offline() -> bool:
    """Return whether the environment variable `WSD_OFFLINE` forbids downloads."""
    return os.environ.get("WSD_OFFLINE", "0") not in ("", "0")


def fetch_files(remote_files: Sequence[RemoteFile], data_directory: Path) -> list[Path]:
    """Download the files that `data_directory` lacks.

    An existing file is neither checked nor replaced, so users can supply their own copies.

    Args:
        remote_files: The files that are required.
        data_directory: The directory that their paths are relative to.

    Returns:
        The local path of each file.

    Raises:
        InputError: A download failed or is forbidden. The message lists the missing files.
    """
    for remote in remote_files:
        path = data_directory / remote.path
        try:
            if not path.is_file():
                _download_file(remote, path)
        except (OSError, ValueError) as error:
            instructions = "".join(
                f"\n  {data_directory / file.path}\n    from {file.url}"
                for file in remote_files
                if not (data_directory / file.path).is_file()
            )
            raise InputError(
                f"Cannot download {path.name}: {_describe_error(error)}. Download these files "
                f"manually, or pass a --data_dir that has them:{instructions}"
            ) from None
    return [data_directory / remote.path for remote in remote_files]


def _download_file(remote: RemoteFile, path: Path) -> None:
    """Try each address in turn, and raise the first one's error if all fail."""
    if is_offline():
        raise InputError("WSD_OFFLINE is set")
    from filelock import FileLock  # slow to import

    path.parent.mkdir(parents=True, exist_ok=True)
    errors = []
    with FileLock(path.with_name(f".{path.name}.lock")):
        if path.is_file():  # A parallel job held the lock.
            return
        for index, (url, checksum) in enumerate([(remote.url, remote.checksum), *remote.mirrors]):
            # Mirrors may serve different bytes, so each has its own partial file.
            partial_path = path.with_name(f".{path.name}.{index}.download")
            try:
                _download_verified(url, checksum, partial_path)
                partial_path.replace(path)
                return
            except (OSError, ValueError) as error:
                errors.append(error)
    raise errors[0]


def _download_verified(url: str, checksum: str | None, partial_path: Path) -> None:
    """Complete `partial_path`, and restart once if bytes from an earlier run corrupted it."""
    partial_path.touch()
    is_resumed = partial_path.stat().st_size > 0
    _download_with_retries(url, partial_path)
    if checksum and not _has_checksum(partial_path, checksum):
        partial_path.unlink()
        if not is_resumed:
            raise InputError(f"the content does not have the checksum {checksum}")
        _download_verified(url, checksum, partial_path)


def _download_with_retries(url: str, partial_path: Path) -> None:
    failure_count = max_size = 0
    while True:
        try:
            return _append_missing_bytes(url, partial_path)
        except OSError as error:
            if (size := partial_path.stat().st_size) > max_size:
                failure_count = 0
                max_size = size
            if failure_count == len(RETRY_DELAYS) or not _is_transient(error):
                raise
            time.sleep(RETRY_DELAYS[failure_count])
            failure_count += 1


def _append_missing_bytes(url: str, partial_path: Path) -> None:
    import requests  # slow to import
    from tqdm import tqdm

    offset = partial_path.stat().st_size
    headers = {"Accept-Encoding": "identity", "Range": f"bytes={offset}-"}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        if response.status_code == 416:  # The partial file is complete.
            return
        response.raise_for_status()
        if response.status_code != 206:  # The server ignored the range.
            offset = 0
        total = offset + int(response.headers.get("Content-Length", 0))
        progress = tqdm(
            desc=Path(url).name,
            initial=offset,
            total=total,
            unit="B",
            unit_scale=True,
            disable=None,
        )
        with progress, partial_path.open("ab") as file:
            file.truncate(offset)
            for chunk in response.iter_content(_CHUNK_SIZE):
                progress.update(file.write(chunk))
            file.flush()
            os.fsync(file.fileno())


def _is_transient(error: OSError) -> bool:
    """Return whether a retry may succeed. It cannot with a full disk or a malformed proxy URL."""
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in (408, 429) or error.response.status_code >= 500
    return isinstance(error, requests.RequestException) and not isinstance(error, ValueError)


def _describe_error(error: OSError | ValueError) -> str:
    """Return a short reason. The library's messages are long, and may hold a proxy's password."""
    from requests import exceptions

    match error:
        case InputError():
            return str(error)
        case exceptions.HTTPError() if error.response is not None:
            return f"HTTP status {error.response.status_code}"
        case exceptions.ProxyError() | ValueError():
            return "the proxy failed. Check HTTPS_PROXY and HTTP_PROXY"
        case exceptions.SSLError():
            return "the server's certificate was rejected. Check REQUESTS_CA_BUNDLE"
        case exceptions.RequestException():
            return "the connection failed. The next attempt resumes the download"
    return error.strerror or type(error).__name__


def _has_checksum(path: Path, checksum: str) -> bool:
    algorithm, expected = checksum.split(":")
    blob_header = b"blob %d\0" % path.stat().st_size
    digest = hashlib.sha1(blob_header) if algorithm == "git-blob" else hashlib.sha256()
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == expected
