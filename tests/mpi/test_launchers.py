"""Launchers that do not suit skerry's MPI, and ranks that are bound to a core."""

import os

import pytest

from support.program import messages

RUN = "run --problem sphere --evaluations 100"
HYDRA = {"PMI_SIZE": "4", "PMI_RANK": "0"}


def test_a_launcher_of_another_mpi_is_refused_with_the_cure(skerry):
    message = skerry.refusal(RUN, env=HYDRA)
    assert "started 4 tasks" in message and "SKERRY_ALONE=1" in message


def test_a_task_may_run_alone(skerry):
    assert "best" in skerry(RUN, env={**HYDRA, "SKERRY_ALONE": "1"}).stdout


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two processors")
@pytest.mark.parametrize("policy, told", [("hwthread", True), ("none", False)])
def test_a_simulator_that_is_pinned_is_pointed_out(skerry, slow_program, policy, told):
    binding = {"OMPI_MCA_hwloc_base_binding_policy": policy,
               "PRTE_MCA_hwloc_default_binding_policy": policy}
    result = skerry(f"run {slow_program('worker', '0 0')} --evaluations 10", ranks=1, env=binding)
    assert any("--bind-to none" in line for line in messages(result.stderr)) == told
