"""From a grid of cells to a game: find its table or tables, read their cells, and put them together."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from matrixgames.errors import InputError, quoted
from matrixgames.formats import arithmetic
from matrixgames.formats.notices import notice
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import (
    blocks,
    charts,
    commas,
    delimited,
    layout,
    long,
    margins,
    printed,
    sized,
    totals,
)
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.table import Table
from matrixgames.games.choices import distinct
from matrixgames.games.template import MatrixTemplate


def read_text(text: str, options: ReadOptions, names: Collection[str]) -> MatrixTemplate:
    if array := printed.read(text, options.layout, names):
        grid, shape = array
        return read(grid, replace(options, layout=shape))
    return read(delimited.read(text, options.labels, names), options)


def read_workbook(data: bytes, options: ReadOptions, names: Collection[str]) -> MatrixTemplate:
    from matrixgames.formats.tables import workbook

    return read(workbook.read(data, options.sheet, names), options)


def read(grid: Grid, options: ReadOptions) -> MatrixTemplate:
    if not options.scores and charts.holds_scores(grid):
        notice("the cells are read as scores, the row player's first, as with --scores")
        options = replace(options, scores=True)
    grid = replace(grid, scores=options.scores)
    margins.report_skipped(grid)
    tables = [totals.without_standings(table) for table in _tables(grid, options)]
    if options.symmetric:
        tables = [table.ordered((), table.row_labels) for table in tables]
    first, *second = _templates(grid, tables, options.comma)
    template = _paired(first, second[0]) if second else first
    if grid.scores or len(template.outcomes[0]) == 1:
        charts.question_diagonal(template)
    return _symmetric(template) if options.symmetric else template


def _tables(grid: Grid, options: ReadOptions) -> list[Table]:
    """One table, or one for each player."""
    if options.layout == "matrix":
        return [layout.find(grid, options.labels)]
    if options.layout == "long":
        return long.read(grid)
    if options.layout == "blocks":
        tables = sized.read(grid)
        return tables if len(tables) == 2 else blocks.read(grid, options.labels)
    other = None if options.labels else sized.recognised(grid) or long.recognised(grid)
    return other or blocks.recognised(grid, options.labels)


def _templates(grid: Grid, tables: list[Table], comma: str | None) -> list[MatrixTemplate]:
    """The tables' cells are read together, so that a comma means one thing in all of them."""
    blanks = [charts.blank_diagonal(table, grid) for table in tables]
    given = [_distinct_cells(table, own) for table, own in zip(tables, blanks)]

    def place(cell: Cell) -> str:
        return next(filter(None, (table.find(cell, own) for table, own in zip(tables, blanks))))

    try:
        readings = commas.read(grid, list(dict.fromkeys(chain(*given))), comma, place)
        if not grid.scores:
            charts.question_scores(tables[0])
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
        outcomes.append(charts.mirror_match(table, indices, outcomes))

    def describe(k: int) -> str:
        return f"{table.find(given[k])}: {quoted(given[k])}" if k < len(given) else "the diagonal"

    first, second = distinct(table.players)
    labels = distinct(table.row_labels), distinct(table.column_labels)
    template = MatrixTemplate(indices, outcomes, describe, *labels, (first, second), table.title)
    totals.question_mixes(template, table.set_off)
    return totals.without_sums(template)


def _paired(first: MatrixTemplate, second: MatrixTemplate) -> MatrixTemplate:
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


def _symmetric(template: MatrixTemplate) -> MatrixTemplate:
    """B is the transpose of A. Where the file gives B too, it must agree."""
    m, n = template.cells.shape
    if m != n:
        raise InputError(f"--symmetric needs a square table, and this one is {m} x {n}")
    if len(template.outcomes[0]) == 1:
        return _paired(template, replace(template, cells=template.cells.T))
    written = [[arithmetic.structure(term) for term in terms] for terms in template.outcomes]
    for own, opposite in dict.fromkeys(zip(template.cells.flat, template.cells.T.flat)):
        if written[own] != written[opposite][::-1]:
            raise InputError(
                f"{template.describe(own)} is not the reverse of its opposite, as --symmetric needs"
            )
    return template
