"""How the runs of a study progressed, reduced in one pass over their improvements."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import stats
from .files import Floats
from .study import Case, Study

POINTS_PER_DECADE = 40
ERROR_TARGETS = np.logspace(-8, 2, 51)
UNEQUAL_BUDGETS = 1.05


@dataclass(frozen=True)
class Band:
    """Quartiles over the runs of one method, as losses."""

    evaluations: Floats
    low: Floats
    median: Floats
    high: Floats


class Progress:
    def __init__(self, study: Study) -> None:
        self.study = study
        runs = study.runs
        self._spent: Floats = np.maximum(runs["evaluations"].to_numpy(float), 1)
        self._cut_short = runs["stopped"].isin(["target", "failures"]).to_numpy()
        steps = math.ceil(math.log10(self._spent.max()) * POINTS_PER_DECADE) + 1
        self.grid: Floats = np.unique(np.round(10 ** (np.arange(steps) / POINTS_PER_DECADE)))

        # For cases whose methods had unequal budgets: the smallest of them.
        self.common_budgets: dict[str, float] = {}
        horizon = self._spent.copy()
        for case in study.cases:
            budgets = self._budgets(case)
            if budgets and max(budgets) > UNEQUAL_BUDGETS * min(budgets):
                horizon[case.all_rows] = self.common_budgets[case.label] = min(budgets)

        # For each run: its loss at each grid point, its loss at the common budget, and the
        # evaluations that it took to reach the tolerance.
        self.curves = np.full((len(runs), len(self.grid)), np.inf)
        self.at_common_budget = np.full(len(runs), np.inf)
        self.solved_after = np.full(len(runs), np.inf)
        self._read(horizon)

    def _budgets(self, case: Case) -> list[float]:
        whole = (self._spent[rows[~self._cut_short[rows]]] for rows in case.rows.values())
        return [float(np.median(spent)) for spent in whole if len(spent)]

    def _read(self, horizon: Floats) -> None:
        runs = self.study.runs
        row_of = dict(zip(runs["run"], runs.index))
        optimum, maximize = runs["optimum"].to_numpy(), runs["maximize"].to_numpy()
        for history in self.study.results.histories():
            row = row_of.get(history.run)
            if row is None:
                continue
            known = not math.isnan(optimum[row])
            value = -history.best if maximize[row] else history.best
            loss = np.abs(history.best - optimum[row]) if known else value
            loss = np.append(np.inf, np.where(history.violation == 0, loss, np.inf))
            evaluations = np.append(0, history.evaluations)
            seen = np.searchsorted(evaluations, np.append(self.grid, horizon[row]), "right") - 1
            self.curves[row], self.at_common_budget[row] = loss[seen[:-1]], loss[seen[-1]]
            if known and loss.min() <= self.study.tolerance:
                self.solved_after[row] = evaluations[np.argmax(loss <= self.study.tolerance)]

    def band(self, case: Case, method: str) -> Band:
        """It ends where the method's longest run did; a shorter run keeps its last value."""
        rows = case.rows[method]
        end = self._spent[rows].max()
        within = self.grid < end
        losses = np.column_stack([self.curves[rows][:, within], self.study.loss[rows]])
        quartiles = (stats.quantile(losses, share) for share in (0.25, 0.5, 0.75))
        return Band(np.append(self.grid[within], end), *quartiles)

    def targets(self, case: Case) -> Floats:
        """51 ascending losses. Without a known optimum they close in on the best that was found."""
        if case.has_optimum:
            return ERROR_TARGETS
        curves = self.curves[case.all_rows]
        first = curves[np.arange(len(curves)), np.isfinite(curves).argmax(axis=1)]
        if not np.isfinite(first).any():
            return np.zeros(len(ERROR_TARGETS))
        best = curves.min()
        gap = np.median(first[np.isfinite(first)]) - best
        return np.asarray(best + gap * np.logspace(-6, 0, len(ERROR_TARGETS)))

    def runtime_distribution(self, cases: Sequence[Case]) -> dict[str, tuple[Floats, Floats]]:
        """For each method: evaluations, and the share of (run, target) pairs reached by then."""
        shares: dict[str, list[Floats]] = {}
        ends: dict[str, float] = {}
        for case in cases:
            targets = self.targets(case)
            for method, rows in case.rows.items():
                losses = np.column_stack([self.curves[rows], self.study.loss[rows]])
                missed = np.searchsorted(targets, losses).mean(axis=0)
                shares.setdefault(method, []).append(1 - missed / len(targets))
                ends[method] = max(ends.get(method, 1), self._spent[rows].max())
        lines = {}
        for method, end in ends.items():
            within = np.append(self.grid < end, True)
            share = np.mean(shares[method], axis=0)
            lines[method] = np.append(self.grid, end)[within], share[within]
        return lines
