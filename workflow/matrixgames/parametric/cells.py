"""A point inside each of the cells into which polynomials cut a box.

This is the open part of Collins's cylindrical decomposition. The last parameter is projected out, leaving
polynomials that vanish wherever two boundaries cross, or one turns or leaves the box. Over a point of each
cell of those, the boundaries are isolated roots, and a point is taken between each two.

Cells in which all of the polynomials have the same signs count as one. The points serve a search and no
proof, so the root of a polynomial that is not linear is taken to 15 digits.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from flint import fmpq, fmpq_mpoly, fmpq_poly

from matrixgames.core.exact import from_flint
from matrixgames.core.limits import evenly
from matrixgames.core.polynomials import Point, Polynomial, over_fractions, rational_factors, to_flint
from matrixgames.core.roots import between

# These keep one decomposition to a few seconds.
MOST_DEGREE = 12  # of a polynomial that is projected
MOST_DEGREES = 150  # of all of them together
MOST_CROSSINGS = 50_000  # pairs of a line and a polynomial whose roots on it are sought
CROSSINGS_OF_LINES = 5_000  # the same for `line_points`, whose polynomials are many and long

Ends = tuple[Fraction, Fraction]
Line = tuple[Point, int]  # a point, which may lack its last coordinate, and the axis along which it moves


def cell_points(boundaries: Iterable[Polynomial], ranges: Sequence[Ends]) -> list[Point] | None:
    """List a point of each open cell, or return None if that is too much work."""
    levels = [list(map(over_fractions, boundaries))]
    for axis in reversed(range(1, len(ranges))):
        degrees = [one.total_degree() for one in levels[0] if one.degrees()[axis]]
        if sum(degrees) > MOST_DEGREES or max(degrees, default=0) > MOST_DEGREE:
            return None
        levels.insert(0, _projected(levels[0], axis, ranges[axis]))
    points: list[Point] = [()]
    for axis, polynomials in enumerate(levels):
        if len(points) * len(polynomials) > MOST_CROSSINGS:
            return None
        # Two cells of a projection may have the same signs, and yet different cells above them.
        is_last = axis == len(ranges) - 1
        points = _on_lines(polynomials, [(point, axis) for point in points], ranges, by_signs=is_last)
    return points


def line_points(
    boundaries: Sequence[Polynomial], ranges: Sequence[Ends], centres: Sequence[Point]
) -> list[Point]:
    """List a point of each cell that is crossed by a line through a centre, parallel to an axis."""
    affordable = max(CROSSINGS_OF_LINES // (len(ranges) * len(boundaries)), 2)
    lines = [(centre, axis) for centre in evenly(centres, affordable) for axis in range(len(ranges))]
    return _on_lines(list(map(over_fractions, boundaries)), lines, ranges, by_signs=True)


def _projected(polynomials: Sequence[fmpq_mpoly], axis: int, ends: Ends) -> list[fmpq_mpoly]:
    """Give irreducible polynomials without this parameter, between whose zeros its roots keep their order."""
    cutting = [one for one in polynomials if one.degrees()[axis]]
    found = [one for one in polynomials if not one.degrees()[axis]]
    found += (one.subs({axis: to_flint(end)}) for one in cutting for end in ends)
    found += (one.discriminant(axis) for one in cutting if one.degrees()[axis] > 1)
    found += (first.resultant(second, axis) for first, second in combinations(cutting, 2))
    factors = (factor for one in found if one for factor, _ in rational_factors(one)[1])
    return list({str(factor): factor for factor in factors}.values())


def _on_lines(
    polynomials: Sequence[fmpq_mpoly], lines: Sequence[Line], ranges: Sequence[Ends], by_signs: bool
) -> list[Point]:
    """Take a point of each stretch between roots or, if `by_signs`, of the widest that has the same signs."""
    stretches = [
        (signs, start, end, through, axis)
        for through, axis in lines
        for signs, start, end in _stretches(_on_line(polynomials, through, axis), ranges[axis])
    ]
    if by_signs:
        stretches.sort(key=lambda stretch: stretch[2] - stretch[1])
        stretches = list({stretch[0]: stretch for stretch in stretches}.values())
    return [
        (*through[:axis], between(from_flint(start), from_flint(end)), *through[axis + 1 :])
        for _, start, end, through, axis in stretches
    ]


def _on_line(polynomials: Sequence[fmpq_mpoly], through: Point, axis: int) -> Iterator[fmpq_poly]:
    fixed = {k: to_flint(value) for k, value in enumerate(through) if k != axis}
    for polynomial in polynomials:
        function = fmpq_poly()
        for powers, coefficient in polynomial.subs(fixed).terms():
            function[int(powers[axis])] = coefficient
        yield function


def _stretches(functions: Iterable[fmpq_poly], ends: Ends) -> Iterator[tuple[int, fmpq, fmpq]]:
    """Yield the functions' signs between each two of their roots, as a bit mask, and those roots."""
    low, high = map(to_flint, ends)
    signs, flips = 0, defaultdict[fmpq, int](int)
    for k, function in enumerate(functions):
        signs ^= (function.leading_coefficient() > 0) << k  # as they are beyond the last root
        for root, multiplicity in _real_roots(function):
            if root >= high:
                signs ^= multiplicity % 2 << k
            elif root > low:
                flips[root] ^= multiplicity % 2 << k
    for end, start in pairwise([high, *sorted(flips, reverse=True), low]):
        yield signs, start, end
        signs ^= flips[start]


def _real_roots(function: fmpq_poly) -> list[tuple[fmpq, int]]:
    if function.degree() < 2:
        return [(-function[0] / function[1], 1)] if function.degree() == 1 else []
    roots = function.numer().complex_roots()
    return [(root.real.mid().fmpq(), multiplicity) for root, multiplicity in roots if root.imag == 0]
