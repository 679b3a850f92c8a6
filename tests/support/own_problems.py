"""For the tests of plugins, workers and commands."""

import pathlib
import subprocess

import h5py
import pytest

from support.program import ROOT, algorithms


@pytest.fixture(scope="session")
def objectives(tmp_path_factory):
    """Maps a kind of problem and the name of a function in objectives.c to skerry's flags."""
    program = tmp_path_factory.mktemp("objectives") / "objectives"
    build = ["cc", f"-I{ROOT}/include", ROOT / "tests/support/objectives.c", "-o"]
    subprocess.run([*build, program], check=True)
    subprocess.run([*build, f"{program}.so", "-shared", "-fPIC"], check=True)

    def flags(kind, name):
        if kind == "plugin":
            return f"--problem 'plugin:{program}.so' --plugin-argument {name} "
        return f"--problem \"{kind}:'{program}' {name}\" "

    return flags


def every_run(skerry, arguments, **options):
    """A run of each algorithm in the catalogue."""
    runs = skerry.runs(f"--algorithm {','.join(algorithms())} {arguments}", **options)
    assert [run["algorithm"] for run in runs] == algorithms()
    return runs


def calls(skerry):
    """The points that objectives.c has noted, when run with env=noting_calls(skerry)."""
    lines = (skerry.folder / "calls").read_text().splitlines()
    return [tuple(map(float, line.split())) for line in lines]


def noting_calls(skerry):
    (skerry.folder / "calls").write_text("")
    return {"CALLS": str(skerry.folder / "calls")}


def evaluations(path):
    """The log of a results file with one dimension: a dictionary for each row."""
    with h5py.File(path, "r") as file:
        log = file["evaluations"]
        columns = {name: log[name].asstr()[:] if log[name].dtype == object else log[name][:]
                   for name in log if name != "constraints"}
        columns["x"] = list(map(tuple, columns["x"].reshape(-1, file["runs/dimension"][0])))
    return [dict(zip(columns, row)) for row in zip(*columns.values())]


def alive(pid):
    try:
        return ") Z " not in pathlib.Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def write(skerry, name, text):
    (skerry.folder / name).write_text(text)
