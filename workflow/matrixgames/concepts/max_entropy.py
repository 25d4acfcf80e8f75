"""The optimal strategies of greatest entropy: one canonical pair among many."""

from collections.abc import Iterator

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.entropy import ERROR, check_entropy
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.concepts import equilibrium, showing, strategy_records
from matrixgames.concepts.concept import Concept, require_size
from matrixgames.concepts.result import Presentation, Request, Result
from matrixgames.concepts.solution import Solution, of_profile
from matrixgames.documents.answers import (
    sentence,
)
from matrixgames.documents.blocks import Block
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs

STRATEGIES, CELLS = 2_000, 250_000
REMARK = f"Both strategies are exactly optimal, and within {ERROR:f} of the pair of greatest entropy."


def _refuse(outline: Outline, request: Request) -> None:
    equilibrium.require_constant_sum(outline.constant_sum, request)
    require_size(outline, request, STRATEGIES, CELLS)


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.optima.entropy import greatest_entropy

    profile, duals = greatest_entropy(game, equilibrium.any_profile(game))
    return Candidate("an interior-point method", (profile,), {"duals": duals})


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Solution]:
    profile = equilibrium.only_profile(candidate)
    certificate = certify_equilibrium(game, profile)
    for player, value in enumerate(certificate.payoffs):
        check_entropy(own_payoffs(game, player), value, profile[player], candidate.evidence["duals"][player])
    return [of_profile(game, profile, certificate, candidate.method)]


def _blocks(result: Result[MatrixGame]) -> Iterator[Block]:
    return showing.equilibrium(result, [sentence(REMARK)])


CONCEPT = Concept(
    "The optimum of greatest entropy",
    _search,
    _check,
    Presentation(strategy_records.STRATEGIES, _blocks, strategy_records.every_action),
    kinds=("matrix",),
    refuse=_refuse,
    remark=REMARK,
    seconds=lambda usual, request: 10 * usual,
)
