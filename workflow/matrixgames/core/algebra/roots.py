"""Real roots of polynomials in one parameter, isolated by Descartes' rule of signs and compared exactly."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import total_ordering
from itertools import pairwise
from typing import TypeAlias

from flint import fmpq_poly, fmpz_poly

from matrixgames.core.algebra.polynomials import to_flint
from matrixgames.core.exact import from_flint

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
