"""The solvers against their peers: the rows, their targets, and the check of every answer."""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from contenders import EXACT, OURS

SEEDS = (0, 1, 2)
TIME_OUT = 120
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
LP_PEERS = ("QuantEcon", "highspy", "SciPy", "Nashpy", "OpenSpiel")
STRUCTURED = ("low_rank", "colonel_blotto", "distance", "duel", "zero_one", "scaled")


@dataclass(frozen=True)
class Row:
    name: str
    task: str
    game: tuple[str, int, int]
    ours: str
    peers: tuple[str, ...]
    ratio: float | None = None  # the least that the fastest peer's time over ours may be
    plays: int = 0
    seeds: tuple[int, ...] = SEEDS
    seconds: float | None = None  # the most that ours may take
    matrices: float | None = None  # the most memory that ours may take, in copies of the matrix


ROWS = [
    Row("dense 1000 x 1000", "solve", ("dense", 1000, 1000), OURS, LP_PEERS, 100),
    Row("dense 300 x 300", "solve", ("dense", 300, 300), OURS, LP_PEERS, 3),
    Row("dense 1000 x 1000, exact", "solve", ("dense", 1000, 1000), EXACT, LP_PEERS, 8),
    Row("wide 50 x 100,000", "solve", ("dense", 50, 100_000), OURS, LP_PEERS, 20),
    Row("wide 50 x 100,000, exact", "solve", ("dense", 50, 100_000), EXACT, LP_PEERS),
    *(
        Row(f"structured: {name.replace('_', ' ')}{suffix}", "solve", (name, 500, 500), ours, peers, ratio)
        for name in STRUCTURED
        for suffix, ours, peers, ratio in (
            ("", OURS, ("highspy",), 0.5),
            (", exact", EXACT, ("highspy", "QuantEcon"), None),
        )
    ),
    Row("small 3 x 3, exact", "solve", ("dense", 3, 3), EXACT, ("Nashpy",), 1),
    Row("small 10 x 10, exact", "solve", ("dense", 10, 10), EXACT, ("Nashpy",), 1),
    Row("small 10 x 10, exact, all peers", "solve", ("dense", 10, 10), EXACT, LP_PEERS),
    Row("fictitious play, 10^6", "play", ("dense", 100, 100), OURS, ("QuantEcon", "Nashpy"), 300, 10**6),
    Row("fictitious play, 10^6, 17 digits", "play", ("uniform", 100, 100), OURS, ("QuantEcon",), None, 10**6),
    Row("fictitious play, 10^9", "play", ("dense", 100, 100), OURS, ("plain loop",), None, 10**9, (0,), 2),
    Row("Leduc poker", "tree", ("leduc", 999, 0), OURS, ("OpenSpiel",), 2),
    Row("Leduc poker, exact", "tree", ("leduc", 999, 0), EXACT, ("OpenSpiel",)),
    Row("Leduc poker without suits", "tree", ("suitless", 999, 0), OURS, ("OpenSpiel",)),
    Row("all equilibria 12 x 12", "list", ("bimatrix", 12, 12), EXACT, ("lrsnash",), 1 / 3),
    Row("all equilibria 15 x 15", "list", ("bimatrix", 15, 15), EXACT, ("lrsnash",), 1 / 3),
    Row("memory 3000 x 3000", "solve", ("dense", 3000, 3000), OURS, (), matrices=5),
]


@cache
def _measured(task, contender, game, plays, seed):
    script, order = Path(__file__).with_name("measure.py"), json.dumps([task, contender, *game, plays, seed])
    limit = TIME_OUT * (5 if contender == "plain loop" else 1)
    try:
        done = subprocess.run(
            [sys.executable, script, order],
            capture_output=True,
            text=True,
            timeout=limit,
            env=os.environ | ONE_THREAD,
        )
    except subprocess.TimeoutExpired:
        return {"fault": f"over {limit} s"}
    if done.returncode:
        print(done.stderr, file=sys.stderr)
        return {"fault": "failed"}
    return json.loads(done.stdout.splitlines()[-1])


def _is_right(row, contender, result, ours):
    if row.task == "solve":
        return result["gap"] < (1e-9 if contender == row.ours else 1e-6)
    if row.task == "tree":
        return abs(result["value"] - ours["value"]) < 1e-6
    # The peers' fictitious play breaks ties its own way, so it need only have converged as far.
    if row.task == "play" and contender != "plain loop":
        return result["gap"] < min(0.02, 3 * ours["gap"])
    return result["digest"] == ours["digest"]


def _summary(row, contender):
    """The median over the seeds. A contender that fails on one seed is not tried on the rest."""
    results = []
    for seed in row.seeds:
        result, ours = (_measured(row.task, who, row.game, row.plays, seed) for who in (contender, row.ours))
        if "fault" in result:
            return result
        if "fault" not in ours and not _is_right(row, contender, result, ours):
            return {"fault": "wrong answer"}
        results.append(result)
    return {
        "seconds": statistics.median(r["seconds"] for r in results),
        "bytes": max(r["bytes"] for r in results),
    }


def _shown(summary):
    return summary.get("fault") or f"{summary['seconds']:.3g} s"


def _target(row, ours, ratio):
    if row.matrices:
        copies = ours["bytes"] / (8 * row.game[1] * row.game[2])
        return f"under {row.matrices} matrices; took {copies:.1f}", copies < row.matrices
    if row.seconds:
        return f"under {row.seconds} s, same counts", ours["seconds"] < row.seconds and ratio is not None
    if row.ratio:
        return f"{row.ratio:.3g} x", ratio and ratio >= row.ratio
    return "", None


def lines(wanted) -> Iterator[list[str]]:
    yield ["work", "ours", "peak", "fastest peer", "peer / ours", "target", "met", "other peers"]
    for row in (row for row in ROWS if wanted(row.name)):
        ours, peers = _summary(row, row.ours), {peer: _summary(row, peer) for peer in row.peers}
        ranked = sorted(peers, key=lambda peer: peers[peer].get("seconds", float("inf")))
        times = [f"{peer} {_shown(peers[peer])}" for peer in ranked] or [""]
        if "fault" in ours:
            yield [row.name, ours["fault"], "", times[0], "", "", "no", ", ".join(times[1:])]
            continue
        best = peers[ranked[0]] if ranked else {}
        ratio = best["seconds"] / ours["seconds"] if "seconds" in best else None
        target, met = _target(row, ours, ratio)
        shown = "" if ratio is None else f"{ratio:,.0f} x" if ratio >= 100 else f"{ratio:.2g} x"
        verdict = {True: "yes", False: "no", None: ""}[met]
        peak = f"{ours['bytes'] / 1e6:.0f} MB"
        yield [row.name, _shown(ours), peak, times[0], shown, target, verdict, ", ".join(times[1:])]
