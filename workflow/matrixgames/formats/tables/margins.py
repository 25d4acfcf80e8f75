"""What stands around a table: titles above it, notes below and beside it, rules and comments.

A cell that might be a faulty payoff is never passed over: it stays in the table, where reading it gives an
error with its place.
"""

import re
from itertools import pairwise

from matrixgames.errors import InputError, quoted
from matrixgames.formats.notices import notice
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid, counts_up, letters

_RULE = re.compile(r"```.*|[-=+:]*(---|===)[-=+:]*|:-+:?|-+:|")  # as Markdown and databases draw them
_NOTE = re.compile(r"#|//|\*|(notes?|source)\b", re.IGNORECASE)
_NOTES_HEADING = re.compile(
    r"(notes?|comments?|remarks?|descriptions?|sources?|explanations?|details?|references?):?", re.IGNORECASE
)
_TITLE_LINES = 10


def split(grid: Grid) -> tuple[list[int], list[int]]:
    """The lines above the first payoff, and those from there to the table's end."""
    lines = [line for line in grid.rows if not _is_rule(grid, line) and not _is_comment(grid, line)]
    if not lines:
        raise InputError("the table is empty")
    numeric = [k for k, line in enumerate(lines) if grid.has_payoff(line)]
    if not numeric:
        last = grid.rows[lines[-1]]
        hint = f"; {cells.DATE_HINT}" if any(map(cells.is_date, last)) else ""
        hint = hint or ("; if the cells are scores, add --scores" if any(map(cells.score, last)) else "")
        raise InputError(f"{grid.place(lines[-1], len(last) - 1)}: no cell is a number{hint}")
    numeric = _below_titles(grid, lines, numeric)
    while len(numeric) > 1 and _is_footnote(grid, lines[numeric[-1]], lines[numeric[0]]):
        numeric.pop()
    first, last = numeric[0], numeric[-1]
    return lines[:first], lines[first : last + 1] if _notes_follow(
        grid, lines[first:], last - first
    ) else lines[first:]


def report_comments(grid: Grid) -> None:
    for line in grid.rows:
        if _is_comment(grid, line) and grid.has_payoff(line):
            notice(f"{grid.place(line, 0)}: this row is skipped as a comment")


def _is_rule(grid: Grid, line: int) -> bool:
    row = grid.rows[line]
    return all(_RULE.fullmatch(str(cell)) or (cell == "-" and grid.separator == "|") for cell in row)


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
    row = grid.rows[line]
    return (
        bool(_NOTE.match(str(row[0])))
        and len(grid.filled(line)) < len(grid.filled(first))
        and ":" in str(row[0])
    )


def _notes_follow(grid: Grid, lines: list[int], last: int) -> bool:
    """Text below is a note if it says so or an empty line sets it off. Else it may be a row that was cut off."""
    if last + 1 == len(lines):
        return False
    is_spaced_out = last > 0 and all(below - line > 1 for line, below in pairwise(lines[: last + 1]))
    is_set_off = lines[last + 1] - lines[last] > 1 and not is_spaced_out
    return is_set_off or bool(_NOTE.match(str(grid.rows[lines[last + 1]][0])))


def without_side_notes(grid: Grid) -> Grid:
    """Leave out columns of notes, and a column that only numbers the labels beside it."""
    above, body = split(grid)
    body = [line for line in body if grid.has_payoff(line)]
    columns = grid.filled(*above[-2:], *body)
    numeric = [
        c for c in columns if not grid.is_text(body, c) and not _is_headed_as_notes(grid, above, body, c)
    ]
    if _numbers_labels(grid, above, body, numeric):
        notice(f"column {numeric[0] + 1} ({letters(numeric[0])}) is left out, as it only numbers the rows")
        return without_side_notes(grid.without_columns(numeric[:1]))
    texts = [column for column in columns if column not in numeric]
    notes = [column for column in texts if numeric and _holds_notes(grid, above, body, column, numeric)]
    for column in notes:
        example = next(grid.label(line, column) for line in body + above if grid.cell(line, column) != "")
        notice(
            f"column {column + 1} ({letters(column)}) is left out, as it holds notes such as {quoted(example)}"
        )
    return grid.without_columns(notes) if notes else grid


def _numbers_labels(grid: Grid, above: list[int], body: list[int], numeric: list[int]) -> bool:
    """Whether the first column is a data frame's index, with the row labels beside it."""
    if len(numeric) < 2 or len(body) < 2 or numeric[1] != numeric[0] + 2:
        return False
    index, labels = numeric[0], {grid.cell(line, numeric[0] + 1) for line in body} - {""}
    if len(labels) < len(body) or any(map(cells.is_date, labels)):
        return False
    has_no_heading = bool(above) and grid.cell(above[-1], index) == "" != grid.cell(above[-1], index + 1)
    are_labels = has_no_heading or not any(map(cells.is_formula, labels))
    return are_labels and counts_up([grid.label(line, index) for line in body])


def _is_headed_as_notes(grid: Grid, above: list[int], body: list[int], column: int) -> bool:
    is_headed = any(_NOTES_HEADING.fullmatch(str(grid.cell(line, column))) for line in [*above, body[0]])
    return is_headed and not all(grid.is_payoff(grid.cell(line, column)) for line in body)


def _holds_notes(grid: Grid, above: list[int], body: list[int], column: int, numeric: list[int]) -> bool:
    """`column` has no payoffs. It may still hold labels, or be meant to have payoffs."""
    texts = [str(grid.cell(line, column)) for line in body if grid.cell(line, column) != ""]
    is_prose = any(re.search(r"[^\W\d]{2} +[^\W\d]{2}", text) for text in texts)
    if _is_headed_as_notes(grid, above, body, column):
        return column > grid.filled(*body)[0]
    if column < numeric[0]:
        return is_prose and _has_labels_before(grid, body, column)
    if column < numeric[-1] or any(map(cells.is_date, texts)) or any(map(cells.score, texts)):
        return False
    if not any(grid.cell(line, column - 1) != "" for line in grid.rows):  # set off by an empty column
        return True
    are_words = (
        bool(texts) and not any(map(cells.is_formula, texts)) and any(map(str.isalpha, "".join(texts)))
    )
    is_headed = bool(above) and grid.cell(above[-1], column) != ""
    return (
        is_prose
        or (are_words and len(numeric) > 1)
        or (bool(texts) and len(texts) < len(body) and not is_headed and column > numeric[-1] + 1)
    )


def _has_labels_before(grid: Grid, body: list[int], column: int) -> bool:
    def is_full(other: int) -> bool:
        return len({grid.cell(line, other) for line in body} - {""}) == len(body) > 1

    return any(map(is_full, range(column)))
