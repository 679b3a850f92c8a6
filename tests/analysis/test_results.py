"""Loading files, and refusing the wrong ones."""

import shutil

import h5py
import numpy as np
import pytest

from skerry_analysis import InputError, load, results


def test_frames_hold_what_the_program_printed(skerry, tmp_path):
    printed = skerry.runs("--problem sphere --dimension 2,3 --algorithm etlbo --runs 2 "
                          "--evaluations 500 --output a.h5")
    data = load(tmp_path / "a.h5")
    assert data.runs["best"].tolist() == [run["best"] for run in printed]
    assert data.solutions.groupby("run")["x"].apply(list).tolist() == [r["x"] for r in printed]
    assert data.improvements.groupby("run")["best"].last().tolist() == data.runs["best"].tolist()
    assert set(data.trace["island"]) == {0, 1}
    assert data.evaluations.empty and data.ranks["rank"].tolist() == [0]
    assert data.table("trace", 2).equals(data.trace.query("run == 2").reset_index(drop=True))


def test_runs_keep_their_rows_over_files_and_blocks(twins, monkeypatch):
    monkeypatch.setattr(results, "BLOCK_ROWS", 100)
    data = load(*twins)
    assert data.runs["run"].tolist() == list(range(64))
    ends = {history.run: history.best[-1] for history in data.histories()}
    assert ends == dict(zip(data.runs["run"], data.runs["best"]))
    assert sum(len(history.best) for history in data.histories()) == len(data.improvements)


def test_a_workers_log_and_constraints(lone_run):
    data = load(lone_run)
    x, constraints = data.best_point(0)
    assert constraints == pytest.approx([x @ x - 1])
    assert (data.evaluations["status"] == "failed").any()


def test_wrong_files_get_one_line(pair, tmp_path):
    (tmp_path / "text.h5").write_text("a,b\n")
    (tmp_path / "short.h5").write_bytes(pair.read_bytes()[:20000])
    h5py.File(tmp_path / "other.h5", "w").close()
    with h5py.File(shutil.copy(pair, tmp_path / "newer.h5"), "r+") as file:
        file.attrs["format_version"] = 99
    with h5py.File(shutil.copy(pair, tmp_path / "lacking.h5"), "r+") as file:
        del file["runs/best"]
    for name, cause in {
        "absent": "No such file", "text": "not an HDF5 file", "short": "cut short",
        "other": "not skerry's", "newer": "version 99 is newer", "lacking": "damaged",
    }.items():
        with pytest.raises(InputError, match=f"{name}.h5: .*{cause}") as refusal:
            load(tmp_path / f"{name}.h5")
        assert "\n" not in str(refusal.value)


def test_a_file_cut_anywhere_is_refused(pair, tmp_path):
    whole = pair.read_bytes()
    for size in np.random.default_rng(1).integers(len(whole), size=30):
        (tmp_path / "cut.h5").write_bytes(whole[:size])
        with pytest.raises(InputError):
            load(tmp_path / "cut.h5")
