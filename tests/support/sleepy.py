"""Builds the slow plugin of sleepy.c, and reads its log."""

import pathlib
import subprocess

from support.program import wait_until


def build(folder):
    """Returns the flags of a problem that uses it; --plugin-argument gives its pace."""
    library = pathlib.Path(folder, "sleepy.so")
    source = pathlib.Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
    return f"--problem plugin:{library} --dimension 4 --lower -5 --upper 5"


def read_log(path):
    """(process, start, end) for each finished evaluation."""
    lines = path.read_text().splitlines() if path.exists() else []
    return [(int(pid), float(start), float(end)) for pid, start, end, _ in map(str.split, lines)]


def await_evaluations(folder, more):
    wanted = len(read_log(folder / "log")) + more
    wait_until(lambda: len(read_log(folder / "log")) >= wanted, seconds=120)
