"""The strong Stackelberg equilibrium: the first player's best commitment to a mixed strategy.

The follower sees the mixture and plays a best response, with ties broken in the leader's favour.
"""

from collections.abc import Iterator
from functools import partial

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.stackelberg import check_commitment
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Request, Result, played_actions
from matrixgames.concepts.solution import Equilibrium
from matrixgames.core import limits
from matrixgames.documents.blocks import Block, paragraph
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame

COLUMNS, CELLS = 1_000, 100_000


def _refuse(outline: Outline, request: Request) -> None:
    if outline.shape:
        limits.require("columns for stackelberg", outline.shape[1], COLUMNS)
        limits.require("cells for stackelberg", outline.shape[0] * outline.shape[1], CELLS)


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.stackelberg import best_commitment

    profile, duals = best_commitment(game)
    candidate = Candidate("a linear program for each response", (profile,), {"duals": duals})
    return equilibrium.with_security(game, candidate, request)


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Equilibrium]:
    profile = equilibrium.only_profile(candidate)
    certificate = check_commitment(game, profile, candidate.evidence["duals"])
    return [equilibrium.solution(Equilibrium, game, profile, certificate.payoffs, candidate, request)]


def _blocks(result: Result[MatrixGame, Equilibrium]) -> Iterator[Block]:
    leader, follower = result.game.players
    terms = [
        paragraph("{} commits first, and no other commitment does better.", leader),
        paragraph(
            "{} sees the mixture, though not its outcome, and breaks ties in favour of {}.", follower, leader
        ),
    ]
    return equilibrium.shown(result, terms)


CONCEPT = Concept(
    "The best commitment",
    _search,
    _check,
    Presentation(
        equilibrium.STRATEGIES,
        _blocks,
        equilibrium.every_action,
        summary=equilibrium.PAYOFFS,
        strategies=partial(played_actions, role="commitment"),
        picks_one=True,
        remark="The first player commits to a mixture; ties between best responses go the leader's way.",
    ),
    kinds=("matrix",),
    refuse=_refuse,
    seconds=lambda usual, request: 20 * usual,
)
