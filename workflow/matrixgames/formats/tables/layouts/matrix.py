"""Find one table in a grid: its header, its row labels, its players and its payoffs."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.formats.tables import summaries
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, counts_up, is_corner, label_of, names_players
from matrixgames.formats.tables.layouts import doubts, margins, players, side_notes
from matrixgames.formats.tables.table import Table
from matrixgames.games.matrices.matrix import PLAYERS

_UNIT = re.compile(r"-+|[(\[].*[)\]]")


@dataclass(frozen=True)
class _Parts:
    """Where the parts of a table stand. Each step of `read` takes one part off the rows or the columns."""

    grid: Grid
    above: list[int]  # lines of text
    rows: list[int]
    columns: list[int]
    row_player: str = ""
    header: int | None = None  # the line of the column labels
    side: int | None = None  # the column of the row labels
    corner: Cell = ""  # the header's cell above the first column
    heads: Sequence[int] = ()  # where the header has the label of each column

    @property
    def has_corner(self) -> bool:
        return self.header is not None and is_corner(self.corner)

    @property
    def row_labels(self) -> list[str]:
        return [] if self.side is None else [self.grid.label(row, self.side) for row in self.rows]

    @property
    def column_labels(self) -> list[str]:
        return [] if self.header is None else [self.grid.label(self.header, head) for head in self.heads]


def read(grid: Grid, labels: str | None) -> Table:
    """`labels` is one of LABELS, or None to work it out."""
    grid = side_notes.left_out(grid)
    above, rows = margins.split(grid)
    parts = _Parts(grid, above, rows, grid.filled(*rows))
    parts = _take_row_player(parts)
    parts = _take_text_header(parts) or _take_numeric_header(parts, labels) or parts
    parts = _take_side(parts, labels)
    parts = _align_header(parts)
    limits.require("cells", len(parts.rows) * len(parts.columns), limits.CELLS)
    if labels is None:
        _question_labels(parts)
    _require_rectangle(parts)
    return _table(parts)


def span_two_columns(labels: Sequence[str]) -> bool:
    """Whether each label stands above two columns, as a merged cell does."""
    return len(labels) > 3 and len(labels) % 2 == 0 and all(labels[::2]) and not any(labels[1::2])


def _take_row_player(parts: _Parts) -> _Parts:
    """One name to the left of the row labels is the row player's."""
    grid, rows, columns = parts.grid, parts.rows, parts.columns
    if len(rows) < 2 or len(columns) < 3 or not all(grid.is_text(rows, column) for column in columns[:2]):
        return parts
    names = {grid.label(row, columns[0]) for row in rows} - {""}
    return replace(parts, row_player=names.pop(), columns=columns[1:]) if len(names) == 1 else parts


def _take_text_header(parts: _Parts) -> _Parts | None:
    """Of the lines above the payoffs, the one with a corner, or else with a label for each column."""
    grid, first = parts.grid, parts.columns[0]
    width = len(parts.columns) - grid.is_text(parts.rows, first)

    def has_corner(line: int) -> bool:
        return is_corner(grid.cell(line, first))

    def is_wide(line: int) -> bool:
        return len(grid.filled(line)) >= (min(2, width) if has_corner(line) else max(width, 1))

    def rank(line: int) -> tuple[bool, bool, int, bool]:
        labels = {*grid.rows[line][first:]} - {""}
        gives_units = len(labels) == 1 and bool(_UNIT.fullmatch(str(*labels)))
        names_blocks = len(labels) == 2 and players.are_players(*map(str, labels))
        return not gives_units, has_corner(line), min(len(labels), width), not names_blocks

    header = max(filter(is_wide, parts.above), key=rank, default=None)
    if header is None:
        return None
    # Below the header, a line without a label gives units; one with a label is a row, however faulty.
    faulty = [line for line in parts.above if line > header and grid.cell(line, first) != ""]
    above = [line for line in parts.above if line < header]
    return replace(
        parts, header=header, corner=grid.cell(header, first), above=above, rows=faulty + parts.rows
    )


def _take_numeric_header(parts: _Parts, labels: str | None) -> _Parts | None:
    if len(parts.rows) < 2 or labels in ("none", "left"):
        return None
    corner = parts.grid.cell(parts.rows[0], parts.columns[0])
    if labels or names_players(corner) or (corner == "" and _edges_are_labels(parts)):
        return replace(parts, header=parts.rows[0], corner=corner, rows=parts.rows[1:])
    return None


def _edges_are_labels(parts: _Parts) -> bool:
    """Whether an empty corner stands between labels, and is not a missing payoff."""
    grid, (first_row, *rows), (first_column, *columns) = parts.grid, parts.rows, parts.columns
    top = [grid.label(first_row, column) for column in columns]
    side = [grid.label(row, first_column) for row in rows]
    # A strategy may share its name with a parameter.
    if grid.is_text(rows, first_column) or all(label.isidentifier() for label in top + side):
        return True
    if all(grid.cell(row, column) == "" for row, column in zip(rows, columns)) and len(top) == len(side):
        return top == side and counts_up(top)  # else the corner is part of an empty diagonal
    are_same = top == side and len(set(top)) == len(top)
    return min(len(top), len(side)) > 1 and (are_same or (counts_up(top) and counts_up(side)))


def _take_side(parts: _Parts, labels: str | None) -> _Parts:
    first, *rest = parts.columns
    is_labelled = (
        labels in ("left", "both") if labels else parts.has_corner or parts.grid.is_text(parts.rows, first)
    )
    return replace(parts, side=first, columns=rest) if is_labelled and rest else parts


def _align_header(parts: _Parts) -> _Parts:
    if parts.header is None:
        return parts
    heads = parts.grid.filled(parts.header)
    # R writes no cell above the row labels, so that its header starts there.
    if len(heads) == len(parts.columns) and heads[0] == parts.side:
        return replace(parts, heads=heads)
    columns = sorted({*parts.columns, *(column for column in heads if column >= parts.columns[0])})
    return replace(parts, columns=columns, heads=columns)


def _question_labels(parts: _Parts) -> None:
    if parts.has_corner or doubts.TIME_HEADING.fullmatch(str(parts.corner)):
        return
    grid, rows, columns = parts.grid, parts.rows, parts.columns
    side = [] if parts.side is None else [(row, parts.side) for row in rows]
    top = [] if parts.header is None else [(parts.header, head) for head in parts.heads]
    option = "both" if side and top else "left" if side else "top"
    for spots in filter(None, (side, top)):
        doubts.question_labels(grid, spots, option)
    if min(len(rows), len(columns)) < 2:
        return
    if not side and len(columns) > 2:
        is_unheaded = not top and any(len(grid.filled(line)) == len(columns) - 1 for line in parts.above[-1:])
        doubts.question_first_column(
            grid, [(row, columns[0]) for row in rows], label_of(parts.corner), is_unheaded
        )
    if not top:
        doubts.question_first_row(grid, rows, columns, "".join(parts.row_labels[:1]))


def _lengths(parts: _Parts) -> list[int]:
    """How many of the columns each row reaches. An empty diagonal or summaries leave a corner empty."""
    grid, rows, columns = parts.grid, parts.rows, parts.columns
    lengths = [bisect_left(columns, len(grid.rows[row])) for row in rows]
    last = len(columns) - 1
    has_empty_diagonal = any(grid.cell(*spot) == "" for spot in zip(rows, columns[:last]))
    if has_empty_diagonal and lengths[last : last + 1] == [last]:
        lengths[last] += 1
    if lengths[-1] == last and parts.row_labels and parts.column_labels:
        lengths[-1] += all(map(summaries.SUMMARY.fullmatch, (parts.row_labels[-1], parts.column_labels[-1])))
    return lengths


def _require_rectangle(parts: _Parts) -> None:
    grid, rows, columns = parts.grid, parts.rows, parts.columns
    lengths, width = _lengths(parts), len(columns)
    labels = parts.column_labels
    ends_in_label = any(labels[-1:])
    if min(lengths) < width:
        usual = width if ends_in_label else Counter(lengths).most_common(1)[0][0]
        i = next((i for i, length in enumerate(lengths) if length != usual), 0)
        usual = usual if lengths[i] != usual else width
        cause = "a payoff is missing" if lengths[i] < usual else "there is a cell too many"
        place = grid.place(rows[i], columns[min(lengths[i], usual)])
        raise InputError(f"{place}: {cause}; this row has {lengths[i]} where the table has {usual}")
    if len(labels) > 1 and not ends_in_label and not span_two_columns(labels):
        place = grid.place(rows[0], columns[-1])
        raise InputError(
            f"{place}: this column has no label above it; is a decimal comma splitting cells? "
            "A pair of payoffs needs one cell, as in (3, 1)"
        )


def _table(parts: _Parts) -> Table:
    grid, rows, columns, above = parts.grid, parts.rows, parts.columns, parts.above
    row_player, column_player = parts.row_player or PLAYERS[0], PLAYERS[1]
    if names_players(parts.corner):
        first, second = (name.strip() for name in label_of(parts.corner).split("\\", 1))
        row_player, column_player = first or row_player, second or column_player
    elif parts.has_corner and above and len(lone := grid.filled(above[-1])) == 1 and lone[0] >= columns[0]:
        column_player, above = grid.label(above[-1], lone[0]), above[:-1]
    return Table(
        cells=[[grid.cell(row, column) for column in columns] for row in rows],
        place=lambda i, j: grid.place(rows[i], columns[j]),
        row_labels=parts.row_labels,
        column_labels=parts.column_labels,
        players=(row_player, column_player),
        title=", ".join(grid.label(above[0], column) for column in grid.filled(above[0])) if above else "",
        set_off=(_ends_after_gap(rows), _ends_after_gap(columns)),
    )


def _ends_after_gap(places: list[int]) -> bool:
    steps = [later - place for place, later in pairwise(places)]
    return len(steps) > 1 and steps[-1] > max(steps[:-1])
