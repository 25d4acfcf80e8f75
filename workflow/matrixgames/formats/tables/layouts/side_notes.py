"""Columns beside a matrix that hold neither its labels nor its payoffs."""

import re

from matrixgames.core.errors import quoted
from matrixgames.formats.tables.grid import Remark, column_name, counts_up
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.layouts.page import Page

_HEADING = re.compile(r"(note|comment|remark|description|source|explanation)s?:?", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d][\w.?!]*")
_PROSE = re.compile(r"[^\W\d]{2} +[^\W\d]{2}")


def find(page: Page) -> dict[int, Remark]:
    """Find the columns of notes, and one that only numbers the labels beside it."""
    grid = page.grid
    lines = list(filter(grid.has_entry, page.body))
    columns = grid.filled(*page.above[-2:], *page.body[:1], *lines)
    notes = [column for column in columns[1:] if _is_called_notes(page, lines, column)]
    last_paid = max(set(grid.entry_columns(lines)) - set(notes), default=columns[-1])
    right = [column for column in columns if column > last_paid]
    for k, column in enumerate(right, 1):
        is_set_off = column - last_paid > k
        if column not in notes and (is_set_off or _holds_words(page, lines, column)):
            notes.append(column)
    reasons = {}
    for column in notes:
        example = next(filter(None, grid.labels([*lines, *page.above], column)))
        reasons[column] = f"holds notes such as {quoted(example)}"
    if _starts_with_index(page, lines, columns):
        reasons[columns[0]] = "only numbers the rows"
    return {
        k: Remark(f"{column_name(k)} is left out, as it {why}", column_name(k)) for k, why in reasons.items()
    }


def _is_called_notes(page: Page, lines: list[int], column: int) -> bool:
    """A column that is full of payoffs is none of notes, whatever its heading."""
    grid = page.grid
    # A header that has numbers among its labels is the body's first line.
    headers = [line for line in (*page.above, lines[0]) if _HEADING.fullmatch(str(grid.cell(line, column)))]
    return bool(headers) and not all(grid.is_entry(grid.cell(line, column)) for line in {*lines} - {*headers})


def _holds_words(page: Page, lines: list[int], column: int) -> bool:
    """Payoffs whose parameters were not set would be short, or have signs, or repeat one name."""
    grid = page.grid
    labels = grid.labels(lines, column)
    texts = list(filter(None, labels))
    kinds = set(map(grid.kind, texts))
    if any(map(_PROSE.search, texts)):
        return Kind.DATE not in kinds
    return Kind.WORD in kinds and all(map(_WORD.fullmatch, texts)) and len(set(labels)) > 1


def _starts_with_index(page: Page, lines: list[int], columns: list[int]) -> bool:
    """Tell whether a data frame's index stands before the row labels."""
    grid = page.grid
    if len(columns) < 3 or len(lines) < 2 or not counts_up(grid.labels(lines, columns[0])):
        return False
    labels = grid.labels(lines, columns[1])
    kinds = set(map(grid.kind, labels))
    is_headed = any(grid.filled(line)[0] == columns[1] for line in page.above[-1:])
    are_names = (
        grid.is_text(lines, columns[1]) and Kind.DATE not in kinds and (kinds != {Kind.FORMULA} or is_headed)
    )
    return are_names and len(set(labels)) == len(labels)
