"""Rules, designs of experiments, known points, and runs that are given more budget."""

import random
import time

import h5py
import numpy as np
import pytest

from support.own_problems import evaluations, write
from support.program import algorithms, differences, kill_session, messages
from support.sleepy import read_log

DESIGNS = ["sobol", "lhs", "grid", "random"]
BOWL = ("def objective(x):\n    print(*x, file=open('calls', 'a'))\n"
        "    return sum((v - 0.1 * i) ** 2 for i, v in enumerate(x))\n")
OWN = "--problem python:f.py --dimension 3 --lower 0 --upper 1"


@pytest.fixture
def bowl(skerry):
    write(skerry, "f.py", BOWL)
    return skerry


def calls(skerry):
    return [tuple(map(float, line.split()))
            for line in (skerry.folder / "calls").read_text().splitlines()]


def points(skerry, name="r.h5"):
    return np.array([row["x"] for row in evaluations(skerry.folder / name)])


def test_every_algorithm_keeps_rules_and_steps(bowl):
    write(bowl, "s.toml", 'problem = "python:f.py"\nlower = 0\nupper = 1\n'
          'require = ["a + b + c == 1", "a * d <= 0.1", "b >= c"]\n'
          'variable = [{name = "a"}, {name = "b"}, {name = "c"}, {name = "d", step = 0.1}]')
    runs = bowl.runs(f"s.toml --algorithm {','.join(algorithms() + DESIGNS)} --evaluations 300")
    a, b, c, d = np.array(calls(bowl)).T
    assert abs(a + b + c - 1).max() < 2e-14 and all(a * d <= 0.1) and all(b >= c)
    assert set(d) <= {n / 10 for n in range(11)}
    assert all(run["evaluations"] == 300 for run in runs if run["algorithm"] != "grid")
    assert runs[0]["best"] == pytest.approx(0.16 + 1 / 120, abs=1e-3)


@pytest.mark.parametrize("search", ["--evaluations 400 --parallel 8", "--evaluations 20000",
                                    "--evaluations 20000 --algorithm de,cmaes"])
def test_ten_ordered_variables_are_searched_well(bowl, search):
    order = " <= ".join(f"x{i}" for i in range(1, 11))
    for run in bowl.runs(f"--problem python:f.py --dimension 10 --lower -1 --upper 2 {search} "
                         f"--require '{order}' --seed 1"):
        assert run["best"] < 1e-4


def test_auto_stops_once_it_has_tried_all_that_the_rules_allow(bowl):
    (run,) = bowl.runs("--problem python:f.py --lower 0,0 --upper 4 --integer 1,2 "
                       "--require 'x1 + x2 <= 2' --evaluations 50")
    assert (run["stopped"], run["evaluations"], len(set(calls(bowl)))) == ("exhausted", 6, 6)


@pytest.mark.parametrize("design, count", [("sobol", 64), ("lhs", 50)])
def test_a_design_has_a_point_in_every_stratum(skerry, design, count):
    skerry(f"run --problem sphere --lower 0,0,0 --upper 1 --algorithm {design} --population 7 "
           f"--evaluations {count} --output r.h5")
    for column in points(skerry).T:
        assert sorted((column * count).astype(int)) == list(range(count))


def test_a_grid_has_every_combination_and_then_stops(skerry):
    (run,) = skerry.runs("--problem sphere --lower 0,0 --upper 1,2 --integer 2 --algorithm grid "
                         "--evaluations 16 --output r.h5")
    assert points(skerry).tolist() == [[a / 4, b] for a in range(5) for b in range(3)]
    assert run["stopped"] == "exhausted"


def test_a_design_is_the_same_on_any_ranks_and_feeds_a_fit(bowl):
    for ranks in (None, 3):
        bowl(f"run {OWN} --algorithm sobol --evaluations 100 --output {ranks}.h5", ranks=ranks)
    assert differences(bowl.folder / "None.h5", bowl.folder / "3.h5") == []
    fit = bowl.json("fit 3.h5")
    assert fit["inputs"] == ["x1", "x2", "x3"] and fit["validation"]["r2"] > 0.99


def test_all_leaves_the_designs_out_and_a_list_compares_settings(skerry):
    names = [run["algorithm"] for run in skerry.runs(
        "--problem sphere --algorithm all --set de.weight=0.5,0.9 --evaluations 200")]
    assert "de(weight=0.5)" in names and "de(weight=0.9)" in names
    assert len(names) == len(algorithms()) + 1


@pytest.mark.parametrize("search", ["", "--seed 1", "--algorithm de", "--algorithm cmaes",
                                    "--algorithm sobol"])
def test_known_points_are_neither_run_nor_charged(bowl, search):
    (first,) = bowl.runs(f"{OWN} --algorithm sobol --evaluations 60 --output d.h5")
    (run,) = bowl.runs(f"{OWN} --known d.h5 --evaluations 30 {search}")
    assert run["evaluations"] == 30 and run["best"] <= first["best"]
    assert len(calls(bowl)) == len(set(calls(bowl))) == 60 + run["calls"]


def test_a_known_point_can_be_the_answer(bowl):
    write(bowl, "k.csv", "objective;x3;x2;x1\n-5;0,3;0,2;0,1\n-9;7;0;0\n;0,5;0,5;0,5\n")
    result = bowl(f"run {OWN} --known k.csv --evaluations 10 --output r.h5")
    (run,) = bowl.json("show r.h5")["runs"]
    assert (run["best"], run["x"]) == (-5, [0.1, 0.2, 0.3])
    (note,) = messages(result.stderr)
    assert "1 that lack a result (first: line 4, objective)" in note
    assert "line 3, variable 3" in note


@pytest.mark.parametrize("table, told", [
    ("x1,x2,x3\n0,0,0\n", "objective"), ("x1,x2,objective\n0,0,0\n", "x3"),
    ("x1,x2,x3,objective\n0,0,0,1\n0,0,1,3 kg\n", "k.csv:3"),
    ("x1,x2,x3,objective\n0,0,5,1\n", "no point that can be used")])
def test_a_table_that_cannot_serve_is_refused(bowl, table, told):
    write(bowl, "k.csv", table)
    assert told in bowl.refusal(f"run {OWN} --known k.csv")


def test_results_from_before_an_edit_are_refused(bowl):
    bowl(f"run {OWN} --algorithm de --population 10 --evaluations 10 --output d.h5")
    write(bowl, "f.py", BOWL + "# a remark\n")
    flags = f"{OWN} --known d.h5 --algorithm de --population 20 --evaluations 10"
    assert "f.py has changed" in bowl.refusal(f"run {flags}")
    assert bowl.runs(f"{flags} --accept-edits")[0]["calls"] == 10


def test_words_that_an_export_has_guarded_are_read(skerry):
    write(skerry, "s.toml", 'problem = "command:cat"\n'
          'variable = [{name = "-O", choices = ["-O1", "-O2"]}]')
    write(skerry, "k.csv", "'-O,value,status\n'-O2,-3,ok\n'-O1,,failed\n")
    (run,) = skerry.runs("s.toml --known k.csv")
    assert (run["variables"], run["best"], run["evaluations"]) == ({"-O": "-O2"}, -3, 0)


def test_start_says_that_it_runs_known_points_again(bowl):
    write(bowl, "k.csv", "x1,x2,x3,objective\n0,0,0,1\n")
    assert "--known" in messages(bowl(f"run {OWN} --start k.csv --evaluations 5").stderr)[0]


def test_another_functions_results_are_not_known_points(skerry):
    skerry("run --problem bbob:1 --algorithm lhs --evaluations 20 --output d.h5")
    assert "no run of bbob:1" in skerry.refusal("run --problem bbob:1 --instance 2 --known d.h5")


@pytest.mark.parametrize("search", ["", "--seed 1", "--algorithm de --population 10 --islands 2",
                                    "--algorithm lhs", "--algorithm pso --runs 2"])
def test_a_finished_run_goes_on_with_more_budget(bowl, search):
    first = bowl.runs(f"{OWN} --evaluations 50 --output r.h5 {search}")
    before = {tuple(x) for x in points(bowl)}
    runs = bowl.runs("--output r.h5 --resume --evaluations 90")
    assert all(run["evaluations"] == 90 and run["best"] <= then["best"]
               for run, then in zip(runs, first, strict=True))
    assert before < {tuple(x) for x in points(bowl)}
    assert len(calls(bowl)) == sum(run["calls"] for run in runs) <= 90 * len(runs)
    assert "evaluations was 90" in bowl.refusal("run --output r.h5 --resume --evaluations 70")


def test_a_continued_run_keeps_its_population(skerry, slow_problem):
    flags = f"{slow_problem} --plugin-argument '0.001 0.001' --algorithm de --population 200"
    skerry(f"run {flags} --evaluations 10200 --output r.h5")
    (continued,) = skerry.runs("--output r.h5 --resume --evaluations 12200",
                               env={"SLEEPY_LOG": "log"})
    (unbroken,) = skerry.runs(f"{flags} --evaluations 12200")
    assert continued["x"] == unbroken["x"] and len(read_log(skerry.folder / "log")) == 2000


def test_every_algorithm_can_be_continued(skerry):
    flags = f"--problem sphere --shift --algorithm {'+'.join(algorithms() + DESIGNS)}"
    (first,) = skerry.runs(f"{flags} --evaluations 100001 --output r.h5", ranks=2)
    (run,) = skerry.runs("--output r.h5 --resume --evaluations 400000")
    assert run["evaluations"] == 400_000 and run["best"] <= first["best"]
    with h5py.File(skerry.folder / "r.h5") as file:
        assert all(np.diff(file["improvements/evaluations"][:]) > 0)


def test_a_larger_time_limit_counts_the_time_already_spent(skerry, slow_problem):
    flags = f"{slow_problem} --plugin-argument '10 10' --algorithm de --output r.h5 --resume"
    (first,) = skerry.runs(f"{flags} --time-limit 0.5")
    (run,) = skerry.runs(f"{flags} --time-limit 1.5")
    assert first["evaluations"] < run["evaluations"] <= 152 and run["seconds"] >= 1.5


@pytest.mark.parametrize("algorithm", ["auto", "cmaes", "de", "lhs", "grid", "sobol"])
@pytest.mark.parametrize("kind", ["worker", "plugin"])
def test_kills_change_nothing_under_rules_with_known_points(skerry, slow_program, slow_problem,
                                                            kind, algorithm):
    problem = (slow_program(kind, "1 1") if kind == "worker" else
               f"{slow_problem} --plugin-argument '1 1'") + " --require 'x1^2 + x2 <= 9' --seed 1"
    skerry(f"run {problem} --algorithm random --evaluations 20 --output known.h5")
    flags = (f"run {problem} --known known.h5 --algorithm {algorithm} --population 8 --resume "
             "--checkpoint-interval 0.02 --evaluations")
    for name in ("r.h5", "unbroken.h5"):
        skerry(f"{flags} 100 --output {name}")
    skerry(f"{flags} 300 --output unbroken.h5")
    moments = random.Random(1)
    for _ in range(3):
        job = skerry.start(f"{flags} 300 --output r.h5")
        time.sleep(moments.uniform(0.02, 0.1))
        kill_session(job)
    skerry(f"{flags} 300 --output r.h5")
    assert differences(skerry.folder / "r.h5", skerry.folder / "unbroken.h5") == []
