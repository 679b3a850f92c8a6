"""Rank statistics. Throughout, a smaller value is a better one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .files import Floats

Integers = NDArray[np.intp]

ALPHA = 0.05
MOST_EXACT = 30  # values in both samples together


@dataclass(frozen=True)
class RankSum:
    p: float  # two-sided
    a12: float  # the chance that a value of the first sample beats one of the second; ties halve


@dataclass(frozen=True)
class Friedman:
    statistic: float
    p: float
    critical_difference: float


def ranks_of(values: ArrayLike) -> Floats:
    """From 1; ties share their mean rank."""
    doubled_ranks, place, _ = _doubled_ranks(values)
    return doubled_ranks[place] / 2


def _doubled_ranks(values: ArrayLike) -> tuple[Integers, Integers, Integers]:
    """Twice each distinct value's rank (a whole number), each value's place, and their counts."""
    _, place, ties = np.unique(np.asarray(values), return_inverse=True, return_counts=True)
    return 2 * np.cumsum(ties) - ties + 1, place, ties


def rank_sum(first: ArrayLike, second: ArrayLike) -> RankSum:
    """Wilcoxon's rank-sum test, with Vargha and Delaney's effect size.

    Small samples get the exact distribution, given their ties. Larger ones get the normal
    approximation, corrected for ties and continuity.
    """
    n, m = np.size(first), np.size(second)
    doubled_ranks, place, ties = _doubled_ranks(np.append(first, second))
    doubled_sum = int(doubled_ranks[place[:n]].sum())
    a12 = 1 - (doubled_sum - n * (n + 1)) / (2 * n * m)
    centre = n * (n + m + 1)
    distance = abs(doubled_sum - centre)
    if len(ties) == 1:
        return RankSum(1.0, a12)
    if n + m <= MOST_EXACT:
        ways = _ways_to_sum(tuple(np.repeat(doubled_ranks, ties).tolist()), n)
        as_far = np.abs(np.arange(len(ways)) - centre) >= distance
        return RankSum(float(ways[as_far].sum() / ways.sum()), a12)
    tied = float((ties.astype(float) ** 3 - ties).sum()) / ((n + m) * (n + m - 1))
    deviation = math.sqrt(n * m * (n + m + 1 - tied) / 12)
    return RankSum(math.erfc(max(distance - 1, 0) / 2 / deviation / math.sqrt(2)), a12)


@lru_cache(maxsize=1024)
def _ways_to_sum(values: tuple[int, ...], count: int) -> Floats:
    """How many choices of `count` of the values give each sum."""
    ways = np.zeros((count + 1, sum(values) + 1))
    ways[0, 0] = 1
    for value in values:
        ways[1:, value:] += ways[:-1, :-value].copy()
    return np.array(ways[count])


@lru_cache
def can_differ(n: int, m: int, tests: int = 1) -> bool:
    """Whether samples of these sizes could differ significantly, as one of so many tests."""
    if min(n, m) < 2:
        return False
    return rank_sum(np.arange(n), np.arange(n, n + m)).p * tests <= ALPHA


def holm(p: Sequence[float], tests: int | None = None) -> Floats:
    """Holm's adjusted p-values. A larger family of `tests` is filled up with p = 1."""
    order = np.argsort(p, kind="stable")
    factors = (tests or len(p)) - np.arange(len(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(np.asarray(p)[order] * factors))
    return adjusted


def friedman(ranks: Floats) -> Friedman:
    """Friedman's test, corrected for ties, on a row of ranks for each problem.

    Two mean ranks differ, by Nemenyi's test, if they are the critical difference apart.
    """
    from scipy import stats  # half of the package's start-up, and only needed here

    problems, methods = ranks.shape
    centred = ranks - (methods + 1) / 2
    spread = float((centred**2).sum())
    statistic = (methods - 1) * float((centred.sum(axis=0) ** 2).sum()) / spread if spread else 0.0
    q = stats.studentized_range.ppf(1 - ALPHA, methods, np.inf) / math.sqrt(2)
    difference = q * math.sqrt(methods * (methods + 1) / (6 * problems))
    return Friedman(statistic, float(stats.chi2.sf(statistic, methods - 1)), float(difference))


def cliques(ranks: Sequence[float], difference: float) -> list[tuple[int, int]]:
    """The first and last place of each longest stretch of sorted ranks that do not differ."""
    found: list[tuple[int, int]] = []
    for first, rank in enumerate(ranks):
        last = int(np.searchsorted(ranks, rank + difference)) - 1
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found


def quantile(values: Floats, share: float) -> Floats:
    """As numpy's, down the first axis, but a run without a result (infinity) ranks last."""
    ordered = np.sort(values, axis=0)
    position = share * (len(ordered) - 1)
    low, high = ordered[math.floor(position)], ordered[math.ceil(position)]
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(low == high, low, low + (high - low) * (position % 1)))


def mean(values: Floats) -> float:
    scale = _scale(values)
    return scale * float(np.mean(values / scale)) if len(values) else math.nan


def deviation(values: Floats) -> float:
    """The sample standard deviation."""
    scale = _scale(values)
    return scale * float(np.std(values / scale, ddof=1)) if len(values) > 1 else math.nan


def _scale(values: Floats) -> float:
    """A power of two that keeps sums and squares of values like 1e-200 within a double's range."""
    return math.ldexp(0.5, math.frexp(np.abs(values).max(initial=0))[1])
