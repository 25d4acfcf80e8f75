"""Games in extensive form.

Nodes stand in one tuple, each before its children, so that no walk needs recursion. A game of perfect
information may reach one node by several paths: that is what keeps Nim small.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from matrixgames import limits
from matrixgames.games.choices import Infoset, Pair
from matrixgames.games.matrix import MatrixGame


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
class GameTree:
    nodes: tuple[Node, ...]
    infosets: tuple[tuple[Infoset, ...], tuple[Infoset, ...]]
    players: tuple[str, str] = ("Player 1", "Player 2")
    title: str = ""

    @cached_property
    def outcomes(self) -> list[Pair]:
        """The distinct payoffs, which are usually few."""
        pairs = (node.payoffs for node in self.nodes if isinstance(node, Leaf))
        # Integers hash far faster than Fractions do.
        return list({(a.as_integer_ratio(), b.as_integer_ratio()): (a, b) for a, b in pairs}.values())

    @cached_property
    def total(self) -> Fraction | None:
        """What the two payoffs add up to at every leaf, or None if that varies."""
        sums = {first + second for first, second in self.outcomes}
        return sums.pop() if len(sums) == 1 else None

    @cached_property
    def perfect_information(self) -> bool:
        decisions = sum(isinstance(node, Decision) for node in self.nodes)
        return decisions == sum(map(len, self.infosets))

    @cached_property
    def shares_nodes(self) -> bool:
        return sum(len(node.children) for node in self.nodes) >= len(self.nodes)

    def zero_sum(self, player: int, sign: int = 1) -> "GameTree":
        """The zero-sum game in which the first player receives `sign` times this player's payoff."""
        nodes = tuple(
            Leaf(node.label, (sign * node.payoffs[player], -sign * node.payoffs[player]))
            if isinstance(node, Leaf)
            else node
            for node in self.nodes
        )
        return replace(self, nodes=nodes)


def unfolded_size(tree: GameTree) -> int:
    sizes = [1] * len(tree.nodes)
    for index in reversed(range(len(sizes))):
        sizes[index] += sum(sizes[child] for child in tree.nodes[index].children)
    return sizes[0]


def unfold(tree: GameTree) -> GameTree:
    """The same game with one node for each path, numbered breadth first from 1."""
    if not tree.shares_nodes:
        return tree
    limits.require("nodes in the whole tree", unfolded_size(tree), limits.TREE_NODES)
    queue, nodes = [tree.nodes[0]], []
    infosets: tuple[list[Infoset], list[Infoset]] = ([], [])
    for number, node in enumerate(queue, 1):
        children = tuple(range(len(queue), len(queue) + len(node.children)))
        queue.extend(tree.nodes[child] for child in node.children)
        if isinstance(node, Decision):
            own, shared = infosets[node.player], tree.infosets[node.player][node.infoset]
            node = replace(node, infoset=len(own))
            own.append(Infoset(f"{number}: {shared.name}", shared.actions))
        nodes.append(replace(node, children=children))
    return replace(tree, nodes=tuple(nodes), infosets=(tuple(infosets[0]), tuple(infosets[1])))


def simultaneous(game: MatrixGame) -> GameTree:
    """A matrix game as a tree in which the second player does not see the first move."""
    m, n = game.shape
    limits.require("nodes in the tree", 1 + m + m * n, limits.TREE_NODES)
    replies = [Decision("", 1, 0, tuple(range(1 + m + i * n, 1 + m + (i + 1) * n))) for i in range(m)]
    leaves = [Leaf("", (game.A[i, j], game.payoffs[1][i, j])) for i in range(m) for j in range(n)]
    root = Decision("", 0, 0, tuple(range(1, 1 + m)))
    return GameTree((root, *replies, *leaves), game.infosets, game.players, game.title)
