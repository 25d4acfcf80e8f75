"""The two players' payoffs as two blocks, A and B: stacked, side by side, or taking turns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.tables import margins, matrix
from matrixgames.formats.tables.grid import AS_WRITTEN, Grid, is_reversed, words
from matrixgames.formats.tables.matrix import Table

_QUOTE = "a pair, or a number with a comma, needs quotation marks and --comma"
_BLOCKS = "add --layout blocks if it holds the row player's payoffs and the column player's"


def of_lrsnash(grid: Grid, is_asked: bool) -> list[Table] | None:
    """Read the sizes `m n`, then A, then B. Give None for any other grid."""
    first, *lines = list(filter(grid.has_entry, grid.rows)) or [0]
    if not lines or not (sizes := re.fullmatch(r"([1-9]\d{0,4}) ([1-9]\d{0,4})", " ".join(grid.rows[first]))):
        return None
    m, n = map(int, sizes.groups())
    spots = [(line, column) for line in lines for column in grid.filled(line)]
    cells, widths = [grid.cell(*spot) for spot in spots], {len(grid.filled(line)) for line in lines}
    if len(cells) == m * n and all(re.fullmatch(r"[-+./\d]+,[-+./\d]+", cell) for cell in cells):
        hint = "if it does, delete it and add --comma pair"
        raise grid.error(first, 0, "this line may give the table's sizes", hint + AS_WRITTEN)
    if len(cells) != 2 * m * n or widths not in ({n}, {m * n}) or (widths, m, is_asked) == ({2}, 1, False):
        return None
    gaps = [k for k, (line, later) in enumerate(pairwise(lines), 1) if later - line > 1]
    if widths == {2} and not is_asked and gaps != [m] and grid.separator != " ":
        raise grid.error(first, 0, "this line may give the sizes of two blocks", _BLOCKS + AS_WRITTEN)

    def block(start: int) -> Table:
        payoffs = np.array(cells[start : start + m * n], dtype=object).reshape(m, n)
        return Table(payoffs, lambda i, j: grid.place(*spots[start + i * n + j]))

    captions = [grid.label(line, 0) for line in grid.rows if first < line < lines[-1] and line not in lines]
    return list(map(block, (m * n, 0) if len(captions) == 2 and is_reversed(*captions) else (0, m * n)))


def read(grid: Grid, labels: str | None) -> list[Table]:
    """Read A, and B with its rows and columns in the order of A's."""
    if not (halves := _halves(grid)):
        return _parted(matrix.read(grid, labels))
    if is_reversed(*map(_caption, halves)):
        halves.reverse()
    A, B = (matrix.read(half, labels) for half in halves)
    is_called_transposed = re.search(r"(?i)transpos|\bB(\^T|\.T\b|\u1d40)", _caption(halves[1]))
    rows, columns = set(A.rows), set(A.columns)
    if is_called_transposed if rows == columns else (set(B.rows), set(B.columns)) == (columns, rows):
        B = B.T
    # Where each block has a title, those are captions such as "A" and "B".
    return [replace(A, title="") if B.title else A, B.with_columns_as(A.columns).T.with_columns_as(A.rows).T]


def refuse_two_tables(grid: Grid, labels: str | None) -> None:
    """Refuse a grid in which a gap, a caption or a second header parts two tables."""
    try:
        first, second = (matrix.read(half, labels) for half in _halves(grid))
    except ValueError:
        return  # it is one table, though perhaps a faulty one
    if first.place(0, 0).split(",")[:-1] == second.place(0, 0).split(",")[:-1]:  # side by side
        first, second = first.T, second.T
    has_new_labels = first.rows and second.rows and not {*first.rows} & {*second.rows}
    is_large = min(len(first.cells), len(second.cells)) > 1
    is_lone = len(first.cells) > 1 and not second.rows
    is_aside = is_lone and margins.may_sum_up(grid, second.cells[0], first.cells)
    if is_aside or (is_large and (second.columns or not has_new_labels)):
        hint = f"{_BLOCKS}, or save each game in a file of its own"
        raise second.error(0, 0, "a second table may start here", hint + AS_WRITTEN)


def refuse_paired_labels(table: Table, side: str) -> None:
    """Refuse row labels that repeat, are missing, or pair up as `L u1, L u2, R u1, R u2` do."""
    labels, seen = table.rows, set()
    for k, label in enumerate(labels):
        if label in seen and not label.startswith(("the date ", "the time ")):
            raise table.error(k, 0, f"the {side} label {quoted(label)} is repeated", _BLOCKS + AS_WRITTEN)
        if not label:
            hint = _QUOTE if side == "column" else "give it one"
            hint += "" if table.columns else "; if the first column holds labels, add --labels left"
            raise table.error(k, 0, f"this {side} has no label", f"{hint}; {_BLOCKS}{AS_WRITTEN}")
        seen.add(label)
    has_pairs = re.search(r"[,;] |^\(.*,", table.cells[0, 0])
    if not table.has_same_labels and not has_pairs and (blocks := _repeats(labels) or _by_player(table)):
        first, second = (quoted(labels[block[0]]) for block in blocks)
        raise table.error(0, 0, f"the labels pair up, as {first} and {second} do", _BLOCKS + AS_WRITTEN)


def _halves(grid: Grid) -> list[Grid]:
    """Cut the grid at its one widest gap between rows of payoffs, or else between columns of them."""
    lines, following = list(filter(grid.has_entry, matrix.body(grid))), dict(pairwise(grid.rows))
    # A gap that holds a caption or a header goes first.
    gaps = {line: (later != following[line], later - line) for line, later in pairwise(lines)}
    widest = max(gaps.values(), default=(False, 1))
    ends = [line for line, gap in gaps.items() if gap == widest]
    if widest[0] or (widest[1] > 1 and len(ends) < len(gaps)):
        end = middle if (middle := lines[len(lines) // 2 - 1]) in ends else ends[0]
        return [grid.only_lines(line for line in grid.rows if (line > end) == below) for below in (0, 1)]
    paid = [column for column in grid.filled(*lines) if not grid.is_text(lines, column)]
    ends = [column + 1 for column, later in pairwise(paid) if later - column > 1]
    width = max(map(len, grid.rows.values()))
    if len(paid) == width > 3 and grid.filled(min(grid.rows)) == [0, width // 2]:  # a caption above each
        ends = [width // 2]
    if not ends or len(ends) == len(paid) - 1 > 1:
        return []
    return [grid.without_columns(range(ends[0], width)), grid.without_columns(range(ends[0]))]


def _caption(half: Grid) -> str:
    """Give the last text above the payoffs that is no column label: a line of its own, or else the corner."""
    lines = matrix.body(half)
    above, side = [line for line in half.rows if line < lines[0]], half.filled(*lines)[0]
    lone = {line: text for line, text in half.comments.items() if line < lines[0]}
    lone |= {line: half.rows[line][-1] for line in above if len(half.filled(line)) == 1}
    if lone or not above:
        return lone[max(lone)] if lone else ""
    return half.cell(above[-1], side) if half.is_text(lines, side) else " ".join(half.rows[above[-1]])


def _parted(table: Table) -> list[Table]:
    """Part one rectangle by its labels, or else into halves, in the one way that leaves two matrices."""
    m, n = table.cells.shape
    columns, rows = (_repeats(lined.rows) for lined in (table.T, table))
    columns, rows = (columns, rows) if columns or rows else (_by_player(table.T), _by_player(table))
    can_stack, can_adjoin = m % 2 == 0 and (m > 2 or n % 2), n % 2 == 0 and (n > 2 or m % 2)
    if columns or (not rows and m != 2 * n and can_adjoin and (n == 2 * m or not can_stack)):
        return [_block(table.T, block).T for block in columns or (range(n // 2), range(n // 2, n))]
    if rows or m == 2 * n or (can_stack and not can_adjoin):
        return [_block(table, block) for block in rows or (range(m // 2), range(m // 2, m))]
    cause = f"--layout blocks needs two blocks of one shape, and this table is {m} x {n}"
    raise InputError(cause, hint="put one empty line or column between them")


def _block(table: Table, rows: Sequence[int]) -> Table:
    is_named = table.rows and table.rows.count(table.rows[rows[0]]) == 1
    return replace(table.with_rows(rows), source=f"the block of {table.rows[rows[0]]!r}" if is_named else "")


def _repeats(labels: Sequence[str]) -> list[Sequence[int]]:
    """Give the positions of two blocks that repeat the labels, or take turns under them."""
    size, half = len(labels), len(labels) // 2
    labels = [label.removesuffix(".1") for label in labels]  # pandas adds .1 to a label that it has seen
    if size % 2 or size < 4:
        return []
    if len({*labels[::2]} - {""}) == half and (labels[::2] == labels[1::2] or not any(labels[1::2])):
        return [range(0, size, 2), range(1, size, 2)]
    return [range(half), range(half, size)] if labels[:half] == labels[half:] else []


def _by_player(table: Table) -> list[Sequence[int]]:
    """Give each player's rows, if one word of their labels tells them apart, as in A_L, A_R, B_L, B_R.

    Where several words do, the players are those that the table names or marks. Else they are those in
    brackets, or the first that are neither the other side's strategies nor single letters.
    """
    parts, splits = list(map(words, table.rows)), []
    for k in range(min(map(len, parts)) if len(parts) > 3 and any(map(str.isalpha, parts[0])) else 0):
        places: dict[str, dict[tuple[str, ...], int]] = {}
        for row, label in enumerate(parts):
            places.setdefault(label[k], {})[*label[:k], *label[k + 1 :]] = row
        first, *others = places.values()
        if len(others) == 1 and first.keys() == others[0].keys() and 2 * len(first) == len(parts):
            splits.append({word: [rows[rest] for rest in first] for word, rows in places.items()})
    for split, order in ((split, list(split)[::step]) for split in splits for step in (1, -1)):
        if is_reversed(*order[::-1]) or order == list(map(str.casefold, table.players)):
            return list(zip(*sorted(zip(*map(split.__getitem__, order)))))
    text, moves = " ".join(table.rows).casefold(), set(map(str.casefold, table.columns))
    splits.sort(key=lambda split: all(word in moves or len(word) == 1 for word in split))
    splits.sort(key=lambda split: not all(f"({word})" in text for word in split))
    return list(splits[0].values()) if splits else []
