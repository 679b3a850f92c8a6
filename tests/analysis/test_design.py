"""What the report, the exports and the notebook interface tell about a run's design."""

import pandas as pd
import pytest

from skerry_analysis import Design, Study, load
from skerry_analysis.cli import main
from skerry_analysis.report import build_pages, to_html


def table(page, name):
    """By the text of its first column, and then by its headings."""
    (found,) = (each for section in page.sections for each in section.tables if each.name == name)
    return {row[0].text: dict(zip(found.columns, row)) for row in found.rows}


def titles(page):
    return [section.title for section in page.sections]


def test_the_best_design_and_its_margins(beam_grid):
    (page,) = build_pages([beam_grid])
    assert page.finding == "The lowest mass found within the limits is 600 g."
    assert page.support[0] == "The design is held by stress ≤ 200 MPa and height <= 5 * width."
    point = table(page, "run-point")
    assert [point[name]["Value"].text for name in ("metal", "width", "height")] == [
        "alloy", "10", "50"]
    assert point["height"]["Range"].text == "20 to 60, step 5"

    limits = table(page, "run-limits")
    assert [row["State"].text for row in limits.values()] == ["binds", "slack", "binds"]
    assert limits["stiffness ≥ 1000"]["Margin"].value == 250
    assert limits["stiffness ≥ 1000"]["Of the limit"].text == "25.0%"
    assert "Search" not in titles(page) and "Ranges" in titles(page)


def test_runners_up_are_the_best_of_those_that_differ(beam_grid):
    design = Design(load(beam_grid))
    log = load(beam_grid).log(0).query("status == 'ok' and stress <= 200 and stiffness >= 1000")
    assert design.frame(design.leaders())["mass"].tolist() == sorted(log["mass"])[:5]


def test_runners_up_of_a_search_are_not_its_neighbours(lone_run):
    design = Design(load(lone_run))
    leaders = design.frame(design.leaders())
    assert len(leaders) == 1  # the disc that is feasible is a tenth of the box across
    assert design.margins["state"].tolist() == ["binds"] and design.margins["without"][0] > 10


def test_importance_names_the_variables_and_their_directions(beam_grid):
    found = Design(load(beam_grid)).importance.set_index(["response", "variable"])
    assert found["share"]["stress"].idxmax() == "height"
    assert found["share"]["stress", "metal"] < 0.01
    assert found["trend"]["stress", "height"] < -0.99 < 0.99 < found["trend"]["mass", "width"]
    (page,) = build_pages([beam_grid])
    shares = table(page, "run-importance")
    assert shares["height"]["stress"].mark == "↓" and shares["height"]["seconds"].text == "–"
    assert "For seconds it is too poor to trust" in to_html([page])
    assert "Where width ≥ 30 and metal is steel, 9 of 9 evaluations failed" in to_html([page])


def test_exports_have_the_responses_by_name(beam, tmp_path):
    path = beam("settings", "--algorithm de --set weight=0.5,0.9 --runs 2 --evaluations 60")
    assert main(["export", str(path), "--format=csv,tex", f"--output={tmp_path}"]) == 0
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert list(runs.columns[-4:]) == ["mass", "stress", "stiffness", "seconds"]
    assert runs["mass"].tolist() == runs["best"].tolist() and "skerry_seconds" in runs
    assert runs["method"].tolist() == ["de(weight=0.5)"] * 2 + ["de(weight=0.9)"] * 2
    assert Study(load(path), "de (weight=0.9)").reference == "de(weight=0.9)"

    log = pd.read_csv(tmp_path / "evaluations.csv").query("status == 'ok'")
    assert list(log.columns[:7]) == "metal width height mass stress stiffness seconds".split()
    assert log["stress"].tolist() == pytest.approx(list(5e6 / log["width"] / log["height"] ** 2))


def test_each_run_finds_its_responses_among_files_without_any(beam, beam_grid, lone_run):
    study = beam("settings", "--algorithm de --set weight=0.5,0.9 --runs 2 --evaluations 60")
    results = load(lone_run, beam_grid, study)
    assert results.responses["run"].unique().tolist() == [1, 2, 3, 4, 5]
    for run in range(1, 6):
        log = results.log(run).query("status == 'ok'")
        assert log["mass"].tolist() == log["value"].tolist()
    assert load(lone_run).responses.empty


def test_a_known_best_design_is_reported(beam, beam_grid, tmp_path):
    assert main(["export", str(beam_grid), "--format=csv", f"--output={tmp_path}"]) == 0
    path = beam("known", f"--algorithm de --evaluations 10 --known {tmp_path}/evaluations.csv")
    pages = build_pages([path])
    assert pages[0].finding.endswith("is 600 g.") and "known beforehand" in to_html(pages)


@pytest.mark.parametrize("responses, finding, best", [
    ('{name="a"}, {name="b"}', "11 designs gave a and b.", None),
    ('{name="a", at_least=2}, {name="b", at_least=2}', "Every limit is met by 7 of 11 designs.", 5),
    ('{name="a", at_least=20}, {name="b", goal="maximize"}',
     "No design met every limit; the nearest misses a ≥ 20.", 10),
    ('{name="a", equals=3}, {name="b", goal="maximize"}',
     "The highest b found within the limits is 7.", 3),
])
def test_the_finding_follows_what_was_asked(skerry, responses, finding, best):
    (skerry.folder / "f.py").write_text("def objective(x): return x[0], 10 - x[0]")
    (skerry.folder / "s.toml").write_text(f"response = [{responses}]")
    skerry("run s.toml --problem python:f.py --dimension 1 --lower 0 --upper 10 --integer 1 "
           "--algorithm grid --evaluations 11 --output r.h5")
    (page,) = build_pages([skerry.folder / "r.h5"])
    assert page.finding == finding and "No model is fitted" in to_html([page])
    if best is None:
        assert titles(page)[0] == "Ranges"
    else:
        assert table(page, "run-point")["x1"]["Value"].value == best


def test_runs_that_ask_for_nothing_are_not_ranked(skerry):
    (skerry.folder / "s.toml").write_text('problem = "worker:cat"\nresponse = [{name = "a"}]')
    skerry("run s.toml --dimension 1 --lower 0 --upper 1 --algorithm sobol,lhs --evaluations 8 "
           "--output r.h5")
    (page,) = build_pages([skerry.folder / "r.h5"])
    assert page.finding == "8 designs gave a." and "cannot be ranked" in page.cautions[0]


def test_a_run_without_a_log_says_so(make):
    (page,) = build_pages([make("long", "run --problem sphere --algorithm de --evaluations 20000")])
    assert titles(page)[:2] == ["Best design", "Search"] and "no log" in page.sections[0].text[0]
