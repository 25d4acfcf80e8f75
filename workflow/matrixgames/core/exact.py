"""Exact numbers: from text and floats, and back."""

import math
import numbers
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from matrixgames.core import limits
from matrixgames.core.errors import InputError, notice, quoted

if TYPE_CHECKING:
    from flint import fmpq, fmpz

ZERO, ONE = Fraction(0), Fraction(1)
_DECIMAL = r"(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"  # possessive, so failing is quick
UNSIGNED = re.compile(_DECIMAL)
NAME = re.compile(r"[^\W\d]\w*")  # of a parameter, which may stand for a number
NUMBER = re.compile(rf"([+-]?{_DECIMAL})(?:\s*/\s*([+-]?{_DECIMAL}))?")
# A computed float within so many units of its last place of a fraction with such a denominator is that.
LAST_PLACES, SIMPLE = 8, 10**6
LONG_BITS = 2000  # from here on, it pays to cancel a strategy's fractions together
_long_floats: ContextVar[list[float] | None] = ContextVar("long_floats", default=None)


def parse(text: str) -> Fraction:
    """Read `-3`, `.5`, `1e-3` or `1/3`."""
    match = NUMBER.fullmatch(text.strip())
    if not match:
        raise InputError(f"{quoted(text)} is not a number")
    limits.require("digits in a number", len(text), limits.DIGITS)
    top, bottom = match.groups()
    if bottom is None:
        return _parse_decimal(top)
    if not (divisor := _parse_decimal(bottom)):
        raise InputError(f"{quoted(text)} divides by zero")
    return _parse_decimal(top) / divisor


def _parse_decimal(text: str) -> Fraction:
    if len(text) < 20 and text.isdigit():  # as most are, in a grid of 100,000 seeds
        return Fraction(int(text))
    exponent = text.lower().partition("e")[2].lstrip("+-0")
    if exponent and (len(exponent) > 9 or int(exponent) > limits.EXPONENT):
        raise InputError(f"the exponent of {quoted(text)} is past the limit of {limits.EXPONENT:,}")
    return Fraction(*Decimal(text).as_integer_ratio())


def number(value: object) -> Fraction:
    """Give the number that a user means by `value`: the float 0.1 is 1/10."""
    if isinstance(value, float) and math.isfinite(value):
        return Fraction(*Decimal(float.__repr__(value)).as_integer_ratio())
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | numbers.Real | Decimal):
        return parse(str(value))
    raise InputError(f"{quoted(value)} is not a number")


def computed(value: object) -> Fraction:
    """Give the number that a program means by `value`: the float that 1/3 gives is a third."""
    typed = number(value)
    if not isinstance(value, float) or (typed.denominator <= SIMPLE and len(repr(float(value))) < 16):
        return typed
    tolerance = LAST_PLACES * math.ulp(value)
    if _least_distance(typed) <= 2 * tolerance:  # few floats are, and this is far quicker than the search
        for simple in (typed.limit_denominator(10**digits) for digits in range(7)):
            if abs(simple - typed) <= tolerance:
                return typed if typed.denominator == 1 else simple
    if (long_floats := _long_floats.get()) is not None and not long_floats:
        long_floats.append(float(value))
    return typed


def _least_distance(x: Fraction) -> float:
    """Bound from below how near x is to any p/q with q <= SIMPLE.

    |qx - p| is least at the last convergent within the limit, and Euclid's algorithm gives that residue.
    """
    before, q, divided, residue = 0, 1, x.denominator, x.numerator % x.denominator
    while residue and (following := before + divided // residue * q) <= SIMPLE:
        before, q, divided, residue = q, following, residue, divided % residue
    return residue / (x.denominator * SIMPLE)


@contextmanager
def one_notice() -> Iterator[None]:
    """Give one notice if `computed` meets any floats inside that stand for no simple fraction."""
    if _long_floats.get() is not None:
        yield
        return
    long_floats: list[float] = []
    token = _long_floats.set(long_floats)
    try:
        yield
    finally:
        _long_floats.reset(token)
    if long_floats:
        message = f"floats such as {long_floats[0]!r} are no simple fractions, and are read as those decimals"
        notice(message)


def to_text(value: Fraction | int) -> str:
    """Write a fraction in full, where `str` refuses integers past 4,300 digits."""
    top, bottom = value.numerator, value.denominator
    if max(top.bit_length(), bottom.bit_length()) < 2000:
        return str(value)
    return str(Decimal(top)) if bottom == 1 else f"{Decimal(top)}/{Decimal(bottom)}"


def from_text(text: str) -> Fraction:
    """Read what `to_text` wrote, with no limit on length."""
    if len(text) < 600:
        return Fraction(text)
    top, _, bottom = text.partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def to_decimal(value: Fraction, digits: int = 6) -> str:
    """Round `value` to so many significant digits, even outside the range of floats."""
    rounded = Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator))
    if not value or -300 < rounded.adjusted() < 300:
        return f"{float(rounded):.{digits}g}"
    return f"{rounded.normalize():e}"


def as_typed(value: Fraction) -> str:
    """Write a decimal where a short one is exact, and else a fraction."""
    decimal = to_decimal(value)
    return decimal if "e" not in decimal and Fraction(decimal) == value else shortened(value)


def shortened(value: Fraction) -> str:
    """Write a fraction, with the middle of a very long numerator or denominator left out."""
    parts = to_text(value).split("/")
    return "/".join(p if len(p) <= 24 else f"{p[:6]}...{p[-4:]} [{len(p.lstrip('-'))} digits]" for p in parts)


def from_flint(number: "fmpq | fmpz") -> Fraction:
    """Convert a number of python-flint."""
    return Fraction(int(number.numerator), int(number.denominator))


def to_float(value: Fraction) -> float:
    """Give the nearest float, which is infinite past their range."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def round_down(value: Fraction) -> float:
    """Give the largest float that is at most `value`, so that a lower bound stays one."""
    nearest = min(to_float(value), sys.float_info.max)
    if nearest == -math.inf or isinstance(value, float):
        return nearest
    top, bottom = nearest.as_integer_ratio()  # whole numbers compare far quicker than a float and a Fraction
    return (
        nearest if top * value.denominator <= value.numerator * bottom else math.nextafter(nearest, -math.inf)
    )


def round_up(value: Fraction) -> float:
    """Give the smallest float that is at least `value`, so that an upper bound stays one."""
    return 0.0 - round_down(-value)


def over_common_denominator(values: Sequence[Fraction]) -> tuple[list[int], int]:
    """Give the numerators over the least common denominator, and that denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    denominators = {bottom for _, bottom in ratios}
    common = math.lcm(*denominators)
    factors = {denominator: common // denominator for denominator in denominators}
    return [top * factors[bottom] for top, bottom in ratios], common


def normalised(weights: Iterable[Any]) -> tuple[Fraction, ...]:
    """Make probabilities in proportion to integer or rational weights, or uniform ones if all are zero."""
    weights = list(weights)
    total = sum(weights)
    if not total:
        return (Fraction(1, len(weights)),) * len(weights)
    if isinstance(total, int) and total > 0 and total.bit_length() > LONG_BITS:
        return _long_shares(weights, total)
    return tuple(
        ZERO if not weight else ONE if weight == total else Fraction(weight, total) for weight in weights
    )


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """`Fraction` takes a Rational's terms as they are."""

    numerator: int
    denominator: int


def _long_shares(weights: list[int], total: int) -> tuple[Fraction, ...]:
    """Divide each weight by their very long total, in lowest terms.

    One long gcd serves all: a factor that the total shares with a weight divides the weights' product.
    """
    from flint import fmpz

    modulus, product = fmpz(total), fmpz(1)
    for weight in filter(None, weights):
        product = product * weight % modulus
    shared = int(product.gcd(modulus))

    def share(weight: int) -> Fraction:
        factor = math.gcd(weight, shared)
        return Fraction(_LowestTerms(weight // factor, total // factor))  # type: ignore[call-overload]

    return tuple(share(weight) if weight else ZERO for weight in weights)
