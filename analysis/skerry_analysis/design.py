"""A run as its engineer sees it: designs, responses and limits."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import rules
from .files import Floats
from .responses import Limit
from .results import Results
from .sensitivity import FEWEST_POINTS, Sample, Sensitivity, sensitivity

Rows = NDArray[np.intp]

EXPERIMENTS = ("sobol", "lhs", "grid", "random")
BINDING = 0.01  # of a limit's size
DISTINCT = 0.1  # of a variable's range
MOST_MODEL_COLUMNS = 100
MOST_MODELS = 30


class Design:
    """One run's designs, with their variables in `x` and their responses in `y`.

    Row 0 is the run's best point, and the other rows are its logged successes. If the run had no
    goal, the best is the one whose narrowest margin is widest. With no success there are no rows.
    """

    def __init__(self, results: Results, run: int = 0) -> None:
        self.run = results.row(run)
        self.settings = results.sources[self.run["file"]].settings
        self.variables = results.variables(run)
        self.responses = results.responses_of(run)
        self.limits = [(c, limit) for c, r in enumerate(self.responses) for limit in r.limits]
        self.goal = next((c for c, response in enumerate(self.responses) if response.goal), None)
        self.is_experiment = self.run["algorithm"].partition("(")[0] in EXPERIMENTS

        log = results.table("evaluations", run)
        ok = (log["status"] == "ok").to_numpy(bool)
        self.logged = int(ok.sum())
        rows = slice(0 if math.isnan(self.run["best"]) else None)
        self.x = np.vstack([results.best_point(run)[0], results.logged_points(run)[0][ok]])[rows]
        self.y = np.vstack([results.best_responses(run), results.logged_responses(run)[ok]])[rows]
        self.violation = np.append(self.run["violation"], log["violation"][ok])[rows]
        if self.goal is None and self.limits and self.logged:
            best = self._ranking[0]
            self.x[0], self.y[0], self.violation[0] = (
                self.x[best], self.y[best], self.violation[best])
            del self._ranking

    @property
    def feasible(self) -> NDArray[np.bool_]:
        return np.asarray(self.violation == 0)

    @property
    def has_best(self) -> bool:
        """Without a goal or a limit, no design is better than another."""
        return len(self.x) > 0 and (self.goal is not None or bool(self.limits))

    @cached_property
    def free(self) -> list[int]:
        """The variables that took more than one value."""
        return list(np.flatnonzero(np.ptp(self.x, axis=0))) if len(self.x) else []

    @cached_property
    def _places(self) -> Floats:
        return np.transpose([self.variables[i].place(self.x[:, i]) for i in range(self.x.shape[1])])

    @cached_property
    def _loss(self) -> Floats:
        if self.goal is not None:
            sign = -1 if self.responses[self.goal].goal == "maximize" else 1
            return np.asarray(sign * self.y[:, self.goal])
        shares = [limit.margin(self.y[:, c]) / (limit.size or 1)
                  for c, limit in self.limits if limit.relation != "="]
        return np.asarray(-np.min(shares or [np.zeros(len(self.y))], axis=0))

    @cached_property
    def _ranking(self) -> Rows:
        return np.asarray(np.lexsort([self._loss, self.violation]))

    def differs(self, rows: Rows, other: int) -> NDArray[np.bool_]:
        """For each row and variable: is it another word, or a tenth of its range away?"""
        least = np.array([1e-9 if v.words else DISTINCT - 1e-9 for v in self.variables])
        return np.asarray(np.abs(self._places[rows] - self._places[other]) >= least)

    def leaders(self, most: int = 5) -> list[int]:
        """Row 0, and then each time the best row that differs from all those before it."""
        chosen = [0]
        left = self._ranking[self.feasible[self._ranking] == self.feasible[0]]
        while len(chosen) < most and len(left := left[self.differs(left, chosen[-1]).any(axis=1)]):
            chosen.append(int(left[0]))
        return chosen

    def frame(self, rows: list[int]) -> pd.DataFrame:
        """Some designs, with their variables and responses by name."""
        columns = [(v.name, v.shown(x)) for v, x in zip(self.variables, self.x[rows].T)]
        columns += [(response.name, y) for response, y in zip(self.responses, self.y[rows].T)]
        return pd.concat([pd.Series(values, name=name) for name, values in columns], axis=1)

    @cached_property
    def margins(self) -> pd.DataFrame:
        """A row for each limit and rule, at the best design.

        `state` is "broken", "binds" or "slack". `met` is the share of the logged designs that meet
        it, and `without` the goal's best value among the designs that break it alone, if that
        is better than the best design's.
        """
        columns = ["limit", "rule", "value", "margin", "share", "state", "met", "without"]
        return pd.DataFrame([*self._limit_margins(), *self._rule_margins()], columns=columns)

    @cached_property
    def _broken(self) -> NDArray[np.bool_]:
        """For each limit and row. Where rounding could differ, skerry's verdict holds."""
        return np.array([(limit.margin(self.y[:, c]) < 0) & ~self.feasible
                         for c, limit in self.limits])

    def meeting_others(self, limit: int) -> Rows:
        """The rows that meet every limit but perhaps this one, with the best goal first."""
        rows = np.flatnonzero(self._broken.sum(axis=0) == self._broken[limit])
        return np.asarray(rows[self._loss[rows].argsort(kind="stable")])

    def _limit_margins(self) -> Iterator[dict[str, object]]:
        for k, (c, limit) in enumerate(self.limits):
            size = limit.size or self._usual_size(c)
            row = {"limit": str(limit), "rule": False, **_margin(limit, self.y[0, c], size)}
            if row["state"] == "broken" and not self._broken[k, 0]:
                row["state"] = "binds"
            if self.logged:
                row["met"] = 1 - self._broken[k, 1:].mean()
                rows = self.meeting_others(k)
                if self.goal is not None and len(rows) and self._broken[k, rows[0]]:
                    row["without"] = self.y[rows[0], self.goal]
            yield row

    def _usual_size(self, response: int) -> float:
        """What a margin from a limit of 0 is measured by."""
        if not self.logged:
            return 1.0
        values = np.clip(self.y[self.spread, response], -1e150, 1e150)
        return float(np.ptp(np.quantile(values, [0.1, 0.9])))

    def _rule_margins(self) -> Iterator[dict[str, object]]:
        point = {f"x{i}": x for i, x in enumerate(self.x[0].tolist(), 1)}
        point |= {variable.name: x for variable, x in zip(self.variables, self.x[0].tolist())}
        given = np.atleast_1d(self.settings.get("require", [])).tolist()
        for rule in (part for whole in given for part in rules.comparisons(whole)):
            row: dict[str, object] = {"limit": rule, "rule": True, "state": ""}
            if found := rules.sides(rule, point):
                row |= _margin(found.limit, found.left, found.limit.size)
                row["state"] = "slack" if row["state"] == "slack" else "binds"
            yield row

    @cached_property
    def _inputs(self) -> list[Floats]:
        """Each free variable as a column from 0 to 1, or as one for each of its many words."""
        inputs = []
        for i in self.free:
            places = self._places[:, i, None]
            words = np.unique(places) if self.variables[i].words else []
            inputs.append((places == words) / np.sqrt(2) if len(words) > 2 else places)
        return inputs

    @cached_property
    def sample(self) -> Sample:
        return Sample(self._inputs[:MOST_MODEL_COLUMNS] or [np.zeros((len(self.x), 1))])

    @property
    def spread(self) -> Rows:
        """Rows that lie apart, and so stand for all the places where the run went."""
        return self.sample.rows[:self.sample.centres]

    @property
    def why_no_model(self) -> str:
        if sum(columns.shape[1] for columns in self._inputs) > MOST_MODEL_COLUMNS:
            return f"there are more than {MOST_MODEL_COLUMNS} variables and words"
        if len(self.spread) < FEWEST_POINTS:
            return (f"it needs {FEWEST_POINTS} designs that lie apart, and the run has "
                    f"{len(self.spread)}")
        return ""

    @cached_property
    def by_interest(self) -> list[int]:
        """The responses: the goal, those with limits, and then those that are only logged."""
        return sorted(range(len(self.responses)),
                      key=lambda c: (c != self.goal, not self.responses[c].limits))

    @cached_property
    def sensitivities(self) -> dict[int, Sensitivity]:
        """For each response that varies, over the variables in `free`."""
        modelled = [] if self.why_no_model else self.by_interest[:MOST_MODELS]
        found = {c: sensitivity(self.sample, self.y[:, c]) for c in modelled}
        models = {c: model for c, model in found.items() if model}
        for model in models.values():  # words have no direction
            model.trends[[bool(self.variables[i].words) for i in self.free]] = 0
        return models

    @property
    def importance(self) -> pd.DataFrame:
        """A row for each modelled response and free variable."""
        return pd.DataFrame([
            (self.responses[c].name, self.variables[i].name, share, trend, model.r_squared)
            for c, model in self.sensitivities.items()
            for i, share, trend in zip(self.free, model.shares, model.trends)
        ], columns=["response", "variable", "share", "trend", "r_squared"])


def _margin(limit: Limit, value: float, size: float) -> dict[str, object]:
    margin = float(limit.margin(np.array(value)))
    binds = limit.relation == "=" or margin <= BINDING * size
    has_share = limit.size > 0 and limit.relation != "="
    state = "broken" if margin < 0 else "binds" if binds else "slack"
    return {"value": value, "margin": margin, "share": margin / size if has_share else math.nan,
            "state": "" if math.isnan(margin) else state}
