"""The statistics, against examples worked by hand and against scipy."""

import math

import numpy as np
import pytest
from scipy import stats as scipy_stats

from skerry_analysis import stats


def test_separate_samples_are_two_of_twenty_arrangements():
    test = stats.rank_sum([1, 2, 3], [4, 5, 6])
    assert (test.p, test.a12) == (pytest.approx(2 / 20), 1)
    assert stats.rank_sum([4, 5, 6], [1, 2, 3]).a12 == 0


def test_exact_p_is_conditional_on_the_ties():
    # The ranks are 1, 3, 3 against 3, 5, 6: a sum of 7 where 10.5 is expected. Of the 20 choices,
    # three give {1, 3, 3} and three give {3, 5, 6}. Of the nine pairs, 8 are won with ties halved.
    test = stats.rank_sum([0, 1, 1], [1, 2, 3])
    assert (test.p, test.a12) == pytest.approx((6 / 20, 8 / 9))


def test_large_samples_are_corrected_for_ties_and_continuity():
    # 20 zeros have rank 10.5 and 20 ones 30.5, so the first sum is 310 where 410 is expected.
    variance = 20 * 20 / 12 * (41 - 2 * (20**3 - 20) / (40 * 39))
    test = stats.rank_sum([0] * 15 + [1] * 5, [0] * 5 + [1] * 15)
    assert test.p == pytest.approx(math.erfc(99.5 / math.sqrt(2 * variance)))
    assert test.a12 == 0.75


def test_equal_samples_do_not_differ():
    assert stats.rank_sum([0] * 30, [0] * 30) == stats.RankSum(1, 0.5)


@pytest.mark.parametrize("method, sizes", [("exact", (2, 15)), ("asymptotic", (16, 60))])
def test_rank_sum_agrees_with_scipy(method, sizes):
    random = np.random.default_rng(1)
    for _ in range(30):
        first, second = (random.normal(size=random.integers(*sizes)) for _ in range(2))
        if method == "asymptotic":
            first, second = first.round(), second.round()
        theirs = scipy_stats.mannwhitneyu(second, first, method=method)
        ours = stats.rank_sum(first, second)
        assert ours.p == pytest.approx(theirs.pvalue)
        assert ours.a12 == pytest.approx(theirs.statistic / first.size / second.size)


def test_too_few_runs_can_never_differ():
    assert not stats.can_differ(1, 1000)
    assert not stats.can_differ(3, 3)  # 2/20
    assert stats.can_differ(4, 4)  # 2/70
    assert not stats.can_differ(4, 4, tests=2)


def test_holm_steps_down_and_never_falls():
    assert stats.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert stats.holm([0.3, 0.01], tests=5) == pytest.approx([1, 0.05])


def test_friedman_with_a_tie():
    # Rank sums 4.5, 8.5 and 11 give 12/48 * 213.5 - 48 = 5.375; one tied pair divides by 1 - 6/96.
    ranks = np.array([[1, 2, 3], [1, 2, 3], [1, 3, 2], [1.5, 1.5, 3]])
    test = stats.friedman(ranks)
    assert test.statistic == pytest.approx(5.375 / (1 - 6 / 96))
    assert test.p == pytest.approx(math.exp(-test.statistic / 2))
    assert test.p == pytest.approx(scipy_stats.friedmanchisquare(*ranks.T).pvalue)
    assert test.critical_difference == pytest.approx(2.3437 * math.sqrt(12 / 24), rel=1e-4)
    assert stats.friedman(np.full((5, 3), 2.0)).p == 1


def test_cliques_are_the_longest_stretches():
    assert stats.cliques([1, 1.5, 2.2, 2.4, 5], 1) == [(0, 1), (1, 3)]


def test_quantiles_rank_a_missing_result_last():
    assert stats.quantile(np.array([4, 1, 2, np.inf]), 0.5) == 3
    assert stats.quantile(np.array([1, 2, np.inf]), 0.5) == 2
    assert stats.quantile(np.array([1, np.inf]), 0.5) == np.inf


def test_moments_neither_underflow_nor_overflow():
    assert stats.mean(np.array([1.5e308, 1.5e308])) == 1.5e308
    assert stats.deviation(np.array([1e-222, 2e-222, 3e-222])) / 1e-222 == pytest.approx(1)
    assert math.isnan(stats.deviation(np.array([1.0])))
