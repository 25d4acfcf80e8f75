"""A summary as a grid of cases, and the words with which figures name its parts."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, Span, joined, line, plain, printable, symbol

PLAYERS = ("first player", "second player")
Value = int | str  # of a parameter, as a summary stores it; a flag is an int too
SEED = "seed"  # the parameter that repeats a case, and so gets no axis of its own
LARGEST = 1e300  # past this, an axis's own arithmetic overflows
_STORED_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*|\.[0-9]+)?")


@dataclass(frozen=True)
class Sweep:
    """The cases of an experiment, and the parameters along which a figure can show them."""

    rows: list[Row]  # of the summary
    axes: Mapping[str, Sequence[Value]]  # the values of each parameter that varies; numbers rise
    headings: Mapping[str, str] = field(default_factory=dict)  # what the config calls parameters and columns

    @classmethod
    def of(
        cls, summary: Sequence[Row], parameters: Sequence[str], headings: Mapping[str, str] | None = None
    ) -> "Sweep":
        """Find the axes. Cases that leave half of a grid empty get one axis, with a place for each."""
        values = {name: list(dict.fromkeys(row[name] for row in summary)) for name in parameters}
        axes = {
            name: sorted(taken, key=_exactly) if are_numbers(taken) else taken
            for name, taken in values.items()
            if len(taken) > 1
        }
        sweep = cls(list(summary), axes, headings or {})
        if math.prod(map(len, axes.values())) < 2 * len(summary):
            return sweep
        joint = ", ".join(sweep.heading(name) for name in sweep.settings)
        rows = [row | {joint: ", ".join(tick_text(row[name]) for name in sweep.settings)} for row in summary]
        seeds = {SEED: axes[SEED]} if SEED in axes else {}
        return cls(rows, {joint: list(dict.fromkeys(row[joint] for row in rows))} | seeds, sweep.headings)

    @property
    def settings(self) -> list[str]:
        """The parameters that vary, but for the seed."""
        return [name for name in self.axes if name != SEED]

    def heading(self, name: str) -> str:
        """Return what a parameter or a column is called."""
        return printable(self.headings.get(name, name))

    def typeset(self, name: str) -> Span:
        """Return the heading for an axis, on which a name such as `theta_H` is a symbol."""
        return symbol(cut(self.heading(name), 60))

    def richest(self, count: int) -> list[str]:
        """Pick the settings with the most values, in the config's order. They get the axes."""
        chosen = sorted(self.settings, key=lambda name: -len(self.axes[name]))[:count]
        return [name for name in self.settings if name in chosen]

    def is_on_a_scale(self, name: str) -> bool:
        """Tell whether the parameter's values are numbers that an axis can hold."""
        return are_numbers(self.axes[name]) and not any(
            math.isnan(drawable(value)) for value in self.axes[name]
        )

    def positions(self, name: str) -> dict[Value, int]:
        """Number the parameter's values from 0."""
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
        """Name a case by these parameters, or by all that vary."""
        named = self.axes if names is None else names
        return cut(", ".join(f"{self.heading(name)} = {tick_text(row[name])}" for name in named), 45)

    def title(self, row: Mapping[str, Value], names: Sequence[str]) -> Line:
        """Word a panel's title like `label`, with symbols typeset unless it had to be cut short."""
        typeset = joined(line(self.typeset(name), " = ", tick_text(row[name])) for name in names)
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
