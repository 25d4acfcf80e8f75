"""Games from files, and to files."""

import inspect
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matrixgames.core.errors import InputError, quoted
from matrixgames.formats import game_files
from matrixgames.formats.options import READING_OPTIONS
from matrixgames.games.forms import explicit
from matrixgames.games.inputs import convert
from matrixgames.library import arguments


def read(
    path: str | os.PathLike[str], parameters: Mapping[str, object] | None = None, **options: object
) -> Any:
    """Read a game from a file, a built-in family or a function in a Python file.

    >>> import matrixgames as mg
    >>> mg.write([[3, -1], [-2, 1]], "duel.csv")
    >>> mg.read("duel.csv", row_pays=True).A[0, 0]
    Fraction(-3, 1)

    Args:
        path: A table, a log of plays, or a .nfg, .efg or .yaml file; a family's name; or `model.py:function`.
        parameters: A value for each parameter.
    """
    if not arguments.is_source(path):
        raise InputError(f"expected a path, a family's name or a function, but found {quoted(path)}")
    return arguments.given_game(path, None, parameters, options)


def _show_reading_options() -> None:
    """List each option in the signature and the docstring of `read`, for `help` and for completion."""
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for name, option in READING_OPTIONS.items()
    ]
    signature = inspect.signature(read)
    *positional, _ = signature.parameters.values()
    read.__signature__ = signature.replace(parameters=[*positional, *keywords])  # type: ignore[attr-defined]
    lines = [
        f"    {name}{f' ({option.metavar})' if option.metavar else ''}: {option.help}."
        for name, option in READING_OPTIONS.items()
    ]
    read.__doc__ = "\n".join([inspect.getdoc(read) or "", *lines])


_show_reading_options()


def write(game: Any, path: str | os.PathLike[str]) -> None:
    """Save a game as a file that `read` reads back, or as a LaTeX table.

    >>> import matrixgames as mg
    >>> mg.write([[3, -1], [-2, 1]], "duel.nfg")
    >>> mg.read("duel.nfg").shape
    (2, 2)

    Args:
        game: Anything that `solve` takes.
        path: Its ending chooses the format: .csv, .nfg, .efg or .tex.
    """
    game_files.write_game(explicit(convert.as_game(game)), Path(path))
