"""The picture of a game by itself."""

from matrixgames.core.errors import InputError
from matrixgames.documents.scene import Scene
from matrixgames.explain.solved import equilibrium
from matrixgames.games.game import Game
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree


def portrait(game: Game, solved: bool, mathematics: bool) -> Scene:
    game = game.drawable()
    if solved and isinstance(game, GameTree) and not has_perfect_recall(game):
        raise InputError(
            "this game has imperfect recall, so its equilibrium mixes whole strategies and cannot be "
            "drawn on the tree",
            hint="convert it to .nfg, and draw that",
        )
    return game.picture(equilibrium(game) if solved else None, mathematics)
