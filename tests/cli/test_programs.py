"""Outside programs that fail, hang or are killed, and the log of their evaluations."""

import collections
import os
import signal
import subprocess
import time

import pytest

from support.own_problems import alive, calls, evaluations, every_run, noting_calls, write
from support.program import differences, wait_until

BOX = "--lower -1,-1 --upper 1,1 "
KINDS = ["worker", "command"]


def script(skerry, kind, body):
    """A problem that runs `body` for each point (x, y), and then answers y."""
    write(skerry, "script.sh", f'cd "$SKERRY_START_DIR"\nwhile read x y; do {body}\necho $y; done')
    return f"--problem '{kind}:sh script.sh' " + BOX


def pids(skerry):
    path = skerry.folder / "pids"
    return path.read_text().split() if path.exists() else []


@pytest.mark.parametrize("kind", KINDS)
def test_hanging_point_times_out_and_the_run_goes_on(skerry, kind):
    write(skerry, "start.csv", "0.5,0.25\n")
    hang = "{ sleep 600 & echo $$ $! >>pids; wait; }"
    problem = script(skerry, kind, f"[ $x,$y = 0.5,0.25 ] && {hang}")
    # The ranks wait out the runs' time-outs side by side.
    runs = every_run(skerry, problem + "--start start.csv --timeout 1 --evaluations 20 "
                     "--output out.h5", ranks=9)
    assert {(run["evaluations"], run["failed"]) for run in runs} == {(20, 1)}
    failed = [row for row in evaluations(skerry.folder / "out.h5") if row["status"] != "ok"]
    assert [row["run"] for row in failed] == list(range(len(runs)))
    assert all(row["status"] == "timed-out" and row["seconds"] >= 1 for row in failed)
    assert len(pids(skerry)) == 2 * len(runs)
    wait_until(lambda: not any(map(alive, pids(skerry))), 5)


@pytest.mark.parametrize("kind", KINDS)
def test_retry_gives_the_search_of_a_sound_program(skerry, kind):
    search = "--population 6 --evaluations 36 --retries 1 --output "
    every_other_call_fails = "if [ -s failed ]; then : >failed; else echo >failed; exit 1; fi"
    every_run(skerry, script(skerry, kind, ":") + search + "sound.h5")
    every_run(skerry, script(skerry, kind, every_other_call_fails) + search + "flaky.h5")
    assert differences(skerry.folder / "sound.h5", skerry.folder / "flaky.h5") == [
        "evaluations/attempts", "runs/calls", "sources"]
    assert {row["attempts"] for row in evaluations(skerry.folder / "flaky.h5")} == {2}


@pytest.mark.parametrize("kind", KINDS)
def test_lasting_failure_keeps_its_code_and_text(skerry, objectives, kind):
    runs = every_run(skerry, objectives(kind, "half") + BOX + "--retries 2 --population 6 "
                     "--evaluations 36 --noisy --output out.h5", env=noting_calls(skerry))
    log = evaluations(skerry.folder / "out.h5")
    failed = [row for row in log if row["x"][0] < 0]
    assert sum(run["failed"] for run in runs) == len(failed) > 0
    for row in failed:
        assert (row["status"], row["attempts"], row["exit_code"]) == ("failed", 3, 7)
        assert "the mesh is tangled" in row["message"]
    if kind == "command":  # a worker's first failure also costs it the batch that it was in
        attempts = [row["x"] for row in log for _ in range(row["attempts"])]
        assert collections.Counter(calls(skerry)) == collections.Counter(attempts)
    for row in log:
        if row["x"][0] >= 0:
            assert (row["status"], row["attempts"], row["message"]) == ("ok", 1, "")
            assert row["value"] == pytest.approx(row["x"][0] ** 2 + row["x"][1] ** 2)
            assert row["seconds"] > 0


def test_long_run_tells_its_first_failure_early(skerry):
    problem = script(skerry, "command", "sleep 0.2; echo no mesh >&2; exit 3")
    process = skerry.start("run " + problem)
    assert "exited with code 3" in process.stderr.readline()
    assert process.stderr.readline() == "no mesh\n"


def test_every_algorithm_outlasts_a_crashing_worker(skerry, objectives):
    for run in every_run(skerry, objectives("worker", "half") + "--lower -0.1,1 --upper 5,2 "
                         "--evaluations 100"):
        assert run["evaluations"] == 100 and run["x"][0] >= 0, run


@pytest.mark.parametrize("kind", KINDS)
def test_point_is_run_once_unless_noisy(skerry, objectives, kind):
    arguments = objectives(kind, "sphere") + BOX + "--integer 1,2 --algorithm de --evaluations 100 "
    [run] = skerry.runs(arguments, env=noting_calls(skerry))
    assert run["evaluations"] == 100
    assert len(calls(skerry)) == len(set(calls(skerry))) == 9
    skerry.runs(arguments + "--noisy", env=noting_calls(skerry))
    assert len(calls(skerry)) == 100


# timeout moves its child to a process group of its own.
SLEEPS = "touch litter; timeout 600 sleep 600 & echo $$ $! >>pids; wait"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_no_child_or_scratch_folder_outlives_the_run(skerry, kind, how):
    scratch = skerry.folder / "scratch"
    scratch.mkdir()
    process = skerry.start("run " + script(skerry, kind, SLEEPS), env={"TMPDIR": str(scratch)})
    wait_until(lambda: len(pids(skerry)) == 2)
    session = ["pgrep", "--session", pids(skerry)[0]]
    wait_until(lambda: len(subprocess.run(session, capture_output=True).stdout.split()) == 3)
    family = subprocess.run(session, capture_output=True, text=True).stdout.split()
    assert kind == "worker" or list(scratch.glob("skerry-*"))
    process.send_signal(how)
    process.communicate(timeout=10)
    wait_until(lambda: not any(map(alive, family)) and not list(scratch.glob("skerry-*")), 10)


@pytest.mark.parametrize("kind", KINDS)
def test_signal_to_the_whole_job_fails_no_evaluation(skerry, kind):
    body = "sleep 0.01; echo >>count; [ $(wc -l <count) = 7 ] && { echo $$ >pids; exec sleep 600; }"
    arguments = script(skerry, kind, body) + "--algorithm de --evaluations 20 --output out.h5 "
    process = skerry.start("run " + arguments)
    wait_until(lambda: pids(skerry))
    # As under scancel, the signal may reach the program before it reaches skerry.
    os.kill(int(pids(skerry)[0]), signal.SIGTERM)
    time.sleep(0.05)
    process.terminate()
    assert process.wait(timeout=10) == 75
    [run] = skerry.runs(arguments + "--resume")
    assert (run["evaluations"], run["failed"]) == (20, 0)


def test_children_of_ranks_are_not_part_of_the_mpi_job(skerry):
    write(skerry, "count.sh", "env | grep -c -E '^(OMPI|PMIX|PMI|SLURM)_' || true")
    [run] = skerry.runs("--problem 'command:sh count.sh' --maximize --evaluations 8 " + BOX,
                        ranks=2)
    assert (run["best"], run["failed"]) == (0, 0)
