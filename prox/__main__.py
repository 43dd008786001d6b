"""Rank word senses, list a word's neighbors, or describe a dictionary's graph."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict

from prox import PRESETS, InputError, Prox, RankedSense
from prox.disambiguator import GRAINS
from prox.io.columns import NONE

_MAX_CLUES = 5
_MAX_COUNT = 1000

Report = tuple[object, list[str]]
"""A command's output as a JSON value and as lines of text."""


def _rank_in_text(prox: Prox, options: argparse.Namespace) -> Report:
    """Rank the senses of a word in a sentence."""
    query = options.text, options.word, options.pos, options.start
    ranking = prox.rank(*query, options.grain)
    senses, lines = _format_senses(ranking, options)
    best_sense = ranking[0] if options.grain == "subsense" else prox.rank(*query)[0]
    clues = prox.clues(options.text, options.word, best_sense.id, options.start)[:_MAX_CLUES]
    summary = ", ".join(f"{word} {fraction:.0%}" for word, fraction in clues)
    lines.append(f"Clues: {summary or 'none. No nearby word leads to this sense.'}")
    return {"senses": senses, "clues": dict(clues)}, lines


def _rank_in_definition(prox: Prox, options: argparse.Namespace) -> Report:
    """Rank the senses of a word in the definition of a sense."""
    ranking = prox.rank_in_definition(options.sense_id, options.word, options.pos, options.grain)
    return _format_senses(ranking, options)


def _list_senses(prox: Prox, options: argparse.Namespace) -> Report:
    """List a word's senses and their ids."""
    return _format_senses(prox.senses(options.word, options.pos), options)


def _list_neighbors(prox: Prox, options: argparse.Namespace) -> Report:
    """List the words nearest to a word."""
    neighbors = prox.neighbours(options.word, options.top, options.steps)
    if not neighbors:
        raise InputError(f"{options.word!r} has no neighbours in this graph: check its spelling")
    return dict(neighbors), [f"{proximity:.5f}  {word}" for word, proximity in neighbors]


def _describe_graph(prox: Prox, options: argparse.Namespace) -> Report:
    """Print the dictionary's size and the graph's small-world statistics."""
    lexicon = prox.lexicon
    values = {
        "entries": lexicon.parent[lexicon.pivot_row_count :].tolist().count(NONE),
        "articles_skipped": lexicon.skipped,
        **asdict(prox.figures()),
    }
    return values, [
        f"{name.replace('_', ' '):18} {round(value, 4) if isinstance(value, float) else value}"
        for name, value in values.items()
    ]


def _format_senses(ranking: Sequence[RankedSense], options: argparse.Namespace) -> Report:
    if not ranking:
        suffix = f" as {options.pos}" if options.pos else ""
        raise InputError(f"{options.dictionary} has no entry for {options.word!r}{suffix}")
    ranking = ranking[: options.top]
    width = max(len(sense.id) for sense in ranking)
    return [sense._asdict() for sense in ranking], [
        f"{sense.probability:.3f}  {sense.id:{width}}  {sense.pos}  {sense.gloss}"
        for sense in ranking
    ]


def _parse_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _MAX_COUNT:
        raise argparse.ArgumentTypeError(f"{text!r} is not an integer from 1 to {_MAX_COUNT}")
    return int(text)


# Each command's function and its own arguments.
_COMMANDS = {
    "rank": (_rank_in_text, "word text --start --pos --grain --top"),
    "definition": (_rank_in_definition, "word sense_id --pos --grain --top"),
    "senses": (_list_senses, "word --pos"),
    "neighbours": (_list_neighbors, "word --top --steps"),
    "figures": (_describe_graph, ""),
}
_SHARED_ARGUMENTS = (
    "--dictionary --encoding --language --syntagnet --gloss_corpus --preset --data_dir --json"
)
_ARGUMENTS: dict[str, dict] = {
    "word": {"help": "a word or phrase, inflected or not"},
    "text": {"help": "its sentence or paragraph"},
    "sense_id": {"help": "the sense whose definition contains the word"},
    "--start": {"type": int, "help": "character offset of the occurrence (default: the first)"},
    "--pos": {"help": "noun, verb, adjective, adverb or other (default: any)"},
    "--grain": {"choices": GRAINS, "default": "subsense", "help": "default: subsense"},
    "--top": {"type": _parse_count, "default": 10, "help": "number of rows (default: 10)"},
    "--steps": {"type": _parse_count, "default": 4, "help": "length of the walk (default: 4)"},
    "--dictionary": {"default": "wordnet", "help": "wordnet (default), gcide, littre or a path"},
    "--encoding": {"default": "utf-8", "help": "of the dictionary's file (default: utf-8)"},
    "--language": {"help": "such as fr (default: the dictionary's language, or else en)"},
    "--syntagnet": {"action": "store_true", "help": "add SyntagNet (non-commercial license)"},
    "--gloss_corpus": {"action": "store_true", "help": "add the WordNet Gloss Corpus's links"},
    "--preset": {"choices": PRESETS, "default": "best", "help": "default: best"},
    "--data_dir": {"help": "contains wordnet/ (default: $WSD_DATA_DIR, or else the user's cache)"},
    "--json": {"action": "store_true", "help": "print JSON"},
}


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m prox", description=__doc__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (command, argument_names) in _COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(command=command, top=None)
        for argument in f"{argument_names} {_SHARED_ARGUMENTS}".split():
            subparser.add_argument(argument, **_ARGUMENTS[argument])
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command that `arguments` specify. The default is the process's arguments."""
    options = _build_parser().parse_args(arguments)
    try:
        prox = Prox.load(
            options.dictionary,
            options.preset,
            options.data_dir,
            syntagnet=options.syntagnet,
            gloss_corpus=options.gloss_corpus,
            encoding=options.encoding,
            language=options.language,
        )
        value, lines = options.command(prox, options)
    except InputError as error:
        sys.exit(f"error: {error}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for characters outside the encoding
    try:
        print(json.dumps(value) if options.json else "\n".join(lines), flush=True)
    except BrokenPipeError:  # The reader, such as `head`, has exited.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


if __name__ == "__main__":
    main()
