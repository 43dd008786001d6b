"""Compute a row of the report for each task and variant of a sweep."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from experiments.sweep.plan import Group
from wsd_blstm.evaluation.analysis import compute_macro_f1
from wsd_blstm.evaluation.gold import Gold
from wsd_blstm.evaluation.significance import compare_answers
from wsd_blstm.store.run_directory import read_results

type ReportRow = dict[str, Any]
"""An element of `report.json`. docs/experiments.md lists the fields."""

# F1 in Table 2 of Kågebäck & Salomonsson (2016).
PUBLISHED_F1 = {
    "se2": {"full": 66.9, "no_dropword": 66.5, "no_glove": 54.6, "shuffled": 58.8},
    "se3": {"full": 73.4, "no_dropword": 72.9, "no_glove": 59.0, "shuffled": 64.7},
}
_BASELINE_LABELS = {"svm": "SVM baseline", "mfs": "most frequent sense"}
_ABLATION_LABELS = {
    "no_dropword": ["without dropword"],
    "no_glove": ["without GloVe"],
    "shuffled": ["random word order"],
}


def summarize_groups(groups: Sequence[Group], reference: str) -> list[ReportRow]:
    """Return a row for each group of finished runs.

    Args:
        groups: The groups. Each task's `reference` group precedes its other groups.
        reference: The name of the variant that the others are compared with.
    """
    reference_answers: dict[str, Any] = {}
    rows = []
    for group in groups:
        variant, runs = group
        corpus = runs[0].corpus
        gold = Gold(corpus.locate_files().get("key") or runs[0].directory / "key.jsonl")
        results: list[Any] = [read_results(run.directory) for run in runs]
        answer_sets = [gold.read_answers(run.directory / results[0]["answers"])[0] for run in runs]
        validation_f1 = [result["validation_f1"] for result in results if "validation_f1" in result]
        rows.append(
            {
                "task": corpus.task,
                "system": variant.name,
                "label": format_label(group),
                **runs[0].network.to_dict(runs[0].config),
                "f1": [result["f1"] for result in results],
                "macro_f1": compute_macro_f1(answer_sets, gold),
                "validation_f1": fmean(validation_f1) if validation_f1 else None,
                "paper": _find_published_f1(group),
                "reference": reference if corpus.task in reference_answers else None,
                **compare_answers(answer_sets, reference_answers.get(corpus.task), gold.key),
            }
        )
        if variant.name == reference:
            reference_answers[corpus.task] = answer_sets
    return rows


def format_label(group: Group, omitted_axis: str = "") -> str:
    """Return a name such as `attention:Attention(temperature=0.5) + SVM, dropword=0.2`.

    Args:
        group: The group to name.
        omitted_axis: A grid axis to leave out, because it is the horizontal axis of a figure.
    """
    variant, [run, *_] = group
    arguments = dict(run.network.arguments)
    arguments.pop(omitted_axis.partition("network.")[2], None)
    names = {"blstm": str(run.network._replace(arguments=arguments)), "svm": "SVM"}
    systems = [names.get(system, system) for system in run.config.systems]
    if run.config.has_encoder:
        systems.append("encoder")
    changes = _ABLATION_LABELS.get(variant.name) or [
        f"{name}={value}"
        for name, value in variant.changes.items()
        if name not in ("system", omitted_axis)
    ]
    return _BASELINE_LABELS.get(variant.name) or ", ".join([" + ".join(systems), *changes])


def _find_published_f1(group: Group) -> float | None:
    """Return Table 2's figure if the group is one of its variants of the paper's class."""
    run = group.runs[0]
    is_paper_model = run.config.system == "blstm" and run.config.preset == "paper"
    if (
        is_paper_model
        and run.corpus.has_official_key
        and not (run.network.name or run.config.has_encoder)
    ):
        name = group.variant.name if group.variant.changes else "full"
        return PUBLISHED_F1.get(run.corpus.task, {}).get(name)
    return None
