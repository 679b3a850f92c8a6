"""Times a report on two runs and on three studies of 10,000, and fails if it misses a limit."""

import os
import pathlib
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = pathlib.Path(os.environ.get("SKERRY_BUILD_DIR", ROOT / "build")) / "bin" / "skerry"
LIMITS = (30, 1000, 15)  # CPU seconds, MB of memory, MB of HTML

TEN = "tlbo,etlbo,cg-tlbo,ssa,assa,mfo,ga,abc,pso,de"
STUDIES = {
    "1 run": "--problem rastrigin",
    "1 run of 100,000 evaluations, 30 variables, 10 responses":
        f"--problem python:{pathlib.Path(__file__).resolve()} --constraints 9 --dimension 30 "
        "--lower 0 --upper 1 --algorithm de --evaluations 100000",
    "10 methods, 20 problems, 50 runs": f"--algorithm {TEN} --problem bbob:1-20 --runs 50",
    "10 methods, 1,000 problems, 1 run":
        f"--algorithm {TEN} --problem bbob:1-20 --dimension 2-51 --evaluations 1000",
    "1 method, 1 problem, 10,000 long histories":
        "--algorithm etlbo --problem sphere --evaluations 50000 --runs 10000",
}


def objective(x):
    return [sum(x), *(x[k] * x[k + 10] - x[k + 20] ** 2 for k in range(9))]


def measure(arguments, folder):
    results, report = folder / "study.h5", folder / "report.html"
    words = arguments.split()
    for flag, default in (("--dimension", "10"), ("--evaluations", "20000")):
        words += [flag, default] * (flag not in words)
    subprocess.run([PROGRAM, "run", *words, "--quiet", "--overwrite", "--output", results],
                   check=True, stdout=subprocess.DEVNULL)
    process = subprocess.Popen(
        [sys.executable, "-m", "skerry_analysis", "report", results, "--output", report],
        env={**os.environ, "PYTHONPATH": str(ROOT / "analysis")}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit("the report failed")
    return (results.stat().st_size / 1e6, usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss * 1024 / 1e6, report.stat().st_size / 1e6)


def main():
    missed = False
    for name, arguments in STUDIES.items():
        with tempfile.TemporaryDirectory() as folder:
            size, *figures = measure(arguments, pathlib.Path(folder))
        print("{}: {:.0f} MB of HDF5, {:.1f} CPU s, {:.0f} MB of memory, {:.1f} MB of HTML".format(
            name, size, *figures), flush=True)
        missed |= any(figure > limit for figure, limit in zip(figures, LIMITS))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
