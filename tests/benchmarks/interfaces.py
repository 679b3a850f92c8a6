"""Whole searches through the command line and the library, and CMA-ES beside pycma."""

import importlib.util
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))
from support import program  # noqa: E402


def nanoseconds(skerry, flags):
    runs = skerry.runs(flags)
    return {run["problem"]: 1e9 * run["seconds"] / run["evaluations"] for run in runs}


def problems(skerry):
    classic = [p["name"] for p in skerry.json("list")["problems"] if ":" not in p["name"]]
    print("ns an evaluation under DE: least, median, most")
    for family, names in (("classic", ",".join(classic)), ("BBOB", "bbob")):
        for dimension in (2, 37, 333):
            times = nanoseconds(skerry, f"--problem {names} --shift --dimension {dimension} "
                                        f"--algorithm de --evaluations {10**7 // (dimension + 30)}")
            print(f"{family}, D = {dimension}: {min(times.values()):.0f}, "
                  f"{statistics.median(times.values()):.0f}, {max(times.values()):.0f} "
                  f"({max(times, key=times.get)})")


def library(skerry):
    for dimension, evaluations in ((10, 5_000_000), (1001, 200_000)):
        (ours,) = nanoseconds(skerry, f"--problem sphere --shift --dimension {dimension} "
                                      f"--algorithm de --evaluations {evaluations}").values()
        theirs = subprocess.check_output(
            [program.BUILD / "bin/benchmark_library", str(dimension), str(evaluations)], text=True)
        print(f"DE on a sphere, D = {dimension}: {ours:.0f} ns built in, "
              f"{theirs.strip()} ns as a lambda through the library")


def pycma(skerry):
    if importlib.util.find_spec("cma") is None:
        print("pycma is not installed; conda-forge has it, as `cma`")
        return
    import cma
    for dimension in (10, 30, 100):
        search = cma.CMAEvolutionStrategy(
            np.random.default_rng(1).uniform(-24, 24, dimension), 12,
            {"bounds": [-30, 30], "popsize": 40, "seed": 1, "verbose": -9})
        start = time.process_time()
        for _ in range(200):
            points = search.ask()
            x = np.array(points)
            values = (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (x[:, :-1] - 1) ** 2).sum(axis=1)
            search.tell(points, values.tolist())
        theirs = 1e9 * (time.process_time() - start) / 8000
        (ours,) = nanoseconds(skerry, f"--problem rosenbrock --dimension {dimension} --algorithm "
                                      "cmaes --population 40 --evaluations 8000").values()
        print(f"CMA-ES on Rosenbrock, D = {dimension}: {ours:.0f} ns, pycma {cma.__version__} "
              f"{theirs:.0f} ns: {theirs / ours:.0f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in (problems, library, pycma):
            part(program.Skerry(folder))
