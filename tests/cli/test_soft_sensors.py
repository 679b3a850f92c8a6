"""fit, predict and model: problems, as their users call them."""

import csv
import io
import json
import math
import re
import signal

import h5py
import numpy as np
import pytest

from support.program import ROOT, Skerry, contents, wait_until, words

BOILER = ROOT / "jobs" / "data" / "boiler.csv"
QUICK_ELM = "--model elm --hidden 5 --evaluations 400"


def write(path, header, rows, separator=","):
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    path.write_text("".join(separator.join(line) + "\n" for line in lines))
    return path


def curve(count=80, seed=1):
    """Rows of a, b and y."""
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(0, 3, count), rng.uniform(100, 200, count)
    return np.c_[a, b, 500 + 10 * np.sin(a) + 0.01 * b + rng.normal(0, 0.1, count)].round(4)


def series(count=120):
    rng = np.random.default_rng(1)
    return (20 + 5 * np.sin(np.arange(count) / 3) + rng.normal(0, 0.02, count)).round(4)


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def column(text, name="prediction"):
    return [float(row[name]) if row[name] else None for row in table(text)]


def model_bits(path):
    return {k: v for k, v in contents(path).items() if k not in ("seconds", "source", "notes")}


@pytest.fixture
def plant(tmp_path):
    return write(tmp_path / "plant.csv", ["a", "b", "y"], curve())


@pytest.fixture(scope="module")
def walk_through(tmp_path_factory):
    """The folder in which the documented commands ran, and what the last one printed."""
    skerry = Skerry(tmp_path_factory.mktemp("walk"))
    (skerry.folder / "jobs").symlink_to(ROOT / "jobs")
    page = (ROOT / "docs" / "soft-sensors.md").read_text()
    for line in re.search(r"```sh\n(.*?)```", page, re.S)[1].splitlines():
        printed = skerry(line.removeprefix("skerry ")).stdout
    return skerry, printed


@pytest.mark.parametrize("model", ["auto", "elm", "fln", "lssvm", "network", "ridge"])
def test_a_saved_model_repeats_the_fit_alone_or_in_a_batch(skerry, plant, model):
    budget = "--evaluations 400" if model in ("elm", "fln", "network") else ""
    fit = skerry.json(f"fit plant.csv --target Y --model {model} {budget} --output m.h5")
    assert (fit["model"], fit["rows"], fit["inputs"]) == (model, 80, ["a", "b"])
    assert fit["validation"]["rmse"] < (4 if model == "ridge" else 0.3)
    assert skerry.json("show m.h5") == fit
    lines = plant.read_text().splitlines()
    plant.unlink()
    with h5py.File(skerry.folder / "m.h5") as file:
        seen = list(file["train/predicted"])
    assert column(skerry("predict m.h5 -", stdin="\n".join(lines)).stdout) == seen
    assert column(skerry("predict m.h5 -", stdin=f"{lines[0]}\n{lines[12]}\n").stdout) == [seen[11]]


def test_predict_matches_names_and_keeps_the_other_columns(skerry, plant):
    skerry("fit plant.csv --target y --model ridge --output m.h5")
    first = skerry("predict m.h5 -", stdin="a,b\n1,150\n").stdout
    new = 'B,tag,A,prediction\n150,"x, y",1,7\n150,z,Bad,7\n900,w,1,7\n'
    rows = table(skerry("predict m.h5 -", stdin=new).stdout)
    assert [row["tag"] for row in rows] == ["x, y", "z", "w"]
    assert [row["outside_range"] for row in rows] == ["0", "0", "1"]
    assert [row["missing_inputs"] for row in rows] == ["0", "1", "0"]
    assert (rows[0]["prediction"], rows[0]["earlier_prediction"]) == (
        table(first)[0]["prediction"], "7")
    assert float(rows[0]["lower_90"]) < float(rows[0]["prediction"]) < float(rows[0]["upper_90"])
    assert skerry.json("predict m.h5 -", stdin="a,b\n1,150\n")["prediction"] == column(first)
    assert '"b"' in skerry.refusal("predict m.h5 -", stdin="a\n1\n")
    assert "--overwrite" in skerry.refusal("predict m.h5 plant.csv --output plant.csv")


def test_predict_keeps_the_order_of_a_long_table(skerry, plant):
    skerry("fit plant.csv --target y --model ridge --output m.h5")
    write(skerry.folder / "long.csv", ["a", "b"], [(1, b) for b in range(3840)])
    skerry("predict m.h5 long.csv --output out.csv")
    steps = np.diff(column((skerry.folder / "out.csv").read_text()))
    assert len(steps) == 3839 and steps == pytest.approx(steps[0])


@pytest.mark.parametrize("flags", ["", f"{QUICK_ELM} --algorithm etlbo,cg-tlbo"])
def test_the_model_has_the_same_bits_on_any_ranks(skerry, plant, flags):
    skerry(f"fit plant.csv --target y {flags} --output one.h5")
    skerry(f"fit plant.csv --target y {flags} --output many.h5", ranks=7 if flags else 3)
    assert model_bits(skerry.folder / "one.h5") == model_bits(skerry.folder / "many.h5")


def test_a_resaved_table_gives_the_same_model(skerry, plant):
    text = plant.read_text().replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    (skerry.folder / "excel.csv").write_bytes(("\ufeff" + text).encode())
    for name in ("plant", "excel"):
        skerry(f"fit {name}.csv --target y --output {name}.h5")
    assert model_bits(skerry.folder / "plant.h5") == model_bits(skerry.folder / "excel.h5")


@pytest.mark.parametrize("flags", ["", QUICK_ELM, "--lags 2"])
def test_the_order_of_the_columns_changes_no_prediction(skerry, plant, flags):
    write(skerry.folder / "turned.csv", ["y", "b", "a"], curve()[:, ::-1])
    for name, inputs in (("plant", ["a", "b"]), ("turned", ["b", "a"])):
        fit = skerry.json(f"fit {name}.csv --target y {flags} --output {name}.h5")
        run, = skerry.runs(f"--problem model:{name}.h5 --evaluations 100")
        assert fit["inputs"] == list(run["variables"])[:2] == inputs
        assert 0 <= run["variables"]["a"] <= 3 and run["variables"]["b"] >= 100
    assert skerry.json("predict plant.h5 plant.csv") == skerry.json("predict turned.h5 plant.csv")


def test_a_switch_is_an_input_but_a_sensor_that_is_off_is_a_gap(skerry):
    rows = [[a, "TRUE" if b > 150 else "FALSE", a + 20 * (b > 150)] for a, b, _ in curve()]
    write(skerry.folder / "t.csv", ["a", "mill", "y"], rows)
    skerry("fit t.csv --target y --model ridge --output m.h5")
    said = skerry.json("predict m.h5 -", stdin="a,mill\n1,on\n1,FALSE\n1,1\nOFF,1\n")
    assert said["prediction"][:3] == pytest.approx([21, 1, 21], abs=1e-3)
    assert said["missing_inputs"] == [0, 0, 0, 1]


def test_totals_are_neither_predicted_nor_taken_as_the_latest_value(skerry):
    rows = [[f"week {i}", value] for i, value in enumerate(series())]
    write(skerry.folder / "clean.csv", ["when", "y"], rows)
    write(skerry.folder / "summed.csv", ["when", "y"], rows + [["Total", 2400], ["Mean", 20]])
    skerry("fit summed.csv --target y --lags 3 --model ridge --output m.h5")
    clean, summed = (skerry.json(f"predict m.h5 {name}.csv") for name in ("clean", "summed"))
    assert summed["prediction"] == clean["prediction"] + [None, None]
    assert skerry.json("predict m.h5 summed.csv --horizon 2") == skerry.json(
        "predict m.h5 clean.csv --horizon 2")


def test_the_interval_of_a_drifting_log_holds_further_on(skerry):
    rows = curve(300)
    rows[:, 2] += np.linspace(0, 1, 300)
    write(skerry.folder / "log.csv", ["a", "b", "y"], rows[:200])
    write(skerry.folder / "later.csv", ["a", "b", "y"], rows[200:])
    assert skerry.json("fit log.csv --test later.csv --target y")["test"]["coverage"] > 0.8


def test_the_previous_value_joins_the_model_of_a_random_walk(skerry):
    steps = np.random.default_rng(1).normal(size=(60, 1))
    write(skerry.folder / "walk.csv", ["y"], steps.cumsum(0))
    fit = skerry.json("fit walk.csv --target y --lags 4")
    assert fit["baselines"]["previous value"]["weight"] > 0.2


def test_test_rows_change_nothing_in_the_model(skerry, plant):
    write(skerry.folder / "test.csv", ["y", "b", "a"], curve(30, 2)[:, ::-1])
    alone = skerry.json("fit plant.csv --target y")
    tested = skerry.json("fit plant.csv --target y --test test.csv")
    assert alone["test"] is None and tested["test"]["rmse"] < 0.3
    assert (alone["train"], alone["validation"]) == (tested["train"], tested["validation"])


@pytest.mark.parametrize("flags", ["", "--model elm --evaluations 4000"])
def test_validation_finds_nothing_in_noise(skerry, flags):
    write(skerry.folder / "noise.csv", list("abcdefy"), np.random.default_rng(1).random((100, 7)))
    assert skerry.json(f"fit noise.csv --target y {flags}")["validation"]["r2"] < 0.05


def test_a_drifting_log_is_validated_on_later_blocks(skerry):
    rows = curve(200)
    rows[:, 2] += np.linspace(0, 3, 200)
    write(skerry.folder / "log.csv", ["a", "b", "y"], rows)
    assert skerry.json("fit log.csv --target y")["split"] == "forward"


def test_gaps_are_counted_and_left_out_columns_named(skerry):
    rows = [[f"2024-01-01 10:{i:02}", "unit A", *row, 1 if i < 5 else ""]
            for i, row in enumerate(curve(60))]
    rows[3][2], rows[9][3], rows[20][4] = "Bad", -200, ""
    write(skerry.folder / "t.csv", ["time", "tag", "a", "b", "y", "rare"], rows)
    fit = skerry.json("fit t.csv --target y --missing=-200")
    assert (fit["rows"], fit["dropped"], fit["left_out"]) == (59, 1, ["time", "tag", "rare"])
    assert list(fit["importance"]) == ["a", "b"]
    assert skerry.json("fit t.csv --target y --missing=-200 --lags 2")["rows"] == 59 - 2 - 2


def test_a_spike_in_a_new_row_is_flagged_and_stays_plausible(skerry):
    rows = curve()
    rows[:, 2] = rows[:, 0] + 0.01 * rows[:, 1] + np.random.default_rng(2).normal(0, 0.1, 80)
    write(skerry.folder / "plane.csv", ["a", "b", "y"], rows)
    fit = skerry.json("fit plane.csv --target y --output m.h5")
    assert fit["candidates"]["ridge"]["weight"] > 0
    row, = table(skerry("predict m.h5 -", stdin="a,b\n9999,150\n").stdout)
    assert row["outside_range"] == "1" and 0 < float(row["prediction"]) < 10


def test_constant_columns_fit(skerry):
    write(skerry.folder / "t.csv", ["a", "c", "y"], [(i, 0.1, 7.3) for i in range(12)])
    for model in ("auto", "lssvm", "elm --evaluations 100", "network --evaluations 100"):
        assert skerry.json(f"fit t.csv --target y --model {model}")["validation"]["max"] < 1e-9


def test_a_series_continues_and_forecasts(skerry):
    values = series()
    write(skerry.folder / "past.csv", ["y"], values[:100, None])
    write(skerry.folder / "next.csv", ["y"], values[100:, None])
    fit = skerry.json("fit past.csv --test next.csv --target y --lags 4 --output m.h5")
    previous = fit["baselines"]["previous value"]["test"]["rmse"]
    assert previous == pytest.approx(math.sqrt(np.mean(np.diff(values[99:]) ** 2)))
    assert fit["test"]["rows"] == 20 and fit["test"]["rmse"] < previous / 10
    with h5py.File(skerry.folder / "m.h5") as file:
        seen = list(file["test/predicted"])
    assert column(skerry("predict m.h5 next.csv --continues").stdout) == seen
    assert column(skerry("predict m.h5 next.csv").stdout) == [None] * 4 + seen[4:]
    forecast = skerry("predict m.h5 --horizon 5").stdout
    assert column(forecast)[0] == seen[0]
    assert column(forecast) == pytest.approx(values[100:105], abs=0.3)
    assert skerry("predict m.h5 past.csv --horizon 5").stdout == forecast


@pytest.mark.parametrize("flags, cause", [
    ("", "--target is missing"),
    ("--target z", '"z"'),
    ("--target y --model elms", "did you mean elm"),
    ("--target y --hidden 5", "--model auto"),
    ("--target y --model elm --fitness evidence", "evidence"),
    ("--target y --inputs a,y", "is the target"),
    ("--target y --ignore a,b", "--lags"),
    ("--target y --lags 75", "at least 8"),
    ("--target y --output plant.csv --overwrite", "replace the table"),
])
def test_a_bad_fit_is_refused(skerry, plant, flags, cause):
    assert cause in skerry.refusal(f"fit plant.csv {flags}")
    assert [path.name for path in skerry.folder.iterdir()] == ["plant.csv"]


def test_a_bad_table_is_refused_once_on_several_ranks(skerry):
    assert "absent.csv" in skerry.refusal("fit absent.csv --target y", ranks=3)


@pytest.mark.parametrize("flags", ["", "--model elm --evaluations 5000"])
def test_an_interrupted_fit_resumes_to_the_same_model(skerry, flags):
    fit = f"fit {BOILER} --target NOx {flags}"
    skerry(f"{fit} --output whole.h5")
    process = skerry.start(f"{fit} --output m.h5")
    wait_until(lambda: any(p.stat().st_size > 5000 for p in skerry.folder.glob("m.h5.journal")))
    process.send_signal(signal.SIGUSR1)
    process.communicate()
    assert process.returncode == 75
    assert "unfinished" in skerry("show m.h5").stdout
    progress = skerry.json("show m.h5")
    assert progress["finished_tasks"] < progress["tasks"]
    assert "checksum" in skerry.refusal(f"{fit} --output m.h5 --resume --missing 253.32")
    resumed = skerry.json(f"{fit} --output m.h5 --resume", ranks=2)
    assert model_bits(skerry.folder / "m.h5") == model_bits(skerry.folder / "whole.h5")
    assert skerry.json(f"{fit} --output m.h5 --resume") == resumed
    assert "seed" in skerry.refusal(f"{fit} --output m.h5 --resume --seed 2")


@pytest.mark.parametrize("study", sorted((ROOT / "jobs" / "papers").glob("fit-*.toml")),
                         ids=lambda path: path.stem)
def test_each_pairing_runs_on_its_own_tables_and_on_others(skerry, plant, study):
    fit = skerry.json("fit --generations 1 --population 8", study)
    assert any(name.endswith(" by " + study.stem[4:].rpartition("-")[0])
               for name in fit["candidates"])
    assert fit["test"]["rows"] > 0 and "untuned" in fit["baselines"]
    own = skerry.json("fit --generations 1 --train plant.csv --target y", study)
    assert own["inputs"] == ["a", "b"] and own["test"] is None


@pytest.mark.parametrize("name, flags, inputs", [
    ("AirQualityUCI.csv", "--target 'co(gt)' --missing=-200", 12),
    ("debutanizer_data.txt", "--target 8 --lags 2", 7),
    ("Water_Consumption_in_the_City_of_New_York.csv", "--target 3", 3),
    ("data_small.csv", "--target BG3506A", 98),
])
def test_tables_as_found_fit(skerry, shared, name, flags, inputs):
    fit = skerry.json(f"fit {flags}", shared / "data" / "as-found" / name)
    assert len(fit["inputs"]) == inputs and fit["validation"]["r2"] > 0.3


def test_the_nox_fit_beats_the_best_baseline(skerry, shared):
    data = shared / "data"
    fit = skerry.json("fit --target NOX", data / "gt-nox-500-train.csv",
                      "--test", data / "gt-nox-500-test.csv")
    assert fit["test"]["rmse"] < 6.389 and 0.85 < fit["test"]["coverage"] < 0.95


def test_the_walk_through_nears_the_true_optimum(walk_through):
    _, printed = walk_through
    x = {name: float(value) for name, value in re.findall(r"(\w+) = (-?[\d.]+)", printed)}
    assert (x["load"], x["ambient"]) == (300, 15) and x["efficiency"] >= 93
    assert x["coal"] == pytest.approx(0.41 * 300, abs=8)
    assert "90% interval" in printed and "infeasible" not in printed

    # The formulas of jobs/data/make_tables.py at this load.
    def nox(oxygen, overfire, tilt):
        return 315 + 28 * oxygen - 70 * np.tanh(overfire / 45) + 0.04 * (tilt + 5) ** 2

    def efficiency(oxygen, overfire, tilt):
        return 93.596 - 0.22 * (oxygen - 4.2) ** 2 - 0.00035 * overfire ** 2 + 0.008 * tilt

    grid = np.mgrid[2.1:4.1:60j, 10:70:60j, -20:20:40j]
    found = x["oxygen"], x["overfire"], x["tilt"]
    assert nox(*found) == pytest.approx(nox(*grid)[efficiency(*grid) >= 93].min(), abs=4)
    assert efficiency(*found) > 92.9


def test_set_points_leave_the_data_only_when_allowed(walk_through):
    skerry, _ = walk_through
    flags = "--problem model:nox.h5 --evaluations 2000 --free COAL,oxygen --fix load=300"
    kept, = skerry.runs(flags)
    assert kept["feasible"] and kept["predicted"][0]["supported"]
    assert kept["predicted"][0]["value"] == kept["best"] < kept["predicted"][0]["upper"]
    with h5py.File(skerry.folder / "nox.h5") as file:
        tilt = list(file["model/features/name"]).index(b"tilt")
        assert kept["variables"]["tilt"] == file["model/features/median"][tilt]
    far = f"{flags} --lower 75,2 --upper 80,3"
    assert not skerry.runs(far)[0]["feasible"]
    loose, = skerry.runs(f"{far} --extrapolate")
    assert loose["feasible"] and not loose["predicted"][0]["supported"]


def test_a_study_file_shapes_inputs_and_resumes(walk_through):
    skerry, _ = walk_through
    (skerry.folder / "s.toml").write_text(
        'problem = "model:efficiency.h5"\nmaximize = true\nrequire = ["nox.h5<=330"]\n'
        'evaluations = 2000\n[[variable]]\nname = "Tilt"\nchoices = [-10, 0, 10]\n')
    run, = skerry.runs("s.toml --output s.h5")
    assert run["variables"]["tilt"] in (-10, 0, 10) and run["predicted"][1]["value"] <= 330
    assert run["best"] > 93
    assert skerry.runs("s.toml --output s.h5 --resume") == [run]
    assert json.loads(skerry("show s.h5 --json").stdout)["runs"] == [run]


@pytest.mark.parametrize("flags, cause", [
    ("--fix laod=3", "did you mean load"),
    ("--fix load=high", "must be a number"),
    ("--require efficiency.h5", "in quotes"),
    ("--free load --fix load=300", "also fixed"),
    ("--require absent.h5>=1", "absent.h5"),
    ("--free load,coal --lower 1,2,3", "load, coal"),
])
def test_bad_set_points_are_refused(walk_through, flags, cause):
    assert cause in walk_through[0].refusal("run --problem model:nox.h5", *words([flags]))


def test_a_model_whose_input_another_predicts_is_refused(skerry, plant):
    skerry("fit plant.csv --target y --model ridge --output y.h5")
    skerry("fit plant.csv --target b --inputs a --model ridge --output b.h5")
    assert "--ignore" in skerry.refusal("run --problem model:y.h5 --require b.h5>=150")
