import hashlib
import random

import pytest

from prox.io.download import RemoteFile, fetch_files
from prox.io.errors import InputError
from tests.loopback import serve_files

CONTENT = random.Random(0).randbytes(60_000)
SHA256 = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
GIT_BLOB = f"git-blob:{hashlib.sha1(b'blob 60000\0' + CONTENT).hexdigest()}"


@pytest.fixture
def server(monkeypatch):
    with serve_files(monkeypatch) as server:
        server.files["/file"] = CONTENT
        yield server


@pytest.mark.parametrize("checksum", [SHA256, GIT_BLOB, None], ids=["sha256", "git-blob", "none"])
def test_file_is_downloaded_once(server, tmp_path, checksum):
    remote = RemoteFile("corpus/file", f"{server.url}/file", checksum)
    for _ in range(2):
        assert fetch_files([remote], tmp_path) == [tmp_path / "corpus/file"]
    assert (tmp_path / "corpus/file").read_bytes() == CONTENT
    assert len(server.requests) == 1


@pytest.mark.parametrize(("name", "reason"), [("file", "checksum"), ("moved", "HTTP status 404")])
def test_failure_names_reason_and_url(server, tmp_path, name, reason):
    remote = RemoteFile("file", f"{server.url}/{name}", "sha256:00")
    with pytest.raises(InputError, match=rf"(?s){reason}.*{remote.url}"):
        fetch_files([remote], tmp_path)
    assert not (tmp_path / "file").exists()
    assert len(server.requests) == 1


def test_interrupted_download_resumes(server, tmp_path):
    server.max_bytes = 20_000
    (path,) = fetch_files([RemoteFile("file", f"{server.url}/file", SHA256)], tmp_path)
    offsets = [offset for _, offset in server.requests]
    assert path.read_bytes() == CONTENT
    assert len(offsets) >= 3
    assert offsets == sorted(set(offsets))


def test_retries_stop_without_progress(server, tmp_path):
    server.max_bytes = 0
    with pytest.raises(InputError, match="connection failed"):
        fetch_files([RemoteFile("file", f"{server.url}/file", None)], tmp_path)
    assert len(server.requests) == 2


def test_corrupt_partial_file_is_discarded(server, tmp_path):
    (tmp_path / ".file.0.download").write_bytes(b"stale")
    (path,) = fetch_files([RemoteFile("file", f"{server.url}/file", SHA256)], tmp_path)
    assert path.read_bytes() == CONTENT
    assert server.requests == [("/file", 5), ("/file", 0)]


def test_mirror_has_separate_checksum_and_partial_file(server, tmp_path):
    server.files["/mirror"] = b"other bytes"
    (tmp_path / ".file.0.download").write_bytes(CONTENT[:5])
    remote = RemoteFile("file", f"{server.url}/moved", SHA256, [(f"{server.url}/mirror", None)])
    assert fetch_files([remote], tmp_path)[0].read_bytes() == b"other bytes"


def test_offline_error_lists_only_missing_files(server, tmp_path, monkeypatch):
    monkeypatch.setenv("WSD_OFFLINE", "1")
    (tmp_path / "present").touch()
    remote_files = [RemoteFile(name, f"{server.url}/{name}", None) for name in ("present", "file")]
    with pytest.raises(InputError, match=rf"(?s)WSD_OFFLINE.*{server.url}/file") as error:
        fetch_files(remote_files, tmp_path)
    assert f"{server.url}/present" not in str(error.value)
    assert not server.requests
