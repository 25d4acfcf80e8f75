"""From an experiment's keys to its games, and to what is asked of them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.core.errors import InputError
from matrixgames.families import sources, user_code
from matrixgames.families.sources import Source
from matrixgames.formats.options import ReadOptions
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.pipeline.config import grid
from matrixgames.pipeline.config.grid import Case, Experiment

READING = tuple(field.name for field in fields(ReadOptions))
KEYS = ("game", "file", *READING, "parameters", "form", "zero_sum_on", "concept")  # all that `maker` reads


def requests(experiment: Experiment) -> list[Request]:
    return [
        Request(name, options, experiment["time_limit"]) for name, options in experiment["concept"].items()
    ]


def source_name(experiment: Experiment, case: Case) -> str:
    """The family, the generator, or the file with the case's values in its name."""
    in_name = grid.placeholders(experiment)

    def filled(match: Any) -> str:
        if match[1] not in in_name:
            return match[0]
        if match[2] and not isinstance(case.parameters[match[1]], int):
            raise InputError(f"file: {match[0]} needs whole numbers")
        return format(case.parameters[match[1]], match[2] or "")

    return grid.PLACEHOLDER.sub(filled, experiment["file"]) if experiment["file"] else experiment["game"]


def source_files(experiment: Experiment) -> list[Path]:
    """The user's files from which the games are made."""
    if experiment["file"]:
        return [
            Path(name)
            for name in dict.fromkeys(source_name(experiment, one) for one in grid.cases(experiment))
        ]
    reference = user_code.split(experiment["game"])
    return user_code.with_imports(reference[0]) if reference else []


def open_source(experiment: Experiment, case: Case) -> Source:
    name, names = source_name(experiment, case), list(experiment["parameters"])
    if experiment["file"]:
        options = ReadOptions(**{key: experiment[key] for key in READING})
        return _open_file(Path(name), names, grid.placeholders(experiment), options)
    if reference := user_code.split(name):
        return sources.of_generator(user_code.load(*reference), reference[0], names)
    return sources.of_family(name)


def _open_file(path: Path, names: list[str], in_name: list[str], options: ReadOptions) -> Source:
    """A parameter in the file's name may stand in its cells too, and need not."""
    try:
        return sources.of_file(path, [name for name in names if name not in in_name], options)
    except InputError:
        if in_name:
            with suppress(InputError):
                return sources.of_file(path, names, options)
        raise


def maker(experiment: Experiment) -> Callable[[Case], Any]:
    """A function from a case to its game as it is stored."""
    cases: dict[str, Case] = {}
    opened = lru_cache(maxsize=32)(lambda name: open_source(experiment, cases[name]))

    def make(case: Case) -> Any:
        cases.setdefault(name := source_name(experiment, case), case)
        return as_stored(opened(name).game(case.parameters), experiment)

    return make


def maker_by_key(experiment: Experiment) -> Callable[[str], Game]:
    """Return a function from a case's key to its game. The cases are listed only if it is called."""
    make, cases = maker(experiment), cache(lambda: {case.key: case for case in grid.cases(experiment)})
    return lambda key: make(cases()[key])


def as_stored(game: Any, experiment: Experiment) -> Any:
    """With one concept, a game is stored in the form that it solves."""
    game = in_form(game, experiment)
    if len(experiment["concept"]) > 1:
        return game
    return solving.prepared(game, Request(*next(iter(experiment["concept"].items()))))[0]


def in_form(game: Any, experiment: Experiment) -> Any:
    """As the keys `form` and `zero_sum_on` have it."""
    if experiment["form"] == "normal":
        game = normal_form(explicit(game))
    return game.zero_sum(int(experiment["zero_sum_on"] == "second")) if experiment["zero_sum_on"] else game
