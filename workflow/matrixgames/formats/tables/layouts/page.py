"""What every layout is given, and what it gives back.

A page knows what stands around its table: titles above it and notes below it. A cell that might be a faulty
payoff is never passed over. It stays in the table, where reading it gives an error with its place.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from matrixgames.core.errors import InputError
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import cells, tallies
from matrixgames.formats.tables.grid import Grid, Remark, Row
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.table import Table

NOTE = re.compile(r"#|//|\*|(notes?|source)\b", re.IGNORECASE)
RECORDS = "if these are results of plays, add --records"
_RULE = re.compile(r"```.*|(?=.*(---|===|:-|-:))[-=+:]+|")  # as Markdown and databases draw them
_TITLE_LINES = 10


class Fit(Enum):
    CLEAR = auto()  # it is taken without an option
    POSSIBLE = auto()  # it needs an option, which a notice names
    FORCED = auto()  # it needs an option, and nothing speaks for it


@dataclass(frozen=True)
class Offer:
    fit: Fit
    tables: Callable[[], list[Table]]  # one table or one for each player; raises if the file is faulty
    doubt: str = ""  # of a possible reading: "if it is ..., add --option"


@dataclass(frozen=True, eq=False)
class Page:
    grid: Grid
    options: ReadOptions

    def showing(self, grid: Grid) -> "Page":
        return replace(self, grid=grid)

    @cached_property
    def above(self) -> list[int]:
        """The lines above the first payoff."""
        return [line for line in self.grid.rows if line < self.body[0]]

    @cached_property
    def body(self) -> list[int]:
        """The lines from the first payoff to the table's end."""
        grid = self.grid
        paid = _below_titles(grid, list(filter(grid.has_entry, grid.rows)))
        while len(paid) > 1 and _is_footnote(grid, paid[-1], paid[0]):
            paid.pop()
        body = [line for line in grid.rows if paid[0] <= line <= paid[-1]]
        below = [line for line in grid.rows if line > paid[-1]]
        return body if not below or _starts_notes(grid, body, below[0]) else body + below


def page_of(grid: Grid, options: ReadOptions) -> Page:
    """Make a page of the grid, without its rules and comments."""

    def is_rule(row: Row) -> bool:
        short = ("-", "--") if grid.separator == "|" else ()
        return all(cell in short or _RULE.fullmatch(str(cell)) for cell in row)

    comments, remarks = {}, list(grid.remarks)
    for line in [line for line, row in grid.rows.items() if str(row[0]).startswith(("# ", "//"))]:
        may_be_row = grid.has_entry(line) or (options.records and len(grid.rows[line]) > 2)
        if may_be_row and options.keep_all:
            continue
        comments[line] = " ".join(map(str, grid.rows[line]))
        if may_be_row:
            notice = f"{grid.place(line, 0)}: this row is skipped as a comment"
            remarks.append(Remark(notice, f"the comment in {grid.unit} {line}"))
    rules = {line for line, row in grid.rows.items() if str(row[-1])[0] in "-=+:`" and is_rule(row)}
    skipped = {*comments, *rules}
    rows = {line: row for line, row in grid.rows.items() if line not in skipped} if skipped else grid.rows
    if not rows:
        raise InputError("the table is empty")
    return Page(replace(grid, rows=rows, comments=comments, remarks=tuple(remarks)), options)


def _below_titles(grid: Grid, paid: list[int]) -> list[int]:
    """Drop the short lines above an unmistakable header, which are titles even if they hold a year."""
    if not paid:
        raise _no_payoffs(grid)
    lines = list(grid.rows)[:_TITLE_LINES]
    for k, line in enumerate(lines):
        row = grid.rows[line]
        is_inside = paid[0] < line < paid[-1] and line not in paid
        if is_inside and (row[0] == "" or len(row) == len(grid.rows[paid[-1]])):
            titles = [grid.rows[title] for title in lines[:k]]
            if all(len(title) < len(row) and sum(map(grid.is_entry, title)) < 2 for title in titles):
                return [own for own in paid if own > line]
    return paid


def _no_payoffs(grid: Grid) -> InputError:
    last = max(grid.rows)
    kinds, hint = list(map(grid.kind, grid.rows[last])), RECORDS if Kind.PAYOFF in grid.entries else ""
    if Kind.DATE in kinds and not any(map(tallies.parse, grid.rows[last])):
        hint = cells.DATE_HINT
    elif kinds[-1] is Kind.FORMULA:
        hint = "to use a parameter, add --set NAME=VALUE"
    wanted = "a number" if Kind.PAYOFF in grid.entries else "a record such as 13-7"
    return InputError(f"no cell is {wanted}", place=[grid.place(last, len(kinds) - 1)], hint=hint)


def _is_footnote(grid: Grid, line: int, first: int) -> bool:
    """A note may hold a number, but it is shorter than the table's rows."""
    start = str(grid.rows[line][0])
    return bool(NOTE.match(start)) and ":" in start and len(grid.filled(line)) < len(grid.filled(first))


def _starts_notes(grid: Grid, body: list[int], line: int) -> bool:
    """Text below a table is a note if it says so or is set off. Else it may be a row that was cut off."""
    if NOTE.match(str(grid.rows[line][0])):
        return True
    is_spaced_out = len(body) > 1 and all(later - earlier > 1 for earlier, later in pairwise(body))
    below_payoffs = [grid.cell(line, column) for column in grid.entry_columns(body[-1:])]
    is_faulty_row = all(grid.kind(cell) in (Kind.DATE, Kind.FORMULA) for cell in below_payoffs) and any(
        re.search(r"[-+*/\d]", str(cell)) for cell in below_payoffs
    )
    return line - body[-1] > 1 and not is_spaced_out and not is_faulty_row
