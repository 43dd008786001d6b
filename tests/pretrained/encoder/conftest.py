import pytest

from tests.pretrained.encoder.tiny_bert import write_bert


@pytest.fixture(scope="session", autouse=True)
def bert_extra():
    pytest.importorskip("ai_edge_litert")


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("WSD_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    return write_bert(tmp_path_factory.mktemp("encoder"))
