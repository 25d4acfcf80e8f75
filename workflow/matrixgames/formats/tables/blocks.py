"""A and B as two blocks, stacked or side by side."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from matrixgames.errors import InputError, Notice, quoted
from matrixgames.formats.notices import notice
from matrixgames.formats.tables import cells, layout, margins, order
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.table import Table

_DOUBT = "this is read as one matrix; if it is two blocks, A and then B, add --layout blocks"
_TRANSPOSED = re.compile(r"transpos|\bB(\^T|\.T\b|\u1d40)", re.IGNORECASE)


def read(grid: Grid, labels: str | None) -> list[Table]:
    """The two blocks: on each side of a gap, or else as their labels or their shape divide them."""
    cuts = [halves for halves in (_stacked(grid), _side_by_side(grid)) if halves]
    if cuts:
        halves = next((halves for halves in cuts if _alike(halves, labels)), cuts[0])
        return _matched(halves, labels)
    table = layout.find(grid, labels)
    if rows := _labels_twice(table.row_labels):
        return list(map(table.with_rows, rows))
    columns = _labels_twice(table.column_labels)
    if columns and columns[0].step == 2:
        notice("the columns are read as taking turns: the row player's payoff, then the column player's")
    if not columns and (named := _named_by_player(table)):
        blocks, own, other = named
        notice(f"{own} is read as the row player's payoffs, and {other} as the column player's")
        return blocks
    return list(map(table.with_columns, columns)) or _halved(table)


def recognised(grid: Grid, labels: str | None) -> list[Table]:
    """Two blocks if they cannot be one matrix. Else one matrix, with a notice if it could be two."""
    is_in_doubt = False
    for is_stacked, halves in ((True, _stacked(grid)), (False, _side_by_side(grid))):
        if blocks := _alike(halves, labels):
            if _are_unmistakable(halves, blocks, is_stacked):
                first, second = ("column", "row") if _starts_with_second(halves) else ("row", "column")
                notice(
                    f"the two blocks are read as the {first} player's payoffs and then the {second} player's"
                )
                return _matched(halves, labels)
            is_in_doubt |= min(blocks[0].shape) > 1
    if is_in_doubt:
        notice(_DOUBT)  # before any error about what stands between the blocks
    table = layout.find(grid, labels)
    has_labels_twice = _labels_twice(table.row_labels) or _labels_twice(table.column_labels)
    if not is_in_doubt and (has_labels_twice or (not table.column_labels and _has_parts(grid))):
        notice(_DOUBT)
    elif not is_in_doubt and (named := _named_by_player(table)) and not cells.is_pair(table.cells[0][0]):
        _, own, other = named
        notice(
            f"{own} and {other} are read as strategies; if they are A's and B's payoffs, add --layout blocks"
        )
    return [table]


def _named_by_player(table: Table) -> tuple[list[Table], str, str] | None:
    """The blocks that labels such as A_L and B_L make, and the first label of each."""
    if set(table.row_labels) == set(table.column_labels):
        return None
    for labels, part in ((table.column_labels, table.with_columns), (table.row_labels, table.with_rows)):
        if places := order.by_player(labels):
            own, other = (quoted(labels[block[0]]) for block in places)
            return list(map(part, places)), own, other
    return None


def _has_parts(grid: Grid) -> bool:
    """Whether each half of the columns has a caption, or gaps divide the rows into equal groups."""
    above, body = margins.split(grid)
    columns = [column for column in grid.filled(*body) if not grid.is_text(body, column)]
    if len(columns) > 3 and any(grid.filled(line) == columns[:: len(columns) // 2] for line in above):
        return True
    starts = [k for k, (line, later) in enumerate(pairwise(body), 1) if later - line > 1]
    sizes = {end - start for start, end in pairwise([0, *starts, len(body)])}
    return len(starts) > 1 and len(sizes) == 1 and sizes != {1}


def _stacked(grid: Grid) -> list[Grid]:
    _, body = margins.split(grid)
    lines = [line for line in body if grid.has_payoff(line)]
    following = dict(pairwise(grid.rows))
    gaps = {line: later - line for line, later in pairwise(lines)}
    # The widest gap parts the blocks, and one that holds a caption or a header goes first.
    ranks = {line: (line + gap != following[line], gap) for line, gap in gaps.items()}
    best = max(ranks.values(), default=None)
    ends = [line for line, rank in ranks.items() if rank == best]
    middle = lines[len(lines) // 2 - 1]
    if middle in ends and len(ends) < len(gaps):
        ends = [middle]
    if len(ends) != 1 or gaps[ends[0]] == 1:
        return []
    first = [line for line in grid.rows if line <= ends[0]]
    return [grid.only_rows(first), grid.only_rows(list(grid.rows)[len(first) :])]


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
    halves = halves[::-1] if _starts_with_second(halves) else halves
    first, second = (layout.find(half, labels) for half in halves)
    rows, columns = {*first.row_labels}, {*first.column_labels}
    is_turned = rows != columns and ({*second.row_labels}, {*second.column_labels}) == (columns, rows)
    if is_turned or (rows == columns and _TRANSPOSED.search(_caption(halves[1]))):
        second = second.T
    if first.shape != second.shape:
        raise InputError(
            "the first block is {} x {}, but the second is {} x {}".format(*first.shape, *second.shape)
        )
    first = replace(first, title="" if second.title else first.title)  # "A" and "B" are no title
    return [first, second.ordered(first.row_labels, first.column_labels)]


def _caption(half: Grid) -> str:
    """The last text above the payoffs that is no column label: a line of its own, or else the corner."""
    above, body = margins.split(half)
    lines = [line for line in half.rows if line < body[0]]
    lone = [line for line in lines if line not in above or len(half.filled(line)) == 1]
    if lone:
        return " ".join(map(str, half.rows[lone[-1]]))
    side = half.filled(*body)[0]
    if not above:
        return ""
    # Without row labels, two words may have been taken for a header.
    columns = [side] if half.is_text(body, side) else half.filled(above[-1])
    return " ".join(half.label(above[-1], column) for column in columns)


def _starts_with_second(halves: list[Grid]) -> bool:
    return order.is_reversed(*map(_caption, halves))


def _are_unmistakable(halves: list[Grid], blocks: list[Table], is_stacked: bool) -> bool:
    """Whether the second block repeats the first one's labels, or each has a caption."""
    first, second = blocks if is_stacked else (block.T for block in blocks)
    if first.row_labels and second.row_labels:
        return list(first.row_labels) == list(second.row_labels)
    if not is_stacked:
        return bool(second.column_labels) and list(first.column_labels) == list(second.column_labels)
    return all(margins.split(half)[0] for half in halves)


def _labels_twice(labels: Sequence[str]) -> list[range]:
    """Where two blocks stand that have no gap between them, but repeat the labels or take turns."""
    half = len(labels) // 2
    if len(labels) % 2 or half < 2:
        return []
    # pandas adds .1 to a label that it has seen.
    labels = [label.removesuffix(".1") for label in labels]
    are_named = [k for k, label in enumerate(labels) if label] == [0, half]
    if not are_named and len(set(labels) - {""}) != half:
        return []
    if are_named or labels[:half] == labels[half:] or not any(labels[half:]):
        return [range(half), range(half, 2 * half)]
    if labels[::2] == labels[1::2] or not any(labels[1::2]):
        return [range(start, 2 * half, 2) for start in (0, 1)]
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
