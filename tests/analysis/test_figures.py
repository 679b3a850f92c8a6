"""Figures label their axes, keep their texts apart and inside, and show zeros."""

import itertools

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from skerry_analysis.plots import style
from skerry_analysis.report import build_pages


def drawn_texts(figure):
    """The text and box of everything that is written when the figure is drawn."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # settles the layout
    renderer, texts = canvas.get_renderer(), []
    renderer.draw_text = lambda *_, mtext=None, **__: texts.append(mtext)
    figure.draw(renderer)
    return [(text.get_text(), text.get_window_extent(renderer)) for text in texts if text]


@pytest.mark.parametrize("kind", ["crowd", "twins", "lone_run", "beam_grid", "model", "nasty"])
def test_no_text_overlaps_or_is_cut_off(kind, request):
    paths = request.getfixturevalue(kind)
    pages = build_pages(paths if isinstance(paths, list) else [paths])
    charts = [chart for page in pages for part in page.sections for chart in part.charts[:2]]
    assert len(charts) > 3
    for chart in charts:
        with matplotlib.rc_context(style.SETTINGS):
            figure = chart.draw()
            texts = drawn_texts(figure)
        axes = figure.axes[0]  # a grid of scatter plots writes its own labels
        assert (axes.get_xlabel() or not axes.axison) and len(texts) > 5, chart.name
        for (one, a), (other, b) in itertools.combinations(texts, 2):
            assert not a.overlaps(b), f"{chart.name}: {one} and {other}"
        for text, box in texts:
            assert figure.bbox.padded(1).count_contains(box.corners()) == 4, (chart.name, text)


def test_lines_differ_in_more_than_colour():
    axes = Figure().add_subplot()
    lines = [style.draw_line(axes, np.arange(9), np.arange(9), place) for place in range(21)]
    assert len({(line.get_color(), line.get_marker()) for line in lines}) == 21
    assert len({line.get_marker() for line in lines[:11]}) == 11


@pytest.mark.parametrize("floor, label", [(0, "0"), (1e-8, "≤10⁻⁸")])
def test_zero_has_its_own_tick_below_a_log_axis(floor, label):
    scale, axes = style.Scale([0, 1e-6, 100], floor), Figure().add_subplot()
    scale.apply(axes.yaxis)
    ticks = {text.get_text(): at for text, at in zip(axes.get_yticklabels(), axes.get_yticks())}
    zero, small, absent = scale([0, 1e-6, np.inf])
    assert axes.get_ylim()[0] < ticks[label] == zero < small == -6 and np.isnan(absent)


def test_solved_errors_share_one_place():
    assert style.Scale([0, 1e-20, 7e-9], 1e-8)([0, 1e-20, 7e-9]).tolist() == [-8] * 3


def test_negative_or_close_values_get_a_linear_axis():
    assert not style.Scale([-1, 1e6]).logarithmic
    assert not style.Scale([5885, 6000]).logarithmic
    assert not style.Scale([0, 0]).logarithmic
