"""A rectangle of cells that are meant as payoffs, with their labels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from matrixgames.core.formula import Term
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Remark
from matrixgames.games.matrices.matrix import PLAYERS

Outcome = tuple[Term, ...]  # the row player's payoff, or both players'


@dataclass(frozen=True, eq=False)
class Table:
    cells: np.ndarray  # of objects: each a Cell, or None on an empty diagonal
    place: Callable[[int, int], str]  # where the cell at a row and a column stands in the file
    rows: Sequence[str] = ()  # the labels, if there are any
    columns: Sequence[str] = ()
    players: tuple[str, str] = PLAYERS
    title: str = ""
    set_off: tuple[bool, bool] = (False, False)  # whether a gap stands before the last row, and column
    remarks: tuple[Remark, ...] = ()
    outcomes: Mapping[Cell | None, Outcome] = field(default_factory=dict)  # once the cells have been read

    @property
    def shape(self) -> tuple[int, int]:
        return self.cells.shape[0], self.cells.shape[1]

    @property
    def T(self) -> "Table":
        return replace(
            self,
            cells=self.cells.T,
            place=lambda i, j: self.place(j, i),
            rows=self.columns,
            columns=self.rows,
            set_off=self.set_off[::-1],
        )

    @property
    def has_same_labels(self) -> bool:
        """Whether both players have the same strategies, in any order."""
        return bool(self.rows) and sorted(self.rows) == sorted(self.columns)

    def number(self, i: int, j: int) -> Fraction | None:
        """Give the first payoff of a cell that has been read, unless it is a formula."""
        term = self.outcomes[self.cells[i, j]][0]
        return term if isinstance(term, Fraction) else None

    def find(self, cell: Cell | None) -> str | None:
        """Name the first place of such a cell."""
        return next((self.place(i, j) for (i, j), own in np.ndenumerate(self.cells) if own == cell), None)

    def remarked(self, *remarks: Remark) -> "Table":
        return replace(self, remarks=(*self.remarks, *remarks))

    def with_rows(self, rows: Sequence[int]) -> "Table":
        """Keep these rows alone, in this order."""
        return replace(
            self,
            cells=self.cells[list(rows)],
            place=lambda i, j: self.place(rows[i], j),
            rows=[self.rows[i] for i in rows] if self.rows else (),
            set_off=(self.set_off[0] and rows[-1] == len(self.cells) - 1, self.set_off[1]),
        )

    def with_columns(self, columns: Sequence[int]) -> "Table":
        return self.T.with_rows(columns).T

    def ordered(self, rows: Sequence[str], columns: Sequence[str]) -> "Table":
        """Put rows and columns in the order of these labels, where they are its own in another order."""
        return self._rows_as(rows).T._rows_as(columns).T

    def _rows_as(self, wanted: Sequence[str]) -> "Table":
        positions = {label: i for i, label in enumerate(self.rows)}
        is_permutation = 0 < len(positions) == len(self.rows) and sorted(self.rows) == sorted(wanted)
        return self.with_rows([positions[label] for label in wanted]) if is_permutation else self


def as_array(rows: Sequence[Sequence[Cell]]) -> np.ndarray:
    return np.array(rows, dtype=object)
