"""The sections about the job that made the files."""

from collections.abc import Iterator
from functools import partial

from ..document import Chart, Section, plural
from ..plots import run as plots
from ..results import Results


def time_section(results: Results) -> Iterator[Section]:
    section = Section("Time")
    for file, ranks in results.ranks.groupby("file"):
        times = ranks[["algorithm", "evaluating", "exchanging", "waiting", "writing"]]
        total = times.sum()
        if total.sum() > 0:
            name = results.sources[file].path.name
            shares = ", ".join(f"{key} {value / total.sum():.0%}" for key, value in total.items())
            caption = f"{name}, on {plural(len(times), 'rank')}: {shares}."
            section.charts.append(Chart(f"time-{name}", caption, partial(plots.rank_times, times)))
    if section.charts:
        yield section


def settings_section(results: Results) -> Section:
    return Section("Settings", listings={
        f"{source.path}, written by skerry {source.version}": source.toml
        for source in results.sources
    })
