"""Check a pair of strategies exactly: what each player expects, and what a best response would earn.

The difference is the player's regret. The pair is a Nash equilibrium if both regrets are 0. In a constant-sum
game the same numbers bound the value, whatever the strategies.

A best response is the best row of a matrix, is found by backward induction in a tree of perfect information,
and is found in the sequence form in any other tree with perfect recall.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import mul
from weakref import WeakKeyDictionary

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import (
    Pair,
    Profile,
    Strategy,
    action_count,
    by_infoset,
    in_order,
    pure,
    strategy_from_weights,
)
from matrixgames.games.forms import ExplicitGame, in_sequences, inferior
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.matrices.payoffs import product
from matrixgames.games.trees.normal_form import reached
from matrixgames.games.trees.sequence_form import SequenceForm, sequence_form
from matrixgames.games.trees.structure import Chance, Decision, Leaf
from matrixgames.games.trees.tree import GameTree


@dataclass(frozen=True)
class Certificate:
    """What the check of a pair of strategies has established."""

    payoffs: Pair  # what each player expects
    best: Pair  # what each could get by a best response to the other
    total: Fraction | None  # the constant sum, if the game has one

    @property
    def regrets(self) -> Pair:
        """What each player would gain by a best response."""
        return self.best[0] - self.payoffs[0], self.best[1] - self.payoffs[1]

    @property
    def is_equilibrium(self) -> bool:
        """Whether neither player has any regret."""
        return self.best == self.payoffs

    @property
    def bounds(self) -> Pair | None:
        """In a constant-sum game: what the first player's strategy secures, and the second's concedes."""
        return None if self.total is None else (self.total - self.best[1], self.best[0])


# Each game's last certificate. A solver often checks its candidate, and then hands the same tuples on.
_LATEST: WeakKeyDictionary[ExplicitGame, tuple[Profile, Certificate]] = WeakKeyDictionary()


def certify(game: ExplicitGame, profile: Profile) -> Certificate:
    """Compute the certificate of any two strategies. Raises CheckError if one is not a strategy of the game.

    Example:
        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> half = Fraction(1, 2)
        >>> certificate = certify(matrix_game([[3, -1], [-2, 1]]), ((half, half), (half, half)))
        >>> print(*certificate.regrets, "and the value is between", *certificate.bounds)
        3/4 1/4 and the value is between 0 1
    """
    row, column = profile
    latest = _LATEST.get(game)
    if latest and all(old is new and isinstance(new, tuple) for old, new in zip(latest[0], profile)):
        return latest[1]
    certificate = _certify_afresh(game, profile)
    _LATEST[game] = (row, column), certificate
    return certificate


def certify_equilibrium(game: ExplicitGame, profile: Profile) -> Certificate:
    """Certify a pair of strategies, and raise CheckError if a player gains by deviating."""
    certificate = certify(game, profile)
    if not certificate.is_equilibrium:
        regret, player = max(zip(certificate.regrets, game.players))
        raise CheckError(f"not an equilibrium: {player} gains {exact.to_decimal(regret)} by deviating")
    return certificate


def certify_weights(game: ExplicitGame, weights: Sequence[list[int]]) -> Certificate:
    """Certify strategies that are given as integer weights on the actions, as a learning run keeps them.

    Each information set is played in proportion to its weights, or uniformly if they are all 0.
    """
    for player, name in enumerate(game.players):
        if len(weights[player]) != action_count(game.infosets[player]) or min(weights[player], default=0) < 0:
            raise CheckError(f"the weights of {name} do not fit the game")
    if isinstance(game, MatrixGame) and all(map(any, weights)):
        return _certificate(game, partial(_in_matrix, game, weights))
    if isinstance(game, GameTree) and not game.shares_nodes and (form := sequence_form(game)).perfect_recall:
        plans = [_as_plan(form, player, weights[player]) for player in (0, 1)]
        if all(plans):
            return _certificate(game, partial(_in_sequence_form, form, plans))
    row, column = map(strategy_from_weights, game.infosets, weights)
    return certify(game, (row, column))


def against(game: ExplicitGame, player: int) -> ExplicitGame:
    """The zero-sum game in which this player keeps their payoffs, and the opponent minimises them."""
    return game.zero_sum(player, -1 if player else 1)


def secured(game: ExplicitGame, player: int, profile: Profile) -> Fraction:
    """The player's security level, from optimal strategies of the game `against` that player."""
    return certify_equilibrium(against(game, player), profile).payoffs[player]


def checked_weights(game: ExplicitGame, player: int, strategy: Strategy) -> list[list[int]]:
    """Check that a strategy has a distribution at each information set, and return those as integer weights.

    Each set has its own denominator: one for them all could have millions of digits.
    """
    infosets, name, distributions = game.infosets[player], game.players[player], []
    if len(strategy) != action_count(infosets):
        raise CheckError(f"the strategy of {name} does not fit the game")
    for infoset, ratios in by_infoset(infosets, [p.as_integer_ratio() for p in strategy]):
        scale = math.lcm(*{denominator for _, denominator in ratios})
        weights = [numerator and numerator * (scale // denominator) for numerator, denominator in ratios]
        if min(weights) < 0 or sum(weights) != scale:
            place = f" at {infoset.name}" if infoset.name else ""
            raise CheckError(f"the strategy of {name}{place} is not a probability distribution")
        distributions.append(weights)
    return distributions


def node_values(tree: GameTree, profile: Profile, player: int) -> tuple[list[Fraction], list[Fraction]]:
    """What the player expects from each node on, and what the player could get by seeing every move."""
    mixes = [[mix for _, mix in by_infoset(tree.infosets[mover], profile[mover])] for mover in (0, 1)]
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


def components(profiles: Sequence[Profile]) -> list[int]:
    """Number the connected component of each extreme equilibrium, from 1.

    Two equilibria that share a player's strategy are joined by a segment of equilibria.
    """
    # A key stands for a player and a strategy. Hashing the Fractions themselves would be slow.
    keys = [
        [(player, *(p.as_integer_ratio() for p in strategy)) for player, strategy in enumerate(profile)]
        for profile in profiles
    ]
    sharing = defaultdict(list)  # for each key, the equilibria that have it
    for index, pair in enumerate(keys):
        for key in pair:
            sharing[key].append(index)
    numbers, count = [0] * len(profiles), 0
    for first in range(len(profiles)):
        count += not numbers[first]
        stack = [first]
        while stack:
            index = stack.pop()
            if not numbers[index]:
                numbers[index] = count
                stack += [joined for key in keys[index] for joined in sharing.pop(key, [])]
    return numbers


def _certify_afresh(game: ExplicitGame, profile: Profile) -> Certificate:
    weights = [checked_weights(game, player, profile[player]) for player in (0, 1)]
    if isinstance(game, MatrixGame):
        return _certificate(game, partial(_in_matrix, game, [mix for (mix,) in weights]))
    if game.perfect_information:
        return _certificate(game, partial(_in_nodes, game, profile))
    form = sequence_form(game)
    if not form.perfect_recall:
        raise CheckError("a game without perfect recall is checked in its normal form")
    plans = [exact.over_common_denominator(form.realisation(k, profile[k]))[0] for k in (0, 1)]
    return _certificate(game, partial(_in_sequence_form, form, plans))


def _certificate(game: ExplicitGame, expected_and_best: Callable[[int], Pair]) -> Certificate:
    """Make a certificate from one of the three functions below, which give one player's two payoffs."""
    first, second = map(expected_and_best, (0, 1))
    return Certificate((first[0], second[0]), (first[1], second[1]), game.total)


def _in_matrix(game: MatrixGame, weights: Sequence[list[int]], player: int) -> Pair:
    x, y, A = weights[player], weights[1 - player], own_payoffs(game, player)
    Ay, scale = product(A.numerators, y), sum(y) * A.denominator
    greatest = max(Ay)
    # In an equilibrium each of these terms is 0, which spares multiplying long numbers.
    regret = sum(weight * (greatest - payoff) for weight, payoff in zip(x, Ay) if weight)
    best = Fraction(greatest, scale)
    return best - Fraction(regret, sum(x) * scale) if regret else best, best


def _in_sequence_form(form: SequenceForm, plans: list[list[int]], player: int) -> Pair:
    x, y = plans[player], plans[1 - player]  # each is a realisation plan times its first entry
    Ay, scale = form.gains(player, y), y[0] * form.denominator
    return Fraction(sum(map(mul, x, Ay)), x[0] * scale), Fraction(form.rolled_back(player, Ay)[0], scale)


def _in_nodes(tree: GameTree, profile: Profile, player: int) -> Pair:
    expected, best = node_values(tree, profile, player)
    return expected[0], best[0]


def _as_plan(form: SequenceForm, player: int, weights: list[int]) -> list[int]:
    """Order weights on actions by sequence if they are a multiple of a realisation plan, or else return [].

    They are one if those at each information set add up to the weight of the move before it.
    """
    decision_points = form.decision_points[player]
    plan = [sum(weights[action] for action in decision_points[0].actions) if decision_points else 1]
    for decision in decision_points:
        local = weights[decision.actions.start : decision.actions.stop]
        if sum(local) != plan[decision.parent]:
            return []
        plan += local
    return plan if plan[0] else []


# The actions that a best response may take


def best_actions(game: ExplicitGame, player: int, opponent: Strategy) -> dict[str, tuple[str, ...]]:
    """Map each information set that a best response may reach to its best actions.

    A matrix game has one information set, whose name is empty.
    """
    if isinstance(game, GameTree) and game.shares_nodes:
        best = _best_in_nodes(game, player, opponent)
    else:
        form = in_sequences(game)
        worse = inferior(form, player, opponent)
        best = form.action_weights(player, [sequence not in worse for sequence in range(form.size(player))])
    played = in_order(player, best, opponent)
    reachable = reached(game, played)[player] if isinstance(game, GameTree) else [True]
    return {
        infoset.name: tuple(action for action, flag in zip(infoset.actions, flags) if flag)
        for (infoset, flags), is_reached in zip(by_infoset(game.infosets[player], best), reachable)
        if is_reached
    }


def _best_in_nodes(tree: GameTree, player: int, opponent: Strategy) -> list[bool]:
    """Flag the best actions in a tree of perfect information."""
    # The best values do not depend on the player's own strategy, so any will do.
    arbitrary = tuple(p for infoset in tree.infosets[player] for p in pure(len(infoset.actions), 0))
    _, values = node_values(tree, in_order(player, arbitrary, opponent), player)
    best = {
        node.infoset: [values[child] == values[index] for child in node.children]
        for index, node in enumerate(tree.nodes)
        if isinstance(node, Decision) and node.player == player
    }
    return [flag for infoset in sorted(best) for flag in best[infoset]]


# A whole stack of zero-sum games at once, in machine integers that cannot overflow.
#
# Strategies x and y are optimal if the least entry of x A equals the greatest of A y. That is then the value.

ROOM = 2.0**62  # half of what 64 bits hold, which allows for the rounding of an estimate in floats


def certified_values(
    stack: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each game's value as a numerator and a denominator, which is 0 if the value is not proved.

    All arrays are of int64. A game's strategies are two lists of weights, which must have the same sum.
    """
    weights = np.concatenate([rows, columns], axis=1)
    largest_payoff = np.abs(stack.astype(float)).max(axis=(1, 2), initial=1)
    fits = (weights >= 0).all(axis=1) & (weights.sum(axis=1, dtype=float) * largest_payoff <= ROOM)
    secured = np.einsum("gi,gij->jg", rows, stack, order="C").min(axis=0)
    conceded = np.einsum("gij,gj->ig", stack, columns, order="C").max(axis=0)
    totals = rows.sum(axis=1)
    is_proved = fits & (totals == columns.sum(axis=1)) & (secured == conceded)
    return np.where(is_proved, secured, 0), np.where(is_proved, totals, 0)
