"""The result depends on the study, the island count and the seed, and never on the ranks."""

import os
import subprocess

import pytest

from support.program import ENVIRONMENT, PROGRAM, algorithms, differences, messages


def assert_same_on(skerry, flags, rank_counts):
    skerry(f"run {flags} --output alone.h5")
    for ranks in rank_counts:
        skerry(f"run {flags} --output {ranks}.h5", ranks=ranks)
        assert differences(skerry.folder / "alone.h5", skerry.folder / f"{ranks}.h5") == [], ranks


@pytest.mark.parametrize("migration", ["none", "ring", "torus", "full", "shuffle", "group"])
def test_six_islands_under_every_migration(skerry, migration):
    assert_same_on(skerry, "--problem rastrigin --shift --dimension 13 --algorithm etlbo+cg-tlbo "
                   f"--islands 6 --migration {migration} --interval 3 --migrants 2 "
                   "--evaluations 20003", [1, 2, 3, 5])


def test_every_algorithm_with_its_islands_apart(skerry):
    mix = "+".join(algorithms())
    assert_same_on(skerry, f"--problem bbob:15 --dimension 13 --algorithm {mix} --interval 4 "
                   "--evaluations 60000", [2, 5])


def test_a_study_whose_runs_the_ranks_take_as_they_come_free(skerry):
    assert_same_on(skerry, f"--problem ackley --shift --algorithm {','.join(algorithms())} "
                   "--runs 3 --evaluations 3000", [3])


def test_teams_of_ranks_with_one_to_spare(skerry):
    assert_same_on(skerry, "--problem ackley --algorithm cg-tlbo,etlbo --evaluations 9000", [5])


def test_a_ring_with_a_spare_rank(skerry):
    assert_same_on(skerry, "--problem griewank --algorithm tlbo --islands 8 --generations 40",
                   [3, 8, 9])


def test_noise_and_targets(skerry):
    assert_same_on(skerry, "--problem quartic --algorithm etlbo --islands 3 --target 0.01", [2, 3])


@pytest.mark.parametrize("evaluations", [2, 100])
def test_fewer_evaluations_or_coordinates_than_ranks(skerry, evaluations):
    assert_same_on(skerry, "--problem sphere --dimension 1 --algorithm cg-tlbo --islands 3 "
                   f"--evaluations {evaluations}", [3])


@pytest.mark.parametrize("migration", ["ring", "shuffle", "group"])
def test_a_thousand_islands(skerry, migration):
    assert_same_on(skerry, "--problem sphere --algorithm cg-tlbo --islands 1024 --generations 6 "
                   f"--migration {migration} --interval 2", [3])


def test_a_single_run_takes_an_island_on_each_rank_and_says_so(skerry):
    flags = "--problem sphere --algorithm tlbo --evaluations 2000"
    result = skerry(f"run {flags} --output 3.h5", ranks=3)
    assert "--islands 3" in messages(result.stderr)[0]
    skerry(f"run {flags} --islands 3 --output 1.h5")
    assert differences(skerry.folder / "1.h5", skerry.folder / "3.h5") == []


TWO_HOSTS = """
    set -e
    ip link set lo up
    hostname first
    unshare --net --uts sleep 120 &
    export SECOND=$!
    trap 'kill $SECOND' EXIT
    until [ "$(readlink /proc/$SECOND/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do :; done
    ip link add near type veth peer name far netns $SECOND
    ip address add 192.0.2.1/24 dev near
    ip link set near up
    nsenter -t $SECOND -n -u sh -c 'hostname second; ip link set lo up
        ip address add 192.0.2.2/24 dev far; ip link set far up'
    mpirun -H 192.0.2.1:2,192.0.2.2:2 -np 4 --map-by node --mca btl self,tcp \\
        --mca plm_rsh_agent "$PWD/hop" "$@"
    grep near: /proc/net/dev >traffic
"""


@pytest.mark.parametrize("migration", ["group", "ring"])
def test_two_hosts_with_messages_above_the_eager_limit(skerry, migration):
    private = ["unshare", "--net", "--uts"] + (["--map-root-user"] if os.geteuid() else [])
    if subprocess.run([*private, "true"], check=False).returncode != 0:
        pytest.skip("network namespaces are not allowed here")
    hop = skerry.folder / "hop"
    hop.write_text('#!/bin/sh\nshift\nexec nsenter -t "$SECOND" -n -u sh -c "$*"\n')
    hop.chmod(0o755)
    # One point is 72,000 bytes, so every exchange is above 64 KiB.
    flags = ("run --problem rastrigin --shift --dimension 9000 --algorithm cg-tlbo --islands 6 "
             f"--migration {migration} --interval 1 --generations 10 --output")

    subprocess.run([*private, "sh", "-c", TWO_HOSTS, "sh", PROGRAM, *flags.split(),
                    skerry.folder / "two.h5"], cwd=skerry.folder, stdin=subprocess.DEVNULL,
                   env={**ENVIRONMENT, "PATH": ENVIRONMENT["PATH"] + ":/usr/sbin"},
                   timeout=100, check=True)

    skerry(f"{flags} one.h5")
    assert differences(skerry.folder / "one.h5", skerry.folder / "two.h5") == []
    assert int((skerry.folder / "traffic").read_text().split()[1]) > 9 * 72_000
