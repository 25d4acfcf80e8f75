"""Fictitious play (Brown, 1951): each player makes a best reply to all of the other's plays so far."""

from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.learning.dynamic import Dynamic, Process
from matrixgames.learning.loops.matrix_replies import MatrixReplies
from matrixgames.learning.loops.tree_replies import TreeReplies
from matrixgames.learning.run import Run


def begin(game: ExplicitGame, run: Run) -> Process:
    return MatrixReplies(game, run) if isinstance(game, MatrixGame) else TreeReplies(sequence_form(game), run)


DYNAMIC = Dynamic("fictitious play", begin, ("start", "ties", "alternating"))
