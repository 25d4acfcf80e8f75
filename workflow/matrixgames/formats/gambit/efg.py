"""Gambit's extensive-form files. Outcomes add up along a path."""

from functools import cache

import numpy as np

from matrixgames.core import limits
from matrixgames.formats.gambit.efg_nodes import Nodes
from matrixgames.formats.gambit.tokens import Tokens, read_header
from matrixgames.games.choices import Pair, named_apart
from matrixgames.games.trees.structure import LEAF, offsets, validated
from matrixgames.games.trees.tree import GameTree


def read(text: str) -> GameTree:
    tokens = Tokens(text)
    title, players = read_header(tokens, "EFG", "2")
    tokens.optional_text()
    nodes = Nodes(tokens)
    movers, entries, widths = (
        own[np.asarray(nodes.choice_of)] for own in np.array(nodes.choices.found, dtype=np.int32).T
    )
    nodes.check_end(widths)
    starts = offsets(widths)
    children = _children(widths, starts)
    outcomes, paid = _accumulated(nodes, starts, children)
    used, entries[movers == LEAF] = np.unique(paid[movers == LEAF], return_inverse=True)
    tree = GameTree(
        movers=movers.astype(np.int8),
        entries=entries,
        starts=starts,
        children=children,
        labels=nodes.labels(),
        infosets=(named_apart(nodes.choices.infosets[0]), named_apart(nodes.choices.infosets[1])),
        lotteries=tuple(nodes.choices.lotteries),
        outcomes=tuple(outcomes[index] for index in used.tolist()),
        players=players,
        title=title,
    )
    for depth, level in enumerate(tree.levels()):
        if depth > limits.TREE_DEPTH:
            raise nodes.error(level[0], f"the tree is past the limit of {limits.TREE_DEPTH:,} levels")
    return validated(tree)


def _children(widths: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Give the child at the end of each move, for nodes in prefix order.

    Picture a stack of open moves: a node takes the top one, then adds its own with the first on top. At one
    height moves are added and taken in turn, so the k-th added there leads to the k-th node that takes there.
    """
    heights = offsets(widths - 1)[:-1].astype(np.int32)  # from which each node takes
    added = np.repeat((heights + starts[1:] - 1).astype(np.int32), widths) - np.arange(
        starts[-1], dtype=np.int32
    )
    children = np.empty(len(added), dtype=np.int32)
    children[np.argsort(added, kind="stable")] = np.argsort(heights[1:], kind="stable") + 1
    return children


def _accumulated(nodes: Nodes, starts: np.ndarray, children: np.ndarray) -> tuple[list[Pair], np.ndarray]:
    """Give the distinct sums of outcomes from the root to a node, and each node's index into them."""
    outcomes, paid = list(nodes.outcomes), nodes.outcome_of()
    if not paid[np.diff(starts) > 0].any():
        return outcomes, paid
    indices = dict(nodes.outcomes)

    @cache
    def added(above: int, own: int) -> int:
        total = outcomes[above][0] + outcomes[own][0], outcomes[above][1] + outcomes[own][1]
        if indices.setdefault(total, len(outcomes)) == len(outcomes):
            outcomes.append(total)
        return indices[total]

    sums = paid.tolist()
    for parent, child in zip(np.repeat(np.arange(len(sums)), np.diff(starts)).tolist(), children.tolist()):
        sums[child] = added(sums[parent], sums[child])
    return outcomes, np.array(sums)
