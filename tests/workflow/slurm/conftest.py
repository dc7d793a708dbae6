"""A SLURM cluster of one node on loopback, which lives as long as one test."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
CONF = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}
SlurmdSpoolDir={home}
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=64000
PartitionName=main Nodes=ALL Default=YES State=UP
"""
# The plugin drops SLURM_CONF before it calls srun, which would then ask DNS for a controller.
SRUN = """#!/bin/sh
if rm {home}/fail_once 2>/dev/null; then exit 137; fi
SLURM_CONF={home}/slurm.conf exec {srun} "$@"
"""


class Cluster:
    options = (
        *("--profile", "slurm", "--slurm-status-command", "squeue"),
        *("--slurm-init-seconds-before-status-checks", "2"),
    )

    def __init__(self, home):
        self.home = home
        self.environment = {"SLURM_CONF": f"{home}/slurm.conf", "PATH": f"{home}/bin:{PATH}"}

    def ask(self, *command):
        return subprocess.run(
            command, env=os.environ | self.environment, capture_output=True, text=True, check=False
        ).stdout

    def submissions(self):
        """The state, comment, cores, memory and time limit of each, in order."""
        listed = self.ask("squeue", "-h", "--states=all", "--sort=i", "--format=%T|%k|%C|%m|%l")
        return [line.split("|") for line in listed.splitlines()]

    def fail_next_job(self):
        (self.home / "fail_once").touch()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "SLURM did not get ready"
        time.sleep(0.2)


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@pytest.fixture
def cluster():
    if not all(shutil.which(name, path=PATH) for name in ("munged", "slurmctld", "slurmd", "srun")):
        pytest.skip("needs SLURM: install Debian's slurm-wlm and munge")
    with ExitStack() as stack:
        # Not pytest's folder, whose path can be too long for a socket.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        cluster = Cluster(home)
        host = socket.gethostname().partition(".")[0]
        conf = CONF.format(home=home, host=host, user=getpass.getuser(), ports=free_ports())
        (home / "slurm.conf").write_text(conf)
        (home / "munge.key").write_bytes(os.urandom(128))
        (home / "munge.key").chmod(0o600)
        (home / "bin").mkdir()
        (home / "bin/srun").write_text(SRUN.format(home=home, srun=shutil.which("srun", path=PATH)))
        (home / "bin/srun").chmod(0o755)

        def serve(*command):
            daemon = subprocess.Popen(command, env=os.environ | cluster.environment)
            stack.callback(daemon.wait, 30)
            stack.callback(daemon.terminate)

        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        serve("munged", "-Ff", *(f"--{flag}={home}/munge.{end}" for flag, end in files.items()))
        wait_until((home / "munge.socket").exists)
        serve("slurmctld", "-D")
        serve("slurmd", "-D")
        wait_until(lambda: cluster.ask("sinfo", "-h", "--format=%T").strip() == "idle")
        stack.callback(wait_until, lambda: not cluster.ask("squeue", "-h"))
        stack.callback(cluster.ask, "scancel", "--partition=main")
        yield cluster
