"""Whole searches through the command line and the library, beside numpy and pycma."""

import importlib.util
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time
import timeit

import numpy as np

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))
from support import program  # noqa: E402


def nanoseconds(skerry, flags):
    runs = skerry.runs(flags)
    return {run["problem"]: 1e9 * run["seconds"] / run["evaluations"] for run in runs}


def numpy_rastrigin(dimension, rotated):
    """Nanoseconds a point for the formula alone, on a population of 40 at once."""
    random = np.random.default_rng(1)
    x = random.uniform(-5, 5, (40, dimension))
    rotation = random.normal(size=(dimension, dimension)) / dimension ** 0.5 if rotated else None

    def formula():
        z = x @ rotation if rotated else x
        return (z * z + 10 - 10 * np.cos(2 * np.pi * z)).sum(axis=1)

    return 1e9 * min(timeit.repeat(formula, number=3, repeat=20)) / (3 * len(x))


def problems(skerry):
    classic = [p["name"] for p in skerry.json("list")["problems"] if ":" not in p["name"]]
    print("ns an evaluation of a whole DE search: least, median, most; numpy's for Rastrigin's "
          "formula alone, rotated for BBOB")
    for family, names, sizes in (("classic", ",".join(classic), (2, 37, 333, 10_000)),
                                 ("BBOB", "bbob", (2, 37, 333))):
        for dimension in sizes:
            times = nanoseconds(skerry, f"--problem {names} --shift --dimension {dimension} "
                                        f"--algorithm de --evaluations {10**7 // (dimension + 30)}")
            print(f"{family}, D = {dimension}: {min(times.values()):.0f}, "
                  f"{statistics.median(times.values()):.0f}, {max(times.values()):.0f} "
                  f"({max(times, key=times.get)}); "
                  f"numpy {numpy_rastrigin(dimension, family == 'BBOB'):.0f}")


def library(skerry):
    print("ns an evaluation on a sphere: built in, from the command line / as a lambda, through "
          "the library")
    for algorithm in program.algorithms():
        cells = []
        for dimension, evaluations in ((7, 1_000_000), (1001, 40_000)):
            (built_in,) = nanoseconds(
                skerry, f"--problem sphere --shift --dimension {dimension} "
                        f"--algorithm {algorithm} --evaluations {evaluations}").values()
            own = subprocess.check_output([program.BUILD / "bin/benchmark_library", str(dimension),
                                           str(evaluations), algorithm], text=True)
            cells.append(f"D = {dimension}: {built_in:5.0f} / {own.strip():5}")
        print(f"{algorithm:8}", *cells)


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
