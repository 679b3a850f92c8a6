"""A Gaussian process with a Matérn 5/2 kernel and a length scale for each input."""

import numpy as np
from scipy import linalg, optimize
from scipy.spatial.distance import cdist

from .files import Floats

MOST_TUNING_POINTS = 200
MOST_ITERATIONS = 25
PRIOR_DEVIATION = 2.0  # of each parameter's logarithm, round its starting value
NOISE = 1e-2  # its starting value, as a share of the signal's variance
JITTER = 1e-8


class Surrogate:
    """Fitted to inputs in the unit cube. The rows should be in random order."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._mean = float(y.mean())
        start = np.log([*np.full(x.shape[1], 2 / x.shape[1]), NOISE])
        tuning = slice(MOST_TUNING_POINTS)
        tuned = optimize.minimize(
            _loss, start, (start, x[tuning], y[tuning] - self._mean), "L-BFGS-B", jac=True,
            bounds=[(value - 14, value + 8) for value in start],
            options={"maxfun": MOST_ITERATIONS, "ftol": 1e-4})
        self._scales = np.exp(tuned.x[:-1] / 2)
        self._x = x * self._scales
        factor = _factor(_matern(cdist(self._x, self._x))[0], np.exp(tuned.x[-1]))
        self._weights = linalg.cho_solve((factor, True), y - self._mean)

    def __call__(self, x: Floats) -> Floats:
        return np.asarray(self._mean + _matern(cdist(x * self._scales, self._x))[0] @ self._weights)


def _matern(distance: Floats) -> tuple[Floats, Floats]:
    """The kernel, and its derivative by the squared distance."""
    r = np.sqrt(5) * distance
    decay = np.exp(-r)
    return (1 + r + r * r / 3) * decay, -5 / 6 * (1 + r) * decay


def _factor(kernel: Floats, noise: float) -> Floats:
    return np.asarray(linalg.cholesky(kernel + (noise + JITTER) * np.eye(len(kernel)), lower=True))


def _loss(logs: Floats, start: Floats, x: Floats, y: Floats) -> tuple[float, Floats]:
    """Twice the negative log posterior, with the signal's variance at its optimum; and its slope.

    `logs` holds the logarithms of each input's inverse squared length, and of the noise.
    """
    z, noise = x * np.exp(logs[:-1] / 2), np.exp(logs[-1])
    kernel, slope = _matern(cdist(z, z))
    factor = _factor(kernel, noise)
    alpha = linalg.cho_solve((factor, True), y)
    variance = y @ alpha / len(y) + np.finfo(float).tiny
    inverse = linalg.lapack.dpotri(factor, lower=True)[0]
    by_kernel = inverse + np.tril(inverse, -1).T - np.outer(alpha, alpha) / variance
    by_square = by_kernel * slope
    by_length = 2 * (by_square.sum(axis=0) @ z**2 - (z * (by_square @ z)).sum(axis=0))
    prior = (logs - start) / PRIOR_DEVIATION
    loss = len(y) * np.log(variance) + 2 * np.log(np.diag(factor)).sum() + prior @ prior
    return loss, np.append(by_length, noise * np.trace(by_kernel)) + 2 * prior / PRIOR_DEVIATION
