"""Polynomials with whole coefficients in a game's parameters, their quotients, and inequalities.

The arithmetic is flint's. A product is refused beforehand if it might have too many terms to keep.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz_mpoly, fmpz_mpoly_ctx, fmpz_poly

from matrixgames.core import limits
from matrixgames.core.exact import from_flint

MOST_TERMS = 300_000  # that a polynomial might have, as foreseen before it is computed
Polynomial: TypeAlias = fmpz_mpoly  # in x0, x1, ...
Ring: TypeAlias = fmpz_mpoly_ctx
Point = tuple[Fraction, ...]  # a value for each parameter


@cache
def ring(parameters: int) -> Ring:
    """Return the ring of polynomials in so many parameters."""
    return fmpz_mpoly_ctx.get(("x", parameters), "deglex")


def to_flint(number: Fraction) -> fmpq:
    """Convert a fraction to flint's type."""
    return fmpq(number.numerator, number.denominator)


def over_fractions(polynomial: Polynomial) -> fmpq_mpoly:
    """Convert a polynomial to flint's type that takes fractions for its arguments."""
    return fmpq_mpoly(polynomial, _rational_ring(polynomial.context()))


@cache
def _rational_ring(within: Ring) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(within.names(), "deglex")


def values(polynomials: Iterable[Polynomial], point: Point) -> list[fmpq]:
    """Evaluate the polynomials in flint's fractions, which are quicker than Python's."""
    arguments = list(map(to_flint, point))
    return [over_fractions(polynomial)(*arguments) for polynomial in polynomials]


def require_terms(foreseen: int) -> None:
    """Refuse a polynomial that might have so many terms, if that is past the limit."""
    limits.require("terms that a formula might have", foreseen, MOST_TERMS)


def times(first: Polynomial, second: Polynomial) -> Polynomial:
    """Multiply, unless the product might have too many terms to keep."""
    if (pairs := len(first) * len(second)) > MOST_TERMS:
        degrees = list(map(sum, zip(first.degrees(), second.degrees())))
        require_terms(min(pairs, _monomials(degrees, first.total_degree() + second.total_degree())))
    return first * second


def power(base: Polynomial, exponent: int) -> Polynomial:
    """Raise to a power, unless the result might have too many terms to keep."""
    if len(base) > 1:
        degrees = [exponent * degree for degree in base.degrees()]
        choices = math.comb(len(base) + exponent - 1, exponent)
        require_terms(min(choices, _monomials(degrees, exponent * base.total_degree())))
    return base**exponent


def _monomials(degrees: Sequence[int], total: int) -> int:
    """Bound the number of monomials with at most these degrees in each parameter, and in all."""
    used = [int(degree) for degree in degrees if degree]
    return min(math.prod(degree + 1 for degree in used), math.comb(int(total) + len(used), len(used)))


def factors(polynomial: Polynomial) -> tuple[int, list[tuple[Polynomial, int]]]:
    """Return a polynomial's content with its sign, and each irreducible factor with its power."""
    # fmpz_mpoly.factor overflows in python-flint 0.9 while it sorts factors with long coefficients.
    content, powers = _rational_factors(over_fractions(polynomial))
    return int(content), [(_over_integers(base), int(exponent)) for base, exponent in powers]


def _over_integers(polynomial: fmpq_mpoly) -> Polynomial:
    terms = {exponents: coefficient.numerator for exponents, coefficient in polynomial.terms()}
    return ring(polynomial.context().nvars()).from_dict(terms)


def _rational_factors(polynomial: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """Factor a polynomial, with its origin moved to a point that is unlikely to be special.

    flint sets a parameter to 0, factors what is left, and tries the subsets of those factors. Where that
    leaves the likes of x^60 - 1, it would take hours.
    """
    degrees, total = polynomial.degrees(), polynomial.total_degree()
    has_few_subsets = total <= 12 or sum(degree > 0 for degree in degrees) < 2
    if has_few_subsets or _monomials(degrees, total) > MOST_TERMS:
        return polynomial.factor()
    offsets = [(x, 101 + 6 * k) for k, x in enumerate(polynomial.context().gens())]
    content, powers = polynomial.compose(*(x + offset for x, offset in offsets)).factor()
    moved_back = [x - offset for x, offset in offsets]
    return content, [(base.compose(*moved_back), exponent) for base, exponent in powers]


def sign(polynomial: Polynomial, point: Point) -> int:
    """Return the polynomial's sign at the point: -1, 0 or 1."""
    (value,) = values([polynomial], point)
    return (value > 0) - (value < 0)


def oriented(polynomial: Polynomial, point: Point) -> Polynomial:
    """Return the polynomial or its negative, whichever is not negative at the point."""
    return -polynomial if sign(polynomial, point) < 0 else polynomial


def univariate(polynomial: Polynomial) -> fmpz_poly:
    """Convert a polynomial in one parameter to flint's type whose roots can be sought."""
    if len(polynomial) > polynomial.total_degree():  # no power is missing
        return fmpz_poly(polynomial.coeffs()[::-1])
    coefficients = [0] * (polynomial.total_degree() + 1)
    for (degree,), coefficient in polynomial.terms():
        coefficients[degree] = coefficient
    return fmpz_poly(coefficients)


def from_univariate(polynomial: fmpz_poly) -> Polynomial:
    """Convert a polynomial back from the type that `univariate` gives."""
    return ring(1).from_dict({(degree,): size for degree, size in enumerate(polynomial.coeffs())})


@dataclass(frozen=True, eq=False, slots=True)
class Quotient:
    """A rational function in lowest terms, so that equal functions have equal parts."""

    top: Polynomial
    bottom: Polynomial  # its leading coefficient is positive

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial) -> "Quotient":
        """Reduce top/bottom to lowest terms."""
        if not bottom:
            raise ZeroDivisionError
        if bottom.leading_coefficient() < 0:
            top, bottom = -top, -bottom
        common = top.gcd(bottom)
        return Quotient(top, bottom) if common.is_one() else Quotient(top / common, bottom / common)

    @staticmethod
    def constant(number: Fraction, within: Ring) -> "Quotient":
        return Quotient(within.constant(number.numerator), within.constant(number.denominator))

    def __add__(self, other: "Quotient") -> "Quotient":
        top = times(self.top, other.bottom) + times(other.top, self.bottom)
        return Quotient.of(top, times(self.bottom, other.bottom))

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + -other

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient.of(times(self.top, other.top), times(self.bottom, other.bottom))

    def __truediv__(self, other: "Quotient") -> "Quotient":
        return Quotient.of(times(self.top, other.bottom), times(self.bottom, other.top))

    def __pow__(self, exponent: int) -> "Quotient":
        top, bottom = (self.top, self.bottom) if exponent >= 0 else (self.bottom, self.top)
        return Quotient.of(power(top, abs(exponent)), power(bottom, abs(exponent)))

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quotient) and self.top == other.top and self.bottom == other.bottom

    def __hash__(self) -> int:
        return hash((int(self.top.leading_coefficient()), int(self.bottom.leading_coefficient())))

    @property
    def degree(self) -> int:
        return int(max(self.top.total_degree(), self.bottom.total_degree()))

    @property
    def bits(self) -> int:
        """The length of its longest coefficient."""
        return int(max(size.bit_length() for size in (*self.top.coeffs(), *self.bottom.coeffs())))

    def at(self, point: Point) -> Fraction:
        top, bottom = values([self.top, self.bottom], point)
        return from_flint(top / bottom)


def over_common_denominator(
    quotients: Sequence[Quotient], point: Point
) -> tuple[list[Polynomial], Polynomial]:
    """Return the numerators over the least common denominator, which is not negative at the point."""
    common = quotients[0].bottom
    for quotient in quotients:
        if quotient.bottom != common and not quotient.bottom.is_one():
            common = times(common, quotient.bottom / quotient.bottom.gcd(common))
    common = oriented(common, point)
    return [part.top and times(part.top, common / part.bottom) for part in quotients], common


class Bound(NamedTuple):
    """A linear inequality in one parameter, solved for it."""

    axis: int
    value: Fraction
    is_lower: bool
    strict: bool


@dataclass(frozen=True, eq=False)
class Inequality:
    """polynomial > 0 if it is `strict`, and else polynomial >= 0."""

    polynomial: Polynomial
    strict: bool = False

    @cached_property
    def function(self) -> fmpq_mpoly:
        return over_fractions(self.polynomial)

    @cached_property
    def key(self) -> str:
        """The polynomial's ring and text, since flint's polynomials have no hash."""
        return f"{self.polynomial.context().nvars()}: {self.polynomial}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inequality) and (self.key, self.strict) == (other.key, other.strict)

    def __hash__(self) -> int:
        return hash(self.key)

    def as_bound(self) -> Bound | None:
        """Solve it for its parameter, if it is linear and has only one."""
        degrees, (slope, *offset) = self.polynomial.degrees(), self.polynomial.coeffs() or [0]
        if sum(degrees) != 1:
            return None
        return Bound(degrees.index(1), Fraction(-int(sum(offset)), int(slope)), slope > 0, self.strict)


class Sample:
    """A point at which inequalities are tested. It remembers each sign, since regions share boundaries."""

    def __init__(self, point: Point) -> None:
        self.point, self._arguments = point, list(map(to_flint, point))
        self._signs: dict[str, int] = {}

    def sign(self, inequality: Inequality) -> int:
        """Return the sign of the inequality's polynomial."""
        if (sign := self._signs.get(inequality.key)) is None:
            value = inequality.function(*self._arguments)
            sign = self._signs[inequality.key] = (value > 0) - (value < 0)
        return sign

    def meets(self, inequality: Inequality) -> bool:
        return self.sign(inequality) >= (1 if inequality.strict else 0)

    def meets_all(self, inequalities: Iterable[Inequality]) -> bool:
        return all(map(self.meets, inequalities))
