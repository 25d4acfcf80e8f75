"""A and B as two blocks, stacked or side by side."""

import warnings
from collections.abc import Sequence
from itertools import pairwise

from matrixgames.core.errors import InputError, Notice, notice, quoted
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.layouts import halves, margins, matrix, players
from matrixgames.formats.tables.layouts.halves import Halves
from matrixgames.formats.tables.table import Table

_DOUBT = "this is read as one matrix; if it is two blocks, A and then B, add --layout blocks"


def read(grid: Grid, labels: str | None) -> list[Table]:
    """The two blocks: on each side of a gap, or else as their labels or their shape divide them."""
    if cuts := halves.cuts(grid):
        return next((cut for cut in cuts if _tried(cut, labels)), cuts[0]).blocks(labels)
    table = matrix.read(grid, labels)
    if rows := _labels_twice(table.row_labels):
        return [table.with_rows(own) for own in rows]
    if columns := _labels_twice(table.column_labels):
        return _by_columns(table, columns)
    if named := _named_by_player(table):
        blocks, own, other = named
        players.report(own, other)
        return blocks
    return _halved(table)


def recognised(grid: Grid, labels: str | None) -> list[Table]:
    """This layout is tried last, so a grid that is not clearly two blocks is read as one matrix."""
    has_gap = False
    for cut in halves.cuts(grid):
        blocks = _tried(cut, labels)
        if blocks and cut.are_unmistakable(*blocks):
            first, second = ("column", "row") if cut.starts_with_column_player else ("row", "column")
            notice(f"the two blocks are read as the {first} player's payoffs and then the {second} player's")
            return cut.blocks(labels)
        has_gap |= bool(blocks) and min(blocks[0].shape) > 1
    if has_gap:
        notice(_DOUBT)  # before any error about what stands between the blocks
        return [matrix.read(grid, labels)]
    table = matrix.read(grid, labels)
    if matrix.span_two_columns(table.column_labels):
        return _by_columns(table, _taking_turns(table.shape[1]))
    _question_matrix(grid, table)
    return [table]


def _tried(cut: Halves, labels: str | None) -> list[Table]:
    """The blocks, without their notices, or none if the halves are not two tables of one shape."""
    try:
        with warnings.catch_warnings(action="ignore", category=Notice):
            return cut.blocks(labels)
    except InputError:
        return []


def _question_matrix(grid: Grid, table: Table) -> None:
    has_labels_twice = _labels_twice(table.row_labels) or _labels_twice(table.column_labels)
    if has_labels_twice or (not table.column_labels and _has_parts(grid)):
        notice(_DOUBT)
    elif not cells.is_pair(table.cells[0][0]) and (named := _named_by_player(table)):
        _, own, other = named
        notice(
            f"{own} and {other} are read as strategies; if they are A's and B's payoffs, add --layout blocks"
        )


def _has_parts(grid: Grid) -> bool:
    """Whether each half of the columns has a caption, or gaps divide the rows into equal groups."""
    above, body = margins.split(grid)
    columns = grid.payoff_columns(body)
    if len(columns) > 3 and any(grid.filled(line) == columns[:: len(columns) // 2] for line in above):
        return True
    starts = [k for k, (line, later) in enumerate(pairwise(body), 1) if later - line > 1]
    sizes = {end - start for start, end in pairwise([0, *starts, len(body)])}
    return len(starts) > 1 and len(sizes) == 1 and sizes != {1}


def _named_by_player(table: Table) -> tuple[list[Table], str, str] | None:
    """The blocks that labels such as A_L and B_L make, and the first label of each."""
    if set(table.row_labels) == set(table.column_labels):
        return None
    for labels, part in ((table.column_labels, table.with_columns), (table.row_labels, table.with_rows)):
        if places := players.by_player(labels, table.players):
            own, other = (quoted(labels[block[0]]) for block in places)
            return [part(block) for block in places], own, other
    return None


def _labels_twice(labels: Sequence[str]) -> list[range]:
    """Where two blocks stand that have no gap between them, but repeat the labels or take turns."""
    size = len(labels)
    if size % 2 or size < 4:
        return []
    labels = [label.removesuffix(".1") for label in labels]  # pandas adds .1 to a label that it has seen
    half = size // 2
    if [k for k, label in enumerate(labels) if label] == [0, half]:  # a caption for each block
        return _in_halves(size)
    if len(set(labels) - {""}) != half:
        return []
    if labels[:half] == labels[half:] or not any(labels[half:]):
        return _in_halves(size)
    if labels[::2] == labels[1::2] or not any(labels[1::2]):
        return _taking_turns(size)
    return []


def _in_halves(size: int) -> list[range]:
    return [range(size // 2), range(size // 2, size)]


def _taking_turns(size: int) -> list[range]:
    return [range(0, size, 2), range(1, size, 2)]


def _by_columns(table: Table, columns: list[range]) -> list[Table]:
    if columns[0].step == 2:
        notice("the columns are read as taking turns: the row player's payoff, then the column player's")
    return [table.with_columns(own) for own in columns]


def _halved(table: Table) -> list[Table]:
    """Into square blocks, or else in the one way that leaves each more than a row or a column."""
    m, n = table.shape
    can_stack, can_adjoin = m % 2 == 0 and (m > 2 or n % 2), n % 2 == 0 and (n > 2 or m % 2)
    if m == 2 * n or (can_stack and not can_adjoin):
        return [table.with_rows(rows) for rows in _in_halves(m)]
    if n == 2 * m or (can_adjoin and not can_stack):
        return [table.with_columns(columns) for columns in _in_halves(n)]
    raise InputError(
        f"--layout blocks needs two blocks of one shape, and this table is {m} x {n}; "
        "put one empty line or column between them"
    )
