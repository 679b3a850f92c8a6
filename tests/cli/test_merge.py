"""Shards of a study, and `skerry merge`."""

import pytest

from support.program import differences

STUDY = "run --problem sphere,ackley --algorithm de,etlbo --runs 4 --evaluations 900"


@pytest.fixture
def sharded(skerry):
    skerry(f"{STUDY} --output whole.h5")
    for shard in (1, 2, 3):
        skerry(f"{STUDY} --shard {shard}/3 --output {shard}.h5")
    return skerry


def test_merged_shards_equal_the_whole_study(sharded):
    sharded("merge 3.h5 1.h5 2.h5 --output merged.h5")
    assert differences(sharded.folder / "merged.h5", sharded.folder / "whole.h5") == []


def test_gaps_are_named_and_can_be_filled_later(sharded):
    assert "shard 2 of 3 is missing" in sharded.refusal("merge 1.h5 3.h5 --output merged.h5")
    sharded("merge 1.h5 3.h5 --output merged.h5 --partial")
    assert "11 of 16 runs" in sharded("show merged.h5").stdout
    sharded("run --resume --output merged.h5")
    assert differences(sharded.folder / "merged.h5", sharded.folder / "whole.h5") == []


def test_mismatches_are_refused(sharded):
    sharded(f"{STUDY} --seed 9 --shard 3/3 --output other.h5")
    assert "seed is 1 in one and 9" in sharded.refusal("merge 1.h5 2.h5 other.h5 --output m.h5")
    assert "both shard 2" in sharded.refusal("merge 1.h5 2.h5 2.h5 3.h5 --output m.h5")
    assert "one of 1" in sharded.refusal("merge 1.h5 whole.h5 --output m.h5")
    assert "exists already" in sharded.refusal("merge 1.h5 2.h5 3.h5 --output 1.h5")


def test_a_shard_may_have_no_runs(skerry):
    for shard in (1, 2):
        skerry(f"run --problem sphere --algorithm de --shard {shard}/2 --output {shard}.h5")
    skerry("merge 1.h5 2.h5 --output m.h5")
    assert len(skerry.json("show m.h5")["runs"]) == 1
