"""Every kind of game, by its name."""

from matrixgames.games.blotto import BlottoGame
from matrixgames.games.game import Game
from matrixgames.games.implicit import ImplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.records import RecordedGame
from matrixgames.games.square import SquareGame
from matrixgames.games.states.game import StateGame
from matrixgames.games.trees.tree import GameTree

_CLASSES: list[type[Game]] = [
    MatrixGame,
    RecordedGame,
    GameTree,
    StateGame,
    SquareGame,
    ImplicitGame,
    BlottoGame,
]
KINDS = {game_class.kind: game_class for game_class in _CLASSES}
