"""The figures of docs/clusters.md:  python3 tests/benchmarks/cluster.py [PART...]

PARTS, at the end, names them; the default is all.
"""

import concurrent.futures
import os
import pathlib
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import timeit

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1]))
from support import program, sleepy  # noqa: E402

PINNED = {"OMPI_MCA_hwloc_base_binding_policy": "core"}


def wall_time(skerry, flags, **options):
    start = time.perf_counter()
    skerry(flags, stdin="", timeout=600, **options)
    return time.perf_counter() - start


def busy(skerry):
    """The share of the ranks' time inside a worker that sleeps, by the worker's own clock. It is
    taken until the last point is handed out, and over the whole run."""
    worker = sleepy.build_program(skerry.folder)
    log = skerry.folder / "log"
    paces = {"even": "20 100", "log-normal": "30 1e9 -1.1", "Pareto": "20 2000 1.5"}
    lockstep = "--algorithm de --islands 4 --population 64"
    for flags, pace in [("", "log-normal"), ("", "Pareto"), (lockstep, "even"),
                        (lockstep, "Pareto")]:
        for ranks in (32, 64):
            log.unlink(missing_ok=True)
            skerry(f"run {worker('worker', paces[pace])} {flags} --evaluations {256 * ranks}",
                   ranks=ranks, env={"SLEEPY_LOG": str(log)}, timeout=600)
            _, starts, ends = zip(*sleepy.read_log(log))
            shares = [(sum(min(end, last) for end in ends) - sum(starts))
                      / (ranks * (last - min(starts))) for last in (max(starts), max(ends))]
            print(f"{flags or 'defaults'}, {ranks} ranks, {pace}: {shares[0]:.1%} busy, "
                  f"{shares[1]:.1%} with the wait for the last answers", flush=True)


def dispatch(skerry):
    """Points a second through rank 0, for a worker that answers at once."""
    worker = sleepy.build_program(skerry.folder)
    for ranks in (2, 8):
        (run,) = skerry.runs(f"{worker('worker', '0 0')} --evaluations 200000", ranks=ranks)
        print(f"{ranks} ranks: {run['calls'] / run['seconds']:,.0f} points a second")


def stops(skerry):
    """A stop signal for every process of a job, in random order within a second."""
    worker = sleepy.build_program(skerry.folder)
    flags = "--evaluations 180 --seed 1 --parallel 3 --checkpoint-interval 0.3"

    def trial(number):
        draw = random.Random(number)
        kind, reaction = ["command", "worker"][number % 2], ["die", "fail", "answer"][number % 3]
        own = program.Skerry(skerry.folder / str(number))
        own.folder.mkdir()
        command = f"run {worker(kind, '40 60', reaction)} {flags} --output r.h5 --resume"
        if number >= 6:
            job = own.start(command, ranks=3 if number % 5 == 0 else None)
            time.sleep(draw.uniform(0, 3))
            stop = draw.choice([signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1,
                                signal.SIGUSR2, signal.SIGXCPU])
            processes = [job.pid, *program.descendants(job.pid)]
            draw.shuffle(processes)
            for pid in processes:
                program.send_signal(pid, stop)
                time.sleep(draw.uniform(0, 0.9 / len(processes)))
            job.communicate(timeout=60)
        own(command)
        return bool(program.differences(own.folder / "r.h5", skerry.folder / f"{number % 6}/r.h5"))

    with concurrent.futures.ThreadPoolExecutor(12) as pool:
        list(pool.map(trial, range(6)))
        changed = [n for n, differs in enumerate(pool.map(trial, range(6, 306)), 6) if differs]
    print(f"300 stops: {len(changed)} changed results {changed or ''}")


def asynchronous_kills(skerry):
    """SIGKILL for every process of an asynchronous run, at random moments."""
    flags = (f"run {sleepy.build_program(skerry.folder)('worker', '10 200 -1.1')} --parallel 4 "
             "--evaluations 1500 --output r.h5 --resume --checkpoint-interval 0.2")

    def trial(number):
        draw = random.Random(number)
        own = program.Skerry(skerry.folder / str(number))
        own.folder.mkdir()
        log = {"SLEEPY_LOG": str(own.folder / "log")}
        moments = []
        for _ in range(10):
            job = own.start(flags, ranks=draw.choice([None, 4]), env=log)
            sleepy.await_evaluations(own.folder, draw.randint(1, 120))
            time.sleep(draw.uniform(0, 0.02))
            moments.append(sleepy.timed_kill(job))
        own(flags, env=log)
        return sleepy.audit(own.folder / "log", own.folder / "r.h5", moments)

    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        lost, repeated = map(sum, zip(*pool.map(trial, range(10))))
    print(f"100 kills: {lost} evaluations lost, {repeated} run again")


def cheap(skerry):
    """A spare rank must not slow a quick objective."""
    flags = (f"{sleepy.build(skerry.folder)} --plugin-argument '0 0' --algorithm de --islands 1 "
             "--evaluations 3e7")
    for ranks in (1, 2):
        best = min(skerry.runs(flags, ranks=ranks, env=PINNED)[0]["seconds"] for _ in range(3))
        print(f"a quick plugin, 1 island on {ranks} ranks: {best:.3f} s")


def exchanges(skerry):
    """Quick epochs, where the messages weigh most. Two ranks could at best halve the time."""
    flags = "--problem rastrigin --shift --algorithm tlbo --islands 2 --population 20"
    for migration in skerry.json("list")["migrations"]:
        cells = []
        for dimension, interval in ((30, 1), (30, 10), (1001, 1), (1001, 10)):
            more = (f"--migration {migration} --dimension {dimension} --interval {interval} "
                    f"--evaluations {10**8 // dimension}")
            one, two = (min(skerry.runs(f"{flags} {more}", ranks=ranks, env=PINNED)[0]["seconds"]
                            for _ in range(2)) for ranks in (1, 2))
            cells.append(f"D = {dimension}, every {interval}: {one / two:.2f}")
        print(f"{migration:8}", "; ".join(cells))


def files(skerry):
    """Beside writing and syncing as many bytes."""
    flags = "run --problem rastrigin --algorithm de --evaluations 400 --quiet --runs"
    for runs in (30, 100_000):
        def least(command):
            return min(wall_time(skerry, command) for _ in range(3))

        writing = least(f"{flags} {runs} --output f.h5 --overwrite") - least(f"{flags} {runs}")
        content = (skerry.folder / "f.h5").read_bytes()
        start = time.perf_counter()
        with open(skerry.folder / f"plain-{runs}", "wb", buffering=0) as plain:
            plain.write(content)
            os.fsync(plain.fileno())
        limit = time.perf_counter() - start
        print(f"{runs} runs, {len(content) / 1e6:.2f} MB: a plain write {limit * 1e3:.1f} ms; "
              f"--output adds {writing * 1e3:.0f} ms; the whole of "
              f"--resume {least('run --resume --output f.h5') * 1e3:.0f} ms, "
              f"show {least('show f.h5') * 1e3:.0f} ms, "
              f"merge {least('merge f.h5 --output m.h5 --overwrite') * 1e3:.0f} ms")


def studies(skerry):
    """Whole commands, with launching and the results file."""
    flags = "run --problem rastrigin --shift --algorithm de --output s.h5 --overwrite --quiet"
    for evaluations, runs in [(200_000, 3000), (20_000, 20_000)]:
        one, two = (min(wall_time(skerry, f"{flags} --evaluations {evaluations} --runs {runs}",
                                  ranks=ranks, env=PINNED) for _ in range(2)) for ranks in (1, 2))
        print(f"{runs} runs of {evaluations}: {one:.2f} s on 1 rank, {two:.2f} s on 2: "
              f"{one / two:.2f} times")
    times = []
    for runs in (10_000, 100_000):
        times.append(wall_time(skerry, f"{flags} --evaluations 2000 --runs {runs} "
                                       "--checkpoint-interval 1"))
        peak = subprocess.run(
            [sys.executable, "-c",
             "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
             "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)", program.PROGRAM,
             *flags.split(), "--evaluations", "2000", "--runs", str(runs)],
            cwd=skerry.folder, capture_output=True, text=True, check=True).stdout.split()[-1]
        print(f"{runs} runs of 2000: {times[-1]:.2f} s, {int(peak) // 1024} MB at the peak")
    print(f"ten times the runs: {times[1] / times[0]:.1f} times the time")


def checkpoints(skerry):
    """The cost of one, from a run that takes many, on one core."""
    flags = ("run --problem rastrigin --dimension 1000 --algorithm de --islands 16 "
             "--population 100 --generations 1500 --output c.h5 --overwrite --checkpoint-interval")
    plain, often = (min(wall_time(skerry, f"{flags} {interval}", ranks=1, env=PINNED)
                        for _ in range(3)) for interval in (1e6, 0.2))
    each = (often - plain) / (plain / 0.2)
    print(f"13 MB of islands: {plain:.2f} s, or {often:.2f} s with a checkpoint every 0.2 s: "
          f"at most {each * 1e3:.0f} ms each, {each / 60:.3%} at the default interval")


def kills(skerry):
    """SIGKILL for mpirun and its ranks, at random moments."""
    flags = (f"run --problem bbob:16 --algorithm {','.join(program.algorithms())} --islands 4 "
             "--evaluations 400000 --checkpoint-interval 0.02")
    skerry(f"{flags} --output unbroken.h5", ranks=2, timeout=600)
    moments = random.Random(1)
    output = skerry.folder / "k.h5"
    killed = unreadable = changed = studies_done = 0
    while killed < 100 or (skerry.folder / "k.h5.journal").exists():
        job = skerry.start(f"{flags} --output k.h5 --resume", ranks=moments.choice([1, 2, 3]))
        try:
            job.communicate(timeout=moments.uniform(0.2, 0.8) if killed < 100 else 600)
            assert job.returncode == 0
            studies_done += 1
            changed += bool(program.differences(output, skerry.folder / "unbroken.h5"))
            output.unlink()
        except subprocess.TimeoutExpired:
            program.kill_session(job)
            killed += 1
            try:
                if output.exists():
                    program.contents(output)
            except OSError:
                unreadable += 1
    print(f"{killed} kills over {studies_done} studies: {unreadable} unreadable files, "
          f"{changed} changed results")


def traffic(skerry):
    """What a rank sends in an epoch, by Open MPI's own count: 40 members in 100 dimensions."""
    def sent(migration, ranks, generations):
        for old in skerry.folder.glob("sent.*"):
            old.unlink()
        skerry(f"run --problem rastrigin --dimension 100 --algorithm tlbo --migration {migration} "
               f"--generations {generations} --interval 10", ranks=ranks,
               env={"OMPI_MCA_pml": "ob1,monitoring", "OMPI_MCA_pml_monitoring_enable": "1",
                    "OMPI_MCA_pml_monitoring_enable_output": "3",
                    "OMPI_MCA_pml_monitoring_filename": "sent"})
        text = "".join(path.read_text() for path in skerry.folder.glob("sent.*"))
        pairs = re.findall(r"^[EI]\s+\d+\s+\d+\s+(\d+) bytes\s+(\d+) msgs", text, re.MULTILINE)
        return [sum(int(pair[i]) for pair in pairs) / ranks for i in (0, 1)]

    for migration in ("none", "ring", "torus", "full", "shuffle", "group"):
        for ranks in (4, 16, 32):
            short, long = sent(migration, ranks, 10), sent(migration, ranks, 410)
            print(f"{migration}, {ranks} ranks: {(long[0] - short[0]) / 40:.0f} bytes in "
                  f"{(long[1] - short[1]) / 40:.1f} messages")


def start(skerry):
    flags = "run --problem sphere --algorithm de --evaluations 100"
    for name, more, ranks in [("alone", "", None),
                              ("alone, with a file", "--output t.h5 --overwrite", None),
                              ("resuming a finished file", "--output t.h5 --resume", None),
                              ("mpirun -np 2", "", 2)]:
        times = [wall_time(skerry, f"{flags} {more}", ranks=ranks) for _ in range(11)]
        print(f"{name}: {statistics.median(times) * 1e3:.0f} ms")

    bare = skerry.folder / "bare"
    subprocess.run(["mpicc", "-x", "c", "-", "-o", bare], check=True, text=True,
                   input="#include <mpi.h>\nint main() { MPI_Init(0, 0); MPI_Finalize(); }")
    for name, command in [("the program `true`", ["true"]),
                          ("mpirun -np 2, of an empty MPI program", ["mpirun", "-np", "2", bare])]:
        times = timeit.repeat(lambda: subprocess.run(command, env=program.ENVIRONMENT, check=True),
                              number=1, repeat=11)
        print(f"{name}: {statistics.median(times) * 1e3:.1f} ms")


PARTS = {part.__name__: part for part in (busy, dispatch, cheap, exchanges, files, studies,
                                          checkpoints, kills, asynchronous_kills, stops, traffic,
                                          start)}


if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            print(f"\n== {part}", flush=True)
            PARTS[part](program.Skerry(folder))
