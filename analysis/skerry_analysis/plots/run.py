"""Figures of one run, and of the ranks' time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .style import (
    BLUE, COLOURS, GREY, VERMILION, Scale, add_legend, line_style, log_x, new_axes, whole_x,
)

MOST_NAMED_ISLANDS = 8
MOST_ISLANDS = 64
MOST_BARS = 32


def history(evaluations: pd.Series, values: pd.Series, end: int, title: str, label: str) -> Figure:
    """A step for each improvement, held to the end of the run."""
    axes = new_axes(title, "Evaluations", label)
    scale = Scale(values)
    y = scale(np.append(values, values.iloc[-1]))
    axes.step(np.append(evaluations, end), y, where="post", color=BLUE)
    axes.plot(evaluations.iloc[-1], y[-1], "o", color=BLUE)
    log_x(axes, max(1, evaluations.iloc[0]), max(1, end))
    scale.apply(axes.yaxis)
    return axes.figure


def islands(trace: pd.DataFrame, column: str, leader: int, title: str, label: str) -> Figure:
    """A line for each island; among many, only the leader is named."""
    axes = new_axes(title, "Generation", label)
    numbers = trace["island"].unique()
    named = len(numbers) <= MOST_NAMED_ISLANDS
    trace = trace[trace["island"].isin([leader, *numbers[::1 + len(numbers) // MOST_ISLANDS]])]
    scale = Scale(trace[column])
    lines = {}
    for island, own in trace.groupby("island"):
        x, y = own["generation"].to_numpy(), scale(own[column])
        if named or island == leader:
            style = line_style(island if named else 0)
            style["markevery"] = slice(island * len(x) // 50 % len(x), None, 1 + len(x) // 6)
            lines[f"island {island}"], = axes.plot(x, y, **style)
        else:
            lines["others"], = axes.plot(x, y, color=GREY, linewidth=0.5, alpha=0.6)
    whole_x(axes)
    scale.apply(axes.yaxis)
    if len(numbers) > 1:
        add_legend(axes, list(lines.values()), list(lines))
    return axes.figure


def migrations(rows: pd.DataFrame) -> Figure:
    axes = new_axes("When migrants helped", "Generation", "Recorded arrivals")
    generation, helped = rows["generation"], rows["improved"] == 1
    bins = np.histogram_bin_edges(generation, min(25, generation.nunique()))
    *_, bars = axes.hist([generation[helped], generation[~helped]], bins, stacked=True,
                         color=[BLUE, "#d5d5d5"], rwidth=0.85)
    whole_x(axes)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    add_legend(axes, [bar[0] for bar in bars], ["helped", "did not"])
    return axes.figure


def failures(log: pd.DataFrame) -> Figure:
    axes = new_axes("When evaluations failed", "Evaluation on its island", "Share that failed")
    bins = np.histogram_bin_edges(log["number"], min(25, log["number"].nunique()))
    calls = np.histogram(log["number"], bins)[0]
    failed = np.histogram(log["number"][log["status"] != "ok"], bins)[0]
    axes.stairs(failed / np.maximum(calls, 1), bins, fill=True, color=VERMILION)
    whole_x(axes)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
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
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.grid(False, axis="y")
    add_legend(axes, handles, list(bars))
    return axes.figure
