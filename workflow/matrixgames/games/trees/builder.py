"""The making of trees. Every tree passes through `validated`, whether from a file, a family or a user."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.formula import Formula, Term
from matrixgames.games.choices import Infoset, named_apart
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.tree import CHANCE, LEAF, PLAYERS, GameTree, Lottery


class TreeBuilder:
    """Takes a tree node by node, each before its children. Bulk sources fill the arrays themselves."""

    def __init__(self) -> None:
        self._movers: list[int] = []
        self._entries: list[int] = []
        self._labels: list[str] = []
        self._parents: list[int] = []
        self._children: list[int] = []
        # For each mover: its information sets, lotteries or outcomes by key, with their indices.
        self._tables: list[dict[Hashable, tuple[int, Any]]] = [{}, {}, {}, {}]

    def infoset(self, player: int, key: Hashable, name: str, actions: tuple[str, ...]) -> int:
        """The index of the player's information set with this key, which the first call declares."""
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


def offsets(counts: np.ndarray) -> np.ndarray:
    """Where each of these runs starts when they are laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def _key(terms: Sequence[Term]) -> tuple:
    # Integers hash far faster than Fractions do.
    return tuple(id(term) if isinstance(term, Formula) else term.as_integer_ratio() for term in terms)


def validated(tree: GameTree) -> GameTree:
    """The tree itself. A mistake in it is refused with the path to its node."""
    limits.require("nodes in the tree", len(tree.movers), limits.TREE_NODES)
    _check_links(tree)
    tables: list[Sequence[Infoset | Lottery]] = [*tree.infosets, tree.lotteries]
    for mover, table in enumerate(tables):
        for entry, choice in enumerate(table):
            if cause := _fault(choice):
                raise InputError(f"{tree.place(tree.first_node(mover, entry))}: {cause}")
    if len(tree.movers) > limits.TREE_DEPTH and not tree.shares_nodes:
        for depth, _ in enumerate(tree.levels()):
            limits.require("levels in the tree", depth, limits.TREE_DEPTH)
    return tree


def _check_links(tree: GameTree) -> None:
    size, counts = len(tree.movers), np.diff(tree.starts)
    widths = [[len(one.actions) for one in table] for table in (*tree.infosets, tree.lotteries)]
    for mover, own in enumerate([*widths, [0] * len(tree.outcomes)]):
        chosen = tree.movers == mover
        uses = np.bincount(tree.entries[chosen], minlength=len(own))
        all_used = len(uses) == len(own) and uses.all()
        if not all_used or (np.take(own, tree.entries[chosen]) != counts[chosen]).any():
            raise InputError("the tree's nodes do not fit its information sets, lotteries and outcomes")
    arrivals = np.bincount(tree.children, minlength=size)
    in_order = (np.repeat(np.arange(size, dtype=np.int32), counts) < tree.children).all()
    if not size or len(arrivals) > size or not arrivals[1:].all() or not in_order:
        raise InputError("every node but the root must come after a parent")
    if tree.shares_nodes and not tree.perfect_information:
        raise InputError("only a tree of perfect information may share nodes")


def _fault(choice: Infoset | Lottery) -> str | None:
    if not choice.actions:
        return "this node has no actions"
    if len(set(choice.actions)) < len(choice.actions):
        return "two actions have the same name"
    if isinstance(choice, Infoset) or any(isinstance(p, Formula) for p in choice.probabilities):
        return None
    weights, scale = exact.over_common_denominator(choice.probabilities)
    if min(weights) < 0:
        action = choice.actions[weights.index(min(weights))]
        return (
            f"the probability of {quoted(action)} is negative: {exact.shortened(min(choice.probabilities))}"
        )
    if sum(weights) != scale:
        return f"the probabilities add up to {exact.as_typed(Fraction(sum(weights), scale))}, not 1"
    return None


def unfolded_size(tree: GameTree) -> int:
    starts, children, sizes = tree.starts.tolist(), tree.children.tolist(), [1] * len(tree.movers)
    for node in reversed(range(len(sizes))):
        sizes[node] += sum(sizes[child] for child in children[starts[node] : starts[node + 1]])
    return sizes[0]


def unfold(tree: GameTree) -> GameTree:
    """The same game with one node for each path, numbered breadth first from 1."""
    if not tree.shares_nodes:
        return tree
    limits.require("nodes in the whole tree", unfolded_size(tree), limits.TREE_NODES)
    originals = np.concatenate(list(tree.levels()))
    movers, entries = tree.movers[originals], tree.entries[originals]
    infosets = []
    for player, shared in enumerate(tree.infosets):
        nodes = np.flatnonzero(movers == player)
        pairs = zip(nodes.tolist(), entries[nodes].tolist())
        infosets.append(
            tuple(Infoset(f"{k + 1}: {shared[old].name}", shared[old].actions) for k, old in pairs)
        )
        entries[nodes] = np.arange(len(nodes))
    return replace(
        tree,
        movers=movers,
        entries=entries,
        starts=offsets(np.diff(tree.starts)[originals]),
        children=np.arange(1, len(originals), dtype=np.int32),
        labels=[tree.labels[node] for node in originals.tolist()],
        infosets=(infosets[0], infosets[1]),
    )


def simultaneous(game: MatrixGame) -> GameTree:
    """A matrix game as a tree in which the second player does not see the first move."""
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
