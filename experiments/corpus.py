"""The data of a lexical sample run: a Senseval task or a user's files, optionally in folds."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from experiments import datasets
from wsd_blstm import Config, InputError, Instance, read_instances
from wsd_blstm.evaluation.splits import split_folds

USER_TASK = "own"
# Each task's changes to a preset. GloVe 6B is English.
TASKS: dict[str, dict[str, Any]] = {
    "se2": {"glove": "6B"},
    "se3": {"glove": "6B"},
    "spanish": {"glove": "none", "language": "es"},
}
SPECIAL_LABELS = ("P", "U")  # Senseval's labels for a proper noun and for "unassignable".


@dataclass(frozen=True)
class Corpus:
    """The location of a run's training and test data.

    Attributes:
        task: A key of `TASKS`, or `USER_TASK`.
        data_dir: The directory of the tasks' corpora and of the word vectors.
        uses_test_set: If false, the test set is never opened.
        fold_count: The number of cross-validation folds, or 0.
        scored_fold_count: How many of these folds are trained and scored.
        user_files: For `USER_TASK`, paths by role: train, train_key, test, test_key, dictionary.
        encoding: The encoding of the user's files.
    """

    task: str
    data_dir: Path
    uses_test_set: bool = True
    fold_count: int = 0
    scored_fold_count: int = 0
    user_files: Mapping[str, str] = field(default_factory=dict)
    encoding: str = "utf-8"

    @property
    def has_official_key(self) -> bool:
        return self.uses_test_set and not self.user_files

    def locate_dictionary(self) -> str | Path | None:
        """Return the name or the path of the corpus's dictionary, if it has one."""
        if self.user_files:
            return self.user_files.get("dictionary")
        return datasets.fetch_dataset(self.task, self.data_dir, ["train"]).get("dictionary")

    def locate_files(self) -> dict[str, Path]:
        """Return the corpus files and keys that determine the score, by role."""
        roles = ["train", "train_key"]
        if self.uses_test_set:
            roles += ["test", "test_key", "key"]
        if self.user_files:
            return {role: Path(path) for role, path in self.user_files.items() if role in roles}
        roles = [role for role in roles if role in datasets.DATASETS[self.task]]
        paths = datasets.fetch_dataset(self.task, self.data_dir, roles)
        return {role: paths[role] for role in roles}

    def read_instances(self, role: str, config: Config) -> list[Instance]:
        """Read the `train` or `test` file. A user's unlabelled rows are omitted.

        Raises:
            InputError: A user's file has no labelled row.
        """
        files = self.locate_files()
        if not self.user_files:
            instances = read_instances(files[role], labelled=role == "train")
            return remove_special_labels(instances) if role == "train" else instances
        instances = read_instances(
            files[role],
            files.get(f"{role}_key"),
            labelled=False,
            encoding=self.encoding,
            language=config.language,
        )
        if labelled := [instance for instance in instances if instance.senses]:
            return labelled
        raise InputError(f"{files[role]}: no row has a sense. Add senses, or pass --{role}_key.")

    def read_splits(self, config: Config) -> list[tuple[list[Instance], list[Instance]]]:
        """Return the (training, test) pairs to run. The folds do not depend on the seed."""
        training = self.read_instances("train", config)
        if self.fold_count:
            return split_folds(training, self.fold_count)[: self.scored_fold_count]
        return [(training, self.read_instances("test", config) if self.uses_test_set else [])]


def remove_special_labels(instances: Sequence[Instance]) -> list[Instance]:
    """Remove `SPECIAL_LABELS` from the senses, and drop the instances that have no other."""
    return [
        dataclasses.replace(instance, senses=senses)
        for instance in instances
        if (senses := tuple(sense for sense in instance.senses if sense not in SPECIAL_LABELS))
    ]
