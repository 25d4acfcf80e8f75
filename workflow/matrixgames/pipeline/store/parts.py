"""A batch's part of an experiment, as it passes from one step to the next: a line of JSON for each row."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from matrixgames.documents.display import Row
from matrixgames.games.trees.tree import NodeArrays
from matrixgames.pipeline.store import answers
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.store.traces import Played


def write(path: Path, rows: Iterable[Row]) -> None:
    """Write a line for each row."""
    with path.open("w", encoding="ascii") as lines:
        for row in rows:
            print(json.dumps(row, separators=(",", ":"), default=answers.tagged), file=lines)


def rows(*paths: Path) -> Iterator[Row]:
    """Yield the rows of these parts."""
    decoder = json.JSONDecoder(object_hook=answers.untagged)
    for path in paths:
        with path.open(encoding="ascii") as lines:
            yield from map(decoder.decode, lines)


def write_games(path: Path, games: Iterable[StoredGame]) -> None:
    """Write a line for each game, which holds its nodes if it is a tree."""
    write(path, (stored.row | {"nodes": stored.nodes} for stored in games))


def games(*paths: Path) -> Iterator[StoredGame]:
    """Read what `write_games` has written."""
    for row in rows(*paths):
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
    """Write a line for each learning run."""
    write(path, map(vars, runs))


def runs(*paths: Path) -> Iterator[Played]:
    """Read what `write_runs` has written."""
    return (Played(**row) for row in rows(*paths))
