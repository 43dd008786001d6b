"""`probabilities.jsonl`: what a run keeps about each test instance, for error analysis."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from prox.io.files import write_text
from wsd_blstm.types import Instance, Ranking

FILE_NAME = "probabilities.jsonl"
_MAX_CONTEXT_LENGTH = 200  # Characters on each side of a target.
_SENTENCE_BOUNDARY = re.compile(r"(?<=[.!?])\s+(?![a-z])")


def build_records(
    instances: Sequence[Instance], rankings: Sequence[Ranking], training: Sequence[Instance]
) -> Iterator[dict[str, Any]]:
    """Yield each test instance's id, lemma, sentence, probabilities and training counts.

    Args:
        instances: The test instances.
        rankings: The model's ranking for each of them.
        training: The labelled instances in which the candidate senses are counted.
    """
    counts = Counter(
        (instance.lemma.casefold(), sense) for instance in training for sense in instance.senses
    )
    for instance, ranking in zip(instances, rankings, strict=True):
        lemma = instance.lemma.casefold()
        yield {
            "id": instance.id,
            "lemma": instance.lemma,
            "sentence": extract_sentence(instance),
            "probabilities": {sense: round(probability, 6) for sense, probability in ranking},
            "training_counts": {sense: counts[lemma, sense] for sense, _ in ranking},
        }


def extract_sentence(instance: Instance) -> str:
    """Return the sentence of `instance` on one line, with its target in square brackets."""
    left = instance.text[max(0, instance.start - _MAX_CONTEXT_LENGTH) : instance.start]
    right = instance.text[instance.end : instance.end + _MAX_CONTEXT_LENGTH]
    left = _SENTENCE_BOUNDARY.split(left)[-1]
    right = _SENTENCE_BOUNDARY.split(right)[0]
    return " ".join(f"{left}[{instance.target}]{right}".split())


def write_records(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    """Write `records` as JSON Lines."""
    write_text(path, "".join(json.dumps(record) + "\n" for record in records))


def read_records(directory: Path) -> list[dict[str, Any]]:
    """Return a run's records. The list is empty if the run did not keep them."""
    path = directory / FILE_NAME
    return list(map(json.loads, path.read_bytes().splitlines())) if path.is_file() else []
