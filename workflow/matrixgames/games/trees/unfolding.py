"""A tree that shares nodes, written out with a node for each path."""

from dataclasses import replace

import numpy as np

from matrixgames.core import limits
from matrixgames.games.choices import Infoset, Profile, by_infoset
from matrixgames.games.trees.structure import AnyTree, Tree, offsets


def unfolded_size(tree: Tree) -> int:
    starts, children, sizes = tree.starts.tolist(), tree.children.tolist(), [1] * len(tree.movers)
    for node in reversed(range(len(sizes))):
        sizes[node] += sum(sizes[child] for child in children[starts[node] : starts[node + 1]])
    return sizes[0]


def unfold(tree: AnyTree) -> AnyTree:
    """Return the same game with one node for each path, numbered breadth first from 1."""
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
