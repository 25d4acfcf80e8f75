"""The nodes that a user nests in Python or YAML to describe a game, and the building of a tree from them.

`Move` and `Draw` make up a tree. The rule of a game of states may also return `Simultaneous` and `Goto`,
which `games.states.rules` reads.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, NodePath, quoted
from matrixgames.core.formula import as_term
from matrixgames.games.templates.template import TreeTemplate, tree_or_template
from matrixgames.games.trees.tree import GameTree, TreeBuilder

LONGEST_NAME = 200  # of an information set that is named after its path


@dataclass(frozen=True, eq=False, repr=False)
class Move:
    """A node at which a player chooses."""

    player: Any
    moves: Any  # subtrees by action
    infoset: Hashable = None


@dataclass(frozen=True, eq=False, repr=False)
class Draw:
    """A node at which chance chooses."""

    moves: Any  # (probability, subtree) by action


@dataclass(frozen=True, eq=False, repr=False)
class Simultaneous:
    """A move of both players at once, in a game of states."""

    moves: Any  # outcomes by row and then by column


@dataclass(eq=False, slots=True)  # a rule makes millions, and a frozen one takes three times as long
class Goto:
    """A step to another state, in a game of states."""

    state: Hashable
    reward: Any


def build(root: object, players: tuple[str, str], title: str) -> GameTree | TreeTemplate:
    """Make a tree, or a template, of nested nodes.

    A subtree that is used twice is played twice: only `infoset` ties two moves together.
    """
    limits.require("nodes in the tree", _size(root), limits.TREE_NODES)
    tree, path = _Growth(players), list[str]()
    stack: list[tuple[Any, int, int, str]] = [(root, -1, 0, "")]
    with exact.one_notice():
        while stack:
            node, parent, depth, action = stack.pop()
            limits.require("levels in the tree", depth, limits.TREE_DEPTH)
            path[max(depth - 1, 0) :] = [action] if depth else []
            try:
                index, subtrees = tree.add(node, path)
            except InputError as error:
                raise error.within(NodePath(path)) from None
            if depth:
                tree.builder.attach(parent, index)
            stack += [(subtree, index, depth + 1, name) for name, subtree in reversed(subtrees.items())]
    return tree_or_template(tree.builder.finish(players, title))


class _Growth:
    """The tree so far, and what its later nodes must agree with."""

    def __init__(self, players: tuple[str, str]) -> None:
        self.builder, self.players = TreeBuilder(), players
        self.actions: dict[tuple[int, str], tuple[str, ...]] = {}  # of each named information set
        self.payoffs_per_leaf = 0
        self.unnamed = 0

    def add(self, node: object, path: list[str]) -> tuple[int, dict[str, Any]]:
        """Add a node, and return its index and its subtrees by action."""
        if isinstance(node, Move):
            return self._move(node, path)
        if isinstance(node, Draw):
            return self._draw(node)
        return self._leaf(node), {}

    def _move(self, node: Move, path: list[str]) -> tuple[int, dict[str, Any]]:
        player, subtrees = mover(node, self.players), by_action(node.moves)
        actions = tuple(subtrees)
        key: Hashable
        if node.infoset is None:
            key = self.unnamed = self.unnamed + 1
            name = "/".join(path[:LONGEST_NAME]) or "start"
            name = name if len(name) <= LONGEST_NAME else f"move {key}"
        else:
            key = name = str(node.infoset)
            if set(earlier := self.actions.setdefault((player, name), actions)) == set(actions):
                actions = earlier
        infoset = self.builder.infoset(player, key, name, actions)
        return self.builder.decision(player, infoset), {action: subtrees[action] for action in actions}

    def _draw(self, node: Draw) -> tuple[int, dict[str, Any]]:
        branches = draws(node)
        index = self.builder.chance(tuple(branches), [as_term(p) for p, _ in branches.values()])
        return index, {action: subtree for action, (_, subtree) in branches.items()}

    def _leaf(self, node: Any) -> int:
        if isinstance(node, Goto | Simultaneous):
            raise InputError("`goto` and `simultaneous` are for a game of states, and this is a tree")
        if isinstance(node, Mapping) or node is None:
            raise InputError(f"expected a move, a chance move or payoffs, but found {quoted(node)}")
        is_list = hasattr(node, "__len__") and not isinstance(node, str)
        if is_list and len(node) != 2:
            raise InputError(f"this leaf has {len(node)} payoffs, but a game has two players")
        payoffs = [as_term(payoff) for payoff in (node if is_list else [node])]
        self.payoffs_per_leaf = self.payoffs_per_leaf or len(payoffs)
        if len(payoffs) != self.payoffs_per_leaf:
            raise InputError(
                "some leaves are pairs and some are one number; give both payoffs everywhere, "
                "or in a zero-sum game the first player's alone"
            )
        return self.builder.leaf(payoffs if is_list else [payoffs[0], -payoffs[0]])


def mover(node: Move, players: tuple[str, str]) -> int:
    """Return the number of the player who moves."""
    if not isinstance(node.player, str) or node.player not in players:
        first, second = map(quoted, players)
        raise InputError(
            f"{quoted(node.player)} is not a player: a game has two, and `players` names them "
            f"{first} and {second}, in the order of their payoffs"
        )
    return players.index(node.player)


def draws(node: Draw) -> dict[str, Any]:
    """Return the probability and the subtree of each of chance's actions."""
    branches = by_action(node.moves)
    for action, branch in branches.items():
        if not _is_pair(branch):
            raise InputError(f"chance's action {quoted(action)} needs a pair (probability, subtree)")
    return branches


def _is_pair(thing: Any) -> bool:
    return isinstance(thing, tuple | list) and len(thing) == 2


def by_action(moves: object) -> dict[str, Any]:
    """Return what follows each action, by the action's name."""
    if type(moves) is not dict and not isinstance(moves, Mapping):  # the second test alone is slow
        raise InputError(f"expected a dict with an entry for each action, but found {quoted(moves)}")
    named = {str(action): subtree for action, subtree in moves.items()}
    if len(named) < len(moves):
        raise InputError("two actions have the same name")
    return named


def _subtrees(node: Move | Draw) -> Iterator[Any]:
    for branch in node.moves.values() if isinstance(node.moves, Mapping) else ():
        yield branch[1] if isinstance(node, Draw) and _is_pair(branch) else branch


def _size(root: object) -> int:
    """Count the nodes without walking a reused subtree again, so that a huge tree is refused at once."""
    sizes: dict[int, int] = {}
    entered: set[int] = set()
    stack: list[Any] = [root] if isinstance(root, Move | Draw) else []
    while stack:
        node = stack[-1]
        below: Sequence[Any] = list(_subtrees(node))
        waiting = [child for child in below if isinstance(child, Move | Draw) and id(child) not in sizes]
        if not waiting:
            sizes[id(stack.pop())] = 1 + sum(sizes.get(id(child), 1) for child in below)
        elif id(node) in entered:
            raise InputError("the tree contains itself")
        else:
            entered.add(id(node))
            stack += waiting
    return sizes.get(id(root), 1)
