"""Tiny corpora in the real formats, made from the demo's sentences."""

from itertools import groupby
from pathlib import Path

import numpy as np

from experiments.datasets import DATASETS
from wsd_blstm import Instance, read_instances
from wsd_blstm.text.tokens import Tokenizer

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "experiments/data/sample.csv"
GLOSSES = ROOT / "experiments/data/glosses.csv"
SMALL = {"lstm_units": 4, "hidden_units": 6, "embedding_size": 8, "window": 5, "batch_size": 20}
SMALL_FLAGS = [f"--{name}={value}" for name, value in SMALL.items()]


def make_instance(marked_text, lemma="bank", *senses, id_="1"):
    """Return the instance whose target is between the asterisks of `marked_text`."""
    left, target, right = marked_text.split("*")
    return Instance(id_, lemma, left + target + right, len(left), len(left + target), senses)


def format_senseval(instances, labelled):
    lines = []
    for lemma, group in groupby(instances, lambda row: row.lemma):
        lines.append(f'<lexelt item="{lemma}.n">')
        for row in group:
            answer = f'<answer senseid="{row.senses[0]}"/>' if labelled else ""
            context = f"{row.text[: row.start]}<head>{row.target}</head>{row.text[row.end :]}"
            lines.append(f'<instance id="{row.id}">{answer}<context>{context}</context></instance>')
        lines.append("</lexelt>")
    return "\n".join(lines)


def write_senseval(directory):
    """Write both English tasks: 60 training and 20 test instances, of which one has only U."""
    instances = read_instances(SAMPLE)
    test = instances[::4]
    key_lines = [f"{row.lemma} {row.id} {row.senses[0]}\n" for row in test[1:]]
    contents = {
        "train": format_senseval([row for row in instances if row not in test], labelled=True),
        "test": format_senseval(test, labelled=False),
        "key": "".join([f"bank {test[0].id} U\n", *key_lines]),
    }
    files = {
        DATASETS[task][role].path: contents[role] for task in ("se2", "se3") for role in contents
    }
    words = sorted({word for row in instances for word in Tokenizer()(row.text)})
    vectors = np.random.default_rng(0).normal(size=(len(words), 8)).round(3)
    files["glove/glove.6B.8d.txt"] = "".join(
        f"{word} {' '.join(map(str, vector))}\n"
        for word, vector in zip(words, vectors, strict=True)
    )
    for name, text in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(text)
    return directory
