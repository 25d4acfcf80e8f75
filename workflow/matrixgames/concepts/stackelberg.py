"""The first player's best commitment, and the reply, with ties in the leader's favour."""

from collections.abc import Iterator

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.stackelberg import check_commitment
from matrixgames.concepts import equilibrium, strategy_tables
from matrixgames.concepts.concept import Concept, Request, Result
from matrixgames.concepts.solution import Solution
from matrixgames.core import limits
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
    return equilibrium.with_threats(game, found, request)


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Solution]:
    profile = equilibrium.only_profile(candidate)
    certificate = check_commitment(game, profile, candidate.evidence["duals"])
    return [equilibrium.solution(game, profile, certificate.payoffs, candidate, request)]


def _describe(result: Result, sign: int) -> Iterator[str]:
    leader, follower = result.game.players
    yield f"{leader} commits first, and no other commitment does better."
    yield f"{follower} sees the mixture, though not its outcome, and breaks ties in favour of {leader}."


CONCEPT = Concept(
    "The best commitment",
    _search,
    _check,
    strategy_tables.STRATEGIES,
    kinds=("matrix",),
    refuse=_refuse,
    summary=strategy_tables.PAYOFFS,
    role="commitment",
    remark="The first player commits to a mixture; ties between replies go the leader's way.",
    describe=_describe,
    seconds=lambda usual, request: 20 * usual,
)
