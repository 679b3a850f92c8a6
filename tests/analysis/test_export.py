"""Exported tables, figures and traces."""

import csv
import json
import shutil
import subprocess

import pandas as pd
import pytest

from skerry_analysis import Study, load
from skerry_analysis.cli import main


def export(folder, formats, *paths):
    out = folder / "out"
    assert main(["export", *map(str, paths), "--format", formats, "--output", str(out)]) == 0
    return out


def test_csv_has_every_digit(pair, tmp_path):
    out = export(tmp_path, "csv", pair)
    table = pd.read_csv(out / "results.csv", float_precision="round_trip").set_index("Statistic")
    summary = Study(load(pair)).summary.set_index("method")
    assert table.loc["SD", "pso"] == summary.loc["pso", "deviation"]
    runs = pd.read_csv(out / "runs.csv", float_precision="round_trip")
    assert runs[["method", "seed", "error"]].values.tolist() == (
        load(pair).runs[["algorithm", "seed", "error"]].values.tolist())
    assert main(["export", str(pair), "--output", str(out)]) == 2  # it is no longer empty


def test_names_stay_text(nasty, tmp_path):
    out = export(tmp_path, "csv,md,tex", nasty)
    assert "'=1+1" in next(csv.reader((out / "results.csv").read_text().splitlines()))
    markdown = (out / "results.md").read_text()
    assert r"\<img src=x" in markdown and r"\[\*\]\_b\_" in markdown and r"#\|\~" in markdown
    assert r"\$\textbackslash{}frac\{a\$ \& 50\%\_\#" in (out / "results.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles(nasty, crowd, tmp_path):
    tables = []
    for path in (nasty, crowd):
        (tmp_path / path.stem).mkdir()
        tables += export(tmp_path / path.stem, "tex", path).iterdir()
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
        + "".join(table.read_text() for table in tables) + r"\ref{tab:results}\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"],
                          cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert r"\newlabel{tab:results}" in (tmp_path / "paper.aux").read_text()


def test_figures_come_in_three_formats(pair, tmp_path):
    out = export(tmp_path, "svg,pdf,png", pair)
    for kind, start in (("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")):
        assert (out / f"convergence-sphere-shifted-d4.{kind}").read_bytes().startswith(start)


def test_iohprofiler_index_and_data_agree_with_the_runs(make, tmp_path):
    path = make("bbob", "run --problem bbob:8 --dimension 2,3 --instance 1,2 --algorithm de "
                        "--evaluations 300")
    home = export(tmp_path, "ioh", path) / "ioh" / "de"
    index = json.loads((home / "IOHprofiler_f8.json").read_text())
    assert (index["function_id"], index["algorithm"]["name"]) == (8, "de")
    assert index["maximization"] is False
    scenario = index["scenarios"][1]
    errors = load(path).runs.query("dimension == 3")["error"].tolist()
    assert [(run["instance"], run["best"]["y"]) for run in scenario["runs"]] == list(
        zip([1, 2], errors))
    blocks = (home / scenario["path"]).read_text().split("evaluations raw_y\n")[1:]
    assert [block.splitlines()[-1] for block in blocks] == [f"300 {error!r}" for error in errors]


@pytest.mark.parametrize("sign", [1, -1])
def test_iohprofiler_has_every_run_from_evaluation_1(skerry, sign):
    (skerry.folder / "f.py").write_text(
        "def objective(x): return (x[0], x[0] - 0.2) if x[1] < 0.4 else None")
    skerry("run --problem python:f.py --constraints 1 --lower 0,0 --upper 1 --algorithm de "
           "--evaluations 4 --runs 30 --output r.h5" + " --maximize" * (sign < 0), status=None)
    results = load(skerry.folder / "r.h5")
    runs = results.runs
    assert runs["best"].isna().any() and 0 < runs["feasible"].sum() < runs["best"].count()

    home = export(skerry.folder, "ioh", skerry.folder / "r.h5") / "ioh" / "de"
    (scenario,) = json.loads((home / "IOHprofiler_f1001.json").read_text())["scenarios"]
    data = pd.read_csv(home / scenario["path"], sep=" ").query("raw_y != 'raw_y'").astype(float)
    data["run"] = (data["evaluations"] == 1).cumsum() - 1
    assert data.groupby("run")["evaluations"].max().tolist() == [4] * 30
    finals = runs["best"].where(runs["feasible"], sign * 1e300).tolist()
    assert data.groupby("run")["raw_y"].last().tolist() == finals
    assert [run["best"]["y"] for run in scenario["runs"]] == finals
    reached = data[data["raw_y"].abs() <= 1].groupby("run")["evaluations"].min()
    feasible = results.evaluations.query("violation == 0").groupby("run")["number"].min() + 1
    assert reached.to_dict() == feasible.to_dict()


def test_names_that_we_use_too_stay_apart(pair, edited, tmp_path):
    path = edited(pair, algorithm=["Problem"] * 4 + ["Statistic"] * 4,
                  problem=["sim shifted, D = 1"] * 8)
    out = export(tmp_path, "csv,ioh", path)
    assert (out / "results.csv").read_text().splitlines()[0].split(",")[:2] == [
        "skerry_Problem", "skerry_Statistic"]
    index = json.loads((out / "ioh/problem/IOHprofiler_f1001.json").read_text())
    assert index["function_name"] == "sim shifted, D = 1 shifted"

    path = edited(pair, algorithm=["own"] * 8,
                  parameters=["own: islands=2"] * 4 + ["own: islands=3"] * 4)
    assert Study(load(path)).methods == ["own (islands=2)", "own (islands=3)"]
