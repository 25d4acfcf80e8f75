"""Formulas, inequalities and thresholds as text in the arithmetic of a table's cells, and back."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from flint import fmpq_mpoly, fmpz_mpoly

from matrixgames.core import exact
from matrixgames.core.polynomials import (
    Point,
    Polynomial,
    Quotient,
    factors,
    from_univariate,
    oriented,
    over_fractions,
    ring,
    to_flint,
    univariate,
)
from matrixgames.core.roots import Real, Root, Univariate, roots

FACTORED_DEGREE = 8  # higher polynomials seldom have factors, and nobody reads them
Names = Sequence[str]


@dataclass(frozen=True, eq=False)
class Inequality:
    """The polynomial is positive, or unless `strict` may be zero."""

    polynomial: Polynomial
    strict: bool = False

    def holds(self, point: Point) -> bool:
        value = self.function(*map(to_flint, point))
        return value > 0 if self.strict else value >= 0

    @cached_property
    def function(self) -> fmpq_mpoly:
        return over_fractions(self.polynomial)

    @cached_property
    def key(self) -> str:
        """The polynomial's text, since flint's polynomials have no hash."""
        return str(self.polynomial)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inequality) and (self.key, self.strict) == (other.key, other.strict)

    def __hash__(self) -> int:
        return hash(self.key)


def write(quotient: Quotient, names: Names, point: Point) -> str:
    """Write a formula in factors, each difference turned to be positive at the point: 2 - x where x is 1."""
    if not quotient.degree:
        return exact.to_text(quotient.at(point))
    (above, top), (below, bottom) = _factors(quotient.top, point), _factors(quotient.bottom, point)
    if below < 0:
        above, below = -above, -below
    is_sum = len(top) == 1 and top[0][1] == 1 and len(top[0][0]) > 1
    if below == 1 and not bottom:
        return _sum(quotient.top, names) if is_sum else _product(above, top, names)
    if is_sum and above < 0 and min(top[0][0].coeffs()) < 0:  # (2 - 7*x)/4 rather than -(7*x - 2)/4
        above, top = -above, [(-top[0][0], 1)]
    divisor = _product(below, bottom, names)
    is_single = len(bottom) + (below != 1) == 1
    return f"{_product(above, top, names)}/{divisor if is_single else f'({divisor})'}"


def _factors(polynomial: Polynomial, point: Point) -> tuple[int, list[tuple[Polynomial, int]]]:
    if polynomial.total_degree() > FACTORED_DEGREE:
        content = int(polynomial.content()) * (1 if polynomial.leading_coefficient() > 0 else -1)
        found = [(polynomial / content, 1)]
    else:
        content, found = factors(polynomial)
    turned = [(oriented(one, point) if min(one.coeffs()) < 0 else one, power) for one, power in found]
    flips = sum(power for (old, power), (new, _) in zip(found, turned) if old != new)
    if len(turned) > 1:
        turned.sort(key=lambda pair: (len(pair[0]) > 1, pair[0].total_degree(), str(pair[0]).lstrip("-")))
    return content * (-1) ** flips, turned


def _product(number: int, powers: Sequence[tuple[Polynomial, int]], names: Names) -> str:
    bases = [_sum(base, names) if len(base) == 1 else f"({_sum(base, names)})" for base, _ in powers]
    return ("-" if number < 0 else "") + _term(abs(number), bases, [power for _, power in powers])


def _term(size: int, bases: Sequence[str], powers: Sequence[int]) -> str:
    parts = [base if power == 1 else f"{base}^{power}" for base, power in zip(bases, powers) if power]
    return "*".join(parts if size == 1 and parts else [exact.to_text(size), *parts])


def _sum(polynomial: Polynomial, names: Names) -> str:
    """Write a polynomial from the highest power down, unless another order saves a leading minus."""
    text = str(polynomial)  # flint writes far more quickly than Python
    for k in reversed(range(len(names))):
        text = text.replace(f"x{k}", f"{{{k}}}")
    terms = text.format(*names).replace(" - ", " + -").split(" + ")
    if terms[0].startswith("-") and len(names) > 1:
        terms.sort(key=lambda term: term.startswith("-"))
    elif terms[0].startswith("-") and not terms[-1].startswith("-"):
        terms.reverse()
    return " + ".join(terms).replace(" + -", " - ")


def read(text: str, names: Names) -> Quotient:
    """Read a written formula. Anything but a polynomial, or a quotient of two, raises ValueError."""
    outline, inner = text, 1
    while inner:
        outline, inner = re.subn(r"\([^()/]*\)", "_", outline)
    if "/" in outline and not re.fullmatch(r"-?[\w*^]+/[\w^]+", outline):
        raise ValueError("it is not one polynomial over another")
    top, _, bottom = text.partition("/")
    try:
        return Quotient.of(*(_polynomial(part, tuple(names)) for part in (top, bottom or "1")))
    except ZeroDivisionError:
        raise ValueError("it divides by zero") from None


@lru_cache(maxsize=16)  # the probabilities of a strategy share their denominator
def _polynomial(text: str, names: tuple[str, ...]) -> Polynomial:
    return fmpz_mpoly(exact.NAME.sub(lambda name: f"x{names.index(name[0])}", text), ring(len(names)))


class Bound(NamedTuple):
    """An inequality in one parameter, solved for it."""

    axis: int
    value: Fraction
    is_lower: bool
    strict: bool


def as_bound(inequality: Inequality) -> Bound | None:
    polynomial = inequality.polynomial
    if sum(polynomial.degrees()) != 1:
        return None
    slope, offset = int(polynomial.leading_coefficient()), int(sum(polynomial.coeffs()[1:]))
    return Bound(polynomial.degrees().index(1), Fraction(-offset, slope), slope > 0, inequality.strict)


def write_inequality(inequality: Inequality, names: Names) -> str:
    """Write an inequality without minus signs. A bound on one parameter is solved for it."""
    polynomial = inequality.polynomial
    side = 1 if polynomial.leading_coefficient() > 0 else -1
    relation = (">" if side > 0 else "<") + ("" if inequality.strict else "=")
    if bound := as_bound(inequality):
        return f"{names[bound.axis]} {relation} {exact.to_text(bound.value)}"
    terms = {powers: side * size for powers, size in polynomial.terms() if side * size > 0}
    left = polynomial.context().from_dict(terms)
    return f"{_sum(left, names)} {relation} {_sum(left - side * polynomial, names)}"


def read_inequality(text: str, names: Names) -> Inequality:
    """Read an inequality as a polynomial whose coefficients have no common factor."""
    left, relation, right = re.split(" ([<>]=?) ", text)
    difference = read(left, names) - read(right, names)
    if not difference.bottom.is_constant():
        raise ValueError("it divides by a parameter")
    polynomial = difference.top / (difference.top.content() or 1)
    return Inequality(polynomial if relation[0] == ">" else -polynomial, strict=len(relation) == 1)


def write_real(number: Real, name: str) -> str:
    """Write a threshold, such as `1/5` or `root of x^2 - 2 near 1.414214`."""
    if not isinstance(number, Root):
        return exact.to_text(number)
    return f"root of {minimal_polynomial(number, name)} near {identifying_decimal(number)}"


def minimal_polynomial(root: Root, name: str) -> str:
    return _sum(from_univariate(root.polynomial), [name])


def identifying_decimal(root: Root) -> str:
    """Write a root with enough digits to tell it from the others of its polynomial."""
    decimals = (decimal(root, digits) for digits in itertools.count(7, 3))
    return next(text for text in decimals if _near(root.polynomial, text) == [root])


def read_real(text: str, name: str) -> Real:
    if not (match := re.fullmatch(r"root of (.+) near (\S+)", text)):
        return exact.from_text(text)
    found = _near(univariate(read(match[1], [name]).top), match[2])
    if len(found) != 1:
        raise ValueError(f"{len(found)} roots are near {match[2]}")
    return found[0]


def _near(polynomial: Univariate, text: str) -> list[Real]:
    """Find the roots within one unit of the decimal's last place."""
    centre, unit = Fraction(text), Fraction(10) ** int(Decimal(text).as_tuple().exponent)
    return roots(polynomial, centre - unit, centre + unit)


def decimal(number: Real, digits: int) -> str:
    """Write a number to so many significant digits."""
    close = number.approximation(digits + 6) if isinstance(number, Root) else number
    rounded = Context(prec=digits).divide(Decimal(close.numerator), Decimal(close.denominator))
    return f"{rounded:f}" if -7 < rounded.adjusted() < digits else f"{rounded:e}"


def surd(number: Real) -> str | None:
    """Write a root of a quadratic in the form `(sqrt(79) - 5)/3`, and return None for any other number."""
    if not isinstance(number, Root) or len(number.coefficients) != 3:
        return None
    c, b, a = number.coefficients
    outside, inside = 1, b * b - 4 * a * c
    for factor in range(2, 1000):
        while inside % factor**2 == 0:
            outside, inside = outside * factor, inside // factor**2
    common = math.gcd(b, outside, 2 * a)
    whole, radical = -b // common, _term(outside // common, [f"sqrt({exact.to_text(inside)})"], [1])
    is_greater, size = number > Fraction(-b, 2 * a), exact.to_text(abs(whole))
    if not whole:
        top = radical if is_greater else f"-{radical}"
    elif whole < 0:
        top = f"{radical} - {size}" if is_greater else f"-{size} - {radical}"
    else:
        top = f"{size} {'+' if is_greater else '-'} {radical}"
    if common == 2 * a:
        return top
    return f"{f'({top})' if whole else top}/{exact.to_text(2 * a // common)}"
