"""The picture of a game by itself."""

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.documents.pictures.scene import Scene
from matrixgames.explain.solved import equilibrium
from matrixgames.games.convert import explicit
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices import picture as table
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.square import SquareGame
from matrixgames.games.trees import picture as tree
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.unfolding import unfold, unfolded_size


def portrait(game: ExplicitGame | SquareGame, solved: bool, mathematics: bool) -> Scene:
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
