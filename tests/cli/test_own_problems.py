"""Bounds, integers, constraints, budgets and starting points, through the user's own objective."""

import collections

import h5py
import pytest

from support.own_problems import calls, evaluations, every_run, noting_calls, write
from support.program import algorithms, messages

KINDS = ["plugin", "worker", "command"]


def test_every_algorithm_gives_up_when_everything_fails(skerry, objectives):
    runs = every_run(skerry, objectives("plugin", "broken") + "--lower 0,0 --upper 1,1 "
                     "--evaluations 1e6", status=1)
    for run in runs:
        assert run["x"] is None and run["best"] is None and run["stopped"] == "failures", run
        assert 1000 <= run["failed"] == run["evaluations"] < 10_000, run


@pytest.mark.parametrize("kind", KINDS)
def test_total_failure_shows_its_first_cause(skerry, objectives, kind):
    result = skerry("run " + objectives(kind, "broken") + "--lower 0,0 --upper 1,1 "
                    "--evaluations 20", status=1)
    assert "every evaluation failed" in result.stdout
    assert ("returned 7" if kind == "plugin" else "the mesh is tangled") in result.stderr


def test_fixed_variable_never_moves(skerry, objectives):
    runs = every_run(skerry, objectives("plugin", "sphere") + "--lower -5,2,-5 --upper 5,2,5 "
                     "--evaluations 4000", env=noting_calls(skerry))
    assert {x[1] for x in calls(skerry)} == {2}
    for run in runs:
        assert run["best"] == pytest.approx(4, abs=0.01), run


def test_optimum_in_a_corner_is_found_from_inside(skerry, objectives):
    runs = every_run(skerry, objectives("plugin", "sum") + "--lower 1,1 --upper 2,2 "
                     "--evaluations 20000", env=noting_calls(skerry))
    assert all(1 <= value <= 2 for x in calls(skerry) for value in x)
    for run in runs:
        assert run["x"] == pytest.approx([1, 1], abs=0.02), run


def test_integers_are_whole_everywhere(skerry, objectives):
    runs = every_run(skerry, objectives("plugin", "off-grid") + "--dimension 3 --lower 0 --upper 5 "
                     "--integer 1,2,3 --evaluations 2000", env=noting_calls(skerry))
    assert {value for x in calls(skerry) for value in x} == set(range(6))
    for run in runs:
        assert run["x"] == [2, 2, 2] and run["best"] == pytest.approx(0.48), run


def test_ends_of_an_integer_are_as_likely_as_its_middle(skerry, objectives):
    skerry.runs(objectives("plugin", "sphere") + "--dimension 1 --lower 0 --upper 5 --integer 1 "
                "--algorithm de --population 6000 --evaluations 6000", env=noting_calls(skerry))
    counts = collections.Counter(calls(skerry))
    assert len(counts) == 6 and all(880 < count < 1120 for count in counts.values()), counts


def test_constraint_needs_no_penalty(skerry, objectives):
    for run in every_run(skerry, objectives("plugin", "line") + "--lower -5,-5 --upper 5,5 "
                         "--constraints 1 --evaluations 20000"):
        assert run["feasible"] and sum(run["x"]) >= 1 - 1e-15, run
        assert run["best"] == pytest.approx(0.5, abs=0.02), run


def test_without_a_feasible_point_the_least_violating_is_given(skerry, objectives):
    arguments = objectives("plugin", "line") + "--lower -1,-1 --upper 0,0.5 --constraints 1 "
    runs = every_run(skerry, arguments + "--evaluations 500", env=noting_calls(skerry))
    violations = [1 - x - y for x, y in calls(skerry)]
    for i, run in enumerate(runs):
        assert not run["feasible"], run
        assert 1 - run["x"][0] - run["x"][1] == min(violations[500 * i:500 * (i + 1)]), run
    assert "no feasible point" in skerry("run " + arguments).stdout


def test_equality_holds_within_its_tolerance(skerry, objectives):
    # As an inequality, x1 + x2 >= 1 would let the largest value be 50.
    [run] = skerry.runs(objectives("plugin", "line") + "--lower 0,0 --upper 5,5 --maximize "
                        "--equalities 1 --tolerance 0.01")
    assert run["feasible"] and run["best"] == pytest.approx(1.01**2, abs=1e-4)


def test_maximising_visits_the_points_of_minimising_the_negation(skerry, objectives):
    box = "--dimension 1 --lower -5 --upper 5 --evaluations 4000 "
    up = every_run(skerry, objectives("plugin", "hill") + box + "--maximize --target 9.999 "
                   "--output up.h5", env=noting_calls(skerry))
    points = calls(skerry)
    down = every_run(skerry, objectives("plugin", "valley") + box + "--target -9.999",
                     env=noting_calls(skerry))
    assert calls(skerry) == points
    for high, low in zip(up, down):
        assert high["stopped"] == "target" and high["best"] == -low["best"] >= 9.999, high
    with h5py.File(skerry.folder / "up.h5") as file:
        assert file["trace/best"][-1] == file["improvements/best"][-1] == up[-1]["best"]


@pytest.mark.parametrize("kind", ["plugin", "worker"])
def test_budget_is_an_exact_count_of_calls(skerry, objectives, kind):
    every_run(skerry, objectives(kind, "sphere") + "--lower -5,-5 --upper 5,5 --islands 4 "
              "--population 20 --evaluations 1003 --noisy --output out.h5",
              env=noting_calls(skerry))
    assert len(calls(skerry)) == 1003 * len(algorithms())
    if kind == "worker":
        log = evaluations(skerry.folder / "out.h5")
        assert collections.Counter(row["x"] for row in log) == collections.Counter(calls(skerry))


def test_time_limit_stops_a_slow_objective(skerry, objectives):
    # Every evaluation sleeps for 10 ms, so its count bounds the time, however busy the machine.
    for run in every_run(skerry, objectives("plugin", "slow") + "--lower -5,-5 --upper 5,5 "
                         "--evaluations 1e9 --time-limit 0.3"):
        assert run["stopped"] == "time-limit" and run["best"] is not None, run
        assert run["seconds"] >= 0.3 and run["evaluations"] <= 35, run


def test_plugin_that_fails_on_one_rank_ends_them_all(skerry, objectives):
    message = skerry.refusal("run " + objectives("plugin", "not-on-rank-1") + "--lower 0,0 "
                             "--upper 1,1 --output out.h5", ranks=3, timeout=30)
    assert "skerry_open" in message
    assert not list(skerry.folder.iterdir())


def test_every_kind_and_rank_count_gives_one_search(skerry, objectives):
    def search(kind, ranks):
        [run] = skerry.runs(objectives(kind, "half") + "--lower -1,-5 --upper 5,5 --algorithm de "
                            "--islands 2 --population 10 --evaluations 120", ranks=ranks)
        return run["x"], run["failed"]

    expected = search("plugin", None)
    assert expected[1] > 0
    assert search("worker", 3) == search("command", 3) == expected


def test_plugin_output_stays_out_of_the_json(skerry, objectives):
    assert skerry.runs(objectives("plugin", "chatty") + "--lower 0,0 --upper 1,1 --evaluations 50")


NAMED = """
problem = "python:cost.py"
evaluations = 600
variable = [
  { name = "metal", choices = ["steel", "cast iron", "tin"] },
  { name = "ribs", lower = 1, upper = 9, integer = true },
  { name = "gap", lower = 1e-8, upper = 1, log = true },
  { name = "bore", choices = [8, 12.5, 20] },
  { name = "load", value = 3 },
]
"""
COST = """
import math
def objective(load, metal, ribs, gap, bore):
    assert isinstance(ribs, int) and load == 3
    return (metal != "cast iron") + abs(ribs - 4) + math.log10(gap / 1e-6) ** 2 + abs(bore - 12.5)
"""


@pytest.fixture
def named(skerry):
    write(skerry, "study.toml", NAMED)
    write(skerry, "cost.py", COST)


def test_named_variables_reach_the_function_and_the_reports(skerry, named):
    [run] = skerry.runs("study.toml --evaluations 3000 --output out.h5")
    assert run["failed"] == 0
    assert run["variables"] == {"metal": "cast iron", "ribs": 4, "bore": 12.5, "load": 3,
                                "gap": pytest.approx(1e-6, rel=0.1)}
    assert "metal = cast iron" in skerry("show out.h5").stdout
    assert skerry.json("show out.h5")["runs"] == skerry.runs("--resume --output out.h5") == [run]


@pytest.mark.parametrize("table", [
    "Bore,gap,note,metal,ribs\n12.5,1e-6,today,cast iron,4\n",
    "metal;ribs;gap;bore\r\ntin;2;0,5;8\r\ncast iron;4;0,000001;12,5\r\n",
    "1 4 1e-6 12.5 3\n",
])
def test_starting_points_come_from_a_table(skerry, named, table):
    write(skerry, "start.csv", table)
    assert skerry.runs("study.toml --start start.csv --evaluations 2")[0]["best"] < 1e-20


def test_every_algorithm_keeps_its_starting_point(skerry, objectives):
    write(skerry, "start.csv", "3,3\n2.4,2.4\n")
    for run in every_run(skerry, objectives("plugin", "off-grid") + "--lower 0,0 --upper 9,9 "
                         "--start start.csv --evaluations 200"):
        assert run["x"] == [2.4, 2.4] and run["evaluations"] == 200, run


def test_earlier_result_is_matched_by_name_and_word(skerry, named):
    [first] = skerry.runs("study.toml --output first.h5")
    lines = NAMED.replace('"steel", "cast iron"', '"cast iron", "steel"').splitlines()
    lines[4], lines[5] = lines[5], lines[4]
    write(skerry, "study.toml", "\n".join(lines))
    [second] = skerry.runs("study.toml --start first.h5 --evaluations 1")
    assert second["variables"] == pytest.approx(first["variables"], rel=1e-14)


@pytest.mark.parametrize("table, cause", [
    ("metal,ribs,gap,bore\ntin,1,1,8\ntin,10,1,8\n", 'start.csv:3: row 2: variable "ribs" is 10'),
    ("metal,ribs,gap,bore\ntin,1.5,1,8\n", "a whole number from 1 to 9"),
    ("metal,ribs,gap,bore\ngold,1,1,8\n", "one of steel, cast iron, tin"),
    ("metal,ribs,gap,bore\ntin,1,,8\n", 'variable "gap" is missing'),
    ("metal,ribs,gap\ntin,1,1\n", '"bore"'),
    ("1,2\n", "the dimension is 5"),
])
def test_bad_starting_point_is_refused_before_any_evaluation(skerry, named, table, cause):
    write(skerry, "cost.py", "open('loaded', 'w')")
    write(skerry, "start.csv", table)
    assert cause in skerry.refusal("run study.toml --start start.csv")
    assert not (skerry.folder / "loaded").exists()


@pytest.mark.parametrize("variables, cause", [
    ('{name="a", lower=2, upper=1}', 'variable "a" has a lower bound, 2, above'),
    ('{name="a", lower=2}', 'variable "a" needs lower and upper'),
    ('{lower=0, upper=1}', "needs a name"),
    ('{name="a", value=1}, {name="a", value=1}', 'two variables are called "a"'),
    ('{name="a", lower=0, upper=1, log=true}', "above 0"),
    ('{name="a", lower=0, choices=[1]}', "cannot be combined with choices"),
    ('{name="a", choices=["x", "x"]}', '"x" twice'),
    ('{name="a", choices=["x", "y"], value="z"}', "one of x, y"),
    ('{name="a", lower=0, upper=1, value=2}', "from 0 to 1"),
    ('{name="a", lower=0, uper=1}', "did you mean upper"),
])
def test_bad_variable_is_refused(skerry, variables, cause):
    write(skerry, "study.toml", f'problem = "worker:cat"\nvariable = [{variables}]\n')
    assert cause in skerry.refusal("run study.toml")


@pytest.mark.parametrize("arguments, cause", [
    ("--problem worker:cat --lower 0 --upper 1", "--dimension"),
    ("--problem worker:cat --dimension 2", "--lower is missing"),
    ("--problem plugin:none.so --lower 0,0 --upper 1", "cannot load the plugin none.so"),
    ("--problem plugin:libm.so.6 --lower 0,0 --upper 1", "no skerry_evaluate"),
    ("--problem command:./none --lower 0,0 --upper 1", "does not exist"),
    ("--problem python:none.py --lower 0,0 --upper 1", "no Python file"),
    ("--problem worker:cat --lower 0,0 --upper 1 --template a=b", "only to command:"),
    ("--problem command:cat --lower 0,0 --upper 1 --template ../a=b", "inside the evaluation's"),
    ("--problem sphere --timeout 1", "--timeout applies only"),
])
def test_bad_problem_is_refused(skerry, arguments, cause):
    assert cause in skerry.refusal("run " + arguments)


def test_plugin_with_more_outputs_than_declared_is_refused(skerry, objectives):
    result = skerry("run " + objectives("plugin", "line") + "--lower 0,0 --upper 1,1", status=2)
    assert "writes the objective and 1 constraint" in messages(result.stderr)[0]


def test_commas_part_problems_but_not_commands(skerry):
    runs = skerry.runs("--lower 0,0 --upper 1,1 --evaluations 2 --problem",
                       "sphere,command:cut -d' ' -f1,9,command:echo 1")
    assert [run["problem"] for run in runs] == [
        "sphere", "command:cut -d' ' -f1,9", "command:echo 1"]
