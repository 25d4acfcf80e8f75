"""The least and greatest probability of each action over all optimal strategies of a constant-sum game.

Optimal strategies attain the ends. Each end is shown to be one by a dual, unless it is 0 or 1 or follows from
the other player's optimal strategies alone. In a matrix, the evidence is about the game without its copies.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from matrixgames.checks.nash import certify_equilibrium, checked_weights
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile, Strategy, in_order
from matrixgames.games.forms import ExplicitGame, gains_against, in_sequences, inferior
from matrixgames.games.matrices.matrix import Classes, MatrixGame, own_payoffs, without_copies
from matrixgames.games.trees.sequence_form import DecisionPoint

Span = tuple[Fraction, Fraction]  # the least and the greatest probability
EndDual = tuple[int, int, Fraction, Strategy]  # an end's sequence and sign, and its dual's price and reply


class End(NamedTuple):
    """One end of the range of an action's probability."""

    decision: DecisionPoint
    sequence: int
    sign: int  # 1 for the greatest probability, -1 for the least


class Dual(NamedTuple):
    """Each step past the end costs the player at least 1 / `price` of payoff against `reply`."""

    price: Fraction
    reply: Strategy


@dataclass
class OptimalPlay:
    """What some optimal strategies of both players show of all the optimal strategies of one."""

    game: ExplicitGame
    player: int
    spans: dict[int, Span] = field(default_factory=dict)  # by sequence, where a known strategy has the choice
    excluded: set[int] = field(default_factory=set)  # sequences that no optimal strategy plays
    answered: set[int] = field(default_factory=set)  # the other's actions that a known optimal strategy plays

    def add_own(self, strategy: Strategy) -> None:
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

    def add_other(self, reply: Strategy) -> None:
        """Learn from an optimal strategy of the other player, to which all optimal ones are best replies."""
        self.excluded |= inferior(in_sequences(self.game), self.player, reply)
        self.answered |= {action for action, p in enumerate(reply) if p}

    def directions(self) -> tuple[list[int], np.ndarray]:
        """Return a matrix's strategies that are not excluded, and a basis (columns) of the shifts among them.

        No shift may change the payoff against a strategy that the other player's optimal play uses.
        """
        from flint import fmpz_mat

        assert isinstance(self.game, MatrixGame)
        payoffs = own_payoffs(self.game, self.player).numerators
        used = [row for row in range(len(payoffs)) if row + 1 not in self.excluded]
        equations = [*payoffs[np.ix_(used, sorted(self.answered))].T.tolist(), [1] * len(used)]
        basis, count = fmpz_mat(equations).nullspace()
        return used, np.array([list(map(int, row[:count])) for row in basis.tolist()], dtype=object)

    def open_ends(self) -> Iterator[End]:
        """Yield the ends that need a dual. The caller may widen spans meanwhile."""
        settled = set(self.excluded)
        if isinstance(self.game, MatrixGame):
            settled |= {row + 1 for row, shifts in zip(*self.directions()) if not any(shifts)}
        for decision in in_sequences(self.game).decision_points[self.player]:
            for sign in (1, -1):
                ends = (
                    End(decision, sequence, sign)
                    for sequence in decision.sequences
                    if sequence not in settled
                )
                yield from (end for end in ends if end.sequence in self.spans and not self.is_extreme(end))

    def attained(self, end: End) -> Fraction:
        return self.spans[end.sequence][end.sign > 0]

    def is_extreme(self, end: End) -> bool:
        return self.attained(end) == (1 if end.sign > 0 else 0)

    def bounds(self, end: End, dual: Dual, value: Fraction) -> bool:
        """Whether no strategy gets further past the end than the price times what it loses of the value."""
        (top, bottom), form = self.attained(end).as_integer_ratio(), in_sequences(self.game)
        gains, scale = gains_against(form, self.player, dual.reply)
        weight, unit = dual.price.numerator * bottom, end.sign * scale * dual.price.denominator
        totals = [weight * gain for gain in gains]
        totals[end.sequence] += unit * bottom
        totals[end.decision.parent] -= unit * top
        return weight >= 0 and form.rolled_back(self.player, totals)[0] <= weight * scale * value


def check_ranges(
    game: ExplicitGame,
    profile: Profile,
    strategies: Sequence[Sequence[Strategy]],
    duals: Sequence[Sequence[EndDual]],
) -> list[dict[int, Span]]:
    """Return each player's spans by sequence, or raise CheckError if one might be wider."""
    if not isinstance(game, MatrixGame):
        return _checked_spans(game, profile, strategies, duals)
    certify_equilibrium(game, profile)
    distinct = without_copies(game)
    spans = _checked_spans(distinct.game, distinct.merged(profile), strategies, duals)
    return list(map(_of_copies, spans, distinct.classes))


def _of_copies(spans: dict[int, Span], classes: Classes) -> dict[int, Span]:
    """Give each copy of a strategy its span. Copies may share their weight in any way, so each may get 0."""
    return {
        row + 1: spans[sequence] if len(copies) == 1 else (exact.ZERO, spans[sequence][1])
        for sequence, copies in enumerate(classes, 1)
        for row in copies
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
            known[player].add_own(strategy)
            known[1 - player].add_other(strategy)
    for player, play in enumerate(known):
        _check_ends(play, duals[player], values[player])
    return [play.spans for play in known]


def _check_ends(play: OptimalPlay, duals: Sequence[EndDual], value: Fraction) -> None:
    game, player = play.game, play.player
    given = {(sequence, sign): Dual(price, tuple(reply)) for sequence, sign, price, reply in duals}
    for end in play.open_ends():
        if dual := given.get((end.sequence, end.sign)):
            checked_weights(game, 1 - player, dual.reply)
        if not (dual and play.bounds(end, dual, value)):
            actions = game.infosets[player][end.decision.infoset].actions
            action = actions[end.decision.sequences.index(end.sequence)]
            raise CheckError(f"the range of {action} of {game.players[player]} may be wider")
