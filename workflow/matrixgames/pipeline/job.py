"""One job of a run: what its step is given, and how the step is run and its files are put in place.

A step writes into an empty scratch folder. Only when it has finished do its files get their real names, so
nobody ever sees half of one.
"""

import importlib
import itertools
import logging
import multiprocessing
import os
import re
import shutil
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from multiprocessing import connection, forkserver
from pathlib import Path
from threading import Lock

from matrixgames.core.errors import CheckError, InputError
from matrixgames.pipeline import lock, manifest
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.manifest import Manifest
from matrixgames.pipeline.paths import WORK
from matrixgames.runtime import files, isolation, progress

REPORTS_TO_A_LINE = 15
log = logging.getLogger("matrixgames")
# Starting a child also collects those that have ended. Of two threads that read one exit code, one gets 255.
_children = Lock()


class StepFailed(Exception):
    """A step has failed, and its error has already been printed or logged."""


@dataclass(frozen=True)
class Job:
    """A step, applied to an experiment or to one batch of its cases."""

    step: str  # its module in `steps`
    name: str  # of its experiment; "papers" for the papers, and empty for the report
    batch: str
    experiment: Experiment  # for a batch, with the batch's cases alone
    results: Path
    key: str  # a hash of the settings and the code on which its files depend
    sources: Sequence[Path]  # the user's files that it reads
    inputs: dict[str, list[Path]] = field(default_factory=dict)  # the named inputs of its rule

    @property
    def record(self) -> str:
        """Its name in the manifest."""
        return f"{self.step}/{self.batch}" if self.batch else self.step

    @property
    def folder(self) -> Path:
        """Where its files go."""
        return self.results / WORK / self.name / self.batch if self.batch else self.results / self.name

    @property
    def out(self) -> Path:
        """The scratch folder that stands in for `folder` while the step runs."""
        return self.results / WORK / self.name / self.batch / f".{self.step}.partial"

    @property
    def manifest_folder(self) -> Path:
        """The folder whose manifest has its record."""
        return self.results / (self.name or WORK)

    def input(self, name: str) -> Path:
        """Return the input of this name, which is one file."""
        (path,) = self.inputs[name]
        return path


def run_in_child(job: Job, log_file: Path, preloaded: Sequence[str]) -> None:
    """Run the job in a process of its own, forked from a server that has imported these modules once."""
    context = multiprocessing.get_context("forkserver")
    child = context.Process(target=_as_child, args=(job, log_file))
    with _children:
        context.set_forkserver_preload(list(preloaded))
        # The server would look for modules in the working folder first, where a user may have a `random.py`.
        os.environ["PYTHONSAFEPATH"] = "1"
        forkserver.ensure_running()
        del os.environ["PYTHONSAFEPATH"]
        child.start()
    connection.wait([child.sentinel])
    with _children:
        child.join()
    if child.exitcode and child.exitcode < 0:
        raise isolation.death(child.exitcode)
    if child.exitcode:
        raise StepFailed(f"see {log_file}")


def _as_child(job: Job, log_file: Path) -> None:
    os.environ.pop("PYTHONSAFEPATH", None)
    lock.join()
    if numpy_random := sys.modules.get("numpy.random"):  # or every job would draw the server's numbers
        numpy_random.seed()
    try:
        run(job, log_file)
    except (StepFailed, KeyboardInterrupt):
        sys.exit(1)


def run(job: Job, log_file: Path) -> None:
    """Run the job in this process. Its notices and errors go to the terminal and to the log."""
    title = f"{job.step} {job.name}".removesuffix(f" {job.step}").strip()
    notices: set[str] = set()

    def show(message: object, *_: object, **__: object) -> None:
        # A thousand cases may give the same notice, each with a number of its own.
        if (wording := re.sub(r"-?\d+\.\d+(e[-+]?\d+)?", "", str(message))) not in notices:
            notices.add(wording)
            log.info(f"notice: {title}: {message}")

    warnings.showwarning = show
    logging.raiseExceptions = False  # a full disk must not bury its own message
    log.setLevel(logging.INFO)
    log.propagate = False
    log.handlers = [logging.StreamHandler()]
    try:
        log.addHandler(logging.FileHandler(log_file, "w", encoding="utf-8"))
        with progress.listening(_now_and_then(title)):
            run_step(job)
    except (InputError, CheckError, OSError) as error:
        log.error(f"error: {title}: {error}")
        raise StepFailed(f"see {log_file}") from None
    finally:
        files.remove(job.out)


def run_step(job: Job) -> None:
    """Run the step, move its files into place, and record them in the manifest."""
    # The sources are hashed first, so that an edit while the step runs makes the job out of date.
    sources = {path: manifest.digest(path) for path in itertools.chain(job.sources, *job.inputs.values())}
    shutil.rmtree(job.out, ignore_errors=True)
    job.out.mkdir(parents=True)
    importlib.import_module(f"matrixgames.pipeline.steps.{job.step}").run(job)
    written = sorted(path for path in job.out.rglob("*") if path.is_file())
    moves = {path: job.folder / path.relative_to(job.out) for path in written}
    is_of_experiment = bool(job.experiment) and not job.batch
    if is_of_experiment:
        # Which files these steps write depends on the config and the results. So later rules wait for a list.
        listing = "".join(f"{manifest.digest(path)}  {path.relative_to(job.out)}\n" for path in written)
        files.write_text(job.out / "written", listing)
    with lock.on_manifests(job.results):
        records = Manifest.read(job.manifest_folder)
        if is_of_experiment:
            for path in records.foreign(moves.values()):
                raise manifest.in_the_way(path)
            moves[job.out / "written"] = job.results / WORK / job.name / f"{job.step}.sha256"
        records.publish(job.record, job.key, sources, moves)


def require(result: Path, log_file: Path) -> None:
    """Fail if a step has not written this file, as when its results give no such figure."""
    if not result.is_file():
        log_file.write_text(message := f"error: the experiment gives no {result}\n", encoding="utf-8")
        sys.stderr.write(message)
        raise StepFailed(f"see {log_file}")


def _now_and_then(title: str) -> Callable[[str], None]:
    reports = itertools.count(1)
    return lambda message: None if next(reports) % REPORTS_TO_A_LINE else log.info(f"{title}: {message}")
