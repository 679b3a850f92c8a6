"""How often skerry reaches NIST's certified residual sums of squares, to 6 digits.

The box comes from a file's two starting points alone: each parameter lies within REACH times the
larger of its two magnitudes, on either side of zero. The starting points themselves are not given.
"""
import argparse
import json
import re
import statistics
import subprocess
from pathlib import Path

REACH = 10


def solve(path: Path, options: argparse.Namespace) -> list[int]:
    """The evaluations of each run that reached the certified sum."""
    text = path.read_text()
    starts = re.findall(r"^\s*b\d+ =\s+(\S+)\s+(\S+)\s+\S+\s+\S+\s*$", text, re.MULTILINE)
    certified = float(re.findall(r"Residual Sum of Squares:\s+(\S+)", text)[0])
    reach = [REACH * max(abs(float(a)), abs(float(b))) for a, b in starts]
    flags = {
        "problem": f"plugin:{options.plugin}",
        "plugin-argument": path,
        "dimension": len(reach),
        "lower": ",".join(str(-r) for r in reach),
        "upper": ",".join(str(r) for r in reach),
        "algorithm": options.algorithm,
        "evaluations": options.evaluations,
        "runs": options.runs,
        "target": certified * (1 + 1e-6),
    }
    command = [options.skerry, "run", "--json", *(f"--{k}={v}" for k, v in flags.items())]
    runs = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["runs"]
    return [run["evaluations"] for run in runs if abs(run["best"] / certified - 1) <= 1e-6]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the .dat files")
    parser.add_argument("--skerry", default="build/bin/skerry")
    parser.add_argument("--plugin", default="build/tests/benchmarks/libnist_plugin.so")
    parser.add_argument("--algorithm", default="auto")
    parser.add_argument("--evaluations", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()

    paths = sorted(options.folder.glob("*.dat"))
    solved = 0
    for path in paths:
        costs = solve(path, options)
        solved += len(costs)
        median = f", median {statistics.median(costs):.0f} evaluations" if costs else ""
        print(f"{path.stem}: {len(costs)} of {options.runs}{median}")
    print(f"solved in a run, on average: {solved / options.runs:.1f} of {len(paths)}")


if __name__ == "__main__":
    main()
