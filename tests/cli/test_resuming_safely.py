"""A resume mixes no old values with new ones, and loses no work to damage or to a second name."""

import os
import signal

import h5py
import pytest

from support.own_problems import write
from support.program import differences, kill_session, messages, wait_until

BOX = "--lower 1,1 --upper 5 --evaluations 60 --seed 1"
SCRIPT = 'read -r x y; sleep 0.02; echo "$x" >>"$1"; echo "$x"\n'
FUNCTION = ("import time\ndef objective(x):\n    time.sleep(0.02)\n"
            "    print(x[0], file=open('calls', 'a'))\n    return x[0]\n")
ENDLESS = "run --problem rastrigin --algorithm de --evaluations 1e14 --checkpoint-interval 0.02"


def calls(skerry):
    path = skerry.folder / "calls"
    return len(path.read_text().split()) if path.exists() else 0


def kill_midway(skerry, flags):
    job = skerry.start(flags)
    wait_until(lambda: calls(skerry) >= 20)
    kill_session(job)


@pytest.mark.parametrize("problem, edited", [
    ("'command:sh f.sh ./calls'", "f.sh"), ("'command:sh f.sh ./calls --mesh=mesh'", "mesh"),
    ("'command:sh f.sh ./calls' --template in=deck", "deck"), ("python:f.py", "f.py")])
def test_an_edit_is_refused_by_name_unless_accepted(skerry, problem, edited):
    files = {"f.sh": SCRIPT, "f.py": FUNCTION, "mesh": "1\n", "deck": "{{x1}}\n", "calls": ""}
    for name, text in files.items():
        write(skerry, name, text)
    flags = f"run --problem {problem} {BOX} --output r.h5 --resume"
    kill_midway(skerry, flags)
    write(skerry, edited, files[edited] + "# a remark\n")

    message = skerry.refusal(flags)
    assert f"{edited} has changed" in message and "--accept-edits" in message
    skerry(f"{flags} --accept-edits")
    assert calls(skerry) <= 61


def test_an_edited_plugin_is_refused(skerry, slow_problem):
    source = slow_problem.split()[1].removeprefix("plugin:")
    library = skerry.folder / "f.so"
    library.write_bytes(open(source, "rb").read())
    flags = (f"run {slow_problem.replace(source, 'f.so')} --plugin-argument '10 10' "
             "--output r.h5 --resume")
    job = skerry.start(flags, env={"SLEEPY_LOG": "calls"})
    wait_until(lambda: calls(skerry) >= 80)
    kill_session(job)
    library.write_bytes(library.read_bytes() + b"\0")
    assert "f.so has changed" in skerry.refusal(flags)


def test_a_job_whose_points_all_failed_starts_afresh(skerry):
    write(skerry, "f.sh", "echo nan\n")
    flags = f"run --problem 'command:sh f.sh ./calls' {BOX} --output r.h5 --resume"
    skerry(flags, status=1)
    write(skerry, "f.sh", SCRIPT)
    (run,) = skerry.json(flags)["runs"]
    assert (run["evaluations"], run["failed"]) == (60, 0)


@pytest.mark.parametrize("place", [0.0, 0.1, 0.5, 0.99])
def test_a_damaged_journal_costs_only_the_damaged_entry(skerry, place):
    write(skerry, "f.sh", SCRIPT)
    flags = f"run --problem 'command:sh f.sh ./calls' {BOX} --algorithm de --population 6"
    kill_midway(skerry, f"{flags} --output r.h5 --checkpoint-interval 0.1")
    journal = skerry.folder / "r.h5.journal"
    content = bytearray(journal.read_bytes())
    content[int(place * len(content))] ^= 4
    journal.write_bytes(content)

    result = skerry(f"{flags} --output r.h5 --resume")

    assert place > 0.9 or any("damaged" in line for line in messages(result.stderr))
    assert calls(skerry) <= 62
    skerry(f"{flags} --output unbroken.h5")
    assert differences(skerry.folder / "r.h5", skerry.folder / "unbroken.h5") == []


def test_a_link_names_the_same_output(skerry):
    (skerry.folder / "link.h5").symlink_to("r.h5")
    job = skerry.start(f"{ENDLESS} --output link.h5")
    wait_until((skerry.folder / "r.h5").exists)
    assert "another job is writing" in skerry.refusal(f"{ENDLESS} --output r.h5 --overwrite")
    job.send_signal(signal.SIGUSR1)
    assert job.wait() == 75
    assert (skerry.folder / "link.h5").is_symlink()


def test_a_file_name_need_not_be_utf8(skerry):
    name = os.fsdecode(b"caf\xe9.sh")
    write(skerry, name, SCRIPT)
    kill_midway(skerry, f"run --problem 'command:sh {name} ./calls' {BOX} --output r.h5")
    assert skerry.runs("--resume --output r.h5")[0]["evaluations"] == 60
    with h5py.File(skerry.folder / "r.h5") as file:
        assert "caf" in file["runs/problem"].asstr()[0] and "caf" in file.attrs["study"]
