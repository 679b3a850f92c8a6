"""Figures of one run, and of the ranks' time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from ..document import number, shortened
from ..files import Floats
from ..stats import rank_sum
from ..variables import Variable
from .style import (
    BLUE, COLOURS, GREY, VERMILION, Scale, add_legend, draw_line, log_x, new_axes, whole_x,
)

STEPS = 16
MOST_NAMED_ISLANDS = 8
MOST_ISLANDS = 64
MOST_BARS = 32
MOST_VARIABLES = 10
MOST_POINTS = 300  # of each kind


def history(evaluations: pd.Series, values: pd.Series, end: int, title: str, label: str) -> Figure:
    """A step for each improvement, held to the end of the run."""
    axes = new_axes(title, "Evaluations", label)
    scale = Scale(values)
    y = scale(np.append(values, values.iloc[-1]))
    axes.step(np.append(evaluations, end), y, where="post", color=BLUE)
    axes.plot(evaluations.iloc[-1], y[-1], "o", color=BLUE)
    log_x(axes, max(1, min(evaluations.iloc[0], end / 100)), max(1, end))
    scale.apply(axes.yaxis)
    return axes.figure


def islands(trace: pd.DataFrame, column: str, leader: int, title: str, label: str) -> Figure:
    """A line for each island; among many, only the leader is named."""
    axes = new_axes(title, "Generation", label)
    numbers = trace["island"].unique()
    named = len(numbers) <= MOST_NAMED_ISLANDS
    # Not every nth, which could pick a single kind from islands that alternate.
    sample = np.random.default_rng(0).permutation(numbers)[:MOST_ISLANDS]
    trace = trace[trace["island"].isin([leader, *sample])]
    scale = Scale(trace[column])
    lines = {}
    for island, own in trace.groupby("island"):
        x, y = own["generation"].to_numpy(), scale(own[column])
        if named or island == leader:
            lines[f"island {island}"] = draw_line(axes, x, y, island if named else 0)
        else:
            lines["others"], = axes.plot(x, y, color=GREY, linewidth=0.5, alpha=0.6)
    whole_x(axes)
    scale.apply(axes.yaxis)
    if len(numbers) > 1:
        add_legend(axes, list(lines.values()), list(lines))
    return axes.figure


def share_over_time(times: pd.Series, hits: pd.Series, title: str, x: str, y: str) -> Figure:
    """Each step holds about as many records as the next, since later ones may be thinned."""
    axes = new_axes(title, x, y)
    starts = np.quantile(times, np.arange(STEPS) / STEPS, method="lower")
    edges = np.append(np.unique(starts), times.max() + 1)
    shares = np.histogram(times[hits], edges)[0] / np.histogram(times, edges)[0]
    axes.stairs(shares, edges, fill=True, color=BLUE, alpha=0.25)
    axes.stairs(shares, edges, color=BLUE, linewidth=1.3, baseline=None)
    axes.set_ylim(0, 1.05 * shares.max() or 1)
    whole_x(axes)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return axes.figure


def failed_points(x: Floats, failed: NDArray[np.bool_], variables: list[Variable]) -> Figure:
    """A strip for each variable, from its least value tried to its greatest."""
    random = np.random.default_rng(0)
    good, bad = (random.permutation(np.flatnonzero(f))[:MOST_POINTS] for f in (~failed, failed))
    free = np.flatnonzero(np.ptp(x, axis=0))
    shown = sorted(free, key=lambda i: -abs(rank_sum(x[good, i], x[bad, i]).a12 - 0.5))
    shown = shown[:MOST_VARIABLES]
    axes = new_axes("Where evaluations failed", "Least to greatest value tried", "",
                    max(2, 1 + 0.44 * len(shown)))
    for row, i in enumerate(shown):
        variable, values = variables[i], x[:, i]
        scaled = np.log(values) if variable.log else values
        place = (scaled - scaled.min()) / np.ptp(scaled)
        for points, offset, marker, colour in ((good, 0, ".", GREY), (bad, 0.25, "x", VERMILION)):
            y = row + offset + random.uniform(-0.07, 0.07, len(points))
            axes.plot(place[points], y, marker, color=colour, alpha=0.6, markersize=3.5)
        ends = variable.shown(np.array([values.min(), values.max()]))
        for at, side, end in zip((0, 1), ("left", "right"), ends):
            text = shortened(end, 20) if variable.words else number(end)
            axes.text(at, row - 0.17, text, ha=side, size=7)
    axes.set_yticks(np.arange(len(shown)) + 0.1, [shortened(variables[i].name, 20) for i in shown])
    axes.set(xticks=[], ylim=(len(shown) - 0.5, -0.5))
    axes.grid(False)
    return axes.figure


def rank_times(times: pd.DataFrame) -> Figure:
    """A bar for each rank; many ranks are averaged in groups of neighbours."""
    size = -(-len(times) // MOST_BARS)
    bars = times.groupby(np.arange(len(times)) // size).mean()
    names = [f"{first}–{min(first + size, len(times)) - 1}" if size > 1 else str(first)
             for first in bars.index * size]
    axes = new_axes("Where the ranks' time went", "Seconds", "Rank", 1.6 + 0.15 * len(bars))
    left = np.zeros(len(bars))
    handles = []
    for activity, colour, hatch in zip(bars, COLOURS, ("", "", "////", "....", "xxxx")):
        handles.append(axes.barh(names, bars[activity], left=left, color=colour, hatch=hatch,
                                 edgecolor="white", linewidth=0.4))
        left = left + bars[activity].to_numpy()
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.grid(False, axis="y")
    add_legend(axes, handles, list(bars))
    return axes.figure
