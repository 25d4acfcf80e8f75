"""The picture of a game by itself."""

from matrixgames import limits
from matrixgames.errors import InputError
from matrixgames.games.builder import unfold, unfolded_size
from matrixgames.games.convert import explicit
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.sequence_form import has_perfect_recall
from matrixgames.games.square import SquareGame
from matrixgames.games.tree import GameTree
from matrixgames.reporting.explain.solved import equilibrium
from matrixgames.reporting.pictures import table, tree
from matrixgames.reporting.pictures.scene import Scene


def portrait(game: Game | SquareGame, solved: bool, mathematics: bool) -> Scene:
    if isinstance(game, GameTree):
        limits.require("nodes to draw", unfolded_size(game), tree.MOST_NODES)
        game = unfold(game)
        if solved and not has_perfect_recall(game):
            raise InputError(
                "this game has imperfect recall, so its equilibrium mixes whole strategies and cannot be "
                "drawn on the tree; convert it to .nfg, and draw that"
            )
        return tree.picture(game, equilibrium(game) if solved else None, mathematics)
    limits.require("strategies of one player to draw", max(game.outline.shape or ()), table.LONGEST_SIDE)
    matrix = explicit(game)
    assert isinstance(matrix, MatrixGame)
    return table.picture(matrix, equilibrium(matrix) if solved else None, mathematics)
