"""Sequential equilibrium: beliefs are the limit of Bayes' rule, and every move is a best one given them.

The evidence is a tremble (order k, weight w) for each action. In the perturbed strategies, an action that
is never played has probability w e^k. As e tends to 0, only each node's leading term in e counts.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from matrixgames.checks.nash import node_values
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.trees.structure import Chance, Decision, Node
from matrixgames.games.trees.tree import GameTree

Tremble = tuple[int, Fraction]
Belief = dict[int, Fraction]  # by node


class Odds(NamedTuple):
    """The leading term of a probability. Chance trembles too, but far more rarely than any player."""

    rarity: tuple[int, int]  # the number of chance's trembles, and the power of e
    weight: Fraction

    def times(self, other: "Odds") -> "Odds":
        rarity = self.rarity[0] + other.rarity[0], self.rarity[1] + other.rarity[1]
        return Odds(rarity, self.weight * other.weight)


def check_assessment(
    tree: GameTree, profile: Profile, trembles: Sequence[Sequence[Tremble]]
) -> list[list[Belief]]:
    """Return the beliefs at each player's information sets, once every move is seen to be a best one.

    The tree must have perfect recall, and the strategies must fit it.
    """
    if [len(own) for own in trembles] != [len(own) for own in profile]:
        raise CheckError("each action needs a tremble")
    nodes = list(tree.nodes)
    beliefs = _beliefs(tree, nodes, profile, trembles)
    for player in (0, 1):
        values, _ = node_values(tree, profile, player)
        # With consistent beliefs, a deviation pays only if one at a single information set does.
        for (infoset, mix), belief in zip(
            by_infoset(tree.infosets[player], profile[player]), beliefs[player]
        ):
            gains = [
                sum(p * values[nodes[node].children[action]] for node, p in belief.items() if p)
                for action in range(len(mix))
            ]
            if max(gains) > sum(map(mul, mix, gains)):
                better = infoset.actions[gains.index(max(gains))]
                raise CheckError(f"{tree.players[player]} does better by {better} at {infoset.name}")
    return beliefs


def chance_odds(p: Fraction) -> Odds:
    return Odds((0, 0), p) if p else Odds((1, 0), exact.ONE)


def _action_odds(p: Fraction, tremble: Tremble) -> Odds:
    if p:
        return Odds((0, 0), p)
    order, weight = tremble
    if order < 1 or weight <= 0:
        raise CheckError("a tremble must be positive, and must vanish in the limit")
    return Odds((0, order), weight)


def _beliefs(
    tree: GameTree, nodes: list[Node], profile: Profile, trembles: Sequence[Sequence[Tremble]]
) -> list[list[Belief]]:
    moves = [
        [block for _, block in by_infoset(infosets, list(map(_action_odds, strategy, own)))]
        for infosets, strategy, own in zip(tree.infosets, profile, trembles)
    ]
    reach = {0: chance_odds(exact.ONE)}
    members: dict[tuple[int, int], dict[int, Odds]] = defaultdict(dict)
    for index, node in enumerate(nodes):
        if isinstance(node, Decision):
            members[node.player, node.infoset][index] = reach[index]
            reach.update(zip(node.children, map(reach[index].times, moves[node.player][node.infoset])))
        elif isinstance(node, Chance):
            reach.update(zip(node.children, map(reach[index].times, map(chance_odds, node.probabilities))))
    return [[_belief(members[player, k]) for k in range(len(moves[player]))] for player in (0, 1)]


def _belief(members: dict[int, Odds]) -> Belief:
    """The limit of Bayes' rule on an information set's nodes: only the least rare ones keep any weight."""
    likeliest = min(odds.rarity for odds in members.values())
    weights = (weight if rarity == likeliest else 0 for rarity, weight in members.values())
    return dict(zip(members, exact.normalised(weights)))
