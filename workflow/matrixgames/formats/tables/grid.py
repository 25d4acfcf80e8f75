"""A file's cells, before anything is known of what they mean."""

import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

from matrixgames.core import exact
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.writing import as_given


@dataclass(frozen=True)
class Grid:
    rows: dict[int, list[Cell]]  # by line or row number, without empty rows or empty cells at the end
    names: Collection[str]  # the parameters that cells may use
    separator: str = ""  # of a text file
    unit: str = "line"  # what stands before a row's number in a message
    scores: bool = False  # whether 8-2 is a payoff

    @cached_property
    def is_payoff(self) -> Callable[[Cell], bool]:
        names, scores = self.names, self.scores
        return cache(lambda cell: cells.is_payoff(cell, names) or (scores and bool(cells.score(cell))))

    def cell(self, row: int, column: int) -> Cell:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def label(self, row: int, column: int) -> str:
        return label_of(self.cell(row, column))

    def filled(self, *rows: int) -> list[int]:
        """The columns in which one of these rows has something."""
        width = max((len(self.rows[row]) for row in rows), default=0)
        return [column for column in range(width) if any(self.cell(row, column) != "" for row in rows)]

    def has_payoff(self, row: int) -> bool:
        return any(map(self.is_payoff, self.rows[row]))

    def payoff_rows(self, rows: Iterable[int]) -> list[int]:
        return list(filter(self.has_payoff, rows))

    def payoff_columns(self, rows: Collection[int]) -> list[int]:
        return [column for column in self.filled(*rows) if not self.is_text(rows, column)]

    def is_text(self, rows: Iterable[int], column: int) -> bool:
        return not any(self.is_payoff(self.cell(row, column)) for row in rows)

    def only_rows(self, rows: Iterable[int]) -> "Grid":
        return replace(self, rows={row: self.rows[row] for row in rows})

    def without_columns(self, columns: Collection[int]) -> "Grid":
        """With these columns emptied. The other cells keep their places."""
        rows = {
            number: trimmed(["" if column in columns else cell for column, cell in enumerate(row)])
            for number, row in self.rows.items()
        }
        return replace(self, rows={number: row for number, row in rows.items() if row})

    def place(self, row: int, column: int) -> str:
        """`column` counts from 0."""
        return f"{self.unit} {row}, column {column + 1} (cell {letters(column)}{row})"


def column_name(column: int) -> str:
    return f"column {column + 1} ({letters(column)})"


def letters(column: int) -> str:
    """A spreadsheet's name for a column, counted from 0."""
    name, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        name = chr(ord("A") + letter) + name
    return name


def trimmed(row: Iterable[Cell]) -> list[Cell]:
    row = [cell.strip(" \t\n\u00a0\u200b\ufeff\u3000") if isinstance(cell, str) else cell for cell in row]
    while row and row[-1] == "":
        row.pop()
    return row


def label_of(cell: Cell) -> str:
    if not isinstance(cell, str):
        return exact.to_decimal(cell, 15)
    return unicodedata.normalize("NFC", " ".join(as_given(cell).split()))


def is_corner(cell: Cell) -> bool:
    """Whether the cell shows that labels stand beside it and below it."""
    return cell == "" or names_players(cell)


def names_players(cell: Cell) -> bool:
    return isinstance(cell, str) and "\\" in cell


def counts_up(labels: list[str]) -> bool:
    """Whether these are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(labels == [str(start + k) for k in range(len(labels))] for start in (0, 1))
