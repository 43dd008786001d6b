"""Summarize a sweep as tables and figures."""

from collections.abc import Sequence
from pathlib import Path

from experiments.report import plots, tables
from experiments.report.summary import summarize_groups
from experiments.sweep.plan import Group
from prox.io.files import write_json, write_text
from wsd_blstm.formats.sheets import write_csv
from wsd_blstm.store.run_directory import read_results


def write_report(groups: Sequence[Group], directory: Path) -> str:
    """Write `report.*` and the figures for the finished runs, and return the Markdown table."""
    finished = [
        Group(variant, finished_runs)
        for variant, runs in groups
        if (finished_runs := [run for run in runs if read_results(run.directory)])
    ]
    if not finished:
        return "No run has finished."
    rows = summarize_groups(finished, reference=groups[0].variant.name)
    markdown = tables.format_markdown(rows)
    write_text(directory / "report.md", markdown)
    write_text(directory / "report.tex", tables.format_latex(rows))
    write_json(directory / "report.json", rows)
    write_csv(directory / "report.csv", rows)
    plots.plot_sweep(rows, finished, directory)
    return markdown
