"""How rational functions, inequalities and irrational thresholds are written, and read back from a file.

Each is first made a `Formula`, which `printer` turns into text or TeX. The text is in the arithmetic of a
table's cells. It is what users see and what is stored, so it is also what the checker reads.
"""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial, reduce
from typing import Self

from flint import fmpz_mpoly

from matrixgames.core import exact
from matrixgames.core.errors import quoted
from matrixgames.core.formula import Formula, Term, parameter, statement
from matrixgames.core.polynomials import (
    Inequality,
    Point,
    Polynomial,
    Quotient,
    factors,
    from_univariate,
    oriented,
    ring,
    univariate,
)
from matrixgames.core.printer import to_text
from matrixgames.core.roots import Real, Root, Univariate, roots

FACTORED_DEGREE = 8  # higher polynomials seldom have factors, and nobody reads them
Names = tuple[str, ...]  # of the parameters, in the order of a point's coordinates
Powers = list[tuple[Polynomial, int]]


class FormulaText(str):
    """The text of a rational function, which also gives the function itself and a tree to print."""

    names: Names
    point: Point  # where its factors are written to be positive

    def __new__(cls, text: str, names: Names, point: Point) -> Self:
        self = super().__new__(cls, text)
        self.names, self.point = names, point
        return self

    def __reduce__(self) -> tuple[type, tuple[str, Names, Point]]:
        return FormulaText, (str(self), self.names, self.point)

    @cached_property
    def function(self) -> Quotient:
        """The function that the text says. Text that is none raises ValueError."""
        return read(self, self.names)

    @property
    def tree(self) -> Term:
        return factored(self.function, self.names, self.point)


def write(function: Quotient, names: Names, point: Point) -> FormulaText:
    """Write a rational function as the text of its `factored` tree."""
    return FormulaText(to_text(factored(function, names, point)), names, point)


def factored(function: Quotient, names: Names, point: Point) -> Term:
    """Make a function's tree of factors, each difference turned to be positive at the point: 2 - x at 1."""
    if not function.degree:
        return function.at(point)
    if function.bottom.is_one() and function.degree > FACTORED_DEGREE:
        return expanded(function.top, names)
    (above, top), (below, bottom) = _factors(function.top, point), _factors(function.bottom, point)
    if below < 0:
        above, below = -above, -below
    is_sum = len(top) == 1 and top[0][1] == 1 and len(top[0][0]) > 1
    if function.bottom.is_one():
        return expanded(function.top, names) if is_sum else _product(above, top, names)
    if is_sum and above < 0 and min(top[0][0].coeffs()) < 0:  # (2 - 7*x)/4 rather than -(7*x - 2)/4
        above, top = -above, [(-top[0][0], 1)]
    return Formula("/", _product(above, top, names), _product(below, bottom, names))


def _factors(polynomial: Polynomial, point: Point) -> tuple[int, Powers]:
    """Split a polynomial into a whole number and powers, in the order in which they are written."""
    if polynomial.total_degree() > FACTORED_DEGREE:
        number = int(polynomial.content()) * (1 if polynomial.leading_coefficient() > 0 else -1)
        powers = [(polynomial / number, 1)]
    else:
        number, powers = factors(polynomial)
    if len(powers) > 1:
        powers.sort(key=lambda power: (len(power[0]) > 1, power[0].total_degree(), str(power[0])))
    for k, (base, exponent) in enumerate(powers):
        if min(base.coeffs()) < 0 and oriented(base, point) != base:
            number, powers[k] = number * (-1) ** exponent, (-base, exponent)
    return number, powers


def _product(number: int, powers: Powers, names: Names) -> Term:
    return _times(number, [_power(expanded(base, names), exponent) for base, exponent in powers])


def _times(number: int, factors: Sequence[Term]) -> Term:
    if factors and number == -1:
        return -_times(1, factors)
    return reduce(partial(Formula, "*"), factors if factors and number == 1 else [Fraction(number), *factors])


def _power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else Formula("^", base, exponent)


def expanded(polynomial: Polynomial, names: Names) -> Term:
    """Make a polynomial's tree from the highest power down, unless another order saves a leading minus."""
    terms = list(zip(map(int, polynomial.coeffs()), polynomial.monoms())) or [(0, ())]
    if terms[0][0] < 0 and len(names) > 1:
        terms.sort(key=lambda term: term[0] < 0)
    elif terms[0][0] < 0 < terms[-1][0]:
        terms.reverse()
    total = _times(terms[0][0], _monomial(terms[0][1], names))
    for coefficient, exponents in terms[1:]:
        size = _times(abs(coefficient), _monomial(exponents, names))
        total = Formula("+" if coefficient > 0 else "-", total, size)
    return total


@lru_cache(maxsize=1024)
def _monomial(exponents: Iterable[int], names: Names) -> list[Term]:
    return [_power(parameter(name), int(exponent)) for name, exponent in zip(names, exponents) if exponent]


def read(text: str, names: Names) -> Quotient:
    """Read a stored formula. Anything but a polynomial, or a quotient of two, raises ValueError."""
    outline, brackets = text, 1  # the text with each bracket as `_`
    while brackets:
        outline, brackets = re.subn(r"\([^()/]*\)", "_", outline)
    top, _, bottom = text.partition("/")
    try:
        if "/" in outline and not re.fullmatch(r"-?[\w*^]+/[\w^]+", outline):
            raise ValueError
        return Quotient.of(_polynomial(top, names), _polynomial(bottom or "1", names))
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{quoted(text)} is not a formula in {', '.join(names)}") from None


@lru_cache(maxsize=16)  # the probabilities of a strategy share their denominator
def _polynomial(text: str, names: Names) -> Polynomial:
    return fmpz_mpoly(exact.NAME.sub(lambda name: f"x{names.index(name[0])}", text), ring(len(names)))


def relation(inequality: Inequality, names: Names) -> Formula:
    """Make an inequality's tree, without minus signs. A bound on one parameter is solved for it."""
    polynomial = inequality.polynomial
    side = 1 if polynomial.leading_coefficient() > 0 else -1
    sign = (">" if side > 0 else "<") + ("" if inequality.strict else "=")
    if bound := inequality.as_bound():
        return statement(parameter(names[bound.axis]), sign, bound.value)
    positive = {exponents: side * size for exponents, size in polynomial.terms() if side * size > 0}
    left = polynomial.context().from_dict(positive)
    return statement(expanded(left, names), sign, expanded(left - side * polynomial, names))


def write_inequality(inequality: Inequality, names: Names) -> str:
    """Write an inequality as the text of its `relation`."""
    return to_text(relation(inequality, names))


@lru_cache(maxsize=4096)  # regions share their boundaries
def read_inequality(text: str, names: Names) -> Inequality:
    """Read a stored inequality, as a polynomial whose coefficients have no common factor."""
    left, sign, right = re.split(" ([<>]=?) ", text)
    difference = read(left, names) - read(right, names)
    if not difference.bottom.is_constant():
        raise ValueError("it divides by a parameter")
    polynomial = difference.top / (difference.top.content() or 1)
    return Inequality(polynomial if sign[0] == ">" else -polynomial, strict=len(sign) == 1)


def write_real(number: Real, name: str) -> str:
    """Write a threshold, such as `1/5` or `root of x^2 - 2 near 1.414214`."""
    if not isinstance(number, Root):
        return exact.to_text(number)
    near = decimal(number, identifying_digits(number))
    return f"root of {to_text(minimal_polynomial(number, name))} near {near}"


def read_real(text: str, name: str) -> Real:
    """Read a stored threshold."""
    if not (match := re.fullmatch(r"root of (.+) near (\S+)", text)):
        return exact.from_text(text)
    candidates = _roots_near(univariate(read(match[1], (name,)).top), Decimal(match[2]))
    if len(candidates) != 1:
        raise ValueError(f"{len(candidates)} roots are near {match[2]}")
    return candidates[0]


def minimal_polynomial(root: Root, name: str) -> Term:
    """Make the tree of the irreducible polynomial that has this root."""
    return expanded(from_univariate(root.polynomial), (name,))


def identifying_digits(root: Root) -> int:
    """Count the digits, at least seven, that tell a root from the others of its polynomial."""
    return next(k for k in itertools.count(7, 3) if _roots_near(root.polynomial, rounded(root, k)) == [root])


def _roots_near(polynomial: Univariate, centre: Decimal) -> list[Real]:
    """Find the roots within one unit of the decimal's last place."""
    unit = Fraction(10) ** int(centre.as_tuple().exponent)
    return roots(polynomial, Fraction(centre) - unit, Fraction(centre) + unit)


def rounded(number: Real, digits: int) -> Decimal:
    """Round a number to so many significant digits."""
    close = number.approximation(digits + 6) if isinstance(number, Root) else number
    return Context(prec=digits).divide(Decimal(close.numerator), Decimal(close.denominator))


def decimal(number: Real, digits: int) -> str:
    """Write a number to so many significant digits."""
    value = rounded(number, digits)
    return f"{value:f}" if -7 < value.adjusted() < digits else f"{value:e}"


def surd(root: Root) -> Term | None:
    """Solve a*x^2 + b*x + c = 0 for this root, as in `(sqrt(79) - 5)/3`. A higher degree gives None."""
    if len(root.coefficients) != 3:
        return None
    c, b, a = root.coefficients
    outside, inside = 1, b * b - 4 * a * c
    for factor in range(2, 1000):
        while inside % factor**2 == 0:
            outside, inside = outside * factor, inside // factor**2
    common = math.gcd(b, outside, 2 * a)
    whole, radical = -b // common, _times(outside // common, [Formula("call", "sqrt", inside)])
    sign = "+" if root > Fraction(-b, 2 * a) else "-"
    top = Formula("-", radical, -whole) if whole < 0 and sign == "+" else Formula(sign, whole, radical)
    return top if common == 2 * a else Formula("/", top, 2 * a // common)
