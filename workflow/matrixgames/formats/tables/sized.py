"""Payoffs after a line `m n` that gives their sizes: A and then B as lrsnash reads them, or A alone."""

from itertools import pairwise

from matrixgames.formats.notices import notice
from matrixgames.formats.tables import margins
from matrixgames.formats.tables.grid import Grid, label_of
from matrixgames.formats.tables.table import Table


def read(grid: Grid) -> list[Table]:
    """One table or two, or none if the first line is not the sizes of the rest."""
    _, (first, *lines) = margins.split(grid)
    sizes = [label_of(cell) for cell in grid.rows[first]]
    if len(sizes) != 2 or not all(size.isdecimal() and len(size) < 6 and int(size) for size in sizes):
        return []
    m, n = map(int, sizes)
    spots = [(line, column) for line in lines for column in grid.filled(line)]
    if len(spots) not in (m * n, 2 * m * n) or not all(grid.is_payoff(grid.cell(*spot)) for spot in spots):
        return []
    # A line holds a row, a block, or all.
    widths = {len(grid.filled(line)) for line in lines}
    if widths != {n} and (widths == {2} or widths not in ({m * n}, {len(spots)})):
        return []
    rows = [spots[start : start + n] for start in range(0, len(spots), n)]
    return [_table(grid, rows[start : start + m]) for start in range(0, len(rows), m)]


def recognised(grid: Grid) -> list[Table]:
    """Like `read`, but with two columns the first line may as well be payoffs. Empty lines then tell."""
    if not (tables := read(grid)):
        return []
    _, lines = margins.split(grid)
    gaps = {k for k, (line, later) in enumerate(pairwise(lines)) if later - line > 1}
    m, is_pair, is_ragged = tables[0].shape[0], len(tables) == 2, len(grid.filled(lines[1])) != 2
    if is_pair and (is_ragged or (m > 1 and gaps in ({m}, {0, m}))):
        return tables
    if is_ragged or (grid.separator == " " and m > 1 and (is_pair or gaps == {0})):
        notice("the first line is read as the table's sizes; if it holds payoffs, add --layout matrix")
        return tables
    if is_pair and (m > 1 or gaps):
        notice(
            "this is read as one matrix; if the first line gives the sizes of A and B, add --layout blocks"
        )
    return []


def _table(grid: Grid, spots: list[list[tuple[int, int]]]) -> Table:
    return Table([[grid.cell(*spot) for spot in row] for row in spots], lambda i, j: grid.place(*spots[i][j]))
