"""The structure of a tree, in arrays.

Each node stands before its children, so that no walk needs recursion. A game of perfect information may
reach one node by several paths: that is what keeps Nim small.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from matrixgames.core.errors import shortened_path
from matrixgames.core.formula import names_in
from matrixgames.games.choices import Infoset, Outline, Pair

PLAYERS = ("Player 1", "Player 2")
CHANCE, LEAF = 2, 3  # as movers, beside the players 0 and 1
Item = TypeVar("Item")


class Lottery(NamedTuple):
    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]


@dataclass(frozen=True, slots=True)
class Leaf:
    label: str
    payoffs: Pair
    children: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Chance:
    label: str
    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]
    children: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Decision:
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
        return int(np.count_nonzero(self.movers < CHANCE)) == sum(map(len, self.infosets))

    @property
    def shares_nodes(self) -> bool:
        return len(self.children) >= len(self.movers)

    def zero_sum(self, player: int, sign: int = 1) -> Self:
        """Return the zero-sum game in which the first player receives `sign` times this player's payoff."""
        outcomes = tuple((sign * pair[player], -sign * pair[player]) for pair in self.outcomes)
        return replace(self, outcomes=outcomes)

    def actions(self, node: int) -> tuple[str, ...]:
        mover, entry = self.movers[node], self.entries[node]
        if mover == LEAF:
            return ()
        return (self.lotteries if mover == CHANCE else self.infosets[mover])[entry].actions

    def first_node(self, mover: int, entry: int) -> int:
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
