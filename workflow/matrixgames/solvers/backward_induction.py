"""A subgame-perfect equilibrium of a game of perfect information. Ties go to the first action."""

from matrixgames.core import exact
from matrixgames.games.choices import Pair, Profile, pure
from matrixgames.games.trees.structure import Chance, Leaf
from matrixgames.games.trees.tree import GameTree


def backward_induction(tree: GameTree) -> Profile:
    values: dict[int, Pair] = {}
    choices = [[0] * len(own) for own in tree.infosets]
    for index in reversed(range(len(tree.nodes))):
        node = tree.nodes[index]
        below = [values[child] for child in node.children]
        if isinstance(node, Leaf):
            values[index] = node.payoffs
        elif isinstance(node, Chance):
            first, second = (
                sum((p * value[player] for p, value in zip(node.probabilities, below)), exact.ZERO)
                for player in (0, 1)
            )
            values[index] = first, second
        else:
            own = [value[node.player] for value in below]
            best = choices[node.player][node.infoset] = own.index(max(own))
            values[index] = below[best]
    row, column = (
        tuple(p for infoset, chosen in zip(infosets, made) for p in pure(len(infoset.actions), chosen))
        for infosets, made in zip(tree.infosets, choices)
    )
    return row, column
