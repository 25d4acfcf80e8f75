"""Real roots of polynomials in one parameter, and the intervals between them, in exact arithmetic.

Roots are isolated by bisection with Descartes' rule of signs (Collins and Akritas, 1976). The substitution
x = (high + low*t)/(1 + t) turns the roots between `low` and `high` into positive roots. If the coefficients
then change sign once, there is exactly one such root, and if they never do, there is none.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from functools import total_ordering
from itertools import pairwise
from typing import NamedTuple, TypeAlias, TypeVar

from flint import fmpq, fmpq_poly, fmpz_poly

from matrixgames.core.exact import from_flint
from matrixgames.core.polynomials import Polynomial, to_flint, univariate

Univariate: TypeAlias = fmpz_poly
_GOLDEN = (math.sqrt(5) - 1) / 2


@total_ordering
class Root:
    """An irrational number: the one root of an irreducible polynomial between `low` and `high`.

    It compares with fractions and with other roots. The bounds close in as far as a comparison needs.
    """

    def __init__(self, coefficients: Iterable[int], low: fmpq, high: fmpq) -> None:
        self.coefficients = tuple(map(int, coefficients))  # from the constant up; the last is positive
        self.polynomial, self.low, self.high = fmpz_poly(list(self.coefficients)), low, high

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Root, (self.coefficients, self.low, self.high)

    def narrow(self, width: fmpq) -> None:
        """Bisect until the bounds are at most so far apart."""
        low, high, falls = self.low, self.high, self.polynomial(self.low) > 0
        while high - low > width:
            middle = (low + high) / 2
            low, high = (middle, high) if (self.polynomial(middle) > 0) == falls else (low, middle)
        self.low, self.high = low, high

    def approximation(self, digits: int) -> Fraction:
        """Return a fraction that is right to so many significant digits."""
        while (self.high - self.low) * 10**digits > min(abs(self.low), abs(self.high)):
            self.narrow((self.high - self.low) / 2**20)
        return from_flint(self.low)

    def _lies_between(self, low: fmpq, high: fmpq) -> bool:
        return low < high and (self.polynomial(low) > 0) != (self.polynomial(high) > 0)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Root) or self.coefficients != other.coefficients:
            return False
        return self._lies_between(max(self.low, other.low), min(self.high, other.high))

    def __lt__(self, other: "Real | float") -> bool:
        if not isinstance(other, Root):
            if isinstance(other, float) and not math.isfinite(other):
                return other > 0
            limit = fmpq(*other.as_integer_ratio())
            return self.high <= limit or self._lies_between(self.low, limit)
        if self == other:
            return False
        while self.low < other.high and other.low < self.high:
            part = max(self.high - self.low, other.high - other.low) / 8
            self.narrow(part)
            other.narrow(part)
        return self.high <= other.low

    def __hash__(self) -> int:
        return hash(self.coefficients)

    def __float__(self) -> float:
        return float(self.approximation(20))

    def __repr__(self) -> str:
        return f"Root({self.polynomial}, near {float(self)})"


Real = Fraction | Root


def bounds(number: Real) -> tuple[fmpq, fmpq]:
    """Give flint's fractions on either side of a number, which for a fraction are the number itself."""
    return (number.low, number.high) if isinstance(number, Root) else (to_flint(number),) * 2


def _sign_changes(polynomial: Univariate, low: fmpq, high: fmpq) -> int:
    """Bound the number of roots strictly between `low` and `high`. A bound of 0 or 1 is that number."""
    on_unit_interval = fmpq_poly(polynomial)(fmpq_poly([low, high - low])).numer()
    on_half_line = fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1]))
    signs = [coefficient > 0 for coefficient in on_half_line.coeffs() if coefficient]
    return sum(first != second for first, second in pairwise(signs))


def roots(polynomial: Univariate, start: Real, end: Real) -> list[Real]:
    """List the distinct roots strictly between `start` and `end`, in order. The zero polynomial has none."""
    low, high = bounds(start)[0], bounds(end)[1]
    if polynomial.degree() < 1 or not _sign_changes(polynomial, low, high):
        return []
    isolated = (root for factor, _ in polynomial.factor()[1] for root in _isolated(factor, low, high))
    return sorted(root for root in isolated if start < root < end)


def is_root(polynomial: Univariate, number: Real) -> bool:
    """Say whether the number is a root of the polynomial. The zero polynomial has none."""
    if isinstance(number, Root):
        return bool(polynomial) and polynomial.gcd(number.polynomial).degree() > 0
    return bool(polynomial) and not polynomial(to_flint(number))


def _isolated(irreducible: Univariate, low: fmpq, high: fmpq) -> Iterator[Real]:
    if irreducible.degree() == 1:
        yield Fraction(-int(irreducible[0]), int(irreducible[1]))
        return
    stack = [(low, high)]
    while stack:
        low, high = stack.pop()
        if (count := _sign_changes(irreducible, low, high)) == 1:
            yield Root(irreducible.coeffs(), low, high)
        elif count:
            stack += [(low, (low + high) / 2), ((low + high) / 2, high)]


def between(start: Real, end: Real, attempt: int = 0) -> Fraction:
    """Choose a short fraction strictly between the two, seldom a round one. Each attempt gives another."""
    if not start < end:
        raise ValueError("the interval is empty")
    while (outer := bounds(end)[1] - bounds(start)[0]) > 2 * (bounds(end)[0] - bounds(start)[1]):
        for root in (start, end):
            if isinstance(root, Root):
                root.narrow(outer / 8)
    low, high = bounds(start)[1], bounds(end)[0]
    share = fmpq(*(0.1 + 0.8 * ((attempt + 1) * _GOLDEN % 1)).as_integer_ratio())
    scale = 2 ** (int((1 / (high - low)).ceil()).bit_length() + 6 + attempt)
    return Fraction(int(((low + (high - low) * share) * scale).floor()) | 1, scale)


# Intervals on which polynomials keep their sign.

Item = TypeVar("Item")
ATTEMPTS = 24  # an attempt may meet one of the finitely many points at which something ties


class Interval(NamedTuple):
    """A closed interval whose ends may be irrational."""

    start: Real
    end: Real

    def meet(self, other: "Interval") -> "Interval | None":
        """Intersect two intervals, or return None if they share at most a point."""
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
    intervals = [within]
    for polynomial in polynomials:
        intervals = [part for interval in intervals for part in _nonnegative(polynomial, interval)]
    return intervals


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
    if not (cuts := roots(function, *within)):
        return [within] if function(to_flint(between(*within) if inner is None else inner)) > 0 else []
    parts = (Interval(*ends) for ends in pairwise([within.start, *cuts, within.end]))
    return union(part for part in parts if function(to_flint(between(*part))) > 0)


def union(intervals: Iterable[Interval], apart_at: Collection[Real] = ()) -> list[Interval]:
    """Join the intervals that overlap, and those that meet at a point that is not among `apart_at`."""
    joined: list[Interval] = []
    for start, end in sorted(intervals):
        if joined and (start < joined[-1].end or (start == joined[-1].end and start not in apart_at)):
            joined[-1] = Interval(joined[-1].start, max(end, joined[-1].end))
        else:
            joined.append(Interval(start, end))
    return joined


def cover(
    span: Interval, attempt: Callable[[Fraction, Interval], tuple[Interval, Item] | None]
) -> list[tuple[Interval, Item]]:
    """Cover `span`. Given a point of a gap, `attempt` gives a part of the gap around it, or None."""
    parts, gaps = [], [span]
    while gaps:
        gap = gaps.pop()
        tries = (attempt(between(*gap, count), gap) for count in range(ATTEMPTS))
        if (part := next(filter(None, tries), None)) is None:
            raise Uncovered(between(*gap))
        parts.append(part)
        rest = Interval(part[0].end, gap.end), Interval(gap.start, part[0].start)
        gaps += [side for side in rest if side.start != side.end]
    return sorted(parts, key=lambda part: part[0].start)
