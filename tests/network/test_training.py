"""Updates, against stock Keras, and the training loop."""

import errno
import os

import keras
import numpy as np
import pytest
import tensorflow as tf
from scipy.sparse import csr_array

from tests.network.models import (
    NO_NOISE,
    SENSE_COUNTS,
    VOCABULARY_SIZE,
    WIDTH,
    assert_close,
    assert_same_weights,
    create_batch,
    create_model,
    train_model,
)
from tests.network.reference import compute_keras_gradients
from wsd_blstm import Config, InputError, device
from wsd_blstm.config import LEARNING_RATES
from wsd_blstm.network.checkpoint import Checkpoint
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.optimizer import compute_learning_rate, create_optimizer
from wsd_blstm.network.trainer import Trainer
from wsd_blstm.network.training import iterate_batches
from wsd_blstm.network.weights import get_arrays, set_arrays

CLIP_NORM = 0.25


@pytest.mark.parametrize("has_gpu_layout", [False, True])
def test_updates_match_stock_keras_gradients(has_gpu_layout, monkeypatch):
    monkeypatch.setattr(device, "is_on_gpu", lambda: has_gpu_layout)
    model = create_model(**NO_NOISE, clip_norm=CLIP_NORM, decay_steps=1, momentum=0.5)
    trainer = Trainer(model, 30, WIDTH)
    expected = get_arrays(model)
    velocity = {path: np.zeros_like(value) for path, value in expected.items()}
    norms = []
    for step, id_range in enumerate([(2, 9), (6, 30), (2, 9), (20, 40)]):
        inputs, targets = create_batch(step, id_range=id_range, lemma_count=2 if step == 1 else 4)
        loss, gradients = compute_keras_gradients(expected, SENSE_COUNTS, inputs, targets)
        norms.append(np.sqrt(sum(np.square(gradient).sum() for gradient in gradients.values())))
        senses = np.isin(np.repeat(range(4), SENSE_COUNTS), inputs["lemma"])
        words = np.isin(range(VOCABULARY_SIZE), [inputs["left"], inputs["right"]])
        used_rows = {"softmax.kernel": senses, "softmax.bias": senses, "embedding.table": words}
        for path, gradient in gradients.items():
            rows = used_rows.get(path, slice(None))
            clipped = gradient[rows] * min(1, CLIP_NORM / norms[-1])
            velocity[path][rows] = 0.5 * velocity[path][rows] + clipped
            expected[path][rows] -= 2.0 * 0.96**step * velocity[path][rows]

        model.reset_metrics()
        assert_close(trainer.train_on_batch(inputs, targets)["loss"], loss)
        for path, value in get_arrays(model).items():
            assert_close(value, expected[path], path)
        assert_close(trainer.running_sigma.compute_sigma(), expected["embedding.table"].std(0))
    assert min(norms) < CLIP_NORM < max(norms)  # both clipped and unclipped steps were compared


def test_row_sparse_adam_matches_keras_and_skips_unused_rows():
    actual = keras.Variable(np.ones((4, 2), np.float32))
    expected = keras.Variable(np.ones((3, 2), np.float32))
    optimizer = create_optimizer(Config(optimizer="adam", learning_rate=0.01, weight_decay=0.5))
    stock_optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8, weight_decay=0.5)
    for step in range(3):
        gradient = tf.random.stateless_normal(expected.shape, [step, 0])
        stock_optimizer.apply([gradient], [expected])
        optimizer.apply([tf.IndexedSlices(gradient, tf.range(3))], [actual])
    assert_close(actual.numpy(), [*expected.numpy(), [1, 1]])


@pytest.mark.parametrize("name", LEARNING_RATES)
def test_every_optimizer_name_gives_an_optimizer_that_descends(name):
    optimizer = create_optimizer(Config(optimizer=name))
    weight = keras.Variable(np.full((2, 2), 0.5, np.float32))
    optimizer.apply([tf.ones((2, 2))], [weight])
    assert (weight.numpy() < 0.5).all()


def test_a_keras_optimizer_gets_summed_rows_and_the_current_sigma():
    class SigmaLoss(BLSTM):
        def compute_metrics(self, *args):
            return {"sigma": self.embedding.sigma()[0]}

    model = create_model(SigmaLoss, **NO_NOISE, optimizer="adagrad", clip_norm=0.05)
    inputs, targets = create_batch(0, id_range=(2, 5))
    arrays = get_arrays(model)
    _, gradients = compute_keras_gradients(arrays, SENSE_COUNTS, inputs, targets)
    expected = {path: keras.Variable(value) for path, value in arrays.items()}
    stock_optimizer = keras.optimizers.Adagrad(0.1, global_clipnorm=0.05)
    stock_optimizer.apply([tf.constant(gradients[path]) for path in expected], expected.values())

    metrics = Trainer(model, 30, WIDTH).train_on_batch(inputs, targets)
    for path, value in get_arrays(model).items():
        np.testing.assert_allclose(value, expected[path].numpy(), atol=1e-6, err_msg=path)
    assert float(metrics["sigma"]) == pytest.approx(model.embedding.table.numpy()[:, 0].std(), 1e-6)


@pytest.mark.parametrize(
    ("settings", "step", "expected"),
    [
        ({}, 0, 2),
        ({}, 30, 2 * 0.96**0.5),
        ({}, 9000, 0.05),
        ({"learning_rate": 0.01}, 600, 0.01 * 0.96**10),
        ({"learning_rate": 0.01}, 9000, 0.01 / 40),
    ],
)
def test_learning_rate_schedule(settings, step, expected):
    actual = compute_learning_rate(Config(**settings), tf.constant(step))
    assert float(actual) == pytest.approx(expected, rel=1e-5)


def test_only_training_is_random_and_every_step_differs():
    inputs, targets = create_batch(0)
    model = create_model(learning_rate=1e-30)
    noiseless_model = create_model(**NO_NOISE)
    set_arrays(noiseless_model, get_arrays(model))
    np.testing.assert_array_equal(model(inputs), noiseless_model(inputs))
    trainer = Trainer(model, 30, WIDTH)
    mean_losses = [float(trainer.train_on_batch(inputs, targets)["loss"]) for _ in range(4)]
    assert (abs(np.diff(mean_losses)) > 1e-4).all()


def test_batches_are_full_and_reshuffled_and_keep_each_sides_words():
    ids = np.arange(1, 34).reshape(11, 3) * [1, 1, 0]
    inputs = {"left": ids, "right": -ids, "lemma": np.zeros(11, int)}
    config = Config(batch_size=5, shuffle_words=True)
    first, second = (
        list(iterate_batches(inputs, csr_array(np.eye(11)), config, n)) for n in (0, 1)
    )
    assert [len(targets) for _, targets in first] == [5, 5]
    assert (first[0][1] != second[0][1]).any()
    for batch, targets in first:
        np.testing.assert_array_equal(np.sort(batch["left"][:, :2]), ids[targets.argmax(1), :2])
    assert any((np.diff(batch["left"][:, :2]) < 0).any() for batch, _ in first)


class Unseeded(BLSTM):
    """Has nested weights, and both kinds of random op that take no seed."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.extra = keras.Sequential([keras.layers.Dense(5), keras.layers.Dense(5)])

    def embed(self, words):
        x = self.extra(super().embed(words))
        return x + 0.1 * (tf.random.normal(tf.shape(x)) + keras.random.normal(tf.shape(x)))


@pytest.mark.parametrize("options", [{"optimizer": "nadam"}, {"cls": Unseeded}], ids=str)
def test_a_resumed_run_matches_an_uninterrupted_run(options, tmp_path):
    options |= {"batch_size": 10, "learning_rate": 0.1, "decay_steps": 1}
    path = tmp_path / "checkpoint"
    first_history = train_model(create_model(**options, epochs=1), checkpoint_path=path)
    resumed = create_model(**options, epochs=2)
    assert train_model(resumed, checkpoint_path=path)[:1] == first_history
    uninterrupted = create_model(**options, epochs=2)
    train_model(uninterrupted)
    assert_same_weights(resumed, uninterrupted)


def test_early_stopping_keeps_the_best_epoch_across_a_resume(tmp_path):
    def train_with_scores(scores, epochs):
        def compute_metrics():
            snapshots.append(get_arrays(model))
            return {"validation_f1": scores.pop(0)}

        model = create_model(early_stopping_patience=2, epochs=epochs, batch_size=10)
        return model, train_model(model, validate=compute_metrics, checkpoint_path=tmp_path / "run")

    snapshots = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wsd_blstm.network.checkpoint.CHECKPOINT_INTERVAL_FACTOR", 0)
        train_with_scores([50, 70, 60], epochs=3)
    model, history = train_with_scores([70, 99], epochs=9)
    assert [epoch["validation_f1"] for epoch in history] == [50, 70, 60, 70]
    np.testing.assert_equal(get_arrays(model), snapshots[1])
    # The last epoch continued from the third, and not from the best.
    assert np.abs(snapshots[3]["hidden.bias"] - snapshots[2]["hidden.bias"]).max() > 1e-3


def test_early_stopping_without_held_out_data_is_refused():
    with pytest.raises(InputError, match="validation_fraction"):
        train_model(create_model(early_stopping_patience=2))


def test_another_runs_checkpoint_is_refused_and_kept(tmp_path):
    class Scaled(BLSTM):
        def __init__(self, *args, scale=1, **kwargs):
            super().__init__(*args, **kwargs)

    path = tmp_path / "checkpoint"
    train_model(create_model(Scaled, epochs=1), checkpoint_path=path)
    before = path.read_bytes()
    for difference, model, data_seed in [
        ("settings", create_model(Scaled, dropword=0.3), 0),
        ("training data", create_model(Scaled), 1),
        ("network", create_model(Scaled, {"scale": 2}), 0),
    ]:
        with pytest.raises(InputError, match=rf"another run, which differs in its {difference}\."):
            train_model(model, data_seed, checkpoint_path=path)
    assert path.read_bytes() == before


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    def raise_no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "checkpoint.npz"
    variable = tf.Variable(1.0)
    Checkpoint(path, [variable], {}).save_if_due([{"epoch": 1}])
    variable.assign(2.0)
    monkeypatch.setattr(os, "fsync", raise_no_space)
    with pytest.raises(OSError, match=r"checkpoint\.npz"):
        Checkpoint(path, [variable], {}).save_if_due([{"epoch": 1}, {"epoch": 2}])
    assert Checkpoint(path, [variable], {}).restore_run(2) == [{"epoch": 1}]
    assert float(variable) == 1.0
    assert list(tmp_path.iterdir()) == [path]
