"""Training steps on the real corpora's batches, against stock Keras and PyTorch.

TensorFlow is imported inside functions, after a worker process has set its thread counts.
"""

import importlib.util
import pkgutil
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags

from experiments import datasets
from experiments.bench.timing import Comparison, Work, compare_in_processes
from experiments.corpus import remove_special_labels
from wsd_blstm import Config, Instance, read_instances
from wsd_blstm.senses.inventory import Inventory
from wsd_blstm.text.vocabulary import Vocabulary, count_words

STEP_COUNT = 30
PEER_LIBRARIES = ("keras", "torch")


def compare_training(data_dir: Path, rounds: int, attention: bool = False) -> Iterator[Comparison]:
    """Time the first steps of an epoch of `--task`, with the paper's model or with attention."""
    data = _load_batches(flags.FLAGS.task, data_dir)
    peers = {
        name: partial(_prepare_steps, f"{name}_peer", attention, *data)
        for name in filter(importlib.util.find_spec, PEER_LIBRARIES)
    }
    work = f"{len(data[0])} training steps, {flags.FLAGS.task}, {attention=}"
    ours = partial(_prepare_steps, "networks", attention, *data)
    yield compare_in_processes(work, ours, peers, rounds)


compare_attention = partial(compare_training, attention=True)


def read_training_set(task: str, data_dir: Path) -> list[Instance]:
    """Return the labeled instances of a lexical sample task."""
    return remove_special_labels(
        read_instances(datasets.fetch_dataset(task, data_dir, ["train"])["train"])
    )


def _load_batches(task: str, data_dir: Path) -> tuple[list[Any], int, list[int]]:
    """Return the batches, the vocabulary's size, and the number of senses of each lemma."""
    from wsd_blstm.network.inputs import resize_contexts
    from wsd_blstm.network.training import iterate_batches

    instances = read_training_set(task, data_dir)
    vocabulary = Vocabulary.from_counts(count_words(instances, Config()), Config())
    inventory = Inventory.from_instances(instances)
    inputs = resize_contexts(vocabulary.encode(instances), Config.window)
    inputs["lemma"] = np.array([inventory.get_lemma_id(i.lemma) for i in instances], np.int32)
    batches = iterate_batches(inputs, inventory.encode_labels(instances), Config(), epoch=0)
    return list(islice(batches, STEP_COUNT)), len(vocabulary.words), inventory.sense_counts


def _prepare_steps(module: str, attention: bool, batches: list[Any], *sizes: Any) -> Work:
    step = pkgutil.resolve_name(f"experiments.bench.{module}:create_step")(
        Config(), *sizes, attention
    )
    # Reading the last loss waits for a GPU.
    return lambda: float([step(*batch)["loss"] for batch in batches][-1])
