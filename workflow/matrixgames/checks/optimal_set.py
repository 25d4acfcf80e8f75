"""Check answers about the whole set of optimal strategies of a constant-sum game.

`check_ranges` checks how far each probability varies over that set, and `check_entropy` that a strategy is
its member of greatest entropy. Both rest on a dual solution, and each section gives its inequality.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from matrixgames.checks.nash import certify_equilibrium, checked_weights
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile, Strategy, in_order
from matrixgames.games.forms import ExplicitGame, gains_against, in_sequences, inferior
from matrixgames.games.matrices.matrix import Classes, MatrixGame, own_payoffs, without_copies
from matrixgames.games.matrices.payoffs import Payoffs, product
from matrixgames.games.trees.sequence_form import DecisionPoint

# The least and the greatest probability of each action.
#
# Matrices and trees are both taken in sequence form, in which sequence i + 1 of a matrix is its strategy i.
# In a realisation plan x, the action that ends the sequence s has the probability x[s] / x[parent of s].
#
# The evidence is a list of optimal strategies, which attain the ends of the ranges. That an end r cannot be
# passed needs no proof if r is 0 or 1, or if complementary slackness settles it. Otherwise it has a dual: a
# strategy y of the opponent and a multiplier w >= 0 such that, for every plan x,
#
#     sign * (x[s] - r * x[parent of s]) + w * (x A y - value) <= 0.
#
# An optimal x has x A y >= value, so it cannot pass r. One best response checks the inequality for all x.
# In a matrix, the evidence is about the game without its duplicate strategies.

Span = tuple[Fraction, Fraction]  # the least and the greatest probability
EndDual = tuple[int, int, Fraction, Strategy]  # an end's sequence and sign, and its dual's w and y


class End(NamedTuple):
    """One end of the range of an action's probability."""

    decision: DecisionPoint
    sequence: int
    sign: int  # 1 for the greatest probability, -1 for the least


class Dual(NamedTuple):
    """The proof of an end: each step past it costs at least 1 / `multiplier` against `opponent`."""

    multiplier: Fraction
    opponent: Strategy


@dataclass
class OptimalPlay:
    """What the known optimal strategies of both players show about all the optimal strategies of one."""

    game: ExplicitGame
    player: int
    spans: dict[int, Span] = field(default_factory=dict)  # by sequence, where a known strategy has the choice
    excluded: set[int] = field(default_factory=set)  # sequences that no optimal strategy plays
    opponent_support: set[int] = field(default_factory=set)  # actions that a known optimal strategy plays

    def add_strategy(self, strategy: Strategy) -> None:
        """Widen the spans by an optimal strategy of this player."""
        form = in_sequences(self.game)
        plan = form.realisation(self.player, strategy)
        for decision in form.decision_points[self.player]:
            if not plan[decision.parent]:
                continue
            for sequence, action in zip(decision.sequences, decision.actions):
                p = strategy[action]
                least, greatest = self.spans.get(sequence, (p, p))
                # Most probabilities are 0, and comparing Fractions is slow.
                self.spans[sequence] = min(least, p) if least else least, max(greatest, p) if p else greatest

    def add_opponent_strategy(self, strategy: Strategy) -> None:
        """Learn from an optimal strategy of the opponent, to which all optimal ones are best responses."""
        self.excluded |= inferior(in_sequences(self.game), self.player, strategy)
        self.opponent_support |= {action for action, p in enumerate(strategy) if p}

    def directions(self) -> tuple[list[int], np.ndarray]:
        """In a matrix: the rows that are not excluded, and a basis of the ways to move weight among them.

        No such direction may change the payoff against a strategy in the opponent's support. The basis
        vectors are the columns of the array.
        """
        from flint import fmpz_mat

        assert isinstance(self.game, MatrixGame)
        A = own_payoffs(self.game, self.player).numerators
        rows = [i for i in range(len(A)) if i + 1 not in self.excluded]
        equations = [*A[np.ix_(rows, sorted(self.opponent_support))].T.tolist(), [1] * len(rows)]
        basis, dimension = fmpz_mat(equations).nullspace()
        return rows, np.array([list(map(int, row[:dimension])) for row in basis.tolist()], dtype=object)

    def unproved_ends(self) -> Iterator[End]:
        """Yield the ends that need a dual. The caller may widen spans meanwhile."""
        settled = set(self.excluded)
        if isinstance(self.game, MatrixGame):
            settled |= {i + 1 for i, changes in zip(*self.directions()) if not any(changes)}
        for decision in in_sequences(self.game).decision_points[self.player]:
            for sign in (1, -1):
                ends = (End(decision, s, sign) for s in decision.sequences if s not in settled)
                yield from (end for end in ends if end.sequence in self.spans and not self.is_trivial(end))

    def attained(self, end: End) -> Fraction:
        """The furthest that a known strategy goes towards this end."""
        return self.spans[end.sequence][end.sign > 0]

    def is_trivial(self, end: End) -> bool:
        """Whether the end has reached 0 or 1, past which no probability goes."""
        return self.attained(end) == (1 if end.sign > 0 else 0)

    def proves(self, end: End, dual: Dual, value: Fraction) -> bool:
        """Whether the dual's inequality holds for every plan. It is multiplied by all its denominators."""
        r, form = self.attained(end), in_sequences(self.game)
        Ay, scale = gains_against(form, self.player, dual.opponent)
        w, sign = dual.multiplier.numerator * r.denominator, end.sign * scale * dual.multiplier.denominator
        coefficients = [w * payoff for payoff in Ay]
        coefficients[end.sequence] += sign * r.denominator
        coefficients[end.decision.parent] -= sign * r.numerator
        return w >= 0 and form.rolled_back(self.player, coefficients)[0] <= w * scale * value


def check_ranges(
    game: ExplicitGame,
    profile: Profile,
    strategies: Sequence[Sequence[Strategy]],
    duals: Sequence[Sequence[EndDual]],
) -> list[dict[int, Span]]:
    """Return each player's spans by sequence, or raise CheckError if one might be wider.

    `profile` is an equilibrium, and `strategies` has each player's further optimal strategies.
    """
    if not isinstance(game, MatrixGame):
        return _checked_spans(game, profile, strategies, duals)
    certify_equilibrium(game, profile)
    distinct = without_copies(game)
    spans = _checked_spans(distinct.game, distinct.merged(profile), strategies, duals)
    return list(map(_spans_of_copies, spans, distinct.classes))


def _spans_of_copies(spans: dict[int, Span], classes: Classes) -> dict[int, Span]:
    """Give each copy of a strategy its span. Copies may share their weight in any way, so each may get 0."""
    return {
        i + 1: spans[sequence] if len(copies) == 1 else (exact.ZERO, spans[sequence][1])
        for sequence, copies in enumerate(classes, 1)
        for i in copies
    }


def _checked_spans(
    game: ExplicitGame,
    profile: Profile,
    strategies: Sequence[Sequence[Strategy]],
    duals: Sequence[Sequence[EndDual]],
) -> list[dict[int, Span]]:
    values = certify_equilibrium(game, profile).payoffs
    known = [OptimalPlay(game, player) for player in (0, 1)]
    for player in (0, 1):
        for strategy in (profile[player], *map(tuple, strategies[player])):
            certify_equilibrium(game, in_order(player, strategy, profile[1 - player]))
            known[player].add_strategy(strategy)
            known[1 - player].add_opponent_strategy(strategy)
    for player, play in enumerate(known):
        _check_ends(play, duals[player], values[player])
    return [play.spans for play in known]


def _check_ends(play: OptimalPlay, duals: Sequence[EndDual], value: Fraction) -> None:
    game, player = play.game, play.player
    by_end = {(sequence, sign): Dual(w, tuple(y)) for sequence, sign, w, y in duals}
    for end in play.unproved_ends():
        if dual := by_end.get((end.sequence, end.sign)):
            checked_weights(game, 1 - player, dual.opponent)
        if not (dual and play.proves(end, dual, value)):
            actions = game.infosets[player][end.decision.infoset].actions
            action = actions[end.decision.sequences.index(end.sequence)]
            raise CheckError(f"the range of {action} of {game.players[player]} may be wider")


# The greatest entropy in a matrix game.
#
# Let v be the value. For any weights y >= 0 on the opponent's strategies, no optimal strategy has more
# entropy than log sum exp((A - v) y), by Lagrangian duality. An optimal strategy that lacks d of the greatest
# entropy is within sqrt(d / 2) of the maximiser in every probability, by Pinsker's inequality.

ERROR = Decimal("1e-6")  # the most by which a checked probability may differ from the maximiser's
# Each operation, ln and exp included, is correctly rounded to DIGITS, so their errors add up to far less.
DIGITS, ROUNDING = 50, Decimal("1e-40")
LARGEST_EXPONENT = Fraction(100)  # no bound past it is of use


def advantages(A: Payoffs, value: Fraction, y: Sequence[Fraction]) -> list[Fraction]:
    """Compute (A - value) y: how much more than the value each row earns against the weights y."""
    weights, scale = exact.over_common_denominator(y)
    at_value = value * Fraction(sum(weights), scale)
    return [Fraction(earned, scale * A.denominator) - at_value for earned in product(A.numerators, weights)]


def check_entropy(A: Payoffs, value: Fraction, strategy: Strategy, y: Sequence[Fraction]) -> None:
    """Raise CheckError unless the dual y shows that a strategy, known to be optimal, has the most entropy."""
    if len(y) != A.shape[1] or min(y) < 0:
        raise CheckError("a dual needs a weight of 0 or more for each of the opponent's strategies")
    exponents = advantages(A, value, y)
    with localcontext(Context(prec=DIGITS)):
        if max(exponents) <= LARGEST_EXPONENT:
            bound = sum((_decimal(max(x, -LARGEST_EXPONENT)).exp() for x in exponents), Decimal()).ln()
            entropy = -sum(p * p.ln() for p in map(_decimal, strategy) if p)
            if bound - entropy + ROUNDING <= 2 * ERROR**2:
                return
    raise CheckError("another optimal strategy may have more entropy")


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator
