"""skerry eval on the user's objectives, the Python worker, the examples and the manual."""

import re
import shutil

import pytest

from support.own_problems import write
from support.program import ROOT, messages, run_command


def python(skerry, source, flags="", **options):
    write(skerry, "cost.py", source)
    return skerry("eval --problem python:cost.py " + flags, **{"stdin": "1 2\n", **options})


def test_eval_takes_the_dimension_from_the_point_and_prints_constraints(skerry):
    result = skerry("eval --problem worker:cat --constraints 2", stdin="\n1 2.5 -3\n4,5,6\n")
    assert result.stdout == "1 2.5 -3\n4 5 6\n"


def test_eval_explains_a_wrong_answer(skerry):
    result = skerry("eval --problem command:cat", stdin="1 2\n", status=1)
    assert result.stdout == "nan\n"
    assert "line 1: the program answered 2 numbers, but 1 is needed" in result.stderr


def test_eval_reports_failures_in_json(skerry, objectives):
    assert skerry.json("eval " + objectives("plugin", "half"), stdin="-1\n2\n", status=1) == {
        "values": [None, 4], "failures": ["the plugin returned 7", None]}


def test_eval_keeps_to_the_variables(skerry):
    write(skerry, "study.toml", 'problem="worker:cat"\nvariable=[{name="m", choices=["a","b"]}]')
    assert skerry("eval study.toml", stdin="b\n", ranks=2).stdout.split() == ["1"]
    assert "one of a, b" in skerry.refusal("eval study.toml", stdin="2\n")


def test_eval_answers_each_line_before_it_waits_for_the_next(skerry):
    process = skerry.start("eval --problem sphere --dimension 1")
    for text, answers in (("1\n", [1]), ("2\n3\n\n1", [4, 9]), ("0\r\n", [100])):
        process.stdin.write(text)
        process.stdin.flush()
        assert [float(process.stdout.readline()) for _ in answers] == answers
    assert process.communicate("5", timeout=10) == ("25\n", "")


def test_eval_keeps_many_lines_in_order_up_to_a_bad_one(skerry):
    lines = "".join(f"{n}\n" for n in range(50_000))
    result = python(skerry, "def objective(x): return x[0] if x[0] != 40000 else None",
                    stdin=lines + "1 2\n", status=2)
    assert result.stdout == lines.replace("\n40000\n", "\nnan\n")
    failure, refusal = messages(result.stderr)
    assert "line 40001: " in failure and "line 50001 has 2 numbers" in refusal


def test_eval_keeps_a_commands_files_on_request(skerry):
    write(skerry, "deck.in", "size {{x1}}")
    write(skerry, "solve.sh", "read x; echo solving >log; echo 0; exit $x")
    command = "eval --problem 'command:sh solve.sh' --template deck=deck.in --keep tried"
    skerry(command, stdin="0\n3\n", status=1)
    kept = {str(path.relative_to(skerry.folder / "tried")): path.read_text()
            for path in skerry.folder.glob("tried/*/*")}
    assert kept == {"1/deck": "size 0", "1/log": "solving\n", "2/deck": "size 3",
                    "2/log": "solving\n"}
    assert "tried exists already" in skerry.refusal(command, stdin="0\n")
    assert "only to command:" in skerry.refusal("eval --problem sphere --keep new")


@pytest.mark.parametrize("source, flags, answer", [
    ("def objective(x): print(7); return sum(x)", "", "3"),
    ("def objective(x): return x[0], [x[1], True]", "--constraints 2", "1 2 1"),
    ("import numpy\ndef objective(x): return (x ** 2).sum(keepdims=True)", "", "5"),
    ("import sys\nobjective = lambda x: len(sys.stdin.read())\n"
     "if __name__ == '__main__': sys.exit()", "", "0"),
])
def test_python_function_needs_no_plumbing(skerry, source, flags, answer):
    # Debian's Python has NumPy.
    result = python(skerry, source, flags, env={"PATH": "/usr/bin:/bin"})
    assert result.stdout == answer + "\n"


def test_python_exception_fails_its_point_alone(skerry):
    result = python(skerry, "def objective(x):\n    return 1 / x[0]", stdin="0\n2\n", status=1)
    assert result.stdout == "nan\n0.5\n"
    assert re.search(r"ZeroDivisionError.*cost.py, line 2", result.stderr)


def test_python_says_what_to_return(skerry):
    result = python(skerry, "def objective(x): return {0: 1}", status=1)
    assert "returned a dict; it must return a number" in result.stderr


@pytest.mark.parametrize("trouble, cause", [("os.abort()", "signal 6"),
                                            ("time.sleep(600)", "timed out")])
def test_python_crash_or_hang_in_a_batch_fails_its_point_alone(skerry, trouble, cause):
    source = f"import os, time\ndef objective(x): return {trouble} if x[0] == 70 else x[0]"
    lines = "".join(f"{n}\n" for n in range(100))
    result = python(skerry, source, "--timeout 0.5", stdin=lines, status=1)
    assert result.stdout == lines.replace("70", "nan") and cause in result.stderr


def test_python_time_out_covers_neither_the_imports_nor_a_batch(skerry):
    source = ("import time\ntime.sleep(1.5)\nopen('loads', 'a').write('.')\n"
              "def objective(x): time.sleep(0.1 * (x[0] > 19)); return 0")
    lines = "".join(f"{n}\n" for n in range(32))
    assert python(skerry, source, "--timeout 0.6", stdin=lines).stdout == "0\n" * 32
    assert (skerry.folder / "loads").read_text() == "."


@pytest.mark.parametrize("source, cause", [
    ("def objective(x) return 1", "SyntaxError"),
    ("import no_such_module", "no_such_module"),
    ("def cost(x): return 1", "no function objective (it has cost)"),
    ("def objective(a, b): return 1", "must take one point"),
])
def test_python_file_that_cannot_serve_is_refused(skerry, source, cause):
    write(skerry, "cost.py", source)
    message = skerry.refusal("run --problem python:cost.py --lower 0,0 --upper 1 --output o.h5")
    assert cause in message
    assert not list(skerry.folder.glob("o.h5*"))


def shell(commands, folder):
    output = run_command("sh", "-ec", commands, cwd=folder)
    assert "failed" not in output or "ngspice" in output  # some circuits have no bandwidth
    return [float(best) for best in re.findall(r"^best +(?:\w+ = )?(\S+)", output, re.MULTILINE)]


BEST = {"spring": 0.012665, "vessel": 6059.714, "weld": 1.724852, "can": 553.2, "pipe": 18.47,
        "amplifier": 9.12}


@pytest.mark.parametrize("study", sorted((ROOT / "jobs/examples").glob("*.toml")),
                         ids=lambda path: path.stem)
def test_example_runs_as_its_header_says(tmp_path, study):
    shutil.copytree(study.parent, tmp_path / "jobs/examples")
    (tmp_path / "include").symlink_to(ROOT / "include")
    [commands] = re.findall(r"^#   (.*)", study.read_text(), re.MULTILINE)
    assert shell(commands, tmp_path) == [pytest.approx(BEST[study.stem], rel=0.02)]


def test_manual_works_as_written(tmp_path):
    page = (ROOT / "docs/own-problems.md").read_text()
    bests = []
    for name, language, text in re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", page, re.DOTALL):
        if name:
            (tmp_path / name).write_text(text)
        elif language == "sh":
            bests += shell(text, tmp_path)
    valley, beam, restarted, bowl = bests
    assert valley < 1e-4 and bowl < 1e-8
    assert (tmp_path / "best/1/report.txt").read_text().startswith(f"area {beam:g}")
    assert 599.998 <= restarted <= beam < 601  # 12 wide and 50 high; awk prints six digits
