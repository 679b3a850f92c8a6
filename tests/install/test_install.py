"""An installed skerry, and outside programs that use it as a library."""

import platform
import shutil
import subprocess

import pytest

from support.program import BUILD, ROOT
from support.program import run_command as run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, so that nothing in it can depend on where it was put."""
    first = tmp_path_factory.mktemp("install") / "first"
    run("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(first.with_name("moved"))


@pytest.fixture(scope="module")
def outside_programs(prefix):
    build = prefix.parent / "outside"
    generator = ["-G", "Ninja"] if shutil.which("ninja") else []
    run("cmake", "-S", prefix / "share/skerry/jobs/examples/library", "-B", build, *generator,
        f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    return build


def test_the_installed_program_runs_an_installed_study(prefix):
    study = prefix / "share/skerry/jobs/studies/comparison.toml"
    table = run("mpirun", "-np", 2, prefix / "bin/skerry", "run", study, "--runs", 1)
    assert len(table.splitlines()) >= 21


def test_nothing_installed_points_at_the_sources(prefix):
    for config in prefix.rglob("*.cmake"):
        assert str(ROOT) not in config.read_text()
    assert not (prefix / "include/skerry/store").exists()


def test_a_program_minimises_a_lambda_on_its_own_communicator(outside_programs):
    lines = sorted(run("mpirun", "-np", 3, outside_programs / "minimize").splitlines())
    assert lines == ["rank 0: x = 1.0000 1.0000", "rank 1: x = 2.0000 4.0000",
                     "rank 2: x = 1.0000 1.0000"]


def test_a_program_stops_a_study_goes_on_and_fits(outside_programs, tmp_path):
    lines = run("mpirun", "-np", 3, outside_programs / "study_and_fit", cwd=tmp_path).splitlines()
    assert lines == ["the study was stopped", "resumed: 40 runs", "y(0.5) = 0.25"]
    assert "bbob:16" in run("skerry", "show", "study.h5", cwd=tmp_path)
    assert "validation" in run("skerry", "show", "square.h5", cwd=tmp_path)


def test_a_program_adds_its_own_algorithm(outside_programs):
    assert run(outside_programs / "own_algorithm").splitlines() == [
        "hopper: x = 1.0000 -2.0000", "hopper+de: x = 1.0000 -2.0000"]


def test_an_exception_on_one_rank_reaches_them_all():
    lines = sorted(run("mpirun", "-np", 3, BUILD / "bin/throwing_objective").splitlines())
    assert lines[1] == "1: the model broke"
    assert lines[::2] == [f"{n}: on another rank: the model broke" for n in (0, 2)]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the check is for x86")
def test_missing_instructions_are_named(tmp_path):
    # No processor has both AMD's XOP and AVX-512.
    (tmp_path / "main.cpp").write_text("int main() {}")
    run("c++", '-DSKERRY_FEATURES=NEED("xop")NEED("avx512vnni")', ROOT / "src/processor.cpp",
        "main.cpp", cwd=tmp_path)
    result = subprocess.run(tmp_path / "a.out", capture_output=True, text=True, check=False)
    assert result.returncode == 2 and "which this processor lacks" in result.stderr
