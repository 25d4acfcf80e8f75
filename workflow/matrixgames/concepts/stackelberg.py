"""The first player's best commitment, and the reply, with ties in the leader's favour."""

from collections.abc import Iterator

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.stackelberg import check_commitment
from matrixgames.concepts import equilibrium, showing, strategy_records
from matrixgames.concepts.concept import Concept
from matrixgames.concepts.result import Presentation, Request, Result
from matrixgames.concepts.solution import Solution
from matrixgames.core import limits
from matrixgames.documents.blocks import Block, paragraph
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame

REPLIES, CELLS = 1_000, 100_000


def _refuse(outline: Outline, request: Request) -> None:
    if outline.shape:
        limits.require("columns for stackelberg", outline.shape[1], REPLIES)
        limits.require("cells for stackelberg", outline.shape[0] * outline.shape[1], CELLS)


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.stackelberg import best_commitment

    profile, duals = best_commitment(game)
    found = Candidate("a linear program for each reply", (profile,), {"duals": duals})
    return equilibrium.with_security(game, found, request)


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Solution]:
    profile = equilibrium.only_profile(candidate)
    certificate = check_commitment(game, profile, candidate.evidence["duals"])
    return [equilibrium.solution(game, profile, certificate.payoffs, candidate, request)]


def _blocks(result: Result[MatrixGame]) -> Iterator[Block]:
    leader, follower = result.game.players
    terms = [
        paragraph("{} commits first, and no other commitment does better.", leader),
        paragraph(
            "{} sees the mixture, though not its outcome, and breaks ties in favour of {}.", follower, leader
        ),
    ]
    return showing.equilibrium(result, terms)


CONCEPT = Concept(
    "The best commitment",
    _search,
    _check,
    Presentation(strategy_records.STRATEGIES, _blocks, strategy_records.every_action),
    kinds=("matrix",),
    refuse=_refuse,
    summary=strategy_records.PAYOFFS,
    picks_one=True,
    role="commitment",
    remark="The first player commits to a mixture; ties between replies go the leader's way.",
    seconds=lambda usual, request: 20 * usual,
)
