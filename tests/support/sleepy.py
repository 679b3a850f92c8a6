"""Builds the slow plugin and program of sleepy.c, and reads their log."""

import collections
import pathlib
import subprocess
import time

import h5py

from support.program import kill_session, wait_until


def build(folder):
    """Returns the flags of a problem that uses it; --plugin-argument gives its pace."""
    library = pathlib.Path(folder, "sleepy.so")
    source = pathlib.Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
    return f"--problem plugin:{library} --dimension 4 --lower -5 --upper 5"


def build_program(folder):
    """Returns a function that gives the flags of a "worker" or a "command" that uses it."""
    path = pathlib.Path(folder, "sleepy")
    source = pathlib.Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-O2", source, "-o", path, "-lm"], check=True)
    return lambda kind, pace, reaction="die": (
        f"--problem \"{kind}:{path} '{pace}' {reaction}\" --dimension 4 --lower -5 --upper 5")


def timed_kill(job):
    """When it began and ended, by the log's clock."""
    before = time.monotonic()
    kill_session(job)
    return before, time.monotonic()


def audit(log, results, kills):
    """How many finished evaluations the results file lacks, and how many were run again. One that
    ended within 0.1 s of a kill may have been on its way to the journal."""
    with h5py.File(results) as file:
        kept = collections.Counter(file["evaluations/value"][:])
    lines = [line.split() for line in log.read_text().splitlines()]
    paid = [(1 + float.fromhex(value), float(end)) for _, _, end, value in lines]
    settled = [value for value, end in paid
               if not any(before - 0.1 < end < after + 0.1 for before, after in kills)]
    return len(set(settled) - set(kept)), (collections.Counter(settled) - kept).total()


def read_log(path):
    """(process, start, end) for each finished evaluation."""
    lines = path.read_text().splitlines() if path.exists() else []
    return [(int(pid), float(start), float(end)) for pid, start, end, _ in map(str.split, lines)]


def await_evaluations(folder, more):
    wanted = len(read_log(folder / "log")) + more
    wait_until(lambda: len(read_log(folder / "log")) >= wanted, seconds=120)
