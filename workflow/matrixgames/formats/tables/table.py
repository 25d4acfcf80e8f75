"""A rectangle of cells that are meant as payoffs, with their labels. The cells have not been read yet."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from matrixgames.formats.tables.cells import Cell
from matrixgames.games.matrices.matrix import PLAYERS


@dataclass(frozen=True, eq=False)
class Table:
    cells: list[list[Cell]]
    place: Callable[[int, int], str]  # where the cell at a row and a column stands in the file
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    players: tuple[str, str] = PLAYERS
    title: str = ""
    set_off: tuple[bool, bool] = (False, False)  # whether a gap stands before the last row, and column

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells), len(self.cells[0])

    @property
    def T(self) -> "Table":
        return replace(
            self,
            cells=[list(column) for column in zip(*self.cells)],
            place=lambda i, j: self.place(j, i),
            row_labels=self.column_labels,
            column_labels=self.row_labels,
            set_off=self.set_off[::-1],
        )

    def with_rows(self, rows: Sequence[int]) -> "Table":
        """These rows alone, in this order."""
        return replace(
            self,
            cells=[self.cells[i] for i in rows],
            place=lambda i, j: self.place(rows[i], j),
            row_labels=[self.row_labels[i] for i in rows] if self.row_labels else (),
            set_off=(self.set_off[0] and rows[-1] == len(self.cells) - 1, self.set_off[1]),
        )

    def with_columns(self, columns: Sequence[int]) -> "Table":
        return self.T.with_rows(columns).T

    def ordered(self, rows: Sequence[str], columns: Sequence[str]) -> "Table":
        """With rows and columns in the order of these labels, where they are its own in another order."""
        table = self
        if order := _permutation(self.row_labels, rows):
            table = table.with_rows(order)
        if order := _permutation(self.column_labels, columns):
            table = table.with_columns(order)
        return table

    def find(self, cell: Cell, blanks: Collection[int] = ()) -> str | None:
        """The first place of such a cell, leaving out these positions of the diagonal."""
        rows = ((i, row) for i, row in enumerate(self.cells) if cell in row)
        spots = ((i, j) for i, row in rows for j, own in enumerate(row) if own == cell)
        return next((self.place(i, j) for i, j in spots if i != j or i not in blanks), None)


def _permutation(labels: Sequence[str], wanted: Sequence[str]) -> list[int] | None:
    positions = {label: k for k, label in enumerate(labels)}
    if list(labels) == list(wanted) or len(positions) < len(labels) or sorted(labels) != sorted(wanted):
        return None
    return [positions[label] for label in wanted]
