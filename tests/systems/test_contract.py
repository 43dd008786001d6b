"""What every system guarantees, alone and in an ensemble, whether built in or registered."""

import dataclasses
import json
import pickle
import re
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from tests.systems import plugin
from tests.tiny import GLOSSES, ROOT, SAMPLE, SMALL
from wsd_blstm import Config, Disambiguator, InputError, Instance, read_instances, register_system
from wsd_blstm.config import FIELDS, RATE, SYSTEMS, define_setting

INSTANCES = read_instances(SAMPLE)
WORDS = st.lists(st.sampled_from(["river", "money", "the", "Band", "é", "42", "!"]), max_size=9)
ALL_SYSTEMS = [*SYSTEMS, "overlap", "shortest"]


def create_instance(left, target, right, lemma="bank", *senses):
    return Instance("1", lemma, left + target + right, len(left), len(left + target), senses)


@pytest.fixture(scope="module", autouse=True)
def registry():
    with mock.patch.dict(SYSTEMS), mock.patch.dict(FIELDS):
        plugin.register_systems()
        yield


@pytest.fixture(
    scope="module", params=[*ALL_SYSTEMS, "svm+overlap", "prox+shortest", "+".join(ALL_SYSTEMS)]
)
def wsd(request, registry):
    settings = SMALL | {"epochs": 1} if "blstm" in request.param else {}
    if "gloss" in request.param:
        encoder = request.getfixturevalue("tiny_encoder")
        settings |= {"encoder": encoder, "sentence_encoder": encoder}
    if "overlap" in request.param:
        settings |= {"overlap_scale": 0.25}
    return Disambiguator(system=request.param, **settings).fit(INSTANCES, glosses=GLOSSES)


def test_candidates_are_the_senses_of_the_lemma(wsd):
    queries = [
        create_instance("", "bank", ""),
        create_instance("a ", "x", " b", "unknown"),
        create_instance("zzz ", "BASS", "", "Bass"),
    ]
    senses = [set(dict(ranking)) for ranking in wsd.rank(queries)]
    assert senses == [{"shore", "finance"}, set(), {"fish", "music"}]
    assert wsd.rank([]) == []


@given(WORDS, WORDS)
def test_probabilities_are_sorted_normalized_and_independent_of_the_batch(wsd, left, right):
    query = create_instance(" ".join([*left, ""]), "bank", " ".join(["", *right]))
    (ranking,) = wsd.rank([query])
    probabilities = [probability for _, probability in ranking]
    assert probabilities[0] >= probabilities[1] - 1e-9
    assert sum(probabilities) == pytest.approx(1)
    assert dict(wsd.rank([*INSTANCES[::40], query])[-1]) == pytest.approx(dict(ranking), abs=1e-4)


def test_saved_and_pickled_models_predict_the_same_without_fitted_tables(
    wsd, tmp_path, monkeypatch
):
    expected = pytest.approx(wsd.predict_proba(INSTANCES), abs=1e-6)
    wsd.save(tmp_path)
    monkeypatch.setattr("wsd_blstm.systems.weights.WEIGHTS_PATH", None)
    assert Disambiguator.load(tmp_path).predict_proba(INSTANCES) == expected
    assert pickle.loads(pickle.dumps(wsd)).predict_proba(INSTANCES) == expected


def test_registered_setting_reaches_its_system():
    examples = [
        create_instance("muddy ", "bank", "", "bank", "shore"),
        create_instance("rich ", "bank", "", "bank", "finance"),
    ]
    wsd = Disambiguator(system="overlap", overlap_scale=2).fit(examples)
    assert wsd.predict_proba(examples[:1])[0] == pytest.approx(softmax([2 * 1, 2 * 2]))
    assert dataclasses.replace(wsd.pipeline_.config, seed=1).overlap_scale == 2
    with pytest.raises(InputError, match=r"overlap_scale.*no effect on system=svm.*overlap"):
        Disambiguator(overlap_scale=2).fit(examples)
    with pytest.raises(InputError, match="overlap_scale must be a number above 0"):
        Config(overlap_scale=-1)


def test_registered_systems_keep_the_fitted_weights_of_the_others():
    before, after = (
        Disambiguator(system=system).fit(INSTANCES, glosses=GLOSSES).pipeline_.ensemble
        for system in ("svm+prox", "svm+prox+overlap+shortest")
    )
    assert before.score_weights["prox"] != [1, 1]
    assert after.score_weights == before.score_weights | {"shortest": [0.5, 0.5]}
    assert after.learner_weights == {"svm": 1, "overlap": 1}


def test_registration_rejects_a_duplicate_setting():
    @dataclasses.dataclass(frozen=True)
    class Conflicting:
        window: float = define_setting(0.5, RATE, "A different window.")

    with pytest.raises(InputError, match="redefines the setting 'window'"):
        register_system("conflicting", plugin.Shortest, "either", [Conflicting])


def test_commands_load_systems_from_wsd_plugins(python, tmp_path, monkeypatch):
    source = "from tests.systems import plugin\nplugin.register_systems()\n"
    (tmp_path / "my_systems.py").write_text(source)
    monkeypatch.setenv("WSD_PLUGINS", "my_systems")
    flags = [f"--train={SAMPLE}", "--system=overlap", "--overlap_scale=3", "--model=model"]
    status, _, errors = python("-m", "wsd_blstm", "train", *flags)
    assert status == 0, errors
    assert Disambiguator.load(tmp_path / "model").overlap_scale == 3
    _, output, _ = python("-m", "wsd_blstm", "predict", "--model=model", "--text=river bank")
    assert json.loads(output)["sense"] == "shore"


def test_documented_lesk_system_counts_shared_words():
    page = (ROOT / "docs/presets.md").read_text("utf-8")
    exec(re.search(r"`my_systems.py`:\n\n```python\n(.*?)```", page, re.DOTALL)[1], {})
    glosses = {"bank": {"shore": "river edge", "finance": "money lender"}}
    wsd = Disambiguator.from_dictionary(glosses, system="lesk", lesk_scale=2)
    (occurrence,) = wsd.disambiguate("money bank")
    assert (occurrence.sense, occurrence.has_evidence) == ("finance", True)
    assert occurrence.probability == pytest.approx(softmax([2, 0])[0])
