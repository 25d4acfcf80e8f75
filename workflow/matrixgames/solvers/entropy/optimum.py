"""The search runs inside the exact affine hull of the optimal strategies, so rounding cannot leave it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpz_mat

from matrixgames import exact
from matrixgames.checks.entropy import advantages, check_entropy, own_payoffs
from matrixgames.errors import CheckError
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.payoffs import Payoffs, product
from matrixgames.solvers.entropy import interior
from matrixgames.solvers.ranges import optimal_sets

BITS = (interior.FLOAT_BITS, *(2**power for power in range(8, 17)))
SIMPLE = 1000  # the largest denominator that is tried in place of a decimal
NEGLIGIBLE = -60  # as an exponent


def greatest_entropy(game: MatrixGame, equilibrium: Profile) -> tuple[Profile, list[list[Fraction]]]:
    """With each player's dual, as `check_entropy` takes it."""
    sets = optimal_sets(game, equilibrium)
    centres = [_centre(own.strategies) for own in sets]
    (row, first), (column, second) = (
        _best(_Face(own_payoffs(game, k), own.value, centres[k], centres[1 - k], *own.known.directions()))
        for k, own in enumerate(sets)
    )
    return (row, column), [first, second]


def _centre(strategies: Sequence[Strategy]) -> Strategy:
    """A mixture of them all, in nearly equal parts, whose denominator stays small."""
    scaled = [exact.over_common_denominator(strategy) for strategy in strategies]
    largest = max(scale for _, scale in scaled)
    parts = [[weight * (largest // scale) for weight in weights] for weights, scale in scaled]
    return exact.normalised(map(sum, zip(*parts)))


@dataclass(frozen=True, eq=False)
class _Face:
    """One player's optimal strategies."""

    payoffs: Payoffs
    value: Fraction
    centre: Strategy  # in their relative interior
    opponent: Strategy  # likewise, for the other player
    used: list[int]
    directions: np.ndarray  # in reduced echelon form, times `unit`

    @cached_property
    def free(self) -> list[int]:
        """The places in `used` whose probabilities settle the others."""
        return [int(np.flatnonzero(direction)[-1]) for direction in self.directions.T]

    @cached_property
    def unit(self) -> int:
        return self.directions[self.free[0], 0] if self.free else 1

    @cached_property
    def walls(self) -> dict[int, list[int]]:
        """The replies that may come to bind, with the change in their payoff along each direction."""
        loose = [reply for reply, p in enumerate(self.opponent) if not p]
        if not (loose and self.free):
            return {}
        table = fmpz_mat(self.payoffs.numerators[np.ix_(self.used, loose)].T.tolist())
        slopes = (table * fmpz_mat(self.directions.tolist())).tolist()
        return {reply: list(map(int, row)) for reply, row in zip(loose, slopes) if any(row)}

    @cached_property
    def wall_scales(self) -> list[Fraction]:
        """What a wall's payoff is multiplied by, so that its steepest slope is 1."""
        return [
            Fraction(abs(self.unit) * self.payoffs.denominator, max(map(abs, row)))
            for row in self.walls.values()
        ]

    def maximum(self, bits: int) -> interior.Maximum:
        margins = advantages(self.payoffs.T, self.value, self.centre)
        start = [self.centre[row] for row in self.used]
        start += [margins[reply] * scale for reply, scale in zip(self.walls, self.wall_scales)]
        slopes = np.array([*self.directions.tolist(), *self.walls.values()], dtype=object)
        sign = 1 if self.unit > 0 else -1
        scales = [self.unit] * len(self.used) + [sign * max(map(abs, row)) for row in self.walls.values()]
        return interior.maximise(
            np.array(start), slopes, np.array(scales, dtype=object), len(self.used), bits
        )

    def strategy(self, probabilities: Sequence[Fraction]) -> Strategy:
        """The one that has these free probabilities."""
        shifts = [p - self.centre[self.used[place]] for place, p in zip(self.free, probabilities)]
        weights, scale = exact.over_common_denominator(shifts)
        changes = dict(zip(self.used, product(self.directions, weights)))
        return tuple(
            p + Fraction(changes.get(row, 0), scale * self.unit) for row, p in enumerate(self.centre)
        )

    def dual(self, found: interior.Maximum) -> list[Fraction]:
        prices = [exact.ZERO] * len(self.opponent)
        for reply, scale, price in zip(self.walls, self.wall_scales, found.prices[len(self.used) :]):
            prices[reply] = price * _power_of_two_fraction(scale)
        gains = advantages(self.payoffs, self.value, prices)
        wanted = [
            log - price - gains[row] for row, log, price in zip(self.used, found.logarithms, found.prices)
        ]
        for reply, price in self._equation_prices(wanted).items():
            prices[reply] = price
        # The other's optimal strategy changes nothing on the face, but mends the signs and the rows off it.
        gains, losses = (advantages(self.payoffs, self.value, own) for own in (prices, self.opponent))
        needs = [-price / p for price, p in zip(prices, self.opponent) if p]
        needs += [(NEGLIGIBLE - gain) / loss for gain, loss in zip(gains, losses) if loss]
        times = math.ceil(max(0, *needs))
        return [price + times * p for price, p in zip(prices, self.opponent)]

    def _equation_prices(self, wanted: list[Fraction]) -> dict[int, Fraction]:
        """Prices of any sign on the replies that always bind, to give the rows `wanted` plus a constant."""
        tight = [reply for reply, p in enumerate(self.opponent) if p]
        table = self.payoffs.numerators[np.ix_(self.used, tight)].tolist()
        grid, free = 2**80, set(self.free)
        rows = [[1, *row, round(wanted[k] * grid)] for k, row in enumerate(table) if k not in free]
        echelon, scale, rank = fmpz_mat(rows).rref()
        leads = (
            (next(k for k, entry in enumerate(row) if entry), row[-1]) for row in echelon.tolist()[:rank]
        )
        unit = Fraction(self.payoffs.denominator, int(scale) * grid)
        return {tight[lead - 1]: int(amount) * unit for lead, amount in leads if lead}


def _power_of_two_fraction(value: Fraction) -> Fraction:
    """Nearly the same number, with a denominator that it shares with others."""
    unit = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 80)
    return round(value / unit) * unit


def _best(face: _Face) -> tuple[Strategy, list[Fraction]]:
    for bits in BITS:
        try:
            found = face.maximum(bits)
        except (ArithmeticError, ValueError):
            continue
        prices = face.dual(found)
        free = [face.centre[face.used[place]] + shift for place, shift in zip(face.free, found.shift)]
        grid = 10 ** (bits // 3)
        for rounded in (
            [p.limit_denominator(SIMPLE) for p in free],
            [Fraction(round(p * grid), grid) for p in free],
        ):
            strategy = face.strategy(rounded)
            if min(*strategy, *advantages(face.payoffs.T, face.value, strategy)) >= 0:
                with suppress(CheckError):
                    check_entropy(face.payoffs, face.value, strategy, prices)
                    return strategy, prices
    raise CheckError(f"the greatest entropy was not found in {BITS[-1]:,} bits")
