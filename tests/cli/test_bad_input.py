"""Bad input gets one message that names the cause, and status 2, and changes nothing."""

import h5py
import pytest

RUN = "run --problem sphere --algorithm tlbo"

CASES = [
    ("rnu", "did you mean run?"),
    ("run", "--problem is missing"),
    ("run --problem rastrign", "did you mean rastrigin?"),
    ("report r.h5", "skerry-analysis report"),
    ("run --problem schwefel", "schwefel221 or schwefel226?"),
    ("run --problem f.py", "did you mean python:f.py?"),
    ("run --problem s.toml", "skerry run s.toml"),
    ("run --problem bbob:1,25", "there is no bbob:25"),
    ("run --problem sphere --algorithm de,DE", "names de twice"),
    ("run --problem command:cat --template deck", "NAME=FILE"),
    ("run --problem bbob:25", "bbob:1 to bbob:24"),
    ("run --problem sphere --algorithm etblo", "did you mean etlbo?"),
    (f"{RUN} --dimensoin 3", "did you mean --dimension?"),
    (f"{RUN} --migration rnig", "did you mean ring?"),
    (f"{RUN} --set from=paper", "did you mean form?"),
    (f"{RUN} --set form=papr", "one of invariant, paper"),
    (f"{RUN} --set form", "KEY=VALUE"),
    (f"{RUN} --dimension 0", '--dimension is "0"'),
    (f"{RUN} --evaluations 1.5", "whole number"),
    (f"{RUN} --evaluations -3", '--evaluations is "-3"'),
    (f"{RUN} --evaluations --shift", "--evaluations needs a value"),
    (f"{RUN} --time-limit nan", "--time-limit"),
    (f"{RUN} --population 1", "at least 2"),
    (f"{RUN} --lower 0,5 --upper 1", "variable 2"),
    (f"{RUN} --dimension 3 --lower 0,5", "2 values"),
    (f"{RUN} --dimension 1000000 --population 10000000", "GB of memory"),
    (f"{RUN} --runs 10000000 --instance 1-2", "more than 10000000 runs"),
    (f"{RUN} --shard 0/4", "from 1 to N"),
    (f"{RUN} --resume", "--resume needs --output"),
    (f"{RUN} --output missing/r.h5", "cannot write missing/r.h5"),
    (f"{RUN} --output . --overwrite", "plain file"),
    ("run --problem sphere --algorithm cmaes --migration shuffle --islands 2", "cannot follow"),
    ("run --problem sphere --algorithm de+pso+ga --islands 2", "at least 3 islands"),
    ("run missing.toml", "cannot read missing.toml"),
    ("show missing.h5", "cannot read missing.h5"),
]


@pytest.mark.parametrize("arguments, cause", CASES)
def test_the_message_names_the_cause(skerry, arguments, cause):
    output = " --output r.h5" if arguments.startswith(RUN + " --d") else ""
    assert cause in skerry.refusal(arguments + output)
    assert list(skerry.folder.iterdir()) == []


@pytest.mark.parametrize("text, cause", [
    ('problem = "sphere"\ndimension = = 3', "s.toml:2: this is not valid TOML"),
    ('problem = "sphere"\n\nevalutions = 3', 's.toml:3: there is no setting "evalutions" here; '
                                             "did you mean evaluations?"),
    ('problem = "sphere"\nruns = [1, 2]', "s.toml:2: runs takes one value"),
    ('problem = "sphere"\nshift = "yes"', "s.toml:2: shift"),
    ('problem = "sphere"\nalgorithm = "de"\n[set]\nweight = 7', 's.toml:4: weight is "7"'),
    ('problem = "sphere"\n[[island]]\npopulation = 5', "s.toml:2: this [[island]] names no"),
    ('problem = "sphere"\n[[island]]\nalgorithm = "de"\nruns = 2', "s.toml:4: runs belongs above"),
    ('problem = "sphere"\ntemplate = {a = "b"}', "s.toml:2: template "),
])
def test_a_fault_in_a_study_file_is_given_its_line(skerry, text, cause):
    (skerry.folder / "s.toml").write_text(text)
    assert cause in skerry.refusal("run s.toml")


@pytest.mark.parametrize("ranks", [None, 3])
def test_an_existing_output_is_replaced_only_when_asked_and_only_by_a_result(skerry, ranks):
    output = skerry.folder / "r.h5"
    output.write_text("precious")

    assert "--overwrite" in skerry.refusal(f"{RUN} --output r.h5", ranks=ranks)
    assert "not HDF5" in skerry.refusal(f"{RUN} --output r.h5 --resume", ranks=ranks)
    assert "at least 2" in skerry.refusal(f"{RUN} --output r.h5 --overwrite --population 1",
                                          ranks=ranks)
    assert [(p.name, p.read_text()) for p in skerry.folder.iterdir()] == [("r.h5", "precious")]

    skerry(f"{RUN} --output r.h5 --overwrite", ranks=ranks)
    assert h5py.is_hdf5(output)


def test_show_refuses_files_that_it_cannot_read_truly(skerry):
    skerry(f"{RUN} --output r.h5")
    whole = (skerry.folder / "r.h5").read_bytes()
    (skerry.folder / "cut.h5").write_bytes(whole[:len(whole) // 2])
    h5py.File(skerry.folder / "other.h5", "w").close()
    with h5py.File(skerry.folder / "r.h5", "r+") as file:
        file.attrs["format_version"] = 99

    assert "cut short" in skerry.refusal("show cut.h5")
    assert "not one of skerry's" in skerry.refusal("show other.h5")
    assert "format_version 99" in skerry.refusal("show r.h5")
