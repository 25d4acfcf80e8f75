"""The form in which a game is solved or played. The strategies found refer to that form."""

import warnings

from matrixgames.errors import Notice, at
from matrixgames.games.builder import unfold
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.normal_form import normal_form
from matrixgames.games.sequence_form import has_perfect_recall
from matrixgames.games.tree import GameTree

Game = MatrixGame | GameTree


def solvable_form(game: Game, every: bool = False, plain: bool = False) -> Game:
    """`every` asks for all extreme equilibria, and `plain` for the linear program."""
    if isinstance(game, MatrixGame):
        return game
    if not has_perfect_recall(game):
        return _in_mixed_strategies(game)
    if every:
        with at("listing all equilibria needs the normal form"):
            return normal_form(game)
    if game.total is None and not game.perfect_information:
        with at("a tree with hidden information that is not constant-sum needs the normal form"):
            return normal_form(game)
    return unfold(game) if plain else game


def playable_form(game: Game, method: str) -> Game:
    if isinstance(game, MatrixGame):
        return game
    if not has_perfect_recall(game):
        return _in_mixed_strategies(game)
    return normal_form(game) if method == "regret-matching" else unfold(game)


def _in_mixed_strategies(tree: GameTree) -> MatrixGame:
    message = (
        "this game has imperfect recall, so it is treated in mixed strategies of its reduced normal form"
    )
    warnings.warn(message, Notice, stacklevel=2)
    return normal_form(tree)
