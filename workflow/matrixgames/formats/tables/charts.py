"""Matchup charts: scores such as 6-4 in their cells, and no mirror matches on their diagonal."""

import re
from fractions import Fraction
from itertools import combinations, dropwhile, islice

import numpy as np

from matrixgames import exact
from matrixgames.errors import InputError
from matrixgames.formats.notices import notice
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.table import Table
from matrixgames.games import formula
from matrixgames.games.formula import Term
from matrixgames.games.template import MatrixTemplate

_DASHES = re.compile(r"'?[-\u2010-\u2015\u2212_.*=/\\\u00b7\u2022\u00d7 ]*")
_ABSENT = re.compile(r"x+|#?n/?a|nan|null|none|mirror", re.IGNORECASE)
_LINES, _SAMPLE = 40, 400  # how many lines and cells tell what a table is like


def holds_scores(grid: Grid) -> bool:
    """Whether most payoffs are like 8-2 or 6:4, which can be nothing but scores."""
    # Labels such as 3-0 may stand in the first column and in the first line that has any.
    rows = list(
        dropwhile(lambda row: not any(map(cells.score, row[:_LINES])), islice(grid.rows.values(), _LINES))
    )
    inner = (cell for row in rows[len(rows) > 1 :] for cell in row[len(row) > 1 :])
    sample = list(islice(inner, _SAMPLE))
    scores = [cell for cell in sample if (sides := cells.score(cell)) and sides[1] != "/"]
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


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_DASHES.fullmatch(cell))


def blank_diagonal(table: Table, grid: Grid) -> list[int]:
    """Where the diagonal of a square table has no payoff."""
    size = len(table.cells)
    if table.shape != (size, size) or size < 2:
        return []
    diagonal = [table.cells[k][k] for k in range(size)]
    # A word may be a parameter or a fault, unless it fills the diagonal of a chart.
    word = str(diagonal[0])
    if size > 2 and len(set(diagonal)) == 1 and _ABSENT.fullmatch(word) and word not in grid.names:
        return list(range(size))
    # Among scores, a mirror match may show one side's points.
    blanks = [
        k
        for k, cell in enumerate(diagonal)
        if is_blank(cell) or (grid.scores and grid.is_payoff(cell) and not cells.score(cell))
    ]
    return blanks if len(blanks) > 1 else []  # one alone is a payoff that was forgotten or cut off


def mirror_match(table: Table, indices: np.ndarray, outcomes: list[tuple[Term, ...]]) -> tuple[Term, ...]:
    """Half the constant sum of opposite cells. A blank's index is past the end of `outcomes`."""
    blanks = indices == len(outcomes)
    rows, columns = np.nonzero(np.triu(~blanks, 1) | np.diag(~blanks.diagonal()))
    _, firsts = np.unique(indices[rows, columns] * len(outcomes) + indices[columns, rows], return_index=True)

    def total(i: int, j: int) -> tuple[Term, ...]:
        return tuple(a + b for a, b in zip(outcomes[indices[i, j]], outcomes[indices[j, i]]))

    usual = _sampled(total(0, 1))
    for i, j in zip(rows[firsts], columns[firsts]):
        if _sampled(total(i, j)) != usual:
            blank = int(blanks.diagonal().argmax())
            hint = "; if the cells are scores, add --scores" if cells.score(table.cells[0][1]) else ""
            raise InputError(
                f"{table.place(blank, blank)}: the payoff is missing; an empty diagonal is half the constant "
                "sum of opposite cells, but they add up differently at "
                f"{table.place(0, 1)} and {table.place(i, j)}{hint}"
            )
    half = tuple(term / 2 for term in total(0, 1))
    shown = ", ".join(exact.as_typed(term) for term in half if isinstance(term, Fraction)) or "a formula"
    notice(f"the empty diagonal is read as half the constant sum of opposite cells ({shown})")
    return half


def question_diagonal(chart: MatrixTemplate) -> None:
    """One number down the diagonal, where opposite cells call for another, may only fill the place."""
    size = len(chart.row_labels)
    if size < 2 or chart.row_labels != chart.column_labels or chart.names:
        return

    def payoff(i: int, j: int) -> Term:
        return chart.outcomes[chart.cells[i, j]][0]

    mirror, total = payoff(0, 0), payoff(0, 1) + payoff(1, 0)
    if not isinstance(total, Fraction) or total in (0, 2 * mirror):
        return
    # One pair of cells has a constant sum anyway, and so have cells that are all alike.
    is_telling = size > 2 or (mirror == 0 and total in (1, 10, 100))
    if (
        is_telling
        and all(payoff(k, k) == mirror for k in range(size))
        and all(payoff(i, j) + payoff(j, i) == total for i, j in combinations(range(size), 2))
        and any(payoff(i, j) != payoff(j, i) for i, j in combinations(range(size), 2))
    ):
        notice(
            f"the diagonal is read as payoffs, though opposite cells add up to {exact.as_typed(total)}; "
            f"if it only fills the place, leave it empty to have it read as {exact.as_typed(total / 2)}"
        )


def _sampled(terms: tuple[Term, ...]) -> list[Fraction]:
    """Formulas are compared at scattered values of their parameters."""
    names = sorted(formula.names_in(terms))
    points = (
        [Fraction(sign * 7**power + 1, 1009) for sign in (1, -1) for power in range(8)]
        if names
        else [exact.ZERO]
    )
    values = [{name: point * (1 + Fraction(sum(map(ord, name)), 997)) for name in names} for point in points]
    found = [[formula.evaluate(term, value) for value in values] for term in terms]
    return [value for own in found for value in (own if len(set(own)) > 1 else own[:1])]
