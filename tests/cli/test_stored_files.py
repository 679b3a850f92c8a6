"""The files of every released format still open, whole."""

import io
import json
import shutil

import h5py
import pandas as pd
import pytest

from support.program import ROOT


@pytest.fixture(params=sorted((ROOT / "tests/fixtures").glob("format-*")), ids=lambda p: p.name)
def stored(skerry, request):
    shutil.copytree(request.param, skerry.folder, dirs_exist_ok=True)
    return skerry


def recorded(skerry, name):
    return json.loads((skerry.folder / f"{name}.json").read_text())


def assert_holds(shown, then):
    """A later version may add to a document."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(shown[key], value)
    elif isinstance(then, list):
        for now, value in zip(shown, then, strict=True):
            assert_holds(now, value)
    else:
        assert shown == then


@pytest.mark.parametrize("name", ["results", "checkpoint", "model"])
def test_show_tells_what_it_told_then(stored, name):
    assert_holds(stored.json(f"show {name}.h5"), recorded(stored, name))


def test_every_column_of_the_results_is_read(stored):
    stored("merge results.h5 --output copy.h5")
    folder = stored.folder
    with h5py.File(folder / "results.h5") as old, h5py.File(folder / "copy.h5") as new:
        assert len(old["evaluations/run"]) > 100
        for table in old.values():
            for column in table.values():
                assert repr(new[column.name][:].tolist()) == repr(column[:].tolist()), column.name


def test_the_checkpoint_of_every_algorithm_resumes(stored):
    def rows(file):
        names = ("island", "generation", "evaluations", "best")
        return set(zip(*(file["trace"][name][:] for name in names)))

    (then,) = recorded(stored, "checkpoint")["runs"]
    with h5py.File(stored.folder / "checkpoint.h5") as file:
        before = rows(file)

    (run,) = stored.runs("--resume --output checkpoint.h5")

    assert 0 < then["evaluations"] < run["evaluations"] == 3_000_000
    assert run["best"] <= then["best"]
    with h5py.File(stored.folder / "checkpoint.h5") as file:
        assert len(before - rows(file)) <= then["islands"]  # each island's provisional last row


def test_a_killed_run_of_auto_pays_for_no_evaluation_again(stored):
    calls = stored.folder / "calls.txt"
    paid = len(calls.read_text().splitlines())
    (then,) = stored.json("show stopped-auto.h5")["runs"]

    (run,) = stored.runs("bowl.toml --resume --output stopped-auto.h5")

    points = calls.read_text().splitlines()
    assert run["evaluations"] == 400 and run["best"] <= then["best"]
    assert len(points) - paid <= 400 - then["evaluations"] + 20  # repeats leave gaps in the log
    assert not set(points[paid:]) & set(points[:paid - 1])  # the last was under way


def test_the_model_predicts_what_it_did(stored):
    then = recorded(stored, "predicted")
    now = stored.json("predict model.h5 table.csv")
    for column in ("prediction", "lower_90", "upper_90"):
        assert now[column] == pytest.approx(then[column], rel=1e-7, abs=1e-7)


def test_a_model_of_a_log_still_reads_it_as_it_did(stored):
    then, now = (pd.read_csv(io.StringIO(text)) for text in (
        (stored.folder / "lagged-predicted.csv").read_text(),
        stored("predict lagged-model.h5 log.csv --continues").stdout))
    pd.testing.assert_frame_equal(now, then, rtol=1e-7)
    assert stored.json("predict lagged-model.h5 log.csv --adapt")["gaps"] == 3


def test_a_stopped_fit_of_a_log_goes_on_with_the_rows_and_inputs_that_it_had(stored):
    fit = stored.json("fit log.csv --target y --model elm --hidden 2 --evaluations 300000 "
                      "--resume --output stopped-log-fit.h5")
    assert (fit["rows"], fit["inputs"], fit["time"]) == (39, ["a", "mill"], None)


def test_the_stopped_fit_resumes(stored):
    assert stored.json("show stopped-fit.h5")["finished_tasks"] > 0
    fit = stored.json("fit table.csv --target y --model elm --hidden 2 --evaluations 300000 "
                      "--resume --output stopped-fit.h5")
    assert fit["train"]["r2"] > 0.9
