"""Tell a table's payoffs from its title, its labels and its notes.

A cell that might be a faulty payoff is never passed over as a label: it stays in the block, where reading it
gives an error with its position.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matrixgames.errors import InputError
from matrixgames.formats.cells import Cell
from matrixgames.formats.delimited import label_of
from matrixgames.formats.grid import Grid

LABELS = ("none", "top", "left", "both")
_NOTE = re.compile(r"#|//|\*|(notes?|source)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    rows: list[int]  # where the payoffs stand in the grid
    columns: list[int]
    row_labels: list[str]
    column_labels: list[str]
    players: tuple[str, str]
    title: str


def find(grid: Grid, labels: str | None, is_payoff: Callable[[Cell], bool]) -> Layout:
    """`labels` is one of LABELS, or None to work it out."""
    numbers = [number for number, row in grid.rows.items() if not str(row[0]).startswith(("# ", "//"))]
    if not numbers:
        raise InputError("the table is empty")
    first = next((k for k, number in enumerate(numbers) if any(map(is_payoff, grid.rows[number]))), None)
    if first is None:
        raise InputError(f"{grid.place(numbers[-1], len(grid.rows[numbers[-1]]) - 1)}: no cell is a number")
    above, body = numbers[:first], _without_notes(grid, numbers[first:], is_payoff)

    def cell(row: int, column: int) -> Cell:
        return grid.rows[row][column] if column < len(grid.rows[row]) else ""

    def filled(rows: Sequence[int]) -> list[int]:
        return sorted({column for row in rows for column, entry in enumerate(grid.rows[row]) if entry != ""})

    def is_text(rows: Sequence[int], column: int) -> bool:
        return not any(is_payoff(cell(row, column)) for row in rows)

    columns, players = filled(body), ["Row", "Column"]
    names = [cell(row, columns[0]) for row in body if cell(row, columns[0]) != ""]
    if len(names) == 1 < len(body) and len(columns) > 2 and is_text(body, columns[0]):
        if is_text(body[1:], columns[1]) and not (above and cell(above[-1], columns[1]) != ""):
            players[0], columns = label_of(names[0]), columns[1:]

    # The header is the line above the first payoffs, or else that very line if its labels are numbers.
    header = None
    if above and len(filled(above[-1:])) >= min(2, len(columns) - is_text(body, columns[0])):
        header = above.pop()
    elif len(body) > 1 and labels not in ("none", "left"):
        top = [cell(body[0], column) for column in columns]
        side = [cell(row, columns[0]) for row in body[1:]]
        if labels or _is_corner(top[0]) or (top[0] == "" and _are_labels(top[1:], side, is_payoff)):
            header = body.pop(0)

    corner = "" if header is None else cell(header, columns[0])
    marked = header is not None and len(columns) > 1 and (corner == "" or _is_corner(corner))
    has_side = labels in ("left", "both") if labels else marked or is_text(body, columns[0])
    side_column = columns.pop(0) if has_side and len(columns) > 1 else None

    top = []
    if header is not None:
        heads = [column for column in filled([header]) if column >= columns[0]]
        if len(heads) < len(columns) == len(filled([header])):  # no cell above the row labels, as R writes
            top = [cell(header, column) for column in filled([header])]
        elif corner == "" or _is_corner(corner) or len(heads) >= len(columns):
            columns = sorted({*columns, *heads})
            top = [cell(header, column) for column in columns]
        else:
            above.append(header)
    if marked and _is_corner(corner):
        players = [name.strip() or default for name, default in zip(label_of(corner).split("\\", 1), players)]
    elif (
        top and above and len(lone := filled(above[-1:])) == 1 and lone[0] >= columns[0] > (side_column or 0)
    ):
        players[1] = label_of(cell(above.pop(), lone[0]))
    return Layout(
        body,
        columns,
        [] if side_column is None else [label_of(cell(row, side_column)) for row in body],
        [label_of(entry) for entry in top],
        (players[0], players[1]),
        ", ".join(label_of(entry) for entry in grid.rows[above[0]] if entry != "") if above else "",
    )


def _without_notes(grid: Grid, body: list[int], is_payoff: Callable[[Cell], bool]) -> list[int]:
    """Text below the table is a note if it says so or an empty line sets it off. Else it may be a cut-off row."""
    last = next(k for k in reversed(range(len(body))) if any(map(is_payoff, grid.rows[body[k]])))
    if last + 1 < len(body):
        row = grid.rows[body[last + 1]]
        spaced_out = last > 0 and body[last] - body[last - 1] > 1
        if _NOTE.match(str(row[0])) or (body[last + 1] - body[last] > 1 and not spaced_out):
            return body[: last + 1]
    return body


def _is_corner(cell: Cell) -> bool:
    return isinstance(cell, str) and "\\" in cell


def _are_labels(top: list[Cell], side: list[Cell], is_payoff: Callable[[Cell], bool]) -> bool:
    """Whether an empty corner stands between labels, and is not a missing payoff."""
    if not any(map(is_payoff, side)):
        return True
    across, down = [label_of(cell) for cell in top], [label_of(cell) for cell in side]

    def counts(labels: list[str]) -> bool:
        return any(labels == [str(start + k) for k in range(len(labels))] for start in (0, 1))

    same = across == down and len(set(across)) == len(across)
    return min(len(across), len(down)) > 1 and (same or (counts(across) and counts(down)))
