"""Figures of a fitted model."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..document import shortened
from .style import BLUE, DASHES, GREEN, GREY, INK, VERMILION, Scale, new_axes, whole_x

MOST_VECTOR_POINTS = 2000  # more are drawn as an image, so that every row is shown at a fixed size
MOST_INPUTS = 20
BAND_STEPS = 500


def agreement(rows: pd.DataFrame, title: str, target: str) -> Figure:
    axes = new_axes(title, f"Measured {target}", f"Predicted {target}", 3.6)
    _dots(axes, rows["measured"], rows["predicted"])
    ends = [np.nanmin(rows[["measured", "predicted"]]), np.nanmax(rows[["measured", "predicted"]])]
    axes.plot(ends, ends, color=INK, linewidth=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return axes.figure


def residuals(rows: pd.DataFrame, title: str) -> Figure:
    axes = new_axes(title, "Row", "Measured − predicted", 3.6)
    rows = rows.sort_values("row")
    band = rows.groupby(np.arange(len(rows)) * BAND_STEPS // len(rows)).mean(numeric_only=True)
    axes.fill_between(band["row"], band["lower"] - band["predicted"],
                      band["upper"] - band["predicted"], color=GREY, alpha=0.3, linewidth=0)
    _dots(axes, rows["row"], rows["measured"] - rows["predicted"])
    axes.axhline(0, color=INK, linewidth=0.8)
    whole_x(axes)
    return axes.figure


def course(rows: pd.DataFrame, title: str, target: str, time_column: str) -> Figure:
    """The rows are in time order. Without a time column they are drawn against their numbers."""
    axes = new_axes(title, time_column or "Row", target, 3.6)
    rows = rows.assign(x=rows["time" if time_column else "row"]).dropna(subset="x")
    # An empty row in each long pause keeps the lines from crossing it.
    steps = rows["x"].diff()
    resumes = steps > max(5 * steps.median(), steps.sum() / 100)
    rows = pd.concat([rows.loc[resumes, ["x"]], rows]).sort_index(kind="stable")
    dense = len(rows) > MOST_VECTOR_POINTS
    axes.fill_between(rows["x"], rows["lower"], rows["upper"], color=GREY, alpha=0.3, linewidth=0,
                      rasterized=dense)
    axes.plot(rows["x"], rows["predicted"], color=VERMILION, linewidth=0.7, label="predicted",
              rasterized=dense)
    if "adapted" in rows and rows["adapted"].notna().any():
        axes.plot(rows["x"], rows["adapted"], color=GREEN, linewidth=0.7, linestyle=DASHES[1],
                  label="adapted", rasterized=dense)
    _dots(axes, rows["x"], rows["measured"])
    axes.lines[-1].set_label("measured")
    if pd.api.types.is_datetime64_any_dtype(rows["x"]):
        locator = AutoDateLocator(minticks=3, maxticks=8)
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncol=3, borderpad=0, handlelength=1.4)
    return axes.figure


def effect(points: pd.DataFrame, target: str, limits: tuple[float, float]) -> Figure:
    """One input's curve, or a point for each of its words. All inputs share the `limits`."""
    name = points["input"].iloc[0]
    is_words = bool(points["label"].iloc[0])
    across = "day of the year" if name == "season" and not is_words else name
    axes = new_axes(f"Effect of {name}", across, f"Mean predicted {target}", 2.8)
    if is_words:
        axes.plot(points["value"], points["predicted"], "o", color=BLUE)
        axes.set_xticks(points["value"], [shortened(label, 16) for label in points["label"]],
                        rotation=90 if points["label"].str.len().sum() > 50 else 0)
        axes.margins(x=0.1)
    else:
        axes.plot(points["value"], points["predicted"], marker="o", markersize=2.5, color=BLUE)
    axes.update_datalim([(points["value"].iloc[0], limit) for limit in limits])
    axes.autoscale_view()
    return axes.figure


def _dots(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    faint = float(np.clip(20 / np.sqrt(len(x)), 0.15, 0.9))
    axes.plot(x, y, "o", color=BLUE, alpha=faint, markersize=2 + 2 * faint,
              markeredgewidth=0, rasterized=len(x) > MOST_VECTOR_POINTS)


def errors(rmse: pd.DataFrame, target: str) -> Figure:
    """`rmse` has a row for each predictor, and a column for each part that it was scored on."""
    axes = new_axes("Errors beside the baselines", f"RMSE of {target}", "", 1.3 + 0.24 * len(rmse))
    height = 0.8 / len(rmse.columns)
    for place, (part, colour, hatch) in enumerate(zip(rmse, (BLUE, VERMILION), ("", "////"))):
        rows = np.arange(len(rmse)) - 0.4 + (place + 0.5) * height
        axes.barh(rows, rmse[part], height, color=colour, hatch=hatch, edgecolor="white",
                  linewidth=0, label=part)
    _name_rows(axes, rmse.index)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncol=2, borderpad=0, handlelength=1.4)
    return axes.figure


def importance(shares: pd.DataFrame) -> Figure:
    shares = shares.head(MOST_INPUTS)
    axes = new_axes("Input importance", "Share", "", 1 + 0.19 * len(shares))
    axes.barh(np.arange(len(shares)), shares["share"], 0.7, color=BLUE)
    _name_rows(axes, shares["input"])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return axes.figure


def _name_rows(axes: Axes, names: pd.Series) -> None:
    axes.set_yticks(np.arange(len(names)), [shortened(name, 28) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.grid(False, axis="y")


def tuning(rows: pd.DataFrame, candidate: str) -> Figure:
    axes = new_axes(f"Tuning {candidate}", "Evaluations", "Best fitness", 2.6)
    scale = Scale(rows["best"])
    axes.plot(rows["evaluations"], scale(rows["best"]), drawstyle="steps-post", marker="o",
              markevery=[-1], color=BLUE)
    whole_x(axes)
    scale.apply(axes.yaxis)
    return axes.figure
