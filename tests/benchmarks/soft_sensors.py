"""The figures of soft-sensors.md and logs.md:  python3 tests/benchmarks/soft_sensors.py [PART...]

The parts are accuracy, logs, live, series, tuning, ranks, large, fitness and calibrate; the default
is all. All but large and fitness need the public data sets in $SKERRY_SHARED_DIR/data. fitness
needs a build with SKERRY_BENCHMARKS, and logs and calibrate need scikit-learn.
"""

import csv
import os
import pathlib
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
import numpy as np  # noqa: E402

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))
from support import program  # noqa: E402

DATA = pathlib.Path(os.environ.get("SKERRY_SHARED_DIR", "")).resolve() / "data"
RANDOM_SPLITS = ["gt-nox-500", "gt-nox", "coal-o2-300", "coal-rate-500", "concrete", "yacht"]
SETS = RANDOM_SPLITS + ["viscosity", "gt-nox-time", "coal-o2-time"]
PINNED = {"OMPI_MCA_hwloc_base_binding_policy": "core"}


def children():
    return resource.getrusage(resource.RUSAGE_CHILDREN)


def fit(skerry, name, flags="", **options):
    """The fit's JSON document, with its CPU seconds."""
    train = DATA / f"{name}-train.csv"
    target = train.read_text().partition("\n")[0].split(",")[-1]
    before = sum(children()[:2])
    result = skerry.json(f"fit {flags}", train, "--test", DATA / f"{name}-test.csv",
                         "--target", target, **options)
    return {**result, "cpu": sum(children()[:2]) - before}


def baselines(name):
    with open(DATA / "baselines.csv") as file:
        return {row["model"]: (float(row["rmse"]), float(row["seconds"]))
                for row in csv.DictReader(file) if row["dataset"] == name}


def accuracy(skerry):
    results = {name: fit(skerry, name) for name in SETS}
    ratios = []
    print("set, split, validation, test, best baseline, ratio, coverage, CPU s, baselines' CPU s")
    for name, result in results.items():
        errors, seconds = zip(*baselines(name).values())
        test = result["test"]
        ratios.append(test["rmse"] / min(errors))
        print(f"{name:14}{result['split']:9}{result['validation']['rmse']:8.4g}{test['rmse']:8.4g}"
              f"{min(errors):8.4g}{ratios[-1]:7.3f}{test['coverage']:7.1%}{result['cpu']:6.1f}"
              f"{sum(seconds):6.1f}")
    chosen = [results[name] for name in RANDOM_SPLITS]
    gap = statistics.median(abs(r["validation"]["rmse"] / r["test"]["rmse"] - 1) for r in chosen)
    coverage = statistics.median(r["test"]["coverage"] for r in chosen)
    print(f"geometric mean {statistics.geometric_mean(ratios):.3f}, "
          f"{sum(r['cpu'] for r in results.values()):.1f} CPU s; "
          f"random splits: median gap {gap:.1%}, median coverage {coverage:.1%}")


# Each set's flags, and its best frozen and online peers as the data's notes give them.
WWTP_OUTPUTS = [25, *range(31, 40)]
LOGS = {
    "logs/victoria": ("--target demand --ignore RRP", 5107, 4618),
    "logs/flotation": ("--target '% Silica Concentrate'", 1.027, 0.742),
    "logs/wwtp": (f"--target 26 --ignore {','.join(map(str, WWTP_OUTPUTS))}", 26.29, 26.83),
    "logs/gasoline": ("--target octane", 0.270, None),
    "gt-nox-time": ("--target NOX", 12.111, None),
    "coal-o2-time": ("--target o2", 0.26749, None),
}


def computed_online_peer(name):
    from online_peers import online_errors
    train, test = (np.loadtxt(DATA / f"{name}-{part}.csv", delimiter=",", skiprows=1)
                   for part in ("train", "test"))
    rows = np.vstack([train, test])
    errors = online_errors(rows[:, :-1], rows[:, -1], len(train))
    return min((error, method) for method, error in errors.items())


def logs(skerry):
    ratios = []
    for name, (flags, frozen_peer, online_peer) in LOGS.items():
        before = sum(children()[:2])
        result = skerry.json(f"fit {flags}", DATA / f"{name}-train.csv",
                             "--test", DATA / f"{name}-test.csv")
        test, adapted = result["test"], result.get("test_adapted")
        print(f"{name}, {test['rows']} test rows, {sum(children()[:2]) - before:.1f} CPU s\n"
              f"  frozen: validation {result['validation']['rmse']:.4g}, test {test['rmse']:.4g}, "
              f"{test['rmse'] / frozen_peer:.3f} of {frozen_peer}, covers {test['coverage']:.1%}")
        if adapted:
            peer, method = (online_peer, "listed") if online_peer else computed_online_peer(name)
            ratios.append(adapted["rmse"] / peer)
            print(f"  adapted: validation {result['validation_adapted']['rmse']:.4g}, test "
                  f"{adapted['rmse']:.4g}, {ratios[-1]:.3f} of {peer:.4g} ({method}), covers "
                  f"{adapted['coverage']:.1%}")
    print(f"adapted, geometric mean {statistics.geometric_mean(ratios):.3f}")


def live(skerry):
    """From writing a row to reading its answer, through pipes and this script."""
    for name in ("logs/flotation", "gt-nox-time"):
        skerry(f"fit {LOGS[name][0]} --output m.h5 --overwrite", DATA / f"{name}-train.csv")
        for flags in ("", "--adapt"):
            service = skerry.start(f"predict m.h5 - {flags}")
            seconds = []
            for line in (DATA / f"{name}-test.csv").read_text().splitlines(keepends=True):
                start = time.perf_counter()
                service.stdin.write(line)
                service.stdin.flush()
                service.stdout.readline()
                seconds.append(time.perf_counter() - start)
            service.communicate()
            median, slow = 1000 * np.quantile(seconds[1:], [0.5, 0.95])
            print(f"{name} {flags}: median {median:.3f} ms, 95% within {slow:.3f} ms")


def series(skerry):
    for name, flags in [("debutanizer", "--lags 4"), ("water-nyc", "--lags 4"),
                        ("water-nyc", "--lags 4 --ignore year")]:
        result = fit(skerry, name, flags)
        previous = result["baselines"]["previous value"]["test"]["rmse"]
        print(f"{name} {flags}: test RMSE {result['test']['rmse']:.4g}, previous {previous:.4g}")


def tuning(skerry):
    cases = [("gt-nox-500", "etlbo")] + [(name, "cg-tlbo") for name in SETS]
    for name, algorithm in cases:
        results = [fit(skerry, name, f"--model elm --algorithm {algorithm} --seed {seed}")
                   for seed in range(1, 6 if name == "gt-nox-500" else 2)]
        tuned = statistics.median(r["test"]["rmse"] for r in results)
        untuned = statistics.median(r["baselines"]["untuned"]["test"]["rmse"] for r in results)
        print(f"{name}, ELM by {algorithm}: test RMSE {tuned:.4g}, untuned {untuned:.4g}, "
              f"{max(r['cpu'] for r in results):.1f} CPU s")


def ranks(skerry):
    for flags in ("--model elm --algorithm cg-tlbo", "--model auto"):
        one, two = (min(fit(skerry, "gt-nox-500", flags, ranks=n, env=PINNED)["seconds"]
                        for _ in range(3)) for n in (1, 2))
        print(f"{flags}: {one:.2f} s on 1 rank, {two:.2f} s on 2: {one / two:.2f} times")


def large(skerry):
    """Friedman's first function with noise of deviation 1, among 25 idle inputs."""
    rng = np.random.default_rng(1)
    x = rng.random((100_000, 30))
    y = (10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3]
         + 5 * x[:, 4] + rng.normal(size=len(x)))
    np.savetxt(skerry.folder / "large.csv", np.c_[x, y], "%.5f", ",", comments="",
               header=",".join([f"x{j}" for j in range(30)] + ["y"]))
    start, before = time.perf_counter(), sum(children()[:2])
    result = skerry.json("fit large.csv --target y --output large.h5", ranks=2, timeout=900)
    print(f"100,000 x 30 on 2 ranks: {time.perf_counter() - start:.0f} s, "
          f"{sum(children()[:2]) - before:.0f} CPU s, {children().ru_maxrss / 1e6:.2f} GB a rank, "
          f"validation RMSE {result['validation']['rmse']:.3f}")
    before = sum(children()[:2])
    skerry("predict large.h5 large.csv --output predicted.csv")
    print(f"predicting them: {sum(children()[:2]) - before:.1f} CPU s")


def our_microseconds(*arguments):
    command = [program.BUILD / "bin" / "benchmark_fitness", *map(str, arguments)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def numpy_microseconds(rows, inputs, nodes):
    rng = np.random.default_rng(1)
    x, y = rng.uniform(-1, 1, (rows, inputs)), rng.normal(size=rows)
    w, b = rng.uniform(-1, 1, (inputs, nodes)), rng.uniform(-1, 1, nodes)

    def training_error():
        h = 1 / (1 + np.exp(-(x @ w + b)))
        return np.sqrt(np.mean((h @ (np.linalg.pinv(h) @ y) - y) ** 2))

    return 1e5 * min(timeit.repeat(training_error, timer=time.process_time, number=10, repeat=10))


def fitness(_):
    ratios = []
    for shape in [(231, 20, 20), (500, 24, 20), (2000, 12, 30), (5000, 24, 40)]:
        ours, theirs = our_microseconds("elm", *shape), numpy_microseconds(*shape)
        ratios.append(theirs / ours)
        print(f"ELM {shape}: {ours:.1f} us ({our_microseconds('elm-loo', *shape):.1f} with "
              f"leave-one-out), numpy {theirs:.0f} us")
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f} times; "
          f"LS-SVM on 550 x 12: {our_microseconds('lssvm', 550, 12, 0):.0f} us")


def calibrate(_):
    """Repeats two of the baselines' searches, to relate their recorded seconds to this machine."""
    from sklearn import ensemble, model_selection, preprocessing, svm
    for name in ("gt-nox-500", "concrete"):
        table = preprocessing.scale(np.loadtxt(DATA / f"{name}-train.csv", delimiter=",",
                                               skiprows=1))
        x, y = table[:, :-1], table[:, -1]
        for model, estimator, grid in [
                ("svr", svm.SVR(), {"gamma": 0.00625 / x.shape[1] * 4.0 ** np.arange(6),
                                    "C": [1, 10, 100],
                                    "epsilon": [0.1, 0.02] if len(x) <= 600 else [0.1]}),
                ("hist-gb", ensemble.HistGradientBoostingRegressor(max_iter=200),
                 {"max_leaf_nodes": [4, 12, 31], "min_samples_leaf": [5, 20]})]:
            start = time.process_time()
            model_selection.GridSearchCV(estimator, grid, cv=5).fit(x, y)
            print(f"{name}, {model}: {time.process_time() - start:.1f} CPU s here, "
                  f"{baselines(name)[model][1]:.1f} recorded")


if __name__ == "__main__":
    parts = {part.__name__: part
             for part in (accuracy, logs, live, series, tuning, ranks, large, fitness, calibrate)}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](program.Skerry(folder))
