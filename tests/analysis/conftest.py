"""Files that the real program makes once, for all the tests of the analysis package."""

import shutil

import h5py
import numpy as np
import pandas as pd
import pytest

from support.program import Skerry, algorithms

FUNCTIONS = "--problem sphere,rastrigin,ackley,griewank,rosenbrock --dimension 5"
NASTY = "<img src=x onerror=alert(1)> $\\frac{a$ & 50%_#|~^\""

# Maximises x + y within the unit disc, and fails on the left edge.
WORKER = """
import sys
for line in sys.stdin:
    x, y = map(float, line.split())
    print("nan nan" if x < -8 else f"{x + y} {x * x + y * y - 1}", flush=True)
"""

# On its grid the lightest beam is alloy, 10 by 50. `seconds` is noise, and wide steel fails.
BEAM = """
import random
def objective(metal, width, height):
    assert metal != "steel" or width < 30, "too heavy to mesh"
    return {"mass": width * height * (1.2 if metal == "alloy" else 3),
            "stress": 5e6 / (width * height**2), "stiffness": width * height**3 / 1000,
            "seconds": random.Random(f"{metal} {width} {height}").random()}
"""
BEAM_STUDY = """
problem = "python:beam.py"
require = ["height <= 5 * width"]
variable = [
  { name = "metal", choices = ["steel", "alloy"] },
  { name = "width", lower = 5, upper = 30, step = 5 },
  { name = "height", lower = 20, upper = 60, step = 5 },
]
response = [
  { name = "mass", goal = "minimize", unit = "g" },
  { name = "stress", at_most = 200, unit = "MPa" },
  { name = "stiffness", at_least = 1000 },
  { name = "seconds" },
]
"""


@pytest.fixture(scope="session")
def make(tmp_path_factory):
    """make(name, arguments) runs skerry once for each name, and gives the path of its output."""
    program = Skerry(tmp_path_factory.mktemp("files"))
    (program.folder / "disc.py").write_text(WORKER)
    (program.folder / "beam.py").write_text(BEAM)
    (program.folder / "beam.toml").write_text(BEAM_STUDY)

    def made(name, arguments, *more, **options):
        path = program.folder / f"{name}.h5"
        if not path.exists():
            program(arguments, *more, "--output", path, **options)
        return path

    yield made
    program.end_all()


@pytest.fixture(scope="session")
def crowd(make):
    """Every algorithm, and some mixtures so that there are at least 17."""
    names = [*algorithms(), "de+pso", "de+abc", "de+ga", "pso+abc"][:max(17, len(algorithms()))]
    return make("crowd", f"run {FUNCTIONS} --shift --runs 8 --evaluations 1500 --algorithm",
                ",".join(names))


@pytest.fixture(scope="session")
def twins(make):
    """A centred and a shifted study, in which one method is drawn to the origin."""
    study = ("run --problem sphere,rastrigin --dimension 10 --algorithm cg-tlbo,de --runs 8 "
             "--generations 150 --set cg-tlbo.form=paper")
    return [make("centred", study), make("shifted", study + " --shift")]


@pytest.fixture(scope="session")
def disc(make):
    """disc(name, arguments) makes runs on the constrained, failing worker."""
    problem = ("--problem 'worker:python3 disc.py' --dimension 2 --lower=-10 --upper 10 "
               "--constraints 1 --maximize")
    return lambda name, arguments, **options: make(name, f"run {problem} {arguments}", **options)


@pytest.fixture(scope="session")
def lone_run(disc):
    return disc("lone", "--algorithm de --islands 3 --population 8 --migration ring --interval 3 "
                        "--evaluations 900", ranks=2)


@pytest.fixture(scope="session")
def beam(make):
    """beam(name, arguments) makes runs with named responses, words, steps and a rule."""
    return lambda name, arguments: make(name, f"run beam.toml {arguments}")


@pytest.fixture(scope="session")
def beam_grid(beam):
    return beam("grid", "--algorithm grid --evaluations 108")


@pytest.fixture
def edited(tmp_path):
    """edited(path, best=[...]) copies a results file and replaces columns of its /runs."""

    def edit(path, **columns):
        copy = shutil.copy(path, tmp_path / "edited.h5")
        with h5py.File(copy, "r+") as file:
            for name, values in columns.items():
                file["runs"][name][:] = values
        return copy

    return edit


@pytest.fixture
def pair(make):
    """Four runs of de, then four of pso."""
    return make("pair", "run --problem sphere --shift --dimension 4 --algorithm de,pso --runs 4 "
                        "--evaluations 400")


@pytest.fixture
def nasty(pair, edited):
    """Names that would be markup, mathematics or a formula if they were not kept as text."""
    return edited(pair, problem=[NASTY] * 8, algorithm=["=1+1"] * 4 + ["[*]_b_"] * 4)


@pytest.fixture(scope="session")
def plant(tmp_path_factory):
    """Training and test tables in which the target follows one input and ignores the other."""
    folder, random = tmp_path_factory.mktemp("plant"), np.random.default_rng(1)
    for name, rows in (("train.csv", 80), ("test.csv", 40)):
        flow, idle, noise = random.random((3, rows))
        table = pd.DataFrame({"idle": idle, "flow $1 <b>": flow, "NOx": flow**2 + noise / 20})
        table.to_csv(folder / name, index=False)
    return folder


@pytest.fixture(scope="session")
def model(make, plant):
    return make("model", "fit --target NOx", plant / "train.csv", "--test", plant / "test.csv")
