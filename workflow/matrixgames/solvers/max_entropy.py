"""The optimal strategies of greatest entropy.

The search runs inside the exact affine hull of the optimal strategies, so rounding cannot leave it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpz_mat

from matrixgames.checks.entropy import advantages, check_entropy
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.core.linear_algebra import leading_column
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import product
from matrixgames.runtime import progress
from matrixgames.solvers.ranges import Face, centre, optimal_sets

# A primal-dual interior-point method for entropy, in floats or in as many bits as it takes.

FLOAT_BITS = 53
MISSING = 2e-13  # the entropy that the barrier may cost
STEPS_PER_BIT = 3


@dataclass(frozen=True)
class Maximum:
    shift: list[Fraction]
    prices: list[Fraction]  # of keeping each entry positive
    logarithms: list[Fraction]  # of the probabilities


def maximise(start: np.ndarray, slopes: np.ndarray, scales: np.ndarray, count: int, bits: int) -> Maximum:
    """Maximise the entropy of the first `count` entries of start + (slopes / scales) shift.

    All entries stay positive. The arrays are exact. Raises an ArithmeticError or a ValueError if the bits do
    not suffice.
    """
    with ctx.workprec(bits), np.errstate(all="raise", under="ignore"):
        s, G = _rounded(start, bits), _rounded(slopes, bits, scales[:, None])
        barrier, last = 1 / len(s), MISSING / len(s)
        z, shift = barrier / s, _rounded(np.zeros(G.shape[1], dtype=object), bits)
        for _ in range(STEPS_PER_BIT * bits):
            progress.report(f"maximising entropy in {bits} bits; the barrier is {barrier:.0e}")
            curvature, pull = z / s, barrier / s
            curvature[:count] += 1 / s[:count]
            pull[:count] -= np.log(s[:count])
            step = _least_squares(G, curvature, pull / curvature)
            ds = G @ step
            dz = (barrier - z * ds) / s - z
            length = 0.99 / max(0.99, *map(float, -ds / s), *map(float, -dz / z))
            shift, s, z = (
                _centred(old + length * change) for old, change in ((shift, step), (s, ds), (z, dz))
            )
            has_converged = length == 1 and float(ds @ (curvature * ds)) < last / 100
            if barrier == last and has_converged:
                break
            barrier = max(last, barrier * (0.1 if length > 0.9 else 1))
        return Maximum(_exact(shift), _exact(z), _exact(np.log(s[:count])))


def _least_squares(G: np.ndarray, weights: np.ndarray, target: np.ndarray) -> np.ndarray:
    roots = np.sqrt(weights)
    weighted = G * roots[:, None]
    if G.dtype == float or not G.size:
        return np.linalg.lstsq(weighted.astype(float), (roots * target).astype(float), rcond=0)[0]
    matrix, right = arb_mat(weighted.tolist()), arb_mat(len(G), 1, (roots * target).tolist())
    step = (matrix.transpose() * matrix).solve(matrix.transpose() * right, algorithm="approx")
    return _centred(np.array(step.entries()))


def _rounded(numbers: np.ndarray, bits: int, divisors: np.ndarray | int = 1) -> np.ndarray:
    if bits == FLOAT_BITS:
        return (numbers / divisors).astype(float)
    ball = np.frompyfunc(lambda x, divisor: arb(fmpq(x.numerator, x.denominator * divisor)), 2, 1)
    return _centred(ball(numbers, divisors))


def _centred(numbers: np.ndarray) -> np.ndarray:
    """Drop arb's error bounds, which would only grow."""
    return numbers if numbers.dtype == float else np.frompyfunc(arb.mid, 1, 1)(numbers)


def _exact(numbers: np.ndarray) -> list[Fraction]:
    if numbers.dtype == float:
        return list(map(exact.number, numbers.tolist()))
    parts = (number.mid().man_exp() for number in numbers)
    return [int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in parts]


BITS = (FLOAT_BITS, *(2**power for power in range(8, 17)))
SIMPLE = 1000  # the largest denominator that is tried in place of a decimal
NEGLIGIBLE = -60  # an exponent whose power counts for nothing in the dual's bound
DUAL_BITS = 80  # the precision to which prices are rounded


def greatest_entropy(game: MatrixGame, equilibrium: Profile) -> tuple[Profile, list[list[Fraction]]]:
    """From any equilibrium, find these strategies and each player's dual, as `check_entropy` takes it."""
    faces = (_Coordinates(own.face(), centre(own.strategies)) for own in optimal_sets(game, equilibrium))
    (row, first), (column, second) = map(_best, faces)
    return (row, column), [first, second]


def _best(coordinates: "_Coordinates") -> tuple[Strategy, list[Fraction]]:
    """Search in ever more bits, until a rounded strategy and its dual pass the check."""
    payoffs, value = coordinates.face.payoffs, coordinates.face.value
    for bits in BITS:
        try:
            found = coordinates.maximum(bits)
        except (ArithmeticError, ValueError):
            continue
        prices = coordinates.dual(found)
        for strategy in coordinates.roundings(found, digits=bits // 3):
            is_optimal = min(*strategy, *advantages(payoffs.T, value, strategy)) >= 0
            if is_optimal:
                with suppress(CheckError):
                    check_entropy(payoffs, value, strategy, prices)
                    return strategy, prices
    raise CheckError(f"the greatest entropy was not found in {BITS[-1]:,} bits")


@dataclass(frozen=True, eq=False)
class _Coordinates:
    """Coordinates on a face: how far each free probability is from that of a strategy in its interior."""

    face: Face
    origin: Strategy

    @cached_property
    def free(self) -> list[int]:
        """The rows whose probabilities settle the others."""
        return [self.face.used[np.flatnonzero(direction)[-1]] for direction in self.face.directions.T]

    @cached_property
    def unit(self) -> int:
        """What each direction adds to its own free probability."""
        return self.face.directions[self.face.used.index(self.free[0]), 0] if self.free else 1

    @cached_property
    def steepest(self) -> list[int]:
        """The size of each wall's steepest slope, with the sign of `unit`."""
        return [max(map(abs, slopes)) * (1 if self.unit > 0 else -1) for slopes in self.face.walls.values()]

    @cached_property
    def wall_scales(self) -> dict[int, Fraction]:
        """What a wall's payoff is multiplied by, so that its steepest slope is 1."""
        unit = self.unit * self.face.payoffs.denominator
        return {reply: Fraction(unit, slope) for reply, slope in zip(self.face.walls, self.steepest)}

    def maximum(self, bits: int) -> Maximum:
        face = self.face
        margins = advantages(face.payoffs.T, face.value, self.origin)
        start = [self.origin[row] for row in face.used]
        start += [margins[reply] * scale for reply, scale in self.wall_scales.items()]
        slopes = np.array([*face.directions.tolist(), *face.walls.values()], dtype=object)
        scales = np.array([self.unit] * len(face.used) + self.steepest, dtype=object)
        return maximise(np.array(start), slopes, scales, len(face.used), bits)

    def roundings(self, found: Maximum, digits: int) -> Iterator[Strategy]:
        """Yield exact strategies near the maximum: one in simple fractions, then one in decimals."""
        free = [self.origin[row] + shift for row, shift in zip(self.free, found.shift)]
        yield self._strategy([p.limit_denominator(SIMPLE) for p in free])
        yield self._strategy([round(p, digits) for p in free])

    def _strategy(self, free: Sequence[Fraction]) -> Strategy:
        shifts, scale = exact.over_common_denominator(
            [p - self.origin[row] for row, p in zip(self.free, free)]
        )
        changes = dict(zip(self.face.used, product(self.face.directions, shifts)))
        return tuple(
            p + Fraction(changes.get(row, 0), scale * self.unit) for row, p in enumerate(self.origin)
        )

    def dual(self, found: Maximum) -> list[Fraction]:
        """The prices on all replies that bound the entropy, from the multipliers at the maximum."""
        face = self.face
        prices = [exact.ZERO] * len(face.opponent)
        for (reply, scale), price in zip(self.wall_scales.items(), found.prices[len(face.used) :]):
            prices[reply] = _dyadic(price * scale)
        gains = advantages(face.payoffs, face.value, prices)
        wanted = {row: log - z - gains[row] for row, log, z in zip(face.used, found.logarithms, found.prices)}
        for reply, price in self._tight_prices(wanted).items():
            prices[reply] = price
        weights, denominator = face.extended(prices, NEGLIGIBLE)
        return [Fraction(weight, denominator) for weight in weights]

    def _tight_prices(self, wanted: dict[int, Fraction]) -> dict[int, Fraction]:
        """Find prices of any sign that give the rows the advantages that are wanted, but for a constant."""
        payoffs, tight, grid = self.face.payoffs, self.face.tight, 2**DUAL_BITS
        settled = sorted(wanted.keys() - set(self.free))
        equations = [
            [1, *payoffs.numerators[row, tight].tolist(), round(wanted[row] * grid)] for row in settled
        ]
        echelon, scale, rank = fmpz_mat(equations).rref()
        leads = ((leading_column(row), row[-1]) for row in echelon.tolist()[:rank])
        unit = Fraction(payoffs.denominator, int(scale) * grid)
        return {tight[lead - 1]: int(amount) * unit for lead, amount in leads if lead}


def _dyadic(value: Fraction) -> Fraction:
    """Round a number to one over a power of two, so that many have a small common denominator."""
    unit = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - DUAL_BITS)
    return round(value / unit) * unit
