"""The commands of the manual work as written. The pages on own problems and on soft sensors have
tests of their own, which also check the results that they promise."""

import re
import sys

import pytest

from support.program import ROOT, run_command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/running.md", "docs/clusters.md"])
def test_its_commands_run(tmp_path, page):
    for folder in ("jobs", "analysis"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    scripts = [text for text in blocks(page, "sh") if "skerry " in text and ".sh " not in text]
    assert scripts
    for script in scripts:
        run_command("sh", "-ec", script, cwd=tmp_path)


def test_the_tutorial_gives_what_it_shows(tmp_path):
    page = "docs/tutorial-simulator.md"
    for folder in ("jobs", "analysis"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    for language, name in (("toml", "amplifier.toml"), ("spice", "amplifier.cir.in")):
        example = (ROOT / "jobs/examples" / name).read_text()
        assert all(excerpt in example for excerpt in blocks(page, language))

    script = "".join(blocks(page, "sh")).replace("python3 ", f"{sys.executable} ")
    output = run_command("sh", "-ec", script, cwd=tmp_path)
    assert re.findall(r"^(\w+) = (\d+\.\d\d)", blocks(page, "text")[0], re.M) == re.findall(
        r"^(\w+) = (\d+\.\d\d)", output, re.M)
    powers = re.findall(r"^best +power = (\S+) mW", output, re.M)
    assert float(powers[-1]) == pytest.approx(9.12, rel=0.02)
    folder = tmp_path / "amplifier"
    assert (folder / "files/best/amplifier.cir").exists()
    assert "held by gain ≥ 26 dB, bandwidth ≥ 2 MHz, swing" in (folder / "run.html").read_text()
    survey = (folder / "survey.html").read_text()
    assert "power depends most on RF" in survey and "Where R1 ≥" in survey


def test_its_study_file_and_its_python_run(skerry, monkeypatch):
    (study,) = blocks("docs/running.md", "toml")
    (skerry.folder / "study.toml").write_text(study)
    skerry("run study.toml --generations 5 --output run.h5")

    monkeypatch.chdir(skerry.folder)
    found = {}
    exec(blocks("docs/file-formats.md", "python")[0], found)
    assert list(found["names"]) == ["de+cmaes"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
