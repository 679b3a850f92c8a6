"""Tunes the numbers in src/algorithms/tuning.hpp, with no rebuild between trials.

    python3 tests/benchmarks/tune.py --minutes 10 frame_stiffness radius_cap
    python3 tests/benchmarks/tune.py --mix long --write wide_share near_share

Each trial moves all the named numbers up or down at random, and then the other way, on the same
problems (Spall's simultaneous perturbation). The instances are never 1 to 3, which the manual
reports on. A slope within two standard errors of zero is noise.
"""

import argparse
import math
import os
import pathlib
import random
import re
import statistics
import subprocess
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
HEADER = ROOT / "src/algorithms/tuning.hpp"
PROGRAM = pathlib.Path(os.environ.get("SKERRY_BUILD_DIR", ROOT / "build")) / "bin/benchmark_quality"
NUMBER = re.compile(r"(?<=  double )(\w+) = ([-\d.e]+);")
FRACTION = re.compile("chance|shrink$|narrowest|underfitted|(model|trailing|pilot|long)_share")

# Each case's weight and flags.
MIXES = {
    "short": [(1, "--parallel 1 --rounds 100"),
              (1, "--parallel 16 --rounds 20"),
              (1, "--parallel 16 --rounds 50"),
              (1, "--parallel 64 --rounds 14"),
              (1, "--parallel 16 --rounds 30 --suite generated"),
              (0.5, "--parallel 8 --rounds 20 --dimension 5"),
              (0.2, "--parallel 16 --rounds 12 --suite designs --function 1,2,3,4,5")],
    "medium": [(1, "--parallel 16 --rounds 200"),
               (1, "--parallel 64 --rounds 200"),
               (0.5, "--parallel 1 --rounds 1000"),
               (0.5, "--parallel 32 --rounds 150 --suite generated")],
    "long": [(1, "--evaluations 50000,100000"),
             (1, "--evaluations 10000"),
             (1, "--evaluations 100000 --suite generated --dimension 20"),
             (1, "--evaluations 300000 --suite hybrid --dimension 30"),
             (0.2, "--evaluations 5000 --suite designs")],
}


def read_numbers():
    tuning = HEADER.read_text().split("};")[0]
    return {name: float(value) for name, value in NUMBER.findall(tuning)}


def write_numbers(numbers):
    def replace(found):
        name = found[1]
        return f"{name} = {float(f'{numbers[name]:.2g}')};" if name in numbers else found[0]

    HEADER.write_text(NUMBER.sub(replace, HEADER.read_text()))


def score(mix, numbers, instance):
    total = 0.0
    for weight, flags in mix:
        command = [PROGRAM, *flags.split(), "--instance", str(instance),
                   "--tuning", ",".join(map(repr, numbers.values()))]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        total += weight * statistics.mean(map(float, re.findall(r"share ([\d.]+)", output)))
    return total / sum(weight for weight, _ in mix)


def moved(numbers, steps):
    """Steps are in logarithms, and for chances and shares in log odds."""
    def move(name, value):
        factor = math.exp(steps.get(name, 0.0))
        if value < 1 and FRACTION.search(name):
            return value * factor / (1 - value + value * factor)
        return value * factor

    return {name: move(name, value) for name, value in numbers.items()}


def main():
    numbers = read_numbers()
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="+", choices=numbers, metavar="NAME")
    parser.add_argument("--mix", choices=MIXES, default="short")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--step", type=float, default=0.3, help="of a trial")
    parser.add_argument("--rate", type=float, default=4, help="of the move after it")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--write", action="store_true", help="put the result in the header")
    options = parser.parse_args()

    chance = random.Random(options.seed)
    slopes = {name: [] for name in options.names}
    deadline = time.monotonic() + 60 * options.minutes
    while time.monotonic() < deadline or len(slopes[options.names[0]]) < 2:
        signs = {name: chance.choice((-1, 1)) for name in options.names}
        instance = chance.randrange(11, 1000)
        up, down = (score(MIXES[options.mix],
                          moved(numbers, {n: way * s for n, s in signs.items()}), instance)
                    for way in (options.step, -options.step))
        for name, sign in signs.items():
            slopes[name].append(sign * (up - down) / 2)
        numbers = moved(numbers, {name: options.rate * s[-1] for name, s in slopes.items()})

    for name, seen in slopes.items():
        error = statistics.stdev(seen) / math.sqrt(len(seen))
        print(f"{name} = {numbers[name]:.3g}; a step gains {statistics.mean(seen):+.4f} "
              f"± {error:.4f}")
    if options.write:
        write_numbers({name: numbers[name] for name in options.names})


if __name__ == "__main__":
    main()
