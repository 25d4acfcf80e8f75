"""From an experiment's keys to its games, and to what is asked of them."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import cache, lru_cache
from pathlib import Path

from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.core.errors import InputError
from matrixgames.families import sources, user_code
from matrixgames.families.sources import Source
from matrixgames.formats.options import ReadOptions
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.pipeline import grid
from matrixgames.pipeline.grid import Case, Experiment

READING = tuple(field.name for field in fields(ReadOptions))
KEYS = ("game", "file", *READING, "parameters", "form", "zero_sum_on", "concept")  # all that `maker` reads


def requests(experiment: Experiment) -> list[Request]:
    return [
        Request(name, options, experiment["time_limit"]) for name, options in experiment["concept"].items()
    ]


def source_name(experiment: Experiment, case: Case) -> str:
    """Name the case's family or generator, or its file with the case's values filled in."""
    in_name = grid.placeholders(experiment)

    def filled(match: re.Match[str]) -> str:
        if match[1] not in in_name:
            return match[0]
        if match[2] and not isinstance(case.parameters[match[1]], int):
            raise InputError(f"file: {match[0]} needs whole numbers")
        return format(case.parameters[match[1]], match[2] or "")

    return grid.PLACEHOLDER.sub(filled, experiment["file"]) if experiment["file"] else str(experiment["game"])


def source_files(experiment: Experiment) -> list[Path]:
    """List the user's files from which the games are made. `watching` records what a generator reads."""
    if experiment["file"]:
        return list(map(Path, dict.fromkeys(source_name(experiment, one) for one in grid.cases(experiment))))
    reference = user_code.split(str(experiment["game"]))
    return [reference[0]] if reference else []


def open_source(experiment: Experiment, case: Case) -> Source:
    name, names = source_name(experiment, case), list(experiment["parameters"])
    if experiment["file"]:
        options = ReadOptions(**grid.picked(experiment, READING))
        return _open_file(Path(name), names, grid.placeholders(experiment), options)
    if reference := user_code.split(name):
        return sources.of_generator(user_code.load(*reference), reference[0], names)
    return sources.of_family(name)


def _open_file(path: Path, names: list[str], in_name: list[str], options: ReadOptions) -> Source:
    """Open a game file. A parameter in its name may stand in its cells too, and need not."""
    try:
        return sources.of_file(path, [name for name in names if name not in in_name], options)
    except InputError:
        if in_name:
            with suppress(InputError):
                return sources.of_file(path, names, options)
        raise


def maker(experiment: Experiment) -> Callable[[Case], Game]:
    """Return a function from a case to its game as it is stored."""
    cases: dict[str, Case] = {}
    opened = lru_cache(maxsize=32)(lambda name: open_source(experiment, cases[name]))

    def make(case: Case) -> Game:
        cases.setdefault(name := source_name(experiment, case), case)
        return as_stored(opened(name).game(case.parameters), experiment)

    return make


def maker_by_key(experiment: Experiment) -> Callable[[str], Game]:
    """Return a function from a case's key to its game. The cases are listed only if it is called."""
    make, cases = maker(experiment), cache(lambda: {case.key: case for case in grid.cases(experiment)})
    return lambda key: make(cases()[key])


def as_stored(game: Game, experiment: Experiment) -> Game:
    """Return the game as it is stored. With one concept, that is the form which the concept solves."""
    game = in_form(game, experiment)
    if len(experiment["concept"]) > 1:
        return game
    return solving.prepared(game, Request(*next(iter(experiment["concept"].items()))))[0]


def in_form(game: Game, experiment: Experiment) -> Game:
    """Apply the keys `form` and `zero_sum_on` to the game."""
    if experiment["form"] == "normal":
        game = normal_form(explicit(game))
    if experiment["zero_sum_on"]:
        game = explicit(game).zero_sum(int(experiment["zero_sum_on"] == "second"))
    return game
