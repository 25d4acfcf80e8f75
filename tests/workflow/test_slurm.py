"""The Slurm profile on a real cluster of one node, which listens on 127.0.0.1 alone.

It runs only with MATRIXGAMES_TEST_SLURM=1, as root, with Slurm and munge installed and not configured.
"""

import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from helpers import command, run, timeless

LINK = Path("/etc/slurm/slurm.conf")  # a job's own srun looks here, whatever SLURM_CONF says
OPTIONS = ["--profile", "slurm", "--slurm-status-command", "squeue"]
OPTIONS += ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        os.environ.get("MATRIXGAMES_TEST_SLURM") != "1", reason="MATRIXGAMES_TEST_SLURM is not 1"
    ),
]


def configuration(folder, host):
    paths = {"StateSaveLocation": "state", "SlurmdSpoolDir": "spool"}
    paths |= {
        f"{name}{kind}File": f"{name}.{kind}" for name in ("Slurmctld", "Slurmd") for kind in ("Pid", "Log")
    }
    keys = {key: folder / name for key, name in paths.items()} | {
        "ClusterName": "test",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "SlurmUser": "root",
        "AuthInfo": f"socket={folder}/munge.socket",
        "ProctrackType": "proctrack/linuxproc",
        "TaskPlugin": "task/none",
        "MpiDefault": "none",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU_Memory",
        "SchedulerParameters": "batch_sched_delay=0",
        "MinJobAge": 3600,
        "ReturnToService": 2,
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000",
        "PartitionName": "main Nodes=ALL Default=YES State=UP",
    }
    return "".join(f"{key}={value}\n" for key, value in keys.items())


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    host = socket.gethostname().partition(".")[0]
    if os.path.lexists(LINK) or "SLURM_CONF" in os.environ:
        pytest.skip("this machine has a Slurm configuration")
    if socket.gethostbyname(host) != "127.0.0.1":
        pytest.skip("the daemons would listen beyond 127.0.0.1")
    folder = tmp_path_factory.mktemp("slurm")
    for name in ("state", "spool"):
        (folder / name).mkdir()
    (folder / "munge.key-file").touch(0o600)
    (folder / "munge.key-file").write_bytes(os.urandom(1024))
    (folder / "slurm.conf").write_text(configuration(folder, host))
    munge = [f"--{name}={folder}/munge.{name}" for name in ("key-file", "socket", "pid-file", "seed-file")]
    daemons = []
    LINK.symlink_to(folder / "slurm.conf")
    try:
        for words in (["munged", "--foreground", "--force", *munge], ["slurmctld", "-D"], ["slurmd", "-D"]):
            daemons.append(subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
            time.sleep(1)
        yield
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()
        LINK.unlink()


def test_it_gives_the_results_of_a_local_run(cluster, tmp_path):
    config = "experiments: {own: {game: poker, parameters: {bet: [1, 2]}}}"
    for name, options in (("local", []), ("slurm", OPTIONS)):
        (tmp_path / name).mkdir()
        run(tmp_path / name, *options, config=config, timeout=1200)
    assert timeless(tmp_path / "slurm", "own") == timeless(tmp_path / "local", "own")


def test_a_cancelled_job_is_named_with_its_cause_and_its_log(cluster, tmp_path):
    (tmp_path / "model.py").write_text(
        "import time\n\ndef game():\n    open('begun', 'w')\n    time.sleep(600)\n"
    )
    (tmp_path / "config.yaml").write_text("experiments: {own: {game: model.py:game}}")
    words = command("run", "config.yaml", *OPTIONS, "--retries", 0)
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not (tmp_path / "begun").exists():
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.2)
            subprocess.run(["scancel", "--partition", "main"], check=True)
            errors = process.communicate(timeout=600)[1]
        finally:
            process.send_signal(signal.SIGKILL)
    (line,) = [line for line in errors.splitlines() if line.startswith("The job generate failed")]
    assert process.returncode == 1 and "CANCELLED" in line
    assert "CANCELLED" in (tmp_path / line.rpartition(" See ")[2].split(" and ")[-1]).read_text()
