"""A summary as a grid of cases, and the words with which figures name its parts."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, joined, line, plain, symbol

PLAYERS = ("first player", "second player")
Value = int | str  # of a parameter, as a summary stores it; a flag is an int too
SEED = "seed"  # the parameter that repeats a case, and so gets no axis of its own
LARGEST = 1e300  # past this, an axis's own arithmetic overflows
_STORED_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


@dataclass(frozen=True)
class Sweep:
    rows: list[Row]
    axes: dict[str, list[Value]]  # the values of each parameter that varies; numbers rise

    @classmethod
    def of(cls, summary: Sequence[Row], parameters: Sequence[str]) -> "Sweep":
        values = {name: list(dict.fromkeys(row[name] for row in summary)) for name in parameters}
        varying = {name: own for name, own in values.items() if len(own) > 1}
        return cls(
            list(summary),
            {name: sorted(own, key=_exactly) if are_numbers(own) else own for name, own in varying.items()},
        )

    @property
    def settings(self) -> list[str]:
        return [name for name in self.axes if name != SEED]

    def richest(self, count: int) -> list[str]:
        """Pick the settings with the most values, in the config's order. They get the axes."""
        chosen = sorted(self.settings, key=lambda name: -len(self.axes[name]))[:count]
        return [name for name in self.settings if name in chosen]

    def is_on_a_scale(self, name: str) -> bool:
        return are_numbers(self.axes[name]) and not any(math.isnan(drawable(one)) for one in self.axes[name])

    def positions(self, name: str) -> dict[Value, int]:
        return {value: place for place, value in enumerate(self.axes[name])}

    def ordered(self, names: Sequence[str]) -> list[Row]:
        """Sort the cases, with the first of these parameters changing slowest."""
        positions = {name: self.positions(name) for name in names}
        return sorted(self.rows, key=lambda row: [positions[name][row[name]] for name in names])

    def split(self, names: Sequence[str]) -> list[list[Row]]:
        """Put the cases in a group for each combination of these parameters."""
        groups: dict[tuple[Value, ...], list[Row]] = {}
        for row in self.ordered(names):
            groups.setdefault(tuple(row[name] for name in names), []).append(row)
        return list(groups.values())

    def label(self, row: Mapping[str, Value], names: Sequence[str] | None = None) -> str:
        named = self.axes if names is None else names
        return cut(", ".join(f"{name} = {tick_text(row[name])}" for name in named), 45)

    def title(self, row: Mapping[str, Value], names: Sequence[str]) -> Line:
        """Word a panel's title like `label`, with symbols typeset unless it had to be cut short."""
        typeset = joined(line(symbol(name), " = ", tick_text(row[name])) for name in names)
        return typeset if plain(typeset) == self.label(row, names) else line(self.label(row, names))


def are_numbers(values: Sequence[Value]) -> bool:
    """Tell whether all are numbers as a summary stores them. A text such as 1e3 or 1/0 is a name."""
    return all(_STORED_NUMBER.fullmatch(str(value)) for value in values)


def _exactly(value: Value) -> Fraction:
    return exact.from_text(str(value))


def drawable(number: str | float | Fraction | None) -> float:
    """Return a stored number as a float, or NaN if there is none that an axis can hold."""
    if number is None:
        return math.nan
    size = exact.from_text(number) if isinstance(number, str) else number
    return float(size) if -LARGEST < size < LARGEST else math.nan


def tick_text(value: Value) -> str:
    """Write a number in the shortest form that is exact, and a flag as the config spells it."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if "/" in text and are_numbers([text]):
        text = exact.as_typed(_exactly(text))
    return cut(text, 14 if are_numbers([value]) else 24)


def cut(text: str, most: int = 30) -> str:
    """Leave out the middle of a long text, since labels that are alike most often differ at an end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[len(text) - (most - 1) // 2 :]}"
