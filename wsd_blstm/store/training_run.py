"""Train a model into a run directory: resumably, and once."""

import dataclasses
import hashlib
import json
import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from prox.dictionary.lexicon import Lexicon
from prox.dictionary.sources import locate_gloss_corpus
from prox.io.errors import InputError
from prox.io.files import JsonObject, hash_file, hash_string
from prox.io.paths import StrPath
from prox.io.source_hash import hash_class
from wsd_blstm.config import Config, Settings
from wsd_blstm.evaluation.analysis import summarize_errors
from wsd_blstm.evaluation.splits import can_hold_out
from wsd_blstm.formats.labels import resolve_labels
from wsd_blstm.formats.sheets import write_csv
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.pretrained.loading import hash_dictionary, hash_pretrained_files
from wsd_blstm.store import provenance, run_directory, saved_model
from wsd_blstm.types import Instance

_OVERWRITE_ADVICE = "Choose another directory, or add --overwrite."

logger = logging.getLogger(__name__)


def train_model(
    config: Config,
    instances: Sequence[Instance],
    lexicon: Lexicon | None,
    directory: Path,
    *,
    trial_fraction: float = 0.0,
    data_dir: StrPath | None = None,
    network: type | None = None,
    network_args: Settings | None = None,
    overwrite: bool = False,
) -> run_directory.Results:
    """Train and save a model, resume its training, or return its results if it has finished.

    Args:
        config: The resolved settings.
        instances: The labelled training data.
        lexicon: The dictionary, if there is one.
        directory: Holds both the saved model and the run's files.
        trial_fraction: If above 0, a first model is trained with this fraction held out. It only
            estimates the accuracy of the model that is saved.
        data_dir: The directory of downloaded data.
        network: A subclass of `BLSTM` to use in place of the paper's.
        network_args: Keyword arguments of its constructor.
        overwrite: Whether to replace a different model in `directory`.

    Returns:
        The content of `results.json`.

    Raises:
        InputError: The directory holds a different model, and `overwrite` is false.
    """
    instances = resolve_labels(instances, lexicon)
    checksums = {"train": _hash_instances(instances)}
    checksums |= hash_pretrained_files(config, instances, data_dir)
    if lexicon:
        checksums["dictionary"] = hash_dictionary(lexicon)
    if config.gloss_corpus:
        checksums |= {path.name: hash_file(path) for path in locate_gloss_corpus(data_dir)}
    if config.uses_setting("glove") and config.glove.lower() == "auto":
        logger.info(
            "Using GloVe 6B from the data directory, which covers this text."
            if "vectors" in checksums
            else "No word vectors are in use. They help: --glove=6B for English, or --glove=FILE."
        )
    identity = run_directory.build_identity(config, checksums)
    if network:
        identity["network"] = network.__qualname__
        identity["network_args"] = network_args or {}
        identity["code"] += f".{hash_class(network)[:12]}"
    run_id = hash_string(json.dumps(identity, sort_keys=True))
    train = partial(
        Pipeline.train,
        instances=instances,
        lexicon=lexicon,
        data_dir=data_dir,
        network=network,
        network_args=network_args,
    )

    def train_and_save() -> run_directory.Results:
        device = provenance.describe_run_device(config)
        logger.info("Systems: %s. Device: %s", config.system, device)
        results = {}
        if trial_fraction and can_hold_out(instances):
            logger.info("Training with a part held out, to measure the model:")
            trial_config = dataclasses.replace(config, validation_fraction=trial_fraction)
            trial = train(trial_config, checkpoint=directory / run_directory.TRIAL_CHECKPOINT)
            results = _evaluate_held_out(trial, instances)
            logger.info("Training on everything:")
        pipeline = train(config, checkpoint=directory / run_directory.CHECKPOINT)
        if pipeline.held_out:
            results = _evaluate_held_out(pipeline, instances)
        saved_model.save(directory, pipeline, run_id)
        write_csv(directory / "history.csv", pipeline.history)
        return results | {
            **provenance.describe_model(pipeline),
            "instances": len(instances),
            "config": config.get_portable_settings(),
            "device": device,
            "sha256": checksums,
        }

    with run_directory.claim_directory(directory, identity, overwrite, _OVERWRITE_ADVICE):
        stored_run_id = saved_model.read_run_id(directory)
        if stored_run_id not in (None, run_id) and not overwrite:
            raise InputError(f"{directory} holds another model. {_OVERWRITE_ADVICE}")
        results = run_directory.read_results(directory)
        if results and stored_run_id == run_id:
            logger.info("This model had already been trained, on the same data and settings.")
            return results
        if results and stored_run_id is None:
            logger.info("The model in %s is damaged, so it is trained again.", directory)
        return run_directory.finish_run(directory, train_and_save)


def _evaluate_held_out(pipeline: Pipeline, instances: Sequence[Instance]) -> JsonObject:
    """Compare a model that held out some of `instances` with the most frequent sense."""
    held_out = pipeline.held_out
    excluded = set(held_out)
    training = [instance for instance in instances if instance not in excluded]
    baseline = Pipeline.train(Config(system="frequency", all_senses=True), training)
    return summarize_errors(held_out, pipeline.rank(held_out), baseline.rank(held_out))


def _hash_instances(instances: Sequence[Instance]) -> str:
    """Hash the content, because the file may have been a pipe. Shared texts are read once."""
    texts = dict.fromkeys(instance.text for instance in instances)
    text_indices = {text: index for index, text in enumerate(texts)}
    documents = dict.fromkeys(instance.document for instance in instances)
    digest = hashlib.sha256()
    for text in [*texts, *(document.text for document in documents if document)]:
        digest.update(f"{text}\0".encode(errors="replace"))
    for instance in instances:
        location = text_indices[instance.text], instance.start, instance.end
        digest.update(ascii((instance.lemma, location, instance.senses)).encode())
    return digest.hexdigest()
