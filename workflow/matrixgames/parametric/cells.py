"""A point inside each of the open cells into which polynomials cut a box of parameters.

This is the open part of the cylindrical algebraic decomposition (Collins, 1975). The last parameter is
projected out, which leaves polynomials that vanish wherever two boundaries cross (their resultant), one
turns (its discriminant) or one leaves the box. Over a point of each cell of those, the boundaries are
isolated roots, and a point is taken between each two. All of it is exact, so no cell is missed.
Cells in which every polynomial has the same sign count as one.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_poly, fmpz_poly

from matrixgames.core import exact
from matrixgames.core.limits import evenly
from matrixgames.core.polynomials import Inequality, Point, Polynomial, Sample, factors, to_flint
from matrixgames.core.roots import Real, between, bounds, roots

# These keep one decomposition to a few seconds.
MOST_DEGREE = 12  # of a polynomial that is projected
MOST_DEGREES = 150  # of all of them together
MOST_CROSSINGS = 50_000  # pairs of a line and a polynomial whose roots on it are sought
CROSSINGS_OF_LINES = 5_000  # the same for `_points_on_lines`, whose polynomials are many and long
MOST_COEFFICIENTS = 20_000  # that `possible_signs` computes for one polynomial

Ends = tuple[Fraction, Fraction]
Ranges = tuple[Ends, ...]
Line = tuple[Point, int]  # a point, which may lack its last coordinate, and the axis along which it moves


def visit_cells(
    ranges: Ranges,
    boundaries: Callable[[], Iterable[Polynomial]],
    visit: Callable[[Sample], bool],
    centres: Callable[[], Sequence[Point]] = tuple,
) -> bool:
    """Visit a point of each cell. A visit may add to the boundaries, so repeat until none is new.

    Return whether every cell was visited, and every visit returned True. If the cells are too many to list,
    only those on lines through the centres are visited.
    """
    visited: list[Sample] = []
    surfaces, is_complete = None, True
    while (latest := _cutting_factors(boundaries(), ranges)) != surfaces:
        surfaces, points = latest, _cell_points(latest, ranges)
        is_complete &= points is not None
        seen = {tuple(map(sample.sign, surfaces)) for sample in visited}
        for sample in map(Sample, points or _points_on_lines(surfaces, ranges, centres())):
            if not seen or tuple(map(sample.sign, surfaces)) not in seen:
                visited.append(sample)
                is_complete &= visit(sample)
    return is_complete


def cell_points(boundaries: Iterable[Polynomial], ranges: Ranges) -> list[Point] | None:
    """List a point of each cell, or return None if that is too much work."""
    return _cell_points(_cutting_factors(boundaries, ranges), ranges)


def _cell_points(surfaces: list[Inequality], ranges: Ranges) -> list[Point] | None:
    levels = [surfaces]  # the polynomials in the first parameter, in the first two, and so on
    for axis in reversed(range(1, len(ranges))):
        polynomials = [surface.polynomial for surface in levels[0]]
        degrees = [polynomial.total_degree() for polynomial in polynomials if polynomial.degrees()[axis]]
        if sum(degrees) > MOST_DEGREES or max(degrees, default=0) > MOST_DEGREE:
            return None
        levels.insert(0, _cutting_factors(_projection(polynomials, axis, ranges[axis]), ranges))
    cells = list(_cells_on_line(levels[0], ((), 0), ranges[0]))
    for axis, level in enumerate(levels[1:], 1):
        if len(cells) * len(level) > MOST_CROSSINGS:
            return None
        # Two cells of a projection may have the same signs, and yet different cells above them.
        lines = [(cell.point(), axis) for cell in cells]
        cells = [cell for line in lines for cell in _cells_on_line(level, line, ranges[axis])]
    return _widest_by_signs(cells)


def _points_on_lines(surfaces: Sequence[Inequality], ranges: Ranges, centres: Sequence[Point]) -> list[Point]:
    """List a point of each cell that is crossed by a line through a centre, parallel to an axis."""
    affordable = max(CROSSINGS_OF_LINES // (len(ranges) * len(surfaces)), 2)
    lines = [(centre, axis) for centre in evenly(centres, affordable) for axis in range(len(ranges))]
    return _widest_by_signs(
        [cell for line in lines for cell in _cells_on_line(surfaces, line, ranges[line[1]])]
    )


def _projection(polynomials: Sequence[Polynomial], axis: int, ends: Ends) -> Iterator[Polynomial]:
    """Yield polynomials without this parameter, between whose zeros its roots keep their order."""
    cutting = [polynomial for polynomial in polynomials if polynomial.degrees()[axis]]
    yield from (polynomial for polynomial in polynomials if not polynomial.degrees()[axis])
    yield from (polynomial.discriminant(axis) for polynomial in cutting if polynomial.degrees()[axis] > 1)
    for first, second in combinations(cutting, 2):
        yield first.resultant(second, axis)
    for polynomial, end in product(cutting, ends):
        yield polynomial.resultant(polynomial.context().gen(axis) * end.denominator - end.numerator, axis)


def _cutting_factors(polynomials: Iterable[Polynomial], ranges: Ranges) -> list[Inequality]:
    """List the distinct irreducible factors that may vanish inside the box."""
    distinct = dict.fromkeys(Inequality(polynomial) for polynomial in polynomials if polynomial)
    return list(dict.fromkeys(factor for whole in distinct for factor in _factors_in_box(whole, ranges)))


@lru_cache(maxsize=4096)
def _factors_in_box(whole: Inequality, ranges: Ranges) -> list[Inequality]:
    irreducible = (factor for factor, _ in factors(whole.polynomial)[1])
    return [Inequality(factor) for factor in irreducible if all(possible_signs(factor, ranges, steps=1))]


class _Cell(NamedTuple):
    """The part of a line between two roots."""

    line: Line
    start: Real
    end: Real
    signs: tuple[bool, ...]  # whether each polynomial is positive

    def point(self) -> Point:
        through, axis = self.line
        x = between(self.start, self.end, attempt=axis)  # which keeps off the diagonal, where payoffs tie
        return (*through[:axis], x, *through[axis + 1 :])

    def width(self) -> fmpq:
        return bounds(self.end)[0] - bounds(self.start)[1]


def _cells_on_line(surfaces: Sequence[Inequality], line: Line, ends: Ends) -> Iterator[_Cell]:
    """Cut a line at the roots. Away from a discriminant's zeros they are simple, so each flips one sign."""
    through, axis = line
    fixed = {k: to_flint(value) for k, value in enumerate(through) if k != axis}
    functions, vanishing = [], defaultdict[Real, list[int]](list)
    for index, surface in enumerate(surfaces):
        function = fmpq_poly()
        for exponents, coefficient in surface.function.subs(fixed).terms():
            function[int(exponents[axis])] = coefficient
        functions.append(function)
        for root in roots(function.numer(), *ends):
            vanishing[root].append(index)
    cuts = [ends[0], *sorted(vanishing), ends[1]]
    first = to_flint(between(cuts[0], cuts[1]))
    signs = [function(first) > 0 for function in functions]
    for start, end in pairwise(cuts):
        yield _Cell(line, start, end, tuple(signs))
        for index in vanishing[end]:
            signs[index] = not signs[index]


def _widest_by_signs(cells: Sequence[_Cell]) -> list[Point]:
    widest = {cell.signs: cell for cell in sorted(cells, key=_Cell.width)}
    return [cell.point() for cell in widest.values()]


def possible_signs(polynomial: Polynomial, ranges: Ranges, steps: int) -> tuple[int, int]:
    """Cut each range into equal steps. Find the boxes where a polynomial may be > 0, and where it may be < 0.

    Each set of boxes is a bit mask. The zero polynomial is in both sets everywhere. On a box, a polynomial
    lies between the least and the greatest of its coefficients in the Bernstein basis.
    """
    lengths = [int(degree) + 1 for degree in polynomial.degrees()]
    if not polynomial or math.prod(lengths) * steps ** len(ranges) > MOST_COEFFICIENTS:
        return -1, -1
    coefficients = np.zeros(lengths, dtype=object)
    for exponents, coefficient in zip(polynomial.monoms(), polynomial.coeffs()):
        coefficients[exponents] = int(coefficient)
    for ends, length in zip(ranges, lengths):  # each turn replaces the first axis by two at the end
        coefficients = np.tensordot(coefficients, _to_bernstein(ends, steps, length - 1), axes=(0, 0))
    within_box = tuple(range(1, coefficients.ndim, 2))
    positive, negative = (side.any(axis=within_box) for side in (coefficients > 0, coefficients < 0))
    return int.from_bytes(np.packbits(positive).tobytes()), int.from_bytes(np.packbits(negative).tobytes())


@lru_cache(maxsize=1024)
def _to_bernstein(ends: Ends, steps: int, degree: int) -> np.ndarray:
    """Give, by power of x and by step, its Bernstein coefficients on the step, up to positive factors.

    On the step from a/q to b/q, those of x^i are the coefficients of (a + b t)^i (q + q t)^(degree - i).
    """
    low, high = ends
    cuts, q = exact.over_common_denominator([low + (high - low) * k / steps for k in range(steps + 1)])
    table = np.zeros((degree + 1, steps, degree + 1), dtype=object)
    for i, (step, (a, b)) in product(range(degree + 1), enumerate(pairwise(cuts))):
        expansion = fmpz_poly([a, b]) ** i * fmpz_poly([q, q]) ** (degree - i)
        table[i, step] = [int(expansion[j]) for j in range(degree + 1)]
    return table
