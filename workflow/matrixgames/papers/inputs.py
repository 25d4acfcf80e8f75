"""What the pipeline hands to a paper, and what the paper hands back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from matrixgames.checks.nash import certify
from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.games.choices import Profile, Strategy
from matrixgames.learning.trace import Trace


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

    def guarantee(self, player: int, mix: Strategy) -> Fraction:
        """The most that the first player pays with this strategy, or the least with it as the second's."""
        row, column = self.equilibria[0]
        best = certify(self.game, (row, mix) if player else (mix, column)).best
        return -best[0] if player else best[1]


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
