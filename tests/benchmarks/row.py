"""What a row of the benchmark is. Each file in rows/ lists its own as ROWS."""

import multiprocessing
import os
import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = "MATRIXGAMES_BENCHMARK_FOLDER"  # the variable that names the run's scratch folder
OURS, COMMIT = "ours", "commit"

Maker = Callable[[np.random.Generator], Any]
Contender = Callable[[Any], Callable[[], Any]]  # prepares a call for a game; only the call is timed


@dataclass(frozen=True)
class Row:
    """One piece of work. Rows that share a `game` object and a peer share that peer's measurement."""

    name: str
    game: Maker
    warm_up: Maker  # a smaller game, on which each contender first compiles all that it needs
    ours: Contender  # it uses public names alone, so that another commit can run it too
    # Gets the game and a contender's answer, and asserts that it is right. What it returns must also
    # agree with what it returns for our answer: floats within 1e-6, anything else by its repr.
    check: Callable[[Any, Any], Any]
    peers: Mapping[str, Contender] = field(default_factory=dict)
    quick: bool = False  # whether the row belongs to --quick
    seeds: tuple[int, ...] = (0, 1, 2)
    time_out: int = 30  # seconds for one call

    def contender(self, name: str) -> Contender:
        return self.ours if name in (OURS, COMMIT) else self.peers[name]


def files() -> list[Path]:
    return sorted(Path(__file__).with_name("rows").glob("*.py"))


def rows(file: Path) -> list[Row]:
    return runpy.run_path(str(file))["ROWS"]


def stored(name: str, write: Callable[[Path], Any]) -> Path:
    """A file that is written once in a run, by a process of its own so that no contender's memory grows."""
    path = Path(os.environ[FOLDER], name)
    if not path.exists():
        partial = path.with_stem(f"{path.stem}-partial")
        writer = multiprocessing.get_context("fork").Process(target=write, args=(partial,))
        writer.start()
        writer.join()
        if writer.exitcode:
            raise RuntimeError(f"{name} could not be written")
        partial.rename(path)
    return path
