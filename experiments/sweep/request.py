"""What a sweep requests from Slurm."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wsd_blstm import InputError

# With any of these options, the sweep could not find its jobs or their logs.
_RESERVED = re.compile(r"(?:^|\s)(--(?:array|output|clusters|parsable|wrap|wait)(?![\w-])|-[aoMW])")
_CPU_OPTION = re.compile(r"""(?:^|\s)(?:-c|--cpus-per-t\w*)[=\s'"]*(\d+)""")
_TIME_FORMATS = (
    r"(?P<minutes>\d+)(:(?P<seconds>\d+))?",
    r"(?P<hours>\d+):(?P<minutes>\d+):(?P<seconds>\d+)",
    r"(?P<days>\d+)-(?P<hours>\d+)(:(?P<minutes>\d+)(:(?P<seconds>\d+))?)?",
    r"(?i)unlimited|infinite|-1",
)
_SECONDS_PER_UNIT = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


def parse_time_limit(text: str) -> int | None:
    """Return sbatch's `--time` in minutes: 0 for no limit, and None if `text` is invalid."""
    for pattern in _TIME_FORMATS:
        if match := re.fullmatch(pattern, text):
            amounts = match.groupdict("0")
            return math.ceil(
                sum(int(amounts[unit]) * _SECONDS_PER_UNIT[unit] for unit in amounts) / 60
            )
    return None


@dataclass(frozen=True)
class JobRequest:
    """The resources of a job. Each attribute is the value of the flag with its name.

    Raises:
        InputError: An option in `sbatch` is malformed, or is one that the sweep must set itself.
    """

    partition: str | None = None
    account: str | None = None
    qos: str | None = None
    constraint: str | None = None
    gpus: int = 0
    gpu_type: str | None = None
    cpus: int | None = None
    memory_gb: int | None = None
    time_limit: str = "60"
    setup: Sequence[str] = ()
    sbatch: Sequence[str] = ()

    def __post_init__(self) -> None:
        for option in self.sbatch:
            if not option.startswith("-"):
                raise InputError(f"--sbatch takes an option, as in --sbatch=--{option}.")
            if reserved := _RESERVED.search(option):
                raise InputError(f"--sbatch: a sweep cannot track its jobs with {reserved[1]}.")

    @property
    def gpu_count(self) -> int:
        return self.gpus or (1 if self.gpu_type else 0)

    def build_parameters(self, run_count: int) -> dict[str, Any]:
        """Return submitit's parameters for a job that executes `run_count` runs at once."""
        default_cpu_count = 1 if self.gpu_count else 2
        cpu_count = run_count * (default_cpu_count if self.cpus is None else self.cpus)
        for override in _CPU_OPTION.findall(" ".join(self.sbatch)):
            cpu_count = int(override)
        gres = ":".join(filter(None, ["gpu", self.gpu_type, str(self.gpu_count)]))
        parameters = {
            "job_name": "wsd",
            "partition": self.partition,
            "account": self.account,
            "qos": self.qos,
            "constraint": self.constraint,
            "gres": self.gpu_count and gres,
            "cpus_per_task": cpu_count,
            "mem": self.memory_gb and f"{run_count * self.memory_gb}G",
        }
        minutes = parse_time_limit(self.time_limit)
        return {name: value for name, value in parameters.items() if value} | {"time": minutes}
