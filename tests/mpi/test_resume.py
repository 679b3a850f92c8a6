"""Signals, kills and full disks lose nothing, and a resumed job ends with the same bits."""

import json
import random
import resource
import signal
import subprocess
import time

import h5py
import pytest

from support import sleepy
from support.program import (
    ROOT, algorithms, differences, kill_session, messages, run_command, wait_until,
)
from support.sleepy import await_evaluations

LOGGED = {"SLEEPY_LOG": "log"}
ENDLESS = "run --problem rastrigin --algorithm etlbo --evaluations 1e14"


def await_work(skerry, name="r.h5"):
    wait_until(lambda: ", best " in skerry(f"show {name}", status=None).stdout)


def c_library(skerry, code):
    (skerry.folder / "library.c").write_text(code)
    run_command("cc", "-shared", "-fPIC", "library.c", "-o", "library.so", cwd=skerry.folder)
    return skerry.folder / "library.so"


def stop(job, number=signal.SIGUSR1):
    job.send_signal(number)
    out, err = job.communicate(timeout=20)
    return subprocess.CompletedProcess(job.args, job.returncode, out, err)


def test_every_algorithm_resumes_exactly_on_other_rank_counts(skerry, slow_problem):
    flags = (f"run {slow_problem} --plugin-argument '0.01 0.01' --population 8 --interval 2 "
             f"--algorithm {'+'.join(algorithms())} --generations 200")
    skerry(f"{flags} --output unbroken.h5", ranks=3)

    for ranks in (2, None):
        job = skerry.start(f"{flags} --output r.h5 --resume", ranks=ranks, env=LOGGED)
        await_evaluations(skerry.folder, 3000)
        assert stop(job).returncode == 75
        assert not (skerry.folder / "r.h5.journal").exists()  # the checkpoint stands alone
    (run,) = skerry.runs("--output r.h5 --resume", ranks=5, env=LOGGED)

    assert differences(skerry.folder / "r.h5", skerry.folder / "unbroken.h5") == []
    assert len(sleepy.read_log(skerry.folder / "log")) < run["evaluations"] + 2000
    assert not (skerry.folder / "r.h5.journal").exists()


def test_kills_at_random_moments_change_nothing(skerry):
    flags = (f"run --problem bbob:16 --algorithm {','.join(algorithms())} --islands 2 "
             "--evaluations 100000 --checkpoint-interval 0.01")
    skerry(f"{flags} --output unbroken.h5")
    output = skerry.folder / "r.h5"
    moments = random.Random(1)

    for _ in range(50):
        job = skerry.start(f"{flags} --output r.h5 --resume")
        time.sleep(moments.uniform(0, 0.1))
        kill_session(job)
        if output.exists():
            h5py.File(output).close()
    skerry(f"{flags} --output r.h5 --resume")

    assert differences(output, skerry.folder / "unbroken.h5") == []
    assert sorted(path.name for path in skerry.folder.iterdir()) == ["r.h5", "unbroken.h5"]


@pytest.mark.parametrize("ranks", [None, 4])
def test_a_kill_loses_only_the_evaluations_in_flight(skerry, ranks):
    (skerry.folder / "f.sh").write_text(
        'read -r x y; sleep 0.01; echo "$x" >>"$1"; awk "BEGIN { print $x * $x + $y * $y }"')

    def flags(log):
        return (f"run --problem 'command:sh f.sh {skerry.folder / log}' --dimension 2 --lower 1 "
                "--upper 5 --algorithm de --islands 2 --population 8 --evaluations 90 --noisy")

    def calls():
        return len((skerry.folder / "calls").read_text().split())

    (skerry.folder / "calls").touch()
    job = skerry.start(f"{flags('calls')} --output r.h5", ranks=ranks)
    wait_until(lambda: calls() >= 30)
    kill_session(job)
    assert "unfinished job" in skerry.refusal(f"{flags('calls')} --output r.h5")
    skerry(f"{flags('calls')} --output r.h5 --resume")

    assert calls() <= 90 + 2 * (ranks or 1)
    skerry(f"{flags('calls')} --output unbroken.h5")
    assert differences(skerry.folder / "r.h5", skerry.folder / "unbroken.h5") == []


@pytest.mark.parametrize("number, ranks", [(signal.SIGUSR1, 3), (signal.SIGTERM, None),
                                           (signal.SIGINT, None), (signal.SIGTERM, 3)])
def test_a_signal_does_not_wait_for_a_long_evaluation(skerry, slow_problem, number, ranks):
    flags = (f"run {slow_problem} --plugin-argument '6 6' --algorithm de --islands 2 "
             "--evaluations 200 --json")
    job = skerry.start(f"{flags} --output r.h5", ranks=ranks, env=LOGGED)
    await_evaluations(skerry.folder, 40)
    (skerry.folder / "stall").touch()

    result = stop(job, number)

    if ranks is None or number == signal.SIGUSR1:  # a signalled mpirun returns its own status
        assert result.returncode == 75
        (run,) = json.loads(result.stdout)["runs"]
        assert run["stopped"] == "unfinished" and run["best"] > 0
        assert h5py.is_hdf5(skerry.folder / "r.h5")
    assert skerry.json("show r.h5")["runs"][0]["evaluations"] >= 35
    (skerry.folder / "stall").unlink()
    skerry(f"{flags} --output r.h5 --resume", ranks=4)
    skerry(f"{flags} --output unbroken.h5", ranks=4)
    assert differences(skerry.folder / "r.h5", skerry.folder / "unbroken.h5") == []


def test_a_time_limit_and_the_best_point_carry_over_a_resume(skerry, slow_problem):
    # The moths' schedule follows the clock, and an epoch outlasts the whole limit.
    flags = f"{slow_problem} --plugin-argument '10 10' --algorithm mfo --time-limit 3 --output r.h5"
    job = skerry.start(f"run {flags} --json", env=LOGGED)
    await_evaluations(skerry.folder, 130)
    (before,) = json.loads(stop(job, signal.SIGTERM).stdout)["runs"]

    (after,) = skerry.runs(f"{flags} --resume", env={"SLEEPY_LOG": "resumed"})

    calls = len(sleepy.read_log(skerry.folder / "resumed"))
    assert after["best"] <= before["best"]
    assert before["evaluations"] >= 130 - 12
    assert before["evaluations"] + calls == after["evaluations"] <= 300 + 40


@pytest.mark.parametrize("islands", [1, 3])
def test_the_time_before_a_resume_counts(skerry, slow_problem, islands):
    # One epoch holds the whole run, so no saved state carries the time.
    flags = (f"{slow_problem} --plugin-argument '10 10' --algorithm de --population 10 "
             f"--islands {islands} --interval 50 --evaluations 150 --output r.h5")
    job = skerry.start(f"run {flags} --json", env=LOGGED)
    await_evaluations(skerry.folder, 90)
    job.send_signal(signal.SIGKILL)
    job.communicate()

    (before,) = skerry.json("show r.h5")["runs"]
    (after,) = skerry.runs(f"{flags} --resume")

    assert before["seconds"] >= 0.01 * (before["evaluations"] - 20)
    assert after["seconds"] >= 0.01 * (150 - 20)


def test_a_signal_keeps_the_quick_evaluations_of_a_long_epoch(skerry, slow_problem):
    job = skerry.start(f"run {slow_problem} --plugin-argument '1 1' --algorithm de --islands 8 "
                       "--json --output r.h5", env=LOGGED)
    await_evaluations(skerry.folder, 800)
    (run,) = json.loads(stop(job, signal.SIGTERM).stdout)["runs"]
    assert run["evaluations"] >= 760


@pytest.mark.parametrize("code, told", [
    ("exit(0)", "ended the process"), ("_exit(0)", "ended the process"),
    ("*(volatile int*)0 = 1", "crashed"), ("abort()", "aborted")])
@pytest.mark.parametrize("ranks", [None, 2])
def test_a_plugin_that_ends_the_process_is_a_failure(skerry, code, told, ranks):
    c_library(skerry, "#include <stdlib.h>\n#include <unistd.h>\n"
                      f"int skerry_evaluate() {{ {code}; return 0; }}")
    result = skerry("run --problem plugin:library.so --lower 0,0 --upper 1", ranks=ranks,
                    status=None)
    assert result.returncode != 0 and result.stdout == ""
    assert f"the objective {told}" in messages(result.stderr)[0]


def test_a_stopped_fit_says_so_and_is_no_run(skerry):
    flags = ("--target NOx --model elm --evaluations 1e9 --output m.h5 --json",
             ROOT / "jobs/data/boiler.csv")
    job = skerry.start("fit " + flags[0], flags[1])
    wait_until(lambda: "unfinished" in skerry("show m.h5", status=None).stdout)
    result = stop(job)

    assert (result.returncode, json.loads(result.stdout)["stopped"]) == (75, "unfinished")
    assert skerry.json("show m.h5") == json.loads(result.stdout)
    assert "skerry fit" in skerry.refusal("run --output m.h5 --resume")


def test_merge_reads_a_killed_shard_and_spares_its_journal(skerry):
    job = skerry.start("run --problem sphere --algorithm de --runs 1e6 --shard 1/2 --output 1.h5")
    wait_until(lambda: "median" in skerry("show 1.h5", status=None).stdout)
    kill_session(job)

    assert "shard 1 (1.h5) is unfinished" in skerry.refusal("merge 1.h5 --output m.h5")
    skerry("merge 1.h5 --output m.h5 --partial")
    assert skerry.json("show m.h5") == skerry.json("show 1.h5")
    assert "unfinished job" in skerry.refusal("merge m.h5 --output 1.h5 --partial")


def test_a_resume_with_other_settings_is_refused_by_name(skerry):
    job = skerry.start(f"{ENDLESS} --lower -4 --output r.h5")
    await_work(skerry)
    assert stop(job).returncode == 75
    before = {path: path.read_bytes() for path in skerry.folder.iterdir()}

    message = skerry.refusal(f"{ENDLESS} --lower -3 --output r.h5 --resume", ranks=2)

    assert "lower was -4, and is now -3" in message
    assert {path: path.read_bytes() for path in skerry.folder.iterdir()} == before


def test_resuming_a_finished_job_only_prints_it(skerry):
    flags = "--problem sphere --algorithm de --output r.h5 --resume"
    first = skerry.runs(flags, ranks=2)
    written = (skerry.folder / "r.h5").stat().st_mtime_ns
    assert skerry.runs(flags) == first
    assert [path.stat().st_mtime_ns for path in skerry.folder.iterdir()] == [written]


def test_a_job_with_no_output_names_itself(skerry):
    job = skerry.start(f"{ENDLESS} --checkpoint-interval 0.05")
    wait_until(lambda: list(skerry.folder.glob("skerry-*.h5")))
    result = stop(job, signal.SIGINT)
    (saved,) = skerry.folder.glob("skerry-*.h5")
    assert result.returncode == 75
    assert f"--resume --output {saved.name}" in messages(result.stderr)[-1]


def test_readers_and_rival_jobs_do_no_harm(skerry):
    job = skerry.start(f"{ENDLESS} --output r.h5 --checkpoint-interval 0.05")
    output = skerry.folder / "r.h5"
    wait_until(output.exists)
    with h5py.File(output) as held:
        first = output.stat().st_ino
        wait_until(lambda: output.stat().st_ino != first)
        await_work(skerry)
        assert "another job is writing" in skerry.refusal(f"{ENDLESS} --output r.h5 --overwrite")
        assert held["runs/stopped"].asstr()[0] == "unfinished"
    assert stop(job).returncode == 75


def test_a_file_system_without_locks_needs_no_setting(skerry):
    no_locks = "#include <errno.h>\nint flock(int f, int o) { errno = 524; return -1; }"
    unlockable = {"LD_PRELOAD": str(c_library(skerry, no_locks))}

    job = skerry.start(f"{ENDLESS} --output r.h5", env=unlockable)
    await_work(skerry)
    assert stop(job).returncode == 75
    assert "unfinished" in skerry("show r.h5", env=unlockable).stdout


@pytest.mark.parametrize("limit", [300_000, 40_000])
def test_a_full_disk_leaves_the_last_good_file(skerry, limit):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    runs = 100 if limit > 100_000 else 1  # the journal fills it, or else only the results do
    flags = f"run --problem sphere --algorithm de --evaluations 12000 --runs {runs}"
    skerry("run --problem ackley --algorithm de --output r.h5")
    good = (skerry.folder / "r.h5").read_bytes()

    result = skerry(f"{flags} --output r.h5 --overwrite", status=1, preexec_fn=fill_disk)

    assert "cannot write r.h5" in messages(result.stderr)[0]
    assert "best" in result.stdout
    assert (skerry.folder / "r.h5").read_bytes() == good
    skerry(f"{flags} --output r.h5 --resume")
    skerry(f"{flags} --output unbroken.h5")
    assert differences(skerry.folder / "r.h5", skerry.folder / "unbroken.h5") == []
