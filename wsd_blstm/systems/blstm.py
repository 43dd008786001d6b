"""The paper's network as a system. The model itself is in `network/model.py`."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from prox.io.arrays import Arrays, add_prefixes, pack_json, select_prefix, unpack_json
from prox.io.errors import InputError
from wsd_blstm.network import weights
from wsd_blstm.network.model import BLSTM
from wsd_blstm.network.prediction import Predictor
from wsd_blstm.network.training import train_network
from wsd_blstm.systems.base import LogScores, ModelContext, System, TrainingJob
from wsd_blstm.systems.batch import Batch
from wsd_blstm.text.vocabulary import RESERVED, Inputs, Vocabulary, count_words

_PROBE_TOLERANCE = 0.02  # relative; a GPU may multiply in TF32


class Network(System):
    """One BLSTM for all lemmas, or with `share_parameters=False`, one for each lemma.

    A separate network has the vocabulary of its own lemma's instances. Its training has no
    checkpoint and no validation, and `history` has one lemma's epochs after another's.

    Args:
        context: The model's shared data.
        arrays: Those of one `Classifier`, or of one for each lemma, with its id as prefix.
    """

    def __init__(self, context: ModelContext, arrays: Mapping[str, np.ndarray]) -> None:
        super().__init__(context, {})
        self.is_shared = context.config.share_parameters
        sense_counts = context.inventory.sense_counts
        if self.is_shared:
            self.classifiers = [Classifier(context, sense_counts, arrays)]
        else:
            self.classifiers = [
                Classifier(context, [count], select_prefix(str(lemma_id), arrays))
                for lemma_id, count in enumerate(sense_counts)
            ]

    @classmethod
    def fit(cls, job: TrainingJob) -> Self:
        if not job.context.config.share_parameters:
            return cls._fit_separately(job)
        system = cls(job.context, _create_initial_arrays(job, job.words))
        system.history = system.classifiers[0].train_on_rows(
            job,
            range(len(job.examples.instances)),
            validate=job.validate and partial(system._compute_validation_metrics, job),
            checkpoint_path=job.checkpoint,
        )
        return system

    @classmethod
    def _fit_separately(cls, job: TrainingJob) -> Self:
        config = job.context.config
        arrays = {}
        lemma_ids = range(len(job.context.inventory.lemmas))
        row_groups = [
            np.flatnonzero(job.examples.lemma_ids == index).tolist() for index in lemma_ids
        ]
        for lemma_id, rows in enumerate(row_groups):
            counts = count_words([job.examples.instances[row] for row in rows], config)
            words = Vocabulary.from_counts(counts, config, job.vectors).words
            arrays[str(lemma_id)] = _create_initial_arrays(job, words)
        system = cls(job.context, add_prefixes(**arrays))
        system.history = [
            epoch
            for classifier, rows in zip(system.classifiers, row_groups, strict=True)
            if classifier.model.softmax.counts[0] > 1  # otherwise there is nothing to learn
            for epoch in classifier.train_on_rows(job, rows)
        ]
        return system

    def _compute_validation_metrics(self, job: Any) -> dict[str, float]:
        metrics = {"validation_f1": job.validate(self)}
        # Keras's callbacks monitor `val_loss`, which is defined only for senses seen in training.
        inventory = self.context.inventory
        instances = {
            row: instance
            for row, instance in enumerate(job.held_out.instances if job.callbacks else [])
            if (lemma_id := job.held_out.lemma_ids[row]) >= 0
            and set(instance.senses) <= set(inventory.senses[lemma_id])
        }
        if instances:
            inputs = self.encode_inputs(job.held_out, list(instances))
            targets = inventory.encode_labels(list(instances.values())).toarray()
            logs = self.model.evaluate(inputs, targets, verbose=0, return_dict=True)
            metrics["val_loss"] = logs["loss"]
        return metrics

    def score(self, batch: Batch) -> LogScores:
        # The index of each target's classifier, or -1 for a lemma that training never saw.
        indices = np.minimum(batch.lemma_ids, 0) if self.is_shared else batch.lemma_ids
        logit_indices = batch.repeat_per_candidate(indices)[batch.counts > 0]
        logits = np.empty(len(logit_indices))
        for index in set(indices.tolist()) - {-1}:
            rows = np.flatnonzero(indices == index).tolist()
            logits[logit_indices == index] = self.classifiers[index].compute_logits(batch, rows)
        return {"blstm": batch.scatter_trained(logits)}

    def arrays(self) -> Arrays:
        arrays = {str(index): c.to_arrays() for index, c in enumerate(self.classifiers)}
        return arrays["0"] if self.is_shared else add_prefixes(**arrays)

    @property
    def model(self) -> BLSTM:
        """The Keras model, if the lemmas share one."""
        if not self.is_shared:
            raise AttributeError("With share_parameters=False, each lemma has its own model.")
        return self.classifiers[0].model

    def encode_inputs(self, batch: Batch, rows: Sequence[int]) -> Inputs:
        """Return the inputs of `model` for these rows of a batch."""
        return self.classifiers[0].encode_inputs(batch, rows)


def _create_initial_arrays(job: TrainingJob, words: list[str]) -> Arrays:
    arrays = {"words": pack_json(words)}
    if job.vectors:
        arrays["vectors"] = job.vectors.get_vectors(words)
    return arrays


class Classifier:
    """One Keras model with its vocabulary.

    Args:
        context: Gives the settings, and the user's subclass of `BLSTM` with its arguments.
        sense_counts: The number of senses of each of this model's lemmas.
        arrays: `words`, the vocabulary. An untrained model may also have `vectors`, its initial
            embeddings. A saved one has `weights.PATH` for each weight, `probe`, its logits for a
            synthetic input, and, if it is a subclass, the name of that as `class`.

    Raises:
        InputError: The arrays were saved from another class, or from another version of it.
    """

    def __init__(
        self, context: ModelContext, sense_counts: list[int], arrays: Mapping[str, np.ndarray]
    ) -> None:
        if "class" in arrays and not context.network:
            name = unpack_json(arrays["class"])
            raise InputError(
                f"This model's network is {name}, and loading a model runs no code. "
                f"Pass the class: load(directory, network=...), or --network={name}."
            )
        self.vocabulary = Vocabulary(unpack_json(arrays["words"]), context.config)
        self.model = weights.create_model(
            context.network or BLSTM,
            context.config,
            len(self.vocabulary.words),
            sense_counts,
            context.encoder_set.size,
            arrays.get("vectors"),
            context.network_args,
        )
        self._predictor = Predictor(self.model)
        if saved_weights := select_prefix("weights", arrays):
            weights.set_arrays(self.model, saved_weights)
        if "probe" in arrays:
            error = abs(self._compute_probe() - arrays["probe"]).max()
            if error > _PROBE_TOLERANCE * abs(arrays["probe"]).max():
                raise InputError(
                    f"{type(self.model).__qualname__} no longer computes what it did when this "
                    "model was saved. Load it with the code that trained it, or retrain."
                )

    def train_on_rows(self, job: TrainingJob, rows: Sequence[int], **options: Any) -> Any:
        """Run `train_network`, with `options`, on these rows of `job.examples`."""
        targets = job.context.inventory.encode_labels([job.examples.instances[row] for row in rows])
        return train_network(
            self.model,
            self.encode_inputs(job.examples, rows),
            targets[:, : self.model.softmax.counts.max()],
            callbacks=job.callbacks,
            on_epoch=job.on_epoch,
            progress=job.progress,
            **options,
        )

    def encode_inputs(self, batch: Batch, rows: Sequence[int]) -> Inputs:
        """Return the model's inputs for these rows of a batch."""
        inputs = self.vocabulary.encode([batch.instances[row] for row in rows])
        inputs["lemma"] = batch.lemma_ids[rows]
        if not self.model.settings.share_parameters:
            inputs["lemma"][:] = 0
        if self.model.encoded_size:
            inputs["encoded"] = batch.encoded[rows]
        return inputs

    def compute_logits(self, batch: Batch, rows: list[int]) -> np.ndarray:
        """Return the logits of these rows' trained senses, concatenated."""
        return self._predictor.compute_logits(
            len(rows), lambda chunk: self.encode_inputs(batch, rows[chunk])
        )

    def to_arrays(self) -> Arrays:
        """Return the constructor's `arrays` for this model as it is now."""
        arrays = add_prefixes(weights=weights.get_arrays(self.model))
        arrays["words"] = pack_json(self.vocabulary.words)
        arrays["probe"] = self._compute_probe()
        if (cls := type(self.model)) is not BLSTM:
            arrays["class"] = pack_json(f"{cls.__module__}:{cls.__qualname__}")
        return arrays

    def _compute_probe(self) -> np.ndarray:
        """Return the logits of a synthetic input. They change if the class's `call` changes."""
        last_id = len(self.vocabulary.words) - 1
        points = np.linspace(len(RESERVED), last_id, min(8, self.model.settings.window))
        ids = np.minimum(points, last_id).astype(np.int32)[None]
        lemma = self.model.softmax.counts.argmax(keepdims=True)
        inputs: dict[str, np.ndarray] = {"left": ids, "right": ids[:, ::-1], "lemma": lemma}
        if size := self.model.encoded_size:
            inputs["encoded"] = np.full((1, size), size**-0.5, np.float16)
        return self._predictor.compute_logits(1, lambda _: inputs)
