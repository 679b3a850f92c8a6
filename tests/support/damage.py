"""Flips single bits in skerry's files, and sees what each reader then makes of them."""

import collections
import random
import signal

from skerry_analysis import InputError, Model, load
from support.program import ROOT, contents, kill_session, messages, wait_until

# Fails where x < -0.5, and hangs at the call that HANG names.
WORKER = """
while read x y; do
  echo >>calls
  [ $((n += 1)) != "$HANG" ] || sleep 600
  case $x in -0.[5-9]*) echo nan too far left ;; *) echo $y ;; esac
done
"""
RUN = ("run --problem 'worker:sh worker.sh' --lower -1,-1 --upper 1 --algorithm de --seed 1 "
       "--population 10 --evaluations 120 --quiet --output file.h5")
TABLE = ROOT / "jobs/data/ash-train.csv"


class Refused(Exception):
    pass


class Subject:
    """A sound file, and the readers to try on damaged copies of it."""

    target = "file.h5"

    def __init__(self, skerry):
        self.skerry, self.folder = skerry, skerry.folder
        (self.folder / "worker.sh").write_text(WORKER)
        self.make()
        self.files = {path.name: path.read_bytes() for path in self.folder.glob("file.h5*")}
        self.size = len(self.files[self.target])
        self.truth = {}
        for reader in self.readers():
            self.restore(self.files)
            self.truth[reader.__name__] = reader()

    def restore(self, files):
        for path in [*self.folder.glob("file.h5*"), *self.folder.glob("copy.h5*")]:
            path.unlink()
        for name, data in files.items():
            (self.folder / name).write_bytes(data)
        (self.folder / "calls").write_text("")

    def calls(self):
        return (self.folder / "calls").stat().st_size

    def stop(self, call, how):
        (self.folder / "calls").write_text("")
        job = self.skerry.start(RUN + " --resume", env={"HANG": str(call)})
        wait_until(lambda: self.calls() == call)
        if how == signal.SIGKILL:
            return kill_session(job)
        job.send_signal(how)
        assert job.wait() == 75

    def program(self, *arguments):
        result = self.skerry(*arguments, status=None, timeout=60)
        if result.returncode == 2 and len(messages(result.stderr)) == 1:
            raise Refused
        assert result.returncode == 0, f"status {result.returncode}: {result.stderr}"
        return result.stdout

    def show(self):
        return self.program("show file.h5 --json")

    def analysis(self):
        try:
            data = load(self.folder / "file.h5")
            if isinstance(data, Model):
                parts = list(vars(data).values())
            else:
                parts = [data.sources, data.runs, data.trace, data.improvements, data.migrations,
                         data.solutions, data.ranks, data.log(0)]
        except InputError as error:
            raise Refused from error
        return [{name: column.to_numpy().tobytes() if column.dtype != object else list(column)
                 for name, column in part.items()} if hasattr(part, "columns") else repr(part)
                for part in parts]

    def verdict(self, reader, files):
        """Anything but "refused" and "harmless" is a fault."""
        self.restore(files)
        try:
            return "harmless" if reader() == self.truth[reader.__name__] else "other result"
        except Refused:
            kept = all((self.folder / name).exists() and (self.folder / name).read_bytes() == data
                       for name, data in files.items())
            return "refused" if kept else "refused, but changed"
        except Exception as error:
            return f"failed: {error!r}"

    def flip(self, bits):
        """Counts the verdicts by reader."""
        counts = collections.defaultdict(collections.Counter)
        for bit in bits:
            data = bytearray(self.files[self.target])
            data[bit // 8] ^= 1 << bit % 8
            for reader in self.readers():
                verdict = self.verdict(reader, {**self.files, self.target: bytes(data)})
                good = verdict in ("refused", "harmless")
                counts[reader.__name__][verdict if good else f"bit {bit}: {verdict}"] += 1
        return counts

    def flip_at_random(self, count, seed=1):
        return self.flip(random.Random(seed).sample(range(8 * self.size), count))


class Results(Subject):
    def make(self):
        self.skerry(RUN)

    def merge(self):
        self.program("merge file.h5 --output copy.h5")
        return contents(self.folder / "copy.h5")

    def readers(self):
        return self.show, self.merge, self.analysis


class LargeResults(Results):
    """Its traces fill chunks that are checked only when they are read."""

    def make(self):
        self.skerry("run --problem sphere --dimension 2 --algorithm de --population 4 --runs 200 "
                    "--generations 100 --quiet --output file.h5")


class Checkpoint(Subject):
    def make(self):
        self.stop(50, signal.SIGTERM)

    def resume(self):
        self.program(RUN + " --resume")
        return contents(self.folder / "file.h5"), self.calls()

    def readers(self):
        return self.show, self.resume, self.analysis


class Journal(Checkpoint):
    """Of a job that was resumed from the checkpoint beside it, and then killed."""

    target = "file.h5.journal"

    def make(self):
        super().make()
        self.after_checkpoint = 120 - self.skerry.json("show file.h5")["runs"][0]["evaluations"]
        self.stop(40, signal.SIGKILL)

    def resume(self):
        """It may repeat what the journal lost, but nothing that the checkpoint holds."""
        results, calls = super().resume()
        assert calls <= self.after_checkpoint, "it repeated the checkpoint's evaluations"
        return results

    def readers(self):
        return (self.resume,)


class FittedModel(Subject):
    def make(self):
        target = TABLE.read_text().splitlines()[0].split(",")[-1]
        self.skerry("fit --quiet --output file.h5", TABLE, "--target", target)

    def predict(self):
        return self.program("predict file.h5 --json", TABLE)

    def readers(self):
        return self.show, self.predict, self.analysis


def faults(counts):
    return [f"{reader}: {verdict}" for reader, verdicts in counts.items() for verdict in verdicts
            if verdict not in ("refused", "harmless")]
