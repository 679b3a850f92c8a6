"""Writes the runs' improvements in IOHprofiler's format, which IOHanalyzer reads."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .export import file_stems
from .results import History
from .study import Study

FORMAT_VERSION = "1.0.0"  # IOHanalyzer takes an early version to mean its older format
NOTHING_FEASIBLE = 1e300  # meets no target; finite, since JSON has no infinity


def write_iohprofiler(study: Study, folder: Path) -> None:
    """A folder for each method, holding a JSON index for each function and its data files.

    Values are errors where the optimum is known. The readers count the runs that they find, and
    IOHinspector finds them by evaluation 1, so every run begins there, feasible or not.
    """
    folders = dict(zip(study.methods, file_stems(study.methods)))
    functions = {case.label: case.function for case in study.cases}
    numbers = _function_numbers(list(dict.fromkeys(functions.values())))
    indexes: dict[Path, dict[str, Any]] = {}

    for run, history in _with_histories(study):
        maximized = run.maximize and math.isnan(run.optimum)
        function = functions[run.case]
        number = numbers[function]
        home = folder / folders[run.method]
        index = indexes.setdefault(home / f"IOHprofiler_f{number}.json", {
            "version": FORMAT_VERSION, "suite": "unknown_suite", "function_id": number,
            "function_name": function, "maximization": maximized,
            "algorithm": {"name": run.method, "info": run.parameters},
            "attributes": ["evaluations", "raw_y"], "scenarios": {},
        })
        scenario = index["scenarios"].setdefault(run.dimension, {
            "dimension": run.dimension,
            "path": f"data_f{number}/IOHprofiler_f{number}_DIM{run.dimension}.dat", "runs": [],
        })
        steps = {1: -NOTHING_FEASIBLE if maximized else NOTHING_FEASIBLE}
        points = list((steps | _feasible_points(history, run.optimum)).items())
        _write_run(home / scenario["path"], points, run.evaluations, not scenario["runs"])
        scenario["runs"].append({
            "instance": run.instance, "evals": run.evaluations,
            "best": {"evals": points[-1][0], "y": points[-1][1], "x": []},
        })

    for path, index in indexes.items():
        index["scenarios"] = list(index["scenarios"].values())
        path.write_text(json.dumps(index, indent=1))


def _function_numbers(names: list[str]) -> dict[str, int]:
    """BBOB's functions keep their numbers, and the others count from 1001."""
    matches = (re.fullmatch(r"bbob:(\d+)", name) for name in names)
    return {name: int(match[1]) if match else 1001 + place
            for place, (name, match) in enumerate(zip(names, matches))}


def _with_histories(study: Study) -> Iterator[tuple[Any, History]]:
    """Every run in order. One whose evaluations all failed has an empty history."""
    histories = study.results.histories()
    history = next(histories, None)
    for run in study.runs.itertuples():
        while history is not None and history.run < run.run:
            history = next(histories, None)
        if history is not None and history.run == run.run:
            yield run, history
        else:
            yield run, History(run.run, np.empty(0), np.empty(0), np.empty(0))


def _feasible_points(history: History, optimum: float) -> dict[int, float]:
    feasible = history.violation == 0
    values = history.best if math.isnan(optimum) else np.abs(history.best - optimum)
    return dict(zip(history.evaluations[feasible].tolist(), values[feasible].tolist()))


def _write_run(path: Path, points: list[tuple[int, float]], end: int, first: bool) -> None:
    if points[-1][0] < end:
        points = [*points, (end, points[-1][1])]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w" if first else "a") as file:
        file.write("evaluations raw_y\n" + "".join(f"{at} {value!r}\n" for at, value in points))
