"""Payoffs after their sizes `m n`: A and then B as lrsnash reads them, or A alone."""

import re
from itertools import islice, pairwise

from matrixgames.core.errors import quoted
from matrixgames.formats.tables import players
from matrixgames.formats.tables.grid import Grid, Remark
from matrixgames.formats.tables.layouts.page import Fit, Offer, Page
from matrixgames.formats.tables.table import Table, as_array

_SIZE = re.compile(r"[1-9]\d{0,4}")
_BARE_PAIR = re.compile(r"[-+./\d]+,[-+./\d]+")
_SIZES = Remark("the first line is read as the table's sizes; if it holds payoffs, add --layout matrix")


def offer(page: Page) -> Offer | None:
    """Where all lines are as long, the sizes may as well be payoffs. The gaps then tell."""
    grid = page.grid
    lines = [line for line in page.body if len(grid.rows[line]) > 1 or grid.has_entry(line)]
    spots = ((line, column) for line in lines for column in grid.filled(line))
    sizes = [grid.label(*spot) for spot in islice(spots, 2)]
    has_own_line = len(lines) == 1 or len(grid.rows[lines[0]]) <= 2
    if not has_own_line or len(sizes) != 2 or not all(map(_SIZE.fullmatch, sizes)):
        return None
    m, n = map(int, sizes)
    tables = _tables(grid, lines, list(spots), m, n)
    if page.options.layout:
        return Offer(Fit.CLEAR, tables.copy) if len(tables) == 2 else None
    gaps = {k for k, (line, later) in enumerate(pairwise(lines)) if later - line > 1}
    if not tables:
        stands_apart = 0 in gaps and 1 not in gaps and len(lines) > 2
        doubt = (
            f"if it starts with the sizes for lrsnash, two blocks of {m} x {n} must follow, and nothing else"
        )
        return Offer(Fit.POSSIBLE, list, doubt) if stands_apart else None
    has_two, is_ragged = len(tables) == 2, len({len(grid.filled(line)) for line in lines}) > 1
    if has_two and (is_ragged or (m > 1 and gaps in ({m}, {0, m}))):  # the gap parts A from B
        return Offer(Fit.CLEAR, tables.copy)
    if is_ragged or (grid.separator == " " and m > 1 and len(lines) > 1 and (has_two or gaps == {0})):
        return Offer(Fit.CLEAR, lambda: [table.remarked(_SIZES) for table in tables])
    if has_two and (m > 1 or gaps):
        return Offer(Fit.POSSIBLE, tables.copy, "if it starts with the sizes of A and B, add --layout blocks")
    if not has_two and all(_BARE_PAIR.fullmatch(str(cell)) for cell in tables[0].cells.flat):
        pair = quoted(tables[0].cells[0, 0])
        doubt = f"if the first line gives the sizes, and {pair} is a pair, delete it and add --comma pair"
        return Offer(Fit.POSSIBLE, tables.copy, doubt)
    return None


def _tables(grid: Grid, lines: list[int], spots: list[tuple[int, int]], m: int, n: int) -> list[Table]:
    """Make one table or two of the cells at `spots`, or none if they do not have these sizes."""
    widths = [len(grid.filled(line)) for line in lines]
    later = set(widths[2:] if widths[:2] == [1, 1] else widths[1:])
    holds_rows_or_blocks = later in (set(), {n}) or (later != {2} and later in ({m * n}, {2 * m * n}))
    if not holds_rows_or_blocks or len(spots) not in (m * n, 2 * m * n):
        return []
    if not all(grid.is_entry(grid.cell(*spot)) for spot in spots):
        return []

    def table(own: list[tuple[int, int]]) -> Table:
        cells = as_array([[grid.cell(*spot) for spot in own]]).reshape(m, n)
        return Table(cells, lambda i, j: grid.place(*own[i * n + j]))

    tables = [table(spots[start : start + m * n]) for start in range(0, len(spots), m * n)]
    captions = grid.labels(sorted(line for line in {*grid.rows} - {*lines} if lines[0] < line < lines[-1]), 0)
    return tables[::-1] if len(captions) == 2 and players.is_reversed(*captions) else tables
