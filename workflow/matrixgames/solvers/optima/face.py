"""Where one player's optimal strategies lie in a matrix, as far as the other's optimal strategies show it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpz_mat

from matrixgames.checks.entropy import advantages
from matrixgames.core import exact
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.payoffs import Payoffs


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
