"""A tree as its cells of the table `games`, with its nodes beside them. Players count from 1 there."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.games.choices import Infoset
from matrixgames.games.trees.structure import CHANCE, LEAF, AnyTree, Lottery, Tree
from matrixgames.games.trees.validation import validated


class NodeArrays(NamedTuple):
    """The first fields of a `Tree`, which have a table of their own."""

    movers: np.ndarray
    entries: np.ndarray
    starts: np.ndarray
    children: np.ndarray
    labels: Sequence[str]


def stored_cells(tree: Tree) -> Row:
    return {
        "infosets": [
            {"player": player + 1, "name": one.name, "actions": list(one.actions)}
            for player in (0, 1)
            for one in tree.infosets[player]
        ],
        "lotteries": [
            {"actions": list(one.actions), "probabilities": _texts(one.probabilities)}
            for one in tree.lotteries
        ],
        "outcomes": list(map(_texts, tree.outcomes)),
        "nodes": NodeArrays(tree.movers, tree.entries, tree.starts, tree.children, tree.labels),
    }


def _texts(numbers: Sequence[Fraction]) -> list[str]:
    return [exact.to_text(number) for number in numbers]


def from_cells(kind: type[AnyTree], row: Row) -> AnyTree:
    if row.get("nodes") is None:
        raise CheckError("its nodes are not stored")
    first, second = (
        tuple(
            Infoset(one["name"], tuple(one["actions"])) for one in row["infosets"] if one["player"] == player
        )
        for player in (1, 2)
    )
    lotteries = tuple(
        Lottery(tuple(one["actions"]), tuple(map(exact.from_text, one["probabilities"])))
        for one in row["lotteries"]
    )
    outcomes = tuple((exact.from_text(one), exact.from_text(other)) for one, other in row["outcomes"])
    nodes: NodeArrays = row["nodes"]
    return validated(kind(*nodes, (first, second), lotteries, outcomes, tuple(row["players"]), row["title"]))


def content_hash(tree: Tree) -> int:
    """Hash all that matters to a solution, whatever order the nodes are in."""
    tables = {0: tree.infosets[0], 1: tree.infosets[1], CHANCE: tree.lotteries, LEAF: tree.outcomes}
    # As text, because Python hashes -1 and -2 alike.
    own = {mover: [hash((mover, repr(entry))) for entry in table] for mover, table in tables.items()}
    movers, entries, starts, children = (
        one.tolist() for one in (tree.movers, tree.entries, tree.starts, tree.children)
    )
    below = [0] * len(movers)
    for node in reversed(range(len(movers))):
        subtrees = (below[child] for child in children[starts[node] : starts[node + 1]])
        below[node] = hash((own[movers[node]][entries[node]], *subtrees))
    return hash((below[0], tree.players))
