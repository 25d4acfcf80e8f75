"""The correlated equilibrium of greatest total payoff.

A mediator draws a cell and tells each player their own strategy, and neither gains by playing another
(Aumann, "Subjectivity and Correlation in Randomized Strategies", 1974).
"""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.correlated import check_correlated
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, answer
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, amount, listing, paragraph, probability
from matrixgames.documents.display import Row
from matrixgames.documents.lines import joined
from matrixgames.games.matrices.matrix import MatrixGame

STRATEGIES, CELLS = 100, 1_600


@answer
class CorrelatedEquilibrium(Equilibrium):
    """The mediator's lottery. `row` and `column` are its margins, and need not be a Nash equilibrium."""

    distribution: tuple[tuple[Fraction, ...], ...]  # the probability of each cell


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.correlated import greatest_total

    distribution, duals = greatest_total(game)
    candidate = Candidate("a linear program", evidence={"distribution": distribution, "duals": duals})
    return equilibrium.with_security(game, candidate, request)


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[CorrelatedEquilibrium]:
    distribution = tuple(map(tuple, candidate.evidence["distribution"]))
    payoffs = check_correlated(game, distribution, candidate.evidence["duals"])
    row, column = (
        tuple(sum(line, exact.ZERO) for line in lines) for lines in (distribution, zip(*distribution))
    )
    solution = equilibrium.solution(
        CorrelatedEquilibrium, game, (row, column), payoffs, candidate, request, distribution=distribution
    )
    return [solution]


def _cells(result: Result[MatrixGame, CorrelatedEquilibrium]) -> Iterator[Row]:
    for row, probabilities in zip(result.game.rows, result.solution.distribution):
        for column, p in zip(result.game.columns, probabilities):
            yield {"row": row, "column": column, "probability": p}


def _drawn_cells(result: Result[MatrixGame, CorrelatedEquilibrium]) -> list[Row]:
    payoffs = dict(zip(("row_payoff", "column_payoff"), result.solution.payoffs))
    return [cell | payoffs for cell in _cells(result) if cell["probability"]]


def _blocks(result: Result[MatrixGame, CorrelatedEquilibrium]) -> Iterator[Block]:
    solution = result.solution
    yield from equilibrium.value_or_security(result, solution)
    yield from equilibrium.play(result, solution)
    yield listing(
        "They do not choose independently. A mediator draws a cell, and tells each only their own part:",
        _drawn_cells(result),
        lambda cell: (joined([cell["row"], cell["column"]]), probability(cell["probability"])),
        "cell",
    )
    best = "costs less in total" if result.sign < 0 else "has a greater total"
    total = amount(result.sign * sum(solution.payoffs))
    yield paragraph("Neither gains by disobeying, and no correlated equilibrium {} than {}.", best, total)
    yield equilibrium.verdict(solution)


RECORDS = Records(
    {"row": str, "column": str} | dict.fromkeys(("probability", "row_payoff", "column_payoff"), Fraction),
    _drawn_cells,
)
CONCEPT = Concept(
    "Correlated equilibrium of greatest total payoff",
    _search,
    _check,
    Presentation(RECORDS, _blocks, _cells, summary=equilibrium.PAYOFFS, picks_one=True),
    kinds=("matrix",),
    refuse=lambda outline, request: request.require_size(outline, STRATEGIES, CELLS),
    seconds=lambda usual, request: 30 * usual,
)
