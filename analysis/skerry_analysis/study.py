"""Compares methods over cases: summaries, ranks and tests."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import stats
from .files import Floats, InputError
from .labels import case_labels, method_labels, problem_name
from .results import Results

TOLERANCE = 1e-8
MOST_PAIRS = 300  # beyond 25 methods, only the reference's pairs are worked out
FEWEST_FRIEDMAN_CASES = 5


@dataclass(frozen=True)
class Case:
    """A problem in one dimension, and the rows of `Study.runs` that each method has on it."""

    label: str
    problem: str
    dimension: int
    shifted: bool
    has_optimum: bool
    sign: int  # turns a loss back into the value that is shown
    rows: dict[str, NDArray[np.intp]]
    style: str  # the format that shows its values with enough digits

    @property
    def all_rows(self) -> NDArray[np.intp]:
        return np.concatenate(list(self.rows.values()))

    @property
    def details(self) -> str:
        """What the label says after the dimension."""
        return self.label.removeprefix(
            f"{problem_name(self.problem, self.shifted)}, D = {self.dimension}")

    @property
    def function(self) -> str:
        """The label without the dimension."""
        return problem_name(self.problem, self.shifted) + self.details

    @property
    def quantity(self) -> str:
        return "error" if self.has_optimum else "best value"


class Study:
    """The finished runs of some results, grouped by case and method.

    A run's *loss* is its error where the optimum is known, and otherwise its best value, negated
    if maximised. Without a feasible point it is infinite. Errors up to `tolerance` tie in ranks
    and tests; it defaults to 1e-8, or to a larger --target-error that the runs stopped at.
    `reference` names the method that the others are tested against.
    """

    def __init__(
        self, results: Results, reference: str | None = None, tolerance: float | None = None
    ) -> None:
        self.results = results
        targets = [source.settings.get("target-error", 0) for source in results.sources]
        self.tolerance: float = max(TOLERANCE, *targets) if tolerance is None else tolerance
        cases = case_labels(results)
        runs = results.runs.assign(case=cases, method=method_labels(results, cases))
        finished = runs[runs["stopped"] != "unfinished"]
        self.unfinished = len(runs) - len(finished)
        self.runs = finished.drop_duplicates(["case", "method", "instance", "seed", "best"])
        self.runs = self.runs.reset_index(drop=True)
        self.repeated = len(finished) - len(self.runs)
        self.methods: list[str] = list(self.runs["method"].unique())

        value = self.runs["best"].mask(self.runs["maximize"], -self.runs["best"])
        loss = value.mask(self.runs["optimum"].notna(), self.runs["error"])
        self.loss: Floats = loss.where(self.runs["feasible"], np.inf).to_numpy(float)
        self._violation: Floats = self.runs["violation"].fillna(np.inf).to_numpy(float)
        self._on_target = (self.runs["stopped"] == "target").to_numpy()
        self.cases = list(self._find_cases())
        self.named_reference = None if reference is None else self._find_method(reference)

    def _find_cases(self) -> Iterator[Case]:
        groups = self.runs.groupby(["case", "method"], sort=False).indices
        for run in self.runs.drop_duplicates("case").itertuples():
            rows = {m: groups[run.case, m] for m in self.methods if (run.case, m) in groups}
            known = not math.isnan(run.optimum)
            sign = -1 if run.maximize and not known else 1
            style = "#.3g" if known else _style_for(self.loss[np.concatenate([*rows.values()])])
            yield Case(run.case, run.problem, run.dimension, run.shifted, known, sign, rows, style)

    def _find_method(self, name: str) -> str:
        for method in self.methods:
            if method.casefold().replace(" ", "") == name.casefold().replace(" ", ""):
                return method
        raise InputError(f"--reference {name}: choose from {'; '.join(self.methods)}")

    def floor(self, case: Case) -> float:
        """The loss up to which runs tie: the tolerance, or the target that stopped them."""
        floor = self.tolerance if case.has_optimum else -math.inf
        rows = case.all_rows
        stopped, others = (self.loss[rows[self._on_target[rows] == on]] for on in (True, False))
        if len(stopped) and stopped.max() < others.min(initial=math.inf):
            return max(floor, float(stopped.max()))
        return floor

    @cached_property
    def standing(self) -> Floats:
        """Each run's place in its case: by feasibility, then violation, then loss."""
        standing = np.empty(len(self.runs))
        for case in self.cases:
            rows = case.all_rows
            keys = [self._violation[rows], np.maximum(self.loss[rows], self.floor(case))]
            standing[rows] = _ranks_by(*keys)
        return standing

    def ranks_on(self, case: Case, loss: Floats) -> dict[str, float]:
        """The methods' ranks by median loss, and by median violation where that is infinite."""
        medians = [
            [float(stats.quantile(values[rows], 0.5)) for rows in case.rows.values()]
            for values in (loss, self._violation)
        ]
        ranks = _ranks_by(np.maximum(medians[0], self.floor(case)), np.array(medians[1]))
        return dict(zip(case.rows, ranks))

    @cached_property
    def case_ranks(self) -> dict[str, dict[str, float]]:
        return {case.label: self.ranks_on(case, self.loss) for case in self.cases}

    @cached_property
    def twins(self) -> list[tuple[Case, Case]]:
        """The centred and the shifted case of each function that has both."""
        shifted = {f"{case.problem}, D = {case.dimension}{case.details}": case
                   for case in self.cases if case.shifted}
        return [(case, shifted[case.label]) for case in self.cases
                if not case.shifted and case.label in shifted]

    @cached_property
    def ranked_cases(self) -> list[Case]:
        """Those that every method ran, without centred cases that have a shifted twin."""
        complete = [case for case in self.cases if len(case.rows) == len(self.methods)]
        centred = {one.label for one, twin in self.twins if len(twin.rows) == len(self.methods)}
        return [case for case in complete if case.label not in centred]

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """A row for each ranked case and a column for each method, the best mean rank first."""
        labels = [case.label for case in self.ranked_cases]
        ranks = pd.DataFrame([self.case_ranks[c] for c in labels], labels, self.methods, float)
        return ranks[ranks.mean().sort_values(kind="stable").index]

    @property
    def reference(self) -> str:
        return self.named_reference or str(self.ranks.columns[0])

    @cached_property
    def friedman(self) -> stats.Friedman | None:
        """None if there are too few methods or cases for its approximation."""
        if len(self.methods) < 3 or len(self.ranked_cases) < FEWEST_FRIEDMAN_CASES:
            return None
        return stats.friedman(self.ranks.to_numpy())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each case and method. Mean and deviation cover the feasible runs only."""
        evaluations, failed, seconds = (
            self.runs[name].to_numpy(float) for name in ("evaluations", "failed", "seconds")
        )
        table = []
        for case in self.cases:
            for method, rows in case.rows.items():
                loss = self.loss[rows]
                feasible = case.sign * loss[np.isfinite(loss)]
                table.append({
                    "case": case.label, "method": method, "quantity": case.quantity,
                    "runs": len(rows), "feasible": len(feasible),
                    "solved": (loss <= self.tolerance).sum() if case.has_optimum else math.nan,
                    "mean": stats.mean(feasible),
                    "deviation": stats.deviation(feasible),
                    "median": case.sign * float(stats.quantile(loss, 0.5)),
                    "best": case.sign * loss.min(), "worst": case.sign * loss.max(),
                    "rank": self.case_ranks[case.label][method],
                    "evaluations": evaluations[rows].mean(), "failed": failed[rows].mean(),
                    "seconds": seconds[rows].mean(),
                })
        return pd.DataFrame(table)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Rank-sum tests of the reference against each method, where runs are enough for one.

        `outcome` is "+" if the reference is better, "-" if it is worse and "=" if the test cannot
        tell. Holm's family is one case: the reference's pairs if it was named beforehand, and all
        pairs if it was picked for ranking first.
        """
        rows = [row for case in self.cases for row in self._tests_on(case)]
        return pd.DataFrame(rows, columns=["case", "method", "a12", "p", "p_holm", "outcome"])

    def family(self, case: Case) -> int:
        return len(case.rows) - 1 if self.named_reference else math.comb(len(case.rows), 2)

    def _tests_on(self, case: Case) -> Iterator[tuple[str, str, float, float, float, str]]:
        reference, family = self.reference, self.family(case)
        if reference not in case.rows:
            return
        samples = {method: self.standing[rows] for method, rows in case.rows.items()}
        others = [method for method in samples if method != reference]
        size = len(samples[reference])
        testable = [m for m in others if stats.can_differ(size, len(samples[m]), family)]
        if not testable:
            return
        pairs = [(reference, method) for method in others]
        if len(pairs) < family <= MOST_PAIRS:
            pairs += itertools.combinations(others, 2)
        tests = [stats.rank_sum(samples[a], samples[b]) for a, b in pairs]
        for method, test, p in zip(others, tests, stats.holm([t.p for t in tests], family)):
            if method in testable:
                outcome = "=" if p > stats.ALPHA else "+" if test.a12 > 0.5 else "-"
                yield case.label, method, test.a12, test.p, p, outcome


def _style_for(values: Floats) -> str:
    """Values that crowd round an optimum far from zero differ only in late digits."""
    values = np.unique(values[np.isfinite(values)])
    if len(values) < 2:
        return ".7g"
    gap = float(values[len(values) // 2]) - float(values[0])
    shared_digits = math.log10(max(1, abs(values[0]) / gap))
    return f".{min(12, 4 + int(shared_digits))}g"


def _ranks_by(first: Floats, second: Floats) -> Floats:
    """Ranks from 1 by one key and then another; ties share their mean rank."""
    major, minor = (np.unique(key, return_inverse=True)[1] for key in (first, second))
    return stats.ranks_of(major * len(second) + minor)
