"""Where polynomials in one parameter keep their sign, and covering an interval with such stretches."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeVar

from matrixgames.core.algebra.polynomials import Polynomial, to_flint, univariate
from matrixgames.core.algebra.roots import Real, between, roots

Item = TypeVar("Item")
ATTEMPTS = 24  # an attempt may meet one of the finitely many points at which something ties


class Interval(NamedTuple):
    start: Real
    end: Real

    def meet(self, other: "Interval") -> "Interval | None":
        start, end = max(self.start, other.start), min(self.end, other.end)
        return Interval(start, end) if start < end else None


class Uncovered(Exception):
    """Every attempt in a gap failed."""

    def __init__(self, point: Fraction) -> None:
        self.point = point


def split(interval: Interval, polynomials: Iterable[Polynomial]) -> list[Interval]:
    """Cut the interval at the polynomials' roots."""
    cuts = {root for polynomial in polynomials for root in roots(univariate(polynomial), *interval)}
    return [Interval(*ends) for ends in pairwise([interval.start, *sorted(cuts), interval.end])]


def nonnegative(polynomials: Iterable[Polynomial], within: Interval) -> list[Interval]:
    """List the longest intervals on which no polynomial is negative. Lone points are left out."""
    found = [within]
    for polynomial in polynomials:
        found = [part for interval in found for part in _nonnegative(polynomial, interval)]
    return found


def around(point: Fraction, polynomials: Iterable[Polynomial], within: Interval) -> Interval | None:
    """Find the longest interval with the point inside it on which no polynomial is negative."""
    for polynomial in polynomials:
        parts = [part for part in _nonnegative(polynomial, within, point) if part.start < point < part.end]
        if not parts:
            return None
        (within,) = parts
    return within


def _nonnegative(polynomial: Polynomial, within: Interval, inner: Fraction | None = None) -> list[Interval]:
    """Find where the polynomial is not negative. `inner`, a known point of `within`, saves finding one."""
    if polynomial.is_constant():
        return [] if polynomial and polynomial.leading_coefficient() < 0 else [within]
    function = univariate(polynomial)
    found: list[Interval] = []
    cuts = roots(function, *within)
    for start, end in pairwise([within.start, *cuts, within.end]):
        if function(to_flint(between(start, end) if cuts or inner is None else inner)) > 0:
            touching = found and found[-1].end is start
            found.append(Interval(found.pop().start if touching else start, end))
    return found


def cover(
    span: Interval, attempt: Callable[[Fraction, Interval], tuple[Interval, Item] | None]
) -> list[tuple[Interval, Item]]:
    """Tile `span`. Given a point of a gap, `attempt` gives a part of the gap around it, or None."""
    tiles, gaps = [], [span]
    while gaps:
        gap = gaps.pop()
        tries = (attempt(between(*gap, count), gap) for count in range(ATTEMPTS))
        if (tile := next(filter(None, tries), None)) is None:
            raise Uncovered(between(*gap))
        tiles.append(tile)
        rest = Interval(tile[0].end, gap.end), Interval(gap.start, tile[0].start)
        gaps += [part for part in rest if part.start != part.end]
    return sorted(tiles, key=lambda tile: tile[0].start)
