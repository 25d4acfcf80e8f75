"""A chart whose cells are records of wins and losses."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np

from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.formats.tables import cells, charts, summaries, tallies
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, Remark
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.layouts import matrix
from matrixgames.formats.tables.layouts.page import Page
from matrixgames.formats.tables.records.results import Results, Spot, shares
from matrixgames.formats.tables.table import Table
from matrixgames.formats.tables.tallies import Tally
from matrixgames.games.choices import numbered

_NO_PLAYS = Tally(0, 0)
_UNPLAYED = re.compile(r"#?n/?a|nan|null|none|x|\?", re.IGNORECASE)


def read(page: Page) -> Results:
    grid = _with_records(page.grid)
    table = matrix.read(page.showing(grid))
    for side in ("row", "column"):
        table = _without_asides(grid, table, side).T
    if not page.options.keep_all:
        table = summaries.without_standings(grid, table)
        for side in ("row", "column"):
            table = _without_total(table, side).T
    alike = {label.casefold(): label for label in table.columns}
    table = table.ordered((), [alike.get(label.casefold(), "") for label in table.rows])
    if page.options.symmetric:
        table = _squared(table)
    is_symmetric = _is_symmetric(grid, table, page.options.symmetric)
    found: dict[Spot, Tally] = {}
    for i, j in np.ndindex(table.shape):
        # Of two cells that mirror each other, one is enough.
        if not is_symmetric or i < j or (i > j and found[j, i] == _NO_PLAYS):
            found[i, j] = _tally(grid, table, i, j)
    rows, columns = table.rows or numbered(table.shape[0]), table.columns or numbered(table.shape[1])
    remarks = [*grid.remarks, *table.remarks, *_percentage_doubts(table, found)]
    plays = shares(((spot, tally, 1) for spot, tally in found.items()), is_symmetric)
    return Results("a chart of records", plays, rows, columns, remarks, (), table.players, table.title)


def _with_records(grid: Grid) -> Grid:
    """Make records the entries, also where one looks like a difference or a date."""

    def plainly(cell: Cell) -> Cell:
        tally = tallies.parse(cell) if grid.kind(cell) in (Kind.PAYOFF, Kind.DATE) else None
        return "{}W-{}L-{}T".format(*tally) if tally else cell

    rows = {line: tuple(map(plainly, row)) for line, row in grid.rows.items()}
    return replace(grid, rows=rows, entries=(Kind.SCORE, Kind.RECORD))


def _without_asides(grid: Grid, table: Table, side: str) -> Table:
    """Leave out rows that hold plain numbers, such as percentages. One may have the label of the next."""
    labels, kept, remarks = list(table.rows), [], []
    for i, row in enumerate(table.cells):
        kinds = [grid.kind(cell) for j, cell in enumerate(row) if j != i]
        if Kind.PAYOFF not in kinds or any(map(grid.is_entry, row)):
            kept.append(i)
        elif labels[i + 1 : i + 2] == [""]:
            labels[i + 1] = labels[i]
        elif labels and labels[i]:
            name = f"the {side} {labels[i]!r}"
            remarks.append(Remark(f"{name} is left out, as it holds no records", name))
    return replace(table, rows=labels).with_rows(kept).remarked(*remarks)


def _without_total(table: Table, side: str) -> Table:
    """Leave out a first or last row that adds up the others, if its label is no strategy's."""
    counts = np.array([[tallies.parse(cell) or _NO_PLAYS for cell in row] for row in table.cells])
    for k in (len(table.rows) - 1, 0) if len(table.rows) > 2 else ():
        rest = table.with_rows([i for i in range(len(table.rows)) if i != k])
        is_odd_one = rest.has_same_labels or summaries.is_called_summary(table.rows[k], table.columns)
        if is_odd_one and (2 * counts[k] == counts.sum(axis=0)).all():
            return rest.remarked(
                summaries.left_out(f"the {side} {table.rows[k]!r}", "is the sum of the others")
            )
    return table


def _squared(table: Table) -> Table:
    """Give each strategy a row and a column, which half a chart may lack.

    Where labels differ only in their places, as a name and its abbreviation do, the places count.
    """
    rows, columns = ([label.casefold() for label in own] for own in (table.rows, table.columns))
    shared = set(rows) & set(columns)
    is_aligned = len(rows) == len(columns) and shared <= {a for a, b in zip(rows, columns) if a == b}
    if not shared or is_aligned:
        return table
    names = [*table.rows, *(label for label in table.columns if label.casefold() not in shared)]
    down, across = (
        [own.index(name) if name in own else -1 for name in map(str.casefold, names)]
        for own in (rows, columns)
    )
    return replace(
        table,
        cells=np.pad(table.cells, (0, 1), constant_values="")[np.ix_(down, across)],
        place=lambda i, j: table.place(down[i], across[j]),
        rows=names,
        columns=names,
    )


def _is_symmetric(grid: Grid, table: Table, is_asked: bool) -> bool:
    """Tell whether opposite cells mirror each other. With --symmetric they must, unless one is empty."""
    m, n = table.shape
    if m != n or m < 2:
        if is_asked:
            raise InputError(f"--symmetric needs a square table, and this one is {m} x {n}")
        return False
    contests = {
        (i, j): (_tally(grid, table, i, j), _tally(grid, table, j, i)) for i, j in combinations(range(m), 2)
    }
    unlike = [spot for spot, (own, other) in contests.items() if own != other.opposite]
    has_ties_in_middle = all(own == other[::-1] for own, other in contests.values())
    if unlike and has_ties_in_middle:
        cause = "opposite cells mirror each other only if the ties stand in the middle"
        raise InputError(cause, place=[table.place(*unlike[0])], hint="say so with letters, as in 13W-2D-7L")
    if not is_asked:
        if table.has_same_labels and 0 < 2 * len(unlike) < len(contests):
            notice(
                f"{table.place(*unlike[0])}: this does not mirror its opposite, so the sides are read apart"
            )
        # Under other labels, a mirror match that is uneven shows that the sides differ.
        diagonal = [tallies.parse(cell) or _NO_PLAYS for cell in table.cells.diagonal()]
        return not unlike and (table.has_same_labels or all(own == own.opposite for own in diagonal))
    for i, j in unlike:
        if _NO_PLAYS not in contests[i, j]:
            own, other = quoted(table.cells[i, j]), quoted(table.cells[j, i])
            cause = f"{own} does not mirror {other}, as --symmetric needs"
            raise InputError(cause, place=[table.place(i, j)])
    return True


def _tally(grid: Grid, table: Table, i: int, j: int) -> Tally:
    cell = table.cells[i, j]
    if tally := tallies.parse(cell):
        return tally
    is_mirror_match = i == j and charts.is_chart(grid, table)
    if is_mirror_match or grid.kind(cell) is Kind.BLANK or _UNPLAYED.fullmatch(str(cell)):
        return _NO_PLAYS
    hint = cells.DATE_HINT if grid.kind(cell) is Kind.DATE else ""
    raise InputError(
        f"{quoted(cell)} is not a record such as 13-7 or 13-7-2", place=[table.place(i, j)], hint=hint
    )


def _percentage_doubts(table: Table, found: dict[Spot, Tally]) -> list[Remark]:
    for (i, j), tally in found.items():
        if not tallies.fits_percentage(cell := str(table.cells[i, j]), tally):
            read_as = "{} wins, {} losses and {} ties".format(*tally)
            return [
                Remark(
                    f"{table.place(i, j)}: {quoted(cell)} is read as {read_as}, though its percentage differs"
                )
            ]
    return []
