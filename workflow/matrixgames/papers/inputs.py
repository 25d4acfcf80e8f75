"""What the pipeline hands to a paper, and what the paper hands back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from matrixgames import exact
from matrixgames.games.choices import Profile
from matrixgames.learning.trace import Trace

Row = dict[str, Any]


@dataclass(frozen=True)
class StoredCase:
    """One case of an experiment, as it is stored."""

    game: Any
    summary: Row
    equilibria: list[Profile]
    trace: Trace | None

    @property
    def value(self) -> Fraction:
        return exact.from_text(self.summary["value_exact"])

    @property
    def bounds(self) -> tuple[Fraction, Fraction]:
        return exact.from_text(self.summary["lower_exact"]), exact.from_text(self.summary["upper_exact"])


Results = Mapping[str, Sequence[StoredCase]]


@dataclass
class Outputs:
    tables: dict[str, list[Row]] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)  # computed, under the names of the printed ones
    pictures: dict[str, Callable[[], Any]] = field(default_factory=dict)  # each draws its figure

    def add(self, prefix: str, figures: Mapping[str, Any]) -> None:
        self.figures.update({f"{prefix}, {name}": value for name, value in figures.items()})


def tuple_text(entries: Sequence[Any]) -> str:
    return f"({', '.join(map(str, entries))})"


def numbers_in(text: str) -> list[Fraction]:
    """The inverse of `tuple_text`."""
    return [exact.parse(entry) for entry in text.strip("()").split(",")]
