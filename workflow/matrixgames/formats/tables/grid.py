"""A file's cells, before anything is known of where its payoffs stand."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from matrixgames.core import exact
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.kinds import Kind, kind_of
from matrixgames.formats.tables.writing import as_given

Row = Sequence[Cell]
_SPACES = " \t\r\n\u00a0\u200b\ufeff\u3000"


class Remark(NamedTuple):
    """A notice that is given only if its reading is the one that is chosen."""

    notice: str
    left_out: str = ""  # what the line on the reading lists as left out


@dataclass(frozen=True, eq=False)
class Grid:
    rows: Mapping[int, Row]  # by line or row number, without empty rows or empty cells at the end
    names: frozenset[str] = frozenset()  # the parameters that cells may use
    separator: str = ""  # of a text file
    unit: str = "line"  # what stands before a row's number in a message
    entries: tuple[Kind, ...] = (Kind.PAYOFF,)  # the kinds of cell that fill the table
    comments: Mapping[int, str] = field(default_factory=dict)  # by line
    remarks: tuple[Remark, ...] = ()
    has_header: bool = False  # whether the first line is known to be one

    @property
    def has_scores(self) -> bool:
        return Kind.SCORE in self.entries

    def kind(self, cell: Cell) -> Kind:
        return kind_of(cell, self.names)

    def is_entry(self, cell: Cell) -> bool:
        return kind_of(cell, self.names) in self.entries

    def has_entry(self, line: int) -> bool:
        return any(map(self.is_entry, self.rows[line]))

    def cell(self, line: int, column: int) -> Cell:
        return self.rows[line][column] if column < len(self.rows[line]) else ""

    def label(self, line: int, column: int) -> str:
        return label_of(self.cell(line, column))

    def labels(self, lines: Iterable[int], column: int) -> list[str]:
        return [self.label(line, column) for line in lines]

    def filled(self, *lines: int) -> list[int]:
        """List the columns in which one of these lines has something."""
        width = max((len(self.rows[line]) for line in lines), default=0)
        return [column for column in range(width) if any(self.cell(line, column) != "" for line in lines)]

    def is_text(self, lines: Iterable[int], column: int) -> bool:
        return not any(self.is_entry(self.cell(line, column)) for line in lines)

    def entry_columns(self, lines: Collection[int]) -> list[int]:
        return [column for column in self.filled(*lines) if not self.is_text(lines, column)]

    def only_lines(self, lines: Iterable[int]) -> "Grid":
        return replace(self, rows={line: self.rows[line] for line in lines})

    def without_columns(self, columns: Collection[int]) -> "Grid":
        """Empty these columns. The other cells keep their places."""
        rows = (["" if k in columns else cell for k, cell in enumerate(row)] for row in self.rows.values())
        return replace(self, rows=tidied(zip(self.rows, rows)))

    def place(self, line: int, column: int) -> str:
        """Name a cell for a message. `column` counts from 0."""
        return f"{self.unit} {line}, column {column + 1} (cell {letters(column)}{line})"


def tidied(rows: Iterable[tuple[int, Iterable[Cell]]]) -> dict[int, Row]:
    """Drop the spaces around each cell, the empty cells at the end of each row, and the empty rows."""
    return {line: kept for line, row in rows if (kept := trimmed(map(stripped, row)))}


def stripped(cell: Cell) -> Cell:
    return cell.strip(_SPACES) if isinstance(cell, str) else cell


def trimmed(cells: Iterable[Cell]) -> Row:
    row = tuple(cells)
    end = len(row)
    while end and row[end - 1] == "":
        end -= 1
    return row[:end]


def column_name(column: int) -> str:
    return f"column {column + 1} ({letters(column)})"


def letters(column: int) -> str:
    """Give a spreadsheet's name for a column that is counted from 0."""
    name, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        name = chr(ord("A") + letter) + name
    return name


def label_of(cell: Cell) -> str:
    if not isinstance(cell, str):
        return exact.to_decimal(cell, 15)
    return unicodedata.normalize("NFC", " ".join(as_given(cell).split()))


def is_corner(cell: Cell) -> bool:
    """Tell whether the cell is empty or like `Ann \\ Bob`, so that labels stand beside it and below it."""
    return cell == "" or "\\" in str(cell)


def counts_up(labels: Sequence[str]) -> bool:
    """Tell whether these are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(all(label == str(k) for k, label in enumerate(labels, start)) for start in (0, 1))
