import logging
import os
import runpy
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

import absl.app  # noqa: F401 (its flags must exist before flagsaver takes a snapshot)
import pytest
from absl.testing import flagsaver
from hypothesis import settings

from tests import tiny
from tests.pretrained.encoder.tiny_bert import write_bert

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

REAL_DATA_DIRECTORY = os.environ.get("WSD_DATA_DIR")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test reaches the network, or the user's own data and caches."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSD_OFFLINE", "1")
        patch.setenv("TF_CPP_MIN_LOG_LEVEL", "3")
        patch.setenv("WSD_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("WSD_DATA_DIR", str(tmp_path_factory.mktemp("no-data")))
        patch.setenv("PYTHONPATH", str(tiny.ROOT))
        yield


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA_DIRECTORY:
        pytest.skip("WSD_DATA_DIR is not set")
    return Path(REAL_DATA_DIRECTORY)


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory):
    return tiny.write_senseval(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    pytest.importorskip("ai_edge_litert")
    return str(write_bert(tmp_path_factory.mktemp("encoder")))


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """`python -m MODULE ARGUMENTS` in a temporary directory, without starting TensorFlow again."""
    monkeypatch.chdir(tmp_path)

    def run_module(module, *arguments):
        capsys.readouterr()
        with flagsaver.flagsaver(), monkeypatch.context() as patch:
            patch.setattr(sys, "argv", [module, *map(str, arguments)])
            patch.setattr(logging.root, "handlers", [])
            patch.delitem(sys.modules, module, raising=False)
            with pytest.raises(SystemExit) as exit_:
                runpy.run_module(module, run_name="__main__", alter_sys=True)
        return CommandResult(exit_.value.code or 0, *capsys.readouterr())

    return run_module


@pytest.fixture
def python(tmp_path):
    """Python in a fresh process."""

    def run_python(*arguments, stdin=""):
        arguments = [sys.executable, *map(str, arguments)]
        process = subprocess.run(
            arguments, cwd=tmp_path, input=stdin, capture_output=True, text=True
        )
        return CommandResult(process.returncode, process.stdout, process.stderr)

    return run_python


@pytest.fixture(scope="session")
def wordnet():
    """The directory of Debian's WordNet, from wordnet-base and wordnet-sense-index."""
    directory = Path("/usr/share/wordnet")
    if not (directory / "index.sense").is_file():
        assert "CI" not in os.environ, f"{directory} is missing"
        pytest.skip("Debian's WordNet is not installed")
    return directory


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Models and runs that each release saved: `format-N/models/NAME` and `format-N/runs/NAME`."""
    directory = tmp_path_factory.mktemp("released")
    for path in (tiny.ROOT / "tests/store/data").glob("*.tar.xz"):
        with tarfile.open(path) as archive:
            archive.extractall(directory / path.name.removesuffix(".tar.xz"))
    return directory
