"""Finds the methods that owe their results to an optimum at the centre of the box."""

import math

import numpy as np
import pandas as pd

from . import stats
from .study import Study

FACTOR = 100


def centre_effects(study: Study) -> pd.DataFrame:
    """A row for each method and each function that it ran both centred and shifted.

    `depends` is true if shifting makes the median error FACTOR times as large, and the rank-sum
    test, Holm-corrected over the method's functions, agrees or lacks the runs to judge (p is NaN).
    """
    table = []
    for method in study.methods:
        twins = [pair for pair in study.twins if all(method in case.rows for case in pair)]
        for pair in twins:
            floor = max(study.floor(case) for case in pair)
            centred, shifted = (study.loss[case.rows[method]] for case in pair)
            medians = [float(stats.quantile(loss, 0.5)) for loss in (centred, shifted)]
            p = math.nan
            if stats.can_differ(len(centred), len(shifted), len(twins)):
                p = stats.rank_sum(np.maximum(centred, floor), np.maximum(shifted, floor)).p
            far_worse = medians[1] > FACTOR * max(medians[0], floor)
            table.append((pair[0].label, method, *medians, p, far_worse))

    effects = pd.DataFrame(table, columns=["case", "method", "centred", "shifted", "p", "depends"])
    adjusted = effects.groupby("method")["p"].transform(lambda p: stats.holm(p.fillna(1).tolist()))
    effects["p"] = adjusted.where(effects["p"].notna())
    effects["depends"] &= ~(effects["p"] > stats.ALPHA)
    return effects


def flagged_methods(effects: pd.DataFrame) -> list[str]:
    """Those that depend on the centre for at least a third of their functions."""
    share = effects.groupby("method", sort=False)["depends"].mean()
    return list(share.index[3 * share >= 1])
