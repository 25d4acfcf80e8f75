"""A and B as two blocks, stacked or side by side, and lrsnash's input, which has the sizes before them."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from matrixgames.errors import InputError, Notice
from matrixgames.formats.notices import notice
from matrixgames.formats.tables import layout, margins
from matrixgames.formats.tables.grid import Grid, label_of
from matrixgames.formats.tables.table import Table


def with_sizes(grid: Grid, is_asked_for: bool) -> list[Table] | None:
    """The blocks after a first line `m n`, if the number of payoffs is right for one or for two."""
    _, (first, *lines) = margins.split(grid)
    sizes = [label_of(cell) for cell in grid.rows[first]]
    if len(sizes) != 2 or not all(size.isdecimal() and len(size) < 6 and int(size) for size in sizes):
        return None
    m, n = map(int, sizes)
    lines = [line for line in lines if grid.has_payoff(line)]
    spots = [(line, column) for line in lines for column in grid.filled(line)]
    blocks, rest = divmod(len(spots), m * n)
    if (
        rest
        or blocks not in ((2,) if is_asked_for else (1, 2))
        or not all(grid.is_payoff(grid.cell(*spot)) for spot in spots)
    ):
        return None
    widths = {len(grid.filled(line)) for line in lines}
    if widths != {n} and (widths == {2} or widths not in ({m * n}, {len(spots)})):
        return None
    gaps = {k for k, (line, below) in enumerate(pairwise([first, *lines])) if below - line > 1}
    if widths == {2} and not is_asked_for and not _are_sizes(grid, gaps, m, blocks):
        return None
    if not is_asked_for and (blocks == 1 or (widths == {2} and m not in gaps)):
        notice("the first line is read as the table's sizes; if it holds payoffs, add --layout matrix")
    rows = [spots[start : start + n] for start in range(0, len(spots), n)]
    return [_of_spots(grid, rows[start : start + m]) for start in range(0, len(rows), m)]


def _are_sizes(grid: Grid, gaps: set[int], m: int, blocks: int) -> bool:
    """With two columns, the sizes could be a row of payoffs. `gaps` are the rows that an empty line precedes."""
    if grid.separator == " " and 0 in gaps and gaps <= {0, m} and m > 1:
        return True
    if blocks == 1 or m == 1:
        return False
    if grid.separator == " " or gaps in ({m}, {0, m}):
        return True
    notice("this is read as one matrix; if the first line gives the sizes of A and B, add --layout blocks")
    return False


def _of_spots(grid: Grid, spots: list[list[tuple[int, int]]]) -> Table:
    return Table([[grid.cell(*spot) for spot in row] for row in spots], lambda i, j: grid.place(*spots[i][j]))


def read(grid: Grid, labels: str | None) -> list[Table]:
    """The two blocks: on each side of a gap, or else as their labels or their shape divide them."""
    cuts = [halves for halves in (_stacked(grid), _side_by_side(grid)) if halves]
    if cuts:
        halves = next((halves for halves in cuts if _alike(halves, labels)), cuts[0])
        return _matched(halves, labels)
    table = layout.find(grid, labels)
    return _by_labels(table) or [block.T for block in _by_labels(table.T)] or _halved(table)


def recognised(grid: Grid, labels: str | None) -> list[Table]:
    """Two blocks if they cannot be one matrix. Else one matrix, with a notice if it could be two."""
    is_in_doubt = False
    for is_stacked, halves in ((True, _stacked(grid)), (False, _side_by_side(grid))):
        if blocks := _alike(halves, labels):
            if _are_unmistakable(halves, blocks, is_stacked):
                notice("the two blocks are read as the row player's payoffs and then the column player's")
                return _matched(halves, labels)
            is_in_doubt |= min(blocks[0].shape) > 1
    table = layout.find(grid, labels)
    if is_in_doubt or _by_labels(table) or (_may_repeat(table.column_labels) and _by_labels(table.T)):
        notice("this is read as one matrix; if it is two blocks, A and then B, add --layout blocks")
    return [table]


def _may_repeat(labels: Sequence[str]) -> bool:
    return len(set(labels)) < len(labels)


def _stacked(grid: Grid) -> list[Grid]:
    _, body = margins.split(grid)
    lines = [line for line in body if grid.has_payoff(line)]
    step = min(
        (below - line for line, below in pairwise(lines)), default=1
    )  # some files double each line end
    ends = [line for line, below in pairwise(lines) if below - line > step]
    if len(ends) != 1:
        return []
    return [
        grid.only_rows(line for line in grid.rows if (line > ends[0]) == is_second)
        for is_second in (False, True)
    ]


def _side_by_side(grid: Grid) -> list[Grid]:
    _, body = margins.split(grid)
    columns = [column for column in grid.filled(*body) if not grid.is_text(body, column)]
    ends = [column for column, later in pairwise(columns) if later - column > 1]
    if len(ends) != 1:
        return []
    width = max(map(len, grid.rows.values()))
    return [grid.without_columns(range(ends[0] + 1, width)), grid.without_columns(range(ends[0] + 1))]


def _alike(halves: list[Grid], labels: str | None) -> list[Table] | None:
    """The two tables, if each half holds one and they have one shape."""
    with suppress(InputError), warnings.catch_warnings(action="ignore", category=Notice):
        return _matched(halves, labels) if halves else None
    return None


def _matched(halves: list[Grid], labels: str | None) -> list[Table]:
    """With B's rows and columns in the order of A's. B may be written with its own player's rows."""
    first, second = (layout.find(half, labels) for half in halves)
    rows, columns = {*first.row_labels}, {*first.column_labels}
    if rows != columns and ({*second.row_labels}, {*second.column_labels}) == (columns, rows):
        second = second.T
    if first.shape != second.shape:
        raise InputError(
            "the first block is {} x {}, but the second is {} x {}".format(*first.shape, *second.shape)
        )
    first = replace(first, title="" if second.title else first.title)  # "A" and "B" are no title
    return [first, second.ordered(first.row_labels, first.column_labels)]


def _are_unmistakable(halves: list[Grid], blocks: list[Table], is_stacked: bool) -> bool:
    """Whether the second block repeats the first one's labels, or each has a caption."""
    first, second = blocks if is_stacked else (block.T for block in blocks)
    if first.row_labels and second.row_labels:
        return list(first.row_labels) == list(second.row_labels)
    if not is_stacked:
        return bool(second.column_labels) and list(first.column_labels) == list(second.column_labels)
    return all(margins.split(half)[0] for half in halves)


def _by_labels(table: Table) -> list[Table]:
    """Blocks with no gap between them, whose rows repeat the labels or share them two by two."""
    labels, half = list(table.row_labels), table.shape[0] // 2
    if len(labels) % 2 or len(set(labels) - {""}) != half or half < 2:
        return []
    if labels[:half] == labels[half:] or not any(labels[half:]):
        return [table.with_rows(range(half)), table.with_rows(range(half, 2 * half))]
    if labels[::2] == labels[1::2] or not any(labels[1::2]):
        return [table.with_rows(range(start, 2 * half, 2)) for start in (0, 1)]
    return []


def _halved(table: Table) -> list[Table]:
    m, n = table.shape
    can_stack, can_adjoin = m % 2 == 0 and (m > 2 or n % 2), n % 2 == 0 and (n > 2 or m % 2)
    if m == 2 * n or (can_stack and not can_adjoin):
        return [table.with_rows(range(start, start + m // 2)) for start in (0, m // 2)]
    if n == 2 * m or (can_adjoin and not can_stack):
        return [table.with_columns(range(start, start + n // 2)) for start in (0, n // 2)]
    raise InputError(
        f"--layout blocks needs two blocks of one shape, and this table is {m} x {n}; "
        "put one empty line or column between them"
    )
