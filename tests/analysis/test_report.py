"""The report command, and its pages in a real browser."""

import os
import shutil
import subprocess
import sys

import pytest

from skerry_analysis.cli import main
from support.browser import Browser, find_chromium
from support.program import ROOT


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not find_chromium():
        pytest.skip("chromium is not on PATH")
    opened = Browser(tmp_path_factory.mktemp("profile"))
    yield opened
    opened.close()


def report(folder, *arguments):
    assert main(["report", *map(str, arguments), "--output", str(folder / "report.html")]) == 0
    return folder / "report.html"


@pytest.mark.parametrize("kind, finding, sections", [
    ("crowd", "over 5 problems", "Ranking|Convergence|Final results|Runtime distributions"),
    ("twins", "de ranks first", "Final results|Centred and shifted"),
    ("lone_run", "The highest feasible value that de found is 1.4",
     "Runners-up|Which variables matter|Responses against variables|Failures|Search|Islands"),
    ("beam_grid", "The lowest mass", "Best design|Limits|What the limits cost|Runners-up|Ranges"),
    ("model", "The model predicts NOx", "Predictions|Errors|Inputs|Tuning"),
    ("nasty", "<img src=x onerror=alert(1)>", "Rank-sum tests"),
])
def test_pages_open_cleanly(browser, tmp_path, request, kind, finding, sections):
    paths = request.getfixturevalue(kind)
    page = report(tmp_path, *(paths if isinstance(paths, list) else [paths]))
    for width in (1100, 360):
        browser.open(page, width)
        assert finding in browser.evaluate("document.querySelector('h1').textContent")
        assert sections in browser.evaluate(
            "[...document.querySelectorAll('h2')].map(h => h.textContent).join('|')")
        widths = browser.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) > 3 and min(widths) > 300
        assert browser.evaluate("document.documentElement.scrollWidth") <= width
        assert width == 360 or browser.evaluate(
            "[...document.querySelectorAll('.scroll')].every(e => e.scrollWidth <= e.clientWidth)")
        urls = {sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")}
        assert {url for url in urls if not url.startswith("data:")} == {page.as_uri()}
        assert browser.seen("Log.entryAdded") + browser.seen("Runtime.exceptionThrown") == []


def test_runs_without_any_result_are_reported_as_such(make, disc, tmp_path):
    broken = "run --problem command:false --dimension 2 --lower 0 --upper 1 --evaluations 6"
    page = report(tmp_path, make("broken", broken + " --algorithm de", status=1)).read_text()
    assert "No evaluation succeeded" in page and "Exit code" in page
    outside = disc("outside", "--algorithm de,pso --runs 2 --evaluations 3")
    assert "None of the 4 runs found a feasible point" in report(tmp_path, outside).read_text()
    assert "de found no feasible point" in report(tmp_path, outside, "--run", 0).read_text()


def test_only_an_earlier_report_is_replaced(pair, lone_run, tmp_path, capsys):
    report(tmp_path, lone_run, "--run", 0)
    page = report(tmp_path, lone_run)
    page.write_text("my notes")
    for output, more in ((page, []), (pair, ["--overwrite"])):
        before = output.read_bytes()
        assert main(["report", str(pair), "--output", str(output), *more]) == 2
        assert output.read_bytes() == before
    assert len(capsys.readouterr().err.splitlines()) == 2


@pytest.mark.parametrize("option, cause", [
    ("--run=99", "numbered 0 to 7"), ("--reference=abc", "choose from de; pso"),
    ("--tolerance=-1", "0 or more"), ("--output=absent/page.html", "no folder absent"),
    ("--output=page.pdf", "the export command writes .pdf"),
])
def test_bad_options_are_named(pair, tmp_path, monkeypatch, capsys, option, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["report", str(pair), option]) == 2
    assert cause in capsys.readouterr().err and not any(tmp_path.iterdir())


def test_an_unknown_option_gets_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["report", "a.h5", "--refrence=de"])
    (line,) = capsys.readouterr().err.splitlines()
    assert "--refrence" in line


def test_the_installed_package_writes_a_report(lone_run, tmp_path):
    pytest.importorskip("pip")
    source = shutil.copytree(ROOT / "analysis", tmp_path / "source")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                    "--no-build-isolation", "--target", tmp_path / "site", source], check=True)
    done = subprocess.run(
        [tmp_path / "site/bin/skerry-analysis", "report", lone_run], cwd=tmp_path, text=True,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "report.html\n", "")
    assert (tmp_path / "site/skerry_analysis/py.typed").exists()
