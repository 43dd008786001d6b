"""Downloads from a mock of the Hugging Face hub on the loopback interface."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from wsd_blstm import InputError
from wsd_blstm.pretrained.encoder.files import locate_encoder
from wsd_blstm.pretrained.encoder.hub import FILES, POOLING_FILE

OLD_COMMIT = "a" * 40
NEW_COMMIT = "b" * 40
COMMITS = {"main": NEW_COMMIT, "v1": OLD_COMMIT, NEW_COMMIT: NEW_COMMIT, OLD_COMMIT: OLD_COMMIT}


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        state = self.server.state
        state.requests.append(self.path)
        name, _, path = self.path[1:].partition("/resolve/")
        revision, _, filename = path.partition("/")
        content = state.files.get(filename, b"")
        status, error_code = (200, "") if content else (404, "EntryNotFound")
        if name == "user/gated":
            status, error_code = 403, "GatedRepo"
        elif name != "user/encoder":
            status, error_code = 401, "RepoNotFound"
        elif revision not in COMMITS:
            status, error_code = 404, "RevisionNotFound"
        self.send_response(state.status or status)
        self.send_header("X-Error-Code", "" if state.status else error_code)
        self.send_header("X-Repo-Commit", COMMITS.get(revision, ""))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return b"" if filename == state.truncated_file else content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(checkpoint, tmp_path, monkeypatch):
    """The mock's mutable state."""
    from huggingface_hub import constants

    files = {name: (checkpoint / name).read_bytes() for name in FILES}
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.state = SimpleNamespace(files=files, requests=[], truncated_file=None, status=None)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 5)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr("time.sleep", lambda _: None)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("WSD_OFFLINE", "0")
        yield server.state
        server.shutdown()


def test_offline_mode_sends_no_request(hub, monkeypatch):
    monkeypatch.setenv("WSD_OFFLINE", "1")
    with pytest.raises(InputError, match="WSD_OFFLINE forbids"):
        locate_encoder("user/encoder")
    assert not hub.requests


@pytest.mark.parametrize("is_offline", ["0", "1"])
@pytest.mark.parametrize(
    ("suffix", "commit"), [("", NEW_COMMIT), ("@v1", OLD_COMMIT), (f"@{OLD_COMMIT}", OLD_COMMIT)]
)
def test_revision_is_downloaded_once(hub, checkpoint, monkeypatch, suffix, commit, is_offline):
    files = locate_encoder(f"user/encoder{suffix}", is_sentence_encoder=True)
    assert files.revision == commit
    assert files.sha256 == locate_encoder(str(checkpoint)).sha256
    hub.requests.clear()
    monkeypatch.setenv("WSD_OFFLINE", is_offline)
    assert locate_encoder(f"user/encoder{suffix}", is_sentence_encoder=True).revision == commit
    assert not hub.requests


def test_pooling_config_is_downloaded_even_for_a_cached_snapshot(hub):
    hub.files[POOLING_FILE] = b'{"pooling_mode_cls_token": true}'
    files = locate_encoder("user/encoder", is_sentence_encoder=True)
    assert files.architecture.pooling == "cls"
    (files.directory / POOLING_FILE).unlink()
    hub.status = 503
    assert locate_encoder("user/encoder", is_sentence_encoder=True).revision == NEW_COMMIT
    hub.status = None
    assert locate_encoder("user/encoder", is_sentence_encoder=True).architecture.pooling == "cls"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("user/gated", "is gated. Accept its terms"),
        ("user/absent", "no such repository"),
        ("user/encoder@v9", "no such revision"),
        ("./no/such/directory", "not a valid hub name"),
    ],
)
def test_inaccessible_repository_is_explained(hub, source, message):
    with pytest.raises(InputError, match=message):
        locate_encoder(source)


def test_missing_and_sharded_weights_are_explained(hub):
    del hub.files["model.safetensors"]
    with pytest.raises(InputError, match=r"lacks model\.safetensors"):
        locate_encoder("user/encoder@v1")
    hub.files["model.safetensors.index.json"] = b"{}"
    with pytest.raises(InputError, match="sharded checkpoint"):
        locate_encoder("user/encoder")


def test_interrupted_download_is_reported_and_can_be_retried(hub, checkpoint):
    hub.truncated_file = "model.safetensors"
    with pytest.raises(InputError, match=r"download of model\.safetensors failed"):
        locate_encoder("user/encoder")
    hub.truncated_file = None
    assert locate_encoder("user/encoder").sha256 == locate_encoder(str(checkpoint)).sha256
