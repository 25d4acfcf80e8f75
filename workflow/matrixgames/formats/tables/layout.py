"""Tell a table's payoffs from its title, its labels and its notes.

A cell that might be a faulty payoff is never passed over as a label: it stays in the block, where reading it
gives an error with its position.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matrixgames.errors import InputError, Notice
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.delimited import label_of
from matrixgames.formats.tables.grid import Grid

LABELS = ("none", "top", "left", "both")
LAYOUTS = ("matrix", "long", "blocks")
IsPayoff = Callable[[Cell], bool]
_RULE = re.compile(r"(```.*|:?-{3,}:?)?")  # as Markdown draws them
_NOTE = re.compile(r"#|//|\*|(notes?|source)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    rows: list[int]  # where the payoffs stand in the grid
    columns: list[int]
    row_labels: list[str]
    column_labels: list[str]
    players: tuple[str, str]
    title: str


def find(grid: Grid, labels: str | None, is_payoff: IsPayoff) -> Layout:
    """`labels` is one of LABELS, or None to work it out."""

    def is_text(rows: Sequence[int], column: int) -> bool:
        return not any(is_payoff(grid.cell(row, column)) for row in rows)

    above, body = _split(grid, is_payoff)
    columns, players = grid.filled(*body), ["Row", "Column"]
    # One word to the left of the row labels names the row player.
    beside = [grid.cell(row, columns[0]) for row in body if grid.cell(row, columns[0]) != ""]
    if (
        len(beside) == 1 < len(body)
        and len(columns) > 2
        and is_text(body, columns[0])
        and is_text(body, columns[1])
    ):
        players[0], columns = label_of(beside[0]), columns[1:]

    header = _header(grid, above, columns, len(columns) - is_text(body, columns[0]))
    if header is not None:
        # Below the header, a line without a label gives units; one with a label is a row, however faulty.
        body = [row for row in above if row > header and grid.cell(row, columns[0]) != ""] + body
    elif len(body) > 1 and labels not in ("none", "left"):
        corner, *top = (grid.cell(body[0], column) for column in columns)
        side = [grid.cell(row, columns[0]) for row in body[1:]]
        if labels or _is_corner(corner) or (corner == "" and _are_labels(top, side, is_payoff)):
            header = body.pop(0)

    heads = [] if header is None else grid.filled(header)
    corner = "" if header is None else grid.cell(header, columns[0])
    marked = bool(heads) and (corner == "" or _is_corner(corner))
    has_side = labels in ("left", "both") if labels else marked or is_text(body, columns[0])
    side_column = columns.pop(0) if has_side and len(columns) > 1 else None
    # R writes no cell above the row labels, so that its header stands one column to the left.
    if heads and not (len(heads) == len(columns) and heads[0] == side_column):
        heads = columns = sorted({*columns, *(column for column in heads if column >= columns[0])})

    above = [row for row in above if header is None or row < header]
    if _is_corner(corner):
        players = [name.strip() or default for name, default in zip(label_of(corner).split("\\", 1), players)]
    elif marked and above and len(lone := grid.filled(above[-1])) == 1 and lone[0] >= columns[0]:
        players[1] = label_of(grid.cell(above.pop(), lone[0]))
    return Layout(
        body,
        columns,
        [] if side_column is None else [label_of(grid.cell(row, side_column)) for row in body],
        [] if header is None else [label_of(grid.cell(header, column)) for column in heads],
        (players[0], players[1]),
        ", ".join(label_of(cell) for cell in grid.rows[above[0]] if cell != "") if above else "",
    )


def _split(grid: Grid, is_payoff: IsPayoff) -> tuple[list[int], list[int]]:
    """The lines above the first payoff, and those from there to the last."""
    lines = [line for line, row in grid.rows.items() if not all(_RULE.fullmatch(str(cell)) for cell in row)]
    comments = {line for line in lines if str(grid.rows[line][0]).startswith(("# ", "//"))}
    lines = [line for line in lines if line not in comments]
    for line in sorted(comments):
        if any(map(is_payoff, grid.rows[line])):
            warnings.warn(f"{grid.place(line, 0)}: this row is skipped as a comment", Notice, stacklevel=2)
    if not lines:
        raise InputError("the table is empty")
    numeric = [k for k, line in enumerate(lines) if any(map(is_payoff, grid.rows[line]))]
    if not numeric:
        raise InputError(f"{grid.place(lines[-1], len(grid.rows[lines[-1]]) - 1)}: no cell is a number")
    first, last = numeric[0], numeric[-1]
    # A short line above an unmistakable header is a title, even if it holds a year.
    for k, line in enumerate(lines[: min(last, 10)]):
        row = grid.rows[line]
        if (
            k > first
            and k not in numeric
            and row[0] == ""
            and all(len(grid.rows[up]) < len(row) for up in lines[:k])
        ):
            first = min(index for index in numeric if index > k)
            break
    # Text below is a note if it says so or an empty line sets it off. Else it may be a row that was cut off.
    if last + 1 < len(lines):
        spaced_out = last > first and lines[last] - lines[last - 1] > 1
        set_off = lines[last + 1] - lines[last] > 1 and not spaced_out
        if set_off or _NOTE.match(str(grid.rows[lines[last + 1]][0])):
            lines = lines[: last + 1]
    return lines[:first], lines[first:]


def _header(grid: Grid, above: list[int], columns: list[int], width: int) -> int | None:
    """The line of text that labels the `width` columns of payoffs."""

    def marked(line: int) -> bool:
        return grid.cell(line, columns[0]) == "" or _is_corner(grid.cell(line, columns[0]))

    def rank(line: int) -> tuple[bool, int]:
        return marked(line), min(len({*grid.rows[line][columns[0] :]} - {""}), width)

    least = min(2, width)
    wide = [line for line in above if len(grid.filled(line)) >= (least if marked(line) else max(width, 1))]
    return max(wide, key=rank, default=None)


def _is_corner(cell: Cell) -> bool:
    return isinstance(cell, str) and "\\" in cell


def _are_labels(top: list[Cell], side: list[Cell], is_payoff: IsPayoff) -> bool:
    """Whether an empty corner stands between labels, and is not a missing payoff."""
    # A strategy may share its name with a parameter.
    if not any(map(is_payoff, side)) or all(str(cell).isidentifier() for cell in top + side):
        return True
    across, down = [label_of(cell) for cell in top], [label_of(cell) for cell in side]

    def counts(labels: list[str]) -> bool:
        return any(labels == [str(start + k) for k in range(len(labels))] for start in (0, 1))

    same = across == down and len(set(across)) == len(across)
    return min(len(across), len(down)) > 1 and (same or (counts(across) and counts(down)))
