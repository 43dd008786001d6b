"""Resolution of a dictionary's name or path to its files, its reader and its cached lexicon."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from prox.dictionary import download
from prox.dictionary.graft import graft_entries
from prox.dictionary.indexing import build_lexicon, pause_garbage_collection
from prox.dictionary.lexicon import CacheKey, Lexicon
from prox.dictionary.model import Dictionary
from prox.dictionary.readers import gcide, littre, omw, senseval, wordnet
from prox.dictionary.readers.jsonl import read_jsonl
from prox.dictionary.readers.table import read_table
from prox.io import cache
from prox.io.arrays import Arrays
from prox.io.download import fetch_files
from prox.io.errors import InputError
from prox.io.paths import StrPath, get_data_directory
from prox.io.source_hash import hash_modules
from prox.io.tables.source import open_decoder, open_source
from prox.text.languages import resolve_language

MINIATURE = Path(__file__).parents[1] / "data" / "miniature.jsonl"

# A directory has a format if it contains the first of that format's files.
_DIRECTORY_READERS = (
    ((*wordnet.FILES, wordnet.COUNTS_FILE), wordnet.read_wordnet),
    (gcide.FILES, gcide.read_gcide),
    (littre.FILES, littre.read_littre),
)
_DEBIAN_READERS = {"gcide": gcide, "littre": littre}
# In any other directory, the first of these patterns that matches a file selects the dictionary.
_FILE_PATTERNS = "wn-data-*.tab* *dictionary.xml* senseval.dict* *gloss* *dict* *.xml* *"
_SAMPLE_LENGTH = 100_000
_JSON_START = re.compile(r"(?:(?:#|//|```).*\n\s*)*+\[?\s*\{\s*[\"'}]")  # after any comments
_JSON_TABLE_KEY = re.compile(r'"\s*sense\s*"\s*:', re.I)
_USAGE = (
    "Pass wordnet, gcide, littre, a table of lemma, sense and gloss, a .jsonl dictionary, "
    "a Senseval dictionary, a wn-data-*.tab or WN-LMF file, a directory that contains one of "
    "these, or wn:LEXICON."
)


@contextmanager
def _report_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None


@dataclass(frozen=True)
class DictionaryFiles:
    """A dictionary on disk.

    Attributes:
        name: Its path or name, for messages.
        files: Every file that `reader` opens. Their content identifies the dictionary.
        reader: Parses the files.
    """

    name: StrPath
    files: list[Path]
    reader: Callable[[], Dictionary]

    @pause_garbage_collection()
    @_report_os_errors()
    def read(self, language: str | None = None) -> Dictionary:
        """Parse the files. `language` replaces the language that they state."""
        dictionary = self.reader()
        if not dictionary.entries:
            raise InputError(f"{self.name} has no entry. {_USAGE}")
        return replace(dictionary, language=resolve_language(language or dictionary.language))


def read_dictionary(
    dictionary: StrPath,
    data_dir: StrPath | None = None,
    *,
    encoding: str = "utf-8",
    language: str | None = None,
) -> Dictionary:
    """Parse a dictionary, so that it can be inspected or edited before it is indexed.

    The arguments and errors are those of `load_lexicon`. Nothing is cached.
    """
    return locate_dictionary(dictionary, data_dir, encoding).read(language)


@_report_os_errors()
def load_lexicon(
    dictionary: StrPath,
    data_dir: StrPath | None = None,
    *,
    encoding: str = "utf-8",
    language: str | None = None,
    graft_on: StrPath | None = None,
    cache_dir: StrPath | None = None,
) -> Lexicon:
    """Return a dictionary's lexicon, from the cache if its files and this code are unchanged.

    Args:
        dictionary: "wordnet", "gcide", "littre", "miniature", the path of a file or directory,
            or "wn:LEXICON" for a lexicon that the `wn` library has installed.
        data_dir: Replaces the default data directory.
        encoding: The encoding of a text file that declares none.
        language: Replaces the language that the dictionary states. The default is English.
        graft_on: A full dictionary, such as "wordnet", that supplies every other word.
        cache_dir: Replaces the default cache directory.

    Raises:
        InputError: The dictionary is missing or invalid, or could not be downloaded.
    """
    source = locate_dictionary(dictionary, data_dir, encoding)
    base = locate_dictionary(graft_on, data_dir) if graft_on else None
    files = [file.resolve() for file in source.files + (base.files if base else [])]

    @pause_garbage_collection()
    def build_arrays() -> Arrays:
        parsed = source.read(language)
        return build_lexicon(graft_entries(parsed, base.read()) if base else parsed).arrays()

    name = ascii((source.name, files, encoding, language))
    version = " ".join([hash_modules(__name__), *map(cache.hash_large_file, files)])
    arrays = cache.load_or_build(name, version, build_arrays, cache_dir)
    return Lexicon.from_arrays(arrays, CacheKey(name, version, cache_dir))


def locate_syntagnet(data_dir: StrPath | None = None) -> Path:
    """Return SyntagNet's file, downloading it if needed. Its licence forbids commercial use."""
    data_directory = get_data_directory(data_dir)
    compressed = data_directory / f"{download.SYNTAGNET.path}.gz"
    if compressed.is_file():
        return compressed
    return fetch_files([download.SYNTAGNET], data_directory)[0]


def locate_gloss_corpus(
    data_dir: StrPath | None = None, names: Iterable[str] = download.GLOSS_CORPUS
) -> list[Path]:
    """Return files of the Gloss Corpus, downloading those that are missing.

    Args:
        data_dir: Replaces the default data directory.
        names: Any of "noun", "verb", "adj" and "adv". The default is all four, in that order.
    """
    remote_files = [download.GLOSS_CORPUS[name] for name in names]
    return fetch_files(remote_files, get_data_directory(data_dir))


@_report_os_errors()
def locate_dictionary(
    dictionary: StrPath, data_dir: StrPath | None = None, encoding: str = "utf-8"
) -> DictionaryFiles:
    """Find a dictionary's files and select its reader. See `load_lexicon` for the arguments."""
    if str(dictionary).startswith("wn:"):
        return _locate_lmf(dictionary, data_dir)
    path = _resolve_name(dictionary, get_data_directory(data_dir))
    if not path.exists():
        raise InputError(f"{path} does not exist. {_USAGE}")
    for names, read_directory in _DIRECTORY_READERS:
        directory = path.parent if path.name in names else path
        if (directory / names[0]).is_file():
            files = [directory / name for name in names if (directory / name).is_file()]
            return DictionaryFiles(directory, files, partial(read_directory, directory))
    return _detect_format(_select_file(path) if path.is_dir() else path, data_dir, encoding)


def _resolve_name(dictionary: StrPath, data_directory: Path) -> Path:
    if dictionary == "miniature":
        return MINIATURE
    if dictionary == "wordnet":
        return download.fetch_wordnet(data_directory)
    if isinstance(dictionary, str) and (reader := _DEBIAN_READERS.get(dictionary)):
        local_directory = data_directory / dictionary
        for directory in local_directory, Path(reader.DEBIAN_DIRECTORY):
            if (directory / reader.FILES[0]).is_file():
                return directory
        raise InputError(
            f"{dictionary} is not installed. Install Debian's package {reader.DEBIAN_PACKAGE}, "
            f"or put its {' and '.join(reader.FILES)} into {local_directory}."
        )
    return Path(dictionary).expanduser()


def _locate_lmf(dictionary: StrPath, data_dir: StrPath | None) -> DictionaryFiles:
    """Pair a WN-LMF file or "wn:LEXICON" with WordNet 3.0, if that needs no download."""
    directory = get_data_directory(data_dir) / "wordnet"
    files = locate_dictionary(directory).files if (directory / "index.sense").is_file() else []

    def read_lexicon() -> Dictionary:
        from prox.dictionary.readers.lmf import read_lmf  # `wn` is slow to import.

        return read_lmf(dictionary, wordnet.read_wordnet(directory) if files else Dictionary([]))

    if isinstance(dictionary, Path):
        path = dictionary
    else:
        import wn

        path = wn.config.database_path
    return DictionaryFiles(dictionary, [path, *files], read_lexicon)


def _select_file(directory: Path) -> Path:
    if (directory / "data.noun").is_file():
        raise InputError(f"{directory} lacks index.sense. Debian has it in wordnet-sense-index.")
    for pattern in _FILE_PATTERNS.split():
        paths = sorted(
            path for path in directory.glob(pattern) if path.is_file() and path.name[0] != "."
        )
        if len(paths) == 1:
            return paths[0]
        if paths:
            raise InputError(f"{directory} has several files. Pass one, such as {paths[0]}.")
    raise InputError(f"{directory} has no dictionary. {_USAGE}")


def _detect_format(path: Path, data_dir: StrPath | None, encoding: str) -> DictionaryFiles:
    """Select a file's reader from the start of its content."""
    if path.suffix.lower() == ".zip":
        raise InputError(f"{path} is an archive. Unzip it, and pass the extracted directory.")
    with open_source(path) as file:
        try:
            sample = open_decoder(file, encoding).read(_SAMPLE_LENGTH).lstrip("\ufeff \t\n")
        except UnicodeError:
            sample = ""  # The table reader reports the line.
    if sample.startswith("<") and "<LexicalResource" in sample:
        return _locate_lmf(path, data_dir)
    if omw.LINE.search(sample):
        pivot = locate_dictionary("wordnet", data_dir)
        return DictionaryFiles(
            path, [path, *pivot.files], lambda: omw.read_omw(path, encoding, pivot.read())
        )
    if sample.startswith(senseval.SPANISH_HEADER):
        read_file = senseval.read_spanish_senseval
    elif sample.startswith("<"):
        read_file = senseval.read_senseval
    elif _JSON_START.match(sample) and not _JSON_TABLE_KEY.search(sample):
        read_file = read_jsonl
    else:
        read_file = read_table
    return DictionaryFiles(path, [path], partial(read_file, path, encoding))
