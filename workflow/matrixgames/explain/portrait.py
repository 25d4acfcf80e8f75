"""The picture of a game by itself."""

from matrixgames.documents.pictures.scene import Scene
from matrixgames.explain.solved import equilibrium
from matrixgames.games.game import Game


def portrait(game: Game, solved: bool, mathematics: bool) -> Scene:
    game = game.drawable()
    return game.picture(equilibrium(game) if solved else None, mathematics)
