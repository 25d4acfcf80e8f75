"""The making of trees, node by node."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from matrixgames.core import limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.formula import Formula, Term
from matrixgames.games.choices import Infoset, named_apart
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.structure import CHANCE, LEAF, PLAYERS, Lottery, offsets
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.validation import validated


class TreeBuilder:
    """This takes a tree node by node, each before its children. Bulk sources fill the arrays themselves."""

    def __init__(self) -> None:
        self._movers: list[int] = []
        self._entries: list[int] = []
        self._labels: list[str] = []
        self._parents: list[int] = []
        self._children: list[int] = []
        # For each mover: its information sets, lotteries or outcomes by key, with their indices.
        self._tables: list[dict[Hashable, tuple[int, Any]]] = [{}, {}, {}, {}]

    def infoset(self, player: int, key: Hashable, name: str, actions: tuple[str, ...]) -> int:
        """Return the index of the player's information set with this key. The first call declares it."""
        index, first = self._entry(player, key, Infoset(name, actions))
        if first.actions != actions:
            raise InputError(
                f"the information set {quoted(first.name)} has the actions {quoted(', '.join(actions))} "
                f"here, but {quoted(', '.join(first.actions))} elsewhere"
            )
        return index

    def decision(self, player: int, infoset: int, label: str = "") -> int:
        return self._add(player, infoset, label)

    def chance(self, actions: tuple[str, ...], probabilities: Sequence[Term], label: str = "") -> int:
        lottery = Lottery(actions, tuple(probabilities))  # type: ignore[arg-type]
        return self._add(CHANCE, self._entry(CHANCE, (actions, _key(probabilities)), lottery)[0], label)

    def leaf(self, payoffs: Sequence[Term], label: str = "") -> int:
        return self._add(LEAF, self._entry(LEAF, _key(payoffs), tuple(payoffs))[0], label)

    def attach(self, parent: int, child: int) -> None:
        """Make `child` the result of the parent's next action."""
        self._parents.append(parent)
        self._children.append(child)

    def finish(self, players: tuple[str, str] = PLAYERS, title: str = "") -> GameTree:
        first, second, lotteries, outcomes = (
            tuple(entry for _, entry in table.values()) for table in self._tables
        )
        parents = np.array(self._parents, dtype=np.int64)
        tree = GameTree(
            movers=np.array(self._movers, dtype=np.int8),
            entries=np.array(self._entries, dtype=np.int32),
            starts=offsets(np.bincount(parents, minlength=len(self._movers))),
            children=np.array(self._children, dtype=np.int32)[np.argsort(parents, kind="stable")],
            labels=self._labels,
            infosets=(named_apart(first), named_apart(second)),
            lotteries=lotteries,
            outcomes=outcomes,
            players=players,
            title=title,
        )
        return validated(tree)

    def _entry(self, mover: int, key: Hashable, entry: Any) -> tuple[int, Any]:
        table = self._tables[mover]
        return table.setdefault(key, (len(table), entry))

    def _add(self, mover: int, entry: int, label: str) -> int:
        self._movers.append(mover)
        self._entries.append(entry)
        self._labels.append(label)
        return len(self._movers) - 1


def _key(terms: Sequence[Term]) -> tuple:
    # Integers hash far faster than Fractions do.
    return tuple(id(term) if isinstance(term, Formula) else term.as_integer_ratio() for term in terms)


def extensive_form(game: MatrixGame | GameTree) -> GameTree:
    """Write a matrix game as a tree in which the second player does not see the first move."""
    if isinstance(game, GameTree):
        return game
    m, n = game.shape
    limits.require("nodes in the tree", 1 + m + m * n, limits.TREE_NODES)
    tree = TreeBuilder()
    root = tree.decision(0, tree.infoset(0, 0, "", game.rows))
    for i in range(m):
        reply = tree.decision(1, tree.infoset(1, 0, "", game.columns))
        tree.attach(root, reply)
        for j in range(n):
            tree.attach(reply, tree.leaf([payoffs[i, j] for payoffs in game.payoffs]))
    return tree.finish(game.players, game.title)
