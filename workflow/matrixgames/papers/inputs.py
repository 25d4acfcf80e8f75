"""The stored results that a paper's module takes, the outputs that it returns, and their shared helpers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

from matrixgames.checks.nash import certify
from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.documents.display import Row
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.square import SquareGame
from matrixgames.learning.trace import Trace
from matrixgames.papers.comparison import Printed
from matrixgames.tables.equivalence import Quantity, Witnesses

if TYPE_CHECKING:
    from matplotlib.figure import Figure

G = TypeVar("G", bound=Game)


@dataclass(frozen=True)
class StoredCase:
    """One case of an experiment, as it is stored."""

    game: Game
    summary: Row
    equilibria: list[Profile]
    trace: Trace | None

    def game_as(self, kind: type[G]) -> G:
        """Return the game, which the paper's tables need to be of this kind."""
        if not isinstance(self.game, kind):
            raise InputError(f"the paper's tables need {kind.noun}, and not {self.game.noun}")
        return self.game

    @property
    def matrix(self) -> MatrixGame:
        return self.game_as(MatrixGame)

    @property
    def square(self) -> SquareGame:
        return self.game_as(SquareGame)

    @property
    def value(self) -> Fraction:
        return exact.from_text(self.summary["value_exact"])

    @property
    def bounds(self) -> tuple[Fraction, Fraction]:
        return exact.from_text(self.summary["lower_exact"]), exact.from_text(self.summary["upper_exact"])

    def guarantee(self, player: int, mix: Strategy) -> Fraction:
        """Return what the first player pays if `player` uses this mix and the opponent best responds."""
        row, column = self.equilibria[0]
        best = certify(self.matrix, (row, mix) if player else (mix, column)).best
        return -best[0] if player else best[1]


Results = Mapping[str, Sequence[StoredCase]]  # by experiment


@dataclass(frozen=True)
class Inputs:
    """What a paper's tables are built from."""

    results: Results
    printed: Printed
    witnesses: Witnesses

    def is_optimal(self, name: str, case: StoredCase, player: int, printed: Mapping[str, str]) -> bool:
        """Tell whether an optimal strategy has these printed probabilities, and plays nothing else."""
        (infoset,) = case.matrix.infosets[player]
        figures = {
            Quantity(player, infoset.name, action): printed.get(action, "0") for action in infoset.actions
        }
        return self.witnesses.confirm(name, case.matrix, "nash", figures, case.equilibria[0])


@dataclass
class Outputs:
    """What a paper's module computes."""

    tables: dict[str, list[Row]] = field(default_factory=dict)
    figures: dict[str, object] = field(default_factory=dict)  # computed, under the names of the printed ones
    pictures: dict[str, Callable[[], "Figure"]] = field(default_factory=dict)  # each draws its figure

    def add(self, prefix: str, figures: Mapping[str, object]) -> None:
        """Record computed figures, each under the name `PREFIX, NAME`."""
        self.figures.update({f"{prefix}, {name}": value for name, value in figures.items()})


def tuple_text(entries: Sequence[object]) -> str:
    """Write the entries as the papers do: (1/2, 0)."""
    return f"({', '.join(map(str, entries))})"


def numbers_in(text: str) -> list[Fraction]:
    """Read the numbers of a tuple such as (1/2, 0)."""
    return [exact.parse(entry) for entry in text.strip("()").split(",")]


def neighbours(vertex: int, n: int) -> list[int]:
    """List the vertices of the n-cube that differ from this one in one coin."""
    return [vertex ^ 1 << coin for coin in range(n)]


def favoured(value: Fraction, first: str, second: str) -> str:
    """Name the player whom a game with this value favours."""
    return first if value > 0 else second if value < 0 else "nobody"
