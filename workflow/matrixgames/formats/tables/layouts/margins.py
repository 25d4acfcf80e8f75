"""What stands around a table: titles above it, notes below it, rules and comments.

A cell that might be a faulty payoff is never passed over: it stays in the table, where reading it gives an
error with its place.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from matrixgames.core.errors import InputError, notice
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid

_RULE = re.compile(r"```.*|(?=.*(---|===|:-|-:))[-=+:]+|")  # as Markdown and databases draw them
_NOTE = re.compile(r"#|//|\*|(notes?|source)\b", re.IGNORECASE)
_TITLE_LINES = 10


class Lines(NamedTuple):
    above: list[int]  # the first payoff
    body: list[int]  # from there to the table's end


def split(grid: Grid) -> Lines:
    lines = [line for line in grid.rows if not _is_rule(grid, line) and not _is_comment(grid, line)]
    if not lines:
        raise InputError("the table is empty")
    numeric = [k for k, line in enumerate(lines) if grid.has_payoff(line)]
    if not numeric:
        raise _no_payoffs(grid, lines[-1])
    numeric = _below_titles(grid, lines, numeric)
    while len(numeric) > 1 and _is_footnote(grid, lines[numeric[-1]], lines[numeric[0]]):
        numeric.pop()
    first, end = numeric[0], numeric[-1] + 1
    body, below = lines[first:end], lines[end:]
    if below and not _starts_notes(grid, body, below[0]):
        body += below
    return Lines(lines[:first], body)


def question_skipped(grid: Grid) -> None:
    for line in grid.rows:
        if _is_comment(grid, line) and grid.has_payoff(line):
            notice(f"{grid.place(line, 0)}: this row is skipped as a comment")
    for line in split(grid).above:
        if len(grid.rows[line]) == 1 and re.fullmatch(r"[-+./\d]+( +[-+./\d]+)+", str(grid.rows[line][0])):
            notice(f"{grid.place(line, 0)}: these numbers are read as a title, as nothing separates them")


def _no_payoffs(grid: Grid, last: int) -> InputError:
    row, hint = grid.rows[last], ""
    if any(map(cells.is_date, row)):
        hint = f"; {cells.DATE_HINT}"
    elif cells.is_formula(row[-1]):
        hint = "; to use a parameter, add --set NAME=VALUE"
    return InputError(f"{grid.place(last, len(row) - 1)}: no cell is a number{hint}")


def _is_rule(grid: Grid, line: int) -> bool:
    row = grid.rows[line]
    return all(_RULE.fullmatch(str(cell)) or (cell in ("-", "--") and grid.separator == "|") for cell in row)


def _is_comment(grid: Grid, line: int) -> bool:
    return str(grid.rows[line][0]).startswith(("# ", "//"))


def _below_titles(grid: Grid, lines: list[int], numeric: list[int]) -> list[int]:
    """Short lines above an unmistakable header are titles, even if they hold a year."""
    for k in range(numeric[0] + 1, min(numeric[-1], _TITLE_LINES)):
        row = grid.rows[lines[k]]
        is_header = k not in numeric and (row[0] == "" or len(row) == len(grid.rows[lines[numeric[-1]]]))
        if is_header and all(_may_be_title(grid, line, len(row)) for line in lines[:k]):
            return [index for index in numeric if index > k]
    return numeric


def _may_be_title(grid: Grid, line: int, width: int) -> bool:
    return len(grid.rows[line]) < width and sum(map(grid.is_payoff, grid.rows[line])) < 2


def _is_footnote(grid: Grid, line: int, first: int) -> bool:
    """A note may hold a number, but it is shorter than the table's rows."""
    start = str(grid.rows[line][0])
    return bool(_NOTE.match(start)) and ":" in start and len(grid.filled(line)) < len(grid.filled(first))


def _starts_notes(grid: Grid, body: list[int], line: int) -> bool:
    """Text below a table is a note if it says so or is set off. Else it may be a row that was cut off."""
    is_spaced_out = len(body) > 1 and all(later - earlier > 1 for earlier, later in pairwise(body))
    is_set_off = line - body[-1] > 1 and not is_spaced_out
    return bool(_NOTE.match(str(grid.rows[line][0]))) or (is_set_off and not _is_faulty_row(grid, body, line))


def _is_faulty_row(grid: Grid, body: list[int], line: int) -> bool:
    """Whether it has a date, or arithmetic in parameters that are not set, below each payoff."""
    columns = grid.payoff_columns(body[-1:])
    own = [str(grid.cell(line, column)) for column in columns]
    if len(columns) == 1 and grid.filled(line) != columns:  # as in `Updated, 2024-01-02`
        return False
    has_sign = any(re.search(r"[-+*/\d]", text) for text in own)
    return has_sign and all(cells.is_date(text) or cells.is_formula(text) for text in own)
