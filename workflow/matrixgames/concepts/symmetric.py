"""Every extreme symmetric equilibrium of a symmetric game, and whether each is evolutionarily stable.

In a symmetric equilibrium both players use the same mixture, so it is a state in which one population can
rest. A stable one is isolated, and so is among the extreme ones. checks/stability.py defines stability.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.checks.stability import best_responses, check_invader, check_stable
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Chart, Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import StrategyPair, answer
from matrixgames.core import settings
from matrixgames.core.errors import CheckError, notice
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import (
    Block,
    amount,
    caption,
    count,
    heading,
    listing,
    probability,
    sentence,
)
from matrixgames.documents.display import Row
from matrixgames.games.choices import Outline, Strategy
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.symmetric import require_square, symmetric_form
from matrixgames.runtime import progress

STRATEGIES = 100
GROWTH = 1.1  # of the list, after which it is handed over again in case the time runs out


@answer
class SymmetricEquilibrium(StrategyPair):
    """An equilibrium in which `row` and `column` are the same mixture."""

    ess: bool  # whether it is an evolutionarily stable strategy
    invader: Strategy | None  # if it is not: a mixture that it does not drive out
    continuum: bool  # whether ties join it to infinitely many other symmetric equilibria


def _refuse(outline: Outline, request: Request) -> None:
    require_square(outline.shape)
    request.require_size(outline, STRATEGIES, STRATEGIES**2)


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.bimatrix.symmetric import symmetric_equilibria
    from matrixgames.solvers.stability import stability

    verdicts: list[tuple[Strategy, Strategy | None, object]] = []  # each with its invader or certificate
    offered = 0

    def candidate() -> Candidate:
        stable_first = sorted(verdicts, key=lambda verdict: (verdict[1] is None, verdict[0]), reverse=True)
        mixtures, invaders, certificates = zip(*stable_first)
        evidence = {"invaders": invaders, "certificates": certificates}
        return Candidate("vertex enumeration", tuple((x, x) for x in mixtures), evidence)

    for x in symmetric_equilibria(game):
        invader, certificate = stability(game.A, x)
        verdicts.append((x, invader, certificate))
        if invader is None and len(best_responses(game.A, x)) == len(x):
            break  # x beats every other mixture against that mixture, so no other is an equilibrium
        if len(verdicts) >= GROWTH * offered:
            offered = len(verdicts)
            progress.offer(candidate)
    return candidate()


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[SymmetricEquilibrium]:
    profiles, evidence = candidate.profiles, candidate.evidence
    mixtures = [x for x, y in profiles if x == y]
    if (
        not 0
        < len(set(mixtures))
        == len(profiles)
        == len(evidence["invaders"])
        == len(evidence["certificates"])
    ):
        raise CheckError("there must be an equilibrium, and each must be symmetric, listed once and judged")
    payoffs = [certify_equilibrium(game, profile).payoffs for profile in profiles]
    joined, solutions = _in_a_continuum(game, mixtures), []
    for x, paid, invader, certificate in zip(
        mixtures, payoffs, evidence["invaders"], evidence["certificates"]
    ):
        if invader is None:
            check_stable(game.A, x, certificate)
        else:
            check_invader(game.A, x, invader)
        solutions.append(
            SymmetricEquilibrium(
                game=game,
                method=candidate.method,
                payoffs=paid,
                ess=invader is None,
                invader=invader and tuple(invader),
                continuum=x in joined,
                **game.strategies_of((x, x)),
            )
        )
    if not (candidate.complete or solutions[0].ess):
        notice("the time ran out before a stable equilibrium was found, but the game may have one")
    return solutions


def _in_a_continuum(game: MatrixGame, mixtures: Sequence[Strategy]) -> set[Strategy]:
    """Find the equilibria that are best responses to each other, whose mixtures are then equilibria too."""
    sets = [(x, {k for k, p in enumerate(x) if p}, set(best_responses(game.A, x))) for x in mixtures]
    tied = [(x, played, best) for x, played, best in sets if played != best]
    return {
        x
        for x, x_played, x_best in tied
        for y, y_played, y_best in tied
        if x is not y and x_played <= y_best and y_played <= x_best
    }


def _blocks(result: Result[MatrixGame, SymmetricEquilibrium]) -> Iterator[Block]:
    names, invaders = result.game.rows, result.candidate.evidence["invaders"]
    total = count(len(invaders), "extreme symmetric equilibrium", "extreme symmetric equilibria")
    stable = sum(invader is None for invader in invaders)
    opening = "The game has" if result.candidate.complete else "INCOMPLETE: the time ran out after"
    yield sentence(
        f"{opening} {total}; {stable or 'none'} {'are' if stable > 1 else 'is'} evolutionarily stable."
    )
    for number, solution in enumerate(result.solutions, 1):
        name = f"Equilibrium {number}" if len(result.solutions) > 1 else "Equilibrium"
        verdict = "evolutionarily stable" if solution.ess else "not evolutionarily stable"
        yield heading(f"{name}: {verdict}{', in a continuum' if solution.continuum else ''}")
        yield _shares("Population", names, solution.row)
        yield caption(
            "Payment: " if result.sign < 0 else "Payoff: ", amount(result.sign * solution.payoffs[0])
        )
        if solution.invader is not None:
            yield _shares("Invader", names, solution.invader)
    yield equilibrium.verdict(result.solution)


def _shares(title: str, names: Sequence[str], mixture: Strategy) -> Block:
    played = [(name, probability(share)) for name, share in zip(names, mixture) if share]
    return listing(title, played, lambda cells: cells, "strategy")


def _rows(result: Result[MatrixGame, SymmetricEquilibrium]) -> Iterator[Row]:
    for number, solution in enumerate(result.solutions, 1):
        about = {"number": number, "ess": solution.ess, "payoff": solution.payoffs[0]}
        for k, (strategy, share) in enumerate(zip(result.game.rows, solution.row)):
            invader = solution.invader and solution.invader[k]
            yield about | {"strategy": strategy, "probability": share, "invader": invader}


def _summary(result: Result[MatrixGame, SymmetricEquilibrium]) -> Iterator[Row]:
    solutions = result.solutions
    stable = sum(solution.ess for solution in solutions)
    yield {"equilibria": len(solutions), "stable": stable, "row_payoff": result.solution.payoffs[0]}


RECORDS = Records(
    {"number": int, "ess": bool, "strategy": str}
    | dict.fromkeys(("probability", "invader", "payoff"), Fraction),
    _rows,
    chart=Chart(
        "matrixgames.charts.evolution:symmetric_equilibria", "matrixgames.charts.evolution:stable_shares"
    ),
)
_COUNTS: dict[str, type] = {"equilibria": int, "stable": int, "row_payoff": Fraction}
CONCEPT = Concept(
    "Symmetric equilibria and their stability",
    _search,
    _check,
    Presentation(
        RECORDS,
        _blocks,
        summary=Records(_COUNTS, _summary, shown=tuple(_COUNTS)),
        remark="The stable equilibria come first, and the summary has the payoff of the first.",
        unverified=lambda request: "each listed equilibrium is checked, but not that the list is complete",
    ),
    options={"all": Option(settings.flag, True, "changes nothing, since every equilibrium is listed")},
    kinds=("matrix",),
    refuse=_refuse,
    form=lambda game, request: symmetric_form(game),
    seconds=lambda usual, request: 10 * usual,
)
