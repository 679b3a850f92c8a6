"""Figures that compare methods. A method's place in the ranking gives it one look throughout."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .. import stats
from ..document import shortened
from ..progress import Progress
from ..study import Case, Study
from .style import (
    BLUE, GREY, INK, VERMILION, Scale, add_legend, colour_of, draw_line, log_x, new_axes,
)

MOST_LINES = 21
MOST_BANDS = 6
BANDS_IN_A_CROWD = 3


def shown_methods(study: Study) -> list[str]:
    return list(study.ranks.columns[:MOST_LINES])


def _start(end: float) -> float:
    """The evaluations at an axis's left end; the first few only sample the box."""
    return max(1, min(10, end / 100), end / 1000)


def convergence(progress: Progress, case: Case) -> Figure:
    study = progress.study
    methods = shown_methods(study)
    bands = {method: progress.band(case, method) for method in methods if method in case.rows}
    floor = study.tolerance if case.has_optimum else -math.inf
    # Among methods that end alike, the one that got there first leads.
    order = sorted(bands, key=lambda m: (max(bands[m].median[-1], floor),
                                         (bands[m].median > floor).sum()))
    banded = order if len(order) <= MOST_BANDS else order[:BANDS_IN_A_CROWD]

    end = max(band.evaluations[-1] for band in bands.values())
    start = _start(end) if case.has_optimum else max(1, end / 100)
    lines = [(bands[m], bands[m].median) for m in order]
    lines += [(bands[m], bands[m].low) for m in banded]
    visible = np.concatenate([loss[band.evaluations >= start] for band, loss in lines])
    scale = Scale(case.sign * visible, max(floor, 0))

    axes = new_axes(case.label, "Evaluations", f"Median {case.quantity}")
    handles = []
    for method in order:
        band, place = bands[method], methods.index(method)
        first = max(0, int(np.searchsorted(band.evaluations, start)) - 1)
        x = band.evaluations[first:]
        quartiles = np.array([band.low, band.median, band.high])
        low, median, high = scale(case.sign * quartiles[:, first:])
        if method in banded:
            axes.fill_between(x, low, high, color=colour_of(place), alpha=0.16, linewidth=0)
        handles.append(draw_line(axes, x, median, place))
    log_x(axes, start, end)
    scale.apply(axes.yaxis)
    names = [m if np.isfinite(bands[m].median[-1]) else f"{m} (no result)" for m in order]
    add_legend(axes, handles, names)
    return axes.figure


def runtimes(progress: Progress, cases: Sequence[Case], title: str) -> Figure:
    methods = shown_methods(progress.study)
    lines = progress.runtime_distribution(cases)
    order = sorted((m for m in methods if m in lines),
                   key=lambda m: (-lines[m][1][-1], lines[m][0][np.argmax(lines[m][1])]))
    axes = new_axes(title, "Evaluations", "Targets reached")
    handles = [draw_line(axes, *lines[m], methods.index(m)) for m in order]
    end = max(lines[m][0][-1] for m in order)
    log_x(axes, _start(end), end)
    axes.set_ylim(-0.01, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    add_legend(axes, handles, order)
    return axes.figure


def critical_difference(ranks: pd.Series, difference: float, methods: int) -> Figure:
    """Demšar's diagram, with a row for each method so that any number of names fits."""
    axes = new_axes("Friedman ranks", "Mean rank (1 is best)", "", 1.2 + 0.17 * len(ranks))
    rows = np.arange(len(ranks))
    axes.plot(ranks, rows, "o", color=BLUE, markersize=4.5, zorder=3)
    groups = stats.cliques(list(ranks), difference)
    step = methods / 45
    for place, (first, last) in enumerate(groups):
        x = methods + step * (2 + place)
        axes.plot([x, x], [first - 0.2, last + 0.2], color=INK, linewidth=2)
    leader = ranks.iloc[0]
    axes.axvspan(leader, min(leader + difference, methods), color=BLUE, alpha=0.1, linewidth=0)
    axes.plot([leader, min(leader + difference, methods)], [-1, -1], "|-", color=BLUE)
    axes.text(leader, -1.4, f"critical difference {difference:.2f}", color=BLUE, size=8)
    axes.set_yticks(rows, [shortened(name, 30) for name in ranks.index])
    ticks = MaxNLocator(8, integer=True).tick_values(1, methods)
    axes.set_xticks([1, *(tick for tick in ticks if 1 + methods / 12 < tick <= methods)])
    axes.set(xlim=(1 - step * 2, methods + step * (3 + len(groups))), ylim=(len(ranks) - 0.4, -2.4))
    axes.spines["bottom"].set_bounds(1, methods)
    return axes.figure


def centre(effects: pd.DataFrame, title: str, tolerance: float) -> Figure:
    """One function's median errors, centred and shifted."""
    effects = effects.sort_values("shifted", kind="stable").head(MOST_LINES)
    axes = new_axes(title, "Median error", "", 1.2 + 0.17 * len(effects))
    scale = Scale(effects[["centred", "shifted"]], tolerance)
    rows = np.arange(len(effects))
    centred, shifted = scale(effects["centred"]), scale(effects["shifted"])
    axes.hlines(rows, centred, shifted, np.where(effects["depends"], VERMILION, GREY))
    axes.plot(centred, rows, "o", color=INK, markerfacecolor="white", markersize=6, label="centred")
    axes.plot(shifted, rows, "o", color=INK, label="shifted")
    names = [shortened(m, 28) + " †" * d for m, d in zip(effects["method"], effects["depends"])]
    axes.set_yticks(rows, names)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    scale.apply(axes.xaxis)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncol=2, borderpad=0, handlelength=1)
    return axes.figure
