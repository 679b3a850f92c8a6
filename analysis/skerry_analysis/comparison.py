"""Everything that a report works out about a study, gathered by method."""

from functools import cached_property

import numpy as np
import pandas as pd

from .centre import centre_effects, flagged_methods
from .progress import Progress
from .study import Study


class Comparison:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.progress = Progress(study)
        self.effects = centre_effects(study)
        self.flagged = flagged_methods(self.effects)

    @cached_property
    def by_method(self) -> pd.DataFrame:
        """Over the ranked cases, the best mean rank first."""
        study, progress = self.study, self.progress
        labels = study.ranks.index
        runs = study.runs.assign(solved_after=progress.solved_after)
        runs = runs[runs["case"].isin(labels)]
        solvable = runs[runs["optimum"].notna()]
        solved = solvable[np.isfinite(solvable["solved_after"])].groupby("method")["solved_after"]
        tests = study.tests[study.tests["case"].isin(labels)]
        table = pd.DataFrame({
            "rank": study.ranks.mean(),
            "equal_rank": self._equal_ranks(),
            "solved": (solvable["error"] <= study.tolerance).groupby(solvable["method"]).mean(),
            "solved_after": solved.median(),
            "evaluations": runs.groupby("method")["evaluations"].mean(),
            "seconds": runs.groupby("method")["seconds"].mean(),
        }, index=study.ranks.columns, dtype=float)
        for name, outcome in (("wins", "+"), ("ties", "="), ("losses", "-")):
            table[name] = (tests["outcome"] == outcome).groupby(tests["method"]).sum()
        return table

    def _equal_ranks(self) -> pd.Series:
        """Mean ranks had every method stopped at the smallest budget; NaN if budgets are equal."""
        study, progress = self.study, self.progress
        if not any(case.label in progress.common_budgets for case in study.ranked_cases):
            return pd.Series(np.nan, study.methods)
        return pd.DataFrame([
            study.ranks_on(case, progress.at_common_budget)
            if case.label in progress.common_budgets else study.case_ranks[case.label]
            for case in study.ranked_cases
        ]).mean()


def leaders(ranks: pd.Series) -> list[str]:
    return list(ranks.index[np.isclose(ranks, ranks.min())])
