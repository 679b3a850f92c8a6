"""A private SLURM cluster of one node, on free local ports, with its own munge key."""

import contextlib
import getpass
import os
import pathlib
import secrets
import shutil
import socket
import subprocess
import tempfile

from support.program import ENVIRONMENT, wait_until

SEARCH_PATH = ENVIRONMENT["PATH"] + ":/usr/sbin"


def available():
    return all(shutil.which(name, path=SEARCH_PATH) for name in ("munged", "slurmctld", "slurmd"))


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0)))
                   for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def configuration(home, node):
    controller_port, node_port = free_ports(2)
    settings = {
        "ClusterName": "skerry", "SlurmctldHost": f"{node}(127.0.0.1)",
        "SlurmctldPort": controller_port, "SlurmdPort": node_port,
        "SlurmUser": getpass.getuser(), "SlurmdUser": getpass.getuser(),
        # A requeued job is held until its old credential has expired.
        "AuthInfo": f"socket={home}/munge,cred_expire=5",
        "StateSaveLocation": home, "SlurmdSpoolDir": home / "spool",
        "SlurmctldPidFile": home / "controller.pid", "SlurmdPidFile": home / "node.pid",
        "FirstJobId": 1 + secrets.randbelow(10**7),  # Open MPI names its files after the job
        "ProctrackType": "proctrack/linuxproc", "MailProg": "/bin/true", "KillWait": 10,
        "SelectType": "select/cons_tres", "SelectTypeParameters": "CR_CPU",
        "SchedulerParameters": "sched_interval=1,bf_interval=1,batch_sched_delay=0",
        "SlurmdParameters": "config_overrides",  # lets the node claim more CPUs than it has
        "NodeName": f"{node} NodeAddr=127.0.0.1 CPUs=64",
        "PartitionName": f"only Nodes={node} Default=YES",
    }
    return "".join(f"{key}={value}\n" for key, value in settings.items())


class Cluster:
    def __init__(self, home):
        self.environment = {
            **{k: v for k, v in ENVIRONMENT.items() if not k.startswith(("SLURM", "SBATCH"))},
            "PATH": SEARCH_PATH, "SLURM_CONF": str(home / "slurm.conf")}

    def __call__(self, *command, cwd=None, env=None, check=True):
        return subprocess.run([str(word) for word in command], cwd=cwd, check=check, timeout=120,
                              env={**self.environment, **(env or {})}, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True)

    def submit(self, *arguments, **options):
        return self("sbatch", "--parsable", *arguments, **options).stdout.strip()

    def describe(self, job):
        """The fields of a job, or of the last task of an array."""
        words = self("scontrol", "show", "job", job).stdout.split()
        return dict(word.split("=", 1) for word in words if "=" in word)

    def await_end(self, job):
        wait_until(lambda: not self("squeue", "--noheader", "--jobs", job).stdout, seconds=180)
        return self.describe(job)


@contextlib.contextmanager
def private_cluster():
    with contextlib.ExitStack() as stack:
        # Short, because it holds sockets.
        home = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        log = stack.enter_context(open(home / "daemons.log", "w"))
        node = socket.gethostname().split(".")[0]
        (home / "spool").mkdir()
        (home / "slurm.conf").write_text(configuration(home, node))
        (home / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")  # v2 would need systemd
        with open(home / "key", "wb", opener=lambda p, flags: os.open(p, flags, 0o600)) as key:
            key.write(secrets.token_bytes(64))
        cluster = Cluster(home)

        def start(*command):
            daemon = subprocess.Popen(command, env=cluster.environment, stdout=log, stderr=log,
                                      stdin=subprocess.DEVNULL, start_new_session=True)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        start("munged", "-F", "--force", f"--key-file={home}/key", f"--socket={home}/munge",
              f"--pid-file={home}/munge.pid", f"--seed-file={home}/seed")
        wait_until((home / "munge").exists)
        start("slurmctld", "-D")
        wait_until(lambda: "UP" in cluster("scontrol", "ping", check=False).stdout)
        start("slurmd", "-D", "-N", node)
        wait_until(lambda: cluster("sinfo", "-h", "-o", "%t").stdout.strip() == "idle")
        stack.callback(wait_until, lambda: not cluster("squeue", "--noheader").stdout)
        stack.callback(cluster, "scancel", "--me", check=False)
        yield cluster
