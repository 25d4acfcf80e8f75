"""Columns beside a table that hold neither its labels nor its payoffs."""

import re
from dataclasses import dataclass

from matrixgames.errors import quoted
from matrixgames.formats.notices import notice
from matrixgames.formats.tables import cells, margins
from matrixgames.formats.tables.grid import Grid, column_name, counts_up

_HEADING = re.compile(
    r"(note|comment|remark|description|source|explanation|detail|reference)s?:?", re.IGNORECASE
)
_PROSE = re.compile(r"[^\W\d]{2} +[^\W\d]{2}")


@dataclass(frozen=True)
class _Column:
    index: int
    heading: str
    texts: list[str]  # beside the rows of payoffs, without empty cells
    is_full: bool
    has_payoffs: bool
    is_called_notes: bool

    @property
    def may_be_labels(self) -> bool:
        return self.is_full and not self.has_payoffs and len(set(self.texts)) == len(self.texts) > 1

    @property
    def is_prose(self) -> bool:
        return any(map(_PROSE.search, self.texts)) and not any(map(cells.is_date, self.texts))

    @property
    def is_words(self) -> bool:
        """Payoffs whose parameters were not set would repeat, or be short, or have signs."""
        are_words = all(re.fullmatch(r"[^\W\d][\w.?!]*", text) for text in self.texts)
        is_varied = len(set(self.texts)) > 1 or not self.is_full
        return are_words and is_varied and not all(map(cells.is_formula, self.texts))


def left_out(grid: Grid) -> Grid:
    """The grid without its columns of notes, and without one that only numbers the labels beside it."""
    above, body = margins.split(grid)
    body = [line for line in body if grid.has_payoff(line)]
    indices = grid.filled(*above[-2:], *body)
    # Only the columns at the edges of a wide table need a close look.
    inner = [k for k in indices[3:-3] if grid.is_payoff(grid.cell(body[0], k))]
    columns = [_column(grid, above, body, k) for k in sorted({*indices} - {*inner})]
    numeric = [column.index for column in columns if column.has_payoffs and not column.is_called_notes]
    if _starts_with_index(columns):
        notice(f"{column_name(columns[0].index)} is left out, as it only numbers the rows")
        return left_out(grid.without_columns([columns[0].index]))
    notes = [
        one for one in columns if numeric and _holds_notes(one, columns, sorted(numeric + inner), indices)
    ]
    for column in notes:
        example = quoted(next(iter(column.texts), column.heading))
        notice(f"{column_name(column.index)} is left out, as it holds notes such as {example}")
    return grid.without_columns({column.index for column in notes}) if notes else grid


def _column(grid: Grid, above: list[int], body: list[int], index: int) -> _Column:
    own = [cell for line in body if (cell := grid.cell(line, index)) != ""]
    headings = [grid.label(line, index) for line in above if grid.cell(line, index) != ""]
    is_headed = any(map(_HEADING.fullmatch, [*headings, grid.label(body[0], index)]))
    return _Column(
        index,
        heading=headings[-1] if headings else "",
        texts=list(map(str, own)),
        is_full=len(own) == len(body),
        has_payoffs=any(map(grid.is_payoff, own)),
        is_called_notes=is_headed and not (len(own) == len(body) and all(map(grid.is_payoff, own))),
    )


def _starts_with_index(columns: list[_Column]) -> bool:
    """Whether a data frame's index stands before the row labels."""
    if len(columns) < 3 or not (columns[1].may_be_labels and columns[2].has_payoffs):
        return False
    index, labels = columns[:2]
    if any(map(cells.is_date, labels.texts)) or not (index.is_full and counts_up(index.texts)):
        return False
    return bool(labels.heading and not index.heading) or not any(map(cells.is_formula, labels.texts))


def _holds_notes(column: _Column, columns: list[_Column], numeric: list[int], filled: list[int]) -> bool:
    """`numeric` are the columns that have payoffs, and `filled` all that have something."""
    if column.is_called_notes:
        return column.index > filled[0]
    if column.index < numeric[0]:
        return column.is_prose and any(other.may_be_labels for other in columns if other.index < column.index)
    if column.index <= numeric[-1]:
        return False
    is_set_off = not set(range(numeric[-1], column.index)) <= set(filled)
    return is_set_off or column.is_prose or (column.is_words and (len(numeric) > 1 or not column.is_full))
