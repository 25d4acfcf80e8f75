"""A learning run as rows of `traces`, and back; and what it adds to the summary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matrixgames.documents.display import Row
from matrixgames.games.forms import ExplicitGame
from matrixgames.learning.run import Run
from matrixgames.learning.trace import Trace


@dataclass(frozen=True)
class Played:
    """One run on one case, with its rows of `traces` or else the error with which it failed."""

    case: str
    run: str
    run_seed: int
    error: str | None = None
    trace: Sequence[Row] = ()
    reached: bool | None = None
    seconds: float | None = None


def rows(trace: Trace, run: Run) -> list[Row]:
    """Return a row of `traces` for each checkpoint, without its case."""
    names = {"method": trace.method, "run": run.name, "run_seed": run.seed}
    checkpoints = [names | record for record in trace.records()]
    for prefix, iterates in (("", trace), ("last_", trace.last)):
        for row, first, second in zip(checkpoints, *iterates.weights) if iterates else ():
            row |= {f"{prefix}row_weights": first.tolist(), f"{prefix}column_weights": second.tolist()}
    return checkpoints


def trace_of(game: ExplicitGame, stored: Sequence[Row]) -> Trace:
    """Rebuild a trace from one run's rows. `game` is in the form that was played."""

    def kept(prefix: str, last: Trace | None) -> Trace:
        first, second = (
            np.array([row[f"{prefix}{side}_weights"] for row in stored], dtype=np.int64)
            for side in ("row", "column")
        )
        return Trace(game, stored[0]["method"], [row["iteration"] for row in stored], (first, second), last)

    return kept("", kept("last_", None) if stored[0]["last_row_weights"] else None)


def summary(played: Played) -> Row:
    """Return the cells that a run adds to the summary."""
    last = played.trace[-1]
    regret = max(last["row_regret"], last["column_regret"])
    row = {"play_lower": last["lower"], "play_upper": last["upper"], "play_regret": regret}
    if played.reached is None:
        return row
    return row | {
        "play_iterations": last["iteration"],
        "play_seconds": played.seconds,
        "play_reached": played.reached,
    }
