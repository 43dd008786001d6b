import json
import shutil
import sys

import numpy as np
import pytest

from tests.tiny import ROOT
from wsd_blstm import InputError
from wsd_blstm.store import provenance, run_directory

CODE_ID = "0.3.0+0123456789ab"
FIRST = {"code": CODE_ID, "train (SHA-256)": "aa"}
SECOND = {"code": CODE_ID, "train (SHA-256)": "bb"}


def execute_run(directory, identity, **options):
    return run_directory.execute_run(directory, identity, lambda: identity, **options)


def test_version_of_a_shadowed_library_is_not_recorded(tmp_path, monkeypatch):
    metadata_directory = tmp_path / "numpy-0.1.dist-info"
    metadata_directory.mkdir()
    (metadata_directory / "METADATA").write_text("Name: numpy\nVersion: 0.1\n")
    monkeypatch.setattr("sys.path", [*sys.path, str(tmp_path)])
    assert provenance.get_versions()["numpy"] == np.__version__


def test_finished_run_is_not_computed_again(tmp_path):
    results = execute_run(tmp_path, FIRST)
    assert run_directory.execute_run(tmp_path, FIRST, pytest.fail) == results


def test_directory_belongs_to_one_run_and_one_process(tmp_path):
    with run_directory.claim_directory(tmp_path, FIRST):
        with pytest.raises(InputError, match="Another process"):
            execute_run(tmp_path, FIRST)
        (tmp_path / run_directory.CHECKPOINT).touch()
    with pytest.raises(InputError, match=r"train \(SHA-256\): aa there, bb now"):
        execute_run(tmp_path, SECOND)


def test_run_without_output_does_not_block_its_directory(tmp_path):
    with run_directory.claim_directory(tmp_path, FIRST):
        (tmp_path / "log.txt").write_text("error")
    assert execute_run(tmp_path, SECOND)["train (SHA-256)"] == "bb"


@pytest.mark.parametrize("stored", [{"train (SHA-256)": "aa"}, FIRST | {"code": "0.2+other"}])
def test_run_of_other_code_is_kept_and_a_sibling_is_selected(tmp_path, stored):
    directory = tmp_path / "run"
    directory.mkdir()
    (directory / "run.json").write_text(json.dumps(stored))
    (directory / run_directory.CHECKPOINT).touch()
    with pytest.raises(InputError, match="made by other code"):
        execute_run(directory, FIRST)
    assert (directory / run_directory.CHECKPOINT).exists()
    sibling = run_directory.select_directory(directory, CODE_ID)
    execute_run(sibling, FIRST)
    shutil.rmtree(directory)
    assert run_directory.select_directory(directory, CODE_ID) == sibling != directory


def test_interrupted_overwrite_keeps_the_old_model_but_never_returns_its_results(tmp_path):
    execute_run(tmp_path, FIRST)
    for name in (run_directory.CHECKPOINT, "model.json"):
        (tmp_path / name).touch()
    for identity, overwrite in [(SECOND, True), (SECOND, False), (FIRST, True)]:
        with run_directory.claim_directory(tmp_path, identity, overwrite):
            assert run_directory.read_results(tmp_path) is None
            assert not (tmp_path / run_directory.CHECKPOINT).exists()
    assert (tmp_path / "model.json").exists()
    assert execute_run(tmp_path, SECOND, overwrite=True) == run_directory.read_results(tmp_path)


def test_overwrite_keeps_files_that_no_run_wrote(tmp_path):
    (tmp_path / "results.json").write_text("{}")
    with pytest.raises(InputError, match=r"results.json but no run.json"):
        execute_run(tmp_path, FIRST, overwrite=True)


def test_code_id_changes_only_with_the_logic_of_the_run(tmp_path, python):
    for package in ("wsd_blstm", "prox", "glove"):
        shutil.copytree(ROOT / package, tmp_path / package)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/net.py").write_text("import keras\nfrom .sizes import WIDTH\n")
    script = (
        "from wsd_blstm import Config; from wsd_blstm.store.provenance import get_code_id;"
        "print(get_code_id(Config(), 'mine.net'))"
    )

    def append_and_identify(additions):
        for name, text in additions.items():
            with (tmp_path / name).open("a") as file:
                file.write(text)
        result = python("-c", script)
        assert result.status == 0, result.err
        return result.out

    original = append_and_identify({"mine/sizes.py": "WIDTH = 1\n"})
    irrelevant_edits = {
        "wsd_blstm/network/model.py": '\n\n# A comment.\n"""A docstring."""\n',
        "mine/unused.py": "WIDTH = 2\n",
        "prox/dictionary/readers/littre.py": "WIDTH = 2\n",
        "wsd_blstm/systems/prox.py": "WIDTH = 2\n",
        "wsd_blstm/commands/predict.py": "WIDTH = 2\n",
    }
    assert append_and_identify(irrelevant_edits) == original
    relevant_edits = {
        "mine/sizes.py": "WIDTH = 2\n",
        "wsd_blstm/network/optimizer.py": "WIDTH = 2\n",
        "wsd_blstm/systems/data/weights.json": "\n",
    }
    code_ids = {append_and_identify({name: text}) for name, text in relevant_edits.items()}
    assert len(code_ids - {original}) == len(relevant_edits)
