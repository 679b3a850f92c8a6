"""The results of `skerry run`, as tidy data frames."""

import bisect
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from . import format_1, responses
from .document import distinct
from .files import RESULTS, Floats, InputError, attributes, opened, read_table
from .responses import Response
from .variables import Variable, from_tables

BLOCK_ROWS = 1 << 19
FLAT_COLUMNS = ("x", "constraints", "responses")
RUN_COLUMNS = (
    "run problem dimension instance shifted maximize constraints optimum algorithm parameters "
    "migration islands population interval seed stopped best error feasible violation "
    "evaluations failed generations seconds x_offset"
).split()


@dataclass(frozen=True)
class Source:
    """One file. Its runs are numbered from `first_run`, so that numbers are unique over files."""

    path: Path
    version: str
    format_version: int
    toml: str
    settings: dict[str, Any]
    planned_runs: int
    first_run: int

    def opened(self) -> AbstractContextManager[h5py.File]:
        """Its seal was checked when it was loaded."""
        return opened(self.path, check_seal=False)


@dataclass(frozen=True)
class History:
    """A run's best point so far, at each improvement."""

    run: int
    evaluations: Floats
    best: Floats
    violation: Floats


class Results:
    """One or more results files. `runs` is read at once and the other tables when first used."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.sources: list[Source] = []
        frames = []
        first_run = 0
        for path in paths:
            with opened(path) as file:
                root = attributes(file)
                if root["format"] != RESULTS:
                    raise InputError(f"{path}: a model file; load it on its own")
                runs = read_table(file["runs"])
                runs["responses"] = runs.get("responses", 0)
                runs = runs[RUN_COLUMNS + [name for name in runs if name not in RUN_COLUMNS]]
                toml = root["study"]
                source = Source(
                    path, root["skerry_version"], int(root["format_version"]), toml,
                    tomllib.loads(toml), int(root["planned_runs"]), first_run,
                )
            frames.append(runs.assign(run=runs["run"] + first_run, file=len(self.sources)))
            self.sources.append(source)
            first_run += int(runs["run"].max()) + 1 if len(runs) else 0
        self.runs: pd.DataFrame = pd.concat(frames, ignore_index=True)

    @cached_property
    def trace(self) -> pd.DataFrame:
        """Each island's best, mean and diversity by generation."""
        return self.table("trace")

    @cached_property
    def improvements(self) -> pd.DataFrame:
        """Each run's best so far, by evaluations."""
        return self.table("improvements")

    @cached_property
    def migrations(self) -> pd.DataFrame:
        """The best migrant that an island received in each recorded exchange."""
        return self.table("migrations")

    @cached_property
    def evaluations(self) -> pd.DataFrame:
        """Every logged call of a costly objective."""
        return self.table("evaluations")

    @cached_property
    def responses(self) -> pd.DataFrame:
        """Each run's named responses: their goals, their limits and the best point's values."""
        return self.table("responses")[responses.COLUMNS]

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """The seconds that each MPI rank spent on each activity."""
        frames = []
        for number, source in enumerate(self.sources):
            with source.opened() as file:
                frames.append(read_table(file["ranks"]).assign(file=number))
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def solutions(self) -> pd.DataFrame:
        """A row for each variable, counted from 1, of each run's best point."""
        frames = []
        for number, source in enumerate(self.sources):
            runs = self.runs[self.runs["file"] == number]
            each = runs[["run", "x_offset"]].loc[runs.index.repeat(runs["dimension"])]
            variable = each.groupby("run").cumcount()
            with source.opened() as file:
                x = file["solutions/x"][:][(each["x_offset"] + variable).to_numpy()]
            frames.append(pd.DataFrame({"run": each["run"], "variable": variable + 1, "x": x}))
        return pd.concat(frames, ignore_index=True)

    def row(self, run: int) -> pd.Series:
        rows = self.runs[self.runs["run"] == run]
        if rows.empty:
            span = f"{self.runs['run'].min()} to {self.runs['run'].max()}"
            raise InputError(f"there is no run {run}; the runs are numbered {span}")
        return rows.iloc[0]

    def best_point(self, run: int) -> tuple[Floats, Floats]:
        """The variables and the constraint values."""
        row = self.row(run)
        earlier = self.runs[(self.runs["file"] == row["file"]) & (self.runs["run"] < run)]
        start = int(earlier["constraints"].sum())
        with self.sources[row["file"]].opened() as file:
            x = file["solutions/x"][row["x_offset"]:row["x_offset"] + row["dimension"]]
            return x, file["solutions/constraints"][start:start + row["constraints"]]

    def variables(self, run: int) -> list[Variable]:
        row = self.row(run)
        source = self.sources[row["file"]]
        # A run of skerry 0.1.1 has no rows, even after a later one has merged or resumed its file.
        if source.format_version > 1 and len(variables := self.table("variables", run)):
            return from_tables(variables, self.table("choices", run), row["dimension"])
        return format_1.variables(source.settings, row["dimension"])

    def responses_of(self, run: int) -> list[Response]:
        """Those that have no names are the objective and the numbered constraints."""
        row = self.row(run)
        settings = self.sources[row["file"]].settings
        if row["responses"]:
            return responses.named(self.table("responses", run), settings)
        return responses.numbered(row, settings)

    def best_responses(self, run: int) -> Floats:
        if self.row(run)["responses"]:
            return np.asarray(self.table("responses", run)["value"], float)
        return np.append(self.row(run)["best"], self.best_point(run)[1])

    def logged_points(self, run: int) -> tuple[Floats, Floats]:
        """The variables and the constraint values, for each of the run's rows of `evaluations`."""
        return self._logged(run, "x", "dimension"), self._logged(run, "constraints", "constraints")

    def logged_responses(self, run: int) -> Floats:
        """A column for each of `responses_of(run)`."""
        if self.row(run)["responses"]:
            return self._logged(run, "responses", "responses")
        return np.column_stack([self.table("evaluations", run)["value"],
                                self._logged(run, "constraints", "constraints")])

    def _logged(self, run: int, name: str, width: str) -> Floats:
        """A flat column of /evaluations, with as many numbers a row as /runs has under `width`."""
        row = self.row(run)
        source = self.sources[row["file"]]
        with source.opened() as file:
            log = file["evaluations"]
            rows = _rows_of(log, run - source.first_run)
            earlier = pd.Series(log["run"][:rows.start] + source.first_run).value_counts()
            counts = earlier.reindex(self.runs["run"], fill_value=0).to_numpy()
            start, count = int(counts @ self.runs[width]), rows.stop - rows.start
            return np.reshape(log[name][start:start + count * row[width]], (count, row[width]))

    def log(self, run: int) -> pd.DataFrame:
        """The run's `evaluations`, after a column for each variable and each named response.

        Without named responses, the constraints have columns. A column of ours that has the name
        of a variable or a response gets the prefix skerry_.
        """
        x, constraints = self.logged_points(run)
        theirs = {each.name: each.shown(values) for each, values in zip(self.variables(run), x.T)}
        ours = self.table("evaluations", run)
        if self.row(run)["responses"]:
            names = [response.name for response in self.responses_of(run)]
            theirs |= dict(zip(names, self.logged_responses(run).T))
        else:
            limits = {f"constraint {c}": values for c, values in enumerate(constraints.T, 1)}
            ours = pd.concat([pd.DataFrame(limits), ours], axis=1)
        ours = ours.rename(columns=lambda name: distinct(name, theirs))
        return pd.concat([pd.DataFrame(theirs), ours], axis=1)

    def with_responses(self, runs: pd.DataFrame) -> pd.DataFrame:
        """Rows of `runs`, and then a column for each named response, at the run's best point."""
        values = self.responses.pivot(index="run", columns="name", values="value")
        values = values[self.responses["name"].unique()].reindex(runs["run"]).set_axis(runs.index)
        return pd.concat([runs.rename(columns=lambda name: distinct(name, values)), values], axis=1)

    def table(self, name: str, run: int | None = None) -> pd.DataFrame:
        """A table such as "trace". Given a run, only its rows are read."""
        sources = self.sources if run is None else [self.sources[self.row(run)["file"]]]
        frames = []
        for source in sources:
            with source.opened() as file:
                if name == "responses" and name not in file:
                    frames.append(pd.DataFrame(columns=responses.COLUMNS))
                    continue
                rows = slice(None) if run is None else _rows_of(file[name], run - source.first_run)
                frame = read_table(file[name], rows, without=FLAT_COLUMNS)
                frame.insert(0, "run", frame.pop("run") + source.first_run)
            if name == "evaluations" and source.format_version == 1:
                frame["cause"] = format_1.causes(frame)
            frames.append(frame)
        return pd.concat([each for each in frames if len(each)] or frames, ignore_index=True)

    def histories(self) -> Iterator[History]:
        """The improvements of one run after another, in bounded memory."""
        for source in self.sources:
            with source.opened() as file:
                group = file["improvements"]
                start, total = 0, len(group["run"])
                while start < total:
                    last_run = group["run"][min(start + BLOCK_ROWS, total) - 1]
                    rows = slice(start, bisect.bisect_right(group["run"], last_run, lo=start + 1))
                    runs = group["run"][rows] + source.first_run
                    columns = [group[key][rows] for key in ("evaluations", "best", "violation")]
                    edges = [0, *(np.flatnonzero(np.diff(runs)) + 1), len(runs)]
                    for a, b in zip(edges, edges[1:]):
                        yield History(int(runs[a]), *(column[a:b] for column in columns))
                    start = rows.stop


def _rows_of(table: h5py.Group, run: int) -> slice:
    return slice(bisect.bisect_left(table["run"], run), bisect.bisect_right(table["run"], run))
