"""The correlated equilibrium of greatest total payoff."""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.correlated import check_correlated
from matrixgames.concepts import equilibrium, strategy_tables, wording
from matrixgames.concepts.concept import Concept, Request, Result, Row, Table, require_size
from matrixgames.concepts.solution import Solution
from matrixgames.core import exact
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame

STRATEGIES, CELLS = 100, 1_600


def _refuse(outline: Outline, request: Request) -> None:
    require_size(outline, request, STRATEGIES, CELLS)


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.correlated import greatest_total

    distribution, duals = greatest_total(game)
    found = Candidate("a linear program", evidence={"distribution": distribution, "duals": duals})
    return equilibrium.with_threats(game, found, request)


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Solution]:
    distribution = tuple(map(tuple, candidate.evidence["distribution"]))
    payoffs = check_correlated(game, distribution, candidate.evidence["duals"])
    row, column = (
        tuple(sum(own, exact.ZERO) for own in lines) for lines in (distribution, zip(*distribution))
    )
    return [equilibrium.solution(game, (row, column), payoffs, candidate, request, distribution=distribution)]


def _cells(result: Result) -> Iterator[tuple[str, str, Fraction]]:
    for row, probabilities in zip(result.game.rows, result.solutions[0].distribution):
        yield from ((row, column, p) for column, p in zip(result.game.columns, probabilities) if p)


def _rows(result: Result) -> Iterator[Row]:
    payoffs = dict(zip(("row_payoff", "column_payoff"), result.solutions[0].payoffs))
    for row, column, p in _cells(result):
        yield {"row": row, "column": column, "probability": p} | payoffs


def _describe(result: Result, sign: int) -> Iterator[str]:
    yield "They do not choose independently. A mediator draws a cell, and tells each only their own part:"
    cells = ((f"{row}, {column}", wording.probability(p)) for row, column, p in _cells(result))
    yield from wording.listing(cells, "cells")
    total = exact.with_decimal(sign * sum(result.solutions[0].payoffs, exact.ZERO))
    best = f"costs less in total than {total}" if sign < 0 else f"has a greater total than {total}"
    yield f"Neither gains by disobeying, and no correlated equilibrium {best}."


CONCEPT = Concept(
    "Correlated equilibrium of greatest total payoff",
    _search,
    _check,
    Table(
        {"row": str, "column": str} | dict.fromkeys(("probability", "row_payoff", "column_payoff"), Fraction),
        _rows,
    ),
    kinds=("matrix",),
    refuse=_refuse,
    summary=strategy_tables.PAYOFFS,
    describe=_describe,
    seconds=lambda usual, request: 30 * usual,
)
