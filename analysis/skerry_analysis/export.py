"""Writes a report's tables and figures as files of their own."""

import re
from collections.abc import Sequence
from pathlib import Path

from .document import Page
from .plots.style import render
from .tables import WRITERS, records_to_csv

FIGURE_FORMATS = ("svg", "pdf", "png")


def export(pages: Sequence[Page], folder: Path, formats: Sequence[str]) -> None:
    sections = [section for page in pages for section in page.sections]
    tables = [table for section in sections for table in section.tables]
    for table, stem in zip(tables, file_stems([table.name for table in tables])):
        for kind in WRITERS.keys() & formats:
            (folder / f"{stem}.{kind}").write_bytes(WRITERS[kind](table).encode(errors="replace"))

    records = [item for page in pages for item in page.records.items() if "csv" in formats]
    for (_, read), stem in zip(records, file_stems([name for name, _ in records])):
        (folder / f"{stem}.csv").write_bytes(records_to_csv(read()).encode(errors="replace"))

    kinds = [kind for kind in FIGURE_FORMATS if kind in formats]
    charts = [chart for section in sections for chart in section.charts if kinds]
    for chart, stem in zip(charts, file_stems([chart.name for chart in charts])):
        for kind, image in zip(kinds, render(chart, kinds)):
            (folder / f"{stem}.{kind}").write_bytes(image)


def file_stems(names: Sequence[str]) -> list[str]:
    """Distinct names of letters, digits and hyphens, which no path or LaTeX command misreads."""
    stems: dict[str, None] = {}
    for name in names:
        words = re.findall(r"[a-z0-9]+", name.lower().replace("d = ", "d"))
        stem = base = "-".join(words)[:80] or "unnamed"
        copy = 1
        while stem in stems:
            copy += 1
            stem = f"{base}-{copy}"
        stems[stem] = None
    return list(stems)
