"""Games in normal form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from matrixgames.core import exact
from matrixgames.displayable import Displayable
from matrixgames.games.choices import Infoset, Outline, numbered
from matrixgames.games.matrices.payoffs import Payoffs

PLAYERS = ("Row", "Column")


@dataclass(frozen=True, eq=False, repr=False)
class MatrixGame(Displayable):
    A: Payoffs  # what the row player receives
    B: Payoffs | None = None  # what the column player receives; None stands for -A
    row_labels: tuple[str, ...] = ()
    column_labels: tuple[str, ...] = ()
    players: tuple[str, str] = PLAYERS
    title: str = ""
    reading: str = ""  # the line on how its table was read, if it came from one

    def __repr__(self) -> str:
        return "MatrixGame({} x {}, players={!r})".format(*self.shape, self.players)

    @property
    def shape(self) -> tuple[int, int]:
        return self.A.shape

    @property
    def rows(self) -> tuple[str, ...]:
        return self.row_labels or numbered(self.shape[0])

    @property
    def columns(self) -> tuple[str, ...]:
        return self.column_labels or numbered(self.shape[1])

    @property
    def outline(self) -> Outline:
        return Outline("matrix", self.shape, self.total is not None)

    @cached_property
    def infosets(self) -> tuple[tuple[Infoset, ...], tuple[Infoset, ...]]:
        return (Infoset("", self.rows),), (Infoset("", self.columns),)

    @cached_property
    def payoffs(self) -> tuple[Payoffs, Payoffs]:
        return self.A, -self.A if self.B is None else self.B

    @cached_property
    def total(self) -> Fraction | None:
        """What the two payoffs add up to in every cell, or None if that varies."""
        if self.B is None:
            return exact.ZERO
        if len({self.A[k, k] + self.B[k, k] for k in range(min(*self.shape, 8))}) > 1:
            return None  # as in most general-sum games, which spares adding all cells
        sums = self.A + self.B
        return sums[0, 0] if sums.numerators.min() == sums.numerators.max() else None

    def restricted(self, rows: Sequence[int], columns: Sequence[int]) -> "MatrixGame":
        """With only these strategies, which keep their labels."""
        labels = self.rows, self.columns
        return MatrixGame(
            self.A.block(rows, columns),
            self.B and self.B.block(rows, columns),
            tuple(labels[0][row] for row in rows),
            tuple(labels[1][column] for column in columns),
            self.players,
            self.title,
        )

    def zero_sum(self, player: int, sign: int = 1) -> "MatrixGame":
        """The zero-sum game in which the row player receives `sign` times this player's payoff."""
        return replace(self, A=self.payoffs[player] if sign > 0 else -self.payoffs[player], B=None)


def own_payoffs(game: MatrixGame, player: int) -> Payoffs:
    """With a row for each of the player's strategies."""
    return game.payoffs[1].T if player else game.A
