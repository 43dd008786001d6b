"""The directories that hold downloaded data and caches."""

import os
from pathlib import Path

from platformdirs import user_cache_path

StrPath = str | os.PathLike[str]


def get_data_directory(override: StrPath | None = None) -> Path:
    """Return `override`, else `$WSD_DATA_DIR`, else `wsd` in the user's cache directory."""
    return Path(override or os.environ.get("WSD_DATA_DIR") or user_cache_path("wsd")).expanduser()


def get_cache_directory(override: StrPath | None = None) -> Path:
    """Return `override`, else `$WSD_CACHE_DIR`, else `wsd/cache` in the user's cache directory."""
    default = os.environ.get("WSD_CACHE_DIR") or user_cache_path("wsd") / "cache"
    return Path(override or default).expanduser()
