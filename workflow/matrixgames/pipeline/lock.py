"""One run at a time in a folder, and no job that outlives its run.

A run holds the file `.run`, and writes its own name there. Its jobs share a lock on the file `.jobs`, and end
themselves once their run is over. The next run waits for them, so none can overwrite what that run makes.
The system frees both locks when their processes end, however they end. Snakemake's lock can stay behind.
"""

import fcntl
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matrixgames.core.errors import InputError
from matrixgames.pipeline.paths import WORK

VARIABLE = "MATRIXGAMES_RUN"  # the run's name, for its jobs; empty inside another workflow
FOLDER = Path("results", WORK)
PAUSE = 0.1  # seconds between two looks
PATIENCE = 5  # seconds for the jobs of a killed run to end


def take() -> None:
    """Make this process the folder's one run, or raise InputError."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    run, jobs = _opened(".run"), _opened(".jobs")
    if not _acquired(run, 5 * PAUSE):  # a job that looks at the lock has it for a moment
        raise InputError("another run is using this folder", hint="wait for it to end, or stop it")
    os.environ[VARIABLE] = name = f"{uuid.uuid4().hex}@{socket.gethostname()}"
    os.ftruncate(run, 0)
    os.write(run, name.encode())
    os.fsync(run)
    if not _acquired(jobs, PATIENCE):
        raise InputError("a job of another run is using this folder", hint="wait for it to end, or stop it")
    os.close(jobs)


def join() -> None:
    """Tie this job to its run: keep later runs waiting, and end this process as soon as the run is over."""
    if not os.environ.get(VARIABLE):
        return
    fcntl.flock(_opened(".jobs"), fcntl.LOCK_SH)
    lock = (FOLDER / ".run").absolute()

    def watch() -> None:
        while True:
            time.sleep(PAUSE)
            _end_if_over(lock)

    _end_if_over(lock)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def on_manifests(results: Path) -> Iterator[None]:
    """Let one job at a time change a manifest under `results`."""
    with (results / WORK / ".manifests").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _end_if_over(lock: Path) -> None:
    name = os.environ[VARIABLE]
    # A cluster's locks may not reach from one machine to another. There the next run's name ends the job.
    is_on_this_machine = name.endswith(f"@{socket.gethostname()}")
    try:
        with lock.open("rb") as file:
            is_over = file.read().decode() != name or (is_on_this_machine and _is_free(file.fileno()))
    except FileNotFoundError:
        is_over = True
    if is_over:
        os._exit(1)


def _opened(name: str) -> int:
    return os.open(FOLDER / name, os.O_RDWR | os.O_CREAT, 0o666)


def _is_free(file: int, kind: int = fcntl.LOCK_SH) -> bool:
    """Say whether the lock could be had. If so, it is held until the file is closed."""
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _acquired(file: int, seconds: float) -> bool:
    end = time.monotonic() + seconds
    while not _is_free(file, fcntl.LOCK_EX):
        if time.monotonic() > end:
            return False
        time.sleep(PAUSE)
    return True
