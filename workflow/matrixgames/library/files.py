"""`read` and `write`, and how every public function takes its game: as a table, a game, or a name to read."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.families import sources
from matrixgames.formats import game_files
from matrixgames.formats.options import READING_OPTIONS, ReadOptions
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.inputs import convert
from matrixgames.runtime.files import refuse_overwriting

Parameters = Mapping[str, object]


def is_source(A: object) -> bool:
    """Tell a path, a family's name, `model.py:function` or a generator from a table or a game."""
    return isinstance(A, str | os.PathLike) or callable(A)


def paths_among(games: Iterable[object]) -> list[str | os.PathLike[str]]:
    """Return those of the games that are given by name, and so may be files."""
    return [game for game in games if isinstance(game, str | os.PathLike)]


def naming(A: object) -> AbstractContextManager[None]:
    """Put the file's or the family's name before any InputError that is raised inside."""
    return at(os.fspath(A)) if isinstance(A, str | os.PathLike) else nullcontext()


def refuse_unknown(keywords: Collection[str], function: Callable, options: Collection[str] = ()) -> None:
    """Refuse a keyword that is not the function's, not one of `options`, and not an option of `read`."""
    for keyword in keywords:
        if keyword not in READING_OPTIONS and keyword not in options:
            declared = inspect.signature(function).parameters.values()
            names = [parameter.name for parameter in declared if parameter.default is not parameter.empty]
            raise InputError(unknown("keyword", keyword, dict.fromkeys([*names, *options, *READING_OPTIONS])))


def given_game(A: object, B: object, parameters: Parameters | None, reading: Mapping[str, object]) -> Game:
    """Return the game. A source is read with the parameters and the reading options, as `mg.read` does."""
    if not is_source(A):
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
    refuse_unknown(options, read)
    if not is_source(path):
        raise InputError(f"expected a path, a family's name or a function, but found {quoted(path)}")
    return given_game(path, None, parameters, options)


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


def write(
    game: object, path: str | os.PathLike[str], *, parameters: Parameters | None = None, **reading: object
) -> None:
    """Save a game as a file that `read` reads back, or as a LaTeX table.

    >>> import matrixgames as mg
    >>> mg.write([[3, -1], [-2, 1]], "duel.nfg")
    >>> mg.read("duel.nfg").shape
    (2, 2)

    Args:
        game: Anything that `solve` takes.
        path: Its ending chooses the format: .csv, .nfg, .efg or .tex.
        parameters: As in `solve`.
        **reading: The options of `read`.
    """
    refuse_unknown(reading, write)
    refuse_overwriting(Path(path), paths_among([game]))
    game_files.write_game(explicit(given_game(game, None, parameters, reading)), Path(path))
