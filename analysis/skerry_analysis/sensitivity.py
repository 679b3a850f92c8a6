"""Which variables move a response, by a model that is tested on points it has not seen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from .files import Floats
from .surrogate import MOST_TUNING_POINTS, Surrogate

FEWEST_POINTS = 20
MOST_POINTS = 800
MOST_CANDIDATES = 20_000
SPACINGS = (0.05, 0.025, 0.0125)  # between centres, as the root mean square over the variables
FOLDS = 4
ENOUGH_HELD_OUT = 100
SWAPS = 200
SHORT_STEP = 0.1
TRUSTED = 0.5  # R² on held-out points
GOOD = 0.8
ENTANGLED = 0.75  # the share of a variable's variance that the others explain
FENCE = 5  # in spans from the first decile to the last


class Sample:
    """The points that a model gets. `inputs` has each variable's columns, from 0 to 1.

    A search crowds round its best point. A model of all its points would describe that crowd, and
    pass its test by recalling near neighbours. So `rows` starts with `centres` that lie apart:
    only they are scored. Closer points follow, and are held out with their nearest centre.
    """

    def __init__(self, inputs: Sequence[Floats]) -> None:
        order = np.random.default_rng(0).permutation(len(inputs[0]))[:MOST_CANDIDATES]
        points = np.hstack([columns[order] for columns in inputs])
        for spacing in SPACINGS:
            radius = spacing * math.sqrt(len(inputs))
            centres = _thinned(points, [], radius, MOST_POINTS)
            if len(centres) >= 2 * FEWEST_POINTS:
                break
        kept = _thinned(points, centres, radius / 5, MOST_TUNING_POINTS)
        self.rows, self.centres, self.x = order[kept], len(centres), points[kept]
        self.fold: NDArray[np.intp] = cdist(self.x, points[centres]).argmin(axis=1) % FOLDS
        edges = np.cumsum([columns.shape[1] for columns in inputs])
        self.groups = np.split(np.arange(edges[-1]), edges[:-1])

    def entangled(self) -> NDArray[np.bool_]:
        """For each variable: did it move so closely with others that their effects may swap?"""
        x = self.x - self.x.mean(axis=0)
        products = x.T @ x
        explained = []
        for own in self.groups:
            rest = np.delete(np.arange(len(products)), own)
            across = products[np.ix_(rest, own)]
            inverse = np.linalg.pinv(products[np.ix_(rest, rest)], 1e-10, hermitian=True)
            explained.append(np.sum(across * (inverse @ across)) / (products[own, own].sum() or 1))
        return np.asarray(np.array(explained) > ENTANGLED)


def _thinned(points: Floats, start: list[int], radius: float, most: int) -> list[int]:
    """`start`, and then each point in turn that is over `radius` from all those taken."""
    kept = list(start)
    for block in np.array_split(np.arange(len(points)), math.ceil(len(points) / MOST_POINTS)):
        if len(kept) >= most:
            break
        left = block[(cdist(points[block], points[kept]) > radius).all(axis=1)]
        while len(left) and len(kept) < most:
            kept.append(left[0])
            left = left[cdist(points[left[:1]], points[left])[0] > radius]
    return kept


@dataclass(frozen=True)
class Sensitivity:
    r_squared: float
    held_out: int
    logarithmic: bool  # the model is of the response's logarithm
    shares: Floats  # each variable's total effect, as a share of their sum
    trends: Floats  # from −1, if raising the variable always lowers the response, to 1

    @property
    def trusted(self) -> bool:
        return round(self.r_squared, 2) >= TRUSTED  # as it is shown


def usual_range(values: Floats) -> tuple[float, float]:
    """Without the wild values, such as a penalty of 1e30, that would hide all the others."""
    low, high = np.quantile(values, 0.1, method="higher"), np.quantile(values, 0.9, method="lower")
    usual = values[(low - FENCE * (high - low) <= values) & (values <= high + FENCE * (high - low))]
    shown = usual if low < high else values
    return float(shown.min()), float(shown.max())


def spans_decades(values: Floats) -> bool:
    low, high = np.quantile(values, [0.05, 0.95], method="nearest")
    return bool(values.min() > 0 and high / 30 > low)


def sensitivity(sample: Sample, values: Floats) -> Sensitivity | None:
    """None if the response is constant, or known at too few points."""
    known = np.isfinite(values[sample.rows])
    x, y, fold = sample.x[known], values[sample.rows][known], sample.fold[known]
    centre = np.flatnonzero(known) < sample.centres
    if centre.sum() < FEWEST_POINTS:
        return None
    logarithmic = spans_decades(y[centre]) and bool(y.min() > 0)
    y = np.log(y) if logarithmic else np.clip(y, -1e150, 1e150)
    y = np.clip(y, *usual_range(y[centre]))
    if np.ptp(y) <= 1e-12 * np.abs(y).max():
        return None
    y = (y - y.mean()) / np.ptp(y)

    folds = min(FOLDS, math.ceil(ENOUGH_HELD_OUT * FOLDS / centre.sum()))
    predicted, effects = np.zeros(len(y)), np.zeros((3, len(sample.groups)))
    for k in range(folds):
        model = Surrogate(x[fold != k], y[fold != k])
        predicted[fold == k] = model(x[fold == k])
        effects += _effects(model, x[centre], sample.groups, np.random.default_rng(k))
    held = centre & (fold < folds)
    r_squared = 1 - np.mean((predicted - y)[held] ** 2) / (y[held].var() or y.var())
    total, signed, unsigned = effects
    return Sensitivity(float(r_squared), int(held.sum()), logarithmic,
                       total / (total.sum() or 1), signed / np.where(unsigned > 0, unsigned, 1))


def _effects(
    model: Surrogate, x: Floats, groups: Sequence[NDArray[np.intp]], random: np.random.Generator
) -> Floats:
    """Jansen's estimator: the squared change when one variable takes another point's value.

    The next rows sum the changes over a short step that way, as if upwards, and their sizes. A long
    step would pass over a dip.
    """
    base, donors = (x[np.resize(random.permutation(len(x)), SWAPS)] for _ in range(2))
    before = model(base)
    effects = []
    for columns in groups:
        swapped = base.copy()
        swapped[:, columns] = donors[:, columns]
        change = model(swapped) - before
        step = SHORT_STEP * (swapped - base)
        rise = (model(base + step) - before) * np.sign(step[:, columns[0]])
        effects.append([change @ change, rise.sum(), np.abs(rise).sum()])
    return np.transpose(effects)
