"""One matrix: its header, its row labels, its players and its payoffs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from matrixgames.core import limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.tables import cells, players
from matrixgames.formats.tables.grid import Grid, Remark, counts_up, is_corner
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.layouts import side_notes
from matrixgames.formats.tables.layouts.page import Fit, Offer, Page
from matrixgames.formats.tables.table import Table, as_array
from matrixgames.games.matrices.matrix import PLAYERS

_LABELS_HEADING = re.compile(
    r"(?i)id|index|n[or]\.?|#|unnamed: 0|name|row|strateg(y|ies)|actions?|moves?|player( ?[1a])?|.+/.+"
)


@dataclass(frozen=True)
class _Frame:
    """Where the parts of a matrix stand in a grid."""

    grid: Grid
    lines: list[int]  # of the payoffs
    columns: list[int]
    header: int | None  # the line of the column labels
    heads: list[int]  # where the header has the label of each column
    side: int | None  # the column of the row labels
    corner: str | None  # the header's cell above the first column, if there is a header

    @property
    def has_corner(self) -> bool:
        return self.corner is not None and is_corner(self.corner)

    @property
    def row_labels(self) -> list[str]:
        return [] if self.side is None else self.grid.labels(self.lines, self.side)

    @property
    def column_labels(self) -> list[str]:
        return [] if self.header is None else [self.grid.label(self.header, head) for head in self.heads]


def offer(page: Page) -> Offer:
    return Offer(Fit.CLEAR, lambda: [read(page)])


def read(page: Page) -> Table:
    if notes := side_notes.find(page):
        page = page.showing(page.grid.without_columns(notes))
    grid = page.grid
    columns = grid.filled(*page.body)
    row_player = _row_player(page, columns)
    frame = _frame(page, columns[1:] if row_player else columns)
    lines, columns = frame.lines, frame.columns
    limits.require("cells", len(lines) * len(columns), limits.CELLS)
    remarks = list(notes.values())
    if not page.options.labels and not frame.has_corner:
        _refuse_dates(frame)
        remarks += _doubt_numbers(page, frame) if min(len(lines), len(columns)) > 1 else []
    _refuse_extra_cells(frame)
    names, title = _names(page, frame, row_player)
    blanks = ("",) * (columns[-1] + 1)
    return Table(
        cells=as_array([(*grid.rows[line], *blanks)[: len(blanks)] for line in lines])[:, columns],
        place=lambda i, j: grid.place(lines[i], columns[j]),
        rows=frame.row_labels,
        columns=frame.column_labels,
        players=names,
        title=title,
        set_off=(_ends_after_gap(lines), _ends_after_gap(columns)),
        remarks=tuple(remarks),
    )


def span_two_columns(labels: Sequence[str]) -> bool:
    """Tell whether each label stands above two columns, as a merged cell does."""
    return len(labels) > 3 and len(labels) % 2 == 0 and all(labels[::2]) and not any(labels[1::2])


def _row_player(page: Page, columns: list[int]) -> str:
    """One name to the left of the row labels is the row player's."""
    grid, lines = page.grid, page.body
    if len(lines) < 2 or len(columns) < 3 or not all(grid.is_text(lines, column) for column in columns[:2]):
        return ""
    names = set(grid.labels(lines, columns[0])) - {""}
    return names.pop() if len(names) == 1 else ""


def _frame(page: Page, columns: list[int]) -> _Frame:
    grid, lines, labels, first = page.grid, page.body, page.options.labels, columns[0]
    if (header := _text_header(page, columns)) is not None:
        # Below the header, a line without a label gives units; one with a label is a row, however faulty.
        lines = [line for line in page.above if line > header and grid.cell(line, first) != ""] + lines
    elif len(lines) > 1 and (labels in ("top", "both") if labels else _has_numeric_header(page, columns)):
        header, lines = lines[0], lines[1:]
    corner = None if header is None else grid.label(header, first)
    has_corner = corner is not None and is_corner(corner)
    has_side = labels in ("left", "both") if labels else has_corner or grid.is_text(lines, first)
    side, columns = (first, columns[1:]) if has_side and len(columns) > 1 else (None, columns)
    heads = [] if header is None else grid.filled(header)
    # R writes no cell above the row labels, so that its header starts there.
    if not (len(heads) == len(columns) and heads[0] == side):
        may_start_empty = page.options.records and side is not None  # as the upper half of a chart does
        start = first + 1 if may_start_empty else columns[0]
        heads = columns = sorted({*columns, *(column for column in heads if column >= start)})
    return _Frame(grid, lines, columns, header, heads, side, corner)


def _text_header(page: Page, columns: list[int]) -> int | None:
    """Of the lines above the payoffs, find the one with a corner, or else with a label for each column."""
    grid, first = page.grid, columns[0]
    width = len(columns) - 1 if grid.is_text(page.body, first) else len(columns)

    def is_wide(line: int) -> bool:
        return len(grid.filled(line)) >= (
            min(2, width) if is_corner(grid.cell(line, first)) else max(width, 1)
        )

    def rank(line: int) -> tuple[bool, int, bool]:
        labels = {*map(str, grid.rows[line][first:])} - {""}
        names_blocks = len(labels) == 2 and players.are_players(*labels)
        return is_corner(grid.cell(line, first)), min(len(labels), width), not names_blocks

    return max(filter(is_wide, page.above), key=rank, default=None)


def _has_numeric_header(page: Page, columns: list[int]) -> bool:
    """Tell whether the first line of numbers has a corner, and not a missing payoff."""
    grid, (header, *lines), (first, *columns) = page.grid, page.body, columns
    if corner := grid.label(header, first):
        return is_corner(corner)
    top, side = [grid.label(header, column) for column in columns], grid.labels(lines, first)
    # A strategy may share its name with a parameter.
    if grid.is_text(lines, first) or all(label.isidentifier() for label in top + side):
        return True
    if len(top) == len(side) and all(grid.cell(*spot) == "" for spot in zip(lines, columns)):
        # The corner may be part of an empty diagonal, but opposite records would be reversed.
        return top == side and (counts_up(top) or page.options.records)
    are_same = top == side and len(set(top)) == len(top)
    return min(len(top), len(side)) > 1 and (are_same or (counts_up(top) and counts_up(side)))


def _refuse_dates(frame: _Frame) -> None:
    """Without a corner, labels that are all dates may be payoffs that a spreadsheet has spoiled."""
    grid = frame.grid
    side = [] if frame.side is None else [(line, frame.side) for line in frame.lines]
    top = [] if frame.header is None else [(frame.header, head) for head in frame.heads]
    for spots in (side, top):
        kinds = [grid.kind(grid.cell(*spot)) for spot in spots]
        if Kind.DATE in kinds and not {Kind.WORD, Kind.FORMULA} & set(kinds):
            spot, option = (
                spots[kinds.index(Kind.DATE)],
                "both" if side and top else "left" if side else "top",
            )
            hint = f"{cells.DATE_HINT}, or add --labels {option} if it is a label"
            raise InputError(
                f"{quoted(grid.cell(*spot))} is not a number", place=[grid.place(*spot)], hint=hint
            )


def _doubt_numbers(page: Page, frame: _Frame) -> list[Remark]:
    """Without a corner, a first column or row of numbers may be labels, as a data frame's are."""
    grid, lines, columns = frame.grid, frame.lines, frame.columns
    side, top = grid.labels(lines, columns[0]), [grid.label(lines[0], column) for column in columns]
    lacks_heading = any(len(grid.filled(line)) == len(columns) - 1 for line in page.above[-1:])
    is_index = counts_up(side) and (len(side) > 3 if frame.corner else lacks_heading)
    is_called_so = _LABELS_HEADING.fullmatch(frame.corner or "") and len(set(side)) == len(side)
    is_above_decimals = all("." in str(grid.cell(lines[-1], column)) for column in columns)
    is_frames_header = (
        top[0] == "0" and counts_up(top) and (len(lines) == len(top) + 1 > 3 or is_above_decimals)
    )
    if frame.side is None and len(columns) > 2 and (is_index or is_called_so):
        what, option = "column", "left" if frame.header is None else "both"
    elif frame.header is None and (
        _LABELS_HEADING.fullmatch(frame.row_labels[0]) if frame.row_labels else is_frames_header
    ):
        what, option = "row", "top" if frame.side is None else "both"
    else:
        return []
    place = grid.place(lines[0], columns[0])
    return [Remark(f"{place}: this {what} is read as payoffs; if it holds labels, add --labels {option}")]


def _refuse_extra_cells(frame: _Frame) -> None:
    """Refuse a last column that has no label, or that few rows reach. A missing cell is refused when read."""
    grid, last, labels = frame.grid, frame.columns[-1], frame.column_labels
    reaching = [line for line in frame.lines if grid.cell(line, last) != ""]
    if any(labels[-1:]) or span_two_columns(labels) or not reaching:
        return
    if 2 * len(reaching) < len(frame.lines):
        raise InputError("there is a cell too many", place=[grid.place(reaching[0], last)])
    if len(labels) > 1:
        hint = "is a decimal comma splitting cells? A pair of payoffs needs one cell, as in (3, 1)"
        raise InputError(
            "this column has no label above it", place=[grid.place(reaching[0], last)], hint=hint
        )


def _names(page: Page, frame: _Frame, row_player: str) -> tuple[tuple[str, str], str]:
    """Give the players and the title. A name alone above the column labels is the column player's."""
    grid, column_player = frame.grid, ""
    above = [line for line in page.above if frame.header is None or line < frame.header]
    lone = grid.filled(*above[-1:])
    if frame.corner and frame.has_corner:
        first, column_player = (name.strip() for name in frame.corner.split("\\", 1))
        row_player = first or row_player
    elif frame.has_corner and len(lone) == 1 and lone[0] >= frame.columns[0]:
        column_player = grid.label(above.pop(), lone[0])
    title = ", ".join(grid.label(above[0], column) for column in grid.filled(*above[:1]))
    return (row_player or PLAYERS[0], column_player or PLAYERS[1]), title


def _ends_after_gap(places: list[int]) -> bool:
    steps = [later - place for place, later in pairwise(places)]
    return len(steps) > 1 and steps[-1] > max(steps[:-1])
