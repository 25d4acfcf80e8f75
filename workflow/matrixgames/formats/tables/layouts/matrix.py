"""One matrix: its header, its row labels, its players and its payoffs."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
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

_UNIT = re.compile(r"-+|[(\[].*[)\]]")
_TIME_HEADING = re.compile(r"(date|day|week|month|time|year|datum)s?", re.IGNORECASE)
_LABELS_HEADING = re.compile(
    r"id|index|no\.?|nr\.?|#|unnamed: 0|name|row|strateg(y|ies)|actions?|moves?|player( ?[1a])?"
    r"|(a|p1|rows?|player ?[1a]) ?/.+",
    re.IGNORECASE,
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
    doubts = [] if page.options.labels else list(map(Remark, _doubts(page, frame)))
    _require_rectangle(frame)
    names, title = _names(page, frame, row_player)
    padded = (list(grid.rows[line]) + [""] * (columns[-1] + 1 - len(grid.rows[line])) for line in lines)
    return Table(
        cells=as_array([row[: columns[-1] + 1] for row in padded])[:, columns],
        place=lambda i, j: grid.place(lines[i], columns[j]),
        rows=frame.row_labels,
        columns=frame.column_labels,
        players=names,
        title=title,
        set_off=(_ends_after_gap(lines), _ends_after_gap(columns)),
        remarks=(*notes.values(), *doubts),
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

    def rank(line: int) -> tuple[bool, bool, int, bool]:
        labels = {*map(str, grid.rows[line][first:])} - {""}
        gives_units = len(labels) == 1 and all(map(_UNIT.fullmatch, labels))
        names_blocks = len(labels) == 2 and players.are_players(*labels)
        return not gives_units, is_corner(grid.cell(line, first)), min(len(labels), width), not names_blocks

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
        return top == side and counts_up(top)  # else the corner is part of an empty diagonal
    are_same = top == side and len(set(top)) == len(top)
    return min(len(top), len(side)) > 1 and (are_same or (counts_up(top) and counts_up(side)))


def _doubts(page: Page, frame: _Frame) -> Iterator[str]:
    """Without a corner, labels may be payoffs that could not be read, and payoffs may be labels."""
    grid, lines, columns, heading = frame.grid, frame.lines, frame.columns, frame.corner or ""
    for line in page.above:
        if re.fullmatch(r"[-+./\d]+( +[-+./\d]+)+", grid.label(line, 0)) and len(grid.rows[line]) == 1:
            yield f"{grid.place(line, 0)}: these numbers are read as a title, as nothing separates them"
    if frame.has_corner or _TIME_HEADING.fullmatch(heading):
        return
    side = [] if frame.side is None else [(line, frame.side) for line in lines]
    top = [] if frame.header is None else [(frame.header, head) for head in frame.heads]
    for spots in filter(None, (side, top)):
        yield from _doubt_labels(grid, spots, "both" if side and top else "left" if side else "top")
    if min(len(lines), len(columns)) < 2:
        return
    doubt = "{}: this {} is read as payoffs; if it holds labels, add --labels {}"
    if not side and len(columns) > 2 and _may_number_rows(page, frame):
        yield doubt.format(grid.place(lines[0], columns[0]), "column", "both" if top else "left")
    if not top and _may_head_columns(frame):
        yield doubt.format(grid.place(lines[0], columns[0]), "row", "both" if side else "top")


def _doubt_labels(grid: Grid, spots: list[tuple[int, int]], option: str) -> Iterator[str]:
    texts = [grid.label(*spot) for spot in spots]
    kinds = list(map(grid.kind, texts))
    if Kind.DATE in kinds and not {Kind.WORD, Kind.FORMULA} & set(kinds):
        k = kinds.index(Kind.DATE)
        hint = f"{cells.DATE_HINT}, or add --labels {option} if it is a label"
        raise InputError(f"{quoted(texts[k])} is not a number", place=[grid.place(*spots[k])], hint=hint)
    has_signs = any(re.search(r"^\d|[-+^]", text) for text in texts)
    if has_signs and Kind.FORMULA in kinds and set(kinds) <= {Kind.FORMULA, Kind.PAYOFF}:
        hint = "if it is a payoff, add --set NAME=VALUE"
    elif all(re.search(r"[^\W\d]: +[-+]?[\d./]+$", text) for text in texts):
        hint = "if it ends in a payoff, put a separator in place of its colon"
    else:
        return
    yield f"{grid.place(*spots[0])}: {quoted(texts[0])} is read as a label; {hint}"


def _may_number_rows(page: Page, frame: _Frame) -> bool:
    """Tell whether the first column is headed like `id`, or looks like a data frame's index or a list."""
    grid, heading = frame.grid, frame.corner or ""
    texts = grid.labels(frame.lines, frame.columns[0])
    lacks_heading = frame.header is None and any(
        len(grid.filled(line)) == len(frame.columns) - 1 for line in page.above[-1:]
    )
    is_index = counts_up(texts) and (lacks_heading or (bool(heading) and len(texts) > 3))
    has_floats = "." in str(grid.rows[frame.lines[0]][-1])  # numpy too prints 1. and 2.
    is_list = texts == [f"{k + 1}." for k in range(len(texts))] and not has_floats
    return len(set(texts)) == len(texts) and bool(is_index or is_list or _LABELS_HEADING.fullmatch(heading))


def _may_head_columns(frame: _Frame) -> bool:
    """Tell whether the first row is labelled like `Strategy`, or numbers the columns as pandas does."""
    if frame.row_labels:
        return bool(_LABELS_HEADING.fullmatch(frame.row_labels[0]))
    top, second = ([frame.grid.label(line, column) for column in frame.columns] for line in frame.lines[:2])
    is_above_square = len(frame.lines) == len(top) + 1 > 3
    return top[0] == "0" and counts_up(top) and (is_above_square or all("." in text for text in second))


def _require_rectangle(frame: _Frame) -> None:
    grid, lines, columns, labels = frame.grid, frame.lines, frame.columns, frame.column_labels
    lengths, width = [bisect_left(columns, len(grid.rows[line])) for line in lines], len(columns)
    # The last cell is empty at the end of an empty diagonal, and where two summaries meet.
    has_empty_diagonal = len(lines) >= width and any(
        grid.cell(*spot) == "" for spot in zip(lines, columns[:-1])
    )
    if has_empty_diagonal and lengths[width - 1] == width - 1:
        lengths[width - 1] = width
    if labels and frame.row_labels and lengths[-1] == width - 1 and len(lines) > 2:
        lengths[-1] = width
    ends_in_label = any(labels[-1:])
    if min(lengths) < width and Kind.PAYOFF in grid.entries:  # among records, a pair may have none
        usual = width if ends_in_label else Counter(lengths).most_common(1)[0][0]
        i = next((i for i, length in enumerate(lengths) if length != usual), 0)
        usual = usual if lengths[i] != usual else width
        cause = "a payoff is missing" if lengths[i] < usual else "there is a cell too many"
        place = grid.place(lines[i], columns[min(lengths[i], usual)])
        raise InputError(f"{cause}; this row has {lengths[i]} where the table has {usual}", place=[place])
    if len(labels) > 1 and not ends_in_label and not span_two_columns(labels):
        hint = "is a decimal comma splitting cells? A pair of payoffs needs one cell, as in (3, 1)"
        raise InputError(
            "this column has no label above it", place=[grid.place(lines[0], columns[-1])], hint=hint
        )


def _names(page: Page, frame: _Frame, row_player: str) -> tuple[tuple[str, str], str]:
    """Give the players and the title. A name alone above the column labels is the column player's."""
    grid, column_player = frame.grid, ""
    above = [line for line in page.above if frame.header is None or line < frame.header]
    if frame.corner and frame.has_corner:
        first, column_player = (name.strip() for name in frame.corner.split("\\", 1))
        row_player = first or row_player
    elif (
        frame.has_corner
        and above
        and len(lone := grid.filled(above[-1])) == 1
        and lone[0] >= frame.columns[0]
    ):
        column_player = grid.label(above.pop(), lone[0])
    title = ", ".join(grid.label(above[0], column) for column in grid.filled(above[0])) if above else ""
    return (row_player or PLAYERS[0], column_player or PLAYERS[1]), title


def _ends_after_gap(places: list[int]) -> bool:
    steps = [later - place for place, later in pairwise(places)]
    return len(steps) > 1 and steps[-1] > max(steps[:-1])
