"""Train GloVe vectors on raw text, for a language that has none.

    python -m wsd_blstm vectors --text=corpus.txt --output=vectors.txt
    python -m wsd_blstm train --train=train.csv --glove=vectors.txt --model=model

The text has a sentence or paragraph on each line, and is tokenized as `train` tokenizes it.
"""

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from absl import flags

from prox.io.errors import InputError
from prox.io.tables.source import decode_lines, open_source
from wsd_blstm.commands import cli
from wsd_blstm.text.tokens import ChunkCache, Tokenizer

FLAGS = flags.FLAGS
logger = logging.getLogger(__name__)


def define_flags() -> None:
    """Define this command's flags."""
    flags.DEFINE_string("text", None, "A plain text file, optionally gzipped.")
    flags.DEFINE_string("output", None, "The vector file to write.")
    flags.DEFINE_integer("size", 100, "Dimensions of a vector.", 1, 4096)
    flags.DEFINE_integer("window", 10, "Maximum distance of a co-occurrence.", 1, 100)
    flags.DEFINE_integer("min_count", 5, "Minimum occurrences of a word.", 1)
    flags.DEFINE_integer("max_words", 100_000, "Maximum size of the vocabulary.", 1)
    flags.DEFINE_integer("epochs", 25, "Passes over the co-occurrences.", 1)
    flags.DEFINE_integer("seed", 0, "The random seed.", 0)
    flags.DEFINE_bool("tokenized", False, "Split the text at whitespace only.")
    cli.define_encoding_flag()


def main() -> None:
    """Count co-occurrences in --text, train the vectors, and write them to --output."""
    from glove.cooccurrence import count_cooccurrences
    from glove.text_format import write_vectors
    from glove.training import train_vectors

    cli.require_flags("text", "output")
    output = Path(FLAGS.output).expanduser()
    if output.exists():
        raise InputError(f"{output} exists. Choose another --output, or remove it.")
    if not Path(FLAGS.text).expanduser().is_file():
        raise InputError(
            f"{FLAGS.text} is not a regular file. --text is read twice, unlike a pipe."
        )
    chunks = ChunkCache(Tokenizer(tokenized=FLAGS.tokenized))

    def read_sentences() -> Iterator[list[str]]:
        with open_source(FLAGS.text) as file:
            for line in decode_lines(file, FLAGS.text, FLAGS.encoding):
                yield list(chain.from_iterable(chunks.convert_text(line)))

    words, counts = count_cooccurrences(
        read_sentences, FLAGS.window, FLAGS.min_count, FLAGS.max_words
    )
    if not counts.nnz:
        raise InputError(f"{FLAGS.text} has too few words. Add text, or lower --min_count.")
    matrix, _ = train_vectors(counts, FLAGS.size, FLAGS.epochs, FLAGS.seed)
    write_vectors(output, words, matrix)
    logger.info("Wrote %d vectors to %s", len(words), output)
