"""A batch's part of an experiment, as it passes from one step to the next: a line of JSON for each row.

Only the finished tables are parquet. To build an Arrow table, pyarrow loads pandas, which would double the
time of a small job.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from matrixgames.documents.display import Row
from matrixgames.games.trees.tree import NodeArrays
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.store.traces import Played
from matrixgames.runtime import files


def write(path: Path, rows: Iterable[Row]) -> None:
    with files.replacing(path) as partial, partial.open("w", encoding="ascii") as lines:
        for row in rows:
            print(json.dumps(row, separators=(",", ":"), default=_listed), file=lines)


def _listed(items: np.ndarray | Iterable[str]) -> list:
    return items.tolist() if isinstance(items, np.ndarray) else list(items)


def rows(*paths: Path) -> Iterator[Row]:
    for path in paths:
        with path.open(encoding="ascii") as lines:
            yield from map(json.loads, lines)


def write_games(path: Path, games: Iterable[StoredGame]) -> None:
    write(path, (one.row | {"nodes": one.nodes} for one in games))


def games(path: Path) -> Iterator[StoredGame]:
    for row in rows(path):
        nodes = row.pop("nodes")
        yield StoredGame(row, nodes and _node_arrays(*nodes))


def _node_arrays(movers: list, entries: list, starts: list, children: list, labels: list) -> NodeArrays:
    return NodeArrays(
        np.array(movers, np.int8),
        np.array(entries, np.int32),
        np.array(starts),
        np.array(children, np.int32),
        labels,
    )


def write_runs(path: Path, runs: Iterable[Played]) -> None:
    write(path, map(vars, runs))


def runs(*paths: Path) -> Iterator[Played]:
    return (Played(**row) for row in rows(*paths))
