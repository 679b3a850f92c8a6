"""The commands of the manual work as written. The pages on own problems and on soft sensors have
tests of their own, which also check the results that they promise."""

import re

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
