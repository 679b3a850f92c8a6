"""The look that all figures share."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from ..document import Chart, number, shortened
from ..files import Floats

WIDTH = 4.6  # inches
# Okabe and Ito's palette, without its pale yellow. Dashes and markers carry the same information.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK = COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#222222",
)
GREY = "#999999"
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)))
MARKERS = "os^Dv<P>Xp*"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

SETTINGS: Any = {
    "font.size": 8.5, "axes.titlesize": 9.5, "axes.titleweight": "bold",
    "axes.titlelocation": "left", "legend.fontsize": 8, "legend.frameon": False,
    "legend.labelspacing": 0.3, "legend.handlelength": 2.4, "legend.handletextpad": 0.5,
    "axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.6,
    "axes.grid": True, "axes.axisbelow": True, "grid.color": "#e9e9e9", "grid.linewidth": 0.5,
    "xtick.major.width": 0.6, "ytick.major.width": 0.6, "lines.linewidth": 1.3,
    "lines.markersize": 4, "axes.formatter.useoffset": False,
    "text.parse_math": False, "text.usetex": False,  # a $ in a name is a dollar sign
    "svg.fonttype": "none", "svg.hashsalt": "skerry", "pdf.fonttype": 42,
}
DPI = {"svg": 150, "pdf": 300, "png": 300}  # in the first two, only of dense scatter plots
UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {},
}


def render(chart: Chart, formats: Sequence[str]) -> list[bytes]:
    """The same chart gives the same bytes."""
    images = []
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        if list(formats) == ["svg"]:  # its viewer draws the text, with fonts of its own
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = chart.draw()
        for kind in formats:
            out = io.BytesIO()
            figure.savefig(out, format=kind, metadata=UNDATED[kind], dpi=DPI[kind])
            images.append(out.getvalue())
    return images


def new_axes(title: str, x: str, y: str, height: float = 3.2) -> Axes:
    axes = Figure(figsize=(WIDTH, height), layout="constrained").add_subplot()
    axes.set(xlabel=shortened(x, 56), ylabel=shortened(y, 42))
    axes.figure.suptitle(shortened(title, 50), x=0.01, ha="left", weight="bold", size=9.5)
    return axes


def draw_line(axes: Axes, x: Floats, y: Floats, place: int) -> Any:
    """Markers are staggered, and one ends the line, so that close lines can be told apart."""
    points = np.flatnonzero(np.isfinite(y))
    step = max(1, len(points) // 3)
    return axes.plot(
        x, y, color=colour_of(place), linestyle=DASHES[place // len(COLOURS) % len(DASHES)],
        marker=MARKERS[place % len(MARKERS)], markeredgewidth=0, zorder=3 - place / 1000,
        markevery=[*points[int(step * (0.2 + place * 0.618) % step)::step], *points[-1:]],
    )[0]


def colour_of(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def add_legend(axes: Axes, lines: Sequence[Any], names: Sequence[str]) -> None:
    """Beside the plot if the names are short, and otherwise below it."""
    figure = axes.figure
    names = [shortened(name, 60) for name in names]
    longest = max(map(len, names))
    if longest <= 14:
        axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1.02, 1), borderpad=0)
        figure.set_figheight(max(figure.get_figheight(), 0.7 + 0.155 * len(names)))
        return
    columns = 2 if longest <= 26 else 1
    room = 0.146 * math.ceil(len(names) / columns) + 0.1
    figure.set_figheight(figure.get_figheight() - 0.3 + room)
    share = room / figure.get_figheight()
    figure.get_layout_engine().set(rect=(0, share, 1, 1 - share))
    figure.legend(lines, names, loc="lower center", ncol=columns, borderpad=0)


def power_of_ten(exponent: float) -> str:
    if exponent in (0, 1, 2):
        return str(10 ** int(exponent))
    return "10" + str(int(exponent)).translate(SUPERSCRIPTS)


def log_x(axes: Axes, start: float, end: float) -> None:
    axes.set(xscale="log", xlim=(min(start, end / 10), end * 1.08))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: power_of_ten(round(math.log10(x)))))
    axes.xaxis.set_minor_locator(NullLocator())  # minor ticks would be a third of the drawing time


def whole_x(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: number(x, ",.0f")))


class Scale:
    """A value axis: logarithmic if the values are not negative, and span 30 times or reach `floor`.

    A logarithmic one puts zeros, and values up to `floor`, on a labelled shelf below the rest.
    Calling it gives a value's position; one that is not finite has none.
    """

    def __init__(self, values: ArrayLike, floor: float = 0.0) -> None:
        shown = np.ravel(np.asarray(values, dtype=float))
        shown = shown[np.isfinite(shown)]
        above = shown[shown > floor]
        self.floor = floor
        self.has_shelf = len(above) < len(shown)
        on_floor = floor > 0 and self.has_shelf  # differences below the floor must not show
        self.logarithmic = bool(shown.min(initial=0) >= 0 and (
            on_floor or len(above) and above.max() / 30 > above.min()
        ))
        if self.logarithmic:
            self.low = math.floor(math.log10(floor if on_floor else above.min()))
            self.high = max(self.low + 1, math.ceil(math.log10(above.max(initial=floor))))
            self.shelf = self.low - 0.07 * (self.high - self.low) if floor == 0 else self.low

    def __call__(self, values: ArrayLike) -> Floats:
        # Matplotlib overflows on values near the largest double, which serve some as penalties.
        shown = np.where(np.isfinite(values), np.clip(values, -1e300, 1e300), np.nan)
        if not self.logarithmic:
            return shown
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(shown <= self.floor, self.shelf, np.log10(shown))

    def apply(self, axis: Any) -> None:
        if not self.logarithmic:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
            return
        span = self.high - self.low
        locator = MaxNLocator(7, integer=True, steps=[1, 2, 4, 5, 10])
        steps = locator.tick_values(self.low, self.high)
        lowest = self.shelf + 0.12 * span if self.has_shelf else self.low
        ticks = {tick: power_of_ten(tick) for tick in steps if lowest <= tick <= self.high}
        vertical = axis.axis_name == "y"
        if self.has_shelf:
            ticks[self.shelf] = "≤" + _short(self.floor) if self.floor > 0 else "0"
            rule = axis.axes.axhline if vertical else axis.axes.axvline
            rule(self.shelf, color=GREY, linewidth=0.6, linestyle=":")
        axis.set_ticks(list(ticks), list(ticks.values()))
        limits = (self.shelf if self.has_shelf else self.low) - span / 30, self.high + span / 50
        axis.axes.set(**{"ylim" if vertical else "xlim": limits})


def _short(value: float) -> str:
    exponent = math.log10(value)
    return power_of_ten(exponent) if exponent.is_integer() else number(value, ".2g")
