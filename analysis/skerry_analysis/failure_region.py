"""The simplest description of where evaluations fail."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from .document import number
from .files import Floats
from .variables import Variable

Flags = NDArray[np.bool_]

MOST_CONDITIONS = 2
MOST_CUTS = 1000
CHANCE = 0.05  # of naming a region when failures strike at random


def failure_region(
    x: Floats, failed: Flags, variables: Sequence[Variable]
) -> tuple[list[str], Flags]:
    """Conditions such as "gap < 0.001", and the points that meet them all. There may be none."""
    conditions: list[str] = []
    inside = np.ones(len(x), bool)
    for _ in range(MOST_CONDITIONS):
        cuts = [(*cut, i) for i, variable in enumerate(variables)
                for cut in _best_cuts(x[inside, i], failed[inside], variable)]
        if not cuts:
            break
        gain, relation, value, i = max(cuts)
        # Luck gives a cut this gain with a chance of about exp(−gain), and many cuts were tried.
        if gain < math.log(len(cuts) * min(failed[inside].sum(), MOST_CUTS) / CHANCE):
            break
        shown = variables[i].words[int(value)] if variables[i].words else number(value, ".4g")
        conditions.append(f"{variables[i].name} {relation} {shown}")
        inside &= {"≤": x[:, i] <= value, "≥": x[:, i] >= value, "is": x[:, i] == value}[relation]
    return conditions, inside


def _best_cuts(
    values: Floats, failed: Flags, variable: Variable
) -> Iterator[tuple[float, str, float]]:
    """For each relation, the value that best sets off a part with more failures than the rest."""
    bad = np.sort(values[failed])
    if not len(bad):
        return
    cuts = np.unique(bad[np.linspace(0, len(bad) - 1, MOST_CUTS).astype(int)])
    both = np.sort(values), bad
    below = np.array([each.searchsorted(cuts, "left") for each in both])
    up_to = np.array([each.searchsorted(cuts, "right") for each in both])
    whole = np.array([[len(values)], [len(bad)]])
    parts = {"is": up_to - below} if variable.words else {"≤": up_to, "≥": whole - below}
    for relation, part in parts.items():
        gains = _log_likelihood(*part) + _log_likelihood(*(whole - part)) - _log_likelihood(*whole)
        gains[part[1] / part[0] <= len(bad) / len(values)] = 0
        yield float(gains.max()), relation, float(cuts[gains.argmax()])


def _log_likelihood(points: Floats, failures: Floats) -> Floats:
    others = points - failures
    return np.asarray(xlogy(failures, failures) + xlogy(others, others) - xlogy(points, points))
