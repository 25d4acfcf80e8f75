"""Optimal strategies of a game that is too large to list, from each player's best responses."""

from collections.abc import Iterator
from functools import partial

from matrixgames.checks import implicit
from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, Status, answer
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, listing, probability, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import line
from matrixgames.games.implicit import SIDES, ImplicitGame


@answer
class ImplicitSolution(Equilibrium):
    """Its `game` is the matrix of the strategies that are played, with their names as its labels."""

    trusts: tuple[str, ...]  # the sides whose best-response function the proof rests on
    proof: str | None  # the same in words

    @property
    def status(self) -> Status:
        """How far the answer is proved. It is conditional if the proof rests on a user's function."""
        return "conditional" if self.exact and self.trusts else super().status

    def __repr__(self) -> str:
        return f"{super().__repr__().removesuffix(')')}, trusts={self.trusts!r})"


def _search(game: ImplicitGame, request: Request) -> Candidate:
    from matrixgames.solvers import double_oracle

    return double_oracle.solve(game, request.time_limit)


def _check(game: ImplicitGame, candidate: Candidate, request: Request) -> list[ImplicitSolution]:
    row, column = profile = equilibrium.only_profile(candidate)
    with exact.one_notice():
        proved = implicit.check(game, candidate, profile)
    (lower, upper), payoffs = proved.bounds, (proved.payoff, -proved.payoff)
    solution = ImplicitSolution(
        value=lower if lower == upper else None,
        lower=lower,
        upper=upper,
        payoffs=payoffs,
        method=candidate.method,
        exact=lower == upper,
        row=row,
        column=column,
        rows=tuple(proved.supports[0]),
        columns=tuple(proved.supports[1]),
        trusts=game.trusts,
        proof=game.caveat or None,
        game=proved.matrix,
        find_security=partial(tuple, payoffs) if lower == upper else None,
    )
    return [solution]


def _blocks(result: Result[ImplicitGame, ImplicitSolution]) -> Iterator[Block]:
    game, solution = result.game, result.solution
    yield from equilibrium.value_or_security(result, solution)
    for player, name in enumerate(game.players):
        played = list(solution.mixes(player)[""].items())
        yield listing(
            line(name, " plays"), played, lambda entry: (entry[0], probability(entry[1])), "row", None
        )
    yield equilibrium.verdict(solution)
    for side, name in zip(SIDES, game.players):
        if side in game.trusts:
            yield sentence(
                f"The answer is conditional: it trusts your function for the {side} "
                f"to give a best response for {name}."
            )


def _frame(result: Result[ImplicitGame, ImplicitSolution]) -> Iterator[Row]:
    caveat = {"proof": result.game.caveat} if result.game.caveat else {}
    return (record | caveat for record in equilibrium.every_action(result))


def _json(result: Result[ImplicitGame, ImplicitSolution]) -> Row:
    names = dict(zip(SIDES, result.solution.game.strategy_labels or ()))
    return result.equilibria_json(beside=("trusts", "proof")) | names


def _summary(result: Result[ImplicitGame, ImplicitSolution]) -> Iterator[Row]:
    yield result.solution.details


CONCEPT = Concept(
    "Optimal strategies from best responses",
    _search,
    _check,
    Presentation(
        equilibrium.STRATEGIES,
        _blocks,
        _frame,
        _json,
        summary=Records({"trusts": list[str], "proof": str}, _summary),
        picks_one=True,
    ),
    kinds=("implicit",),
    watches_clock=lambda request: True,
)
