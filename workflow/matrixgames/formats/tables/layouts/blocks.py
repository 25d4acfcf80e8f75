"""A and B as two blocks on each side of a gap, stacked or side by side."""

import re
from dataclasses import replace
from itertools import pairwise

from matrixgames.core.errors import InputError
from matrixgames.formats.tables import players
from matrixgames.formats.tables.grid import Remark
from matrixgames.formats.tables.layouts import matrix
from matrixgames.formats.tables.layouts.page import Fit, Offer, Page
from matrixgames.formats.tables.table import Table

DOUBT = "if it is two blocks, A and then B, add --layout blocks"
_TRANSPOSED = re.compile(r"transpos|\bB(\^T|\.T\b|\u1d40)", re.IGNORECASE)


def stacked(page: Page) -> Offer | None:
    grid = page.grid
    lines = list(filter(grid.has_entry, page.body))
    following = dict(pairwise(grid.rows))
    # The widest gap parts the blocks, and one that holds a caption or a header goes first.
    gaps = {line: (later != following[line], later - line) for line, later in pairwise(lines)}
    widest = max(gaps.values(), default=(False, 1))
    ends = [line for line, gap in gaps.items() if gap == widest]
    middle = lines[len(lines) // 2 - 1]
    if middle in ends and len(ends) < len(gaps):
        ends = [middle]
    if len(ends) != 1 or widest[1] == 1:
        return None
    upper = page.showing(grid.only_lines(line for line in grid.rows if line <= ends[0]))
    lower = page.showing(grid.only_lines(line for line in grid.rows if line > ends[0]))
    return _offer(upper, lower, is_stacked=True)


def side_by_side(page: Page) -> Offer | None:
    grid = page.grid
    ends = [column for column, later in pairwise(grid.entry_columns(page.body)) if later - column > 1]
    if len(ends) != 1:
        return None
    left, right = range(ends[0] + 1), range(ends[0] + 1, max(map(len, grid.rows.values())))
    first, second = (page.showing(grid.without_columns(other)) for other in (right, left))
    return _offer(first, second, is_stacked=False)


def _offer(first: Page, second: Page, is_stacked: bool) -> Offer:
    """Two blocks are clear if the second repeats the labels of the first, or each has a caption."""
    try:
        A, B = _blocks(first, second)
    except InputError:
        return Offer(Fit.FORCED, lambda: _blocks(first, second))
    own, other = (A.rows, B.rows) if is_stacked else (A.columns, B.columns)
    if own and other:
        is_clear = list(own) == list(other)
    else:
        is_clear = bool(first.above and second.above) if is_stacked else bool(B.rows) and A.rows == B.rows
    fit = Fit.CLEAR if is_clear else Fit.POSSIBLE if min(A.shape) > 1 else Fit.FORCED
    return Offer(fit, lambda: [A, B], DOUBT)


def _blocks(first: Page, second: Page) -> list[Table]:
    """Read A, and B with its rows and columns in the order of A's."""
    is_reversed = players.is_reversed(_caption(first), _caption(second))
    own, other = (second, first) if is_reversed else (first, second)
    A, B = matrix.read(own), matrix.read(other)
    if _is_transposed(A, B, _caption(other)):
        B = B.T
    if A.shape != B.shape:
        raise InputError("the first block is {} x {}, but the second is {} x {}".format(*A.shape, *B.shape))
    if not first.options.layout:
        order = ("column", "row") if is_reversed else ("row", "column")
        notice = "the two blocks are read as the {} player's payoffs and then the {} player's".format(*order)
        A = A.remarked(Remark(notice))
    # Where each block has a title, those are captions such as "A" and "B".
    return [replace(A, title="") if B.title else A, B.ordered(A.rows, A.columns)]


def _is_transposed(A: Table, B: Table, caption: str) -> bool:
    """Tell whether B has its own player's strategies as rows. Its labels show that, or else its caption."""
    rows, columns = set(A.rows), set(A.columns)
    if rows == columns:
        return bool(_TRANSPOSED.search(caption))
    return set(B.rows) == columns and set(B.columns) == rows


def _caption(half: Page) -> str:
    """Give the last text above the payoffs that is no column label: a line of its own, or else the corner."""
    grid = half.grid
    lone = {line: text for line, text in grid.comments.items() if line < half.body[0]}
    lone |= {line: " ".join(map(str, grid.rows[line])) for line in half.above if len(grid.filled(line)) == 1}
    if lone or not half.above:
        return lone[max(lone)] if lone else ""
    # Without row labels, two words may have been taken for a header.
    header, side = half.above[-1], grid.filled(*half.body)[0]
    columns = [side] if grid.is_text(half.body, side) else grid.filled(header)
    return " ".join(grid.label(header, column) for column in columns)
