"""Reading, fitting and predicting through the command line, beside pandas, numpy and scikit-learn:

    python3 tests/benchmarks/model_speed.py [reading] [fits] [predictions] [sizes]

The tables are generated. A peer reads the table with pandas and does the same work: it trains as
often as skerry did, on as many rows, with as many evaluations. Its time is that of a few
evaluations and one training, multiplied up. It is charged nothing for a search algorithm, for its
start, or for skerry's untuned baseline, importances and model file.
"""

import functools
import itertools
import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import time
import warnings

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
import h5py  # noqa: E402
import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from scipy import linalg  # noqa: E402
from sklearn import ensemble, gaussian_process, linear_model, neural_network  # noqa: E402
from sklearn.gaussian_process.kernels import Matern, WhiteKernel  # noqa: E402
from sklearn.metrics.pairwise import rbf_kernel  # noqa: E402

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))
from support import program  # noqa: E402

MODELS = ("ridge", "elm", "fln", "network", "lssvm", "auto")
SIZES = {(30, 3): MODELS, (1013, 7): MODELS, (211, 151): MODELS, (12_007, 13): MODELS,
         (1_000_000, 9): MODELS[:4]}
EVALUATIONS = 2000  # of each search by islands, which is a tenth of the default


def seconds_of(action):
    """CPU seconds, as a mean over a twentieth of a second."""
    start = time.process_time()
    for calls in itertools.count(1):
        action()
        if (spent := time.process_time() - start) > 0.05:
            return spent / calls


def child_seconds(action):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    action()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def our_seconds(skerry, command, **options):
    return child_seconds(lambda: skerry(command, timeout=900, **options))


@functools.cache
def table(folder, rows, inputs):
    """Friedman's first function with noise of deviation 1; inputs after the fifth are idle."""
    rng = np.random.default_rng(rows)
    x = rng.random((rows, inputs))
    y = (10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2
         + x[:, 3:5] @ [10, 5][:inputs - 3] + rng.normal(size=rows))
    path = folder / f"{rows}x{inputs}.csv"
    np.savetxt(path, np.c_[x, y], "%.5f", ",", comments="",
               header=",".join([f"x{j}" for j in range(inputs)] + ["y"]))
    return path, x, y


def sigmoids(x, nodes):
    weights = np.linspace(-1, 1, x.shape[1] * nodes).reshape(-1, nodes)
    return 1 / (1 + np.exp(-(x @ weights + 0.1)))


def left_out_error(h, y):
    inverse = np.linalg.inv(h.T @ h + 1e-3 * np.eye(h.shape[1]))
    leverages = np.einsum("ij,ij->i", h @ inverse, h)
    return np.linalg.norm((h @ (inverse @ (y @ h)) - y) / (1 - leverages))


def ridge(x, y, _):
    model = linear_model.RidgeCV(10 ** np.arange(-9, 2.5, 0.5))
    return seconds_of(lambda: model.fit(x, y))


def elm(x, y, evaluations, links=0):
    def error(rows):
        return left_out_error(np.c_[sigmoids(x[:rows], 20), x[:rows, :links]], y[:rows])

    return evaluations * seconds_of(lambda: error(20_000)) + seconds_of(lambda: error(None))


def fln(x, y, evaluations):
    return elm(x, y, evaluations, x.shape[1])


def network(x, y, evaluations):
    model = neural_network.MLPRegressor([10], "logistic", solver="lbfgs", max_iter=500, max_fun=500)
    forward = seconds_of(lambda: np.linalg.norm(sigmoids(x[:20_000], 10).sum(1) - y[:20_000]))
    return evaluations * forward + seconds_of(lambda: model.fit(x[:100_000], y[:100_000]))


def kernel_ridge(x, y):
    """Exact up to 8,000 rows, and beyond on 4,000 centres."""
    k = rbf_kernel(x, x if len(x) <= 8000 else x[:4000])
    if len(x) > 8000:
        k, y = k.T @ k, y @ k
    return linalg.cho_solve(linalg.cho_factor(k + np.eye(len(k))), y)


def lssvm(x, y, evaluations):
    """The evidence and its gradient on the same patches, with widths but no warps or mixing."""
    patches = 1 if len(x) <= 800 else -(-min(len(x), 8000) // 560)
    rows = min(len(x), 8000) // patches
    kernel = Matern(np.ones(x.shape[1])) + WhiteKernel()
    process = gaussian_process.GaussianProcessRegressor(kernel, optimizer=None)
    process.fit(x[:rows], y[:rows])
    slope = seconds_of(lambda: process.log_marginal_likelihood(kernel.theta, eval_gradient=True))
    return evaluations * min(patches, 5) * slope + seconds_of(lambda: kernel_ridge(x, y))


def trees(rows):
    return [ensemble.ExtraTreesRegressor(min_samples_leaf=-(-rows // 2000)),
            ensemble.HistGradientBoostingRegressor(learning_rate=0.04, max_iter=200)]


def auto(x, y, evaluations):
    return (2 * lssvm(x, y, evaluations / 2) + ridge(x, y, 0)
            + sum(seconds_of(lambda: model.fit(x, y)) for model in trees(len(x))))


PEERS = dict(zip(MODELS, (ridge, elm, fln, network, lssvm, auto)))


def fit(skerry, path, model):
    budget = f"--evaluations {EVALUATIONS}" if model in ("elm", "fln", "network") else ""
    output = skerry.folder / f"{path.stem}-{model}.h5"
    return output, our_seconds(
        skerry, f"fit {path} --target y --model {model} {budget} --output {output} --overwrite")


def report(what, ours, theirs):
    print(f"{what:42}{ours:9.4f}{theirs:9.4f}{theirs / ours:7.1f}", flush=True)


def fits(skerry):
    for (rows, inputs), models in SIZES.items():
        path, x, y = table(skerry.folder, rows, inputs)
        reading = seconds_of(lambda: pd.read_csv(path))
        for model in models:
            output, ours = fit(skerry, path, model)
            with h5py.File(output) as file:
                turns, evaluations = file.attrs["folds"] + 1, file.attrs["evaluations"]
            learnt = round(rows * (0.8 * (turns - 1) + 1) / turns)  # by the average turn
            theirs = turns * PEERS[model](x[:learnt], y[:learnt], evaluations / turns)
            report(f"fit {model}, {rows:,} x {inputs}", ours, reading + theirs)


def predictor(path, x, y):
    """A function that costs what the model in this file would in numpy and scikit-learn."""
    parts = []
    with h5py.File(path) as file:
        for member in range(len(file["model/members/name"])):
            group = file[f"model/members/{member}"]
            for term in (group[str(t)] for t in range(len(group["kind"]))):
                if "hidden" in term:
                    nodes = max(1, len(term["hidden"]))
                    parts.append(lambda new, n=nodes: sigmoids(new, n).sum(1))
                elif "alpha" in term:
                    parts.append(lambda new: rbf_kernel(new, x) @ y)
                else:
                    boosted = ensemble.HistGradientBoostingRegressor(
                        max_iter=term["roots"].size, max_depth=6, min_samples_leaf=3)
                    parts.append(boosted.fit(x, y).predict)
    return lambda new: sum(part(new) for part in parts)


def predictions(skerry):
    """Models of 1,013 rows. The peers are timed on 20,000 rows at most, and multiplied up."""
    train, x, y = table(skerry.folder, 1013, 7)
    for model in MODELS:
        output, _ = fit(skerry, train, model)
        predict = predictor(output, x, y)
        for rows in (30, 1_000_000):
            path, _, _ = table(skerry.folder, rows, 7)

            def peer():
                frame = pd.read_csv(path, nrows=20_000)
                value = predict(frame.to_numpy()[:, :7])
                frame.assign(a=value, b=value - 1, c=value + 1, d=0).to_csv(os.devnull, index=False)

            ours = our_seconds(skerry, f"predict {output} {path} --output out.csv")
            (skerry.folder / "out.csv").unlink()
            theirs = seconds_of(peer) * max(1, rows / 20_000)
            report(f"predict {model}, {rows:,} rows", ours, theirs)


def exchanger(rng, x):
    """The duty of a counterflow heat exchanger, from sensors that move together."""
    u = 1 / (1 + np.exp(-(x[:, :7] + 0.4 * x[:, 7:8])))
    ratio, units = 0.2 + 0.7 * u[:, 0], (0.5 + 3 * u[:, 1] * u[:, 2]) / (0.4 + u[:, 3])
    decay = np.exp(-units * (1 - ratio))
    duty = (1 - decay) / (1 - ratio * decay) * (0.4 + u[:, 3]) * (1 + u[:, 4] - u[:, 5] * u[:, 6])
    return duty / duty.std() + 0.1 * rng.normal(size=len(x))


def bumps(rng, x):
    """A sum of bumps, each in three of the first 12 inputs, and a step (after Friedman 2001)."""
    y = sum(rng.normal() * np.exp(-0.5 * np.sum(
        (x[:, rng.choice(12, 3, replace=False)] - rng.normal(size=3)) ** 2, axis=1))
            for _ in range(20)) + 0.3 * (x[:, 0] > x[:, 1])
    return y / y.std() + 0.3 * rng.normal(size=len(x))


def sizes(skerry):
    """Default fits of long and of wide tables, beside 600 boosted trees."""
    for formula, rows, inputs in [(exchanger, 200, 20), (exchanger, 200, 200),
                                  (exchanger, 200, 2000), (bumps, 8000, 20),
                                  (exchanger, 20_000, 20), (bumps, 20_000, 20),
                                  (bumps, 20_000, 60), (exchanger, 200_000, 20),
                                  (bumps, 200_000, 20)]:
        rng = np.random.default_rng(rows + inputs)
        x = rng.normal(size=(rows + min(rows, 5000), inputs))
        frame = pd.DataFrame(x).add_prefix("x").assign(y=formula(rng, x))
        frame[:rows].to_csv(skerry.folder / "train.csv", index=False, float_format="%.5f")
        frame[rows:].to_csv(skerry.folder / "test.csv", index=False, float_format="%.5f")
        result = {}
        ours = child_seconds(lambda: result.update(
            skerry.json("fit train.csv --test test.csv --target y", timeout=900)))
        peer = ensemble.HistGradientBoostingRegressor(max_iter=600, early_stopping=False)
        theirs = seconds_of(lambda: peer.fit(x[:rows], frame.y[:rows]))
        error = np.sqrt(np.mean((peer.predict(x[rows:]) - frame.y[rows:]) ** 2))
        report(f"{formula.__name__}, {rows:,} x {inputs}", ours, theirs)
        print(f"{'  test RMSE':42}{result['test']['rmse']:9.4f}{error:9.4f}")


def reading(skerry):
    """Skerry has read the whole table when it finds that the target is not there."""
    for rows, inputs in ((30, 3), (211, 151), (12_007, 13), (1_000_000, 9)):
        path, _, _ = table(skerry.folder, rows, inputs)
        ours = our_seconds(skerry, f"fit {path} --target none", status=2)
        report(f"read {rows:,} x {inputs + 1}", ours, seconds_of(lambda: pd.read_csv(path)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' iteration limits are meant
    parts = {part.__name__: part for part in (reading, fits, predictions, sizes)}
    with tempfile.TemporaryDirectory() as folder:
        skerry = program.Skerry(folder)
        imports = [sys.executable, "-c", "import pandas, sklearn.linear_model"]
        print(f"Skerry's times include its start, {our_seconds(skerry, '--version'):.3f} s; the "
              f"peers' leave out theirs, {child_seconds(lambda: subprocess.run(imports)):.3f} s.")
        print(f"{'CPU seconds':42}{'skerry':>9}{'peer':>9}{'ratio':>7}")
        for part in sys.argv[1:] or parts:
            parts[part](skerry)
