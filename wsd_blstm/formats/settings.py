"""Read a JSON file of settings."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from prox.io.errors import InputError
from prox.io.files import JsonObject
from wsd_blstm.config import get_rule, validate_setting


def read_settings(path: str) -> JsonObject:
    """Read a JSON object of settings, such as the `best.json` of a search.

    Names may be spelled as flags and in any letter case, and values may be quoted.

    Raises:
        InputError: If the file is not such an object, or a setting is invalid or repeated.
    """
    try:
        content = Path(path).expanduser().read_bytes()
        return dict(json.loads(content, object_pairs_hook=_parse_settings))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is not a valid JSON object of settings: {error}") from None


def _parse_settings(pairs: list[tuple[str, Any]]) -> JsonObject:
    settings: JsonObject = {}
    for key, value in pairs:
        name = "_".join(key.lower().replace("-", " ").split())
        kind = get_rule(name).kind
        if isinstance(value, str):
            with suppress(ValueError):
                value = value.strip() if kind is str else json.loads(value.lower())
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        value = validate_setting(name, value)
        if settings.setdefault(name, value) != value:
            raise InputError(f"{name} is set twice. Keep one.")
    return settings
