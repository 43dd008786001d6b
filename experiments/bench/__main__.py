"""Time this project against its peers, side by side. Run it on an idle machine.

    python -m experiments.bench
    python -m experiments.bench --only=training,attention
    python -m experiments.bench --only=own_model,epoch --against=../another-checkout

PyTorch and ONNX Runtime take part if they are installed.
"""

import importlib.util
import pkgutil
import platform
import re
from pathlib import Path

from absl import flags
from joblib import cpu_count

from experiments import cli
from experiments.bench import commands  # noqa: F401 (records the environment as the user set it)
from prox.io.files import write_json
from prox.io.paths import get_data_directory
from wsd_blstm import InputError
from wsd_blstm.device import describe_device
from wsd_blstm.store import provenance

FLAGS = flags.FLAGS
# Each part's `function(data_dir, rounds)`, which yields comparisons or lines of text.
PARTS = {
    "training": "training:compare_training",
    "attention": "training:compare_attention",
    "prediction": "prediction:compare_prediction",
    "encoder": "encoder:compare_encoders",
    "prox": "prox:compare_walkers",
    "epoch": "commands:time_epochs",
    "own_model": "commands:time_trained_model",
    "dictionary": "commands:time_dictionary",
    "all_words": "commands:time_all_words",
}
# These run only on request. They download several gigabytes, or take a quarter of an hour.
SLOW_PARTS = {
    "all_words_bert": "commands:time_all_words_bert",
}


def describe_hardware() -> str:
    """Return the processor, the number of cores, and TensorFlow's device."""
    path = Path("/proc/cpuinfo")
    match = path.exists() and re.search(r"model name\s*: (.*)", path.read_text())
    processor = match[1] if match else platform.processor()
    return f"{processor}, {cpu_count()} cores, on the {describe_device()}"


def main() -> None:
    functions = PARTS | SLOW_PARTS
    if set(FLAGS.only) - set(functions):
        raise InputError(f"--only takes any of {', '.join(functions)}.")
    results = {"hardware": describe_hardware(), "versions": provenance.get_versions()}
    print(*results.values(), sep="\n")
    rows = []
    for part in FLAGS.only:
        if part == "encoder" and not importlib.util.find_spec("onnxruntime"):
            print("Skipping encoder: onnxruntime is not installed.")
            continue
        measure = pkgutil.resolve_name(f"experiments.bench.{functions[part]}")
        for row in measure(get_data_directory(FLAGS.data_dir), FLAGS.rounds):
            print(row, flush=True)
            rows.append(row if isinstance(row, str) else vars(row) | {"ratio": row.ratio})
    if FLAGS.output_dir:
        write_json(Path(FLAGS.output_dir, "bench.json"), results | {"rows": rows})


if __name__ == "__main__":
    cli.define_directory_flags()
    flags.DEFINE_list("only", list(PARTS), "The parts to run.")
    flags.DEFINE_enum("task", "se3", ["se2", "se3", "spanish"], "The task of the training parts.")
    flags.DEFINE_integer("rounds", 3, "Timed rounds after the warm-up; the median counts.", 1)
    flags.DEFINE_string("against", None, "A checkout of another version, to time its commands too.")
    cli.run_command(main, smoke_defaults={"only": ["training"], "rounds": 1})
