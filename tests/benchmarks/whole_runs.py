"""Whole commands, each in an empty folder on two cores, with nothing compiled beforehand."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas
import psutil

from matrixgames.pipeline import places


@contextmanager
def _ran(*arguments, files=()):
    """The folder, the wall time, and the peak of the memory held by all the command's processes together."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in dict(files).items():
            (folder / file).write_text(text)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")}
        start, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", "matrixgames", *arguments]
        process = psutil.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
                )
            time.sleep(0.05)
        if process.returncode:
            raise SystemExit(f"matrixgames {' '.join(arguments)} failed")
        yield folder / "results", time.perf_counter() - start, peak / 1e6


def _line(work, measured, target, met):
    return [work, measured, target, "yes" if met else "no"]


def papers():
    with _ran("run", "--cores", "2") as (_, seconds, peak):
        yield _line(
            "both papers", f"{seconds:.0f} s, {peak:.0f} MB", "60 s, 1000 MB", seconds < 60 and peak < 1000
        )


def formulations():
    with _ran("run", "formulations", "--cores", "1") as (results, _, _):
        table = pandas.read_parquet(results / "papers" / "formulations.parquet")
    ours, theirs = table.proof_s.sum(), table.program_s.sum()
    proved = (table.proof_found == table.proved_bound).all()
    still_open = ", ".join(map(str, table.n[table.HiGHS_bound - table.program_found > 1]))
    measured = f"{ours:.1f} s; the slides' program on HiGHS {theirs:.0f} s, with n = {still_open} left open"
    yield _line(
        "find-the-square n = 2..8, compilation included", measured, "20 s, aim 5", proved and ours < 20
    )


def sweeps():
    figures = {}
    for count in (1000, 10_000):
        config = f"experiments: {{many: {{game: random, parameters: {{seed: {{from: 1, to: {count}}}}}}}}}"
        with _ran("run", "c.yaml", "--cores", "2", files={"c.yaml": config}) as (_, seconds, peak):
            figures[count] = seconds, peak
    (few_s, few_mb), (many_s, many_mb) = figures.values()
    yield _line("10,000 games of 5 x 5", f"{many_s:.0f} s, {many_mb:.0f} MB", "60 s", many_s < 60)
    growth = many_s / few_s, many_mb / few_mb
    yield _line(
        "10,000 over 1,000 games", "time {:.1f} x, memory {:.1f} x".format(*growth), "10 x", max(growth) <= 10
    )


def one_file():
    with _ran("solve", "g.csv", files={"g.csv": "0,-1,2\n3,0,-4\n-5,6,0\n"}) as (_, seconds, _):
        yield _line("`matrixgames solve`, 3 x 3", f"{seconds:.2f} s", "about 1 s", seconds < 1.2)


def beyond():
    with _ran("run", str(places.ROOT / "config" / "find-the-square-beyond.yaml"), "--cores", "2") as (
        _,
        seconds,
        _,
    ):
        yield _line("find-the-square n = 9..16", f"{seconds:.0f} s", "600 s", seconds < 600)


def lines(wanted) -> Iterator[list[str]]:
    yield ["work", "measured", "target", "met"]
    for run in (papers, formulations, sweeps, one_file, beyond):
        if wanted(run.__name__):
            yield from run()
