"""Fixtures for the tests that run the real program."""

import os
import pathlib

import pytest

from support import sleepy
from support.own_problems import objectives  # noqa: F401 (a fixture)
from support.program import Skerry


@pytest.fixture
def skerry(tmp_path):
    """The program, run in this test's own folder. Whatever it leaves running is ended."""
    program = Skerry(tmp_path)
    yield program
    program.end_all()


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data."""
    folder = os.environ.get("SKERRY_SHARED_DIR")
    if not folder:
        pytest.skip("SKERRY_SHARED_DIR is not set")
    return pathlib.Path(folder).resolve()


@pytest.fixture(scope="session")
def slow_problem(tmp_path_factory):
    """The flags of a plugin that sleeps; see support/sleepy.c."""
    return sleepy.build(tmp_path_factory.mktemp("sleepy"))


@pytest.fixture(scope="session")
def slow_program(tmp_path_factory):
    """The same as a program: slow_program("worker", "10 20") gives its flags."""
    return sleepy.build_program(tmp_path_factory.mktemp("sleepy"))
