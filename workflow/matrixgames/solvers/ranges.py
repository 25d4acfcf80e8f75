"""Find the least and greatest probability of each action over all optimal strategies of a constant-sum game.

A player's optimal strategies form a polytope. The search first finds which actions any of them plays. It
then pushes each end of each range by a linear program over the polytope, whose dual proves the end.
`checks.optimal_set` describes that evidence.

In a tree an action's probability is a ratio of two weights in a realisation plan, x[s] / x[parent of s]. So
an end is found by Dinkelbach's method: maximise x[s] - r x[parent of s] for the best ratio r so far, until
the maximum is 0.

Reference: Dinkelbach (1967), "On Nonlinear Fractional Programming".
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from matrixgames.checks.nash import certify
from matrixgames.checks.optimal_set import Dual, End, EndDual, OptimalPlay, advantages
from matrixgames.core import exact
from matrixgames.core.linear_algebra import independent_columns
from matrixgames.games.choices import Profile, Strategy, strategy_from_weights
from matrixgames.games.forms import ExplicitGame, in_sequences
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs, without_copies
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.sequence_form import SequenceForm
from matrixgames.runtime import progress
from matrixgames.solvers.lp.polyhedron import Constraint, Polyhedron

Objective = Mapping[int, Fraction | int]  # a coefficient for some of a player's sequences


def range_evidence(game: ExplicitGame, profile: Profile) -> tuple[list[list[Strategy]], list[list[EndDual]]]:
    """From one equilibrium, find the further strategies and the duals, as `check_ranges` takes them."""
    if isinstance(game, MatrixGame):
        distinct = without_copies(game)
        game, profile = distinct.game, distinct.merged(profile)
    sets = optimal_sets(game, profile)
    duals = [list(optimal.duals()) for optimal in sets]
    return [optimal.strategies[1:] for optimal in sets], duals


def optimal_sets(game: ExplicitGame, profile: Profile) -> list["OptimalSet"]:
    """From one equilibrium, find enough optimal strategies to show which actions each player ever plays."""
    sets = [OptimalSet(game, player, value) for player, value in enumerate(certify(game, profile).payoffs)]
    for player, strategy in enumerate(profile):
        sets[player].add_strategy(strategy)
        sets[1 - player].add_opponent_strategy(strategy)
    for player in (0, 1):
        sets[player].complete_support(sets[1 - player])
    return sets


class OptimalSet:
    """The search among one player's optimal strategies, with those that it has found."""

    def __init__(self, game: ExplicitGame, player: int, value: Fraction) -> None:
        self.game, self.player, self.value = game, player, value
        self.known = OptimalPlay(game, player)
        self.strategies: list[Strategy] = []
        self._opponent_strategies: list[Strategy] = []

    def add_strategy(self, strategy: Strategy) -> None:
        """Record an optimal strategy of this player."""
        self.strategies.append(strategy)
        self.known.add_strategy(strategy)

    def add_opponent_strategy(self, strategy: Strategy) -> None:
        """Record an optimal strategy of the opponent."""
        self._opponent_strategies.append(strategy)
        self.known.add_opponent_strategy(strategy)

    def face(self) -> "Face":
        """In a matrix: the smallest face that is known to hold all of this player's optimal strategies."""
        assert isinstance(self.game, MatrixGame)
        A = own_payoffs(self.game, self.player)
        return Face(A, self.value, centre(self._opponent_strategies), *self.known.directions())

    def complete_support(self, opponent: "OptimalSet") -> None:
        """Find for each action an optimal strategy that plays it, or one of the opponent that excludes it.

        One of the two exists, by strict complementary slackness.
        """
        known = self.known
        while unseen := [s for s, (_, most) in known.spans.items() if not most and s not in known.excluded]:
            progress.report(f"looking for optimal play that uses any of {len(unseen):,} actions")
            maximum, strategy, dual = self._maximise(dict.fromkeys(unseen, 1))
            if maximum:
                self.add_strategy(strategy)
                opponent.add_opponent_strategy(strategy)
            else:
                opponent.add_strategy(dual.opponent)
                self.add_opponent_strategy(dual.opponent)

    def duals(self) -> Iterator[EndDual]:
        """Push each end of a range as far as it goes, and yield a dual for each that needs one."""
        recent: list[Dual] = []
        for end in self.known.unproved_ends():
            progress.report(f"{self.game.players[self.player]}: {len(self.strategies):,} optimal strategies")
            if dual := self._push(end, recent):
                yield end.sequence, end.sign, *dual

    def _push(self, end: End, recent: list[Dual]) -> Dual | None:
        """Push one end by Dinkelbach's method, and return its dual unless it reaches 0 or 1."""
        # Of two actions, the greatest probability of one is the least of the other, so a dual may serve both.
        to_try = recent[-2:] if len(end.decision.sequences) == 2 else []
        while not self.known.is_trivial(end):
            if proof := next((dual for dual in to_try if self.known.proves(end, dual, self.value)), None):
                return proof
            r = self.known.attained(end)
            objective: Objective = {end.sequence: end.sign, end.decision.parent: -end.sign * r}
            maximum, strategy, dual = self._maximise(objective)
            recent.append(dual)
            if maximum:
                self.add_strategy(strategy)
            if not maximum or not end.decision.parent:  # at the root the divisor is 1, so one step is enough
                return None if self.known.is_trivial(end) else dual
            to_try = [dual]
        return None

    def _maximise(self, objective: Objective) -> tuple[Fraction, Strategy, Dual]:
        maximum, plan, multiplier, opponent_plan = self._polytope.maximise(objective)
        dual = Dual(multiplier, self._strategy(1 - self.player, opponent_plan))
        return maximum, self._strategy(self.player, plan), dual

    def _strategy(self, player: int, plan: Sequence[Fraction | int]) -> Strategy:
        weights = exact.over_common_denominator(in_sequences(self.game).action_weights(player, plan))[0]
        return strategy_from_weights(self.game.infosets[player], weights)

    @cached_property
    def _polytope(self) -> "MatrixOptima | TreeOptima":
        """It is made on demand, since a matrix with one optimum needs no linear program."""
        if isinstance(self.game, MatrixGame):
            return MatrixOptima(self.face())
        return TreeOptima(in_sequences(self.game), self.player, self.value)


def centre(strategies: Sequence[Strategy]) -> Strategy:
    """Mix the strategies in nearly equal parts, chosen so that the denominator stays small."""
    scaled = [exact.over_common_denominator(strategy) for strategy in strategies]
    largest = max(scale for _, scale in scaled)
    parts = [[weight * (largest // scale) for weight in weights] for weights, scale in scaled]
    return exact.normalised(map(sum, zip(*parts)))


@dataclass(frozen=True, eq=False)
class Face:
    """The mixtures of some rows that earn the value against each column in the opponent's support.

    By complementary slackness, all the optimal strategies of a matrix lie in it.
    """

    A: Payoffs  # with a row for each of the player's strategies
    value: Fraction
    opponent: Strategy  # an optimal one
    rows: list[int]  # the best responses to it
    directions: np.ndarray  # its columns span the face, and are in reduced echelon form but for a factor

    @cached_property
    def tight(self) -> list[int]:
        """The columns against which every optimal strategy earns just the value."""
        return [j for j, p in enumerate(self.opponent) if p]

    @cached_property
    def slopes(self) -> dict[int, list[int]]:
        """The other columns whose payoff varies over the face, with its change along each direction."""
        loose = [j for j, p in enumerate(self.opponent) if not p]
        if not (loose and self.directions.size):
            return {}
        table = fmpz_mat(self.A.numerators[np.ix_(self.rows, loose)].T.tolist())
        changes = (table * fmpz_mat(self.directions.tolist())).tolist()
        return {j: list(map(int, row)) for j, row in zip(loose, changes) if any(row)}

    def extended(self, dual: Sequence[Fraction], ceiling: Fraction | int) -> tuple[list[int], int]:
        """Extend a dual from the face, where it may be negative on the tight columns, to the whole game.

        Adding a multiple of the opponent's strategy changes nothing on the face. A large enough one makes
        the dual y non-negative, and brings (A - value) y under the ceiling in each row outside the face.
        The result is given as numerators and their denominator.
        """
        multiples = [_ceiling_of_quotient(-dual[j], self.opponent[j]) for j in self.tight]
        if self._least_regret:
            greatest_gain = self.A.range * sum(math.ceil(abs(weight)) for weight in dual if weight)
            multiples.append(_ceiling_of_quotient(greatest_gain - ceiling, self._least_regret))
        multiple = max([0, *multiples])
        (weights, scale), (shares, total) = exact.over_common_denominator(dual), self._opponent_weights
        numerators = [weight * total + multiple * scale * share for weight, share in zip(weights, shares)]
        return numerators, scale * total

    @cached_property
    def _opponent_weights(self) -> tuple[list[int], int]:
        return exact.over_common_denominator(self.opponent)

    @cached_property
    def _least_regret(self) -> Fraction:
        """The least that a row outside the face loses against the opponent, or 0 if there is no such row."""
        return -max(filter(None, advantages(self.A, self.value, self.opponent)), default=exact.ZERO)


def _ceiling_of_quotient(a: Fraction, b: Fraction) -> int:
    """Round a / b up. Reducing the quotient to lowest terms would take far longer."""
    return -(-a.numerator * b.denominator // (a.denominator * b.numerator))


class Extreme(NamedTuple):
    """The optimal strategy that maximises an objective, with the dual that proves it."""

    gain: Fraction  # the maximum
    plan: Sequence[Fraction]
    multiplier: Fraction  # the dual is this multiple of one of the opponent's realisation plans
    opponent_plan: Sequence[Fraction | int]  # that plan, up to a factor


class MatrixOptima:
    """The polytope of a player's optimal strategies in a matrix, within a face.

    One tight column serves as the base. The payoff against each other tight column must equal the payoff
    against the base, and that against any other column must be no less.
    """

    def __init__(self, face: Face) -> None:
        self._face = face
        self._base, *tight = face.tight
        table = face.A.numerators[face.rows].astype(object)
        differences = table[:, [self._base]] - table
        # In a game of low rank, most equations follow from a few.
        needed = [tight[k] for k in independent_columns(fmpz_mat(differences[:, tight].tolist()))]
        at_most, equal = ([(differences[:, j].tolist(), 0) for j in js] for js in (face.slopes, needed))
        self._columns = [*face.slopes, *needed]
        self._polyhedron = Polyhedron(len(face.rows), at_most, [*equal, ([1] * len(face.rows), 1)])

    def maximise(self, objective: Objective) -> Extreme:
        """Maximise over the polytope. Sequence 0 is the empty one, and sequence i + 1 is row i."""
        face, (m, n) = self._face, self._face.A.shape
        optimum = self._polyhedron.maximise([objective.get(i + 1, 0) for i in face.rows])
        x, y = np.full(m, exact.ZERO), np.full(n, exact.ZERO)
        x[face.rows] = optimum.point
        y[self._columns] = [dual and dual * face.A.denominator for dual in optimum.duals[:-1]]
        numerators, denominator = exact.over_common_denominator(y.tolist())
        y[self._base] = Fraction(-sum(numerators), denominator)  # each constraint subtracts the base
        weights, scale = face.extended(y.tolist(), optimum.value - max(0, *objective.values()))
        maximum, total = optimum.value + objective.get(0, 0), sum(weights)
        return Extreme(maximum, [exact.ONE, *x], Fraction(total, scale), [total, *weights])


class TreeOptima:
    """The polytope of a player's optimal realisation plans in a tree.

    It has the variables x and q and the constraints of `lp.models.sequence_form`, with v fixed at the value.
    `at_most` are further constraints on the plan.
    """

    def __init__(
        self, form: SequenceForm, player: int, value: Fraction, at_most: Sequence[Constraint] = ()
    ) -> None:
        self._form, self._opponent = form, 1 - player
        opponent_infosets = form.decision_points[self._opponent]
        q = range(form.size(player), form.size(player) + len(opponent_infosets))
        # A large value is taken off the payoffs, so that floats still see their differences.
        offset = round(value) if abs(value) > 1000 else 0
        against: list[dict[int, int]] = [{} for _ in range(form.size(self._opponent))]
        cells = (form.cells[player], form.cells[self._opponent], form.payoffs[player], form.reach)
        for s, t, payoff, reach in zip(*(column.tolist() for column in cells)):
            against[t][s] = offset * reach - payoff
        unit = max(abs(entry) for row in against for entry in row.values()) or 1  # of q
        for variable, infoset in zip(q, opponent_infosets):
            against[infoset.parent][variable] = -unit
            for t in infoset.sequences:
                against[t][variable] = unit
        bounds = [(offset - value) * form.denominator] + [0] * (len(against) - 1)
        flows = [
            ({infoset.parent: -1} | dict.fromkeys(infoset.sequences, 1), 0)
            for infoset in form.decision_points[player]
        ]
        self._polyhedron = Polyhedron(
            q.stop, [*zip(against, bounds), *at_most], [({0: 1}, 1), *flows], free=q
        )

    def maximise(self, objective: Objective) -> Extreme:
        """Maximise over the polytope. Raises Infeasible if the further constraints leave it empty."""
        optimum = self._polyhedron.maximise(objective)
        duals = optimum.duals[: self._form.size(self._opponent)]
        return Extreme(optimum.value, optimum.point, duals[0] * self._form.denominator, duals)
