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
