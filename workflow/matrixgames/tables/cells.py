"""What stands in a table: labels along its sides, and in its cells exact numbers, bounds, floats or text."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from matrixgames.core import exact
from matrixgames.core.errors import InputError, unknown

SHORT = 15  # characters. A longer fraction is shown as a decimal.
CONVERGED = Fraction(1, 10**8)  # bounds this close stand for one number; times its size, if over 1
STORED_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(/[1-9][0-9]*)?")
_FLAGS = {"yes": "true", "on": "true", "no": "false", "off": "false"}

Record = Mapping[str, object]  # a row of a stored table


class Bounds(NamedTuple):
    """Proved bounds on a number that is not known exactly."""

    lower: Fraction
    upper: Fraction

    @property
    def middle(self) -> Fraction:
        return (self.lower + self.upper) / 2

    @property
    def is_converged(self) -> bool:
        return self.upper - self.lower <= CONVERGED * max(exact.ONE, abs(self.middle))


Number = int | Fraction | float | Bounds
Cell = Number | str | None


def cell_of(record: Record, column: str) -> Cell:
    """Return a column's entry in the most exact form that the record has."""
    stored = record.get(f"{column}_exact") or record.get(column)
    if column == "value" and "value_exact" in record and not record["value_exact"]:
        ends = [cell_of(record, side) for side in ("lower", "upper")]
        if all(isinstance(end, Fraction | float) for end in ends):
            return Bounds(*map(Fraction, ends))  # type: ignore[arg-type]
    if isinstance(stored, str) and STORED_NUMBER.fullmatch(stored):
        return exact.from_text(stored)
    if isinstance(stored, float) and math.isnan(stored):
        return None
    is_number = type(stored) in (int, Fraction, Bounds) or (
        isinstance(stored, float) and math.isfinite(stored)
    )
    return stored if is_number or stored is None else in_full(stored)  # type: ignore[return-value]


def bounds_of(number: Number) -> Bounds:
    """Return the range in which a number lies. The float that 1/3 gives stands for a third."""
    return number if isinstance(number, Bounds) else Bounds(*[exact.computed(number)] * 2)


def point(cell: Cell) -> Fraction | None:
    """Return the one number that a cell stands for, if there is one."""
    if cell is None or isinstance(cell, str):
        return None
    return bounds.middle if (bounds := bounds_of(cell)).is_converged else None


def in_full(entry: object) -> str:
    """Write any entry of a stored table with every digit."""
    if isinstance(entry, list):
        return ("; " if any(isinstance(part, str) for part in entry) else " ").join(map(str, entry))
    if isinstance(entry, Bounds):
        return f"{exact.round_down(entry.lower)} to {exact.round_up(entry.upper)}"
    if isinstance(entry, Fraction):
        return exact.to_text(entry)
    return "" if entry is None else str(entry).lower() if isinstance(entry, bool) else str(entry)


def shown(cell: Cell, places: int | None = None) -> str:
    """Write a cell for people: to so many decimal places, or else as a short fraction or in six digits.

    Bounds are one number where both round to it, and otherwise a range, which is rounded outwards.
    """
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, Bounds):
        return _shown_bounds(cell, places)
    number = exact.number(cell)
    if places is not None:
        return rounded(number, places)
    text = exact.to_text(number)
    return text if len(text) <= SHORT and not isinstance(cell, float) else exact.to_decimal(number)


def _shown_bounds(bounds: Bounds, places: int | None) -> str:
    if places is None:
        if bounds.is_converged:
            return exact.to_decimal(bounds.middle)
        ends = (rounded(end, 6, outwards) for end, outwards in zip(bounds, (math.floor, math.ceil)))
        return " to ".join(end.rstrip("0").removesuffix(".") for end in ends)
    if rounded(bounds.lower, places) == rounded(bounds.upper, places):
        return rounded(bounds.lower, places)
    return f"{rounded(bounds.lower, places, math.floor)} to {rounded(bounds.upper, places, math.ceil)}"


def rounded(number: Fraction, places: int, to_whole: Callable[[Fraction], int] | None = None) -> str:
    """Write the number to so many decimal places. Unless `to_whole` rounds it, a half goes away from zero."""
    scaled = number * Fraction(10) ** places
    units = to_whole(scaled) if to_whole else int(scaled + Fraction(1 if scaled > 0 else -1, 2))
    return f"{Decimal(f'{exact.to_text(units)}e{-places}'):f}"


def label(key: object) -> str:
    """Write what names a row or a column. A parameter's 1/2 is 0.5, as in every rendered table."""
    return exact.as_typed(key) if isinstance(key, Fraction) else in_full(key)


def label_in(record: Record, column: str) -> str:
    """Write a record's entry as a label: as the exact number, where that is stored beside a float."""
    return label(cell_of(record, column) if record.get(f"{column}_exact") else record.get(column))


def meaning(text: str) -> Fraction | str:
    """Return what two spellings of a label share, such as 0,5 and 1/2, or Yes and true."""
    with suppress(InputError):
        return exact.parse(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    words = " ".join(text.casefold().split())
    return _FLAGS.get(words, words)


class Labels:
    """The labels of one column, among which those that a user has typed are looked up."""

    def __init__(self, keys: Iterable[object]) -> None:
        self._texts = dict.fromkeys(map(label, dict.fromkeys(keys)))
        self._by_meaning = {meaning(text): text for text in reversed(self._texts)}

    def get(self, typed: str) -> str | None:
        """Return the label that is spelt so, or else one with the same meaning."""
        return typed if typed in self._texts else self._by_meaning.get(meaning(typed))

    def named(self, typed: str) -> str:
        """Return the label like `get`, or refuse with those that there are."""
        if (text := self.get(typed)) is None:
            raise InputError(unknown("value", typed, list(self._texts)[:30]))
        return text
