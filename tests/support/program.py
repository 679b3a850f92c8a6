"""Runs the skerry program as its users do, and reads what it writes."""

import contextlib
import functools
import json
import os
import pathlib
import shlex
import signal
import subprocess
import time

import h5py

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("SKERRY_BUILD_DIR", ROOT / "build")).resolve()
PROGRAM = BUILD / "bin" / "skerry"

ENVIRONMENT = {
    **os.environ,
    "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # More ranks than cores, unpinned; the second pair is for Open MPI 5.
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",  # skips the search for network hardware
}


def words(arguments):
    """The first argument is split like a shell's words; the others are taken whole."""
    return shlex.split(arguments[0]) + [str(a) for a in arguments[1:]] if arguments else []


def messages(stderr):
    """Skerry's own lines, without the launcher's."""
    return [line for line in stderr.splitlines() if line.startswith("skerry: ")]


def run_command(*command, **options):
    """The output of another command, which finds skerry on its PATH and must succeed."""
    result = subprocess.run([str(word) for word in command], env=ENVIRONMENT, text=True,
                            stdin=subprocess.DEVNULL, capture_output=True, timeout=300, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
    return result.stdout


class Skerry:
    """Calls look like skerry("run --problem sphere --output", path, ranks=2)."""

    def __init__(self, folder):
        self.folder = pathlib.Path(folder)
        self.started = []

    def start(self, *arguments, ranks=None, env=None, **options):
        launcher = ["mpirun", "-np", str(ranks)] if ranks else []
        process = subprocess.Popen(
            [*launcher, str(PROGRAM), *words(arguments)], cwd=self.folder,
            env={**ENVIRONMENT, **(env or {})}, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, text=True, errors="replace", start_new_session=True, **options)
        self.started.append(process)
        return process

    def __call__(self, *arguments, status=0, stdin="", timeout=120, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(stdin, timeout=timeout)
        assert status is None or process.returncode == status, f"{process.returncode}\n{out}{err}"
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def runs(self, arguments, *more, **options):
        """The runs of `skerry run`."""
        return self.json("run " + arguments, *more, **options)["runs"]

    def refusal(self, *arguments, **options):
        """The one message of a call that must end with status 2."""
        result = self(*arguments, status=2, **options)
        assert result.stdout == ""
        assert len(messages(result.stderr)) == 1, result.stderr
        return messages(result.stderr)[0]

    def end_all(self):
        for process in self.started:
            if process.poll() is None:
                kill_session(process)


def kill_session(process):
    """SIGKILL for a launcher that we started and for its ranks, which share its session."""
    subprocess.run(["pkill", "-KILL", "--session", str(process.pid)], check=False)
    process.send_signal(signal.SIGKILL)
    process.communicate()


def descendants(pid):
    """The processes that this one has started, and theirs in turn."""
    found = []
    for listing in pathlib.Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found += map(int, listing.read_text().split())
    return found + [further for child in found for further in descendants(child)]


def send_signal(pid, number):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


@functools.cache
def algorithms():
    listing = subprocess.run([PROGRAM, "list", "--json"], capture_output=True, check=True)
    return [entry["name"] for entry in json.loads(listing.stdout)["algorithms"]
            if not entry["design"]]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


def contents(path):
    """Every bit of a results file, timings aside."""
    found = {}

    def note(name, item):
        timing = name.endswith("/seconds") or name.startswith("ranks")
        if isinstance(item, h5py.Dataset) and not timing:
            found[name] = list(item[:]) if item.dtype == object else item[:].tobytes()

    with h5py.File(path, "r") as file:
        file.visititems(note)
        return {**found, **file.attrs}


def differences(a, b):
    """The names of the datasets and attributes in which two results files differ."""
    first, second = contents(a), contents(b)
    return sorted(name for name in {*first, *second} if first.get(name) != second.get(name))
