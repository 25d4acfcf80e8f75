"""Whether a printed number is right to the digits that are printed."""

import math
from decimal import Decimal
from fractions import Fraction

from matrixgames.core import exact

CUT_FROM = 3  # a decimal with this many places may have been cut short, and not rounded


def agreement(printed: str, lower: Fraction, upper: Fraction, rounded_from: int | None = None) -> str | None:
    """Say how the printed number agrees with one between these bounds: "", "rounded" or "cut short".

    Return None if it does not. A fraction or a whole number is meant exactly, and so is a decimal with fewer
    places than `rounded_from`. A percentage is a decimal with two more places.
    """
    digits = printed.removesuffix("%")
    shift = 2 if printed.endswith("%") else 0
    number = exact.parse(digits) / 10**shift
    if lower <= number <= upper:
        return ""
    if "/" in printed or printed.lstrip("+-").isdecimal():
        return None
    places = shift - int(Decimal(digits).as_tuple().exponent)
    if rounded_from is not None and places < rounded_from:
        return None
    unit = Fraction(10) ** -places
    if lower - unit / 2 <= number <= upper + unit / 2:
        return "rounded"
    is_cut = any(number == math.trunc(bound / unit) * unit for bound in (lower, upper))
    return "cut short" if is_cut and places >= CUT_FROM else None
