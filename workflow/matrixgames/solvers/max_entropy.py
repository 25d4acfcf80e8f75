"""The optimal strategies of greatest entropy in a constant-sum matrix game.

The optimal strategies form a polytope, whose affine hull `ranges` finds exactly. Entropy is maximised in
coordinates on that hull, so rounding cannot leave it. The method is a primal-dual interior point method, in
floats or, if the result fails the check, in ever more bits. Its multipliers give the dual that
`checks.optimal_set` needs.

Reference: Balduzzi, Tuyls, Perolat and Graepel (2018), "Re-evaluating Evaluation", which rates agents against
this equilibrium.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpz_mat

from matrixgames.checks.optimal_set import advantages, check_entropy
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.core.linear_algebra import leading_column
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import product
from matrixgames.runtime import progress
from matrixgames.solvers.ranges import Face, centre, optimal_sets

FLOAT_BITS = 53
BITS = (FLOAT_BITS, *(2**power for power in range(8, 17)))
STEPS_PER_BIT = 3
ENTROPY_GAP = 2e-13  # the entropy that the barrier may cost
SIMPLE_DENOMINATOR = 1000  # the largest that is tried in place of a decimal
NEGLIGIBLE = -60  # an exponent whose power counts for nothing in the dual's bound
DUAL_BITS = 80  # the precision to which the dual is rounded


def greatest_entropy(game: MatrixGame, equilibrium: Profile) -> tuple[Profile, list[list[Fraction]]]:
    """From any equilibrium, find these strategies and each player's dual, as `check_entropy` takes it."""
    hulls = (_Hull(optimal.face(), centre(optimal.strategies)) for optimal in optimal_sets(game, equilibrium))
    (row, row_dual), (column, column_dual) = map(_checked_maximum, hulls)
    return (row, column), [row_dual, column_dual]


def _checked_maximum(hull: "_Hull") -> tuple[Strategy, list[Fraction]]:
    """Search in ever more bits, until a rounded strategy and its dual pass the check."""
    A, value = hull.face.A, hull.face.value
    for bits in BITS:
        try:
            maximum = hull.maximum(bits)
        except (ArithmeticError, ValueError):
            continue
        dual = hull.dual(maximum)
        for strategy in hull.roundings(maximum, digits=bits // 3):
            is_optimal = min(*strategy, *advantages(A.T, value, strategy)) >= 0
            if is_optimal:
                with suppress(CheckError):
                    check_entropy(A, value, strategy, dual)
                    return strategy, dual
    raise CheckError(f"the greatest entropy was not found in {BITS[-1]:,} bits")


@dataclass(frozen=True)
class _Maximum:
    """Where the interior point method ended, in exact numbers."""

    coordinates: list[Fraction]
    multipliers: list[Fraction]  # of keeping each probability, and then each margin, positive
    logarithms: list[Fraction]  # of the probabilities


@dataclass(frozen=True, eq=False)
class _Hull:
    """Coordinates on a face: how far each free probability is from that of an interior optimal strategy.

    A strategy on the face is optimal if no probability is negative, and no margin. A margin is what it earns
    above the value against one of the columns in `face.slopes`.
    """

    face: Face
    origin: Strategy

    @cached_property
    def free(self) -> list[int]:
        """The rows whose probabilities settle the others. Each is the last that its direction changes."""
        return [self.face.rows[np.flatnonzero(direction)[-1]] for direction in self.face.directions.T]

    @cached_property
    def unit(self) -> int:
        """What each direction adds to its own free probability."""
        return self.face.directions[self.face.rows.index(self.free[0]), 0] if self.free else 1

    @cached_property
    def steepest(self) -> list[int]:
        """The size of each margin's steepest slope, with the sign of `unit`."""
        return [max(map(abs, slopes)) * (1 if self.unit > 0 else -1) for slopes in self.face.slopes.values()]

    @cached_property
    def margin_scales(self) -> dict[int, Fraction]:
        """What each column's margin is multiplied by, so that its steepest slope is 1."""
        unit = self.unit * self.face.A.denominator
        return {j: Fraction(unit, slope) for j, slope in zip(self.face.slopes, self.steepest)}

    def maximum(self, bits: int) -> _Maximum:
        """Maximise the entropy in numbers of so many bits."""
        face = self.face
        margins = advantages(face.A.T, face.value, self.origin)
        start = [self.origin[i] for i in face.rows]
        start += [margins[j] * scale for j, scale in self.margin_scales.items()]
        slopes = np.array([*face.directions.tolist(), *face.slopes.values()], dtype=object)
        divisors = np.array([self.unit] * len(face.rows) + self.steepest, dtype=object)
        with ctx.workprec(bits), np.errstate(all="raise", under="ignore"):
            G = _rounded(slopes, bits, divisors[:, None])
            return _interior_point(_rounded(np.array(start), bits), G, len(face.rows), bits)

    def roundings(self, maximum: _Maximum, digits: int) -> Iterator[Strategy]:
        """Yield exact strategies near the maximum: one in simple fractions, then one in decimals."""
        free = [self.origin[i] + change for i, change in zip(self.free, maximum.coordinates)]
        yield self._strategy([p.limit_denominator(SIMPLE_DENOMINATOR) for p in free])
        yield self._strategy([round(p, digits) for p in free])

    def dual(self, maximum: _Maximum) -> list[Fraction]:
        """The weights y on the opponent's strategies that bound the entropy.

        On the columns that have a margin they are the multipliers. On the tight columns they are chosen so
        that (A - value) y is the logarithm of each probability, less its multiplier, up to a constant.
        """
        face = self.face
        y = [exact.ZERO] * len(face.opponent)
        for (j, scale), multiplier in zip(self.margin_scales.items(), maximum.multipliers[len(face.rows) :]):
            y[j] = _dyadic(multiplier * scale)
        so_far = advantages(face.A, face.value, y)
        lacking = {
            i: log - z - so_far[i] for i, log, z in zip(face.rows, maximum.logarithms, maximum.multipliers)
        }
        for j, weight in self._weights_on_tight_columns(lacking).items():
            y[j] = weight
        numerators, denominator = face.extended(y, NEGLIGIBLE)
        return [Fraction(numerator, denominator) for numerator in numerators]

    def _strategy(self, free: Sequence[Fraction]) -> Strategy:
        """The strategy on the face that has these free probabilities."""
        differences = [p - self.origin[i] for i, p in zip(self.free, free)]
        coordinates, scale = exact.over_common_denominator(differences)
        changes = dict(zip(self.face.rows, product(self.face.directions, coordinates)))
        return tuple(p + Fraction(changes.get(i, 0), scale * self.unit) for i, p in enumerate(self.origin))

    def _weights_on_tight_columns(self, targets: dict[int, Fraction]) -> dict[int, Fraction]:
        """Solve constant + (A y)[i] = targets[i] for the rows that are not free. y may have any sign."""
        A, tight, grid = self.face.A, self.face.tight, 2**DUAL_BITS
        rows = sorted(targets.keys() - set(self.free))
        equations = [[1, *A.numerators[i, tight].tolist(), round(targets[i] * grid)] for i in rows]
        echelon, scale, rank = fmpz_mat(equations).rref()
        solved = ((leading_column(row), row[-1]) for row in echelon.tolist()[:rank])
        unit = Fraction(A.denominator, int(scale) * grid)
        return {tight[unknown - 1]: int(amount) * unit for unknown, amount in solved if unknown}


def _dyadic(value: Fraction) -> Fraction:
    """Round a number to DUAL_BITS significant bits, so that many have a small common denominator."""
    unit = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - DUAL_BITS)
    return round(value / unit) * unit


def _interior_point(s: np.ndarray, G: np.ndarray, count: int, bits: int) -> _Maximum:
    """Maximise the entropy of the first `count` entries of s + G u over u, with all entries kept positive.

    Each step is Newton's for the entropy plus mu * sum(log s), with multipliers z that tend to mu / s. It is
    a weighted least-squares problem. The barrier mu falls tenfold after each step of nearly full length.
    Raises an ArithmeticError or a ValueError if the bits do not suffice.
    """
    mu, final_mu = 1 / len(s), ENTROPY_GAP / len(s)
    z, u = mu / s, _rounded(np.zeros(G.shape[1], dtype=object), bits)
    for _ in range(STEPS_PER_BIT * bits):
        progress.report(f"maximising entropy in {bits} bits; the barrier is {mu:.0e}")
        curvature, gradient = z / s, mu / s
        curvature[:count] += 1 / s[:count]
        gradient[:count] -= np.log(s[:count])
        du = _least_squares(G, curvature, gradient / curvature)
        ds = G @ du
        dz = (mu - z * ds) / s - z
        length = 0.99 / max(0.99, *map(float, -ds / s), *map(float, -dz / z))  # keeps s and z positive
        u, s, z = (_midpoints(old + length * change) for old, change in ((u, du), (s, ds), (z, dz)))
        has_converged = length == 1 and float(ds @ (curvature * ds)) < final_mu / 100
        if mu == final_mu and has_converged:
            break
        mu = max(final_mu, mu * (0.1 if length > 0.9 else 1))
    return _Maximum(_exact(u), _exact(z), _exact(np.log(s[:count])))


def _least_squares(G: np.ndarray, weights: np.ndarray, target: np.ndarray) -> np.ndarray:
    roots = np.sqrt(weights)
    weighted = G * roots[:, None]
    if G.dtype == float or not G.size:
        return np.linalg.lstsq(weighted.astype(float), (roots * target).astype(float), rcond=0)[0]
    matrix, right = arb_mat(weighted.tolist()), arb_mat(len(G), 1, (roots * target).tolist())
    solution = (matrix.transpose() * matrix).solve(matrix.transpose() * right, algorithm="approx")
    return _midpoints(np.array(solution.entries()))


def _rounded(numbers: np.ndarray, bits: int, divisors: np.ndarray | int = 1) -> np.ndarray:
    """Round exact quotients to floats, or to FLINT's real numbers of the working precision."""
    if bits == FLOAT_BITS:
        return (numbers / divisors).astype(float)
    to_arb = np.frompyfunc(lambda x, divisor: arb(fmpq(x.numerator, x.denominator * divisor)), 2, 1)
    return _midpoints(to_arb(numbers, divisors))


def _midpoints(numbers: np.ndarray) -> np.ndarray:
    """Drop the error bounds of FLINT's real numbers, which would only grow."""
    return numbers if numbers.dtype == float else np.frompyfunc(arb.mid, 1, 1)(numbers)


def _exact(numbers: np.ndarray) -> list[Fraction]:
    if numbers.dtype == float:
        return list(map(exact.number, numbers.tolist()))
    parts = (number.mid().man_exp() for number in numbers)
    return [int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in parts]
