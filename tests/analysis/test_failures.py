"""What the report and the export tell about a program's failures, and its log."""

import re

import h5py
import pandas as pd
import pytest

from skerry_analysis import load
from skerry_analysis.cli import main
from skerry_analysis.report import build_pages
from skerry_analysis.tables import to_markdown
from support.program import ROOT, differences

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


def test_the_file_holds_the_resolved_variables(skerry, folder):
    results = load(folder / "run.h5")
    columns = ["name", "kind", "lower", "upper", "log"]
    assert results.table("variables")[columns].values.tolist() == [
        ["ribs", "integer", 1, 4, False], ["metal", "choice", 0, 1, False],
        ["gap", "continuous", 1e-4, 1, True], ["load", "continuous", 3, 3, False]]
    assert results.table("choices")[["variable", "value", "word"]].values.tolist() == [
        [1, 0, "cast iron"], [1, 1, "=tin"]]
    skerry("merge run.h5 --output copy.h5")
    assert differences(folder / "run.h5", folder / "copy.h5") == []

    skerry("run --problem bbob:1 --dimension 2,3 --evaluations 10 --output cubes.h5")
    cubes = load(folder / "cubes.h5")
    assert len(cubes.table("variables")) == 2
    assert [(v.name, v.lower, v.upper) for v in cubes.variables(1)] == [
        ("x1", -5, 5), ("x2", -5, 5), ("x3", -5, 5)]


def test_the_summary_and_the_report_find_the_same_causes(skerry):
    (skerry.folder / "f.sh").write_text(
        'read n; seq $((n * 200)) | sed "s/$/ steps done/" >&2\n'
        '[ $n -lt 3 ] && echo "no licence" >&2 || echo "$PWD: diverged at t=$n.5" >&2\n'
        '[ $n = 6 ] && echo 1')
    (skerry.folder / "points.csv").write_text("\n".join("123456"))
    summary = skerry("run --problem 'command:sh f.sh' --dimension 1 --lower 1 --upper 6 --integer 1"
                     " --algorithm de --start points.csv --evaluations 6 --output r.h5").stdout

    assert re.findall(r"(\d) like: .*(diverged|no licence)", summary) == [
        ("3", "diverged"), ("2", "no licence")]
    log = load(skerry.folder / "r.h5").log(0).sort_values("x1")
    assert log["cause"].tolist() == [2, 2, 1, 1, 1, 0]
    (page,) = build_pages([skerry.folder / "r.h5"])
    (table,) = next(section for section in page.sections if section.title == "Failures").tables
    assert [row[3].value for row in table.rows] == [3, 2]


def test_results_of_format_1_give_the_same_report(skerry, folder):
    def tables(name):
        (page,) = build_pages([folder / name])
        return [to_markdown(table) for section in page.sections for table in section.tables]

    new = tables("run.h5")
    with h5py.File(folder / "run.h5", "r+") as file:
        del file["variables"], file["choices"], file["evaluations/cause"]
        file.attrs["format_version"] = 1
    skerry("merge run.h5 --output merged.h5")
    assert tables("run.h5") == tables("merged.h5") == new
    stored = ROOT / "tests/fixtures/format-1/results.h5"
    assert main(["export", str(stored), "--format=csv,svg", f"--output={folder}/out"]) == 0


def test_variables_keep_names_that_the_log_uses_too(skerry):
    names = ["value", "skerry_value", "seconds", "run", "constraint 1"]
    (skerry.folder / "f.py").write_text("def objective(x): return 100 + x[0], -1")
    (skerry.folder / "s.toml").write_text("".join(f'[[variable]]\nname = "{n}"\n' for n in names))
    skerry("run s.toml --problem python:f.py --constraints 1 --lower 0 --upper 1 --evaluations 10 "
           "--output r.h5")
    log = load(skerry.folder / "r.h5").log(0)
    assert log.columns.is_unique and list(log.columns[:5]) == names
    assert (log["skerry_skerry_value"] == 100 + log["value"]).all()
    assert (log["skerry_constraint 1"] == -1).all() and (log["skerry_run"] == 0).all()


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
