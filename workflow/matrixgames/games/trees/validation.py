"""What every tree must satisfy, whether it comes from a file, a family or a user."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, NodePath, quoted
from matrixgames.core.formula import Formula
from matrixgames.games.choices import Infoset
from matrixgames.games.trees.structure import AnyTree, Lottery, Tree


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
