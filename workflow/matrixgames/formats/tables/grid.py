"""A file's cells, before anything is known of what they mean."""

from dataclasses import dataclass

from matrixgames.formats.tables.cells import Cell


@dataclass(frozen=True)
class Grid:
    rows: dict[int, list[Cell]]  # by line or row number, without empty rows or empty cells at the end
    separator: str = ""  # of a text file
    sheet: str | None = None  # of a workbook

    def cell(self, row: int, column: int) -> Cell:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def filled(self, *rows: int) -> list[int]:
        """The columns in which one of these rows has something."""
        return sorted({column for row in rows for column, cell in enumerate(self.rows[row]) if cell != ""})

    def place(self, row: int, column: int) -> str:
        """`column` counts from 0."""
        letters, rest = "", column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        where = f"line {row}" if self.sheet is None else f"sheet {self.sheet!r}, row {row}"
        return f"{where}, column {column + 1} (cell {letters}{row})"


def trimmed(cells: list[Cell]) -> list[Cell]:
    cells = [cell.strip(" \t\n\u00a0\u200b\ufeff\u3000") if isinstance(cell, str) else cell for cell in cells]
    while cells and cells[-1] == "":
        cells.pop()
    return cells
