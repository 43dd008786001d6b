"""Expand variants, corpora and seeds into runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from experiments.corpus import Corpus
from experiments.lexical_sample import Run, describe_task
from experiments.network_spec import NetworkSpec
from experiments.sweep.grid import MAX_RUN_COUNT, Variant
from wsd_blstm import Config, InputError
from wsd_blstm.config import merge_settings
from wsd_blstm.presets import find_unused_settings, resolve_config

BASELINES = ("svm", "mfs")
# The settings that the baselines share with a sweep. No other setting makes them run again.
_BASELINE_SETTINGS = {
    *("glove", "embedding_size", "punctuation", "tokenized", "language"),
    *("validation_fraction", "train_fraction"),
}


class Group(NamedTuple):
    """The runs of one variant or baseline on one corpus, which differ only in their seeds."""

    variant: Variant
    runs: list[Run]


def plan_sweep(
    corpora: Sequence[Corpus],
    variants: Sequence[Variant],
    seed_count: int,
    settings: Mapping[str, Any],
    output_directory: Path,
) -> list[Group]:
    """Return a group for each corpus and each variant or baseline.

    Args:
        corpora: What the variants run on.
        variants: The changes to `settings`.
        seed_count: The number of seeds, which count up from the setting `seed`.
        settings: The settings that all variants share, and `preset`.
        output_directory: The runs go in `TASK/VARIANT/seedN` under it.

    Raises:
        InputError: There are too many runs, or a setting is invalid or affects no variant.
    """
    if seed_count * len(variants) * len(corpora) > MAX_RUN_COUNT:
        raise InputError(f"The sweep has over {MAX_RUN_COUNT:,} runs. Use fewer seeds or points.")
    merged = [merge_settings(settings, variant.changes) for variant in variants]
    has_subclass = any(variant.network.name for variant in variants)
    shared = {name: settings[name] for name in settings.keys() & _BASELINE_SETTINGS}
    groups = []
    for corpus in corpora:
        directory = output_directory / corpus.task
        configs = _resolve_configs(corpus, merged, has_subclass)
        for variant, config in zip(variants, configs, strict=True):
            network = variant.network if "blstm" in config.systems else NetworkSpec()
            runs = [
                Run(
                    corpus,
                    replace(config, seed=seed),
                    directory / f"{variant.name}/seed{seed}",
                    network,
                )
                for seed in range(config.seed, config.seed + seed_count)
            ]
            groups.append(Group(variant, runs))
        if corpus.user_files and settings["preset"] != "paper":
            shared.setdefault("glove", "auto")
        for system in BASELINES:
            # As defaults, the shared settings may be unused.
            resources, defaults = describe_task(corpus, {}, requests_blstm=False)
            config = resolve_config("paper", {"system": system}, resources, defaults | shared)
            groups.append(Group(Variant(system), [Run(corpus, config, directory / system)]))
    return groups


def list_runs(groups: Sequence[Group]) -> list[Run]:
    """Order the runs seed by seed, so that a partial sweep has every row, with baselines last."""
    runs = [run for group in groups for run in group.runs]
    return sorted(runs, key=lambda run: (run.directory.name in BASELINES, run.config.seed))


def _resolve_configs(
    corpus: Corpus, variants: Sequence[Mapping[str, Any]], requests_blstm: bool
) -> list[Config]:
    """Resolve each variant's settings. It may ignore a setting only if another variant uses it."""
    used_names = set()
    pending = []
    for variant in variants:
        settings = dict(variant)
        preset = settings.pop("preset")
        task = describe_task(corpus, settings, requests_blstm)
        unused_names = find_unused_settings(preset, settings, *task)
        used_names |= settings.keys() - unused_names
        pending.append((preset, settings, task, unused_names))
    configs = []
    for preset, settings, task, unused_names in pending:
        for name in used_names.intersection(unused_names):
            del settings[name]
        configs.append(resolve_config(preset, settings, *task))
    # Under one preset, an ablation of the BLSTM is compared with variants that have the BLSTM too.
    has_blstm = any("blstm" in config.systems for config in configs)
    if has_blstm and not requests_blstm and len({config.preset for config in configs}) == 1:
        return _resolve_configs(corpus, variants, requests_blstm=True)
    return configs
