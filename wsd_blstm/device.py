"""TensorFlow's start-up and GPU detection. Importing this module does not import TensorFlow."""

import gc
import importlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import ModuleType

from prox.io.errors import InputError

_ENVIRONMENT_DEFAULTS = {
    "KERAS_BACKEND": "tensorflow",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    # Allocate GPU memory on demand, so that several runs can share a GPU.
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
    # Reuse the LSTM's buffers between steps, which avoids page faults.
    "TF_CPU_ALLOCATOR_USE_BFC": "true",
    # Use AVX-512 if the CPU has it.
    "XLA_FLAGS": "--xla_cpu_prefer_vector_width=512",
}
# The lines of TensorFlow's C++ log that explain why it found no GPU.
_GPU_LOG_LINE = re.compile(r"(?im)^.*\] (.*(?:cuda|cuinit|gpu|dlopen|nvidia).*)$")


@contextmanager
def silence_stderr() -> Iterator[None]:
    """Redirect file descriptor 2 to the null device, to silence a C++ library."""
    sys.stderr.flush()
    saved_descriptor = os.dup(2)
    try:
        with open(os.devnull, "w") as null_device:
            os.dup2(null_device.fileno(), 2)
        yield
    finally:
        os.dup2(saved_descriptor, 2)
        os.close(saved_descriptor)


@cache
def start_tensorflow() -> ModuleType:
    """Import TensorFlow without its start-up log. Call this before `import tensorflow`.

    Environment variables that the user has set are left unchanged.

    Returns:
        The `tensorflow` module.
    """
    from joblib import cpu_count

    for name, value in _ENVIRONMENT_DEFAULTS.items():
        os.environ.setdefault(name, value)
    if cpu_count() == 2:  # the LSTM kernel's blocks already occupy both cores
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
    with ExitStack() as stack:
        if os.environ["TF_CPP_MIN_LOG_LEVEL"] == "3":  # some lines are printed before it is read
            stack.enter_context(silence_stderr())
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        tensorflow = importlib.import_module("tensorflow")
        tensorflow.config.list_physical_devices()
        # Scanning the import's objects, now and at exit, would take a second and free nothing.
        gc.freeze()
    return tensorflow


def list_visible_gpus() -> list[str]:
    """List the GPUs that the driver offers, without starting TensorFlow.

    Returns:
        Values for `CUDA_VISIBLE_DEVICES`. TensorFlow may still be unable to use these GPUs.
    """
    if (selection := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu for gpu in map(str.strip, selection.split(",")) if gpu not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    process = subprocess.run(command, capture_output=True, text=True)
    return [] if process.returncode else process.stdout.split()


def is_on_gpu() -> bool:
    """Return whether TensorFlow computes on a GPU. This starts TensorFlow."""
    return bool(start_tensorflow().config.get_visible_devices("GPU"))


def describe_device() -> str:
    """Return TensorFlow's device, such as "CPU" or "GPU: NVIDIA H100". This starts TensorFlow."""
    if not is_on_gpu():
        return "CPU"
    config = start_tensorflow().config
    details = config.experimental.get_device_details(config.get_visible_devices("GPU")[0])
    return f"GPU: {details.get('device_name', 'unnamed')}"


def require_gpu() -> None:
    """Check that TensorFlow computes on a GPU.

    Raises:
        InputError: It found none. The message quotes TensorFlow's reason.
    """
    if not is_on_gpu():
        raise InputError(
            f"A GPU was requested, but TensorFlow finds none:\n  {_explain_missing_gpu()}\n"
            "Install the gpu extra (pip install '.[gpu]'), and check nvidia-smi and "
            "CUDA_VISIBLE_DEVICES."
        )


def _explain_missing_gpu() -> str:
    """TensorFlow logs the reason only at start-up, so start it again in a subprocess."""
    if not start_tensorflow().test.is_built_with_gpu_support():
        return "This build of TensorFlow has no GPU support."
    command = [sys.executable, "-c", "import tensorflow as tf; tf.config.list_physical_devices()"]
    environment = os.environ | {"TF_CPP_MIN_LOG_LEVEL": "0"}
    log = subprocess.run(command, env=environment, capture_output=True, text=True).stderr
    return "\n  ".join(dict.fromkeys(_GPU_LOG_LINE.findall(log))) or "Its log gives no reason."
