"""Matchup charts, in which each strategy meets every other, and itself on the diagonal."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

import numpy as np

from matrixgames.core import exact, formula
from matrixgames.core.errors import InputError
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, counts_up
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.table import Outcome, Table

_ABSENT = re.compile(r"x+|#?n/?a|nan|null|none|mirror", re.IGNORECASE)
_USUAL_TOTALS = (Fraction(1), Fraction(10), Fraction(100))  # which rounded shares may miss by a hundredth
_SAMPLE = 400  # cells


def is_chart(grid: Grid, table: Table) -> bool:
    """Tell whether the table is a matchup chart.

    Its labels show that, or a diagonal without payoffs, or once its cells are read, opposite cells that are
    shares of one total.
    """
    m, n = table.shape
    if m != n or m < 2:
        return False
    kinds = {grid.kind(cell) for cell in table.cells.diagonal() if cell is not None}
    has_no_mirror_matches = kinds <= {Kind.BLANK, Kind.SCORE, Kind.RECORD}
    return table.has_same_labels or has_no_mirror_matches or (bool(table.outcomes) and _are_shares(table))


def with_open_diagonal(grid: Grid, table: Table) -> Table:
    """Put None where the diagonal of a square table has no payoff."""
    diagonal = list(table.cells.diagonal())
    if table.shape != (len(diagonal), len(diagonal)):
        return table
    # A word may be a parameter or a fault, unless it fills the diagonal.
    word = str(diagonal[0]) if len(set(diagonal)) == 1 and len(diagonal) > 2 else ""
    is_worded = _ABSENT.fullmatch(word) and word not in grid.names

    def is_blank(cell: Cell) -> bool:
        is_half_a_score = grid.has_scores and grid.is_entry(cell) and not cells.score(cell)
        return grid.kind(cell) is Kind.BLANK or is_half_a_score

    blanks = [k for k, cell in enumerate(diagonal) if is_worded or is_blank(cell)]
    if len(blanks) < 2:  # one alone is a payoff that was forgotten or cut off
        return table
    opened = table.cells.copy()
    opened[blanks, blanks] = None
    return replace(table, cells=opened)


def mirror_match(table: Table) -> Outcome:
    """Give what an open diagonal stands for: half the constant sum of opposite cells."""

    def total(i: int, j: int) -> Outcome:
        own, opposite = table.outcomes[table.cells[i, j]], table.outcomes[table.cells[j, i]]
        return tuple(a + b for a, b in zip(own, opposite))

    size = len(table.cells)
    spots = ((i, j) for i in range(size) for j in range(i, size) if table.cells[i, j] is not None)
    usual = _sampled(total(0, 1))
    may_be_scores = len(total(0, 1)) == 1 and cells.score(table.cells[0, 1])
    for i, j in {(table.cells[i, j], table.cells[j, i]): (i, j) for i, j in spots}.values():
        if _sampled(total(i, j)) != usual:
            raise InputError(
                "the payoff is missing; an empty diagonal is half the constant sum of opposite cells, but "
                f"they add up differently at {table.place(0, 1)} and {table.place(i, j)}",
                place=[table.find(None)],
                hint="if the cells are scores, add --scores" if may_be_scores else "",
            )
    return tuple(term / 2 for term in total(0, 1))


def _sampled(terms: Outcome) -> list[Fraction]:
    """Formulas are compared at scattered values of their parameters."""
    names = formula.names_in(terms)
    points = [Fraction(sign * 7**power + 1, 1009) for sign in (1, -1) for power in range(8)] if names else [1]
    values = [{name: point * (1 + Fraction(sum(map(ord, name)), 997)) for name in names} for point in points]
    found = [[formula.evaluate(term, value) for value in values] for term in terms]
    return [value for own in found for value in (own if len(set(own)) > 1 else own[:1])]


def doubts(grid: Grid, table: Table, is_symmetric: bool) -> Iterator[str]:
    """Name the other readings of a table whose cells are scores, or one player's payoffs."""
    if grid.has_scores and len(set(map(sum, table.outcomes.values()))) > 1:
        yield "the scores' totals differ from cell to cell; if they count wins and losses, add --records"
    if not grid.has_scores and (score := _likely_score(table)):
        yield f"{table.find(score)}: {score!r} is read as one number; if it is a score, add --scores"
    if not is_chart(grid, table):
        return
    table = table.ordered((), table.rows)
    has_shared_names = table.has_same_labels and not counts_up(table.rows)
    is_own_transpose = (table.cells == table.cells.T).all()  # as in matching pennies
    if (total := _opposite_total(table)) is not None:
        yield from _doubt_diagonal(table, total)
    elif has_shared_names and not (is_symmetric or grid.has_scores or is_own_transpose):
        yield "this is read as a zero-sum game; if the table is each player's own payoffs, add --symmetric"


def _contests(table: Table) -> Iterator[tuple[Fraction | None, Fraction | None]]:
    return ((table.number(i, j), table.number(j, i)) for i, j in combinations(range(len(table.cells)), 2))


def _opposite_total(table: Table) -> Fraction | None:
    """Give what all opposite cells add up to. One pair has a sum anyway, so the diagonal must agree."""
    total = None
    for own, other in _contests(table):
        if own is None or other is None:
            return None
        if total is None:
            total = next((usual for usual in _USUAL_TOTALS if _is_near(own + other, usual)), own + other)
        if not _is_near(own + other, total):
            return None
    if len(table.cells) > 2 or total is None:
        return total
    diagonal = {table.number(0, 0), table.number(1, 1)}
    return total if diagonal == {total / 2} or (diagonal == {0} and total in _USUAL_TOTALS) else None


def _is_near(value: Fraction, total: Fraction) -> bool:
    return abs(value - total) <= (total / 100 if total in _USUAL_TOTALS else 0)


def _are_shares(table: Table) -> bool:
    """Tell whether the cells look like wins and losses, and not like a textbook's rock-paper-scissors."""
    if len(table.cells) < 3 or (total := _opposite_total(table)) is None:
        return False
    smaller = {min(own or 0, other or 0) for own, other in _contests(table)}
    return min(smaller) >= 0 < max(smaller) and (total in _USUAL_TOTALS or len(smaller) > 1)


def _doubt_diagonal(chart: Table, total: Fraction) -> Iterator[str]:
    """One number down the diagonal, where opposite cells call for another, may only fill the place."""
    filler, *others = {chart.number(k, k) for k in range(len(chart.cells))}
    if others or filler is None or total == 0 or _is_near(2 * filler, total):
        return
    if any(own != other for own, other in _contests(chart)):
        is_exact = all((own or 0) + (other or 0) == total for own, other in _contests(chart))
        remedy = "leave it empty to have it read as" if is_exact else "fill it with"
        yield (
            f"the diagonal is read as payoffs, though opposite cells add up to {exact.as_typed(total)}; "
            f"if it only fills the place, {remedy} {exact.as_typed(total / 2)}"
        )


def _likely_score(table: Table) -> str | None:
    """6/4 and 5.5 - 4.5 are numbers, but likely scores if they have one total or mirror each other."""
    sample = list(islice((cell for (i, j), cell in np.ndenumerate(table.cells) if i != j), _SAMPLE))
    scores = list(filter(cells.score, sample))
    if not scores or 2 * len(scores) < len(sample):
        return None
    pairs = list(map(cells.parse_score, scores))
    has_one_total = len(set(pairs)) > 1 and len(set(map(sum, pairs))) == 1
    return scores[0] if has_one_total or sorted(pairs) == sorted(pair[::-1] for pair in pairs) else None
