"""A subgame-perfect equilibrium of a game of perfect information, by backward induction.

From the leaves up, the player at each node takes the action whose subgame pays that player most.

Reference: Kuhn (1953), "Extensive Games and the Problem of Information".
"""

from matrixgames.core import exact
from matrixgames.games.choices import Pair, Profile, pure
from matrixgames.games.trees.structure import Chance, Leaf
from matrixgames.games.trees.tree import GameTree


def backward_induction(tree: GameTree) -> Profile:
    """Find a pure equilibrium, in which ties go to the first action. A shared node is solved once."""
    values: dict[int, Pair] = {}  # both players' payoffs from each node on
    choices = [[0] * len(infosets) for infosets in tree.infosets]
    for index in reversed(range(len(tree.nodes))):  # children come after their parents
        node = tree.nodes[index]
        subgames = [values[child] for child in node.children]
        if isinstance(node, Leaf):
            values[index] = node.payoffs
        elif isinstance(node, Chance):
            first, second = (
                sum((p * value[player] for p, value in zip(node.probabilities, subgames)), exact.ZERO)
                for player in (0, 1)
            )
            values[index] = first, second
        else:
            payoffs = [value[node.player] for value in subgames]
            best = choices[node.player][node.infoset] = payoffs.index(max(payoffs))
            values[index] = subgames[best]
    row, column = (
        tuple(p for infoset, action in zip(infosets, actions) for p in pure(len(infoset.actions), action))
        for infosets, actions in zip(tree.infosets, choices)
    )
    return row, column
