"""--parallel and the two schedules."""

import random
import time

import pytest

from support import sleepy
from support.program import differences


def most_at_once(log):
    spans = sleepy.read_log(log)
    return max(sum(start <= moment < end for _, start, end in spans) for _, moment, _ in spans)


@pytest.fixture
def logged(skerry):
    return {"SLEEPY_LOG": str(skerry.folder / "log")}


def test_lockstep_gives_the_same_bits_on_any_ranks(skerry, slow_program):
    flags = f"{slow_program('worker', '0.1 3')} --evaluations 240 --parallel 12 --seed 4"
    (run,) = skerry.runs(f"{flags} --output alone.h5")
    assert (run["schedule"], run["parallel"], run["rounds"]) == ("lockstep", 12, 20)
    for ranks in (1, 5, 12):
        skerry(f"run {flags} --output {ranks}.h5", ranks=ranks)
        assert differences(skerry.folder / f"{ranks}.h5", skerry.folder / "alone.h5") == []


@pytest.mark.parametrize("schedule", ["lockstep", "asynchronous"])
@pytest.mark.parametrize("parallel, ranks", [(8, None), (3, 5)])
def test_so_many_programs_run_at_once(skerry, slow_program, logged, schedule, parallel, ranks):
    skerry(f"run {slow_program('command', '150 150')} --evaluations 24 --parallel {parallel} "
           f"--schedule {schedule}", ranks=ranks, env=logged)
    assert most_at_once(skerry.folder / "log") == parallel


@pytest.mark.parametrize("more, schedule", [
    ("", "asynchronous"), ("--seed 1", "lockstep"), ("--islands 1", "lockstep"),
    ("--algorithm de", "lockstep"), ("--runs 2", "lockstep")])
def test_the_default_schedule(skerry, slow_program, more, schedule):
    runs = skerry.runs(f"{slow_program('worker', '0 0')} --evaluations 50 {more}")
    assert runs[0]["schedule"] == schedule


def test_a_point_that_one_island_paid_for_serves_the_others(skerry):
    (run,) = skerry.runs("--problem 'command:sh -c \"read x y; echo $x$y >>$0; echo $x\" ./calls' "
                         "--lower 1,1 --upper 3 --integer 1,2 --algorithm de --islands 4 "
                         "--population 5 --evaluations 100", ranks=3)
    calls = (skerry.folder / "calls").read_text().split()
    assert len(calls) == len(set(calls)) == run["calls"]


@pytest.mark.parametrize("ranks", [None, 4])
def test_a_killed_asynchronous_run_keeps_its_evaluations_and_repeats_none(skerry, slow_program,
                                                                          logged, ranks):
    flags = (f"run {slow_program('worker', '10 200 -1.1')} --evaluations 300 --parallel 4 "
             "--output r.h5 --resume")
    moments = random.Random(1)
    kills = []
    for _ in range(4):
        job = skerry.start(flags, ranks=ranks, env=logged)
        sleepy.await_evaluations(skerry.folder, moments.randint(30, 60))
        time.sleep(moments.uniform(0, 0.01))
        kills.append(sleepy.timed_kill(job))
    (run,) = skerry.json(flags, ranks=ranks, env=logged)["runs"]

    assert run["schedule"] == "asynchronous" and run["evaluations"] == 300
    assert sleepy.audit(skerry.folder / "log", skerry.folder / "r.h5", kills) == (0, 0)
