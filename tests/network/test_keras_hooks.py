"""The ways of changing and using a model that Keras documents."""

import csv

import keras
import numpy as np
import pytest
import tensorflow as tf
from scipy import special

from experiments.bench.networks import Attention
from tests.network.models import (
    NO_NOISE,
    assert_close,
    create_batch,
    create_model,
    get_sense_mask,
    train_model,
)
from wsd_blstm import InputError
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.weights import check_network_args, get_arrays

INPUTS, TARGETS = create_batch(0)


def compute_smoothed_loss(model, smoothing):
    """Label smoothing over each row's own senses, in NumPy."""
    losses = []
    rows = zip(model(INPUTS).numpy(), TARGETS, get_sense_mask(INPUTS), strict=True)
    for logits, target, is_sense in rows:
        smoothed = (1 - smoothing) * target[is_sense] + smoothing / is_sense.sum()
        losses.append(-smoothed @ special.log_softmax(logits[is_sense]))
    return np.mean(losses)


def test_an_overridden_compute_loss_is_minimized_by_both_loops():
    class BiasPenalty(BLSTM):
        def compute_loss(self, x, y, y_pred, sample_weight=None):
            return 0 * super().compute_loss(x, y, y_pred) + keras.ops.sum(self.hidden.bias)

    model = create_model(BiasPenalty, epochs=1, learning_rate=0.5)
    bias = model.hidden.bias.numpy()
    assert_close(train_model(model)[0]["loss"], bias.sum())
    assert_close(model.hidden.bias.numpy(), bias - 0.5)
    model.compile(keras.optimizers.SGD(0.25), run_eagerly=True)
    model.fit(INPUTS, TARGETS, verbose=0)
    assert_close(model.hidden.bias.numpy(), bias - 0.75)


def test_an_overridden_train_step_runs_and_its_metrics_are_recorded():
    class Reset(BLSTM):
        def train_step(self, data):
            metrics = super().train_step(data)
            self.hidden.bias.assign(keras.ops.ones(4))
            return metrics | {"rows": tf.shape(data[1])[0]}

    model = create_model(Reset, epochs=1)
    assert train_model(model)[0]["rows"] == 30
    assert (model.hidden.bias.numpy() == 1).all()


def test_the_label_smoothing_setting_spreads_over_the_lemmas_senses():
    model = create_model(**NO_NOISE, label_smoothing=0.2, epochs=1)
    expected = compute_smoothed_loss(model, 0.2)
    assert_close(train_model(model)[0]["loss"], expected)


def test_keras_label_smoothing_spreads_over_the_lemmas_senses():
    model = create_model(**NO_NOISE)
    expected = compute_smoothed_loss(model, 0.2)
    loss = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=0.2)
    # Called directly, the loss does not know the lemma, and gains a bounded constant.
    assert float(loss(TARGETS, model(INPUTS))) < expected + 0.2 * 50
    model.compile("adam", loss, metrics=["accuracy"])
    history = model.fit(INPUTS, TARGETS, epochs=2, verbose=0).history
    assert_close(history["loss"][0], expected)
    assert history["loss"][1] < history["loss"][0]
    assert set(history) == {"loss", "accuracy"}


def test_regularizers_and_other_compiled_losses_count():
    model = create_model(**NO_NOISE)
    expected = compute_smoothed_loss(model, 0)
    model.hidden.bias.regularizer = keras.regularizers.L2(1.0)
    expected += np.square(model.hidden.bias.numpy()).sum()
    assert_close(model.compute_loss(INPUTS, TARGETS, model(INPUTS)), expected)
    model.compile(loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    assert_close(model.compute_loss(INPUTS, TARGETS.argmax(1), model(INPUTS)), expected)


def test_keras_callbacks_see_the_run_and_can_stop_it(tmp_path):
    batch_indices = []
    model = create_model(epochs=9, batch_size=10)
    callbacks = [
        keras.callbacks.CSVLogger(tmp_path / "log.csv"),
        keras.callbacks.LambdaCallback(on_train_batch_end=lambda i, logs: batch_indices.append(i)),
        keras.callbacks.ModelCheckpoint(tmp_path / "best.keras", save_best_only=True),
        keras.callbacks.EarlyStopping(patience=1, restore_best_weights=True),
        keras.callbacks.TensorBoard(tmp_path / "board", histogram_freq=1),
    ]
    losses = iter([3.0, 1.0, 2.0])
    history = train_model(model, callbacks=callbacks, validate=lambda: {"val_loss": next(losses)})

    assert batch_indices == [0, 1, 2] * 3
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text().splitlines()))
    assert [float(row["loss"]) for row in rows] == [epoch["loss"] for epoch in history]
    best = keras.saving.load_model(tmp_path / "best.keras")
    assert int(best.optimizer.iterations) == 6
    np.testing.assert_equal(get_arrays(best), get_arrays(model))
    assert b"epoch_loss" in next((tmp_path / "board/train").iterdir()).read_bytes()


def test_a_callback_takes_over_the_learning_rate():
    def record_epoch(epoch, logs):
        rates.append(logs["learning_rate"])
        biases.append(model.hidden.bias.numpy())

    rates = []
    biases = []
    model = create_model(epochs=3, batch_size=10, decay_steps=1)
    scheduler = keras.callbacks.LearningRateScheduler(lambda epoch, rate: [rate, 0.5, 0.0][epoch])
    train_model(
        model, callbacks=[scheduler, keras.callbacks.LambdaCallback(on_epoch_end=record_epoch)]
    )
    assert_close(rates, [2 * 0.96**3, 0.5, 0])
    assert (biases[0] != biases[1]).all()
    assert (biases[1] == biases[2]).all()


def test_stop_training_ends_an_epoch_early():
    model = create_model(epochs=3, batch_size=10)
    callback = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda index, logs: setattr(model, "stop_training", index == 1)
    )
    assert len(train_model(model, callbacks=[callback])) == 1
    assert int(model.optimizer.iterations) == 2


def test_summary_keras_file_and_export_keep_a_subclass_and_its_arguments(tmp_path, capsys):
    model = create_model(Attention, {"temperature": 0.1})
    expected = model(INPUTS)
    model.summary()
    assert f"Total params: {model.count_params()}" in capsys.readouterr().out

    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras", {"Attention": Attention})
    assert loaded.get_config()["temperature"] == loaded.temperature == 0.1
    assert_close(loaded.predict(INPUTS, batch_size=16, verbose=0), expected)

    specs = {name: tf.TensorSpec([None] * ids.ndim, tf.int32) for name, ids in INPUTS.items()}
    model.export(tmp_path / "exported", input_signature=[specs], verbose=False)
    exported = tf.saved_model.load(str(tmp_path / "exported"))
    assert_close(exported.serve(INPUTS), expected)


class Gated(Attention):
    def __init__(self, config, vocabulary_size, sense_counts, encoded_size, gate, **kwargs):
        super().__init__(config, vocabulary_size, sense_counts, encoded_size, **kwargs)


@pytest.mark.parametrize(
    ("cls", "network_args", "message"),
    [
        (Attention, {"temp": 1}, "Attention: .*'temp'. It takes: temperature"),
        (BLSTM, {"temperature": 1}, "It takes: none"),
        (Gated, {"temperature": 1}, "missing .*'gate'. It takes: gate, temperature"),
    ],
)
def test_invalid_network_args_are_refused(cls, network_args, message):
    with pytest.raises(InputError, match=message):
        check_network_args(cls, network_args)
