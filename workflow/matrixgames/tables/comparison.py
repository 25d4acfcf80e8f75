"""Whether a printed figure is right. A user's `published` tables and both papers are judged here."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from matrixgames.core import exact
from matrixgames.tables import cells
from matrixgames.tables.cells import Bounds, Cell

# From the worst to the best. docs/tables.md defines them.
STATUSES = ("mismatch", "undecided", "erratum", "equivalent", "truncated", "match")
FAILING = ("mismatch", "undecided")
AGREEING = ("match", "truncated")
CUT_FROM = 3  # a decimal with this many places may have been cut short, and not rounded


class PrintedNumber(NamedTuple):
    """A number as a paper prints it."""

    value: Fraction
    places: int | None  # None for a fraction or a whole number, which is meant exactly

    @property
    def rounding(self) -> Bounds:
        """The numbers that round to this one."""
        half = 0 if self.places is None else Fraction(10) ** -self.places / 2
        return Bounds(self.value - half, self.value + half)

    @property
    def reach(self) -> Bounds:
        """The numbers that give this one, which must not be negative, when rounded or cut short."""
        if self.places is None or self.places < CUT_FROM:
            return self.rounding
        return Bounds(self.rounding.lower, self.value + Fraction(10) ** -self.places * (1 - cells.CONVERGED))

    def is_cut_from(self, number: Fraction) -> bool:
        if self.places is None or self.places < CUT_FROM:
            return False
        return math.trunc(number * 10**self.places) == self.value * 10**self.places


@lru_cache(maxsize=1024)
def printed_number(text: str) -> PrintedNumber | None:
    """Read `-3`, `1/3`, `0.50` or `1.5e-3`. A percentage is a decimal with two more places."""
    digits = text.removesuffix("%")
    if not exact.NUMBER.fullmatch(digits):
        return None
    shift = 2 if text.endswith("%") else 0
    is_exact = "/" in text or text.lstrip("+-").isdecimal()
    places = None if is_exact else shift - int(Decimal(digits).as_tuple().exponent)
    return PrintedNumber(exact.parse(digits) / 10**shift, places)


def agreement(printed: str, computed: Cell) -> str:
    """Return `match`, `truncated`, `undecided` or `mismatch`."""
    number = printed_number(printed)
    if computed is None or isinstance(computed, str) or number is None:
        is_same = computed is not None and cells.meaning(printed) == cells.meaning(cells.in_full(computed))
        return "match" if is_same else "mismatch"
    bounds, rounding = cells.bounds_of(computed), number.rounding
    overlap = bounds.lower <= rounding.upper and rounding.lower <= bounds.upper
    rounds = [rounding.lower <= end <= rounding.upper for end in bounds]
    if all(rounds) or (number.places is None and overlap and bounds.is_converged):
        return "match"
    cut = list(map(number.is_cut_from, bounds))
    if all(cut):
        return "truncated"
    return "undecided" if overlap or any(cut) else "mismatch"


def status_of(printed: str, corrected: str | None, computed: Cell) -> str:
    """Judge a figure like `agreement`. It is an `erratum` if it is wrong, and its correction is right."""
    status = agreement(printed, computed)
    if status != "mismatch" or corrected is None:
        return status
    return {"mismatch": "mismatch", "undecided": "undecided"}.get(agreement(corrected, computed), "erratum")


def as_printed(computed: Cell, printed: str) -> str:
    """Write the computed figure in the printed one's form: to as many places, or as a percentage."""
    number = printed_number(printed)
    if computed is None or isinstance(computed, str) or number is None or number.places is None:
        return cells.shown(computed)
    if not printed.endswith("%"):
        return cells.shown(computed, number.places)
    percent = Bounds(*(100 * end for end in cells.bounds_of(computed)))
    return f"{cells.shown(percent, number.places - 2)}%"
