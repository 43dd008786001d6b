"""Validate the arguments of `Disambiguator`'s methods."""

import dataclasses
import numbers
from collections.abc import Iterable, Iterator
from typing import Any

from prox.io.errors import InputError
from wsd_blstm.formats.instances import read_dataframe
from wsd_blstm.types import Instance

type Data = Iterable[Instance] | Any
"""Instances, or a DataFrame with the columns of a table."""


def check_instances(X: Any, language: str) -> list[Instance]:
    """Return `X` as a list of instances.

    Raises:
        InputError: `X` holds anything else, or an instance's offsets are outside its text.
    """
    if hasattr(X, "columns") and not isinstance(X, Instance):
        return read_dataframe(X, language=language)
    is_collection = isinstance(X, Iterable) and not isinstance(X, str)
    instances: list[Any] = list(X) if is_collection else [X]
    for instance in instances:
        if not (is_collection and isinstance(instance, Instance)):
            raise InputError(
                f"Expected a list of instances, not {instance!r:.40}. Use [instance] for one, "
                "read_instances(path) for a file, or disambiguate(text) for a sentence."
            )
        if not 0 <= instance.start < instance.end <= len(instance.text):
            raise InputError(f"Instance {instance.id!r}: start and end are outside its text.")
    return instances


def attach_labels(
    instances: list[Instance], y: Iterable[Any] | None
) -> tuple[list[Instance], bool]:
    """Set each instance's senses to its label in `y`, or keep its own, as strings.

    Returns:
        The instances, and whether all labels were integers. A missing label gives no senses.

    Raises:
        InputError: `y` has the wrong length, a label has the wrong type, or none is present.
    """
    if y is None:
        label_lists: list[Any] = [instance.senses for instance in instances]
    else:
        label_lists = [() if _is_missing(label) else (label,) for label in y]
    if len(label_lists) != len(instances):
        raise InputError(f"There are {len(instances)} instances, but {len(label_lists)} labels.")
    if not any(label_lists):
        raise InputError("No instance has a sense. Label some, pass y, or read them with a key.")
    labelled = list(map(_replace_senses, instances, label_lists, strict=True))
    return labelled, all(_is_integer(label) for labels in label_lists for label in labels)


def _replace_senses(instance: Instance, labels: Any) -> Instance:
    if not isinstance(labels, tuple | list) or not all(
        isinstance(label, str) or _is_integer(label) for label in labels
    ):
        raise InputError(
            f"Instance {instance.id!r} has senses={labels!r}. "
            "Expected a tuple of strings or integers."
        )
    senses = tuple(str(label if isinstance(label, str) else int(label)) for label in labels)
    return instance if senses == instance.senses else dataclasses.replace(instance, senses=senses)


def _is_integer(label: Any) -> bool:
    """pandas converts a column of integers to floats if a value is missing."""
    return isinstance(label, numbers.Real) and float(label).is_integer()


def _is_missing(label: Any) -> bool:
    return label is None or str(label) in ("", "<NA>") or label != label  # NaN != NaN


def check_texts(texts: Iterable[str]) -> Iterator[str]:
    """Return an iterator over `texts` that checks each one.

    Raises:
        InputError: `texts` is a single string, or an item is not a string.
    """
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InputError(
            f"Expected a list of texts, not {texts!r:.40}. For one text, use find or disambiguate."
        )
    return map(_check_text, texts)


def _check_text(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A text must be one string, not {text!r:.40}. Join tokens with spaces.")
    return text
