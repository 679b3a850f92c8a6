"""What a program leaves behind, and Python functions that start processes of their own."""

import os
import signal
import subprocess

import pytest

from support.own_problems import write
from support.program import wait_until

POOL = """
import dataclasses, multiprocessing

@dataclasses.dataclass
class Term:
    x: float

def square(term):
    return term.x ** 2

def objective(x):
    with multiprocessing.get_context("{method}").Pool(1) as pool:
        return sum(pool.map(square, map(Term, x)))

if __name__ == "__main__":
    raise SystemExit("not as a script")
"""
JOBLIB = """
from joblib import Parallel, delayed

def square(value):
    return value ** 2

def objective(x):
    return sum(Parallel(n_jobs=2)(delayed(square)(value) for value in x))
"""


def evaluated(skerry, name, text):
    (skerry.folder / "code").mkdir()
    write(skerry, f"code/{name}", text)
    return skerry(f"eval --timeout 30 --problem 'python:code/{name}'", stdin="1 2\n").stdout


@pytest.mark.parametrize("method, name", [
    ("spawn", "cost.py"), ("forkserver", "my cost-2.py"), ("fork", "cost.py"),
    ("spawn", "cost.v2.py"), ("forkserver", "time.py")])
def test_a_function_may_use_a_pool(skerry, method, name):
    assert evaluated(skerry, name, POOL.format(method=method)) == "5\n"


def test_a_function_may_use_joblib(skerry):
    if subprocess.run(["python3", "-c", "import joblib"], capture_output=True).returncode:
        pytest.skip("python3 has no joblib")
    assert evaluated(skerry, "cost.py", JOBLIB) == "5\n"


def test_a_killed_jobs_folder_is_removed_and_a_live_ones_is_not(skerry):
    scratch = skerry.folder / "scratch"
    (scratch / "skerry-result").mkdir(parents=True)
    elsewhere = [scratch / f"skerry-another.node-abcdef{suffix}" for suffix in ("", ".lock")]
    for path in elsewhere:
        path.touch()
    untouched = set(scratch.iterdir())
    write(skerry, "f.sh", 'touch mesh; [ -z "$HANG" ] || exec sleep 600; echo 1')
    run = "run --problem 'command:sh f.sh' --lower 0,0 --upper 1 --evaluations 2 --resume --output "

    def hanging(output):
        before = set(scratch.glob("*/*/mesh"))
        job = skerry.start(run + output, env={"TMPDIR": str(scratch), "HANG": "1"})
        wait_until(lambda: set(scratch.glob("*/*/mesh")) - before)
        return job, (set(scratch.glob("*/*/mesh")) - before).pop()

    (live, in_use), (killed, abandoned) = hanging("live.h5"), hanging("killed.h5")
    killed.send_signal(signal.SIGSTOP)
    for child in subprocess.check_output(["pgrep", "--parent", str(killed.pid)]).split():
        os.kill(int(child), signal.SIGKILL)
    killed.kill()
    killed.communicate()
    assert abandoned.exists()

    skerry(run + "killed.h5", env={"TMPDIR": str(scratch)})
    assert in_use.exists() and not abandoned.exists()
    live.kill()
    wait_until(lambda: set(scratch.iterdir()) == untouched)
