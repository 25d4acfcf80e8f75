"""Check a sequential equilibrium: beliefs are consistent, and every move is a best response given them.

Beliefs are consistent if they are the limit of Bayes' rule along completely mixed strategies. The evidence
gives such strategies by a tremble (order k, weight w) for each action: an action that is never played gets
the probability w e^k. As e tends to 0, only the leading term in e of each node's probability counts.

Reference: Kreps and Wilson (1982), "Sequential Equilibria".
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

Tremble = tuple[int, Fraction]  # the order and the weight
Belief = dict[int, Fraction]  # the probability of each node of an information set


class LeadingTerm(NamedTuple):
    """The leading term of a probability. Chance trembles too, but far more rarely than any player."""

    rarity: tuple[int, int]  # the number of chance's trembles, and the power of e
    weight: Fraction

    def times(self, factor: "LeadingTerm") -> "LeadingTerm":
        """The leading term of the product of two probabilities."""
        rarity = self.rarity[0] + factor.rarity[0], self.rarity[1] + factor.rarity[1]
        return LeadingTerm(rarity, self.weight * factor.weight)


def check_assessment(
    tree: GameTree, profile: Profile, trembles: Sequence[Sequence[Tremble]]
) -> list[list[Belief]]:
    """Return the beliefs at each player's information sets, once every move is seen to be optimal.

    The tree must have perfect recall, and the strategies must fit it.
    """
    if list(map(len, trembles)) != list(map(len, profile)):
        raise CheckError("each action needs a tremble")
    nodes = list(tree.nodes)
    beliefs = _beliefs(tree, nodes, profile, trembles)
    for player in (0, 1):
        values, _ = node_values(tree, profile, player)
        # With consistent beliefs, a deviation pays only if one at a single information set does.
        mixes = by_infoset(tree.infosets[player], profile[player])
        for (infoset, mix), belief in zip(mixes, beliefs[player]):
            payoffs = [
                sum(p * values[nodes[node].children[action]] for node, p in belief.items() if p)
                for action in range(len(mix))
            ]
            if max(payoffs) > sum(map(mul, mix, payoffs)):
                better = infoset.actions[payoffs.index(max(payoffs))]
                raise CheckError(f"{tree.players[player]} does better by {better} at {infoset.name}")
    return beliefs


def chance_term(p: Fraction) -> LeadingTerm:
    """The leading term of a chance move with this probability, which is a tremble if p is 0."""
    return LeadingTerm((0, 0), p) if p else LeadingTerm((1, 0), exact.ONE)


def _action_term(p: Fraction, tremble: Tremble) -> LeadingTerm:
    if p:
        return LeadingTerm((0, 0), p)
    order, weight = tremble
    if order < 1 or weight <= 0:
        raise CheckError("a tremble must be positive, and must vanish in the limit")
    return LeadingTerm((0, order), weight)


def _beliefs(
    tree: GameTree, nodes: list[Node], profile: Profile, trembles: Sequence[Sequence[Tremble]]
) -> list[list[Belief]]:
    moves = [
        [block for _, block in by_infoset(infosets, list(map(_action_term, strategy, player_trembles)))]
        for infosets, strategy, player_trembles in zip(tree.infosets, profile, trembles)
    ]
    reach = {0: chance_term(exact.ONE)}
    members: dict[tuple[int, int], dict[int, LeadingTerm]] = defaultdict(dict)
    for index, node in enumerate(nodes):
        if isinstance(node, Decision):
            members[node.player, node.infoset][index] = reach[index]
            reach.update(zip(node.children, map(reach[index].times, moves[node.player][node.infoset])))
        elif isinstance(node, Chance):
            reach.update(zip(node.children, map(reach[index].times, map(chance_term, node.probabilities))))
    return [[_belief(members[player, k]) for k in range(len(moves[player]))] for player in (0, 1)]


def _belief(members: dict[int, LeadingTerm]) -> Belief:
    """The limit of Bayes' rule on an information set's nodes: only the least rare ones keep any weight."""
    likeliest = min(term.rarity for term in members.values())
    weights = (weight if rarity == likeliest else 0 for rarity, weight in members.values())
    return dict(zip(members, exact.normalised(weights)))
