"""Settings and presets."""

import pytest

from tests.tiny import ROOT
from wsd_blstm import Config, InputError
from wsd_blstm.config import merge_settings
from wsd_blstm.configuration import configure_model
from wsd_blstm.presets import AvailableResources, find_unused_settings, resolve_config
from wsd_blstm.settings_reference import format_reference

LABELS = AvailableResources()


@pytest.mark.parametrize(
    ("resources", "settings", "expected"),
    [
        (LABELS, {}, ["blstm", "svm", "svm"]),
        (AvailableResources(True, True), {}, ["blstm", "svm+prox+frequency", "svm+gloss"]),
        (
            AvailableResources(True, True, True),
            {"all_words": True},
            ["blstm+prox+frequency", "svm+prox+frequency", "svm+gloss+prox"],
        ),
        (AvailableResources(False, True), {}, ["prox", "prox+frequency", "gloss"]),
        (
            AvailableResources(False, True, True),
            {},
            ["prox", "prox+frequency", "gloss+prox+frequency"],
        ),
    ],
)
def test_presets_choose_the_documented_systems(resources, settings, expected):
    configs = [resolve_config(name, settings, resources) for name in ("paper", "best", "bert")]
    assert [config.system for config in configs] == expected


def test_paper_preset_is_the_default_config():
    assert resolve_config("paper", {}, LABELS) == Config()


def test_blstm_setting_adds_the_blstm_with_a_warning(caplog):
    assert configure_model("best", {"window": 9, "system": "blstm"})[0].system == "blstm"
    assert configure_model("best", {}, defaults={"window": 9})[0].system == "svm"
    assert not caplog.messages
    assert configure_model("best", {"window": 9})[0].system == "blstm+svm"
    assert "system=blstm+svm, because window" in caplog.text


@pytest.mark.parametrize(
    "unused", [{"dropword": 0.1}, {"syntagnet": True}, {"svm_weight": 0.5}, {"quantized": False}]
)
def test_unused_setting_is_listed_and_rejected(unused):
    settings = {"system": "svm", "graft": "none", **unused}
    assert find_unused_settings("best", settings, LABELS) == list(unused)
    with pytest.raises(InputError, match="would have no effect on system=svm"):
        resolve_config("best", settings, LABELS)


@pytest.mark.parametrize("preset", ["paper", "best"])
@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"optimizer": "sgd"}, (2.0, 0.05)),
        ({"optimizer": "Adam"}, (0.003, 0.000075)),
        ({"optimizer": "sgd", "learning_rate": 0.04}, (0.04, 0.001)),
        ({"optimizer": "adam", "learning_rate": 2, "min_learning_rate": 0}, (2, 0)),
    ],
)
def test_learning_rate_follows_the_optimizer(preset, settings, expected):
    config = resolve_config(preset, settings, LABELS)
    assert (config.learning_rate, config.min_learning_rate) == pytest.approx(expected)


def test_stored_default_learning_rate_follows_an_overriding_optimizer():
    config = Config(**merge_settings(Config().settings, {"optimizer": "adam"}))
    assert config == Config(optimizer="adam")
    stored = Config(learning_rate=0.5).settings
    assert Config(**merge_settings(stored, {"optimizer": "adam"})).learning_rate == 0.5


def test_early_stopping_implies_held_out_data():
    settings = {"early_stopping_patience": 3}
    assert resolve_config("paper", settings, LABELS).validation_fraction == 0.1
    explicit = settings | {"validation_fraction": 0.3}
    assert resolve_config("paper", explicit, LABELS).validation_fraction == 0.3
    with pytest.raises(InputError, match="requires a validation_fraction"):
        resolve_config("paper", settings | {"validation_fraction": 0}, LABELS)


@pytest.mark.parametrize("name", ["fr", "fra", "French", "fr-CA"])
def test_language_names_are_normalized(name):
    assert Config(language=name).language == "fr"


@pytest.mark.parametrize(
    "settings",
    [{"epochs": True}, {"epochs": 1.5}, {"window": None}, {"system": "knn"}, {"train_fraction": 0}],
)
def test_invalid_value_is_rejected(settings):
    with pytest.raises(InputError, match=f"{next(iter(settings))} must be"):
        Config(**settings)


def test_settings_reference_is_current():
    message = "Run: python -m wsd_blstm.settings_reference > docs/settings.md"
    assert (ROOT / "docs/settings.md").read_text("utf-8") == format_reference(), message
