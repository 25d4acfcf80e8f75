"""The vertices of a small polyhedron, by the double description method of Motzkin and others (1953).

It works in integers, and ties cost it nothing, where a search by pivots meets a degenerate vertex many times.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from operator import and_, mul

from matrixgames.core import exact

Point = tuple[Fraction, ...]
Constraint = tuple[Sequence[Fraction | int], Fraction | int]  # the coefficients, and the right-hand side
Rays = dict[int, list[int]]  # a cone's edges, each under a bit mask of the constraints that it makes tight


def vertices(size: int, equal: Sequence[Constraint] = (), at_most: Sequence[Constraint] = ()) -> list[Point]:
    """List the vertices of the points with `size` coordinates, none negative, that meet the constraints."""
    # A last coordinate, by which the others are divided, makes the polyhedron a cone.
    rays = _orthant(size + 1)
    for index, (coefficients, bound) in enumerate([*equal, *at_most]):
        normal, _ = exact.over_common_denominator([*map(Fraction, coefficients), -Fraction(bound)])
        rays = _cut(rays, normal, 1 << (size + 1 + index), is_equation=index < len(equal))
    points = (tuple(Fraction(x, scale) for x in ray) for *ray, scale in rays.values() if scale)
    return sorted(points, reverse=True)


def _orthant(size: int) -> Rays:
    return {
        sum(1 << j for j in range(size) if j != k): [int(j == k) for j in range(size)] for k in range(size)
    }


def _cut(rays: Rays, normal: list[int], label: int, is_equation: bool) -> Rays:
    """Intersect a cone with the half-space, or the plane, in which the product with `normal` is at most 0."""
    excess = {tight: sum(map(mul, normal, ray)) for tight, ray in rays.items()}
    inside = [tight for tight in rays if excess[tight] < 0]
    outside = [tight for tight in rays if excess[tight] > 0]
    kept = {tight | label: ray for tight, ray in rays.items() if not excess[tight]}
    pairs = ((a, b) for a in inside for b in outside if (a & b).bit_count() >= len(normal) - 2)
    for a, b in _adjacent(rays, pairs):
        crossing = [excess[b] * x - excess[a] * y for x, y in zip(rays[a], rays[b])]
        divisor = math.gcd(*crossing)
        kept[a & b | label] = [x // divisor for x in crossing]
    return kept if is_equation else kept | {tight: rays[tight] for tight in inside}


def _adjacent(rays: Rays, pairs: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Find the pairs that span a face: no third ray makes tight all the constraints that both do."""
    labels = [1 << k for k in range(max(rays, default=0).bit_length())]
    members = {label: sum(1 << k for k, tight in enumerate(rays) if tight & label) for label in labels}
    for a, b in pairs:
        face = reduce(and_, (members[label] for label in labels if label & a & b), (1 << len(rays)) - 1)
        if face.bit_count() == 2:
            yield a, b
