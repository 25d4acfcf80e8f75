"""Payoff tables: from a grid of cells to a game, and from a game to CSV."""

import re
import warnings
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from matrixgames import limits
from matrixgames.errors import InputError, Notice, quoted
from matrixgames.formats import arithmetic
from matrixgames.formats.tables import cells, delimited, layout
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid
from matrixgames.games.choices import distinct
from matrixgames.games.formula import Term, names_in
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.template import MatrixTemplate

Readings = dict[Cell, tuple[Term, ...]]
_SUMMARY = re.compile(r"(grand |row |column )?(total|sum|average|mean|minimum|maximum)s?:?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    """A table whose cells have been read, but whose parameters have no values yet."""

    grid: Grid
    layout: layout.Layout
    block: list[list[Cell]]
    readings: Readings  # of each distinct cell

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(term for reading in self.readings.values() for term in reading)

    def place(self, cell: Cell) -> str:
        i, row = next((i, row) for i, row in enumerate(self.block) if cell in row)
        return self.grid.place(self.layout.rows[i], self.layout.columns[row.index(cell)])

    def template(self) -> MatrixTemplate:
        kept = list(dict.fromkeys(cell for row in self.block for cell in row))
        index = {cell: k for k, cell in enumerate(kept)}
        indices = np.array([[index[cell] for cell in row] for row in self.block])
        first, second = distinct(self.layout.players)
        labels = distinct(self.layout.row_labels), distinct(self.layout.column_labels)
        return MatrixTemplate(
            indices,
            [self.readings[cell] for cell in kept],
            lambda k: f"{self.place(kept[k])}: {quoted(kept[k])}",
            *labels,
            (first, second),
            self.layout.title,
        )


def read(grid: Grid, comma: str | None, labels: str | None, names: Collection[str]) -> Table:
    found = layout.find(grid, labels, lambda cell: cells.is_payoff(cell, names))
    limits.require("cells", len(found.rows) * len(found.columns), limits.CELLS)
    table = Table(grid, found, _block(grid, found), {})
    table.readings.update(_read_as(table, comma, names) if comma else _read_commas(table, names))
    return _without_totals(table)


def _without_totals(table: Table) -> Table:
    """A last row or column that is called a total, and is the sum of the others, is no strategy."""
    for across in (True, False):
        found = table.layout
        labels = found.row_labels if across else found.column_labels
        if len(labels) < 2 or not _SUMMARY.fullmatch(labels[-1]):
            continue
        lines = [
            [table.readings[cell][0] for cell in row]
            for row in (zip(*table.block) if across else table.block)
        ]
        if table.names or any(sum(line[:-1]) != line[-1] for line in lines):  # type: ignore[arg-type]
            message = f"{labels[-1]!r} is read as a strategy; delete it if it is a summary"
        elif across:
            message = f"the row {labels[-1]!r} is the sum of the others, and is left out"
            found = replace(found, rows=found.rows[:-1], row_labels=labels[:-1])
        else:
            message = f"the column {labels[-1]!r} is the sum of the others, and is left out"
            found = replace(found, columns=found.columns[:-1], column_labels=labels[:-1])
        warnings.warn(message, Notice, stacklevel=2)
        table = replace(table, layout=found, block=_block(table.grid, found))
    return table


def _block(grid: Grid, found: layout.Layout) -> list[list[Cell]]:
    rows = [grid.rows[number] for number in found.rows]
    lengths = [sum(column < len(row) for column in found.columns) for row in rows]
    width = len(found.columns)
    if min(lengths) < width:
        usual = width if all(found.column_labels[-1:] or [""]) else Counter(lengths).most_common(1)[0][0]
        i = next((i for i, length in enumerate(lengths) if length != usual), 0)
        usual = usual if lengths[i] != usual else width
        cause = "a payoff is missing" if lengths[i] < usual else "there is a cell too many"
        place = grid.place(found.rows[i], found.columns[min(lengths[i], usual)])
        raise InputError(f"{place}: {cause}; this row has {lengths[i]} where the table has {usual}")
    if found.column_labels[-1:] == [""] and len(found.column_labels) > 1:
        place = grid.place(found.rows[0], found.columns[-1])
        raise InputError(f"{place}: this column has no label above it; is a decimal comma splitting cells?")
    return [[row[column] for column in found.columns] for row in rows]


def _read_as(table: Table, comma: str, names: Collection[str]) -> Readings:
    readings: Readings = {}
    first = table.block[0][0]
    for cell in dict.fromkeys(cell for row in table.block for cell in row):
        try:
            readings[cell] = cells.parse(cell, comma, names)
        except InputError as error:
            unlabelled = not table.layout.row_labels and any(row[0] == cell for row in table.block)
            hint = " (if the first column holds labels, add --labels left or both)" * unlabelled
            raise InputError(f"{table.place(cell)}: {error}{hint}") from None
        if len(readings[cell]) != len(readings[first]):
            kinds = ("one payoff", "a pair") if len(readings[cell]) == 1 else ("a pair", "one payoff")
            raise InputError(
                f"{table.place(cell)}: {quoted(cell)} is {kinds[0]}, but the first cell is {kinds[1]}; "
                "if a comma is misread, use --comma decimal, pair or thousands"
            )
    return readings


def _read_commas(table: Table, names: Collection[str]) -> Readings:
    """Read the table in the one way that its commas and points allow."""
    texts = list(dict.fromkeys(cell for row in table.block for cell in row if isinstance(cell, str)))
    semicolons = table.grid.separator == ";"
    with_comma = [text for text in texts if "," in text]
    if not with_comma:
        pointed = [text for text in texts if "." in text]
        if semicolons and pointed and all(cells.BY_POINTS.search(text) for text in pointed):
            raise InputError(
                f"{table.place(pointed[0])}: the point in {quoted(pointed[0])} is ambiguous: add --comma "
                "decimal if points group thousands, or --comma thousands if they are decimal points"
            )
        return _read_as(table, "pair", names)

    possible, errors = {}, {}
    for comma in cells.COMMAS:
        try:
            possible[comma] = _read_as(table, comma, names)
        except InputError as error:
            errors[comma] = error
    if not possible:
        raise errors["decimal" if semicolons else "pair"]
    readings = next(iter(possible.values()))
    doubtful = [text for text in texts if len({_meaning(each[text]) for each in possible.values()}) > 1]
    if semicolons and "decimal" in possible:
        if doubtful and "pair" in possible and len(readings[texts[0]]) == 1:
            message = f"{quoted(doubtful[0])} is read as a decimal; add --comma pair if it is two payoffs"
            warnings.warn(f"{table.place(doubtful[0])}: {message}", Notice, stacklevel=2)
        return readings
    # In a comma-separated file, a lone "1,5" is as likely to be a slip as a decimal.
    if table.grid.separator == "," and list(possible) == ["decimal"]:
        doubtful = [text for text in with_comma if re.fullmatch(r"\W*\d+,\d+\W*", text)]
    if doubtful:
        raise InputError(
            f"{table.place(doubtful[0])}: {quoted(doubtful[0])} is ambiguous: say what its comma means with "
            "--comma decimal, --comma pair or --comma thousands"
        )
    return readings


def _meaning(reading: tuple[Term, ...]) -> tuple:
    return tuple(map(arithmetic.structure, reading))


def texts(game: MatrixGame) -> list[list[str]]:
    """Each cell as text: one payoff in a zero-sum game, else a pair."""
    A, B = (own.texts() for own in game.payoffs)
    return A if game.total == 0 else [[f"({a}, {b})" for a, b in zip(*rows)] for rows in zip(A, B)]


def write(game: MatrixGame) -> str:
    # The backslash in the corner tells the reader that the labels are labels, even if they are numbers.
    corner = " \\ ".join(player.replace("\\", "/") for player in game.players)
    return delimited.write(
        [[corner, *game.columns], *([label, *row] for label, row in zip(game.rows, texts(game)))]
    )
