"""The game that a public function is given: a table, a game, or the name of something to read."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from matrixgames.core.errors import InputError, at, quoted
from matrixgames.families import sources
from matrixgames.formats.options import READING_OPTIONS, ReadOptions
from matrixgames.games.game import Game
from matrixgames.games.inputs import convert

Parameters = Mapping[str, object]


def is_source(A: object) -> bool:
    """Tell a path, a family's name, `model.py:function` or a generator from a table or a game."""
    return isinstance(A, str | os.PathLike) or callable(A)


def naming(A: object) -> AbstractContextManager[None]:
    """Put the file's or the family's name before any InputError that is raised inside."""
    return at(os.fspath(A)) if isinstance(A, str | os.PathLike) else nullcontext()


def split_keywords(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Part a function's further keywords into the options for reading a file, and the rest."""
    reading = {name: value for name, value in keywords.items() if name in READING_OPTIONS}
    return reading, {name: value for name, value in keywords.items() if name not in reading}


def given_game(A: object, B: object, parameters: Parameters | None, reading: Mapping[str, object]) -> Game:
    """Return the game. A source is read with the parameters and the reading options, as `mg.read` does."""
    if not is_source(A):
        ReadOptions.of_keywords(dict.fromkeys(reading))  # refuses an unknown keyword
        for keyword in [name for name, value in {"parameters": parameters, **reading}.items() if value]:
            raise InputError(f"{keyword} is for a file or a family, and this game is given directly")
        return convert.as_game(A, B)
    if B is not None:
        hint = "pass its parameters as parameters={...}" if isinstance(B, Mapping) else ""
        raise InputError(f"{quoted(A)} holds both players' payoffs, so B must be left out", hint=hint)
    if not isinstance(parameters, Mapping | None):
        raise InputError(f"parameters must map names to numbers, not {quoted(parameters)}")
    source = sources.open_source(A, list(parameters or ()), ReadOptions.of_keywords(reading))
    return source.game(parameters or {})
