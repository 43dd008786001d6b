"""Prepare a model's training data: repair labels, hold out, subsample and augment."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from prox.dictionary.lexicon import Lexicon
from prox.io.errors import InputError
from prox.io.paths import StrPath
from wsd_blstm.config import Config
from wsd_blstm.evaluation.splits import hold_out
from wsd_blstm.formats.labels import resolve_labels
from wsd_blstm.senses.inventory import get_lemma_key
from wsd_blstm.types import Instance


def prepare_training_data(
    config: Config, instances: Sequence[Instance], lexicon: Lexicon | None, data_dir: StrPath | None
) -> tuple[list[Instance], list[Instance]]:
    """Return the instances to train on, and those that are held out.

    The held-out instances do not depend on `config.train_fraction`.

    Raises:
        InputError: A label is ambiguous, or no instance can be held out.
    """
    instances = resolve_labels(instances, lexicon)
    examples, held_out = hold_out(instances, config.validation_fraction, config.seed)
    if config.train_fraction < 1:
        examples, _ = sample_per_lemma(
            examples, lambda count: max(1, round(config.train_fraction * count)), config.seed
        )
    if config.gloss_corpus and config.all_words and examples and lexicon:
        examples += read_gloss_examples(lexicon, data_dir)
    if not config.all_senses:
        examples = [
            replace(example, senses=example.senses[-1:]) if len(example.senses) > 1 else example
            for example in examples
        ]
    return examples, held_out


def read_gloss_examples(lexicon: Lexicon, data_dir: StrPath | None) -> list[Instance]:
    """Return the Gloss Corpus's tagged single words whose senses are all in `lexicon`.

    Raises:
        InputError: The corpus cannot be read, or `lexicon` has none of its sense keys.
    """
    from prox.dictionary.readers.gloss_corpus import read_gloss_corpus  # slow to import
    from prox.dictionary.sources import locate_gloss_corpus

    sense_keys = set(lexicon.given_ids)
    examples = []
    for word in read_gloss_corpus(locate_gloss_corpus(data_dir)):
        if len(word.spans) == 1 and sense_keys.issuperset(word.senses):
            # The defined word is the most informative context of a word in a definition.
            headword = word.synset_key.partition("%")[0].replace("_", " ")
            prefix = "" if word.is_example else f"{headword} : "
            start, end = (len(prefix) + offset for offset in word.spans[0])
            lemma = f"{word.lemma}.{word.pos}"
            examples.append(Instance(word.id, lemma, prefix + word.text, start, end, word.senses))
    if not examples:
        raise InputError("gloss_corpus requires a dictionary with WordNet's sense keys.")
    return examples


def sample_per_lemma(
    instances: Sequence[Instance], get_sample_size: Callable[[int], int], seed: int
) -> tuple[list[Instance], list[Instance]]:
    """Draw a random sample of each lemma's instances.

    Args:
        instances: The population.
        get_sample_size: Maps a lemma's number of instances to its sample size.
        seed: With the same seed, a smaller sample is a subset of a larger one.

    Returns:
        The sample and the remaining instances, both in their original order.
    """
    keys = [get_lemma_key(instance.lemma) for instance in instances]
    quotas = {key: get_sample_size(count) for key, count in Counter(keys).items()}
    is_sampled = np.zeros(len(keys), bool)
    for index in np.random.default_rng(seed).permutation(len(keys)):
        is_sampled[index] = quotas[keys[index]] > 0
        quotas[keys[index]] -= 1
    return list(compress(instances, is_sampled)), list(compress(instances, ~is_sampled))
