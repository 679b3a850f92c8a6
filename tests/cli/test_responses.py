"""Named responses, read straight from a simulator's output, and the files that a run keeps."""

import resource
import shutil
import subprocess
import sys

import h5py
import pytest

from support.own_problems import write
from support.program import PROGRAM, messages

VARIABLES = ('variable = [{name = "a", lower = 0, upper = 4}, '
             '{name = "b", lower = 0, upper = 4, step = 0.25}]\n')
SIMULATOR = """read -r a b
awk -v a="$a" -v b="$b" 'BEGIN { print "cost = 99 (first guess)"; print "cost =", a + 2 * b
  if (a > 3.5) { print "ERROR: singular matrix"; exit }
  print "speed =", 1e6 * a * b, "Hz"; print "total", a - b >"noise.txt" }'
"""
RESPONSES = """response = [
  {name = "cost", goal = "minimize", after = "cost ="},
  {name = "speed", at_least = 2, after = "speed =", scale = 1e-6, unit = "MHz"},
  {name = "noise", after = "total", file = "noise.txt"}]
"""


@pytest.fixture
def study(skerry):
    write(skerry, "f.sh", SIMULATOR)
    write(skerry, "s.toml", f'problem = "command:sh f.sh"\n{VARIABLES}{RESPONSES}')
    return skerry


def test_responses_appear_by_name_in_the_users_units(study):
    result = study("run s.toml --evaluations 120 --seed 1 --output r.h5")
    (run,) = study.json("show r.h5")["runs"]
    assert run["responses"] == pytest.approx({"cost": 4, "speed": 2, "noise": 1}, abs=0.01)
    assert run["feasible"] and run["best"] == run["responses"]["cost"]
    assert " MHz" in result.stdout and "at least 2: binds" in result.stdout
    with h5py.File(study.folder / "r.h5") as file:
        assert list(file["responses/name"].asstr()) == ["cost", "speed", "noise"]
        a, b = file["evaluations/x"][:].reshape(-1, 2).T
        logged = file["evaluations/responses"][:].reshape(-1, 3)
    assert logged[a < 3.5, 2] == pytest.approx((a - b)[a < 3.5], abs=1e-4)
    assert all(b * 4 == (b * 4).round())


def test_eval_shows_each_response_beside_its_line(study):
    lines = study("eval s.toml", stdin="1 0.5\n").stdout.splitlines()
    assert lines[0].startswith("cost = 2 ") and lines[0].endswith("from: cost = 2")
    assert "0.5 MHz" in lines[1] and "broken" in lines[1] and "speed = 500000 Hz" in lines[1]


def test_a_text_that_is_not_found_fails_the_point_and_says_which_and_where(study):
    error = study("eval s.toml", stdin="4 1\n", status=1).stderr
    assert 'gave no speed: "speed =" is not in its standard output' in error
    assert "singular matrix" in error


@pytest.mark.parametrize("body", ["return 5 - (a - 1) ** 2, a + b, 7",
                                  "return {'sum': a + b, 'yield': 5 - (a - 1) ** 2, 'n': 7}"])
def test_a_function_returns_them_in_order_or_by_name(skerry, body):
    write(skerry, "f.py", f"def objective(a, b):\n    {body}\n")
    write(skerry, "s.toml", f'problem = "python:f.py"\n{VARIABLES}'
          'response = [{name = "yield", goal = "maximize"}, {name = "sum", equals = 3}, '
          '{name = "n"}]')
    (run,) = skerry.runs("s.toml --evaluations 300 --seed 1")
    assert run["responses"] == pytest.approx({"yield": 5, "sum": 3, "n": 7}, abs=1e-3)


@pytest.mark.parametrize("responses, told", [
    ('{name = "p", goal = "least"}', "minimize or maximize"),
    ('{name = "a", goal = "minimize"}', 'called "a" too'),
    ('{name = "p", at_least = 2, at_most = 1}', "is not below"),
    ('{name = "p", goal = "minimize", file = "../out"}', "own folder"),
    ('{name = "p"}', "nothing to search for")])
def test_a_response_that_makes_no_sense_is_refused(skerry, responses, told):
    write(skerry, "s.toml", f'problem = "command:cat"\n{VARIABLES}response = [{responses}]')
    assert told in skerry.refusal("run s.toml")


def test_long_output_is_read_in_constant_memory(skerry):
    write(skerry, "f.sh", "echo cost = 1; yes 'step = 2 cost' | head -c 100000000")
    write(skerry, "s.toml", f'problem = "command:sh f.sh"\n{VARIABLES}'
          'response = [{name = "cost", goal = "minimize", after = "cost ="}]')
    measure = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
               f"print(resource.getrusage({resource.RUSAGE_CHILDREN}).ru_maxrss)")
    lines = subprocess.check_output([sys.executable, "-c", measure, PROGRAM, "eval", "s.toml"],
                                    cwd=skerry.folder, text=True, input="1 1\n").splitlines()
    assert lines[0].startswith("cost = 1 ") and int(lines[-1]) < 60_000


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_run_keeps_the_files_of_its_best_point_and_of_some_failures(study, ranks):
    (run,) = study.runs("s.toml --algorithm sobol --evaluations 64 --keep kept", ranks=ranks)
    kept = study.folder / "kept"
    assert sorted(path.name for path in kept.iterdir()) == [
        "best", "failure-1-1", "failure-1-2", "failure-1-3"]
    assert float((kept / "best/noise.txt").read_text().split()[1]) == run["responses"]["noise"]
    assert "singular" in (kept / "failure-1-1/skerry-output.txt").read_text()
    assert "new or empty folder" in study.refusal("run s.toml --keep kept")


def test_eval_shares_its_points_among_the_ranks(skerry):
    write(skerry, "f.sh", 'read -r x; sleep 0.15; echo "$x $PPID"')
    result = skerry("eval --problem 'command:sh f.sh' --constraints 1 --keep kept", ranks=3,
                    stdin="".join(f"{n}\n" for n in range(12)))
    values, parents = zip(*map(str.split, result.stdout.splitlines()))
    assert list(map(int, values)) == list(range(12)) and len(set(parents)) == 3
    assert len(list((skerry.folder / "kept").iterdir())) == 12 and messages(result.stderr) == []


@pytest.mark.skipif(not shutil.which("ngspice"), reason="ngspice is not installed")
def test_a_real_deck_needs_no_script(skerry, shared):
    source = shared / "simulators/opamp"
    shutil.copy(source / "opamp.cir.in", skerry.folder)
    variables = (source / "study.toml").read_text().partition("variable =")[2]
    write(skerry, "s.toml", f"""problem = "command:ngspice -n -b opamp.cir"
template = {{"opamp.cir" = "opamp.cir.in"}}
response = [
  {{name = "power", goal = "minimize", after = "power =", unit = "uW"}},
  {{name = "gain", at_least = 80, after = "gain =", unit = "dB"}},
  {{name = "ugf", at_least = 20, after = "ugf  ", scale = 1e-6, unit = "MHz"}},
  {{name = "pm", at_least = 60, after = "pm  ", unit = "degrees"}}]
variable = {variables}""")
    shown = skerry("eval s.toml", env={"OMP_NUM_THREADS": "1"}).stdout
    assert [line.split()[3] for line in shown.splitlines()] == ["uW", "dB", "MHz", "degrees"]
