"""fit and predict on logs as plants keep them: time stamps, lab values, words, gaps and drift."""

import io
import select
import signal

import h5py
import numpy as np
import pandas as pd
import pytest

from support.program import wait_until

RIDGE = "--target y --model ridge"


def wander(rng, count, memory=0.9):
    values = rng.normal(size=count)
    for t in range(1, count):
        values[t] = memory * values[t - 1] + np.sqrt(1 - memory ** 2) * values[t]
    return values


def plant_log(count=400, seed=1, step="H", noise=0.1):
    """y = 50 + 3 a - 2 b, with noise."""
    rng = np.random.default_rng(seed)
    log = pd.DataFrame({"time": pd.date_range("2024-03-01", periods=count, freq=step),
                        "a": wander(rng, count), "b": wander(rng, count)})
    return log.assign(y=50 + 3 * log.a - 2 * log.b + rng.normal(0, noise, count))


def drifting_log(count=900, seed=1):
    log = plant_log(count, seed)
    return log.assign(y=log.y + np.random.default_rng(seed).normal(0, 0.1, count).cumsum())


@pytest.fixture
def save(tmp_path):
    def write(name, log, **options):
        log.to_csv(tmp_path / f"{name}.csv", index=False, float_format="%.5f", **options)
    return write


def answers(skerry, arguments, **options):
    return pd.read_csv(io.StringIO(skerry(f"predict {arguments}", **options).stdout),
                       float_precision="round_trip")


def rmse(rows):
    return np.sqrt(np.mean((rows.y - rows.prediction) ** 2))


def coverage(rows):
    return rows.y.between(rows.lower_90, rows.upper_90).mean()


@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d-%b-%Y %H:%M:%S"])
def test_neither_the_order_of_rows_nor_the_spelling_of_dates_changes_anything(
        skerry, save, spelling):
    log = drifting_log(400)
    save("clean", log)
    mixed = log.sample(frac=1, random_state=1)
    save("mixed", mixed, date_format=spelling)
    clean, other = (skerry.json(f"fit {name}.csv {RIDGE} --lags 2 --output {name}.h5")
                    for name in ("clean", "mixed"))
    assert other["validation"] == clean["validation"] and other["split"] == "forward"
    expected = answers(skerry, "clean.h5 clean.csv --adapt").prediction[mixed.index]
    said = answers(skerry, "clean.h5 mixed.csv --adapt").prediction
    np.testing.assert_array_equal(said, expected)


def test_a_newest_first_series_is_forecast_forwards(skerry, save):
    level = 100 + 0.5 * np.arange(100) + np.random.default_rng(1).normal(0, 0.1, 100)
    save("log", plant_log(100)[["time"]].assign(y=level)[::-1])
    skerry("fit log.csv --target y --lags 2 --output m.h5")
    for table in ("", "log.csv"):
        step, = answers(skerry, f"m.h5 {table} --horizon 1").prediction
        assert step == pytest.approx(150, abs=1)


def test_open_dates_are_refused_only_where_they_matter(skerry, save):
    save("week", plant_log(150), date_format="%d/%m/%Y %H:%M")
    assert skerry.json(f"fit week.csv {RIDGE}")["rows"] == 150
    message = skerry.refusal(f"fit week.csv {RIDGE} --lags 1")
    assert "2024-03-01 or 2024-01-03" in message and "--dates dmy" in message
    assert skerry.json(f"fit week.csv {RIDGE} --lags 1 --dates dmy --output m.h5")["rows"] == 149
    assert answers(skerry, "m.h5 week.csv").prediction.count() == 149  # the model remembers

    days = plant_log(60, step="D")
    save("days", days[days.time.dt.day <= 12], date_format="%d/%m/%Y")
    assert "--dates" in skerry.refusal(f"fit days.csv {RIDGE}")


def test_no_lag_crosses_a_gap_in_time(skerry, save):
    log = plant_log(200)
    save("early", log[:100].drop(range(40, 45)))
    save("late", log[110:])
    fit = skerry.json(f"fit early.csv --test late.csv {RIDGE} --lags 2 --output m.h5")
    assert (fit["rows"], fit["test"]["rows"]) == (95 - 2 - 2, 90 - 2)
    said = answers(skerry, "m.h5 early.csv").prediction
    assert list(said.index[said.isna()]) == [0, 1, 40, 41]
    assert answers(skerry, "m.h5 late.csv --continues").prediction.count() == 88


def test_the_time_column_is_named_when_several_disagree(skerry, save):
    log = plant_log(60)
    due = log.time.sample(frac=1, random_state=1).values
    save("log", log.assign(due=due, run=range(60, 0, -1)))
    assert "--time" in skerry.refusal(f"fit log.csv {RIDGE}")
    assert skerry.json(f"fit log.csv {RIDGE} --time due")["time"] == "due"
    assert skerry.json(f"fit log.csv {RIDGE} --time run")["inputs"] == ["a", "b"]
    assert '"whne"' in skerry.refusal(f"fit log.csv {RIDGE} --time whne")


def test_years_that_count_down_are_pointed_out(skerry, save):
    save("log", plant_log(30)[["y"]].assign(year=range(2020, 1990, -1)))
    assert "--time 'year'" in skerry(f"fit log.csv {RIDGE} --lags 1 --ignore year").stdout


def test_a_held_lab_value_counts_once(skerry, save):
    log = plant_log(960)
    sparse = log.assign(y=log.y.where(log.index % 12 == 0))
    for name, rows in (("sparse", sparse), ("held", sparse.ffill())):
        save(name, rows[:720])
        save(f"{name}-later", rows[720:])
    sparse, held = (
        skerry.json(f"fit {name}.csv --test {name}-later.csv {RIDGE} --output {name}.h5")
        for name in ("sparse", "held"))
    assert held["rows"] == 60 and held["test"] == sparse["test"] and held["test"]["rmse"] < 0.15
    assert any("fresh" in note for note in held["notes"])
    adapted = [answers(skerry, f"held.h5 {name}-later.csv --adapt").prediction
               for name in ("sparse", "held")]
    np.testing.assert_array_equal(*adapted)
    assert "drifted" not in skerry("predict held.h5 held-later.csv").stderr
    assert skerry.json(f"fit held.csv {RIDGE} --lags 2")["lags"] == 0
    assert skerry.json(f"fit held.csv {RIDGE} --as-is")["rows"] == 720


@pytest.mark.parametrize("every", [1, 10])
def test_dead_times_are_found_and_named(skerry, save, every):
    log = plant_log(1200)
    noise = np.random.default_rng(2).normal(0, 0.1, 1200)
    log["y"] = 50 + 3 * log.a.shift(7) + log.b.shift(2) ** 2 + noise
    save("log", log.assign(y=log.y.where(log.index % every == 0))[:900])
    save("later", log[900:])
    fit = skerry.json("fit log.csv --test later.csv --target y --delay 12 --output m.h5")
    assert fit["delays"] == {"a": [7], "b": [2]} and fit["test"]["rmse"] < 0.4
    assert "delays found, in rows: a 7; b 2" in skerry("show m.h5").stdout
    save("inputs", log[900:].drop(columns="y"))
    with h5py.File(skerry.folder / "m.h5") as file:
        assert list(answers(skerry, "m.h5 inputs.csv --continues").prediction) == list(
            file["test/predicted"])


def test_words_are_inputs_and_a_new_one_is_flagged(skerry, save):
    log = plant_log(150).drop(columns="time")
    coal = np.random.default_rng(1).choice(["lignite", "Hard coal", "peat"], 150)
    log = log.assign(coal=coal, sample=[f"S-{i}" for i in range(150)],
                     y=log.y + 20 * (coal == "peat") - 10 * (coal == "lignite"))
    save("log", log)
    fit = skerry.json(f"fit log.csv {RIDGE} --output m.h5")
    assert (fit["inputs"], fit["left_out"]) == (["a", "b", "coal"], ["sample"])
    rows = answers(skerry, "m.h5 -", stdin="a,b,coal\n0,0,PEAT\n0,0,hard coal\n0,0,wood\n0,0,\n")
    assert list(rows.prediction[:2]) == pytest.approx([70, 50], abs=0.1)
    assert (list(rows.outside_range), list(rows.missing_inputs)) == ([0, 0, 1, 0], [0, 0, 1, 1])
    assert rows.lower_90[2] < 41 and rows.upper_90[2] > 69


def test_the_calendar_joins_only_where_it_helps(skerry, save):
    log = plant_log(24 * 35)
    save("plain", log)
    assert skerry.json(f"fit plain.csv {RIDGE}")["calendar"] == []
    log["y"] += 2 * np.sin(log.time.dt.hour * np.pi / 12) - 3 * (log.time.dt.weekday == 6)
    save("log", log)
    fit = skerry.json(f"fit log.csv {RIDGE} --output m.h5")
    assert fit["calendar"] == ["hour", "weekday"] and fit["validation"]["rmse"] < 0.15
    sunday = answers(skerry, "m.h5 -", stdin="time,a,b\n2030-01-06 06:00,0,0\n")
    assert sunday.prediction[0] == pytest.approx(49, abs=0.1) and sunday.outside_range[0] == 0
    assert '"time"' in skerry.refusal("predict m.h5 -", stdin="a,b\n0,0\n")
    assert "--dates" in skerry("predict m.h5 -", stdin="time,a,b\n06/01/2030 06:00,0,0\n",
                               status=2).stderr
    assert skerry.json(f"fit log.csv {RIDGE} --ignore time")["calendar"] == []


def test_rows_with_gaps_are_fitted_and_answered_with_honest_intervals(skerry, save):
    rng = np.random.default_rng(1)
    x = pd.DataFrame(rng.normal(size=(1200, 20))).add_prefix("x")
    x["twin"] = x.x1 + rng.normal(0, 0.05, 1200)
    y = 3 * x.x0 + 2 * x.x1 + rng.normal(0, 0.3, 1200)
    log = x.mask(rng.random(x.shape) < 0.15).assign(y=y)
    save("log", log[:400])
    save("later", log[400:])
    fit = skerry.json(f"fit log.csv --test later.csv {RIDGE} --output m.h5")
    assert (fit["rows"], fit["test"]["rows"]) == (400, 800)
    rows = answers(skerry, "m.h5 later.csv")
    assert rmse(rows) == pytest.approx(fit["test"]["rmse"], rel=1e-4)
    assert list(rows.missing_inputs) == list(log[400:].isna().sum(axis=1))
    blind = rows[rows.x0.isna()]
    helped = rows[rows.x0.notna() & rows.twin.notna()]
    assert rmse(helped) < 0.4 and (helped.upper_90 - helped.lower_90).max() < 3
    assert 0.84 < coverage(helped) < 0.96 and 0.82 < coverage(blind) < 0.97


def test_intervals_follow_the_state_and_stay_above_zero(skerry, save):
    rng = np.random.default_rng(1)
    load = np.where(rng.random(1600) < 0.4, 0, rng.uniform(50, 100, 1600))
    y = np.abs(load + rng.normal(size=1600) * np.where(load > 0, 5, 0.1))
    log = pd.DataFrame({"load": load, "air": rng.random(1600), "y": y})
    save("log", log[:600])
    save("later", log[600:])
    skerry("fit log.csv --target y --output m.h5")
    rows = answers(skerry, "m.h5 later.csv")
    idle, running = rows[rows.load == 0], rows[rows.load > 0]
    assert rows.lower_90.min() == 0
    widths = rows.upper_90 - rows.lower_90
    assert 10 * widths[idle.index].mean() < widths[running.index].mean()
    assert 0.8 < coverage(idle) < 0.98 and 0.8 < coverage(running) < 0.98


def test_steady_drift_shifts_the_frozen_model(skerry, save):
    log = plant_log(600)
    log["y"] += np.linspace(0, 3, 600)
    save("log", log[:500])
    save("later", log[500:])
    fit = skerry.json(f"fit log.csv --test later.csv {RIDGE}")
    assert fit["test"]["rmse"] < 0.6 * fit["candidates"]["ridge"]["test"]["rmse"]


@pytest.fixture
def drifting(skerry, save):
    """The fit's document, and the later rows."""
    log = drifting_log()
    log.loc[650:, "y"] += 6
    save("log", log[:500])
    save("later", log[500:])
    return skerry.json(f"fit log.csv --test later.csv {RIDGE} --output m.h5"), log[500:]


def test_adapting_follows_drift_and_keeps_its_coverage(skerry, drifting):
    fit, _ = drifting
    rows = answers(skerry, "m.h5 later.csv --adapt")
    assert fit["test_adapted"].keys() == fit["test"].keys()
    assert rmse(rows) == pytest.approx(fit["test_adapted"]["rmse"], rel=1e-9)
    assert rmse(rows[200:]) < 0.25 and fit["test"]["rmse"] > 3
    assert 0.85 < coverage(rows) < 0.95
    plain = skerry("predict m.h5 later.csv")
    assert "drifted" in plain.stderr and "above" in plain.stderr
    assert skerry.json("predict m.h5 later.csv")["drift"]["coverage"] == pytest.approx(
        fit["test"]["coverage"])


def test_adapting_learns_from_earlier_rows_only(skerry, save, drifting):
    _, later = drifting
    save("changed", later.assign(y=later.y.where(later.index < 600, 0)))
    first, second = (answers(skerry, f"m.h5 {name}.csv --adapt") for name in ("later", "changed"))
    added = ["prediction", "lower_90", "upper_90"]
    assert first[added][:101].equals(second[added][:101])
    assert first.prediction[101] != second.prediction[101]


def test_a_steady_model_adapts_to_new_drift_from_rare_and_wild_measurements(skerry, save):
    log = plant_log(2400)
    save("log", log[:400])
    skerry(f"fit log.csv {RIDGE} --output m.h5")
    assert "drifted" not in skerry("predict m.h5 log.csv").stderr
    later = log[400:].assign(y=log.y + np.linspace(-1, 5, 2400)).reset_index(drop=True)
    measured = later.y.where(later.index % 20 == 0)
    measured[1000] = 9999
    save("later", later.assign(y=measured))
    rows = answers(skerry, "m.h5 later.csv --adapt").assign(y=later.y)
    assert rmse(rows) < 0.45 and coverage(rows) > 0.8


def test_adapted_rows_with_gaps_keep_their_wider_intervals(skerry, save, drifting):
    _, later = drifting
    save("gaps", later.assign(a=later.a.mask(later.index % 4 == 0)))
    rows = answers(skerry, "m.h5 gaps.csv --adapt")[200:]
    whole, blind = rows[rows.a.notna()], rows[rows.a.isna()]
    assert rmse(whole) < 0.3 and coverage(whole) > 0.8 and coverage(blind) > 0.7


def test_a_spike_in_an_input_does_not_upset_adapting(skerry, save, drifting):
    _, later = drifting
    save("spiked", later.assign(a=later.a.mask(later.index == 800, 9999)))
    clean, spiked = (answers(skerry, f"m.h5 {name}.csv --adapt")[301:]
                     for name in ("later", "spiked"))
    assert rmse(spiked) < 1.05 * rmse(clean)


@pytest.mark.parametrize("flags", ["", "--lags 2"])
def test_a_restarted_service_carries_on(skerry, save, drifting, flags):
    _, later = drifting
    skerry(f"fit log.csv {RIDGE} {flags} --output m.h5 --overwrite")
    save("first", later[:170])
    save("second", later[165:])  # a service that starts again may send some rows again
    parts = [answers(skerry, f"m.h5 {name}.csv --adapt --state s.h5")
             for name in ("first", "second")]
    joined = pd.concat([parts[0], parts[1][5:]], ignore_index=True)
    assert joined.equals(answers(skerry, "m.h5 later.csv --adapt"))
    skerry(f"fit log.csv {RIDGE} --inputs a --output other.h5")
    assert "another model" in skerry.refusal("predict other.h5 later.csv --adapt --state s.h5")
    assert "m.h5" in skerry.refusal("predict m.h5 later.csv --adapt --state m.h5")


def exchange(process, line):
    process.stdin.write(line + "\n")
    process.stdin.flush()
    assert select.select([process.stdout], [], [], 20)[0], "no answer came"
    return process.stdout.readline()


def test_live_rows_are_answered_as_they_come_and_survive_a_kill(skerry, drifting):
    header, *lines = (skerry.folder / "later.csv").read_text().splitlines()
    expected = skerry("predict m.h5 later.csv --adapt").stdout.splitlines(keepends=True)
    command = "predict m.h5 - --adapt --state s.h5"
    service = skerry.start(command)
    assert [exchange(service, line) for line in (header, lines[0])] == expected[:2]
    wait_until((skerry.folder / "s.h5").exists)
    service.send_signal(signal.SIGKILL)
    service.communicate()
    service = skerry.start(command)
    assert exchange(service, header) == expected[0]
    assert [exchange(service, line + "\n") for line in lines[1:40]] == expected[2:41]


@pytest.mark.parametrize("separator, mark", [(",", "."), (";", ","), ("\t", ",")])
def test_a_live_header_alone_shows_the_separator(skerry, save, separator, mark):
    log = plant_log(40).rename(columns={"a": "Column 01 level", "b": "Column 02 level"})
    save("log", log, sep=separator, decimal=mark)
    skerry(f"fit log.csv {RIDGE} --output m.h5")
    service = skerry.start("predict m.h5 -")
    lines = (skerry.folder / "log.csv").read_text().splitlines()
    said = "".join(exchange(service, line) for line in lines)
    assert said == skerry("predict m.h5 log.csv").stdout


def test_rows_that_go_back_in_time_on_a_pipe_are_not_adapted(skerry, drifting):
    backwards = drifting[1][::-1].to_csv(index=False)
    result = skerry("predict m.h5 - --adapt", stdin=backwards)
    assert "399 rows came after a later one" in result.stderr
    assert result.stdout.splitlines()[2:] == skerry(
        "predict m.h5 -", stdin=backwards).stdout.splitlines()[2:]


def test_the_copy_keeps_cells_and_names_as_typed(skerry, save):
    save("log", plant_log(40))
    skerry(f"fit log.csv {RIDGE} --output m.h5")
    typed = ['" tag ", a ,"b"', '" p ",1.50,"2"', '007, +1e0 ,2', '"x\n""y""",1,2', "short,1,"]
    copy = skerry("predict m.h5 -", stdin="\n".join(typed).rstrip(",") + "\n").stdout
    for text in typed:
        assert copy.startswith(text + ",")
        copy = copy[len(text):].partition("\n")[2]


@pytest.mark.parametrize("name, flags, rows, peer", [
    ("victoria", "--target demand --ignore RRP", 365, 5107),
    ("gasoline", "--target octane", 10, 0.270),
])
def test_public_logs_fit_as_saved(skerry, shared, name, flags, rows, peer):
    folder = shared / "data" / "logs"
    fit = skerry.json(f"fit {flags}", folder / f"{name}-train.csv",
                      "--test", folder / f"{name}-test.csv")
    assert fit["test"]["rows"] == rows and fit["test"]["rmse"] < 1.03 * peer
    assert ("test_adapted" in fit) == (name != "gasoline")
