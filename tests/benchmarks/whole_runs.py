"""Whole commands, each in an empty folder on one core, with nothing compiled by numba beforehand."""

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
SEEDS = "parameters: {seed: {from: 1, to: 1000}}"
MODEL = """
from numpy.random import default_rng
import matrixgames as mg

def floats(seed):
    return default_rng(seed).random((5, 5))

def bimatrix(seed):
    return mg.game(*default_rng(seed).integers(0, 100, (2, 4, 4)))

def whole(seed):
    return default_rng(seed).integers(-9, 10, (4, 4))
"""
HOST = """
import matrixgames as mg
configfile: "sweep.yaml"
module games:
    snakefile: mg.SNAKEFILE
    config: config
use rule * from games as games_*
"""


@dataclass(frozen=True)
class Run:
    name: str
    arguments: str  # of `python -m`
    files: Mapping[str, str] = field(default_factory=dict)
    quick: bool = False
    repeats: int = 1  # of each version, in turn; the median counts


def _sweep(name: str, experiment: str, quick: bool = False, repeats: int = 1) -> Run:
    files = {"sweep.yaml": f"experiments: {{sweep: {{{experiment}}}}}", "model.py": MODEL}
    return Run(name, "matrixgames run sweep.yaml --cores 1", files, quick, repeats)


def _as_module(run: Run) -> Run:
    files = {"sweep.yaml": "papers: true", **run.files, "Snakefile": HOST}
    return Run(f"{run.name}, as a module", "snakemake games_all --cores 1", files, repeats=run.repeats)


SMALL = _sweep(
    "a sweep of 12 cases",
    "game: poker, parameters: {cards: [3, 4, 5], bet: [1, 2, 3, 4]}",
    quick=True,
    repeats=3,
)
FLOATS = _sweep("1,000 games of floats from a generator", f"game: model.py:floats, {SEEDS}")
PAPERS = Run("both papers", "matrixgames run --cores 1", quick=True)


RUNS = [
    Run(
        "`matrixgames solve`, 3 x 3",
        "matrixgames solve game.csv",
        {"game.csv": "0,-1,2\n3,0,-4\n-5,6,0\n"},
        quick=True,
        repeats=21,
    ),
    SMALL,
    FLOATS,
    _sweep("1,000 bimatrix games, with `all`", f"game: model.py:bimatrix, all: true, {SEEDS}"),
    _sweep("1,000 games, with `play`", f"game: model.py:whole, play: {{iterations: 1000}}, {SEEDS}"),
    _sweep("a sweep of 10,000 games of 5 x 5", "game: random, parameters: {seed: {from: 1, to: 10000}}"),
    _sweep("find-the-square for n = 2..8", "game: find-the-square, parameters: {n: {from: 2, to: 8}}"),
    PAPERS,
    *map(_as_module, (SMALL, FLOATS, PAPERS)),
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
        command = [sys.executable, "-m", *run.arguments.split()]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        start, peak = time.perf_counter(), 0.0
        process = psutil.Popen(command, cwd=folder, env=environment, **quiet)
        process.cpu_affinity(process.cpu_affinity()[-1:])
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
