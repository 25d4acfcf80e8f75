"""Find one matrix in a grid: its header, its row labels, its players and its payoffs.

Titles above it, notes below it and columns of remarks beside it are passed over. A cell that might be a
faulty payoff never is. It stays in the table, where reading it gives an error with its place.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import NAMES, Kind
from matrixgames.formats.tables.grid import NOTE, PHRASE, RECORDS_HINT, Grid, counts_up, is_corner
from matrixgames.games.matrices.matrix import PLAYERS

_REMARKS = re.compile(r"(note|comment|remark|description|source|explanation|status)s?:?", re.IGNORECASE)
_PUNCTUATED = re.compile(r"[^\W\d]:[ /]|[^\W\d]{3}[.:!]$|^[*(\u2020]\D*$| = | in \W|\w \d{4}-\d\d")
_YEAR = re.compile(r"(19|20)\d\d\.?|000")  # or the end of "in $1,000"
_ARITHMETIC = re.compile(r"[+*/^]|^-\w|^\d+ \w+$", re.MULTILINE)  # as in 2*cost, -cost or 3 points
_WORD = re.compile(r"[^\W\d_]\S*")


@dataclass(frozen=True, eq=False)
class Table:
    """A rectangle of cells that are meant as payoffs, with their labels."""

    cells: np.ndarray  # of text
    place: Callable[[int, int], str]  # where the cell at a row and a column stands in the file
    rows: Sequence[str] = ()  # the labels, if there are any
    columns: Sequence[str] = ()
    players: tuple[str, str] = PLAYERS
    title: str = ""
    corner: str = ""
    source: str = ""  # what the file calls these cells, if it holds others too
    left_out: tuple[str, ...] = ()  # for the line on how the file was read

    @property
    def T(self) -> "Table":
        swapped = replace(self, rows=self.columns, columns=self.rows)
        return replace(swapped, cells=self.cells.T, place=lambda i, j: self.place(j, i))

    @property
    def has_same_labels(self) -> bool:
        """Whether both players have the same strategies, in any order and case."""
        rows, columns = (sorted(map(str.casefold, labels)) for labels in (self.rows, self.columns))
        return bool(rows) and rows == columns

    def find(self, cell: str) -> str | None:
        """Name the first place of such a cell."""
        is_cell = self.cells == np.array(cell, dtype=object)
        return next((self.place(i, j) for i, j in np.argwhere(is_cell).tolist()), None)

    def error(self, i: int, j: int, cause: str, hint: str = "") -> InputError:
        return InputError(cause, place=[self.place(i, j)], hint=hint)

    def with_rows(self, rows: Sequence[int]) -> "Table":
        """Keep these rows alone, in this order."""
        kept = replace(self, cells=self.cells[list(rows)], place=lambda i, j: self.place(rows[i], j))
        return replace(kept, rows=[self.rows[i] for i in rows] if self.rows else ())

    def without_rows(self, rows: Sequence[int], side: str) -> "Table":
        """Leave out these rows, and say so. `side` is what they are in the file: "row" or "column"."""
        if len(rows) == len(self.cells):
            raise InputError(f"no {side} of payoffs is left")
        names = [f"the {side} {quoted(self.rows[i])}" for i in rows if self.rows]
        kept = self.with_rows([i for i in range(len(self.cells)) if i not in rows]) if rows else self
        return replace(kept, left_out=(*self.left_out, *names))

    def with_columns_as(self, labels: Sequence[str]) -> "Table":
        """Put the columns in the order of these labels, if they are its own in another order."""
        columns, wanted = (list(map(str.casefold, side)) for side in (self.columns, labels))
        if columns == wanted or sorted(set(columns)) != sorted(wanted) or len(columns) != len(wanted):
            return self
        return self.T.with_rows(list(map(columns.index, wanted))).T


def body(grid: Grid) -> list[int]:
    """List the lines from the table's first payoff to its end."""
    if not (lines := list(filter(grid.has_entry, grid.rows))):
        line, last = max(grid.rows.items())
        is_date = Kind.DATE in map(grid.kind, last) and not any(map(cells.record, last))
        hint = "if the cells hold parameters, add --set NAME=VALUE; " * (grid.kind(last[-1]) is Kind.FORMULA)
        hint = cells.DATE_HINT if is_date else hint + RECORDS_HINT
        raise grid.error(line, len(last) - 1, "no cell is a number", hint)
    lines = _below_titles(grid, lines)
    while len(lines) > 1 and _is_note(grid, lines[:-1], lines[-1]):
        lines.pop()
    below = [line for line in grid.rows if line > lines[-1]][:1]
    faulty = [line for line in below if not _is_note(grid, lines, line)]
    return [line for line in grid.rows if lines[0] <= line <= lines[-1]] + faulty


def _below_titles(grid: Grid, lines: list[int]) -> list[int]:
    """Of the lines with payoffs, drop those above a clear header that hold just one, such as a year."""
    for line in list(grid.rows)[:10]:
        row, titles = grid.rows[line], [title for title in lines[:10] if title < line]
        if any(grid.count_entries(title) > 1 for title in titles) or line >= lines[-1]:
            break
        has_payoff, lacks_corner = grid.has_entry(line), not row[0]
        is_header = lacks_corner or (not has_payoff and len(row) >= len(grid.rows[lines[-1]]))
        are_short = all(len(grid.rows[k]) < len(row) or (lacks_corner and grid.rows[k][0]) for k in titles)
        if titles and are_short and is_header and len(row) > 1 + has_payoff:
            return lines[len(titles) :]
    return lines


def _is_sentence(grid: Grid, line: int, rows: Sequence[int]) -> bool:
    """Tell whether the line starts with text that is unlike the labels of these rows."""
    start, *others = filter(None, grid.rows[line])
    labels = [next(filter(None, grid.rows[number])) for number in rows[-50:]]
    if grid.kind(start) is Kind.DATE:
        return False
    if all(" " in cell and grid.kind(cell) is Kind.WORD for cell in others):  # then none is a faulty payoff
        is_long = len(_WORD.findall(start)) > 2 or (" " in start and len(start) > max(map(len, labels)) + 4)
        return is_long or bool(_PUNCTUATED.search(", ".join([start, *others])))
    is_long = len(_WORD.findall(start)) > max(2, *(len(label.split()) for label in labels))
    return is_long or bool(_PUNCTUATED.search(start))


def _stand_for_payoffs(texts: Sequence[str]) -> bool:
    """Tell whether cells are like `3 pts, ?` or `tbd, tbd`, and not like the parts of a sentence."""
    has_number = any(re.match(r"\W*\d", text) and not _YEAR.fullmatch(text) for text in texts)
    return all(texts) and (has_number or len(set(texts)) < len(texts))


def _is_note(grid: Grid, rows: Sequence[int], line: int) -> bool:
    """Tell whether a line below these rows is a note. Else it may be a row that is faulty or cut off."""
    (start, *others), is_sentence = filter(None, grid.rows[line]), _is_sentence(grid, line, rows)
    payoffs = [grid.cell(line, k) for k, cell in enumerate(grid.rows[rows[-1]]) if grid.is_entry(cell)]
    if len(others) >= len(payoffs) and _stand_for_payoffs(payoffs) and not re.search(r"\w: ", start):
        return False
    if figures := list(filter(grid.is_entry, grid.rows[line])):
        is_text = NOTE.match(start) or _YEAR.fullmatch(figures[0]) or Kind.WORD in map(grid.kind, others)
        return is_sentence and bool(is_text) and len(figures) < len(payoffs)
    may_be_payoffs = all(grid.kind(cell) in (Kind.DATE, Kind.FORMULA) for cell in payoffs)
    is_set_off = line - rows[-1] > min((later - earlier for earlier, later in pairwise(rows)), default=1)
    return is_sentence or ((is_set_off or bool(NOTE.match(start))) and not may_be_payoffs)


def read(grid: Grid, labels: str | None) -> Table:
    """Read the grid as one matrix. `labels` is what --labels says."""
    lines = body(grid)
    remarks = _remark_columns(grid, lines)
    grid = grid.without_columns(remarks) if remarks else grid
    lines = [line for line in lines if line in grid.rows]
    above, columns = [line for line in grid.rows if line < lines[0]], grid.filled(*lines)
    players, names = list(PLAYERS), set(grid.labels(lines, columns[0])) - {""}
    if len(columns) > 2 and len(lines) > len(names) == 1 and all(grid.is_text(lines, k) for k in columns[:2]):
        players[0], columns = names.pop(), columns[1:]  # one name left of the labels is the player's
    first, header = columns[0], _text_header(grid, lines, columns, labels)
    is_numeric = not header and len(lines) > 1 and _has_numeric_header(grid, lines, columns)
    if header:  # below it, a line without a label gives units; one with a label is a row, however faulty
        lines = [line for line in above if line > header and grid.cell(line, first)] + lines
    elif lines[1:] and (labels in ("top", "both") if labels else is_numeric):
        header, lines = lines[0], lines[1:]
    corner = grid.label(header or lines[0], first)
    has_corner = bool(header) and is_corner(corner)
    is_labelled = has_corner or grid.is_text(lines, first) or is_numeric
    has_side = labels in ("left", "both") if labels else is_labelled
    side, columns = (first, columns[1:]) if has_side and len(columns) > 1 else (None, columns)
    heads = grid.filled(header) if header else []
    if len(heads) != len(columns) or heads[0] != side:  # R writes no cell above the row labels
        heads = columns = sorted({*columns, *(column for column in heads if column > first)})
    limits.require("cells", len(lines) * len(columns), limits.CELLS)
    above = [line for line in above if line < (header or lines[0])]
    if has_corner and corner:
        players = [name.strip() or usual for name, usual in zip(corner.split("\\", 1), players)]
    elif has_corner and len(lone := grid.filled(*above[-1:])) == 1 and lone[0] >= columns[0]:
        players[1] = grid.label(above.pop(), lone[0])  # one name above the labels is the player's
    blanks = ("",) * (columns[-1] + 1)
    return Table(
        np.array([(*grid.rows[line], *blanks)[: len(blanks)] for line in lines], dtype=object)[:, columns],
        place=lambda i, j: grid.place(lines[i], columns[j]),
        rows=[] if side is None else grid.labels(lines, side),
        columns=[grid.label(header, head) for head in heads] if header else [],
        players=(players[0], players[1]),
        title=", ".join(grid.label(above[0], column) for column in grid.filled(*above[:1])),
        corner=corner,
        left_out=tuple(f"the remarks in column {column + 1}" for column in remarks),
    )


def _remark_columns(grid: Grid, lines: list[int]) -> list[int]:
    """Find the columns of remarks, and one that only numbers the labels beside it."""
    rows, above = list(filter(grid.has_entry, lines)), [line for line in grid.rows if line < lines[0]][-2:]
    columns, remarks = grid.filled(*above, *rows), set()
    for column in columns[columns.index(grid.filled(rows[-1])[0]) + 1 :]:
        headers = {line for line in (*above, rows[0]) if _REMARKS.fullmatch(grid.cell(line, column))}
        if headers and 2 * sum(grid.is_entry(grid.cell(line, column)) for line in rows) <= len(rows):
            remarks.add(column)
    paid = [k for k in columns if k not in remarks and not grid.is_text(rows, k)] or columns
    for count, column in enumerate([column for column in columns if column > paid[-1]], 1):
        # Payoffs whose parameters were not set would be short, or have signs, or repeat one name.
        texts, strategies = grid.labels(rows, column), set(grid.labels(rows, columns[0])) - {""}
        kinds, joined = set(map(grid.kind, texts)), "\n".join(texts)
        is_prose = re.search(r"[^\W\d]{2},? +[^\W\d]{2}", joined) and Kind.DATE not in kinds
        are_words = Kind.WORD in kinds and len(set(texts)) > 1 and not _ARITHMETIC.search(joined)
        are_words = are_words and len(paid) > 1 and strategies.isdisjoint(grid.labels(above, column))
        if column - paid[-1] > count or is_prose or are_words:
            remarks.add(column)
    if len(columns) > 2 and len(rows) > 1 and counts_up(grid.labels(rows, columns[0])):
        kinds = set(map(grid.kind, grid.labels(rows, columns[1])))
        is_headed = any(grid.filled(line)[0] == columns[1] for line in above[-1:])
        remarks.update(columns[:1] if kinds <= {*NAMES} and (Kind.WORD in kinds or is_headed) else [])
    return sorted(remarks)


def _text_header(grid: Grid, lines: list[int], columns: list[int], labels: str | None) -> int | None:
    """Of the lines above the payoffs, find the one with a corner, or else with a label for each column."""
    first, *others = columns
    has_side = grid.is_text(lines, first) or (len(others) > 1 and counts_up(grid.labels(lines, first)))
    width, ranks = max(len(columns) - has_side, 1), {}
    for line in (line for line in grid.rows if line < lines[0]):
        count, text = len({*grid.rows[line][first:]} - {""}), " ".join(grid.rows[line])
        is_set_off, is_phrase = line + 1 not in grid.rows, PHRASE.match(text)
        is_short = count == 1 or len(grid.filled(line)) < len(columns)
        is_title = is_phrase and (is_short or (is_set_off and labels in ("top", "both")))
        if is_corner(grid.cell(line, first)) and len(grid.filled(line)) >= min(2, width):
            ranks[line] = True, min(count, width), line
        elif len(grid.filled(line)) >= width and not is_title:
            ranks[line] = False, min(count, len(columns)), not (is_set_off or _is_sentence(grid, line, lines))
    header = max(ranks, key=ranks.__getitem__, default=None)
    return None if header and not ranks[header][0] and "\\" in grid.cell(lines[0], first) else header


def _has_numeric_header(grid: Grid, lines: list[int], columns: list[int]) -> bool:
    """Tell whether the first line of numbers has a corner, and not a missing payoff."""
    (header, *lines), (first, *columns) = lines, columns
    top, side = [grid.label(header, column) for column in columns], grid.labels(lines, first)
    # Labels such as prices rise, and each player has the other's, or some of them.
    is_scale = _rise(top) and _rise(side) and ({*top} <= {*side} or {*side} <= {*top})
    if corner := grid.label(header, first):
        return is_corner(corner) or (is_scale and grid.kind(corner) is Kind.WORD)
    if grid.is_text(lines, first) or all(label.isidentifier() for label in top + side):
        return True  # a strategy may share its name with a parameter
    if len(top) == len(side) and not any(map(grid.cell, lines, columns)):  # it may be of an empty diagonal
        return top == side and (counts_up(top) or Kind.SCORE in grid.entries)
    are_same = top == side and len(set(top)) == len(top)
    return min(len(top), len(side)) > 1 and (are_same or is_scale or (counts_up(top) and counts_up(side)))


def _rise(labels: Sequence[str]) -> bool:
    """Tell whether these are several numbers that rise, as prices or bids do."""
    numbers = [float(label) for label in labels if exact.UNSIGNED.fullmatch(label)]
    return len(numbers) == len(labels) > 1 and all(a < b for a, b in pairwise(numbers))
