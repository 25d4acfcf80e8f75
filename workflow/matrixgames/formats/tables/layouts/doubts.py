"""Doubts about a table without a corner, whose labels may be payoffs, and whose payoffs may be labels."""

import re

from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid, counts_up

Spots = list[tuple[int, int]]  # the line and the column of each cell
TIME_HEADING = re.compile(r"(date|day|week|month|time|year|datum)s?", re.IGNORECASE)
_LABELS_HEADING = re.compile(
    r"id|index|no\.?|nr\.?|#|unnamed: 0|name|row|strateg(y|ies)|actions?|moves?|player( ?[1a])?"
    r"|(a|p1|rows?|player ?[1a]) ?/.+",
    re.IGNORECASE,
)


def question_labels(grid: Grid, spots: Spots, option: str) -> None:
    """The labels of one side may be payoffs that could not be read. `option` confirms them."""
    texts = [str(grid.cell(*spot)) for spot in spots]
    dates = [spot for spot, text in zip(spots, texts) if cells.is_date(text)]
    if dates and not any(re.search(r"[^\W\d]", text) and not cells.is_date(text) for text in texts):
        raise InputError(
            f"{grid.place(*dates[0])}: {quoted(grid.cell(*dates[0]))} is not a number; {cells.DATE_HINT}, "
            f"or add --labels {option} if it is a label"
        )
    if any(re.search(r"^\d|[-+^]", text) for text in texts) and all(map(cells.is_formula, texts)):
        hint = "if it is a payoff, add --set NAME=VALUE"
    elif all(re.search(r"[^\W\d]: +[-+]?[\d./]+$", text) for text in texts):
        hint = "if it ends in a payoff, put a separator in place of its colon"
    else:
        return
    notice(f"{grid.place(*spots[0])}: {quoted(texts[0])} is read as a label; {hint}")


def question_first_column(grid: Grid, spots: Spots, heading: str, is_unheaded: bool) -> None:
    """It may number the rows. `is_unheaded` if the line above has a word for each column but this one."""
    texts = [grid.label(*spot) for spot in spots]
    has_floats = "." in str(grid.rows[spots[0][0]][-1])  # numpy too prints 1. and 2.
    is_list = texts == [f"{k + 1}." for k in range(len(texts))] and not has_floats
    is_index = counts_up(texts) and (is_unheaded or (bool(heading) and len(texts) > 3))
    if len(set(texts)) == len(texts) > 1 and (is_list or is_index or _LABELS_HEADING.fullmatch(heading)):
        hint = f"if it holds labels, add --labels {'both' if heading else 'left'}"
        notice(f"{grid.place(*spots[0])}: this column is read as payoffs; {hint}")


def question_first_row(grid: Grid, lines: list[int], columns: list[int], label: str) -> None:
    """It may number the columns, as pandas does, or have a heading for the row labels as its own `label`."""
    top, second = ([str(grid.cell(line, column)) for column in columns] for line in lines[:2])
    is_above_square = len(lines) == len(columns) + 1 > 3
    is_above_decimals = all("." in text for text in second)
    is_numbered = not label and top[0] == "0" and counts_up(top) and (is_above_square or is_above_decimals)
    if is_numbered or _LABELS_HEADING.fullmatch(label):
        hint = f"if it holds labels, add --labels {'both' if label else 'top'}"
        notice(f"{grid.place(lines[0], columns[0])}: this row is read as payoffs; {hint}")
