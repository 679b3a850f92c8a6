"""The figures of docs/earlier-work.md and docs/responses.md:

    python3 tests/benchmarks/earlier_work.py [carrying_on] [rules] [reading]
"""

import pathlib
import resource
import sys
import tempfile

import numpy as np

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))
from support import program  # noqa: E402

TARGETS = np.logspace(2, -8, 51)


def cpu_seconds(skerry, command, **options):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    skerry(command, **options)
    return used() - before


def carrying_on(skerry):
    """The share of BBOB's targets after 150 evaluations, made in one run or in two."""
    for dimension in (5, 10):
        errors = {"one run": [], "100 known": [], "continued": []}
        for function in range(1, 25):
            for instance in (1, 2, 3):
                flags = (f"--problem bbob:{function} --instance {instance} --dimension {dimension} "
                         "--parallel 1 --evaluations")
                skerry(f"run {flags} 100 --output first.h5 --overwrite")
                for way, more in [("one run", "150"), ("100 known", "50 --known first.h5"),
                                  ("continued", "150 --output first.h5 --resume")]:
                    errors[way].append(skerry.runs(f"{flags} {more}")[0]["error"])
        print(f"D = {dimension}:", ", ".join(
            f"{way} {np.mean(np.c_[found] <= TARGETS):.3f}" for way, found in errors.items()))


def rules(skerry):
    """Uniform points, of which about one in ten breaks the rule."""
    count = 2_000_000
    flags = ("run --problem sphere --dimension 10 --lower 0 --upper 1 --algorithm de --population "
             f"{count} --evaluations {count}")
    plain = min(cpu_seconds(skerry, flags) for _ in range(3))
    for rule in ("x1 + x2 <= 1.553", "x1^2 + x2^2 + x3^2 <= 1.7",
                 " + ".join(f"x{i}" for i in range(1, 11)) + " <= 6.18"):
        ruled = min(cpu_seconds(skerry, f"{flags} --require '{rule}'") for _ in range(3))
        print(f"{rule}: {(ruled - plain) / count * 1e9:.0f} ns a point")


def reading(skerry):
    for rows in (100_000, 1_000_000):
        x = np.random.default_rng(1).uniform(size=(rows, 10))
        np.savetxt(skerry.folder / "k.csv", np.c_[x, (x ** 2).sum(axis=1)], "%.8g", ",",
                   comments="", header="".join(f"x{i}," for i in range(1, 11)) + "objective")
        seconds = cpu_seconds(skerry, "run --problem sphere --evaluations 10 --known k.csv")
        print(f"{rows:,} known rows of 10 variables: {seconds:.2f} s")
    (skerry.folder / "s.toml").write_text(
        'problem = "command:cat ./log"\nvariable = [{name = "a", lower = 0, upper = 1}]\n'
        'response = [{name = "p", goal = "minimize", after = "p ="}, {name = "q", after = "q ="}]')
    (skerry.folder / "log").write_text(
        "q = 2\n" + "iteration 12345: p = 1.2345678e+00\n" * 2_860_000)
    print(f"two responses from 100 MB: {cpu_seconds(skerry, 'eval s.toml'):.2f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (carrying_on, rules, reading)}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](program.Skerry(folder))
