"""Which variables matter and where evaluations fail, on functions whose answers are known."""

import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from skerry_analysis import rules, surrogate
from skerry_analysis.failure_region import failure_region
from skerry_analysis.pages.design import STEADY
from skerry_analysis.sensitivity import Sample, sensitivity
from skerry_analysis.variables import Variable


def uniform(rows, columns, seed=1):
    return np.random.default_rng(seed).random((rows, columns))


def sample(x):
    return Sample(np.hsplit(x, x.shape[1]))


def test_shares_are_the_total_effects_of_ishigamis_function():
    x = uniform(600, 4)
    a, b, c, _ = (2 * x.T - 1) * math.pi
    found = sensitivity(sample(x), np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a))
    totals = np.array([0.5576, 0.4424, 0.2437, 0])
    assert found.shares == pytest.approx(totals / totals.sum(), abs=0.07)
    assert found.r_squared > 0.9 and np.abs(found.trends[1:3]).max() < 0.5


def test_a_few_variables_are_found_among_thirty_despite_a_penalty():
    x = uniform(200, 30)
    y = 2 * x[:, 7] - x[:, 20]
    y[5] = 1e30
    found = sensitivity(sample(x), y)
    assert found.shares[[7, 20]] == pytest.approx([0.8, 0.2], abs=0.08)
    assert found.trends[7] > STEADY and found.trends[20] < -STEADY


def test_a_dip_has_no_steady_trend():
    x = uniform(100, 2)
    assert 0.2 < sensitivity(sample(x), (x[:, 0] - 0.3) ** 2 + x[:, 1] / 9).trends[0] < 0.85


def test_a_response_over_decades_is_modelled_by_its_logarithm():
    x = uniform(80, 2)
    found = sensitivity(sample(x), 10 ** (4 * x[:, 0] + 4 * x[:, 1]))
    assert found.logarithmic and found.r_squared > 0.999


@pytest.mark.parametrize("seed", range(5))
def test_noise_is_not_trusted_even_if_each_point_has_close_copies(seed):
    x = np.repeat(uniform(50, 6, seed), 6, axis=0) + 0.03 * uniform(300, 6, seed + 10)
    y = np.repeat(uniform(50, 1, seed + 20), 6)
    assert not sensitivity(sample(x), y).trusted


def test_a_constant_or_mostly_unknown_response_has_no_model():
    x = uniform(60, 3)
    assert sensitivity(sample(x), np.full(60, 0.1)) is None
    assert sensitivity(sample(x), np.where(np.arange(60) < 10, x[:, 0], np.nan)) is None


def test_variables_that_move_together_are_entangled():
    x = uniform(100, 3)
    x[:, 2] = 0.9 * x[:, 0] + 0.1 * x[:, 2]
    assert sample(x).entangled().tolist() == [True, False, True]


def test_the_slope_of_the_surrogates_loss():
    x, logs = uniform(30, 3), np.array([0.3, -1, 1, -3])
    arguments = (np.zeros(4), x, np.sin(5 * x[:, 0]) - x[:, 1])
    numeric = approx_fprime(logs, lambda at: surrogate._loss(at, *arguments)[0], 1e-6)
    assert surrogate._loss(logs, *arguments)[1] == pytest.approx(numeric, abs=1e-3)


VARIABLES = [Variable("gap", "continuous", 0, 9, False, {}),
             Variable("load", "continuous", 0, 9, False, {}),
             Variable("metal", "choice", 0, 2, False, {0: "tin", 1: "iron", 2: "lead"})]
GRID = np.array(list(np.ndindex(10, 10, 3)), float)


def test_a_corner_that_fails_is_named():
    failed = (GRID[:, 1] >= 6) & (GRID[:, 2] == 1)
    conditions, inside = failure_region(GRID, failed, VARIABLES)
    assert conditions == ["metal is iron", "load ≥ 6"] and (inside == failed).all()
    assert failure_region(GRID, GRID[:, 0] < 3, VARIABLES)[0] == ["gap ≤ 2"]


def test_failures_at_random_seldom_get_a_region():
    tables = (uniform(300, 3, seed) for seed in range(100))
    assert sum(bool(failure_region(x[:, :2], x[:, 2] < 0.1, VARIABLES[:2])[0]) for x in tables) <= 5


@pytest.mark.parametrize("rule, margin", [
    ("a + 2 * b <= 10", 2), ("-a^2 >= -2^3^0 - 3", 1), ("sqrt(8 * a) > min(b, 7) / 2", 2.5),
    ("a + b == 5", 0), ("a != 1", None),
    ("1 < a < 3", None), ("nox.h5>=3", None), ("a / (b - 3) < 1", None),
    ("(a > 1 ? b : 0) <= 4", None), ("exit(1) < 2", None),
])
def test_a_rules_margin(rule, margin):
    found = rules.sides(rule, {"a": 2.0, "b": 3.0})
    assert (found and found.limit.margin(found.left)) == margin


def test_a_chain_is_split_into_its_comparisons():
    assert rules.comparisons("a < b <= 2 * c && c > 1") == ["a < b", "b <= 2 * c", "c > 1"]
    assert rules.comparisons("a < 1 || a > 2") == ["a < 1 || a > 2"]
