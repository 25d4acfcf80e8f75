"""Whole commands, each in an empty folder on two cores, with nothing compiled by numba beforehand."""

import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import cells
import psutil
from commit import ROOT, Commit
from measure import FAILED, Measurement

SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Run:
    name: str
    arguments: str
    files: Mapping[str, str] = field(default_factory=dict)
    quick: bool = False
    repeats: int = 1  # of each version, in turn; the median counts


def _sweep(name: str, experiment: str, quick: bool = False, repeats: int = 1) -> Run:
    files = {"sweep.yaml": f"experiments: {{sweep: {{{experiment}}}}}"}
    return Run(name, "run sweep.yaml --cores 2", files, quick, repeats)


RUNS = [
    Run(
        "`matrixgames solve`, 3 x 3",
        "solve game.csv",
        {"game.csv": "0,-1,2\n3,0,-4\n-5,6,0\n"},
        quick=True,
        repeats=21,
    ),
    _sweep(
        "a sweep of 20 small cases",
        "game: poker, parameters: {cards: [3, 4, 5, 6], bet: [1, 2, 3, 4, 5]}",
        quick=True,
        repeats=3,
    ),
    _sweep("a sweep of 10,000 games of 5 x 5", "game: random, parameters: {seed: {from: 1, to: 10000}}"),
    _sweep("find-the-square for n = 2..8", "game: find-the-square, parameters: {n: {from: 2, to: 8}}"),
    Run("both papers", "run --cores 2", quick=True),
]


def _resident_megabytes(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]) / 1e6
    return 0


def _measure(run: Run, source: Path) -> Measurement:
    """The time on the wall, and the peak of the memory that all the command's processes hold together."""
    subprocess.run([sys.executable, "-m", "compileall", "-q", source], check=True)  # as installing does
    with tempfile.TemporaryDirectory() as folder:
        for name, text in run.files.items():
            Path(folder, name).write_text(text)
        environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/numba", "PYTHONPATH": str(source)}
        command = [sys.executable, "-m", "matrixgames", *run.arguments.split()]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        start, peak = time.perf_counter(), 0.0
        process = psutil.Popen(command, cwd=folder, env=environment, **quiet)
        with open(os.pidfd_open(process.pid)) as ended:  # readable at the very moment when the process ends
            while not select.select([ended], [], [], SAMPLE_SECONDS)[0]:
                peak = max(peak, _resident_megabytes(process))
        seconds = time.perf_counter() - start
    return Measurement(fault=FAILED) if process.wait() else Measurement(seconds, peak)


def _median(runs: Sequence[Measurement]) -> Measurement:
    failed = (one for one in runs if one.fault)
    return next(failed, None) or sorted(runs, key=lambda one: one.seconds)[len(runs) // 2]


def header(against: Commit | None) -> str:
    return cells.header("command", "ours", "peak", *(cells.commit_columns(against.name) if against else ()))


def line(run: Run, against: Commit | None) -> str:
    sources = [ROOT / "workflow", against.source] if against else [ROOT / "workflow"]
    turns = [[_measure(run, source) for source in sources] for _ in range(run.repeats)]
    ours, *theirs = map(_median, zip(*turns))
    compared = cells.of_commit(theirs[0], ours) if against else []
    return cells.line(run.name, cells.seconds(ours), cells.megabytes(ours), *compared)
