"""model: problems keep to what the data support, and take every kind of input that a model can."""

import re

import numpy as np
import pandas as pd
import pytest

SEARCH = "--problem model:m.h5 --evaluations 1500"


@pytest.fixture
def fit(skerry):
    def fit(table, flags="", output="m.h5"):
        table.to_csv(skerry.folder / "t.csv", index=False, float_format="%.5f")
        return skerry.json(f"fit t.csv --target y --output {output} {flags}")
    return fit


def plant(formula, count=300, noise=0.1, seed=1):
    """a and b are uniform in [0, 1]."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((count, 2)), columns=["a", "b"])
    return table.assign(y=formula(table.a, table.b) + noise * rng.normal(size=count))


def bowl(a, b):
    return 50 + 10 * ((a - 0.3) ** 2 + (b - 0.6) ** 2)


def hourly(table):
    return table.assign(time=pd.date_range("2024-03-01", periods=len(table), freq="H"))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_model_no_better_than_the_mean_is_refused(skerry, fit, seed):
    fit(plant(lambda a, b: 0.03 * a, seed=seed))
    assert "no better than its mean" in skerry.refusal(f"run {SEARCH}")
    fit(plant(bowl).rename(columns={"y": "z"}).assign(y=lambda t: t.z), "--ignore z", "good.h5")
    assert "m.h5" in skerry.refusal("run --problem model:good.h5 --require m.h5>=0")


@pytest.mark.parametrize("sign, flag", [(1, ""), (-1, "--maximize")])
def test_one_outlying_reading_draws_neither_the_answer_nor_the_promise(skerry, fit, sign, flag):
    table = plant(bowl)
    table.loc[5] = [0.7, 0.3, 42]
    fit(table.assign(y=sign * table.y))
    run, = skerry.runs(f"{SEARCH} {flag}")
    assert bowl(*run["x"]) < 50.5
    assert run["predicted"][0]["value"] == run["best"]
    assert run["best"] == pytest.approx(sign * bowl(*run["x"]), abs=0.5)


def test_one_stray_row_supports_no_answer(skerry, fit):
    table = plant(lambda a, b: 50 - a + b)
    table.loc[5] = [1.5, 0.5, 49]
    fit(table, "--model ridge")
    assert skerry.runs(f"{SEARCH} --fix b=0.5")[0]["variables"]["a"] < 1.1


def test_no_value_far_beyond_those_measured_is_promised(skerry, fit):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(300, 15))).add_prefix("x")
    table["y"] = table.sum(axis=1)
    fit(table, "--model ridge")
    run, = skerry.runs(SEARCH)
    assert run["feasible"] and run["best"] > table.y.min() - 0.051 * np.ptp(table.y)


def test_a_sure_setting_is_preferred_to_a_slightly_better_one(skerry, fit):
    table = plant(lambda a, b: 50 + np.cos(4 * np.pi * a) - 0.4 * a, count=800, noise=0.03)
    table["y"] += np.random.default_rng(2).normal(0, 0.5, 800) * (table.a > 0.5)
    fit(table)
    assert skerry.runs(f"{SEARCH} --extrapolate")[0]["x"][0] == pytest.approx(0.75, abs=0.07)
    assert skerry.runs(SEARCH)[0]["x"][0] == pytest.approx(0.25, abs=0.05)


def test_the_gain_is_over_rows_with_the_same_fixed_inputs(skerry, fit):
    fit(plant(lambda a, b: 50 + 20 * a + 12 * (b - 0.5) ** 2, count=600))
    run, = skerry.runs(f"{SEARCH} --fix a=0.9")
    # The median of 12 (b - 1/2)^2 is 3/4.
    assert run["predicted"][0]["typical"] == pytest.approx(68.75, abs=0.4)
    assert run["gain"]["value"] == run["predicted"][0]["typical"] - run["best"]
    assert 0 < run["gain"]["lower"] < run["gain"]["value"] < run["gain"]["upper"] < 1.5
    summary = skerry(f"run {SEARCH} --fix a=0.912345").stdout
    assert re.search(r"a = 0\.912345\n +b = 0\.\d{1,3}\npredicted +y = 68\.\d{1,2}, 90%", summary)
    assert re.search(r"gain +[\d.]{1,4}, 90% interval [\d.]{1,4} to [\d.]{1,4}, over a typical",
                     summary)


def test_words_and_switches_are_searched_and_fixed_as_they_are_written(skerry, fit):
    rng = np.random.default_rng(1)
    table = plant(bowl, 500).assign(coal=rng.choice(["brown", "hard", "hard", "lean"], 500),
                                    crew=rng.choice(["day", "night"], 500),
                                    fan=rng.choice(["ON", "OFF"], 500))
    table["y"] += (table.coal.map({"brown": 2, "hard": 1, "lean": 0}) + (table.crew == "day")
                   + (table.fan == "OFF"))
    fit(table)
    run, = skerry.runs(SEARCH)
    assert [run["variables"][name] for name in ("coal", "crew", "fan")] == ["lean", "night", 1]
    run, = skerry.runs(f"{SEARCH} --fix coal=brown --fix crew=day")
    assert run["best"] == pytest.approx(53, abs=0.3)
    assert skerry.runs(f"{SEARCH} --free a,b")[0]["variables"]["coal"] == "hard"
    assert "one of" in skerry.refusal(f"run {SEARCH} --fix coal=peat")
    (skerry.folder / "s.toml").write_text(
        'variable = [{name = "coal", choices = ["hard", "brown"]}]')
    run, = skerry.runs(f"s.toml {SEARCH} --output s.h5")
    assert run["variables"]["coal"] == "hard" and run["best"] == pytest.approx(51, abs=0.3)
    assert skerry.runs(f"s.toml {SEARCH} --output s.h5 --resume") == [run]


def test_the_calendar_is_held_at_the_next_row_unless_named(skerry, fit):
    log = hourly(plant(bowl, 24 * 30 + 6))
    log["y"] += 2 * np.sin(log.time.dt.hour * np.pi / 12) - 3 * (log.time.dt.weekday == 0)
    fit(log)
    run, = skerry.runs(SEARCH)
    assert (run["variables"]["hour"], run["variables"]["weekday"]) == (6, "Sun")
    assert run["best"] == pytest.approx(52, abs=0.4)
    run, = skerry.runs(f"{SEARCH} --fix hour=18 --fix weekday=Mon")
    assert run["best"] == pytest.approx(45, abs=0.6)


def test_a_setting_acts_at_its_delay_and_gaps_do_no_harm(skerry, fit):
    log = hourly(plant(bowl, 500))
    log["a"] = log.a.shift(-3)
    log.loc[::17, "b"] = np.nan
    fit(log, "--delay 5")
    run, = skerry.runs(SEARCH)
    assert run["feasible"] and run["variables"] == pytest.approx({"a": 0.3, "b": 0.6}, abs=0.1)
    assert "must be a number" in skerry.refusal(f"run {SEARCH} --fix b=")
