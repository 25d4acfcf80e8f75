"""Iterated removal of dominated strategies, strict or weak, by mixed strategies too."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import groupby

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.dominance import Removal, check_rounds
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Otherwise, Solution, answer
from matrixgames.core import settings
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import Block, listing, mixture, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, joined, say
from matrixgames.games.choices import Outline
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import normal_form

STRATEGIES, CELLS = 5_000, 250_000
CELLS_SHOWN = 144
KIND = settings.one_of(("strict", "weak"), "kind of dominance")


@dataclass(frozen=True)
class Step:
    """The removal of one strategy."""

    round: int  # from 1
    player: str
    strategy: str
    dominated_by: dict[str, Fraction]


@answer
class Undominated(Solution):
    """The `game` that is left, and the `steps` that led to it."""

    game: MatrixGame | Otherwise
    steps: tuple[Step, ...]

    @property
    def rows(self) -> tuple[str, ...]:
        """The labels of the rows that are left."""
        return self.game.rows

    @property
    def columns(self) -> tuple[str, ...]:
        """The labels of the columns that are left."""
        return self.game.columns


def _refuse(outline: Outline, request: Request) -> None:
    request.require_size(outline, STRATEGIES, CELLS)


def _form(game: ExplicitGame, request: Request) -> MatrixGame:
    matrix = normal_form(game)
    _refuse(matrix.outline, request)
    return matrix


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.dominance import rounds

    return Candidate("iterated removal", evidence={"rounds": list(rounds(game, _is_weak(request)))})


def _is_weak(request: Request) -> bool:
    return bool(request.options["undominated"] == "weak")


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Undominated]:
    removals, survivors = check_rounds(game, candidate.evidence["rounds"], _is_weak(request))
    steps = tuple(_steps(game, removals))
    return [Undominated(game=game.restricted(*survivors), method=candidate.method, steps=steps)]


def _steps(game: MatrixGame, removals: list[Removal]) -> Iterator[Step]:
    labels = game.rows, game.columns
    for removal in removals:
        names = labels[removal.player]
        weights = {names[strategy]: p for strategy, p in removal.mixture}
        yield Step(removal.round, game.players[removal.player], names[removal.strategy], weights)


def _rows(result: Result[MatrixGame, Undominated]) -> Iterator[Row]:
    """Give the strategies that go, in order, and then those that stay, with no round."""
    solution = result.solution
    for step in solution.steps:
        by = {"dominated_by": list(step.dominated_by), "weights": list(step.dominated_by.values())}
        yield asdict(step) | by | {"survives": False}
    for player, labels in zip(solution.game.players, (solution.rows, solution.columns)):
        yield from ({"player": player, "strategy": label, "survives": True} for label in labels)


def _removals(result: Result[MatrixGame, Undominated]) -> Iterator[Row]:
    return map(asdict, result.solution.steps)


def _blocks(result: Result[MatrixGame, Undominated]) -> Iterator[Block]:
    solution = result.solution
    manner = "weakly" if _is_weak(result.request) else "strictly"

    def cells(step: Step) -> tuple[Line, Line]:
        reason = say("is {} dominated by {}", manner, mixture(step.dominated_by))
        return joined([step.player, step.strategy], ": "), reason

    for number, steps in groupby(solution.steps, lambda step: step.round):
        yield listing(f"Round {number}", list(steps), cells, "removal")
    if solution.steps:
        yield from _what_is_left(solution.game, result.sign)
    else:
        yield sentence(f"No strategy is {manner} dominated, not even by a mixture.")
    yield sentence("Checked in exact arithmetic.")


def _what_is_left(game: MatrixGame, sign: int) -> Iterator[Block]:
    title = "What is left is {} x {}:".format(*game.shape)
    if game.A.numerators.size <= CELLS_SHOWN:
        yield from (sentence(title), game.table(sign))
    else:
        yield listing(
            title, (0, 1), lambda player: (game.players[player], joined(game.strategy_labels[player]))
        )


def _json(result: Result[MatrixGame, Undominated]) -> Row:
    solution = result.solution
    labels = {"rows": solution.rows, "columns": solution.columns}
    A, B = ((payoffs if result.sign > 0 else -payoffs).texts() for payoffs in solution.game.payoffs)
    about = {"players": solution.game.players, "method": solution.method}
    return {"game": labels | {"A": A, "B": B}, "steps": solution.steps} | labels | about


RECORDS = Records(
    {"player": str, "strategy": str, "survives": bool, "round": int}
    | {"dominated_by": list[str], "weights": list[Fraction]},
    _rows,
)
CONCEPT = Concept(
    "Undominated strategies",
    _search,
    _check,
    Presentation(RECORDS, _blocks, _removals, _json),
    options={"undominated": Option(KIND, "strict", "strict or weak dominance", "KIND")},
    refuse=_refuse,
    form=_form,
    seconds=lambda usual, request: 20 * usual,
)
