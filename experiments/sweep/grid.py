"""The variants that a sweep compares: the ablations of the paper's Table 2, or a user's grid."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from absl import flags

from experiments.cli import format_directory_name
from experiments.network_spec import PAPER, PAPER_NETWORK, NetworkSpec
from wsd_blstm import InputError
from wsd_blstm.commands.cli import parse_literal
from wsd_blstm.config import get_rule

ABLATIONS: dict[str, dict[str, Any]] = {
    "full": {},
    "no_dropword": {"dropword": 0.0},
    "no_glove": {"glove": "none"},
    "shuffled": {"shuffle_words": True},
}
MAX_RUN_COUNT = 10_000
_ARGUMENT_PREFIX = "network."


class Variant(NamedTuple):
    """One row of a sweep.

    Attributes:
        name: The name of its directory.
        changes: The settings that it changes, which may include `preset`.
        network: The BLSTM's class and its arguments.
    """

    name: str
    changes: Mapping[str, Any] = {}
    network: NetworkSpec = PAPER_NETWORK

    @property
    def numeric_axes(self) -> dict[str, float]:
        """The settings and network arguments that a figure can have on its horizontal axis."""
        axes = {**self.changes, **self.network.axes}
        return {name: value for name, value in axes.items() if type(value) in (int, float)}


def parse_grid(specifications: Sequence[str], default: NetworkSpec) -> list[Variant]:
    """Return every combination of axes such as `dropword=0,0.1,0.2`.

    A network argument applies only to the classes that take it.

    Args:
        specifications: The values of `--grid`. One value may hold several axes.
        default: The values of `--network` and `--network_args`.

    Raises:
        InputError: An axis is invalid, no class takes an argument, or the grid is too large.
    """
    axes: dict[str, list[Any]] = {}
    for axis in re.split(r"[;\s]+(?=[\w.]+=)", ";".join(specifications).strip()):
        name, _, values = map(str.strip, axis.partition("="))
        if not values or name in axes:
            raise InputError(f"--grid={axis}: give each setting once, as in dropword=0,0.1,0.2.")
        if name == "seed":
            raise InputError("seed is not a grid axis. Pass --seeds=N, and --seed for the first.")
        axes[name] = [_parse_value(name, text.strip()) for text in values.split(",")]
    if math.prod(map(len, axes.values())) > MAX_RUN_COUNT:
        raise InputError(f"The grid has over {MAX_RUN_COUNT:,} points. Use experiments.tune.")

    variants = {}
    used_arguments: set[str] = set()
    for combination in itertools.product(*axes.values()):
        changes = dict(zip(axes, combination, strict=True))
        arguments = dict(default.arguments)
        for name in axes:
            if argument := name.partition(_ARGUMENT_PREFIX)[2]:
                arguments[argument] = changes.pop(name)
        network = _select_arguments(changes.pop("network", default.name or PAPER), arguments)
        used_arguments |= network.arguments.keys()
        point = {"network": PAPER, **changes, **network.axes}
        name = format_directory_name(
            "", {name: point[name] for name in sorted(axes.keys() & point)}
        )
        variants[name] = Variant(name, changes, network)
    for name in arguments.keys() - used_arguments:
        raise InputError(f"No network in the grid takes the argument {name!r}.")
    return list(variants.values())


def _select_arguments(class_name: str, arguments: Mapping[str, Any]) -> NetworkSpec:
    """Return the class with those of `arguments` that its constructor takes."""
    if class_name == PAPER:
        return PAPER_NETWORK
    from wsd_blstm.network.weights import list_network_args

    names = list_network_args(NetworkSpec(class_name).import_class())
    return NetworkSpec(class_name, {name: arguments[name] for name in names if name in arguments})


def _parse_value(name: str, text: str) -> Any:
    if name in ("preset", "network"):
        return text
    if name.startswith(_ARGUMENT_PREFIX):
        return parse_literal(text)
    rule = get_rule(name)
    try:
        return flags.BooleanParser().parse(text) if rule.kind is bool else rule.kind(text)
    except ValueError:
        raise InputError(f"--grid: {name} must be {rule.wording}, not {text!r}.") from None
