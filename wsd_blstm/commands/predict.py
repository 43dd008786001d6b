"""Write the senses of a file's instances, or of a text's words, to standard output.

    wsd predict --dictionary=wordnet --text="A crane lifted the beam."
    wsd predict --dictionary=wordnet --input=novels/ --raw --lemmas=bank,run > senses.jsonl
    wsd predict --model=model --input=test.csv --format=csv
    cat test.jsonl | wsd predict --model=model

There is one row for each input row, in order. A terminal gets a table, and a pipe JSON Lines.
"""

import gc
import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from absl import flags

from prox.io.errors import InputError
from prox.io.progress import create_progress_bar
from prox.io.tables.source import is_unicode, open_input
from wsd_blstm import stream_instances
from wsd_blstm.commands import models
from wsd_blstm.formats import conllu, directories, plain
from wsd_blstm.formats.conllu import ConlluDocument
from wsd_blstm.formats.plain import Excerpt
from wsd_blstm.formats.writers import OUTPUT_FIELDS, WRITERS, LabelledText
from wsd_blstm.labelling import Input, Labeller
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.prediction import GRAINS
from wsd_blstm.types import Instance

FLAGS = flags.FLAGS
DEFAULT_CONTEXT_SIZE = 80
_FORMATS_WITH_CUES = ("jsonl", "table", "csv")

logger = logging.getLogger(__name__)


def define_flags() -> None:
    models.define_flags()
    flags.DEFINE_multi_string("input", "-", "Files or directories; - is standard input.")
    flags.DEFINE_string("text", None, "Instead of --input: a text. Its <head>, or each known word.")
    flags.DEFINE_bool("raw", False, "--input is plain text, and not a table, XML or CoNLL-U.")
    flags.DEFINE_list("lemmas", None, "Label only these lemmas, even inside phrases.")
    flags.DEFINE_enum("format", None, list(WRITERS), "Default: table on a terminal, else jsonl.")
    flags.DEFINE_enum("grain", "sense", GRAINS, "supersense is for wordnets.")
    flags.DEFINE_float("min_probability", 0.0, "Abstain below this probability.", 0.0, 1.0)
    flags.DEFINE_integer("cues", 0, "Show this many context words that support each sense.", 0)
    flags.DEFINE_integer("context", None, "Characters in the fields left and right.", 0)
    flags.DEFINE_list("keep_columns", [], "Columns of the input to copy to the output.")
    flags.DEFINE_integer(
        "jobs", None, "Worker processes. Default: the cores, on a large input.", -1
    )


def main() -> None:
    output_format = FLAGS.format or ("table" if sys.stdout.isatty() else "jsonl")
    _check_flags(output_format)
    suffixes = directories.TEXT_SUFFIXES if FLAGS.raw else directories.TABLE_SUFFIXES
    files = directories.list_files(FLAGS.input, suffixes)
    model = models.open_model()
    gc.freeze()  # or the cycle collector traverses the model every few batches

    context_size = FLAGS.context
    if context_size is None:
        context_size = DEFAULT_CONTEXT_SIZE if FLAGS.lemmas or output_format == "csv" else 0
    options = {
        "grain": FLAGS.grain,
        "min_probability": FLAGS.min_probability,
        "cue_count": FLAGS.cues,
    }
    labeller = Labeller(FLAGS.lemmas, options, context_size)
    texts = labeller.label_inputs(model, _read_inputs(model, files), FLAGS.jobs)
    WRITERS[output_format](_report_progress(texts), sys.stdout)


def _check_flags(output_format: str) -> None:
    is_plain_text = FLAGS.raw or FLAGS.text is not None
    if FLAGS.text is not None and FLAGS["input"].present:
        raise InputError("Give --input or --text, not both.")
    if FLAGS.text is None and FLAGS.input == ["-"] and sys.stdin.isatty():
        raise InputError("Give --input=FILE or --text=SENTENCE, or pipe a file in.")
    if FLAGS.text and not is_unicode(FLAGS.text):
        raise InputError("--text is not UTF-8. Check the terminal's encoding.")
    if FLAGS.cues and output_format not in _FORMATS_WITH_CUES:
        raise InputError(f"--format={output_format} has no field for --cues. Use jsonl or csv.")
    if FLAGS.lemmas is not None and not (FLAGS.lemmas and all(FLAGS.lemmas)):
        raise InputError("--lemmas has an empty item. Give lemmas such as bank,run.")
    if FLAGS.jobs == 0:
        raise InputError("--jobs must be 1 or more, or -1 for every core.")
    if output_format == "conllu" and is_plain_text:
        raise InputError("--format=conllu needs CoNLL-U input. Parse the text first.")
    if FLAGS.keep_columns and is_plain_text:
        raise InputError("--keep_columns needs a table: plain text has no columns.")
    if clashes := [name for name in FLAGS.keep_columns if name.lower() in OUTPUT_FIELDS]:
        raise InputError(f"--keep_columns={clashes[0]}: the output has that field. Rename it.")


def _read_inputs(model: Pipeline, files: list[str]) -> Iterator[Input]:
    if FLAGS.text is not None:
        yield Input(plain.parse_excerpt(FLAGS.text, "--text"))
        return
    is_single_file = files == FLAGS.input[:1]
    for path in files:
        for content in _read_file(model, path):
            yield Input(content, None if is_single_file else path)


def _read_file(model: Pipeline, path: str) -> Iterator[Instance | Excerpt | ConlluDocument]:
    if FLAGS.raw:
        yield from plain.read_excerpts(path, FLAGS.encoding, model.target_finder.mode == "full")
    elif FLAGS.format == "conllu" or _is_conllu_file(path):
        with open_input(path, FLAGS.encoding) as file:
            yield from conllu.read_documents(file)
    else:
        yield from stream_instances(
            path,
            encoding=FLAGS.encoding,
            language=model.config.language,
            keep_columns=FLAGS.keep_columns,
        )


def _is_conllu_file(path: str) -> bool:
    if Path(path).is_fifo():  # it can be opened only once
        return False
    with open_input(path, FLAGS.encoding) as file:
        return conllu.is_conllu(file)


def _report_progress(texts: Iterable[LabelledText]) -> Iterator[LabelledText]:
    """Pass the texts on, with a progress bar after three seconds and a summary at the end."""
    row_count = 0
    abstention_count = 0
    unknown_lemmas = Counter[str]()
    # On a terminal the rows themselves show the progress.
    with create_progress_bar("labelling", None, " rows", not sys.stdout.isatty(), delay=3) as bar:
        for text in texts:
            yield text
            for _, _, occurrence, _ in text.targets:
                if occurrence.abstained:
                    abstention_count += 1
                elif not occurrence.ranking:
                    unknown_lemmas[occurrence.lemma] += 1
            row_count += len(text.targets)
            bar.update(len(text.targets))
    sys.stdout.flush()
    unknown_count = unknown_lemmas.total()
    summary = "1 row" if row_count == 1 else f"{row_count:,} rows"
    summary += f": {row_count - abstention_count - unknown_count:,} answered"
    if abstention_count:
        summary += f", {abstention_count:,} below --min_probability"
    summary += f", {unknown_count:,} with an unknown lemma"
    if unknown_count:
        summary += f" (such as {', '.join(list(unknown_lemmas)[:5])})"
    logger.info("%s.", summary)
