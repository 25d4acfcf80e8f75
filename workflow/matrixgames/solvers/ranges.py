"""The search for enough optimal strategies to show them all."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from matrixgames.checks.entropy import advantages
from matrixgames.checks.nash import certify
from matrixgames.checks.ranges import Dual, End, EndDual, OptimalPlay
from matrixgames.core import exact
from matrixgames.core.linear_algebra import independent_columns
from matrixgames.games.choices import Profile, Strategy, strategy_from_weights
from matrixgames.games.forms import ExplicitGame, in_sequences
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs, without_copies
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.sequence_form import SequenceForm
from matrixgames.runtime import progress
from matrixgames.solvers.lp.polyhedron import Constraint, Polyhedron

# Where one player's optimal strategies lie in a matrix, as far as the other's optimal strategies show it.


@dataclass(frozen=True, eq=False)
class Face:
    """The mixes of the `used` rows that earn the value against each reply that the opponent plays."""

    payoffs: Payoffs  # with a row for each of the player's strategies
    value: Fraction
    opponent: Strategy  # an optimal one
    used: list[int]  # the best replies to it
    directions: np.ndarray  # a basis of the shifts among them, in reduced echelon form but for a factor

    @cached_property
    def tight(self) -> list[int]:
        """The replies against which every optimal strategy earns just the value."""
        return [reply for reply, p in enumerate(self.opponent) if p]

    @cached_property
    def walls(self) -> dict[int, list[int]]:
        """The other replies that may come to bind, with the change in their payoff along each direction."""
        loose = [reply for reply, p in enumerate(self.opponent) if not p]
        if not (loose and self.directions.size):
            return {}
        table = fmpz_mat(self.payoffs.numerators[np.ix_(self.used, loose)].T.tolist())
        slopes = (table * fmpz_mat(self.directions.tolist())).tolist()
        return {reply: list(map(int, row)) for reply, row in zip(loose, slopes) if any(row)}

    def extended(self, prices: Sequence[Fraction], ceiling: Fraction | int) -> tuple[list[int], int]:
        """Extend a dual from the face, where prices on tight replies may be negative, to the whole game.

        A multiple of the opponent's strategy changes nothing on the face. It mends the signs, and brings the
        advantage of each other row under the ceiling. The dual is given as numerators and their denominator.
        """
        needs = [_steps(-prices[reply], self.opponent[reply]) for reply in self.tight]
        if self._least_loss:
            greatest_gain = self.payoffs.range * sum(math.ceil(abs(price)) for price in prices if price)
            needs.append(_steps(greatest_gain - ceiling, self._least_loss))
        times = max([0, *needs])
        (weights, scale), (shares, total) = exact.over_common_denominator(prices), self._opponent_weights
        numerators = [weight * total + times * scale * share for weight, share in zip(weights, shares)]
        return numerators, scale * total

    @cached_property
    def _opponent_weights(self) -> tuple[list[int], int]:
        return exact.over_common_denominator(self.opponent)

    @cached_property
    def _least_loss(self) -> Fraction:
        """The least that an unused row loses against the opponent's strategy, or 0 if every row is used."""
        return -max(filter(None, advantages(self.payoffs, self.value, self.opponent)), default=exact.ZERO)


def _steps(distance: Fraction, step: Fraction) -> int:
    """The quotient, rounded up. Reducing it to lowest terms would take far longer."""
    return -(-distance.numerator * step.denominator // (distance.denominator * step.numerator))


def centre(strategies: Sequence[Strategy]) -> Strategy:
    """Mix the strategies in nearly equal parts, chosen so that the denominator stays small."""
    scaled = [exact.over_common_denominator(strategy) for strategy in strategies]
    largest = max(scale for _, scale in scaled)
    parts = [[weight * (largest // scale) for weight in weights] for weights, scale in scaled]
    return exact.normalised(map(sum, zip(*parts)))


# One player's optimal strategies as a polytope, over which weights on sequences are maximised.

Objective = Mapping[int, Fraction | int]


class Extreme(NamedTuple):
    """The optimal strategy that maximises an objective, with the dual that proves it."""

    gain: Fraction
    plan: Sequence[Fraction]
    price: Fraction  # the dual is this multiple of one of the other player's plans
    reply: Sequence[Fraction | int]  # that plan, up to a factor


class MatrixOptima:
    """The optimal strategies of a matrix.

    Only the face's rows and walls are stated, each payoff as its difference from one tight reply's.
    """

    def __init__(self, face: Face) -> None:
        self._face = face
        self._base, *others = face.tight
        table = face.payoffs.numerators[face.used].astype(object)
        differences = table[:, [self._base]] - table
        # In a game of low rank, most equations follow from a few.
        needed = independent_columns(fmpz_mat(differences[:, others].tolist()))
        self._replies = [*face.walls, *(others[k] for k in needed)]
        constraints = [(differences[:, reply].tolist(), 0) for reply in self._replies]
        size, walls = len(face.used), len(face.walls)
        self._polyhedron = Polyhedron(size, constraints[:walls], [*constraints[walls:], ([1] * size, 1)])

    def maximise(self, objective: Objective) -> Extreme:
        face, (height, width) = self._face, self._face.payoffs.shape
        best = self._polyhedron.maximise([objective.get(row + 1, 0) for row in face.used])
        mix, prices = np.full(height, exact.ZERO), np.full(width, exact.ZERO)
        mix[face.used] = best.point
        prices[self._replies] = [dual and dual * face.payoffs.denominator for dual in best.duals[:-1]]
        numerators, denominator = exact.over_common_denominator(prices.tolist())
        prices[self._base] = Fraction(-sum(numerators), denominator)
        weights, scale = face.extended(prices.tolist(), best.value - max(0, *objective.values()))
        gain, total = best.value + objective.get(0, 0), sum(weights)
        return Extreme(gain, [exact.ONE, *mix], Fraction(total, scale), [total, *weights])


class TreeOptima:
    """The optimal strategies of a tree.

    The variables are a plan, and what it secures from each of the other player's information sets on.
    `at_most` are further constraints on the plan.
    """

    def __init__(
        self, form: SequenceForm, player: int, value: Fraction, at_most: Sequence[Constraint] = ()
    ) -> None:
        self._form, self._other, size = form, 1 - player, form.size(player)
        # Payoffs are taken from near a large value, so that floats still see their differences.
        offset = round(value) if abs(value) > 1000 else 0
        replies: list[dict[int, int]] = [{} for _ in range(form.size(self._other))]
        columns = (form.cells[player], form.cells[self._other], form.payoffs[player], form.reach)
        for sequence, reply, payoff, reach in zip(*(column.tolist() for column in columns)):
            replies[reply][sequence] = offset * reach - payoff
        unit = max(abs(entry) for reply in replies for entry in reply.values()) or 1
        for variable, decision in enumerate(form.decision_points[self._other], size):
            replies[decision.parent][variable] = -unit
            for reply in decision.sequences:
                replies[reply][variable] = unit
        flows = [
            ({decision.parent: -1} | dict.fromkeys(decision.sequences, 1), 0)
            for decision in form.decision_points[player]
        ]
        secured = range(size, size + len(form.decision_points[self._other]))
        bounds = [(offset - value) * form.denominator] + [0] * (len(replies) - 1)
        self._polyhedron = Polyhedron(
            secured.stop, [*zip(replies, bounds), *at_most], [({0: 1}, 1), *flows], secured
        )

    def maximise(self, objective: Objective) -> Extreme:
        best = self._polyhedron.maximise(objective)
        duals = best.duals[: self._form.size(self._other)]
        return Extreme(best.value, best.point, duals[0] * self._form.denominator, duals)


class OptimalSet:
    """The search among one player's optimal strategies, with those that it has found."""

    def __init__(self, game: ExplicitGame, player: int, value: Fraction) -> None:
        self.game, self.player, self.value = game, player, value
        self.known = OptimalPlay(game, player)
        self.strategies: list[Strategy] = []
        self._replies: list[Strategy] = []  # the other player's optimal strategies

    def add_own(self, strategy: Strategy) -> None:
        self.strategies.append(strategy)
        self.known.add_own(strategy)

    def add_other(self, reply: Strategy) -> None:
        self._replies.append(reply)
        self.known.add_other(reply)

    def face(self) -> Face:
        assert isinstance(self.game, MatrixGame)
        payoffs = own_payoffs(self.game, self.player)
        return Face(payoffs, self.value, centre(self._replies), *self.known.directions())

    def complete_support(self, other: "OptimalSet") -> None:
        """Find a strategy that plays each action, or an optimal reply that shows why none does."""
        known = self.known
        while unseen := [s for s, (_, most) in known.spans.items() if not most and s not in known.excluded]:
            progress.report(f"looking for optimal play that uses any of {len(unseen):,} actions")
            gain, strategy, dual = self._maximise(dict.fromkeys(unseen, 1))
            finder, told, found = (self, other, strategy) if gain else (other, self, dual.reply)
            finder.add_own(found)
            told.add_other(found)

    def duals(self) -> Iterator[EndDual]:
        """Push each end of a range as far as it goes, and yield a dual for each that needs one."""
        recent: list[Dual] = []
        for end in self.known.open_ends():
            progress.report(f"{self.game.players[self.player]}: {len(self.strategies):,} optimal strategies")
            if dual := self._push(end, recent):
                yield end.sequence, end.sign, *dual

    def _push(self, end: End, recent: list[Dual]) -> Dual | None:
        """Push one end, and return its dual unless it reaches 0 or 1.

        An action's probability is a ratio of two weights, so this is Dinkelbach's method.
        """
        # Of two actions, the greatest probability of one is the least of the other.
        tried = recent[-2:] if len(end.decision.sequences) == 2 else []
        while not self.known.is_extreme(end):
            if proof := next((dual for dual in tried if self.known.bounds(end, dual, self.value)), None):
                return proof
            ratio = self.known.attained(end)
            gain, strategy, dual = self._maximise(
                {end.sequence: end.sign, end.decision.parent: -end.sign * ratio}
            )
            recent.append(dual)
            if gain:
                self.add_own(strategy)
            if not gain or not end.decision.parent:  # at the root the divisor is 1, so one step is enough
                return None if self.known.is_extreme(end) else dual
            tried = [dual]
        return None

    def _maximise(self, objective: Mapping[int, Fraction | int]) -> tuple[Fraction, Strategy, Dual]:
        gain, plan, price, reply = self._program.maximise(objective)
        return gain, self._strategy(self.player, plan), Dual(price, self._strategy(1 - self.player, reply))

    def _strategy(self, player: int, plan: Sequence[Fraction | int]) -> Strategy:
        weights = exact.over_common_denominator(in_sequences(self.game).action_weights(player, plan))[0]
        return strategy_from_weights(self.game.infosets[player], weights)

    @cached_property
    def _program(self) -> "MatrixOptima | TreeOptima":
        """The linear program. It is made on demand: a matrix with one optimum needs neither it nor HiGHS."""

        if isinstance(self.game, MatrixGame):
            return MatrixOptima(self.face())
        return TreeOptima(in_sequences(self.game), self.player, self.value)


def range_evidence(game: ExplicitGame, profile: Profile) -> tuple[list[list[Strategy]], list[list[EndDual]]]:
    """From one equilibrium, find the further strategies and the duals, as `check_ranges` takes them."""
    if isinstance(game, MatrixGame):
        distinct = without_copies(game)
        game, profile = distinct.game, distinct.merged(profile)
    sets = optimal_sets(game, profile)
    duals = [list(own.duals()) for own in sets]
    return [own.strategies[1:] for own in sets], duals


def optimal_sets(game: ExplicitGame, profile: Profile) -> list[OptimalSet]:
    """From one equilibrium, find enough optimal strategies to show which actions each player ever plays."""
    sets = [OptimalSet(game, player, value) for player, value in enumerate(certify(game, profile).payoffs)]
    for player, strategy in enumerate(profile):
        sets[player].add_own(strategy)
        sets[1 - player].add_other(strategy)
    for player in (0, 1):
        sets[player].complete_support(sets[1 - player])
    return sets
