"""The input of lrsnash: the sizes `m n`, then A, then B."""

import re
from itertools import pairwise

from matrixgames.formats.tables import players
from matrixgames.formats.tables.grid import Remark
from matrixgames.formats.tables.layouts.page import Fit, Offer, Page
from matrixgames.formats.tables.table import Table, as_array

_SIZES = re.compile(r"([1-9]\d{0,4}) ([1-9]\d{0,4})")
_BARE_PAIR = re.compile(r"[-+./\d]+,[-+./\d]+")
_AS_SIZES = Remark("the first line is read as the table's sizes; if it holds payoffs, add --layout matrix")
_PAIRS = "if the first line gives the sizes, and the cells are pairs, delete it and add --comma pair"


def offer(page: Page) -> Offer | None:
    """With two columns, the sizes may as well be payoffs. Spaces tell then, or a gap between A and B."""
    grid = page.grid
    first, *lines = filter(grid.has_entry, page.body)
    if not (sizes := _SIZES.fullmatch(" ".join(grid.label(first, k) for k in grid.filled(first)))):
        return None
    m, n = map(int, sizes.groups())
    spots = [(line, column) for line in lines for column in grid.filled(line)]
    cells = [grid.cell(*spot) for spot in spots]
    if len(cells) == m * n and all(_BARE_PAIR.fullmatch(str(cell)) for cell in cells):
        return None if page.options.layout else Offer(Fit.POSSIBLE, list, _PAIRS)
    widths = {len(grid.filled(line)) for line in lines}
    if len(cells) != 2 * m * n or widths not in ({n}, {m * n}) or not all(map(grid.is_entry, cells)):
        return None

    gaps = [k for k, (line, later) in enumerate(pairwise(lines), 1) if later - line > 1]
    is_sure = widths != {2} or (m > 1 and gaps == [m])
    remarks = () if is_sure or page.options.layout else (_AS_SIZES,)

    def table(start: int) -> Table:
        block = as_array([cells[start : start + m * n]]).reshape(m, n)
        return Table(block, lambda i, j: grid.place(*spots[start + i * n + j]), remarks=remarks)

    captions = [grid.label(line, 0) for line in page.body if not grid.has_entry(line)]
    starts = (m * n, 0) if len(captions) == 2 and players.is_reversed(*captions) else (0, m * n)
    is_clear = is_sure or (m > 1 and grid.separator == " ")
    fit = Fit.CLEAR if is_clear else Fit.POSSIBLE if m > 1 or gaps else Fit.FORCED
    return Offer(
        fit, lambda: list(map(table, starts)), "if it starts with the sizes of A and B, add --layout blocks"
    )
