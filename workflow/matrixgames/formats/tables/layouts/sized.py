"""Payoffs after their sizes `m n`: A and then B as lrsnash reads them, or A alone."""

import re
from itertools import islice, pairwise

from matrixgames.core.errors import notice, quoted
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.layouts import margins, players
from matrixgames.formats.tables.table import Table

_SIZE = re.compile(r"[1-9]\d{0,4}")
_BARE_PAIR = re.compile(r"[-+./\d]+,[-+./\d]+")


def read(grid: Grid) -> list[Table]:
    """One table or two, or none if the first two numbers are not the sizes of the rest."""
    lines = _lines(grid)
    if len(lines) > 1 and len(grid.rows[lines[0]]) > 2:
        return []
    cells = ((line, column) for line in lines for column in grid.filled(line))
    sizes = [grid.label(*spot) for spot in islice(cells, 2)]
    if len(sizes) != 2 or not all(map(_SIZE.fullmatch, sizes)):
        return []
    m, n = map(int, sizes)
    # The sizes have a line or two to themselves, and each later line holds a row, a block, or all.
    widths = [len(grid.filled(line)) for line in lines]
    later = set(widths[2:] if widths[:2] == [1, 1] else widths[1:])
    if later and later != {n} and (later == {2} or later not in ({m * n}, {2 * m * n})):
        return []
    spots = list(cells)
    if len(spots) not in (m * n, 2 * m * n) or not all(grid.is_payoff(grid.cell(*spot)) for spot in spots):
        return []
    rows = [spots[start : start + n] for start in range(0, len(spots), n)]
    tables = [_table(grid, rows[start : start + m]) for start in range(0, len(rows), m)]
    captions = [
        grid.label(line, 0) for line in sorted({*grid.rows} - {*lines}) if lines[0] < line < lines[-1]
    ]
    return tables[::-1] if len(captions) == 2 and players.is_reversed(*captions) else tables


def recognised(grid: Grid) -> list[Table]:
    """Like `read`, but where all lines are as long, the sizes may as well be payoffs. Gaps then tell."""
    lines = _lines(grid)
    gaps = {k for k, (line, later) in enumerate(pairwise(lines)) if later - line > 1}
    if not (tables := read(grid)):
        if 0 in gaps and 1 not in gaps and len(lines) > 2:
            _question_sizes(grid, lines[0])
        return []
    m, has_two = tables[0].shape[0], len(tables) == 2
    is_ragged = len({len(grid.filled(line)) for line in lines}) > 1
    if has_two and (is_ragged or (m > 1 and gaps in ({m}, {0, m}))):  # the gap parts A from B
        return tables
    if is_ragged or (grid.separator == " " and m > 1 and len(lines) > 1 and (has_two or gaps == {0})):
        notice("the first line is read as the table's sizes; if it holds payoffs, add --layout matrix")
        return tables
    if has_two and (m > 1 or gaps):
        notice("this is read as one matrix; if it starts with the sizes of A and B, add --layout blocks")
    elif not has_two and all(_BARE_PAIR.fullmatch(str(cell)) for row in tables[0].cells for cell in row):
        notice(
            f"{grid.place(lines[0], 0)}: this row is read as payoffs; if it gives the sizes, and "
            f"{quoted(tables[0].cells[0][0])} is a pair and no decimal, delete it and add --comma pair"
        )
    return []


def _lines(grid: Grid) -> list[int]:
    """Without the captions of A and B."""
    return [line for line in margins.split(grid).body if len(grid.rows[line]) > 1 or grid.has_payoff(line)]


def _question_sizes(grid: Grid, line: int) -> None:
    """About a first line that stands apart."""
    sizes = [grid.label(line, column) for column in range(len(grid.rows[line]))]
    if len(sizes) == 2 and all(map(_SIZE.fullmatch, sizes)):
        notice(
            f"{grid.place(line, 0)}: this row is read as payoffs, as with --layout matrix; if it gives the "
            f"sizes for lrsnash, two blocks of {sizes[0]} x {sizes[1]} must follow, and nothing else"
        )


def _table(grid: Grid, spots: list[list[tuple[int, int]]]) -> Table:
    return Table([[grid.cell(*spot) for spot in row] for row in spots], lambda i, j: grid.place(*spots[i][j]))
