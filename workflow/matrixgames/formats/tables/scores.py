"""Whether a table's cells are scores such as 6-4."""

from fractions import Fraction
from itertools import dropwhile, islice

from matrixgames.core.errors import notice
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.table import Table

_LINES, _SAMPLE = 40, 400  # how many lines and cells tell what a table is like


def holds_scores(grid: Grid) -> bool:
    """Whether most payoffs are like 8-2 or 6:4, which can be nothing but scores."""
    # Labels such as 3-0 may stand in the first column, and in the first line that has any.
    head = islice(grid.rows.values(), _LINES)
    rows = list(dropwhile(lambda row: not any(map(cells.score, row[:_LINES])), head))
    inner = (cell for row in rows[1:] or rows for cell in row[1:] or row)
    sample = list(islice(inner, _SAMPLE))
    scores = list(filter(cells.is_plain_score, sample))
    numbers = [cell for cell in sample if grid.is_payoff(cell) and cell not in scores]
    return len(scores) > len(numbers) and not all(map(grid.is_payoff, scores))


def question_scores(table: Table) -> None:
    """6/4 and 5.5 - 4.5 are numbers, but a table full of them may be a chart."""
    contests = (cell for i, row in enumerate(table.cells) for j, cell in enumerate(row) if i != j)
    sample = list(islice(contests, _SAMPLE))
    scores = list(filter(cells.score, sample))
    if not scores or 2 * len(scores) < len(sample):
        return
    pairs = [cells.parse_score(cell) for cell in scores]
    is_constant_sum = len(set(pairs)) > 1 and len({first + second for first, second in pairs}) == 1
    is_mirrored = sorted(pairs) == sorted(pair[::-1] for pair in pairs)
    if is_constant_sum or is_mirrored or (len(scores) == len(sample) and not _are_fractions(scores, pairs)):
        notice(
            f"{table.find(scores[0])}: {scores[0]!r} is read as one number; if it is a score, add --scores"
        )


def _are_fractions(scores: list[Cell], pairs: list[tuple[Fraction, Fraction]]) -> bool:
    """Fractions are typed in lowest terms, or over one denominator."""
    if not all("/" in str(cell) for cell in scores):
        return False
    are_reduced = all((top / bottom).as_integer_ratio() == (top, bottom) != (top, 1) for top, bottom in pairs)
    return are_reduced or len({bottom for _, bottom in pairs}) == 1 < len(set(pairs))
