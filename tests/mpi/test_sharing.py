"""Ranks beyond the islands share the evaluations."""

import collections
import os
import pathlib
import subprocess
import time

import h5py
import pytest

from support import sleepy
from support.program import differences, messages, wait_until

LOGGED = {"SLEEPY_LOG": "log"}


@pytest.mark.parametrize("study, ranks", [("--islands 1", 4), ("--islands 2", 5),
                                          ("--islands 9", 11), ("--runs 2", 5)])
def test_spare_ranks_take_part_and_change_nothing(skerry, slow_problem, study, ranks):
    flags = f"run {slow_problem} --algorithm de --population 12 --evaluations 403 {study}"
    skerry(f"{flags} --plugin-argument '0 0' --output alone.h5")
    skerry(f"{flags} --plugin-argument '2 6' --output shared.h5", ranks=ranks, env=LOGGED)

    assert differences(skerry.folder / "alone.h5", skerry.folder / "shared.h5") == ["study"]
    by_rank = collections.Counter(pid for pid, _, _ in sleepy.read_log(skerry.folder / "log"))
    assert len(by_rank) == ranks
    assert by_rank.total() == (806 if "runs" in study else 403)


def test_a_budget_spread_thinly_over_the_ranks_is_pointed_out(skerry):
    flags = "run --problem worker:cat --dimension 1 --lower 0 --upper 1 --algorithm de "
    flags += "--evaluations 200"
    assert "--islands 1 --population 4" in messages(skerry(flags, ranks=4).stderr)[0]
    assert messages(skerry(f"{flags} --islands 1 --population 4", ranks=4).stderr) == []


def test_a_time_limit_holds_while_sharing(skerry, slow_problem):
    (run,) = skerry.runs(f"{slow_problem} --plugin-argument '50 50' --algorithm de --islands 1 "
                         "--population 1000 --time-limit 0.5", ranks=3, env=LOGGED)
    assert run["stopped"] == "time-limit"
    assert run["evaluations"] == len(sleepy.read_log(skerry.folder / "log")) <= 33


def test_the_results_say_where_the_time_went(skerry):
    result = skerry("run --problem rastrigin --algorithm de --islands 1 --time-limit 1.5 "
                    "--output r.h5", ranks=3)

    assert "mostly idle; --islands 3 would fill it" in messages(result.stderr)[0]
    with h5py.File(skerry.folder / "r.h5") as file:
        ranks = file["ranks"]
        assert ranks["evaluating"][0] > 0 and ranks["algorithm"][0] > 0
        assert (ranks["waiting"][1:] > 1).all()


def test_a_waiting_rank_frees_its_core(skerry, slow_problem):
    def processor_seconds(pids):
        stats = [pathlib.Path(f"/proc/{pid}/stat").read_text().split() for pid in pids]
        return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    job = skerry.start(f"run {slow_problem} --plugin-argument '5 5' --algorithm de --islands 2 "
                       "--set update=sequential", ranks=3, env=LOGGED)
    wait_until(lambda: len(sleepy.read_log(skerry.folder / "log")) > 100)
    (skerry.folder / "stall").touch()
    ranks = subprocess.check_output(["pgrep", "--parent", str(job.pid)], text=True).split()
    before = processor_seconds(ranks)
    time.sleep(1)
    assert len(ranks) == 3 and processor_seconds(ranks) - before < 0.3
