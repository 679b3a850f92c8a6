"""Decides what a report on some files holds, and writes it as one HTML page."""

import base64
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import jinja2

from .document import Chart, Page
from .files import MODEL, InputError, format_of, root_attributes
from .model import Model
from .pages.job import settings_section, time_section
from .pages.model import model_page
from .pages.run import run_page
from .pages.study import study_page
from .plots.style import render
from .results import Results
from .study import Study

GENERATOR = '<meta name="generator" content="skerry_analysis">'
MOST_CHARTS = 24  # in one section
MOST_CELLS = 60_000  # in one table
HALF_LINE = 58  # the letters of a table that fit beside a figure


def build_pages(
    paths: Sequence[Path], reference: str | None = None, tolerance: float | None = None,
    run: int | None = None,
) -> list[Page]:
    models = [path for path in paths if format_of(path) == MODEL]
    results = [path for path in paths if path not in models]
    groups = _group(results) if run is None else [results]
    pages = [page for group in groups if group
             for page in _results_pages(Results(group), reference, tolerance, run)]
    return pages + [model_page(Model(path)) for path in models]


def _group(paths: list[Path]) -> list[list[Path]]:
    """Files of one run each make a study together, but beside a study each is a part of its own."""
    lone = [path for path in paths if root_attributes(path).get("study_runs") == 1]
    studies = [path for path in paths if path not in lone]
    return [studies, *([path] for path in lone)] if studies else [lone]


def _results_pages(
    results: Results, reference: str | None, tolerance: float | None, run: int | None
) -> list[Page]:
    runs = results.runs
    if runs.empty:
        raise InputError(f"{results.sources[0].path}: it holds no run yet; --resume continues it")
    if run is not None:
        pages = [run_page(results, run)]
    elif len(runs) == 1 or (runs["stopped"] == "unfinished").all():
        pages = [run_page(results, int(runs["run"][runs["evaluations"].idxmax()]))]
    elif not any(each.asked for each in results.responses_of(runs["run"].iloc[0])):
        pages = [run_page(results, int(runs["run"].iloc[0]))]
        pages[0].cautions.append(f"With no goal and no limit, the {len(runs):,} runs cannot be "
                                 "ranked. This is the first; --run describes another.")
    else:
        study = Study(results, reference, tolerance)
        pages = [study_page(study)]
        if len(study.cases) == 1:
            pages.append(run_page(results, int(study.runs["run"][study.loss.argmin()])))
            pages[-1].subject = f"The best run · {pages[-1].subject}"
    pages[-1].sections += [*time_section(results), settings_section(results)]
    return pages


def to_html(pages: Sequence[Page]) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["image"] = _data_url
    template, css = ((files(__package__) / f"report.{kind}").read_text("utf-8")
                     for kind in ("html", "css"))
    return environment.from_string(template).render(
        pages=pages, css=css, generator=GENERATOR, most_charts=MOST_CHARTS, most_cells=MOST_CELLS,
        half_line=HALF_LINE,
    )


def _data_url(chart: Chart) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(*render(chart, ["svg"])).decode()
