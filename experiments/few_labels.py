"""Compare the learning curves of `suggest` and of labelling random rows.

    python -m experiments.few_labels --train=train.csv --dictionary=glosses.csv

For each seed, half of the rows are scored, and the other half is the pool to label. A selected row
gets its gold sense, and the model is retrained after each round.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from absl import flags

from experiments import cli
from prox.io.files import write_json
from wsd_blstm import InputError, Instance, read_instances
from wsd_blstm.commands import cli as commands
from wsd_blstm.configuration import configure_model
from wsd_blstm.evaluation.scoring import score_rankings
from wsd_blstm.evaluation.splits import hold_out
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.suggestion import select_instances

FLAGS = flags.FLAGS
_DATA = Path(__file__).with_name("data")
SMOKE_FILES = {"train": f"{_DATA}/sample.csv", "dictionary": f"{_DATA}/glosses.csv"}


def _train_model(labelled: Sequence[Instance]) -> Pipeline:
    source = FLAGS.dictionary, FLAGS.data_dir, FLAGS.encoding
    settings = commands.read_flag_settings()
    config, lexicon = configure_model(FLAGS.preset, settings, *source, labels=bool(labelled))
    pipeline = Pipeline.train(config, labelled, lexicon, data_dir=FLAGS.data_dir, progress=False)
    pipeline.context.encoder_set.enable_cache()
    return pipeline


def measure_curve(
    rows: Sequence[Instance], counts: Sequence[int], seed: int, strategy: str
) -> Iterator[float]:
    """Yield the accuracy at each of the ascending label `counts`, of which the first is 0."""
    pool, test = hold_out(rows, 0.5, seed)
    pool = [pool[index] for index in np.random.default_rng(seed).permutation(len(pool))]
    labelled: list[Instance] = []
    pipeline = _train_model(labelled)
    for count in counts:
        if round_size := count - len(labelled):
            selected = pool[:round_size]
            if strategy == "suggest":
                selected = [row for row, _ in select_instances(pipeline, pool, round_size)]
            labelled += selected
            pool = [row for row in pool if row not in selected]
            pipeline = _train_model(labelled)
        yield score_rankings(test, pipeline.rank(test)).recall


def main() -> None:
    commands.require_flags("train", "dictionary")
    if not all(map(str.isdecimal, FLAGS.counts)):
        raise InputError("--counts takes positive integers, such as 20,40,80.")
    rows = read_instances(FLAGS.train, labelled=True, encoding=FLAGS.encoding)
    counts = sorted({0, *map(int, FLAGS.counts)})
    results: dict[str, list] = {"labels": counts}
    print(f"{'labels':8}", *(f"{count:>12}" for count in counts))
    for strategy in ("random", "suggest"):
        curves = [list(measure_curve(rows, counts, seed, strategy)) for seed in range(FLAGS.seeds)]
        results[strategy] = curves
        cells = (f"{runs.mean():6.1f} ± {runs.std(ddof=1):3.1f}" for runs in np.transpose(curves))
        print(f"{strategy:8}", *cells, flush=True)
    if FLAGS.output_dir:
        write_json(Path(FLAGS.output_dir, "curves.json"), results)


if __name__ == "__main__":
    cli.define_directory_flags()
    commands.define_config_flags("bert", ("gloss",))
    commands.define_dictionary_flag()
    commands.define_encoding_flag()
    flags.DEFINE_string("train", None, "Labelled rows for the senses of --dictionary.")
    flags.DEFINE_list("counts", "20,40,80,160,320", "The number of labelled rows after each round.")
    flags.DEFINE_integer("seeds", 5, "The number of random splits.", 2)
    cli.run_command(main, {**SMOKE_FILES, "preset": "best", "counts": "8,16", "seeds": 2})
