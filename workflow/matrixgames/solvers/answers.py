"""Which method suits which game, and what a whole answer consists of."""

from dataclasses import dataclass, replace

from matrixgames.certify import Game, against
from matrixgames.errors import at
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.normal_form import in_mixed_strategies, normal_form
from matrixgames.games.sequence_form import has_perfect_recall
from matrixgames.games.tree import GameTree, unfold
from matrixgames.solvers import enumeration, lemke_howson, zero_sum
from matrixgames.solvers.backward_induction import backward_induction
from matrixgames.solvers.zero_sum import Found

METHODS = ("auto", "lp")


@dataclass(frozen=True)
class Answer:
    equilibria: list[Found]
    # For each player, the solution of the game played against that player. Empty in constant-sum games.
    security: tuple[Found, ...] = ()
    complete: bool | None = None  # whether `equilibria` lists every extreme one; None if that was not asked


def solvable_form(game: Game, every: bool = False, plain: bool = False) -> Game:
    """The game itself, or the form of it that the answer's strategies must refer to."""
    if isinstance(game, MatrixGame):
        return game
    if not has_perfect_recall(game):
        return in_mixed_strategies(game)
    if every:
        with at("listing all equilibria needs the normal form"):
            return normal_form(game)
    if game.total is None and not game.perfect_information:
        with at("a tree with hidden information that is not constant-sum needs the normal form"):
            return normal_form(game)
    return unfold(game) if plain else game


def answer(
    game: Game,
    every: bool = False,
    plain: bool = False,
    time_limit: float | None = None,
    progress: enumeration.Progress | None = None,
) -> Answer:
    """Of a game in its `solvable_form`."""
    security: tuple[Found, ...] = ()
    if game.total is None:
        security = tuple(one_equilibrium(against(game, player), plain) for player in (0, 1))
    if not every:
        return Answer([one_equilibrium(game, plain)], security)
    listed = all_equilibria(normal_form(game), time_limit, progress)
    if not listed.equilibria:  # the time ran out first
        listed = replace(listed, equilibria=[one_equilibrium(game, plain)])
    return replace(listed, security=security)


def all_equilibria(game: MatrixGame, time_limit: float | None, progress: enumeration.Progress | None) -> Answer:
    listed = enumeration.extreme_equilibria(game, time_limit, progress)
    found = [Found.checked(game, profile, "vertex enumeration") for profile in listed.profiles]
    return Answer(found, complete=listed.complete)


def one_equilibrium(game: Game, plain: bool = False) -> Found:
    if isinstance(game, GameTree):
        if game.perfect_information and not (plain and game.total is not None):
            return Found.checked(game, backward_induction(game), "backward induction")
        return zero_sum.solve_tree(game, plain)
    if game.total is not None:
        return zero_sum.solve_matrix(game, plain)
    if profile := lemke_howson.pure_equilibrium(game):
        return Found.checked(game, profile, "pure best replies")
    return Found.checked(game, lemke_howson.lemke_howson(game), "Lemke-Howson")
