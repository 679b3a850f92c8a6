"""What the report and the export tell about a program's failures, and its log."""

import pandas as pd
import pytest

from skerry_analysis import load
from skerry_analysis.cli import main
from skerry_analysis.report import build_pages

STUDY = """
problem = "python:cost.py"
constraints = 1
algorithm = "de"
evaluations = 400
lower = 1
variable = [
  { name = "ribs", upper = 4, integer = true },
  { name = "metal", choices = ["cast iron", "=tin"] },
  { name = "gap", lower = 1e-4, upper = 1, log = true },
  { name = "load", value = 3 },
]
"""
COST = """
def objective(ribs, metal, gap, load):
    assert gap > 1e-3, f"no mesh at step {gap}"
    return gap - ribs + len(metal), gap - 0.5
"""


@pytest.fixture
def folder(skerry):
    (skerry.folder / "study.toml").write_text(STUDY)
    (skerry.folder / "cost.py").write_text(COST)
    skerry("run study.toml --output run.h5")
    return skerry.folder


def test_failures_are_grouped_located_and_can_be_repeated(skerry, folder):
    (page,) = build_pages([folder / "run.h5"])
    failures = next(section for section in page.sections if section.title == "Failures")
    ((message, _, _, times, point),) = ([c.value for c in row] for row in failures.tables[0].rows)
    assert times == load(folder / "run.h5").runs["failed"][0] > 1
    assert message in skerry("eval study.toml", stdin=point, status=1).stderr
    strips = failures.charts[1].draw().axes[0].get_yticklabels()
    assert strips[0].get_text() == "gap" and len(strips) == 3


def test_the_best_point_has_its_words_and_says_where_it_is_at_a_bound(folder):
    ribs, metal, gap, fixed = build_pages([folder / "run.h5"])[0].sections[0].tables[0].rows
    assert (ribs[1].value, ribs[1].mark, metal[1].value) == (4, "(upper bound)", "=tin")
    assert gap[1].mark == fixed[1].mark == ""


def test_the_exported_log_has_each_point_by_name(folder):
    assert main(["export", str(folder / "run.h5"), "--format=csv", f"--output={folder}/out"]) == 0
    log = pd.read_csv(folder / "out/evaluations.csv", float_precision="round_trip")
    assert set(log["metal"]) == {"cast iron", "'=tin"}
    assert (log["status"] == "ok").equals(log["gap"] > 1e-3)
    assert log.query("status == 'ok'").eval("`constraint 1` == gap - 0.5").all()


def test_each_run_finds_its_points_among_other_dimensions_and_files(skerry, folder):
    (folder / "sum.py").write_text("def objective(x): return sum(x), x[-1]")
    skerry("run --problem python:sum.py --constraints 1 --dimension 3,2 --lower -1 --upper 1 "
           "--runs 2 --algorithm de --evaluations 50 --output sums.h5")
    results = load(folder / "run.h5", folder / "sums.h5")
    for run in range(1, 5):
        log = results.log(run)
        x = log.filter(regex=r"^x\d")
        assert x.shape == (50, 3 if run < 3 else 2)
        assert x.sum(axis=1).tolist() == pytest.approx(log["value"].tolist())
        assert x.iloc[:, -1].tolist() == log["constraint 1"].tolist()
