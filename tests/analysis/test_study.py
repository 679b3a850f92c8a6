"""What a study's numbers and words say, on real runs and on values worked by hand."""

import math

import numpy as np
import pytest

from skerry_analysis import Study, load
from skerry_analysis.comparison import Comparison
from skerry_analysis.progress import Progress
from skerry_analysis.report import build_pages


def words(*paths, **options):
    page = build_pages(paths, **options)[0]
    texts = [text for section in page.sections for text in section.text]
    return " ".join([page.finding, *page.support, *page.cautions, *texts])


def test_summary_and_test_by_hand(pair, edited):
    path = edited(pair, error=[1, 2, 3, 6, 10, 20, 30, 40])
    study = Study(load(path))
    de = study.summary.iloc[0]
    assert (de["mean"], de["median"], de["best"], de["worst"], de["rank"]) == (3, 2.5, 1, 6, 1)
    assert de["deviation"] == pytest.approx(math.sqrt(14 / 3))
    test = study.tests.iloc[0]
    assert (test["method"], test["a12"], test["outcome"]) == ("pso", 1, "+")
    assert test["p_holm"] == pytest.approx(2 / 70)
    assert Study(load(path), reference="PSO").tests["outcome"].tolist() == ["-"]
    assert words(path).startswith("de ranks first of 2 methods on sphere shifted, D = 4. ")


def test_a_lead_that_the_test_cannot_confirm_is_not_claimed(pair, edited):
    assert "not clearly ahead of pso" in words(edited(pair, error=[1, 3, 5, 7, 2, 4, 6, 8]))


def test_solved_runs_tie_unless_the_tolerance_is_zero(pair, edited):
    path = edited(pair, error=[0] * 4 + [1e-200] * 4)
    assert "de and pso share first place" in words(path)
    assert "de ranks first" in words(path, tolerance=0)


def test_runs_that_stop_at_their_target_tie(pair, edited):
    path = edited(pair, error=[1, 2, 3, 4, 5, 6, 7, 8], stopped=["target"] * 8)
    assert "share first place" in words(path)


def test_a_target_error_is_what_solved_means(make):
    path = make("target", "run --problem sphere,ackley --shift --dimension 2 --algorithm de "
                          "--runs 2 --target-error 1e-3 --evaluations 20000")
    assert "de solved 4 of 4 runs on 2 problems, to an error of 0.001" in words(path)


def test_close_values_get_the_digits_that_tell_them_apart(pair, edited):
    path = edited(pair, optimum=np.nan, error=np.nan, best=5885.33 + 1e-6 * np.arange(8))
    assert "is 5885.3300015 for de and 5885.3300055 for pso" in words(path)


def test_higher_is_better_when_maximising(pair, edited):
    path = edited(pair, maximize=1, optimum=np.nan, error=np.nan, best=[1, 2, 3, 4, 5, 6, 7, 8])
    study = Study(load(path))
    assert study.reference == "pso"
    assert study.summary[["median", "best", "worst"]].values.tolist() == [[2.5, 4, 1], [6.5, 8, 5]]


def test_infeasible_and_failed_runs_rank_last(pair, edited):
    path = edited(pair, best=[5, -9, -9, np.nan, 6, 7, 8, 9], feasible=[1, 0, 0, 0, 1, 1, 1, 1],
                  error=[5, *[np.nan] * 3, 6, 7, 8, 9], violation=[0, 2, 1, np.nan, 0, 0, 0, 0])
    study = Study(load(path))
    assert study.standing.tolist() == [1, 7, 6, 8, 2, 3, 4, 5]
    assert study.summary.iloc[0][["feasible", "mean", "median"]].tolist() == [1, 5, math.inf]
    text = words(path)
    assert "pso ranks first" in text and "2 runs without a feasible point" in text
    assert "1 run in which every evaluation failed" in text


def test_unfinished_and_repeated_runs_are_left_out(pair, edited):
    assert "8 runs left out as repeats" in words(pair, edited(pair))
    path = edited(pair, stopped=["evaluations"] * 7 + ["unfinished"])
    assert Study(load(path)).summary["runs"].tolist() == [4, 3]
    text = words(path)
    assert "1 run unfinished" in text and "1 test left out" in text and "needs 4 runs" in text
    assert "Friedman's test is left out" in text


def test_other_settings_and_other_boxes_are_not_pooled(pair, make):
    study = "run --problem sphere --shift --dimension 4 --algorithm de --runs 2 --evaluations 400"
    tuned, boxed = make("tuned", study + " --set weight=0.9"), make("boxed", study + " --upper 90")
    assert Study(load(pair, tuned)).methods == ["de (weight=0.5)", "pso", "de (weight=0.9)"]
    assert len(Study(load(pair, boxed)).cases) == 2


def test_only_the_method_drawn_to_the_origin_is_flagged(twins):
    study = Study(load(*twins))
    assert Comparison(study).flagged == ["cg-tlbo"]
    assert [case.shifted for case in study.ranked_cases] == [True, True]
    assert "cg-tlbo ranks first" in words(twins[0]) and "--shift" in words(twins[0])
    assert "de ranks first" in words(*twins) and "Budgets are unequal" in words(*twins)


def test_curves_agree_with_the_improvements(twins):
    study = Study(load(twins[1]))
    progress, case = Progress(study), study.cases[0]
    rows = case.rows["cg-tlbo"]
    steps = study.results.improvements
    steps = steps[steps["run"].isin(study.runs["run"][rows])]

    def best_after(evaluations):
        return steps[steps["evaluations"] <= evaluations].groupby("run")["best"].min().to_numpy()

    band = progress.band(case, "cg-tlbo")
    for at, *quartiles in list(zip(band.evaluations, band.low, band.median, band.high))[::-9]:
        assert quartiles == pytest.approx(np.quantile(best_after(at), [0.25, 0.5, 0.75]))
    assert progress.common_budgets[case.label] == 40 * 151
    assert progress.at_common_budget[rows].tolist() == best_after(40 * 151).tolist()

    evaluations, shares = progress.runtime_distribution([case])["de"]
    reached = study.loss[case.rows["de"], None] <= np.logspace(-8, 2, 51)
    assert evaluations[-1] == 40 * 151 and shares[-1] == pytest.approx(reached.mean())
    assert shares[0] == 0 < shares[-1] and (np.diff(shares) >= 0).all()


def test_lone_runs_make_a_study_unless_they_stand_beside_one(pair, make):
    run = "run --problem sphere --dimension 2 --algorithm de --evaluations 200 --seed"
    lone = [make(f"seed{seed}", run, seed) for seed in (1, 2)]
    assert build_pages(lone)[0].subject == "1 method · 1 problem · 2 runs"
    subjects = [page.subject for page in build_pages([pair, lone[0]])]
    assert subjects[0] == "2 methods · 1 problem · 8 runs" and subjects[-1].startswith("Run 0")
