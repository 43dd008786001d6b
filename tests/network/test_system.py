"""The network inside a `Disambiguator`."""

import re
from pathlib import Path

import keras
import numpy as np
import pytest

from wsd_blstm import Disambiguator, InputError, Instance

ROOT = Path(__file__).parents[2]
SETTINGS = {
    "lstm_units": 4,
    "hidden_units": 6,
    "embedding_size": 8,
    "window": 5,
    "batch_size": 20,
    "optimizer": "adam",
    "learning_rate": 0.02,
    "glove": "none",
    "progress": False,
}


def create_instance(left_context, lemma, sense):
    text = f"{left_context} {lemma}"
    return Instance(text, lemma, text, len(left_context) + 1, len(text), (sense,))


# Only the word order distinguishes the senses of "t".
ORDER_PAIR = [create_instance("x y", "t", "xy"), create_instance("y x", "t", "yx")]
TRIPLE = [create_instance(word, "u", word) for word in ("p", "q", "r")]
MONOSEMOUS = [create_instance("x", "v", "only")]


@pytest.mark.parametrize("shuffle_words", [False, True])
def test_word_order_is_learned_unless_words_are_shuffled(shuffle_words):
    wsd = Disambiguator("paper", **SETTINGS, epochs=40, shuffle_words=shuffle_words)
    gold_probabilities = wsd.fit(ORDER_PAIR * 50).predict_proba(ORDER_PAIR).diagonal()
    if shuffle_words:
        assert (abs(gold_probabilities - 0.5) < 0.15).all()
    else:
        assert (gold_probabilities > 0.9).all()


def test_separate_networks_learn_save_and_ignore_other_lemmas(tmp_path):
    def train_model(instances):
        wsd = Disambiguator("paper", **SETTINGS, epochs=60, share_parameters=False)
        return wsd.fit(instances * 20)

    wsd = train_model(ORDER_PAIR + TRIPLE + MONOSEMOUS)
    instances = [TRIPLE[2], ORDER_PAIR[1], *MONOSEMOUS, TRIPLE[0], ORDER_PAIR[0], TRIPLE[1]]
    assert list(wsd.predict(instances)) == [instance.senses[0] for instance in instances]
    assert not hasattr(wsd, "model_")
    assert wsd.rank(TRIPLE) == train_model(TRIPLE).rank(TRIPLE)
    wsd.save(tmp_path / "model")
    assert Disambiguator.load(tmp_path / "model").rank(instances) == wsd.rank(instances)


def test_callbacks_get_the_held_out_loss():
    instances = [create_instance(f"{w} z{chr(97 + n)}", "u", w) for w in "pq" for n in range(10)]
    wsd = Disambiguator("paper", **SETTINGS, epochs=2, validation_fraction=0.3)
    history = keras.callbacks.History()
    held_out = wsd.fit(instances, callbacks=[history]).pipeline_.held_out
    gold = [dict(r)[i.senses[0]] for i, r in zip(held_out, wsd.rank(held_out), strict=True)]
    assert history.history["val_loss"][-1] == pytest.approx(-np.log(gold).mean(), abs=1e-4)
    assert set(history.history) == {"loss", "val_loss", "validation_f1"}


def test_a_class_without_source_trains_and_loads_only_if_unchanged(tmp_path):
    def define_class(sign):
        namespace = {"__name__": "__main__"}
        source = f"""
from wsd_blstm.network.model import BLSTM
class Scaled(BLSTM):
    def __init__(self, *args, scale=1.0, **kwargs):
        super().__init__(*args, **kwargs)
        self.scale = scale
    def call(self, inputs, training=False):
        return {sign}self.scale * super().call(inputs, training=training)
"""
        exec(source, namespace)
        return namespace["Scaled"]

    wsd = Disambiguator(
        "paper", **SETTINGS, epochs=2, network=define_class("+"), network_args={"scale": 3.0}
    )
    wsd.fit(TRIPLE * 5, checkpoint=tmp_path / "checkpoint").save(tmp_path / "model")
    loaded = Disambiguator.load(tmp_path / "model", network=define_class("+"))
    assert loaded.model_.scale == 3.0
    assert loaded.rank(TRIPLE) == wsd.rank(TRIPLE)
    with pytest.raises(InputError, match="no longer computes"):
        Disambiguator.load(tmp_path / "model", network=define_class("-"))
    with pytest.raises(InputError, match="differs in its network"):
        wsd.set_params(network=define_class("-")).fit(
            TRIPLE * 5, checkpoint=tmp_path / "checkpoint"
        )


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch):
    (tmp_path / "experiments").symlink_to(ROOT / "experiments")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/keras.md").read_text("utf-8")
    namespace = {"__name__": "__main__"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), namespace)
    assert namespace["model"].logit_penalty == 0.01
    assert len((tmp_path / "log.csv").read_text().splitlines()) == 4
