"""Train and score one model on one lexical sample."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from experiments import breakdown, datasets, probabilities, smoke
from experiments.corpus import TASKS, Corpus
from experiments.network_spec import PAPER_NETWORK, NetworkSpec
from prox.dictionary.lexicon import Lexicon
from prox.io.files import hash_file, write_text
from wsd_blstm import Config, Instance
from wsd_blstm.config import parse_systems
from wsd_blstm.evaluation.scoring import score_answers, score_rankings, select_best_answers
from wsd_blstm.formats import keys
from wsd_blstm.formats.sheets import write_csv
from wsd_blstm.pipeline import Pipeline
from wsd_blstm.presets import AvailableResources
from wsd_blstm.pretrained.loading import hash_dictionary, hash_pretrained_files
from wsd_blstm.senses.dictionary import open_dictionary
from wsd_blstm.store import provenance, run_directory, saved_model
from wsd_blstm.store.run_directory import Results
from wsd_blstm.systems import select_systems
from wsd_blstm.systems.base import History
from wsd_blstm.types import Ranking

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Run:
    """Everything that a process needs to execute one run.

    Attributes:
        corpus: The data.
        config: The resolved settings.
        directory: Where the run writes its files.
        network: The BLSTM's class and its arguments.
        tensorboard: Whether to write TensorBoard logs.
    """

    corpus: Corpus
    config: Config
    directory: Path
    network: NetworkSpec = PAPER_NETWORK
    tensorboard: bool = False

    @property
    def code_id(self) -> str:
        """Identifies the logic that computes the result, including the user's network."""
        return provenance.get_code_id(self.config, __name__, *self.network.modules)

    @cached_property
    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each input, by role. Missing inputs are downloaded."""
        checksums = {role: hash_file(path) for role, path in self.corpus.locate_files().items()}
        if select_systems(self.config.systems, "dictionary") and (lexicon := self.load_lexicon()):
            checksums["dictionary"] = hash_dictionary(lexicon)
        # With glove=auto, the training text determines whether there are vectors.
        is_auto = self.config.glove.lower() == "auto"
        instances = self.corpus.read_instances("train", self.config) if is_auto else []
        return checksums | hash_pretrained_files(self.config, instances, self.corpus.data_dir)

    def build_identity(self) -> dict[str, Any]:
        """Return everything that determines the result."""
        corpus = self.corpus
        identity = run_directory.build_identity(self.config, self.checksums) | {
            "task": corpus.task,
            "network": self.network.name,
            "network_args": self.network.arguments,
            "code": self.code_id,
        }
        if corpus.fold_count:
            identity["folds"] = f"{corpus.scored_fold_count} of {corpus.fold_count}"
        return identity

    def load_lexicon(self) -> Lexicon | None:
        """Load the corpus's dictionary. Any model except the baseline shows its glosses."""
        corpus = self.corpus
        source = corpus.locate_dictionary()
        if not source or self.config.system == "frequency":
            return None
        return open_dictionary(
            source, corpus.data_dir, corpus.encoding, self.config.language, self.config.graft
        )


def describe_task(
    corpus: Corpus, settings: Mapping[str, Any], requests_blstm: bool
) -> tuple[AvailableResources, dict[str, Any]]:
    """Return the `resources` and `defaults` arguments of `resolve_config` for a corpus.

    A Senseval task's dictionary is a resource only if `settings` name a system that needs it.
    """
    systems = parse_systems(settings.get("system", "svm"))
    uses_dictionary = corpus.user_files or select_systems(systems, "dictionary")
    resources = AvailableResources(
        dictionary=bool(uses_dictionary and corpus.locate_dictionary()), network=requests_blstm
    )
    defaults = TASKS.get(corpus.task, {}) | smoke.get_default_settings()
    if corpus.task == "se3" and "prox" in systems:
        defaults["graft"] = "wordnet"  # The task's dictionary defines only the target words.
    return resources, defaults


def train_and_evaluate(run: Run) -> Results:
    """Start or resume `run`, or return its results if it has finished.

    Raises:
        InputError: An input is invalid, the directory holds another run, or a smoke test failed.
    """
    return run_directory.execute_run(
        run.directory, run.build_identity(), lambda: _compute_results(run)
    )


def check_network(config: Config, network: NetworkSpec) -> None:
    """In a smoke test, test an ensemble's BLSTM alone, as other systems can hide its failure."""
    if smoke.is_enabled() and "blstm" in config.systems and config.system != "blstm":
        config = dataclasses.replace(config, system="blstm", all_words=False)
        corpus = Corpus("se3", smoke.DATA_DIRECTORY)
        with TemporaryDirectory() as directory:
            train_and_evaluate(Run(corpus, config, Path(directory), network))


def _compute_results(run: Run) -> Results:
    corpus = run.corpus
    device = provenance.describe_run_device(run.config)
    logger.info("Systems: %s. Device: %s", run.config.system, device)
    # Read the key first, so that an error in it does not cost a training run.
    key = keys.read_key(corpus.locate_files()["key"]) if corpus.has_official_key else None
    test = []
    rankings = []
    records: list[Any] = []
    for fold, (fold_training, fold_test) in enumerate(corpus.read_splits(run.config)):
        model = _train_model(run, fold_training, fold)
        predictor = model
        if not corpus.fold_count:
            saved_model.save(run.directory / "model", model)
            if smoke.is_enabled():
                predictor = saved_model.load(run.directory / "model", run.network.import_class())
        fold_rankings = predictor.rank(fold_test)
        test += fold_test
        rankings += fold_rankings
        records += probabilities.build_records(fold_test, fold_rankings, fold_training)

    results = provenance.describe_model(model)
    if model.held_out:
        results["validation_f1"] = score_rankings(model.held_out, model.rank(model.held_out)).f1
    if test:
        probabilities.write_records(run.directory / probabilities.FILE_NAME, records)
        if key:
            results |= _score_official_key(run, test, rankings, key)
        else:
            results |= _score_labels(run, test, rankings)
    if select_systems(run.config.systems, "labels"):
        smoke.check_f1(run.config.system, results["f1" if test else "validation_f1"])
        check_network(run.config, run.network)
    return results | {
        "task": corpus.task,
        "config": run.config.settings,
        "device": device,
        "sha256": run.checksums,
    }


def _train_model(run: Run, instances: Sequence[Instance], fold: int) -> Pipeline:
    def log_history(history: History) -> None:
        write_csv(run.directory / "history.csv", history)
        if run.tensorboard:
            _log_to_tensorboard(run.directory / "tensorboard", history[-1])

    uses_only_dictionary = select_systems(run.config.systems, "dictionary") == run.config.systems
    model = Pipeline.train(
        run.config,
        [] if uses_only_dictionary else instances,
        run.load_lexicon(),
        data_dir=run.corpus.data_dir,
        network=run.network.import_class(),
        network_args=run.network.arguments,
        checkpoint=run.directory / run_directory.get_checkpoint_name(fold),
        on_epoch=log_history,
    )
    if model.history:  # A run that resumed after its last epoch has not called `log_history`.
        write_csv(run.directory / "history.csv", model.history)
    return model


def _log_to_tensorboard(directory: Path, epoch: Mapping[str, float]) -> None:
    from tensorboard.summary import Writer

    writer = Writer(str(directory))
    for name in epoch.keys() - {"epoch"}:
        writer.add_scalar(name, epoch[name], step=int(epoch["epoch"]))
    writer.close()


def _score_official_key(
    run: Run, test: Sequence[Instance], rankings: Sequence[Ranking], key: keys.Key
) -> Results:
    """Write `answers.txt`, and score it by the official scorer's rules."""
    files = datasets.fetch_dataset(run.corpus.task, run.corpus.data_dir, ["key"])
    # The official scorer requires the key's lexelt names: `colorless`, not `colourless.a`.
    lexelts = {line.id: line.lexelt for line in keys.read_answer_lines(files["key"])}
    lines = (
        keys.format_senseval_answer(lexelts.get(instance.id) or instance.lemma, instance.id, sense)
        for instance, ranking in zip(test, rankings, strict=True)
        for sense, _ in ranking[:1]
    )
    write_text(run.directory / "answers.txt", "".join(lines))

    answers = select_best_answers(test, rankings)
    results: Results = score_answers(answers, key).as_dict()
    if "sensemap" in files:
        results["coarse_f1"] = score_answers(answers, key, keys.read_sensemap(files["sensemap"])).f1
    if run.config.system == "prox" and (lexicon := run.load_lexicon()):
        baselines = breakdown.build_baselines(breakdown.list_candidates(lexicon, test))
        paper_config = dataclasses.replace(run.config, walks="paper")
        paper_model = Pipeline.train(paper_config, [], lexicon, data_dir=run.corpus.data_dir)
        baselines["paper"] = select_best_answers(test, paper_model.rank(test))
        results["baselines"] = {name: score_answers(baselines[name], key).f1 for name in baselines}
    return results | {"answers": "answers.txt", "key": str(files["key"].absolute())}


def _score_labels(run: Run, test: Sequence[Instance], rankings: Sequence[Ranking]) -> Results:
    """Score against the instances' labels. The files are JSON, because a label may have spaces."""
    answers = []
    key = []
    for instance, ranking in zip(test, rankings, strict=True):
        record = {"id": instance.id, "lemma": instance.lemma}
        answers.append({**record, "sense": ranking[0][0] if ranking else None})
        key.append({**record, "sense": instance.senses})
    probabilities.write_records(run.directory / "answers.jsonl", answers)
    probabilities.write_records(run.directory / "key.jsonl", key)
    score = score_rankings(test, rankings)
    return {**score.as_dict(), "answers": "answers.jsonl", "key": "key.jsonl"}
