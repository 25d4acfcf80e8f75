"""Whatever a user passes as a game, turned into one."""

from typing import Any

from matrixgames.core.errors import InputError
from matrixgames.games.game import Game
from matrixgames.games.inputs import arrays, nested, openspiel
from matrixgames.games.templates.template import Template
from matrixgames.games.trees.structure import PLAYERS


def as_game(A: object, B: object = None) -> Game:
    """Return a game as it is, or make a matrix whose floats mean their decimals."""
    return _made_already(A, B) or arrays.matrix_game(A, B)


def computed_game(A: object, B: object = None) -> Any:
    """Make a game of what a program computed. A float is read as a rounded simple fraction."""
    if A is None:
        raise InputError("expected a game, but found None")
    return _made_already(A, B) or arrays.computed_game(A, B)


def is_table(thing: object) -> bool:
    """Tell whether this is to be read as payoffs, since it is no game, template or nested tree."""
    made = Game | Template | nested.Move | nested.Draw
    return not isinstance(thing, made) and not openspiel.is_openspiel_game(thing)


def _made_already(A: Any, B: Any) -> Any:
    if is_table(A):
        return None
    if B is not None:
        raise InputError("a game already holds both players' payoffs, so B must be left out")
    if isinstance(A, nested.Move | nested.Draw):
        return nested.build(A, PLAYERS, "")
    return openspiel.from_openspiel(A) if openspiel.is_openspiel_game(A) else A
