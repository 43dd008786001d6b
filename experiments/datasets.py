"""The corpora that experiments download. `data/datasets.json` has their addresses and checksums."""

import json
from collections.abc import Iterable
from pathlib import Path

from prox.io.download import RemoteFile, fetch_files
from prox.io.paths import StrPath, get_data_directory

_TABLE = json.loads((Path(__file__).parent / "data/datasets.json").read_bytes())

DATASETS = {
    name: {role: RemoteFile(**fields) for role, fields in files.items()}
    for name, files in _TABLE.items()
}
"""Each data set's files by role, such as "train" or "key"."""


def fetch_dataset(
    name: str, data_dir: StrPath | None = None, required_roles: Iterable[str] | None = None
) -> dict[str, Path]:
    """Return the paths of a data set's files by role, downloading them if needed.

    Args:
        name: A key of `DATASETS`.
        data_dir: Replaces the default data directory.
        required_roles: If these files exist, nothing is downloaded and other missing files are
            omitted from the result. The default is every role.

    Raises:
        InputError: A download failed or is forbidden.
    """
    data_directory = get_data_directory(data_dir)
    paths = {role: data_directory / remote.path for role, remote in DATASETS[name].items()}
    if not all(paths[role].is_file() for role in required_roles or paths):
        fetch_files(list(DATASETS[name].values()), data_directory)
    return {role: path for role, path in paths.items() if path.is_file()}
