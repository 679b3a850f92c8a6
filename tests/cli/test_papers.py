"""The papers' studies run, and the algorithms page keeps up with the catalogue."""

import re
import subprocess

import h5py

from support.program import BUILD, ENVIRONMENT, ROOT


def test_the_script_runs_every_study_and_reports(tmp_path):
    result = subprocess.run(
        [ROOT / "jobs/papers/run.sh", "some results", "--generations", "1"], cwd=tmp_path,
        env={**ENVIRONMENT, "LAUNCHER": "", "SKERRY_BUILD_DIR": str(BUILD)}, capture_output=True,
        text=True)
    assert result.returncode == 0, result.stderr

    folder = tmp_path / "some results"
    runs = {}
    for path in [*folder.glob("*-centred.h5"), *folder.glob("*-shifted.h5")]:
        with h5py.File(path) as file:
            runs[path.stem] = len(file["runs/best"])
    assert runs == {f"{paper}-{optimum}": count for optimum in ("centred", "shifted")
                    for paper, count in [("cg-tlbo", 2400), ("etlbo", 1440), ("assa", 1920)]}
    assert len(list(folder.glob("fit-*.h5"))) == 5
    assert sorted(path.stem for path in folder.glob("*.html")) == [
        "assa", "cg-tlbo", "etlbo", "models"]


def test_the_algorithms_page_has_every_default(skerry):
    page = (ROOT / "docs/algorithms.md").read_text()
    sources = page[page.index("## Sources and departures"):page.index("## Speed")]
    rows = dict(re.findall(r"^\| `([a-z-]+)` \|(.*)$", sources, re.MULTILINE))

    catalogue = [entry for entry in skerry.json("list")["algorithms"] if not entry["design"]]

    assert sorted(rows) == sorted(entry["name"] for entry in catalogue)
    for entry in catalogue:
        if entry["name"] != "auto":  # which has a page of its own
            own = {f"{p['name']}={p['default']}" for p in entry["parameters"]
                   if p["name"] not in ("form", "update")}
            assert set(re.findall(r"`([a-z-]+=\S+)`", rows[entry["name"]])) == own
