"""Columns beside a table that hold neither its labels nor its payoffs."""

import re
from dataclasses import dataclass

from matrixgames.core.errors import notice, quoted
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid, column_name, counts_up
from matrixgames.formats.tables.layouts import margins

_HEADING = re.compile(
    r"(note|comment|remark|description|source|explanation|detail|reference)s?:?", re.IGNORECASE
)
_EDGE = 20  # columns
_PROSE = re.compile(r"[^\W\d]{2} +[^\W\d]{2}")


@dataclass(frozen=True)
class _Column:
    index: int
    heading: str
    texts: list[str]  # beside the rows of payoffs, without empty cells
    is_full: bool
    holds_payoffs: bool
    is_called_notes: bool

    @property
    def may_be_labels(self) -> bool:
        return self.is_full and not self.holds_payoffs and len(set(self.texts)) == len(self.texts) > 1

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
    body = grid.payoff_rows(body)
    # Only the columns at the edges of a wide table need a close look.
    indices = grid.filled(*above[-2:], *body)
    indices[_EDGE:-_EDGE] = []
    columns = [_column(grid, above, body, index) for index in indices]
    if _starts_with_index(columns):
        notice(f"{column_name(columns[0].index)} is left out, as it only numbers the rows")
        return left_out(grid.without_columns([columns[0].index]))
    notes = [
        column for k, column in enumerate(columns) if _holds_notes(column, columns[:k], columns[k + 1 :])
    ]
    for column in notes:
        example = quoted(next(iter(column.texts), column.heading))
        notice(f"{column_name(column.index)} is left out, as it holds notes such as {example}")
    return grid.without_columns({column.index for column in notes}) if notes else grid


def _column(grid: Grid, above: list[int], body: list[int], index: int) -> _Column:
    own = [cell for line in body if (cell := grid.cell(line, index)) != ""]
    headings = [grid.label(line, index) for line in above if grid.cell(line, index) != ""]
    is_headed = any(map(_HEADING.fullmatch, headings))
    # A header that has numbers among its labels is the body's first line.
    if _HEADING.fullmatch(grid.label(body[0], index)):
        is_headed, body = True, body[1:]
    is_called_notes = is_headed and not all(grid.is_payoff(grid.cell(line, index)) for line in body)
    return _Column(
        index,
        heading=headings[-1] if headings else "",
        texts=list(map(str, own)),
        is_full=len(own) >= len(body),
        holds_payoffs=not is_called_notes and any(map(grid.is_payoff, own)),
        is_called_notes=is_called_notes,
    )


def _starts_with_index(columns: list[_Column]) -> bool:
    """Whether a data frame's index stands before the row labels."""
    if len(columns) < 3 or not (columns[1].may_be_labels and columns[2].holds_payoffs):
        return False
    index, labels = columns[:2]
    if any(map(cells.is_date, labels.texts)) or not (index.is_full and counts_up(index.texts)):
        return False
    return bool(labels.heading and not index.heading) or not any(map(cells.is_formula, labels.texts))


def _holds_notes(column: _Column, before: list[_Column], after: list[_Column]) -> bool:
    payoffs_before = [other.index for other in before if other.holds_payoffs]
    has_payoffs_after = any(other.holds_payoffs for other in after)
    if column.holds_payoffs or not (payoffs_before or has_payoffs_after):
        return False
    if column.is_called_notes:
        return bool(before)
    if has_payoffs_after:
        return not payoffs_before and column.is_prose and any(other.may_be_labels for other in before)
    # The columns that are not listed are empty.
    between = [other for other in before if other.index > payoffs_before[-1]]
    is_set_off = column.index - payoffs_before[-1] > len(between) + 1
    is_aside = column.is_words and (len(payoffs_before) > 1 or not column.is_full)
    return is_set_off or column.is_prose or is_aside
