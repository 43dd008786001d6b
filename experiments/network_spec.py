"""The class of a run's network, and the arguments of its constructor."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from wsd_blstm import Config
from wsd_blstm.commands.cli import import_network

PAPER = "paper"


class NetworkSpec(NamedTuple):
    """A network by name, so that planning a run does not import TensorFlow.

    Attributes:
        name: A subclass of BLSTM as `module:Class`, or None for the paper's class.
        arguments: Keyword arguments of that subclass's constructor.
    """

    name: str | None = None
    arguments: Mapping[str, Any] = {}

    def __str__(self) -> str:
        """Return a label such as `attention:Attention(temperature=0.5)`."""
        name = self.name or "BLSTM"
        arguments = ", ".join(f"{argument}={value}" for argument, value in self.arguments.items())
        return f"{name}({arguments})" if arguments else name

    @property
    def modules(self) -> list[str]:
        """The user's module, if there is one. It is part of a run's code id."""
        return [self.name.partition(":")[0]] if self.name else []

    @property
    def axes(self) -> dict[str, Any]:
        """A subclass and its arguments as values of the grid axes `network` and `network.NAME`."""
        axes = {f"network.{name}": value for name, value in self.arguments.items()}
        return {"network": self.name, **axes} if self.name else {}

    def import_class(self) -> Any:
        """Return the subclass, or None for the paper's class."""
        return import_network(self.name)

    def to_dict(self, config: Config) -> dict[str, Any]:
        """Return the fields `network`, which is None without a BLSTM, and `network_args`."""
        name = self.name or PAPER if "blstm" in config.systems else None
        return {"network": name, "network_args": self.arguments}


PAPER_NETWORK = NetworkSpec()
