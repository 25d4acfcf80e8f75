"""Which method suits which game, and what a whole answer consists of."""

from dataclasses import dataclass

from matrixgames.checks.nash import against
from matrixgames.games.forms import Game
from matrixgames.games.normal_form import normal_form
from matrixgames.games.tree import GameTree
from matrixgames.solvers.backward_induction import backward_induction
from matrixgames.solvers.bimatrix import enumeration, lemke_howson
from matrixgames.solvers.zero_sum import optimum
from matrixgames.solvers.zero_sum.optimum import Found

METHODS = ("auto", "lp")


@dataclass(frozen=True)
class Answer:
    equilibria: list[Found]
    # For each player, the solution of the game played against that player. Empty in constant-sum games.
    security: tuple[Found, ...] = ()
    complete: bool | None = None  # whether `equilibria` lists every extreme one; None if that was not asked


def answer(
    game: Game,
    every: bool = False,
    plain: bool = False,
    time_limit: float | None = None,
    progress: object | None = None,
) -> Answer:
    """Of a game in its `solvable_form`."""
    security: tuple[Found, ...] = ()
    if game.total is None:
        security = tuple(one_equilibrium(against(game, player), plain) for player in (0, 1))
    if not every:
        return Answer([one_equilibrium(game, plain)], security)
    listed = enumeration.extreme_equilibria(normal_form(game), time_limit)
    found = [Found.checked(game, profile, "vertex enumeration") for profile in listed.profiles]
    return Answer(found, security, listed.complete)


def one_equilibrium(game: Game, plain: bool = False) -> Found:
    if isinstance(game, GameTree):
        if game.perfect_information and not (plain and game.total is not None):
            return Found.checked(game, backward_induction(game), "backward induction")
        return optimum.solve(game, plain)
    if game.total is not None:
        return optimum.solve(game, plain)
    if profile := lemke_howson.pure_equilibrium(game):
        return Found.checked(game, profile, "pure best replies")
    return Found.checked(game, lemke_howson.lemke_howson(game), "Lemke-Howson")
