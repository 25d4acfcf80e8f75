"""Check a sequential equilibrium: beliefs are consistent, and every move is a best response given them.

Beliefs are consistent if they are the limit of Bayes' rule along completely mixed strategies. The evidence
gives such strategies by a tremble (order k, weight w) for each action: an action that is never played gets
the probability w e^k. As e tends to 0, only the leading term in e of each node's probability counts.
The second half of the file is for signalling games, whose beliefs need no trembles.

Reference: Kreps and Wilson (1982), "Sequential Equilibria".
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from matrixgames.checks.nash import certify_equilibrium, node_values
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.trees.signalling import Assessment, Mix, SignallingGame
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


# Signalling games, and the intuitive criterion.
#
# In such a game trembles can give any belief after a message that is not sent. So consistency asks for Bayes'
# rule on the equilibrium path, and no more. Types, messages and actions are numbered t, m and a.
#
# Reference: Cho and Kreps (1987), "Signaling Games and Stable Equilibria".

KINDS = ("pooling", "separating", "hybrid")


@dataclass(frozen=True)
class Deviation:
    """The intuitive criterion, applied to one message that is not sent."""

    message: int
    dominated: list[int]  # the types that lose by it, whichever best response follows
    responses: list[int]  # the pure best responses to beliefs in the other types
    tempted: list[int]  # the types that gain by it after each of those; one is enough to fail


def check_signalling_equilibrium(game: SignallingGame, assessment: Assessment) -> None:
    """Raise CheckError unless the assessment is a sequential equilibrium."""
    certify_equilibrium(game.tree, game.profile(assessment))
    if len(assessment.beliefs) != len(game.messages):
        raise CheckError("each message needs a belief")
    for m, (message, belief, response) in enumerate(
        zip(game.messages, assessment.beliefs, assessment.responses)
    ):
        if len(belief) != len(game.types) or min(belief) < 0 or sum(belief) != 1:
            raise CheckError(f"the belief after {message} is not a probability distribution")
        if game.posterior(m, assessment.sends) not in (None, belief):
            raise CheckError(f"the belief after {message} does not follow Bayes' rule")
        best = game.best_responses(m, belief)
        if any(p and a not in best for a, p in enumerate(response)):
            raise CheckError(f"{game.players[1]} does better by {game.actions(m)[best[0]]} after {message}")


def check_segment(game: SignallingGame, first: Assessment, second: Assessment) -> None:
    """Check that all mixtures of two assessments are sequential equilibria, with different outcomes."""
    for end in (first, second):
        check_signalling_equilibrium(game, end)
    if first.outcome == second.outcome:
        raise CheckError("the ends of a continuum have the same outcome")
    only_responses_differ = (first.sends, first.beliefs) == (second.sends, second.beliefs)
    if first.responses != second.responses and not only_responses_differ:
        raise CheckError("the ends of a continuum share neither player's strategy")


def kind(sends: Sequence[Mix]) -> str:
    """Say which of KINDS the sender's strategy is."""
    senders = [[p for p in column if p] for column in zip(*sends) if any(column)]
    if len(senders) == 1:
        return "pooling"
    return "separating" if all(len(types) == 1 for types in senders) else "hybrid"


def deviations(game: SignallingGame, assessment: Assessment) -> list[Deviation]:
    """Apply the intuitive criterion to each message that is not sent."""
    payoffs = game.type_payoffs(assessment.sends, assessment.responses)
    unsent = (m for m in range(len(game.messages)) if not game.posterior(m, assessment.sends))
    return [_deviation(game, m, payoffs) for m in unsent]


def is_intuitive(game: SignallingGame, assessment: Assessment) -> bool:
    """Whether the equilibrium passes the intuitive criterion."""
    return not any(deviation.tempted for deviation in deviations(game, assessment))


def dominated_types(game: SignallingGame, m: int, payoffs: Mix) -> list[int]:
    """List the types for which message m is equilibrium-dominated: no best response gives them `payoffs`."""
    responses = game.credible_responses(m)
    return [t for t, row in enumerate(game.to_sender[m]) if max(row[a] for a in responses) < payoffs[t]]


def _deviation(game: SignallingGame, m: int, payoffs: Mix) -> Deviation:
    dominated = dominated_types(game, m, payoffs)
    responses = game.credible_responses(m, dominated)
    rows = enumerate(game.to_sender[m])
    tempted = [t for t, row in rows if responses and min(row[a] for a in responses) > payoffs[t]]
    return Deviation(m, dominated, responses, tempted)
