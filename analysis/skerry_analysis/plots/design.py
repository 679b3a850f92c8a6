"""Figures of a run's designs: each response against each variable, and against the goal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..design import Design, Rows
from ..document import number, shortened
from ..files import Floats
from ..responses import Limit
from ..sensitivity import spans_decades, usual_range
from ..variables import Variable
from .style import BLUE, GREY, INK, ORANGE, VERMILION, WIDTH, new_axes

MOST_ROWS = 10
MOST_COLUMNS = 6
MOST_POINTS = 800
MOST_WORDS = 8
PAD, GAP = 0.05, 0.04  # inside and outside a panel's frame, in its cell of 1 by 1
BEST = {"marker": "D", "linestyle": "", "color": ORANGE, "markeredgecolor": INK, "markersize": 5,
        "markeredgewidth": 0.7, "zorder": 4}
HUGE = 1e150  # Matplotlib overflows on some larger values
LEFT, BOTTOM, TOP = 0.85, 0.4, 0.3  # margins, in inches


@dataclass(frozen=True)
class Ruler:
    """Maps values into a cell, from 0 to 1."""

    low: float
    high: float
    log: bool

    def __call__(self, values: Floats | float) -> Floats:
        ends = np.array([self.low, self.high])
        clipped = np.clip(values, *ends)
        (low, high), shown = (np.log(ends), np.log(clipped)) if self.log else (ends, clipped)
        place = (shown - low) / (high - low) if low < high else shown * 0 + 0.5
        return np.asarray(GAP + PAD + place * (1 - 2 * (GAP + PAD)))

    def ticks(self, whole: bool = False) -> dict[float, str]:
        """Two or three round values, by their places."""
        values = MaxNLocator(3, steps=[1, 2, 5, 10], integer=whole).tick_values(self.low, self.high)
        if self.log and self.high >= 10 * self.low:
            powers = np.arange(math.floor(math.log10(self.low)), math.log10(self.high) + 1e-9)
            values = np.outer(10.0**powers, [1] if self.high >= 100 * self.low else [1, 3]).ravel()
        slack = 1e-9 * (self.high - self.low) * (not self.log)
        values = values[(self.low - slack <= values) & (values <= self.high + slack)]
        values = values[::math.ceil(len(values) / 3)] if len(values) > 1 else [self.low, self.high]
        digits = next((d for d in range(4, 12) if f"{values[0]:.{d}g}" != f"{values[1]:.{d}g}"), 4)
        return {float(self(value)): number(value, f".{digits}g") for value in values}


def trade_off(design: Design, k: int, goal: int) -> Figure:
    """The goal against one limit's response, framed round the designs that no other beats."""
    (c, limit), rows = design.limits[k], design.meeting_others(k)
    rows = rows[np.abs(design.y[rows][:, [c, goal]]).max(axis=1) < HUGE]
    x, y = design.y[rows, c], design.y[rows, goal]
    margins = limit.margin(x)
    front = np.flatnonzero(np.diff(np.maximum.accumulate(margins), prepend=-np.inf) > 0)
    axes = new_axes(f"The cost of {limit}", design.responses[c].label,
                    design.responses[goal].label, 2.7)
    axes.step(x[front], y[front], where="pre", color=INK, linewidth=1)
    axes.axvline(limit.bound, color=VERMILION, linewidth=0.9, linestyle="--")
    if design.feasible[0] and 0 in rows:
        axes.plot(design.y[0, c], design.y[0, goal], **BEST)
    shown = np.union1d(front, np.random.default_rng(0).permutation(len(rows))[:MOST_POINTS])
    for chosen, marker, colour in ((margins < 0, "X", GREY), (margins >= 0, "o", BLUE)):
        own = shown[chosen[shown]]
        axes.plot(x[own], y[own], marker, color=colour, alpha=0.7, markeredgewidth=0,
                  rasterized=True)
    near = front[np.abs(margins[front]) <= (limit.size or np.inf)]
    for axis, values in ((axes.xaxis, [*x[near], limit.bound]), (axes.yaxis, y[near])):
        if len(near) > 2:
            room = 0.1 * np.ptp(values) or 1
            axes.set(**{f"{axis.axis_name}lim": (min(values) - room, max(values) + room)})
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: number(value, ".6g")))
    return axes.figure


def scatter_matrix(design: Design, responses: Sequence[int], variables: Sequence[int]) -> Figure:
    """All panels share one Axes: one for each would take ten times as long to draw."""
    rows, columns = len(responses), len(variables)
    bottom = BOTTOM + 0.4 * any(_is_crowded(design.variables[i]) for i in variables)
    width = WIDTH * (2 if columns > 2 else 1)
    height = TOP + bottom + rows * (1.15 if rows > 2 else 1.7)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((LEFT / width, bottom / height, 1 - (LEFT + 0.2) / width,
                            1 - (TOP + bottom) / height), xlim=(0, columns), ylim=(0, rows))
    axes.set_axis_off()

    shown = _sample(design)
    x = np.array([_column(axes, at, design.variables[i], design.x[shown, i], rows)
                  for at, i in enumerate(variables)])
    y = np.array([_row(axes, rows - 1 - at, design, c, shown, columns)
                  for at, c in enumerate(responses)])
    x, y = np.broadcast_arrays(x[None], y[:, None])
    frames = [_box(column, row + GAP, row + 1 - GAP) for column, row in np.ndindex(columns, rows)]
    axes.add_collection(PolyCollection(frames, facecolors="none", edgecolors=GREY, linewidths=0.4))

    feasible = design.feasible[shown]
    size = 3.4 if len(shown) < 350 else 2.4
    for chosen, marker, colour, alpha, label in (
        (~feasible, "X", GREY, 0.65, "breaks a limit"),
        (feasible, "o", BLUE, 0.9 - 0.4 * feasible.mean(),
         "meets every limit" if design.limits else "a design"),
    ):
        if chosen.any():
            axes.plot(x[..., chosen].ravel(), y[..., chosen].ravel(), marker, color=colour,
                      markersize=size, markeredgewidth=0, alpha=alpha, rasterized=True, label=label)
    if design.has_best:
        axes.plot(x[..., 0].ravel(), y[..., 0].ravel(), **BEST,
                  label="best" if feasible[0] else "nearest")
    if any(design.responses[c].limits for c in responses):
        axes.plot([], [], "--", color=VERMILION, linewidth=0.9, label="limit")
    figure.legend(loc="upper right", ncol=4, handlelength=1.4, columnspacing=1, markerscale=1.3)
    return figure


def _sample(design: Design) -> Rows:
    """The best design first. Spread and feasible ones may be few among many, so they are kept."""
    order = np.random.default_rng(0).permutation(len(design.x))
    kinds = (design.spread[:MOST_POINTS // 2], order[design.feasible[order]][:MOST_POINTS // 8])
    rows = np.concatenate([[0], *kinds, order[:MOST_POINTS]])
    return np.array(list(dict.fromkeys(rows))[:MOST_POINTS])


def _box(column: int, low: float, high: float) -> list[tuple[float, float]]:
    left, right = column + GAP, column + 1 - GAP
    return [(left, low), (right, low), (right, high), (left, high)]


def _label(axes: Axes, text: str, at: tuple[float, float], offset: tuple[float, float],
           **style: object) -> None:
    style.setdefault("size", 7)
    axes.annotate(text, at, xytext=offset, textcoords="offset points", annotation_clip=False,
                  **style)


def _is_crowded(variable: Variable) -> bool:
    return len(variable.words) * max(map(len, variable.words.values()), default=0) > 18


def _column(axes: Axes, at: int, variable: Variable, values: Floats, rows: int) -> Floats:
    """Labels a variable's column, and gives its values' places."""
    upright = _is_crowded(variable)
    if variable.words:
        ruler = Ruler(-0.4, len(variable.words) - 0.6, False)
        values = values + np.append(0, np.random.default_rng(0).uniform(-0.2, 0.2, len(values) - 1))
        named = list(variable.words.items())[::math.ceil(len(variable.words) / MOST_WORDS)]
        ticks = {float(ruler(value)): shortened(word, 9) for value, word in named}
    else:
        ends = (variable.lower, variable.upper) if variable.lower < variable.upper else (
            values.min(), values.max())
        ruler = Ruler(*ends, variable.logarithmic)
        ticks = ruler.ticks(whole=variable.kind == "integer")
    for place, text in ticks.items():
        _label(axes, text, (at + place, GAP), (0, -3), ha="center", va="top", rotation=90 * upright)
    _label(axes, shortened(variable.name, 18), (at + 0.5, GAP), (0, -46 if upright else -16),
           ha="center", va="top", size=8.5, weight="bold")
    _grid(axes, [[(at + place, row + GAP), (at + place, row + 1 - GAP)]
                 for place in ticks for row in range(rows)])
    return at + ruler(values)


def _row(axes: Axes, at: int, design: Design, c: int, shown: Rows, columns: int) -> Floats:
    """Labels a response's row, draws its limits, and gives its values' places."""
    response, values = design.responses[c], design.y[shown, c]
    ruler = _response_ruler(design, c)
    ticks = ruler.ticks()
    for place, text in ticks.items():
        _label(axes, text, (GAP, at + place), (-3, 0), ha="right", va="center")
    name = "\n".join(shortened(part, 14) for part in (response.name, response.unit) if part)
    _label(axes, name, (0, at + 0.5), (-46, 0), ha="center", va="center", rotation=90, size=8.5,
           weight="bold")
    _grid(axes, [_box(column, at + place, 0)[:2] for place in ticks for column in range(columns)])
    for limit in response.limits:
        _limit(axes, at, limit, at + float(ruler(limit.bound)), columns)
    return at + ruler(values)


def _response_ruler(design: Design, c: int) -> Ruler:
    values = design.y[design.spread, c]
    if not np.isfinite(values).any():
        values = design.y[:, c]
    values = np.clip(values[np.isfinite(values)], -HUGE, HUGE)
    needed = [limit.bound for limit in design.responses[c].limits]
    needed += [design.y[0, c]] * bool(abs(design.y[0, c]) < HUGE)
    log = spans_decades(values) and min(needed, default=1) > 0
    needed += map(math.exp, usual_range(np.log(values))) if log else usual_range(values)
    return Ruler(min(needed), max(needed), log)


def _grid(axes: Axes, lines: list[list[tuple[float, float]]]) -> None:
    axes.add_collection(LineCollection(lines, colors="#e9e9e9", linewidths=0.5, zorder=0))


def _limit(axes: Axes, at: int, limit: Limit, level: float, columns: int) -> None:
    edge = {"≥": at + GAP, "≤": at + 1 - GAP, "=": level}[limit.relation]
    boxes = [_box(column, level, edge) for column in range(columns)]
    axes.add_collection(PolyCollection(boxes, facecolors=VERMILION, alpha=0.07, linewidths=0))
    axes.add_collection(LineCollection([box[:2] for box in boxes], colors=VERMILION, zorder=3,
                                       linewidths=0.9, linestyles="--"))
