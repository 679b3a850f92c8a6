"""No outcome counts that a scheduler's signal may have spoilt."""

import signal
import time

import pytest

from support.program import descendants, differences, send_signal
from support.sleepy import await_evaluations


@pytest.mark.parametrize("kind, reaction, number, lead, ranks", [
    ("command", "answer", signal.SIGTERM, 0.6, None),
    ("command", "fail", signal.SIGXCPU, 0.3, None),
    ("command", "die", signal.SIGUSR2, 0.0, None),
    ("worker", "answer", signal.SIGUSR1, 0.5, 3),
    ("worker", "fail", signal.SIGHUP, 0.1, None)])
def test_a_signal_that_reaches_the_simulator_first(skerry, slow_program, kind, reaction, number,
                                                   lead, ranks):
    flags = f"run {slow_program(kind, '40 60', reaction)} --evaluations 180 --seed 1 --parallel 3"
    unbroken = skerry.start(f"{flags} --output unbroken.h5")
    log = {"SLEEPY_LOG": str(skerry.folder / "log")}
    job = skerry.start(f"{flags} --output r.h5 --checkpoint-interval 0.1", ranks=ranks, env=log)
    await_evaluations(skerry.folder, 30)

    own = descendants(job.pid)[:ranks or 0]
    for pid in set(descendants(job.pid)) - set(own):
        send_signal(pid, number)
    time.sleep(lead)
    job.send_signal(number)
    assert job.wait(timeout=20) == 75

    (run,) = skerry.runs("--resume --output r.h5")
    assert run["best"] >= 1 and run["failed"] == 0
    assert unbroken.wait() == 0
    assert differences(skerry.folder / "r.h5", skerry.folder / "unbroken.h5") == []


def test_a_spoilt_answer_cannot_end_the_run_before_the_signal_comes(skerry, slow_program):
    flags = f"{slow_program('command', '200 200', 'answer')} --evaluations 12 --target 0.5"
    log = {"SLEEPY_LOG": str(skerry.folder / "log")}
    job = skerry.start(f"run {flags} --output r.h5", env=log)
    await_evaluations(skerry.folder, 3)
    time.sleep(0.05)
    for pid in descendants(job.pid):
        send_signal(pid, signal.SIGTERM)
    time.sleep(0.5)
    job.send_signal(signal.SIGTERM)
    assert job.wait(timeout=20) == 75
    assert skerry.runs("--resume --output r.h5")[0]["best"] >= 1
