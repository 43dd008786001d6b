"""The code, libraries and device that computed a result."""

import os
import platform
from importlib import metadata

from prox.io.files import JsonObject, hash_string
from prox.io.source_hash import hash_class, hash_modules
from wsd_blstm import __version__, device
from wsd_blstm.config import SYSTEMS, Config
from wsd_blstm.pipeline import Pipeline

_DISTRIBUTION = "wsd-blstm-prox"
_LIBRARIES = (_DISTRIBUTION, "tensorflow", "keras", "numpy", "scipy", "scikit-learn")
_PIPELINE_MODULES = ("wsd_blstm.pipeline", "wsd_blstm.formats.instances")
# These fetch inputs, parse flags or show progress. The inputs themselves have checksums.
_NON_COMPUTING_MODULES = (
    "experiments.datasets",
    "experiments.smoke",
    "wsd_blstm.commands",
    "prox.io.download",
    "prox.io.progress",
)


def get_versions() -> dict[str, str]:
    """Return the versions of Python and of the numerical libraries that are installed."""
    installed = {
        distribution.name: distribution.version
        for name in _LIBRARIES
        for distribution in list(metadata.distributions(name=name))[:1]  # the one that is imported
    }
    return {"python": platform.python_version(), **installed}


def get_code_id(config: Config | None = None, *extra_modules: str) -> str:
    """Identify the logic that computes a run's result.

    Args:
        config: Selects the systems whose modules count. With None, only `extra_modules` do.
        *extra_modules: Such as the experiment's script, or the module of a user's network.

    Returns:
        The release and a hash of the modules' syntax and data, such as `0.3.0+3fa9c1d2e4b5`.
    """
    modules = list(extra_modules)
    class_hashes = []
    exclude = list(_NON_COMPUTING_MODULES)
    if config:
        modules += _PIPELINE_MODULES
        for name in config.systems:
            system = SYSTEMS[name].implementation
            if isinstance(system, str):
                modules.append(system.partition(":")[0])
            else:
                class_hashes.append(hash_class(system))
        if "blstm" not in config.systems:
            exclude.append("wsd_blstm.network")
        if "prox" not in config.systems:  # a dictionary counts by the checksum of its lexicon
            exclude.append("prox.dictionary.readers")
    hashes = [hash_modules(*modules, exclude=tuple(exclude)), *class_hashes]
    return f"{__version__}+{hash_string(' '.join(hashes))[:12]}"


def describe_model(pipeline: Pipeline) -> JsonObject:
    """Return the fields of `results.json` that describe a trained model."""
    network = pipeline.context.network
    default_network = "paper" if "blstm" in pipeline.config.systems else None
    return {
        "system": pipeline.config.system,
        "seed": pipeline.config.seed,
        "network": f"{network.__module__}:{network.__qualname__}" if network else default_network,
        "network_args": pipeline.context.network_args,
        "encoder_revisions": {
            name: files.revision for name, files in pipeline.encoder_files.items()
        },
        "epoch_seconds": [epoch["seconds"] for epoch in pipeline.history],
    }


def describe_run_device(config: Config) -> str:
    """Return where a run computes. Only a run that may use a GPU starts TensorFlow to find out.

    Raises:
        InputError: Slurm allocated a GPU that TensorFlow cannot use.
    """
    if not can_use_gpu(config) or (
        "blstm" not in config.systems and not device.list_visible_gpus()
    ):
        return "CPU"
    if slurm_gave_gpus():
        device.require_gpu()
    return device.describe_device()


def can_use_gpu(config: Config) -> bool:
    """Return whether any of the systems computes on a GPU if there is one."""
    return "blstm" in config.systems or config.has_encoder


def slurm_gave_gpus() -> bool:
    """Return whether this process is in a Slurm job that was allocated a GPU."""
    return bool(os.environ.get("SLURM_GPUS_ON_NODE") and device.list_visible_gpus())
