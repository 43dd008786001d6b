"""Expand input paths to files."""

import os
from collections.abc import Iterable
from pathlib import Path

from prox.io.errors import InputError

TEXT_SUFFIXES = (".txt", ".text", ".md", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".xml", ".xlsx", ".ods", ".conllu")


def list_files(paths: Iterable[str], suffixes: tuple[str, ...]) -> list[str]:
    """Return the files that `paths` name, except the one that standard output is redirected to.

    Args:
        paths: Files, directories, or `-` for standard input.
        suffixes: Selects the files of a directory, at any depth. Hidden files are skipped.

    Raises:
        InputError: If a directory has no such file.
        FileNotFoundError: If a path does not exist.
    """
    files = []
    for name in paths:
        path = Path(name).expanduser()
        if path.is_dir():
            matches = [
                str(file) for file in sorted(path.rglob("*")) if _is_input(file, path, suffixes)
            ]
            if not matches:
                raise InputError(f"{name} has no {' '.join(suffixes)} file. Text files need --raw.")
            files += matches
        elif name == "-" or not _is_output(path):
            files.append(name)
    return files


def _is_input(path: Path, directory: Path, suffixes: tuple[str, ...]) -> bool:
    is_hidden = any(name.startswith((".", "~$")) for name in path.relative_to(directory).parts)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return suffix in suffixes and not is_hidden and path.is_file() and not _is_output(path)


def _is_output(path: Path) -> bool:
    """Return whether standard output is redirected to the file `path`."""
    return os.path.samestat(path.stat(), os.fstat(1)) and path.is_file()
