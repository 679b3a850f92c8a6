"""The scripts of jobs/slurm/, on a real SLURM."""

import re
import shutil

import pytest

from support import slurm
from support.program import PROGRAM, ROOT, differences, messages, wait_until
from support.sleepy import await_evaluations

SCRIPTS = ROOT / "jobs" / "slurm"
STUDY = [ROOT / "jobs/studies/comparison.toml", "--runs", "2", "--evaluations", "2000"]
LAUNCHERS = ["srun --mpi=pmix", "mpirun"]


@pytest.fixture(scope="module")
def cluster():
    if not slurm.available():
        pytest.skip("SLURM is not installed")
    with slurm.private_cluster() as running:
        yield running


def submit(cluster, folder, *arguments, launcher=LAUNCHERS[0]):
    return cluster.submit(*arguments, cwd=folder,
                          env={"SKERRY_LAUNCHER": launcher, "SLEEPY_LOG": "log"})


def assert_completes(cluster, folder, job):
    state = cluster.await_end(job)
    assert state["JobState"] == "COMPLETED", [log.read_text() for log in folder.glob("slurm-*")]
    return state


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_study(cluster, skerry, launcher):
    job = submit(cluster, skerry.folder, "-n3", SCRIPTS / "study.sbatch", *STUDY, launcher=launcher)
    skerry("run --output alone.h5", *STUDY)
    assert_completes(cluster, skerry.folder, job)
    assert differences(skerry.folder / "study.h5", skerry.folder / "alone.h5") == []


def test_an_array_and_its_merge(cluster, skerry):
    array = submit(cluster, skerry.folder, "--array=0-2", SCRIPTS / "array.sbatch", *STUDY)
    merge = submit(cluster, skerry.folder, f"--dependency=afterok:{array}",
                   SCRIPTS / "merge.sbatch")
    skerry("run --output alone.h5", *STUDY)
    assert_completes(cluster, skerry.folder, merge)
    assert differences(skerry.folder / "study.h5", skerry.folder / "alone.h5") == []


@pytest.mark.parametrize("whole", ["1-3", "0-2"])
def test_one_shard_can_be_submitted_again(cluster, skerry, whole):
    def run(array):
        cluster("sbatch", "--wait", "-n1", f"--array={array}", SCRIPTS / "array.sbatch", *STUDY,
                cwd=skerry.folder)

    run(whole)
    (skerry.folder / "shard-2.h5").rename(skerry.folder / "first.h5")
    run(2)
    assert differences(skerry.folder / "shard-2.h5", skerry.folder / "first.h5") == []


def test_the_last_task_of_an_array_requeues_only_itself(cluster, skerry, slow_problem):
    array = submit(cluster, skerry.folder, "-n1", "--array=1-2", SCRIPTS / "array.sbatch",
                   *slow_problem.split(), "--plugin-argument", "6 10", "--algorithm", "de",
                   "--runs", "2")
    wait_until(lambda: len(list(skerry.folder.glob("shard-*.journal"))) == 2)
    await_evaluations(skerry.folder, 50)
    cluster("scancel", f"{array}_1")
    wait_until(lambda: cluster.describe(f"{array}_1")["JobState"] == "CANCELLED")
    cluster("scancel", "--batch", "--signal=USR1", f"{array}_2")
    wait_until(lambda: cluster.describe(f"{array}_2")["Restarts"] == "1")
    first = cluster.describe(f"{array}_1")
    cluster("scancel", array)
    assert (first["JobState"], first["Restarts"]) == ("CANCELLED", "0")


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("own", ["srun -n3", "mpirun --allow-run-as-root --oversubscribe -np 3"],
                         ids=["srun", "mpirun"])
def test_a_simulator_may_launch_tasks_in_the_same_job(cluster, skerry, launcher, own):
    (skerry.folder / "f.sh").write_text(
        f'{own} printenv SLURM_JOB_ID </dev/null | grep -cx "$SLURM_JOB_ID"')
    job = submit(cluster, skerry.folder, "-n2", "-c2", SCRIPTS / "run.sbatch", "--problem",
                 "command:sh f.sh", *"--lower 0,0 --upper 1 --evaluations 4 --timeout 30".split(),
                 launcher=launcher)
    assert_completes(cluster, skerry.folder, job)
    (run,) = skerry.json("show run.h5")["runs"]
    assert (run["best"], run["failed"], run["parallel"]) == (3, 0, 2)


def test_each_rank_gets_the_cpus_that_were_asked_for(cluster, skerry):
    (skerry.folder / "f.sh").write_text(
        'scontrol show step "$SLURM_JOB_ID.0" | grep -o " CPUs=[0-9]*" | cut -d= -f2')
    job = submit(cluster, skerry.folder, "-n2", "-c3", SCRIPTS / "run.sbatch", "--problem",
                 "command:sh f.sh", *"--lower 0,0 --upper 1 --evaluations 2".split())
    assert_completes(cluster, skerry.folder, job)
    assert skerry.json("show run.h5")["runs"][0]["best"] == 6


def test_the_tutorials_job_continues_its_run(cluster, skerry):
    for path in [*ROOT.glob("jobs/examples/amplifier.*"), SCRIPTS / "run.sbatch"]:
        shutil.copy(path, skerry.folder)
    skerry("run amplifier.toml --algorithm sobol --evaluations 16 --output survey.h5")
    skerry("run amplifier.toml --known survey.h5 --evaluations 8 --output run.h5")
    (line,) = re.findall(r"^sbatch (.*)", (ROOT / "docs/tutorial-simulator.md").read_text(), re.M)
    assert_completes(cluster, skerry.folder, submit(cluster, skerry.folder, *line.split()))
    (run,) = skerry.json("show run.h5")["runs"]
    assert run["evaluations"] == 160 and run["feasible"]


def test_a_fit(cluster, skerry):
    table = ROOT / "jobs/data/boiler.csv"
    job = submit(cluster, skerry.folder, "-n2", SCRIPTS / "fit.sbatch", table, "--target", "NOx")
    assert_completes(cluster, skerry.folder, job)
    assert "prediction" in skerry("predict model.h5", table).stdout.splitlines()[0]


def test_warned_jobs_requeue_themselves_and_end_as_if_unbroken(cluster, skerry, slow_problem):
    flags = [*slow_problem.split(), "--plugin-argument", "6 10", "--algorithm", "de", "--islands",
             "2", "--population", "10", "--evaluations", "1500"]
    folders = [skerry.folder / launcher.split()[0] for launcher in LAUNCHERS]
    jobs = []
    for folder, launcher in zip(folders, LAUNCHERS):
        folder.mkdir()
        jobs.append(submit(cluster, folder, "-n3", SCRIPTS / "run.sbatch", *flags,
                           launcher=launcher))
        await_evaluations(folder, 100)
        cluster("scancel", "--batch", "--signal=USR1", jobs[-1])
    skerry("run --output unbroken.h5", *flags, ranks=8)

    for folder, job in zip(folders, jobs):
        assert assert_completes(cluster, folder, job)["Restarts"] == "1"
        assert differences(folder / "run.h5", skerry.folder / "unbroken.h5") == []


def test_a_job_that_gets_nowhere_is_not_requeued(cluster, skerry):
    (skerry.folder / "f.sh").write_text(
        'trap "" USR1; cd "$SKERRY_START_DIR"; echo >>calls\n'
        '[ "$(wc -l <calls)" -lt 4 ] || sleep 600; echo 1')
    calls = skerry.folder / "calls"
    job = submit(cluster, skerry.folder, "-n1", SCRIPTS / "run.sbatch", "--problem",
                 "command:sh f.sh", *"--dimension 1 --lower 0 --upper 1 --output=my.h5".split())
    for hanging_call in (4, 5):
        wait_until(lambda: calls.exists() and calls.stat().st_size == hanging_call, seconds=120)
        cluster("scancel", "--batch", "--signal=USR1", job)

    state = cluster.await_end(job)
    assert (state["Restarts"], state["ExitCode"]) == ("1", "75:0")
    assert "no evaluation was saved" in (skerry.folder / f"slurm-{job}.out").read_text()


def test_a_cancelled_job_saves_itself_and_stays_cancelled(cluster, skerry, slow_problem):
    job = submit(cluster, skerry.folder, "-n2", SCRIPTS / "run.sbatch", *slow_problem.split(),
                 "--plugin-argument", "6 10", "--algorithm", "de")
    await_evaluations(skerry.folder, 50)
    cluster("scancel", job)

    assert cluster.await_end(job)["JobState"] == "CANCELLED"
    assert (skerry.folder / "run.h5").exists()
    assert skerry.json("show run.h5")["runs"][0]["evaluations"] >= 48


@pytest.mark.parametrize("stop", [["--signal=USR1"], []])
def test_signals_that_reach_a_simulator_are_not_logged_as_failures(cluster, skerry, stop):
    (skerry.folder / "f.sh").write_text(
        'read -r x; sleep 0.3; echo >>"$SKERRY_START_DIR/calls"; echo "$x"')
    calls = skerry.folder / "calls"
    job = submit(cluster, skerry.folder, "-n3", SCRIPTS / "run.sbatch", "--problem",
                 "command:sh f.sh",
                 *"--dimension 1 --lower 0 --upper 1 --islands 2 --algorithm de".split())
    wait_until(lambda: calls.exists() and calls.stat().st_size >= 24)  # the last second is dropped
    cluster("scancel", *stop, job)
    cluster.await_end(job)

    (run,) = skerry.json("show run.h5")["runs"]
    assert (run["stopped"], run["failed"]) == ("unfinished", 0) and run["evaluations"] >= 6


def test_bad_input_under_srun_gets_one_message(cluster):
    result = cluster("srun", "--mpi=pmix", "-n3", PROGRAM, "run", "--problem", "sfere", check=False)
    assert (result.returncode, len(messages(result.stderr))) == (2, 1)


def test_one_task_needs_no_mpi_plugin(cluster):
    result = cluster("srun", "-n1", PROGRAM, "run", "--problem", "sphere", "--algorithm", "de")
    assert "spent its budget" in result.stdout


@pytest.mark.parametrize("plugin", ["pmix", "none"])
def test_one_task_of_a_step_may_call_skerry_by_itself(cluster, skerry, plugin):
    script = ('[ "$SLURM_PROCID" = 0 ] || exit 0; skerry --version && skerry list >/dev/null && '
              "SKERRY_ALONE=1 skerry run --problem sphere --evaluations 100")
    shown = cluster("srun", f"--mpi={plugin}", "-n4", "sh", "-c", script, cwd=skerry.folder).stdout
    assert shown.startswith("skerry ") and "best" in shown
