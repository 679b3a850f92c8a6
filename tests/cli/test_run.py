"""`skerry run` on one rank: its document, its stopping rules, its files."""

import json
import os
import pty
import re
import subprocess

import h5py
import numpy as np
import pytest

from support.program import ENVIRONMENT, PROGRAM, ROOT, algorithms, differences

SPHERE = "--problem sphere --shift --dimension 5 --algorithm etlbo"


def test_the_document_describes_the_run(skerry):
    (run,) = skerry.runs(SPHERE, "--evaluations", "8000", "--seed", "7")
    point = " ".join(map(repr, run["x"]))
    value = skerry("eval --problem sphere --shift --dimension 5", stdin=point).stdout

    assert float(value) == run["best"] == run["error"] < 1e-8
    assert run["seconds"] > 0
    expected = {"problem": "sphere", "dimension": 5, "instance": 1, "algorithm": "etlbo", "seed": 7,
                "feasible": True, "evaluations": 8000, "failed": 0, "stopped": "evaluations"}
    assert {key: run[key] for key in expected} == expected
    assert list(skerry.folder.iterdir()) == []


def test_the_first_rule_reached_stops_the_run(skerry):
    def stop(flags):
        (run,) = skerry.runs(f"{SPHERE} {flags}")
        return run

    by_generations = stop("--generations 10 --evaluations 1e6")
    assert (by_generations["stopped"], by_generations["evaluations"]) == ("generations", 640)
    assert stop("--generations 10 --evaluations 100")["stopped"] == "evaluations"
    by_target = stop("--target 1e-3")
    assert by_target["stopped"] == "target" and 1e-9 < by_target["best"] <= 1e-3
    by_time = stop("--time-limit 0.2 --evaluations 1e15")
    assert by_time["stopped"] == "time-limit" and by_time["seconds"] >= 0.2


def test_a_target_error_follows_each_optimum(skerry):
    runs = skerry.runs("--problem bbob:1 --instance 1-3 --algorithm de --target-error 1e-4")
    assert [(run["stopped"], run["error"] <= 1e-4) for run in runs] == [("target", True)] * 3


def test_runs_differ_from_each_other_and_repeat_exactly(skerry):
    def bests(flags):
        return [run["best"] for run in skerry.runs(f"{SPHERE} --evaluations 500 {flags}")]

    five = bests("--runs 5 --seed 0")
    assert len(set(five)) == 5
    assert bests("--runs 5 --seed 0") == five
    assert bests("--seed 3") == five[3:4]


def test_a_study_covers_every_combination_in_order(skerry):
    runs = skerry.runs("--problem sphere,bbob:2-3 --dimension 2,3 --instance 4,6 --runs 2 "
                       "--algorithm tlbo,de --evaluations 50")
    keys = ("problem", "dimension", "instance", "algorithm", "seed")
    assert [tuple(run[key] for key in keys) for run in runs] == [
        (p, d, i, a, s) for p in ("sphere", "bbob:2", "bbob:3") for d in (2, 3) for i in (4, 6)
        for a in ("tlbo", "de") for s in (1, 2)]


def test_names_may_be_typed_as_papers_print_them(skerry):
    runs = skerry.runs("--problem bbob:1,6-7,sphere --algorithm CMA-ES,CG_TLBO --evaluations 50")
    assert [run["problem"] for run in runs[::2]] == ["bbob:1", "bbob:6", "bbob:7", "sphere"]
    assert [run["algorithm"] for run in runs[:2]] == ["cmaes", "cg-tlbo"]


def test_all_is_recorded_as_every_algorithm(skerry):
    flags = "--problem sphere --evaluations 50 --output r.h5 --resume --algorithm"
    assert [run["algorithm"] for run in skerry.runs(f"{flags} all")] == algorithms()
    skerry(f"run {flags} {','.join(algorithms())}")


def test_a_budget_may_grow_with_the_dimension(skerry):
    flags = "--problem sphere --dimension 2,5,200 --algorithm de --evaluations-per-variable 20000"
    assert [run["evaluations"] for run in skerry.runs(f"{flags} --evaluations 120000")] == [
        40_000, 100_000, 120_000]
    assert [run["evaluations"] for run in skerry.runs(flags.replace(",200", ""))] == [
        40_000, 100_000]


def test_a_finished_run_says_how_to_search_on(skerry):
    skerry("run --problem sphere --evaluations 50 --output r.h5")
    assert "--known" in skerry.refusal("run --resume --output r.h5 --seed 9")


def test_the_summary_counts_failures_by_their_cause(skerry):
    (skerry.folder / "f.sh").write_text(
        'read -r x\ncase $x in 1) echo "mesh folded" >&2; exit 9;; 2|3) exit 4;; esac\necho "$x"\n')
    (skerry.folder / "s.toml").write_text(
        'problem = "command:sh f.sh"\n'
        '[[variable]]\nname = "n"\nlower = 1\nupper = 4\ninteger = true')

    printed = skerry("run s.toml --algorithm de --evaluations 40 --output r.h5").stdout

    assert re.search(r"failures +2 like: .*4.*\n +1 like: .*9.*mesh folded", printed)
    assert printed.startswith(skerry("show r.h5").stdout)
    assert '"variables":{"n":4}' in skerry("show r.h5 --json").stdout


def test_the_results_file_follows_the_contract(skerry):
    runs = skerry.runs(SPHERE, "--runs", "2", "--generations", "3000", "--output", "r.h5")

    assert [path.name for path in skerry.folder.iterdir()] == ["r.h5"]
    assert skerry.json("show r.h5")["runs"] == runs
    with h5py.File(skerry.folder / "r.h5") as file:
        assert (file.attrs["format"], file.attrs["format_version"]) == ("skerry-results", 2)
        assert list(file["runs/algorithm"].asstr()) == ["etlbo"] * 2
        assert file["solutions/x"][:].reshape(2, 5).tolist() == [run["x"] for run in runs]
        trace = {name: column[:] for name, column in file["trace"].items()}
        rows = (trace["run"] == 1) & (trace["island"] == 1)
        assert rows.sum() < 120 and list(trace["generation"][rows][[0, -1]]) == [0, 3000]
        assert (np.diff(trace["best"][rows]) <= 0).all()
        steps = file["improvements/best"][file["improvements/run"][:] == 1]
        assert (np.diff(steps) < 0).all() and steps[-1] == runs[1]["best"]
        assert set(file["migrations/destination"]) == {0, 1}


def test_the_recorded_study_repeats_the_run(skerry):
    skerry(f"run {SPHERE} --set form=paper --lower -90,-80,-70,-60,-99.5 --output a.h5")
    with h5py.File(skerry.folder / "a.h5") as file:
        (skerry.folder / "again.toml").write_text(file.attrs["study"])
    skerry("run again.toml --output b.h5")
    assert differences(skerry.folder / "a.h5", skerry.folder / "b.h5") == []


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_flags_override_the_study_file(skerry, start, line_end):
    lines = ['problem = "sphere"', "shift = true", "dimension = 5", 'algorithm = "etlbo"',
             "evaluations = 900", "seed = 2", "[set]", 'update = "sequential"']
    (skerry.folder / "s.toml").write_bytes((start + line_end.join(lines)).encode())
    (from_file,) = skerry.runs("s.toml --seed 5")
    (from_flags,) = skerry.runs(f"{SPHERE} --evaluations 900 --seed 5 --set update=sequential")
    assert from_file["x"] == from_flags["x"]


def test_islands_can_each_have_their_own_algorithm(skerry):
    skerry("run --generations 10 --output r.h5", ROOT / "jobs/studies/archipelago.toml")
    with h5py.File(skerry.folder / "r.h5") as file:
        assert file["runs/algorithm"].asstr()[0] == "de+tlbo+cmaes"
        assert "weight=0.6" in file["runs/parameters"].asstr()[0]
        last = file["trace/generation"][:] == 10
        assert list(file["trace/evaluations"][last][[0, 1, 3]]) == [660, 840, 660]


def test_a_box_without_the_optimum_has_no_error(skerry):
    (run,) = skerry.runs("--problem sphere --algorithm de --lower 1,2 --upper 5")
    assert (run["x"], run["error"]) == ([1, 2], None)


def test_progress_is_redrawn_on_a_terminal_and_kept_off_standard_output(skerry):
    ours, theirs = pty.openpty()
    result = subprocess.run([PROGRAM, "run", *SPHERE.split(), "--time-limit", "1.5", "--json"],
                            stdout=subprocess.PIPE, stderr=theirs, env=ENVIRONMENT, check=True)
    shown = os.read(ours, 65536).decode()
    assert "\r" in shown and " evaluations, best " in shown and " left" in shown
    assert json.loads(result.stdout)["runs"][0]["stopped"] == "time-limit"


@pytest.mark.parametrize("command", ["run", "eval", "show", "list", "merge"])
def test_help_has_examples(skerry, command):
    assert command in skerry("--help").stdout
    assert f"skerry {command}" in skerry(f"{command} --help").stdout.split("Examples:")[1]


def test_list_gives_parameters_with_their_defaults(skerry):
    listing = {entry["name"]: entry for entry in skerry.json("list")["algorithms"]}
    assert {p["name"]: p["default"] for p in listing["etlbo"]["parameters"]}["form"] == "invariant"
    assert "rastrigin" in skerry("list").stdout
