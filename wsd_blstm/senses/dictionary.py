"""Open the dictionary that a user provides."""

from collections.abc import Mapping

from prox.dictionary.lexicon import Lexicon
from prox.dictionary.model import Dictionary
from prox.io.errors import InputError
from prox.io.paths import StrPath

type DictionarySource = StrPath | Mapping[str, Mapping[str, str]] | Lexicon
"""A name such as "wordnet", a path, `{lemma: {sense: gloss}}`, or a lexicon."""


def open_dictionary(
    source: DictionarySource,
    data_dir: StrPath | None = None,
    encoding: str = "utf-8",
    language: str | None = None,
    graft: str = "none",
) -> Lexicon:
    """Return the lexicon of a dictionary.

    Args:
        source: The dictionary.
        data_dir: The directory of downloaded data.
        encoding: The encoding of a table.
        language: Overrides the language that the dictionary states.
        graft: A full dictionary to insert the entries into, or "none".

    Raises:
        InputError: The dictionary cannot be read.
    """
    if isinstance(source, Lexicon):
        return source
    # These imports are slow, and a saved model needs none of them.
    from prox.dictionary.indexing import build_lexicon
    from prox.dictionary.sources import load_lexicon

    graft_on = None if graft.lower() == "none" else graft
    if not isinstance(source, Mapping):
        return load_lexicon(
            str(source), data_dir, encoding=encoding, language=language, graft_on=graft_on
        )
    if graft_on:
        raise InputError("graft requires the dictionary as a file, not as a mapping.")
    glosses = {
        str(lemma): {str(sense): str(gloss) for sense, gloss in senses.items()}
        for lemma, senses in source.items()
    }
    return build_lexicon(Dictionary.from_glosses(glosses, language or "en"))


def list_lemmas(lexicon: Lexicon) -> list[str]:
    """Return the dictionary's lemmas, such as "bank.n", or "bank" without a part of speech."""
    entries = {(lexicon.get_spelling(row), lexicon.pos[row]) for row in lexicon.list_sense_rows()}
    return sorted(f"{headword}.{pos}" if pos else headword for headword, pos in entries)
