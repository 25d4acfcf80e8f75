"""A tree in arrays, the conditions that it must meet, and the unfolding of shared nodes.

Each node stands before its children, so that no walk needs recursion. A game of perfect information may
reach one node by several paths: that is what keeps Nim small.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, NodePath, quoted, shortened_path
from matrixgames.core.formula import Formula, names_in
from matrixgames.games.choices import Infoset, Outline, Pair, Profile, by_infoset

PLAYERS = ("Player 1", "Player 2")
CHANCE, LEAF = 2, 3  # as movers, beside the players 0 and 1
Item = TypeVar("Item")


class Lottery(NamedTuple):
    """A move of chance."""

    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]


@dataclass(frozen=True, slots=True)
class Leaf:
    """A node at which the game ends."""

    label: str
    payoffs: Pair
    children: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Chance:
    """A node at which chance moves."""

    label: str
    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]
    children: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Decision:
    """A node at which a player moves."""

    label: str
    player: int  # 0 or 1
    infoset: int  # an index into that player's information sets
    children: tuple[int, ...]


Node = Leaf | Chance | Decision


@dataclass(frozen=True, eq=False)
class OnDemand(Sequence[Item]):
    """A list whose items are made when they are asked for, and not kept."""

    length: int
    make: Callable[[int], Item]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self.length)[index]
        return [self.make(k) for k in chosen] if isinstance(chosen, range) else self.make(chosen)


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A tree's nodes and moves. `GameTree` adds what every kind of game can do."""

    movers: np.ndarray  # for each node: 0, 1, CHANCE or LEAF
    entries: np.ndarray  # for each node: an index into its player's infosets, the lotteries or the outcomes
    starts: np.ndarray  # node k's children are children[starts[k] : starts[k + 1]], one for each action
    children: np.ndarray
    labels: Sequence[str]
    infosets: tuple[tuple[Infoset, ...], tuple[Infoset, ...]]
    lotteries: tuple[Lottery, ...]
    outcomes: tuple[Pair, ...]  # each is some leaf's; usually they are few
    players: tuple[str, str] = PLAYERS
    title: str = ""

    @property
    def nodes(self) -> Sequence[Node]:
        """The nodes as records, for code that walks a small tree."""
        return OnDemand(len(self.movers), self._node)

    @cached_property
    def total(self) -> Fraction | None:
        """What the two payoffs add up to at every leaf, or None if that varies."""
        sums = {first + second for first, second in self.outcomes}
        return sums.pop() if len(sums) == 1 else None

    @property
    def outline(self) -> Outline:
        # Where the leaves vary in sum, the normal form still may not.
        return Outline("tree", constant_sum=None if self.total is None else True)

    @property
    def names(self) -> frozenset[str]:
        """The parameters that it depends on, which only the tree of a template has."""
        groups = (*self.outcomes, *(lottery.probabilities for lottery in self.lotteries))
        return names_in(term for terms in groups for term in terms)

    @cached_property
    def perfect_information(self) -> bool:
        """Whether every information set has just one node."""
        return int(np.count_nonzero(self.movers < CHANCE)) == sum(map(len, self.infosets))

    @property
    def shares_nodes(self) -> bool:
        """Whether several paths lead to some node."""
        return len(self.children) >= len(self.movers)

    def zero_sum(self, player: int, sign: int = 1) -> Self:
        """Return the zero-sum game in which the first player receives `sign` times this player's payoff."""
        outcomes = tuple((sign * pair[player], -sign * pair[player]) for pair in self.outcomes)
        return replace(self, outcomes=outcomes)

    def actions(self, node: int) -> tuple[str, ...]:
        """Return the names of the moves from a node."""
        mover, entry = self.movers[node], self.entries[node]
        if mover == LEAF:
            return ()
        return (self.lotteries if mover == CHANCE else self.infosets[mover])[entry].actions

    def first_node(self, mover: int, entry: int) -> int:
        """Return the first node of an information set, a lottery or an outcome."""
        return int(np.argmax((self.movers == mover) & (self.entries == entry)))

    def path(self, node: int) -> list[str]:
        """List the actions that lead from the root to this node. If nodes are shared, it is one such way."""
        actions = []
        while node:
            parent, position = self._arrivals[:, node].tolist()
            actions.append(self.actions(parent)[position])
            node = parent
        return actions[::-1]

    def place(self, node: int) -> str:
        """Name a node by its path, as a place in a message."""
        return shortened_path(self.path(node))

    def edges(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each move from these nodes, give its node's position in `nodes`, its action, and its child."""
        counts = self.starts[nodes + 1] - self.starts[nodes]
        sources = np.repeat(np.arange(len(nodes)), counts)
        actions = np.arange(len(sources)) - (np.cumsum(counts) - counts)[sources]
        return sources, actions, self.children[self.starts[nodes][sources] + actions]

    def levels(self) -> Iterator[np.ndarray]:
        """Give the nodes at each depth, from the root down, with a shared node once for each path."""
        level = np.zeros(1, dtype=np.int64)
        while len(level):
            yield level
            level = self.edges(level)[2]

    @cached_property
    def _arrivals(self) -> np.ndarray:
        """Each node's parent, and the action that leads from it."""
        parents, actions, children = self.edges(np.arange(len(self.movers)))
        arrivals = np.zeros((2, len(self.movers)), dtype=np.int64)
        arrivals[:, children] = parents, actions
        return arrivals

    def _node(self, index: int) -> Node:
        mover, entry, label = self.movers.item(index), self.entries.item(index), self.labels[index]
        if mover == LEAF:
            return Leaf(label, self.outcomes[entry])
        children = tuple(self.children[self.starts[index] : self.starts[index + 1]].tolist())
        if mover == CHANCE:
            lottery = self.lotteries[entry]
            return Chance(label, lottery.actions, lottery.probabilities, children)
        return Decision(label, mover, entry, children)


AnyTree = TypeVar("AnyTree", bound=Tree)


def offsets(counts: np.ndarray) -> np.ndarray:
    """Lay runs of these lengths end to end, and return where each starts and where the last ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


# What every tree must satisfy, whether it comes from a file, a family or a user.


def validated(tree: AnyTree) -> AnyTree:
    """Return the tree, or refuse a mistake in it with the path to its node."""
    limits.require("nodes in the tree", len(tree.movers), limits.TREE_NODES)
    _check_links(tree)
    tables: list[Sequence[Infoset | Lottery]] = [*tree.infosets, tree.lotteries]
    for mover, table in enumerate(tables):
        for entry, choice in enumerate(table):
            if cause := fault(choice):
                raise InputError(cause, place=[NodePath(tree.path(tree.first_node(mover, entry)))])
    if len(tree.movers) > limits.TREE_DEPTH and not tree.shares_nodes:
        for depth, _ in enumerate(tree.levels()):
            limits.require("levels in the tree", depth, limits.TREE_DEPTH)
    return tree


def _check_links(tree: Tree) -> None:
    size, counts = len(tree.movers), np.diff(tree.starts)
    widths = [[len(choice.actions) for choice in table] for table in (*tree.infosets, tree.lotteries)]
    for mover, expected in enumerate([*widths, [0] * len(tree.outcomes)]):
        chosen = tree.movers == mover
        uses = np.bincount(tree.entries[chosen], minlength=len(expected))
        all_used = len(uses) == len(expected) and uses.all()
        if not all_used or (np.take(expected, tree.entries[chosen]) != counts[chosen]).any():
            raise InputError("the tree's nodes do not fit its information sets, lotteries and outcomes")
    arrivals = np.bincount(tree.children, minlength=size)
    in_order = (np.repeat(np.arange(size, dtype=np.int32), counts) < tree.children).all()
    if not size or len(arrivals) > size or not arrivals[1:].all() or not in_order:
        raise InputError("every node but the root must come after a parent")
    if tree.shares_nodes and not tree.perfect_information:
        raise InputError("only a tree of perfect information may share nodes")


def fault(choice: Infoset | Lottery) -> str | None:
    """Return what is wrong with a move's actions or probabilities, if anything is."""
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


# A tree that shares nodes, written out with a node for each path.


def unfolded_size(tree: Tree) -> int:
    """Count the nodes that `unfold` would give."""
    starts, children, sizes = tree.starts.tolist(), tree.children.tolist(), [1] * len(tree.movers)
    for node in reversed(range(len(sizes))):
        sizes[node] += sum(sizes[child] for child in children[starts[node] : starts[node + 1]])
    return sizes[0]


def unfold(tree: AnyTree) -> AnyTree:
    """Return the same game with a node for each path, in breadth-first order. Set names count from 1."""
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


def unfolded_profile(tree: Tree, profile: Profile) -> Profile:
    """Return the strategies in the unfolded tree, where each copy of a node plays as that node does."""
    if not tree.shares_nodes:
        return profile
    originals = np.concatenate(list(tree.levels()))
    strategies = []
    for player, strategy in enumerate(profile):
        mixes = [mix for _, mix in by_infoset(tree.infosets[player], strategy)]
        infosets = tree.entries[originals[tree.movers[originals] == player]]
        strategies.append(tuple(p for infoset in infosets.tolist() for p in mixes[infoset]))
    return strategies[0], strategies[1]
