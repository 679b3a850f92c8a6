"""Draws the README's picture:  python3 tests/benchmarks/ranks_picture.py docs/images/ranks.png

In lockstep a round lasts as long as one evaluation, so rounds are wall time.
"""

import io
import os
import pathlib
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.lines import Line2D

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = pathlib.Path(os.environ.get("SKERRY_BUILD_DIR", ROOT / "build")) / "bin/benchmark_quality"
COLOURS = {1: "#999999", 16: "#e69f00", 64: "#009e73", 256: "#0072b2"}
STYLES = {"auto": "-", "cmaes": "--"}
ROUNDS = np.arange(1, 201)
INSTANCES = range(1, 10)


def median_error(algorithm, ranks):
    population = max(ranks, 10) if algorithm == "cmaes" else ranks
    flags = (f"--algorithm {algorithm} --function 9 --parallel {ranks} --population {population} "
             f"--rounds {ROUNDS[-1]} --instance {','.join(map(str, INSTANCES))} --history")
    text = subprocess.run([PROGRAM, *flags.split()], check=True, capture_output=True,
                          text=True).stdout
    _, instance, _, evaluations, error = np.loadtxt(io.StringIO(text), comments=algorithm).T
    return np.median([[error[(instance == i) & (evaluations <= r * ranks)].min() for r in ROUNDS]
                      for i in INSTANCES], axis=0)


def main(path):
    figure, axes = plt.subplots(figsize=(7.5, 3.9), layout="constrained")
    for ranks, colour in COLOURS.items():
        for algorithm, style in STYLES.items():
            axes.semilogy(ROUNDS, median_error(algorithm, ranks).clip(1e-9), style, color=colour,
                          linewidth=2 if algorithm == "auto" else 1.2)
    keys = [Line2D([], [], color=c, linewidth=4, label=f"{n} rank{'s' * (n > 1)}")
            for n, c in COLOURS.items()]
    keys += [Line2D([], [], color="black", linestyle=style, label=name)
             for name, style in (("default", "-"), ("CMA-ES", "--"))]
    axes.legend(handles=keys, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    axes.set(xlim=(0, ROUNDS[-1]), ylim=(1e-8, 1e6), ylabel="best value above the optimum",
             xlabel="wall time in minutes, if an evaluation takes one",
             title="Rotated Rosenbrock function of 10 variables, median of 9 runs")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main(sys.argv[1])
