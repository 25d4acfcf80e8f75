"""The checker: exact payoffs, regrets and bounds from a game and a pair of strategies.

Everything that the package calls exact has passed through `certify`, which knows of no solver.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import mul
from weakref import WeakKeyDictionary

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Pair, Profile, Strategy, action_count, by_infoset, strategy_from_weights
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.matrices.payoffs import product
from matrixgames.games.trees.sequence_form import SequenceForm, sequence_form
from matrixgames.games.trees.structure import Chance, Leaf
from matrixgames.games.trees.tree import GameTree


@dataclass(frozen=True)
class Certificate:
    payoffs: Pair  # what each player expects
    best: Pair  # what each could get by a best reply to the other
    total: Fraction | None  # the constant sum, if the game has one

    @property
    def regrets(self) -> Pair:
        return self.best[0] - self.payoffs[0], self.best[1] - self.payoffs[1]

    @property
    def is_equilibrium(self) -> bool:
        return self.best == self.payoffs

    @property
    def bounds(self) -> Pair | None:
        """In a constant-sum game: what the first player's strategy secures, and the second's concedes."""
        return None if self.total is None else (self.total - self.best[1], self.best[0])


# A solver that has had its candidate checked hands the same objects on, and they cannot change.
_LATEST: WeakKeyDictionary[ExplicitGame, tuple[Profile, Certificate]] = WeakKeyDictionary()


def certify(game: ExplicitGame, profile: Profile) -> Certificate:
    """Compute exactly what each player expects, and what each could get by a best reply."""
    row, column = profile
    latest = _LATEST.get(game)
    if latest and all(old is new and isinstance(new, tuple) for old, new in zip(latest[0], profile)):
        return latest[1]
    certificate = _certificate(game, profile)
    _LATEST[game] = (row, column), certificate
    return certificate


def _certificate(game: ExplicitGame, profile: Profile) -> Certificate:
    if isinstance(game, MatrixGame):
        return certify_mixes(game, [checked_weights(game, player, profile[player])[0] for player in (0, 1)])
    for player in (0, 1):
        checked_weights(game, player, profile[player])
    if game.perfect_information:
        return _of_both(game, partial(_in_nodes, game, profile))
    form = sequence_form(game)
    if not form.perfect_recall:
        raise CheckError("a game without perfect recall is checked in its normal form")
    plans = [exact.over_common_denominator(form.realisation(k, profile[k]))[0] for k in (0, 1)]
    return certify_plans(game, plans)


def certify_mixes(game: MatrixGame, weights: Sequence[list[int]]) -> Certificate:
    """Certify weights on each player's strategies that are known to be from 0 up, and not all 0."""
    return _of_both(game, partial(_in_matrix, game, weights))


def certify_plans(tree: GameTree, plans: list[list[int]]) -> Certificate:
    """Certify weights on sequences that are known to add up to their parent's at every decision point."""
    return _of_both(tree, partial(_in_sequences, sequence_form(tree), plans))


def certify_equilibrium(game: ExplicitGame, profile: Profile) -> Certificate:
    """Certify a pair of strategies, and raise CheckError if a player gains by deviating."""
    certificate = certify(game, profile)
    if not certificate.is_equilibrium:
        regret, player = max(zip(certificate.regrets, game.players))
        raise CheckError(f"not an equilibrium: {player} gains {exact.to_decimal(regret)} by deviating")
    return certificate


def secured(game: ExplicitGame, player: int, profile: Profile) -> Fraction:
    """The player's security level, from optimal strategies of the game played against that player."""
    return certify_equilibrium(against(game, player), profile).payoffs[player]


def against(game: ExplicitGame, player: int) -> ExplicitGame:
    """The zero-sum game in which this player keeps their payoffs and the other only wants to hurt them."""
    return game.zero_sum(player, -1 if player else 1)


def _of_both(game: ExplicitGame, expected_and_best: Callable[[int], Pair]) -> Certificate:
    first, second = map(expected_and_best, (0, 1))
    return Certificate((first[0], second[0]), (first[1], second[1]), game.total)


def checked_weights(game: ExplicitGame, player: int, strategy: Strategy) -> list[list[int]]:
    """Each information set's probabilities, once they are seen to be a distribution, as integers.

    Each set has its own denominator: one for them all could have millions of digits.
    """
    infosets, name, mixes = game.infosets[player], game.players[player], []
    if len(strategy) != action_count(infosets):
        raise CheckError(f"the strategy of {name} does not fit the game")
    for infoset, ratios in by_infoset(infosets, [p.as_integer_ratio() for p in strategy]):
        scale = math.lcm(*{bottom for _, bottom in ratios})
        weights = [top and top * (scale // bottom) for top, bottom in ratios]
        if min(weights) < 0 or sum(weights) != scale:
            place = f" at {infoset.name}" if infoset.name else ""
            raise CheckError(f"the strategy of {name}{place} is not a probability distribution")
        mixes.append(weights)
    return mixes


def _in_matrix(game: MatrixGame, weights: Sequence[list[int]], player: int) -> Pair:
    own, other, payoffs = weights[player], weights[1 - player], own_payoffs(game, player)
    gains, scale = product(payoffs.numerators, other), sum(other) * payoffs.denominator
    most = max(gains)
    # In an equilibrium each of these terms is 0, which spares multiplying long numbers.
    regret = sum(weight * (most - gain) for weight, gain in zip(own, gains) if weight)
    best = Fraction(most, scale)
    return best - Fraction(regret, sum(own) * scale) if regret else best, best


def _in_sequences(form: SequenceForm, plans: list[list[int]], player: int) -> Pair:
    own, other = plans[player], plans[1 - player]
    gains, scale = form.gains(player, other), other[0] * form.denominator
    expected = Fraction(sum(map(mul, own, gains)), own[0] * scale)
    return expected, Fraction(form.rolled_back(player, gains)[0], scale)


def _in_nodes(tree: GameTree, profile: Profile, player: int) -> Pair:
    expected, best = node_values(tree, profile, player)
    return expected[0], best[0]


def node_values(tree: GameTree, profile: Profile, player: int) -> tuple[list[Fraction], list[Fraction]]:
    """What the player expects from each node on, and what the player could get by seeing every move."""
    mixes = [[block for _, block in by_infoset(tree.infosets[who], profile[who])] for who in (0, 1)]
    expected, best = [exact.ZERO] * len(tree.nodes), [exact.ZERO] * len(tree.nodes)
    for index in reversed(range(len(tree.nodes))):
        node = tree.nodes[index]
        if isinstance(node, Leaf):
            expected[index] = best[index] = node.payoffs[player]
            continue
        mix = node.probabilities if isinstance(node, Chance) else mixes[node.player][node.infoset]
        played = [(p, child) for p, child in zip(mix, node.children) if p]
        expected[index] = sum((p * expected[child] for p, child in played), exact.ZERO)
        if isinstance(node, Chance) or node.player != player:
            best[index] = sum((p * best[child] for p, child in played), exact.ZERO)
        else:
            best[index] = max(best[child] for child in node.children)
    return expected, best


# The check of strategies that are given as integer weights on the actions, as a trace keeps them.


def certify_weights(game: ExplicitGame, weights: Sequence[list[int]]) -> Certificate:
    """Certify the play of each information set in proportion to its weights, or uniformly if all are 0."""
    for player, infosets, own in zip(game.players, game.infosets, weights):
        if len(own) != action_count(infosets) or min(own, default=0) < 0:
            raise CheckError(f"the weights of {player} do not fit the game")
    if isinstance(game, MatrixGame) and all(map(any, weights)):
        return certify_mixes(game, weights)
    if isinstance(game, GameTree) and not game.shares_nodes and (form := sequence_form(game)).perfect_recall:
        plans = [_plan(form, player, weights[player]) for player in (0, 1)]
        if plans[0] and plans[1]:
            return certify_plans(game, plans)
    row, column = map(strategy_from_weights, game.infosets, weights)
    return certify(game, (row, column))


def _plan(form: SequenceForm, player: int, weights: list[int]) -> list[int]:
    """Order the weights by sequence if each set's add up to that of the move before it, or else return [].

    They are then the sequences' probabilities over one denominator, so that no fraction need be formed.
    """
    decision_points = form.decision_points[player]
    plan = [sum(weights[action] for action in decision_points[0].actions) if decision_points else 1]
    for decision in decision_points:
        own = weights[decision.actions.start : decision.actions.stop]
        if sum(own) != plan[decision.parent]:
            return []
        plan += own
    return plan if plan[0] else []


# Which extreme equilibria are connected.


def components(profiles: Sequence[Profile]) -> list[int]:
    """Number each extreme equilibrium's component, from 1. Two that share a strategy are connected."""
    sharing: dict[tuple, list[int]] = {}
    for index, profile in enumerate(profiles):
        for key in enumerate(profile):
            sharing.setdefault(key, []).append(index)
    numbers, count = [0] * len(profiles), 0
    for first in range(len(profiles)):
        if numbers[first]:
            continue
        count += 1
        stack = [first]
        while stack:
            index = stack.pop()
            if not numbers[index]:
                numbers[index] = count
                stack.extend(other for key in enumerate(profiles[index]) for other in sharing.pop(key, []))
    return numbers
