"""Read what `experiments.compare` compares: the systems' answers, their key and its sentences."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from absl import flags

from experiments import datasets, probabilities
from wsd_blstm import InputError, stream_instances
from wsd_blstm.evaluation.analysis import format_frequency_band
from wsd_blstm.evaluation.gold import Gold
from wsd_blstm.formats.keys import Answers, find_key_id
from wsd_blstm.store.run_directory import read_results

GROUPINGS = ("dataset", "pos", "lemma", "sense", "frequency")

logger = logging.getLogger(__name__)


class Comparison:
    """Several systems' answers to one key.

    Args:
        paths: For each system, a run directory, a directory of its seeds, or an answer file.
        key: The key's path. By default it is the runs' key.
        encoding: The encoding of the key.

    Attributes:
        gold: The key.
        systems: The answers of each seed, by the system's name.

    Raises:
        InputError: A directory has no finished run, or there is no single key.
    """

    def __init__(self, paths: Sequence[Path], key: str | None, encoding: str) -> None:
        runs_by_path = {path: _read_runs(path) for path in paths if path.is_dir()}
        self._runs = {run: runs[run] for runs in runs_by_path.values() for run in runs}
        key_paths = [Path(key)] if key else [_locate_key(*item) for item in self._runs.items()]
        if not key_paths:
            raise InputError("Answer files do not name their key. Pass --key.")
        self._key_path = key_paths[0].expanduser()
        self._encoding = encoding
        self.gold = Gold(self._key_path, encoding)
        for path in set(key_paths) - {key_paths[0]}:
            if Gold(path).key != self.gold.key:
                raise InputError(f"The runs were scored on different keys: {key_paths[0]}, {path}.")
        self.systems = {}
        for name, path in zip(_name_paths(paths), paths, strict=True):
            runs = runs_by_path.get(path, {})
            files = [run / runs[run].get("answers", "answers.txt") for run in runs] or [path]
            self.systems[name] = list(map(self._read_answers, files))

    def get_groups(self, by: str) -> dict[str, str]:
        """Return each id's group under one of `GROUPINGS`. An id counts under its first sense."""
        key = self.gold.key
        if by == "sense":
            lemmas = self.gold.get_groups("lemma")
            return {id_: f"{lemmas[id_]} {key[id_][0]}" for id_ in key}
        if by != "frequency":
            return self.gold.get_groups(by)
        if not (records := self._read_records()):
            raise InputError(f"--by=frequency requires a run that has {probabilities.FILE_NAME}.")
        counts = {id_: record["training_counts"] for id_, record in records.items()}
        return {id_: format_frequency_band(counts.get(id_, {}).get(key[id_][0], 0)) for id_ in key}

    def find_sentences(self, ids: Sequence[str]) -> dict[str, str]:
        """Return each id's sentence, from a run or from the key's corpus, or else ""."""
        records = self._read_records()
        sentences = {id_: records.get(id_, {}).get("sentence", "") for id_ in ids}
        # The key may be a labelled corpus itself, or be next to its corpus.
        corpus = Path(str(self._key_path).replace(".gold.key.txt", ".data.xml"))
        if ids and not records and corpus.is_file():
            with suppress(InputError):
                for instance in stream_instances(corpus, encoding=self._encoding):
                    if (id_ := find_key_id(sentences, instance.lemma, instance.id)) in sentences:
                        sentences[id_] = probabilities.extract_sentence(instance)
        return sentences

    def _read_records(self) -> dict[str, Any]:
        """Return the records of the first run that has them, by the key's ids."""
        records = next(filter(None, map(probabilities.read_records, self._runs)), ())
        return {find_key_id(self.gold.key, item["lemma"], item["id"]): item for item in records}

    def _read_answers(self, path: Path) -> Answers:
        answers, extra_count = self.gold.read_answers(path, self._encoding)
        missing_count = len(self.gold.key.keys() - answers.keys())
        if missing_count or extra_count:
            message = "%s: %d of the key's ids have no answer, and %d answers are not in the key."
            logger.warning(message, path, missing_count, extra_count)
        return answers


def _read_runs(directory: Path) -> dict[Path, Any]:
    """Return the results of the run in `directory`, or else those of its subdirectories."""
    candidates = [directory] if read_results(directory) else sorted(directory.glob("*/"))
    runs = {run: results for run in candidates if "f1" in (results := read_results(run) or {})}
    if not runs:
        raise InputError(f"{directory} is neither a finished run nor a directory of finished runs.")
    variants = {
        repr([results.get("network"), results.get("network_args"), results["config"] | {"seed": 0}])
        for results in runs.values()
    }
    if len(variants) > 1:
        raise InputError(f"The runs in {directory} differ in more than their seeds. Name each one.")
    return runs


def _locate_key(run: Path, results: Any) -> Path:
    """Return the key that a run names, or else the key of its corpus in the data directory."""
    if (path := run / results.get("key", "")).is_file():
        return path
    if (corpus := results.get("task") or results.get("test_set")) in datasets.DATASETS:
        return datasets.fetch_dataset(corpus, flags.FLAGS.data_dir, ["key"])["key"]
    raise InputError(f"The key of {run} cannot be found. Pass --key.")


def _name_paths(paths: Sequence[Path]) -> list[str]:
    """Name each path by its last component, or if that says too little, from the common parent."""
    names = [path.resolve().name if path.is_dir() else path.stem for path in paths]
    if len(set(names)) < len(names) or names[0].startswith("seed"):
        parent = os.path.commonpath([path.absolute().parent for path in paths])
        names = [os.path.relpath(path, parent) for path in paths]
    return [
        name if name not in names[:index] else f"{name} ({index + 1})"
        for index, name in enumerate(names)
    ]
