"""Real roots of polynomials in one parameter, isolated by Descartes' rule of signs and compared exactly."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import total_ordering
from itertools import pairwise
from typing import NamedTuple, TypeAlias, TypeVar

from flint import fmpq_poly, fmpz_poly

from matrixgames.core.exact import from_flint
from matrixgames.core.polynomials import Polynomial, to_flint, univariate

Univariate: TypeAlias = fmpz_poly
_GOLDEN = (math.sqrt(5) - 1) / 2


@total_ordering
class Root:
    """An irrational number: the one root of an irreducible polynomial between `low` and `high`.

    It compares with fractions and with other roots. The bounds close in as far as a comparison needs.
    """

    def __init__(self, polynomial: Univariate, low: Fraction, high: Fraction) -> None:
        self.coefficients = tuple(map(int, polynomial.coeffs()))  # from the constant up; the last is positive
        self.low, self.high = low, high

    @property
    def polynomial(self) -> Univariate:
        return fmpz_poly(list(self.coefficients))

    def narrow(self, width: Fraction) -> None:
        polynomial = self.polynomial
        low, high, goal = map(to_flint, (self.low, self.high, width))
        falls = polynomial(low) > 0
        while high - low > goal:
            middle = (low + high) / 2
            low, high = (middle, high) if (polynomial(middle) > 0) == falls else (low, middle)
        self.low, self.high = from_flint(low), from_flint(high)

    def approximation(self, digits: int) -> Fraction:
        """Return a fraction that is right to so many significant digits."""
        while (self.high - self.low) * 10**digits > min(abs(self.low), abs(self.high)):
            self.narrow((self.high - self.low) / 2**20)
        return self.low

    def _lies_between(self, low: Fraction, high: Fraction) -> bool:
        polynomial = self.polynomial
        return low < high and (polynomial(to_flint(low)) > 0) != (polynomial(to_flint(high)) > 0)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Root) or self.coefficients != other.coefficients:
            return False
        return self._lies_between(max(self.low, other.low), min(self.high, other.high))

    def __lt__(self, other: "Real | float") -> bool:
        if not isinstance(other, Root):
            return self.high <= other or (self.low < other and self._lies_between(self.low, Fraction(other)))
        if self == other:
            return False
        while self.low < other.high and other.low < self.high:
            half = max(self.high - self.low, other.high - other.low) / 2
            self.narrow(half)
            other.narrow(half)
        return self.high <= other.low

    def __hash__(self) -> int:
        return hash(self.coefficients)

    def __float__(self) -> float:
        return float(self.approximation(20))

    def __repr__(self) -> str:
        return f"Root({self.polynomial}, near {float(self)})"


Real = Fraction | Root


def bounds(number: Real) -> tuple[Fraction, Fraction]:
    return (number.low, number.high) if isinstance(number, Root) else (number, number)


def sign_changes(polynomial: Univariate, low: Fraction, high: Fraction) -> int:
    """Bound the number of roots strictly between `low` and `high`. A bound of 0 or 1 is that number."""
    start = to_flint(low)
    on_unit_interval = fmpq_poly(polynomial)(fmpq_poly([start, to_flint(high) - start])).numer()
    on_half_line = fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1]))
    signs = [coefficient > 0 for coefficient in on_half_line.coeffs() if coefficient]
    return sum(first != second for first, second in pairwise(signs))


def roots(polynomial: Univariate, start: Real, end: Real) -> list[Real]:
    """List the distinct roots strictly between `start` and `end`, in order. The zero polynomial has none."""
    low, high = bounds(start)[0], bounds(end)[1]
    if polynomial.degree() < 1 or not sign_changes(polynomial, low, high):
        return []
    found = (root for factor, _ in polynomial.factor()[1] for root in _isolated(factor, low, high))
    return sorted(root for root in found if start < root < end)


def is_root(polynomial: Univariate, number: Real) -> bool:
    """Say whether the number is a root of the polynomial. The zero polynomial has none."""
    if isinstance(number, Root):
        return bool(polynomial) and polynomial.gcd(number.polynomial).degree() > 0
    return bool(polynomial) and not polynomial(to_flint(number))


def _isolated(irreducible: Univariate, low: Fraction, high: Fraction) -> Iterator[Real]:
    if irreducible.degree() == 1:
        yield Fraction(-int(irreducible[0]), int(irreducible[1]))
        return
    stack = [(low, high)]
    while stack:
        low, high = stack.pop()
        if (count := sign_changes(irreducible, low, high)) == 1:
            yield Root(irreducible, low, high)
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
    target = low + (high - low) * Fraction(0.1 + 0.8 * ((attempt + 1) * _GOLDEN % 1))
    scale = 2 ** (math.ceil(1 / (high - low)).bit_length() + 6 + attempt)
    return Fraction(math.floor(target * scale) | 1, scale)


# Where polynomials in one parameter keep their sign, and covering an interval with such stretches.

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
