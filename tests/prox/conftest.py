"""Fixtures for Prox's tests."""

import pytest

from prox import Prox
from tests.tiny_wordnet import write_wordnet


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("WSD_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("WSD_OFFLINE", "1")
    return tmp_path / "cache"


@pytest.fixture
def miniature():
    return Prox.load("miniature")


@pytest.fixture
def data_dir(tmp_path):
    """A data directory with a tiny WordNet."""
    return write_wordnet(tmp_path / "data")
