"""Create a model from a seed, and convert its weights to and from named arrays."""

import inspect
import random
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import keras
import numpy as np

from prox.io.errors import InputError
from wsd_blstm.config import Config
from wsd_blstm.network import kernels
from wsd_blstm.network.inputs import get_input_specs, get_padded_width
from wsd_blstm.network.model import BLSTM

_SEED_LOCK = threading.RLock()


def create_model(
    cls: type[BLSTM],
    config: Config,
    vocabulary_size: int,
    sense_counts: Sequence[int],
    encoded_size: int = 0,
    vectors: np.ndarray | None = None,
    network_args: Mapping[str, Any] | None = None,
) -> BLSTM:
    """Create a built model whose weights and random layers are determined by `config.seed`.

    Args:
        cls: `BLSTM` or a subclass.
        config: The hyperparameters.
        vocabulary_size: The number of word ids.
        sense_counts: The number of senses of each lemma.
        encoded_size: The size of a pretrained encoder's vector, or 0.
        vectors: A row for each word: its pretrained vector, or NaN if it has none.
        network_args: Keyword arguments of the subclass's constructor.

    Raises:
        InputError: `network_args` does not match the constructor.
    """
    network_args = network_args or {}
    check_network_args(cls, network_args)
    # Keras draws its seeds from Python's global generator, whose state belongs to the caller.
    with _SEED_LOCK:
        keras.random.uniform(())  # the first such call in a process draws a seed too
        random_state = random.getstate()
        random.seed(config.seed)
        try:
            model = cls(config, vocabulary_size, sense_counts, encoded_size, **network_args)
            _build_model(model)
        finally:
            random.setstate(random_state)
    if vectors is not None:
        table = model.embedding.table
        table.assign(np.where(np.isnan(vectors), table.numpy(), vectors))
    return model


def list_network_args(cls: Any) -> dict[str, inspect.Parameter]:
    """Return the constructor parameters that a subclass and its parents add to `BLSTM`'s."""
    parameters: dict[str, inspect.Parameter] = {}
    for subclass in cls.__mro__[: cls.__mro__.index(BLSTM)]:
        for index, parameter in enumerate(inspect.signature(subclass.__init__).parameters.values()):
            # `self` and BLSTM's four arguments are passed by position.
            is_extra = parameter.kind == parameter.POSITIONAL_OR_KEYWORD and index > 4
            if is_extra or parameter.kind == parameter.KEYWORD_ONLY:
                parameters.setdefault(
                    parameter.name, parameter.replace(kind=parameter.KEYWORD_ONLY)
                )
    return parameters


def check_network_args(cls: type[BLSTM], network_args: Mapping[str, Any]) -> None:
    """Check `network_args` against the constructor of `cls`.

    Raises:
        InputError: An argument is unknown, or one without a default is missing.
    """
    parameters = list_network_args(cls)
    try:
        inspect.Signature(list(parameters.values())).bind(**network_args)
    except TypeError as error:
        names = ", ".join(parameters) or "none"
        raise InputError(f"network_args of {cls.__name__}: {error}. It takes: {names}.") from None


def _build_model(model: BLSTM) -> None:
    """Trace `call` without computing anything, so that every layer creates its weights."""
    specs = get_input_specs(model, 1, int(get_padded_width(model.settings, 0)))
    inputs = {name: keras.KerasTensor(spec.shape, spec.dtype.name) for name, spec in specs.items()}
    with kernels.trace_for_prediction():  # the predictor reuses these kernels' traces
        model(inputs, training=True)
    model.built = True


def find_members(model: keras.Layer, member_type: type) -> dict[str, Any]:
    """Return each object of this type in the model, by a path such as `left.stack.0.cell.kernel`.

    A path consists of attribute names. `Variable.path` would not do: it has names such as
    `dense_3`, which depend on what else the process has built.
    """
    members = _walk_members(model, "", {})
    return {path: member for path, member in members if isinstance(member, member_type)}


def _walk_members(member: Any, path: str, visited: dict[int, Any]) -> Iterator[tuple[str, Any]]:
    if id(member) in visited:
        return
    visited[id(member)] = member  # the reference keeps the id from being reused
    yield path, member
    for name, child in _list_children(member):
        yield from _walk_members(child, f"{path}.{name}" if path else str(name), visited)


def _list_children(member: Any) -> list[tuple[Any, Any]]:
    if isinstance(member, keras.Layer):
        weight_ids = set(map(id, member.weights))
        attributes = vars(member).items()
        public = [(name, child) for name, child in attributes if not name.startswith("_")]
        # Such as a Dense layer's `_kernel`, which its property exposes as `kernel`.
        private = [(name[1:], child) for name, child in attributes if id(child) in weight_ids]
        # A member without an attribute, as in a Sequential, is named by its index.
        return [*public, *private, ("layers", member._layers), ("weights", member.weights)]
    if isinstance(member, Mapping):
        return list(member.items())
    return list(enumerate(member)) if isinstance(member, list | tuple) else []


def get_arrays(model: BLSTM) -> dict[str, np.ndarray]:
    """Return every weight, trainable or not, by its path. Saved models store these paths."""
    return {path: weight.numpy() for path, weight in find_members(model, keras.Variable).items()}


def set_arrays(model: BLSTM, arrays: Mapping[str, np.ndarray]) -> None:
    """Set every weight from the result of `get_arrays`.

    Raises:
        InputError: The arrays belong to another network. No weight has been changed.
    """
    weights = find_members(model, keras.Variable)
    for path in dict.fromkeys([*weights, *arrays]):
        expected, actual = (
            tuple(source[path].shape) if path in source else "absent"
            for source in (weights, arrays)
        )
        if actual != expected:
            raise InputError(
                f"The saved weights do not fit {type(model).__name__}: {path} is {actual}, "
                f"expected {expected}. Load them with the class that was trained: "
                "Disambiguator.load(directory, network=TheClass)."
            )
    for path, weight in weights.items():
        weight.assign(arrays[path])
