"""Where games come from: a built-in family, a user's generator, or a file. Each makes one from parameters."""

import inspect
import numbers
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from matrixgames.core import exact, settings
from matrixgames.core.blame import blamed_on
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.core.formula import Formula, names_in
from matrixgames.families import family, registry, user_code
from matrixgames.formats.options import ReadOptions
from matrixgames.games.inputs import convert
from matrixgames.games.templates.template import Template

Parameters = Mapping[str, Any]  # text, numbers, or Formulas


@dataclass(frozen=True)
class Source:
    """An opened family, generator or file, which makes a game from values of its parameters."""

    name: str
    game: Callable[[Parameters], Any]  # given a Formula for a parameter, it makes a template
    is_generator: bool = False  # whether it is a user's function


def open_source(source: object, names: Collection[str], options: ReadOptions | None = None) -> Source:
    """Open a function, a path, `model.py:function` or a family's name, for the parameters `names`."""
    options = options or ReadOptions()
    if callable(source):
        path = (
            Path(inspect.getsourcefile(inspect.unwrap(source)) or "") if inspect.isfunction(source) else None
        )
        return of_generator(source, path or Path(), names)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a path, a family's name or a function, but found {quoted(source)}")
    text = os.fspath(source)
    reference = user_code.split(text)
    if os.path.isfile(text) or not (reference or text in registry.NAMES):
        if not os.path.lexists(text) and not Path(text).suffix and os.sep not in text:
            raise InputError(f"{text}: there is no such file, and {unknown('family', text, registry.NAMES)}")
        return of_file(Path(text), names, options)
    if options != ReadOptions():
        raise InputError(f"{text}: the options for reading a file do not apply, since this is no file")
    return of_generator(user_code.load(*reference), reference[0], names) if reference else of_family(text)


def parameters_of(source: str, names: Collection[str], options: ReadOptions) -> Collection[str]:
    """Find which of these parameters a path, `model.py:function` or a family has."""
    if os.path.isfile(source):
        from matrixgames.formats import game_files

        return game_files.parameters_used(Path(source), options, names)
    if reference := user_code.split(source):
        declared = inspect.signature(user_code.load(*reference)).parameters
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in declared.values())
        return [name for name in names if takes_any or name in declared]
    open_source(source, (), options)  # refuses a name that is no family's
    return [name for name in names if name in registry.family(source).parameters]


def of_file(path: Path, names: Collection[str], options: ReadOptions) -> Source:
    """Open a game file, whose cells may be formulas in the parameters `names`."""
    from matrixgames.formats import game_files  # it loads every reader, which most jobs of a sweep never use

    if path.suffix == ".py":
        raise InputError(f"{path}: name the function that makes the game, as in {path}:game")
    opened = game_files.open_game(path, options, names)

    def game(parameters: Parameters) -> Any:
        if not isinstance(opened, Template):
            return opened
        values = {name: _read(name, exact.number, parameters[name]) for name in names}
        with at(path):
            return opened.substituted(values) if names_in(values.values()) else opened.at(values)

    return Source(str(path), game)


def of_family(name: str) -> Source:
    """Open a built-in family. A parameter that is left out has its default."""
    built_in = registry.family(name)
    defaults = {key: parameter.read(parameter.default) for key, parameter in built_in.parameters.items()}

    def game(parameters: Parameters) -> Any:
        values = dict(defaults)
        for key, given in parameters.items():
            if key not in values:
                raise InputError(unknown(f"parameter of {name}", key, values))
            if isinstance(given, Formula) and not isinstance(values[key], Fraction):
                raise InputError(f"{key} sets a size or a rule of {name}, so no formula can stand for it")
            values[key] = _read(key, partial(_from_text, built_in.parameters[key].read), given)
        with at(name):
            built_in.outline(**values)
            return built_in.make(**values)

    return Source(name, game)


def of_generator(function: Callable[..., Any], path: Path, names: Collection[str]) -> Source:
    """Open a user's function, which is defined in `path` and must take the parameters `names`."""
    signature, name = inspect.signature(function), getattr(function, "__name__", "the function")
    try:
        signature.bind_partial(**dict.fromkeys(names))  # first, because a misspelt name is also a missing one
        signature.bind(**dict.fromkeys(names))
    except TypeError as error:
        raise InputError(f"{path}: {name}{signature} does not fit the parameters: {error}") from None

    def game(parameters: Parameters) -> Any:
        readers = {key: partial(argument, signature.parameters.get(key)) for key in parameters}
        values = {key: _read(key, readers[key], given) for key, given in parameters.items()}
        with exact.one_notice():
            with blamed_on(path):
                returned = function(**values)
            with at(f"{path}: what {name} returned"):
                return convert.computed_game(returned)

    return Source(name, game, is_generator=True)


def argument(declared: inspect.Parameter | None, given: object) -> Any:
    """Give a parameter the type that the generator expects. The text `no` must not reach it as true."""
    if not isinstance(given, str | numbers.Real):
        return given
    annotation = declared.annotation if declared else None
    if annotation in (str, "str") and isinstance(given, str | int | Fraction):
        return family.text_of(given)
    value = family.untyped(given)
    if isinstance(value, str) and not (declared and isinstance(declared.default, str)):
        if value.lower() in ("yes", "no", "on", "off"):
            return settings.flag(value)
        value = int(value) if value.isdecimal() else value
    return Fraction(value) if type(value) is int and "Fraction" in str(annotation) else value


def _read(name: str, read: Callable[[Any], Any], given: Any) -> Any:
    with at(name):
        return given if isinstance(given, Formula) else read(given)


def _from_text(read: Callable[[str], Any], given: object) -> Any:
    return read(family.text_of(given) if isinstance(given, Fraction) else str(given))
