"""Every kind of game, by its name."""

from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.records import RecordedGame
from matrixgames.games.square import SquareGame
from matrixgames.games.trees.tree import GameTree

_CLASSES: list[type[Game]] = [
    MatrixGame,
    RecordedGame,
    GameTree,
    SquareGame,
]
KINDS = {own.kind: own for own in _CLASSES}
