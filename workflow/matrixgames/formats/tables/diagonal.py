"""The diagonal of a matchup chart, which people leave empty or fill with any number."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import cast

import numpy as np

from matrixgames.core import exact, formula
from matrixgames.core.errors import InputError, notice
from matrixgames.core.formula import Term
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.table import Table
from matrixgames.games.template import MatrixTemplate

_ABSENT = re.compile(r"x+|#?n/?a|nan|null|none|mirror", re.IGNORECASE)
_USUAL_TOTALS = (Fraction(1), Fraction(10), Fraction(100))


def blanks_of(table: Table, grid: Grid) -> list[int]:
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
        if cells.is_blank(cell) or (grid.scores and grid.is_payoff(cell) and not cells.score(cell))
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


def question_diagonal(chart: MatrixTemplate) -> None:
    """One number down the diagonal, where opposite cells call for another, may only fill the place."""
    size, width = chart.cells.shape
    if size != width or size < 2 or chart.names:
        return
    is_labelled = bool(chart.row_labels) and set(chart.row_labels) == set(chart.column_labels)
    places = {label: j for j, label in enumerate(chart.column_labels)}
    columns = [places[label] for label in chart.row_labels] if is_labelled else range(size)

    def payoff(i: int, j: int) -> Fraction:
        return cast(Fraction, chart.outcomes[chart.cells[i, columns[j]]][0])

    def contests() -> Iterator[tuple[Fraction, Fraction]]:
        return ((payoff(i, j), payoff(j, i)) for i, j in combinations(range(size), 2))

    filler, first = payoff(0, 0), payoff(0, 1) + payoff(1, 0)
    total = next((usual for usual in _USUAL_TOTALS if _is_near(first, usual)), first)
    if total == 0 or _is_near(2 * filler, total) or any(payoff(k, k) != filler for k in range(size)):
        return
    if not all(_is_near(own + other, total) for own, other in contests()):
        return
    if _is_chart(set(contests()), size, filler, total, is_labelled):
        is_exact = all(own + other == total for own, other in contests())
        remedy = "leave it empty to have it read as" if is_exact else "fill it with"
        notice(
            f"the diagonal is read as payoffs, though opposite cells add up to {exact.as_typed(total)}; "
            f"if it only fills the place, {remedy} {exact.as_typed(total / 2)}"
        )


def _is_near(value: Fraction, total: Fraction) -> bool:
    """Rounded win rates may miss their total."""
    return abs(value - total) <= (total / 100 if total in _USUAL_TOTALS else 0)


def _is_chart(
    contests: set[tuple[Fraction, Fraction]], size: int, filler: Fraction, total: Fraction, is_labelled: bool
) -> bool:
    """Whether the constant sum is telling. One pair of cells has one anyway, and so have equal cells."""
    uneven = [contest for contest in contests if contest[0] != contest[1]]
    if is_labelled:
        return bool(uneven) and (size > 2 or (filler == 0 and total in _USUAL_TOTALS))
    # Without labels it must look like wins and losses, and not like a textbook's rock-paper-scissors.
    are_shares = min(map(min, contests)) >= 0 and any(min(contest) > 0 for contest in uneven)
    return size > 2 and are_shares and (total in _USUAL_TOTALS or len(set(map(min, contests))) > 1)
