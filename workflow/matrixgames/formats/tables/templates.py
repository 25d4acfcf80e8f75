"""From tables of cells to payoffs, and from each player's payoffs to the game of both."""

from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from matrixgames.core import arithmetic
from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.tables import commas, diagonal, scores
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.table import Table
from matrixgames.games.choices import distinct
from matrixgames.games.template import MatrixTemplate


def read(grid: Grid, tables: list[Table], comma: str | None) -> list[MatrixTemplate]:
    """The tables' cells are read together, so that a comma means one thing in all of them."""
    blanks = [diagonal.blanks_of(table, grid) for table in tables]
    given = [_distinct_cells(table, own) for table, own in zip(tables, blanks)]

    def place(cell: Cell) -> str:
        return next(filter(None, (table.find(cell, own) for table, own in zip(tables, blanks))))

    try:
        readings = commas.read(grid, list(dict.fromkeys(chain(*given))), comma, place)
        if not grid.scores:
            scores.question_scores(tables[0])
        return [_template(*own, readings) for own in zip(tables, blanks, given)]
    except InputError as error:
        first_column = tuple(tables[0].place(i, 0) for i in range(tables[0].shape[0]))
        if tables[0].row_labels or "--comma" in str(error) or not str(error).startswith(first_column):
            raise
        raise InputError(f"{error} (if the first column holds labels, add --labels left or both)") from None


def _distinct_cells(table: Table, blanks: list[int]) -> list[Cell]:
    skipped = set(blanks)
    rows = (row[:i] + row[i + 1 :] if i in skipped else row for i, row in enumerate(table.cells))
    return list(dict.fromkeys(chain.from_iterable(rows)))


def _template(
    table: Table, blanks: list[int], given: list[Cell], readings: commas.Readings
) -> MatrixTemplate:
    index = {cell: k for k, cell in enumerate(given)}
    indices = np.array([list(map(index.get, row, repeat(len(given)))) for row in table.cells], dtype=np.int64)
    outcomes = [readings[cell] for cell in given]
    if blanks:
        outcomes.append(diagonal.mirror_match(table, indices, outcomes))

    def describe(k: int) -> str:
        return f"{table.find(given[k])}: {quoted(given[k])}" if k < len(given) else "the diagonal"

    first, second = distinct(table.players)
    labels = distinct(table.row_labels), distinct(table.column_labels)
    return MatrixTemplate(indices, outcomes, describe, *labels, (first, second), table.title)


def paired(first: MatrixTemplate, second: MatrixTemplate) -> MatrixTemplate:
    """The game in which each player has one of these tables of single payoffs."""
    if len(first.outcomes[0]) != 1:
        raise InputError(f"{first.describe(0)} is a pair, where each player's payoffs are given apart")
    if first.cells.shape != second.cells.shape:
        raise InputError("only one of the two blocks ends in totals; delete them")
    codes, indices = np.unique(first.cells * len(second.outcomes) + second.cells, return_inverse=True)
    pairs = [divmod(code, len(second.outcomes)) for code in codes.tolist()]
    return replace(
        first,
        cells=indices.reshape(first.cells.shape),
        outcomes=[first.outcomes[a] + second.outcomes[b] for a, b in pairs],
        describe=lambda k: f"{first.describe(pairs[k][0])} or {second.describe(pairs[k][1])}",
    )


def symmetric(template: MatrixTemplate) -> MatrixTemplate:
    """B is the transpose of A. Where the file gives B too, it must agree."""
    m, n = template.cells.shape
    if m != n:
        raise InputError(f"--symmetric needs a square table, and this one is {m} x {n}")
    if len(template.outcomes[0]) == 1:
        return paired(template, replace(template, cells=template.cells.T))
    written = [[arithmetic.structure(term) for term in terms] for terms in template.outcomes]
    for own, opposite in dict.fromkeys(zip(template.cells.flat, template.cells.T.flat)):
        if written[own] != written[opposite][::-1]:
            raise InputError(
                f"{template.describe(own)} is not the reverse of its opposite, as --symmetric needs"
            )
    return template
