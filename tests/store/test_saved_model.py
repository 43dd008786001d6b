import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.tiny import SAMPLE
from wsd_blstm import Disambiguator, InputError, read_instances

INSTANCES = read_instances(SAMPLE)
TRAIN = ["wsd_blstm", "train", f"--train={SAMPLE}", "--model=m"]


def get_saved_system(directory):
    return Disambiguator.load(directory).pipeline_.config.system


def test_key_order_in_the_manifest_has_no_effect(tmp_path):
    wsd = Disambiguator().fit(INSTANCES)
    wsd.save(tmp_path)
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert Disambiguator.load(tmp_path).rank(INSTANCES) == wsd.rank(INSTANCES)


@pytest.mark.parametrize("preset", ["paper", "best"])
def test_model_loads_with_its_preset(preset, tmp_path):
    Disambiguator(preset, system="svm", glove="none").fit(INSTANCES).save(tmp_path)
    assert Disambiguator.load(tmp_path).preset == preset


def test_concurrent_writers_and_readers_always_have_a_complete_model(tmp_path):
    models = [Disambiguator().fit(INSTANCES[start::2]) for start in (0, 1)]
    expected = [model.rank(INSTANCES[:4]) for model in models]
    models[0].save(tmp_path)
    (tmp_path / ".model.json.k1lled.partial").touch()

    def save_and_load(index):
        models[index % 2].save(tmp_path)
        return Disambiguator.load(tmp_path).rank(INSTANCES[:4])

    with ThreadPoolExecutor(3) as pool:
        assert all(rankings in expected for rankings in pool.map(save_and_load, range(12)))
    assert not list(tmp_path.glob(".*.partial"))


@pytest.mark.parametrize(
    ("pattern", "corrupt", "message"),
    [
        ("weights-*", lambda data: data[:-9], "npz is damaged"),
        ("model.json", lambda data: data[:-9], "json is damaged"),
        ("model.json", lambda data: data.replace(b'"<pad>", ', b""), "do not match"),
        ("model.json", lambda data: data.replace(b'version": 1', b'version": 9'), "has format 9"),
    ],
)
def test_damaged_model_is_refused(pattern, corrupt, message, released, tmp_path):
    (path,) = shutil.copytree(released / "format-1/models/best", tmp_path / "model").glob(pattern)
    path.write_bytes(corrupt(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        Disambiguator.load(tmp_path / "model")


def test_train_replaces_a_model_only_on_request_or_if_it_is_damaged(command, tmp_path):
    first = command(*TRAIN)
    assert "95% interval" in first.out
    second = command(*TRAIN)
    assert (second.out, "already been trained" in second.err) == (first.out, True)
    next(tmp_path.glob("m/array-*")).write_bytes(b"")
    assert "is damaged, so it is trained again" in command(*TRAIN).err
    assert "system: svm there, frequency now" in command(*TRAIN, "--system=mfs").err
    assert get_saved_system("m") == "svm"
    assert command(*TRAIN, "--system=mfs", "--overwrite").status == 0
    assert get_saved_system("m") == "frequency"


def test_train_notices_a_model_that_save_put_in_its_directory(command):
    command(*TRAIN)
    Disambiguator(system="mfs").fit(INSTANCES).save("m")
    assert "holds another model" in command(*TRAIN).err
    assert get_saved_system("m") == "frequency"
    assert command(*TRAIN, "--overwrite").status == 0
    assert get_saved_system("m") == "svm"


def test_overwrite_replaces_a_model_that_only_save_wrote(command):
    Disambiguator(system="mfs").fit(INSTANCES).save("m")
    assert "--overwrite" in command(*TRAIN).err
    assert command(*TRAIN, "--overwrite").status == 0
    assert get_saved_system("m") == "svm"


def test_model_without_a_blstm_imports_no_heavy_library(python, tmp_path):
    Disambiguator().fit(INSTANCES).save(tmp_path / "m")
    result = python("-X", "importtime", "-m", "wsd_blstm", "predict", "--model=m", "--text=bank")
    assert json.loads(result.out)["lemma"] == "bank"
    libraries = "tensorflow", "sklearn", "spacy", "matplotlib", "joblib"
    assert not [name for name in libraries if f" {name}\n" in result.err]
