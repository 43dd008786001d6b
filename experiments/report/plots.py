"""The figures of the experiments, as PDF and PNG."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from experiments.report.summary import ReportRow, format_label
from experiments.sweep.plan import BASELINES, Group
from prox.io.files import open_atomic

type Lines = dict[tuple[str, str], list[tuple[float, ...]]]
"""The (x, mean, low, high) points of each (task, label)."""

_CURVES = {
    "learning_curves": ("loss", "Training loss"),
    "validation_curves": ("validation_f1", "Held-out F1"),
}
_MAX_MARKER_COUNT = 12
_MAX_HEIGHT = 80  # Inches.


# Many publishers reject the default Type 3 fonts. 42 is TrueType.
@matplotlib.rc_context({"pdf.fonttype": 42})
def save_figure(figure: Figure, stem: Path) -> None:
    """Write `figure` to `stem` with the suffixes `.pdf` and `.png`."""
    for suffix in ("pdf", "png"):
        with open_atomic(Path(f"{stem}.{suffix}")) as file:
            figure.savefig(file, format=suffix, dpi=200, bbox_inches="tight")


@matplotlib.rc_context({"text.parse_math": False})  # A label may contain a dollar sign.
def plot_sweep(rows: Sequence[ReportRow], groups: Sequence[Group], directory: Path) -> None:
    """Write `ablations`, the learning curves, and a figure named after each numeric grid axis.

    Args:
        rows: The report's rows.
        groups: The finished runs of each row.
        directory: Where the figures go.
    """
    _plot_scores(rows, directory / "ablations")
    pairs = [pair for pair in zip(rows, groups, strict=True) if pair[0]["system"] not in BASELINES]
    for name, (column, y_label) in _CURVES.items():
        curves = {
            (row["task"], row["label"]): curve
            for row, group in pairs
            if row["network"]
            and group.runs[0].config.share_parameters
            and (curve := _read_curve(group, column))
        }
        if curves:
            _plot_lines(curves, directory / name, "Epoch", y_label)

    values_by_axis = defaultdict(set)
    for group in groups:
        for axis, value in group.variant.numeric_axes.items():
            values_by_axis[axis].add(value)
    for axis, values in values_by_axis.items():
        lines: Lines = defaultdict(list)
        for row, group in pairs:
            # A variant without this axis, such as the paper's class, is a horizontal line.
            position = group.variant.numeric_axes.get(axis)
            for x in values if position is None else [position]:
                point = x, row["mean"], row["ci_low"], row["ci_high"]
                lines[row["task"], format_label(group, axis)].append(point)
        if len(values) > 1:
            _plot_lines(lines, directory / axis, axis, "F1, with 95% interval")


def plot_precision_coverage(points: Sequence[Mapping[str, float]], stem: Path) -> None:
    """Plot the result of `compute_precision_coverage`, with `min_probability` at the points."""
    figure = Figure((4.5, 3.2))
    axes = figure.subplots(subplot_kw={"xlabel": "Coverage (%)", "ylabel": "Precision (%)"})
    positions = [(point["coverage"], point["precision"]) for point in points]
    axes.plot(*np.transpose(positions), "o-", markersize=3, label="min_probability")
    for point, position in zip(points[4:], positions[4:], strict=True):
        axes.annotate(f" {point['min_probability']}", position, va="bottom")
    axes.margins(0.1)
    axes.legend(frameon=False)
    save_figure(figure, stem)


def _plot_scores(rows: Sequence[ReportRow], stem: Path) -> None:
    """Plot each row's seeds, mean, interval and published figure."""
    labels = list(dict.fromkeys(row["label"] for row in rows))
    height = min(0.6 + 0.3 * len(labels), _MAX_HEIGHT)
    figure, panels = _create_panels((row["task"] for row in rows), height, xlabel="F1")
    for row in rows:
        axes = panels[row["task"]]
        y = labels.index(row["label"])
        axes.hlines(y, row["ci_low"], row["ci_high"], alpha=0.25, linewidth=7, label="95% interval")
        axes.plot(row["f1"], [y] * row["runs"], "C0|", markersize=12, label="one seed")
        axes.plot(row["mean"], y, "C0o", label="mean")
        if row["paper"]:
            axes.plot(row["paper"], y, "C3D", fillstyle="none", label="published")
        axes.set(yticks=range(len(labels)), yticklabels=labels, ylim=(len(labels) - 0.5, -0.5))
        axes.label_outer()
    _save_with_legend(figure, stem)


def _read_curve(group: Group, column: str) -> list[tuple[float, ...]]:
    """Return each epoch's mean and range over the seeds, up to the first early stop."""
    histories: list[Any] = [
        np.genfromtxt(run.directory / "history.csv", delimiter=",", names=True, ndmin=1)
        for run in group.runs
    ]
    curves = [history[column] for history in histories if column in history.dtype.fields]
    return [
        (epoch, np.mean(values), min(values), max(values))
        for epoch, values in enumerate(zip(*curves, strict=False), 1)
    ]


def _plot_lines(lines: Lines, stem: Path, x_label: str, y_label: str) -> None:
    """Plot lines with bands."""
    figure, panels = _create_panels(
        (task for task, _ in lines), 2.6, xlabel=x_label, ylabel=y_label
    )
    colors: dict[str, str] = {}
    for (task, label), points in lines.items():
        axes = panels[task]
        color = colors.setdefault(label, f"C{len(colors)}")
        x, mean, low, high = np.transpose(sorted(points))
        style = "o-" if len(x) <= _MAX_MARKER_COUNT else "-"
        axes.plot(x, mean, style, color=color, label=label)
        axes.fill_between(x, low, high, facecolor=color, alpha=0.2)
    _save_with_legend(figure, stem)


def _create_panels(tasks: Iterable[str], height: float, **labels: str) -> tuple[Figure, Any]:
    """Return a figure, and its axes by task, side by side."""
    names: Any = list(dict.fromkeys(tasks))
    figure = Figure((3.8 * len(names), height))
    panels = figure.subplot_mosaic([names], subplot_kw=labels, gridspec_kw={"wspace": 0.3})
    for task, axes in panels.items():
        axes.set_title(task.upper())
        axes.grid(alpha=0.3)
    return figure, panels


def _save_with_legend(figure: Figure, stem: Path) -> None:
    """Add one legend to the right of all panels, with each label once, and save the figure."""
    handles = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.axes[-1].legend(handles.values(), handles, loc=(1.04, 0), frameon=False)
    save_figure(figure, stem)
