"""Hashes of source code that change with its logic, and never with a comment or a docstring.

Imports are read from the syntax tree, not executed, so every process computes the same hash.
"""

import ast
import inspect
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, resolve_name
from itertools import filterfalse
from pathlib import Path
from typing import Any

from prox.io.arrays import Arrays, pack_json, unpack_json
from prox.io.cache import load_or_build
from prox.io.errors import InputError
from prox.io.files import hash_file, hash_string

_PROJECT_PACKAGES = ("wsd_blstm", "prox", "glove")


@cache
def hash_modules(*module_names: str, exclude: tuple[str, ...] = ()) -> str:
    """Hash the syntax of modules, of the modules that they import, and of their data files.

    Imports are followed within this project and within the directory that holds a named module,
    and not into other installed libraries. A module's data files are those in the `data`
    directory next to it that one of its string literals names. The result is that of the
    process's first call.

    Args:
        *module_names: Importable names, such as `wsd_blstm.pipeline`.
        exclude: Prefixes of the names of modules that cannot affect the result.

    Returns:
        A SHA-256 in hexadecimal.

    Raises:
        InputError: A module is missing, or has a syntax error.
    """
    packages = {*_PROJECT_PACKAGES, *(name.partition(".")[0] for name in module_names)}
    roots = {package: _find_import_root(package) for package in sorted(packages)}
    local_roots = [root for root in roots.values() if not root.name.endswith("-packages")]
    digests = {}
    visited = set()
    pending = list(module_names)
    while pending:
        name = pending.pop()
        if name in visited or name.startswith(exclude):
            continue
        visited.add(name)
        package = name.partition(".")[0]
        path = _find_source(name, [roots[package]] if package in roots else local_roots)
        if path:
            digest, imports, data_names = _summarize_module(name, path)
            data_paths = [path.parent / "data" / data_name for data_name in data_names]
            digests[name] = [digest, *map(hash_file, filter(Path.is_file, data_paths))]
            pending += imports
        elif "." in name:  # an attribute of its parent module
            pending.append(name.rpartition(".")[0])
    return hash_string(json.dumps(digests, sort_keys=True))


def hash_class(cls: type) -> str:
    """Hash a class's name and its module, or else whatever source its methods still have.

    A class that was defined in a notebook has no module file, and one that `exec` defined has no
    source at all. Only its name counts then.
    """
    if cls.__module__ != "__main__" and getattr(sys.modules.get(cls.__module__), "__file__", None):
        return hash_string(cls.__qualname__ + hash_modules(cls.__module__))
    sources = [cls.__qualname__]
    for method in filter(inspect.isfunction, vars(cls).values()):
        with suppress(OSError):
            # The `if` makes an indented method valid at the top level.
            sources.append(_dump_syntax(ast.parse(f"if True:\n {inspect.getsource(method)}")))
    return hash_string("\n".join(sources))


def _find_import_root(package: str) -> Path:
    """Return the directory on `sys.path` that holds a top-level module or package."""
    spec = find_spec(package) if package.isidentifier() else None
    if not spec:
        raise InputError(f"No module named {package!r}. Run from its directory, or set PYTHONPATH.")
    return Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).parent


def _find_source(name: str, roots: list[Path]) -> Path | None:
    stem = name.replace(".", "/")
    paths = (root / f"{stem}{suffix}" for root in roots for suffix in ("/__init__.py", ".py"))
    return next(filter(Path.is_file, paths), None)


@cache
def _summarize_module(name: str, path: Path) -> list[Any]:
    """Return a module's syntax hash, the names that it imports, and the files that it names."""

    def parse_module() -> Arrays:
        is_package = path.name == "__init__.py"
        try:
            tree = ast.parse(path.read_bytes(), path.name)
            imports = list(_iterate_imports(tree, name if is_package else name.rpartition(".")[0]))
        except (SyntaxError, ImportError) as error:
            raise InputError(f"{path}: {error}.") from None
        syntax = _dump_syntax(tree)
        file_names = sorted(set(re.findall(r"[\w-]+\.\w+(?=')", syntax)))
        return {"summary": pack_json([hash_string(syntax), imports, file_names])}

    version = hash_file(path) + hash_file(Path(__file__))
    return unpack_json(load_or_build(f"syntax of {path}", version, parse_module)["summary"])


def _iterate_imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def _dump_syntax(tree: ast.AST) -> str:
    """Serialize a syntax tree, after removing its docstrings in place."""
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = filterfalse(_is_docstring, body)
    return ast.dump(tree)


def _is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
