"""What a source makes from formulas in the place of numbers, turned into a template."""

from collections.abc import Callable

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.games.square import SquareGame
from matrixgames.games.templates.template import ExplicitTemplate, MatrixTemplate, Template, TreeTemplate
from matrixgames.games.trees.tree import GameTree

Summariser = Callable[[Game], Row]  # gives what a summary says of a game's solution


def as_template(made: Game | Template, summarise: Summariser) -> ExplicitTemplate | None:
    """Return the matrix or tree in which formulas are sought, or None if the game has no parameters."""
    if isinstance(made, Template):
        return made.unfolded()
    if isinstance(made, GameTree):  # a family fills its arrays with whatever it is given
        return TreeTemplate(made)
    if isinstance(made, SquareGame):
        return _of_square(made, summarise(SquareGame(made.n, exact.ONE, exact.ONE)))
    return None


def _of_square(game: SquareGame, summary: Row) -> MatrixTemplate:
    """Make find-the-square a template of one cell, since one colouring is the best for all stakes."""
    if not summary.get("proved"):
        raise InputError(f"the best colouring for n = {game.n} is not proved, so the value has no formula")
    return MatrixTemplate(
        np.zeros((1, 1), dtype=int),
        [(game.value(summary["best_found"]),)],
        "the payoff".format,
        ("coins and a square at random",),
        ("a best colouring, translated and shifted at random",),
        game.players,
        f"Find-the-square with {game.n} squares",
    )
