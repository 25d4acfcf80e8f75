"""Iterated removal of dominated strategies, strict or weak, by mixed strategies too."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.dominance import Removal, check_rounds
from matrixgames.concepts import wording
from matrixgames.concepts.concept import Concept, Option, Request, Result, Row, Table, require_size
from matrixgames.concepts.solution import Finding, Solution
from matrixgames.core import exact, settings
from matrixgames.games.choices import Outline
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import normal_form

STRATEGIES, CELLS = 5_000, 250_000
CELLS_SHOWN = 144


@dataclass(frozen=True)
class Step:
    round: int  # from 1
    player: str
    strategy: str
    dominated_by: dict[str, Fraction]


def _refuse(outline: Outline, request: Request) -> None:
    require_size(outline, request, STRATEGIES, CELLS)


def _form(game: ExplicitGame, request: Request) -> MatrixGame:
    matrix = normal_form(game)
    _refuse(matrix.outline, request)
    return matrix


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.dominance import rounds

    return Candidate("iterated removal", evidence={"rounds": list(rounds(game, _is_weak(request)))})


def _is_weak(request: Request) -> bool:
    return bool(request.options["undominated"] == "weak")


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Solution]:
    removals, survivors = check_rounds(game, candidate.evidence["rounds"], _is_weak(request))
    left, details = game.restricted(*survivors), {"steps": tuple(_steps(game, removals))}
    method = candidate.method
    return [
        Finding(
            None, None, None, None, method, rows=left.rows, columns=left.columns, details=details, game=left
        )
    ]


def _steps(game: MatrixGame, removals: list[Removal]) -> Iterator[Step]:
    labels = game.rows, game.columns
    for removal in removals:
        own = labels[removal.player]
        mixture = {own[strategy]: p for strategy, p in removal.mixture}
        yield Step(removal.round, game.players[removal.player], own[removal.strategy], mixture)


def _rows(result: Result) -> Iterator[Row]:
    """The strategies that go, in order, and then those that stay, with no round."""
    (found,) = result.solutions
    for step in found.steps:
        mixture = {"dominated_by": list(step.dominated_by), "weights": list(step.dominated_by.values())}
        yield {
            "player": step.player,
            "strategy": step.strategy,
            "survives": False,
            "round": step.round,
        } | mixture
    for player, labels in zip(found.game.players, (found.rows, found.columns)):
        yield from ({"player": player, "strategy": label, "survives": True} for label in labels or ())


def _describe(result: Result, sign: int) -> Iterator[str]:
    (found,) = result.solutions
    manner = "weakly" if _is_weak(result.request) else "strictly"
    if not found.steps:
        yield f"No strategy is {manner} dominated, not even by a mixture."
        return
    for number, steps in groupby(found.steps, lambda step: step.round):
        yield f"Round {number}"
        removed = ((f"{one.player}: {one.strategy}", wording.mixture(one.dominated_by)) for one in steps)
        yield from wording.listing(
            ((who, f"is {manner} dominated by {by}") for who, by in removed), "strategies"
        )
    yield from ("", "What is left is {} x {}:".format(*found.game.shape), *_table(found.game, sign))


def _table(game: MatrixGame, sign: int) -> Iterator[str]:
    if game.A.numerators.size > CELLS_SHOWN:
        yield from wording.listing(zip(game.players, map(", ".join, (game.rows, game.columns))))
        return
    tables = game.payoffs if game.B else (game.A,)
    lines = [["", *game.columns]]
    for i, label in enumerate(game.rows):
        cells = (", ".join(exact.shortened(sign * own[i, j]) for own in tables) for j in range(game.shape[1]))
        lines.append([label, *cells])
    widths = [max(map(len, column)) for column in zip(*lines)]
    for label, *entries in lines:
        yield "  ".join(["", label.ljust(widths[0]), *map(str.rjust, entries, widths[1:])])


CONCEPT = Concept(
    "Undominated strategies",
    _search,
    _check,
    Table(
        {"player": str, "strategy": str, "survives": bool, "round": int}
        | {"dominated_by": list[str], "weights": list[Fraction]},
        _rows,
    ),
    options={"undominated": Option(settings.one_of(("strict", "weak"), "kind of dominance"), "strict")},
    refuse=_refuse,
    form=_form,
    describe=_describe,
    top_level=("game", "steps"),
    seconds=lambda usual, request: 20 * usual,
)
