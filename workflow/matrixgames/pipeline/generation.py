"""Turn an experiment's keys into its games and its requests, and list the user's files that it reads.

The config's checks, the steps and `verify` all use this module, so they make the same game for a case.
"""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from matrixgames.concepts import registry, solving
from matrixgames.concepts.concept import Request
from matrixgames.concepts.solution import Solution
from matrixgames.core.errors import InputError
from matrixgames.families import sources, user_code
from matrixgames.families.family import Value, text_of
from matrixgames.families.sources import Source
from matrixgames.formats.options import READING_OPTIONS, ReadOptions
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.matrices import symmetric
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.learning.reading import read_runs
from matrixgames.pipeline import grid
from matrixgames.pipeline.grid import Case, Experiment

# All the keys on which the games depend.
KEYS = (
    *("game", "file", *READING_OPTIONS, "inputs"),
    *("cases", "parameters", "swept_options", "form", "zero_sum_on", "concept"),
)


def requests(experiment: Experiment, case: Case | None = None) -> list[Request]:
    """List what is asked of each game. With a case, the swept options have that case's values."""
    swept = {name: text_of(case.parameters[name]) for name in experiment["swept_options"]} if case else {}
    asked = []
    for name, options in experiment["concept"].items():
        chosen = {key: text for key, text in swept.items() if key in registry.concept(name).options}
        request = Request(name, {**options, **chosen}, experiment["time_limit"], experiment["exact"])
        asked.append(solving.completed(request, None) if chosen else request)
    return asked


def game_parameters(experiment: Experiment, case: Case) -> dict[str, Value]:
    """Return the case's parameters without those that are options of a concept."""
    return {name: value for name, value in case.parameters.items() if name not in experiment["swept_options"]}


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


def game_files(experiment: Experiment) -> list[Path]:
    """List the files that the games are read from, or the file of their generator."""
    if not experiment["file"]:
        return code_files(experiment["game"])
    return list(map(Path, dict.fromkeys(source_name(experiment, case) for case in grid.cases(experiment))))


def rule_files(experiment: Experiment) -> list[Path]:
    """List the files of the user's own learning rules."""
    runs = () if experiment["play"] is None else read_runs(experiment["play"])
    return code_files(*(run.method for run in runs))


def printed_files(experiment: Experiment) -> list[Path]:
    """List the printed tables that the results are compared with."""
    named = (keys["published"] for keys in (experiment, *experiment["tables"].values()))
    return list(dict.fromkeys(Path(name) for name in named if name))


def code_files(*names: str | None) -> list[Path]:
    """List the files of those names that are of the form `model.py:function`."""
    references = (user_code.split(name or "") for name in names)
    return list(dict.fromkeys(reference[0] for reference in references if reference))


def read_options(experiment: Experiment) -> ReadOptions:
    """Return the experiment's options for reading its file."""
    return ReadOptions(**grid.picked(experiment, READING_OPTIONS))


def open_source(experiment: Experiment, case: Case) -> Source:
    """Read the case's file, or load its generator afresh, or look up its family."""
    name = source_name(experiment, case)
    names = [name for name in grid.names(experiment) if name not in experiment["swept_options"]]
    if experiment["file"]:
        with symmetric.expected(_is_of_one_population(experiment)):
            return _open_file(Path(name), names, grid.placeholders(experiment), read_options(experiment))
    if reference := user_code.split(name):
        return sources.of_generator(user_code.load(*reference), reference[0], names)
    return sources.of_family(name)


def _is_of_one_population(experiment: Experiment) -> bool:
    return all(name in symmetric.CONCEPTS for name in experiment["concept"])


def _open_file(path: Path, names: list[str], in_name: list[str], options: ReadOptions) -> Source:
    """Open a game file. A parameter in its name may stand in its cells too, and need not."""
    try:
        return sources.of_file(path, [name for name in names if name not in in_name], options)
    except InputError:
        if in_name:
            with suppress(InputError):
                return sources.of_file(path, names, options)
        raise


def opener(experiment: Experiment) -> Callable[[Case], Source]:
    """Return a function from a case to its source.

    A file is read once. A user's model is loaded for each case, so that none sees what another changed.
    """
    examples: dict[str, Case] = {}
    remembered = lru_cache(maxsize=32)(lambda name: open_source(experiment, examples[name]))

    def source_of(case: Case) -> Source:
        examples.setdefault(name := source_name(experiment, case), case)
        return remembered(name)

    is_generator = bool(code_files(experiment["game"]))
    return (lambda case: open_source(experiment, case)) if is_generator else source_of


def game_of(experiment: Experiment, case: Case, source: Source) -> Game:
    """Make the case's game as it is stored."""
    with symmetric.expected(_is_of_one_population(experiment)):
        game = source.game(game_parameters(experiment, case))
    if experiment["form"] == "normal":
        game = normal_form(explicit(game))
    if experiment["zero_sum_on"]:
        game = explicit(game).zero_sum(int(experiment["zero_sum_on"] == "second"))
    if game.kind in ("matrix", "tree") or len(experiment["concept"]) > 1:
        return game
    # A game that is given by rules is written out, if its one concept needs that.
    return solving.prepared(game, requests(experiment, case)[0])[0]


def measurer(experiment: Experiment, case: Case) -> Callable[[Solution], object]:
    """Load the function `measures` afresh, and give it those of the case's parameters that it takes."""
    reference = user_code.split(experiment["measures"] or "")
    assert reference, "the config has been checked"
    function = user_code.load(*reference)
    signature = inspect.signature(function)
    takes_all = any(declared.kind is declared.VAR_KEYWORD for declared in signature.parameters.values())
    arguments = {
        name: sources.argument(signature.parameters.get(name), value)
        for name, value in case.parameters.items()
        if takes_all or name in signature.parameters
    }
    try:
        signature.bind(None, **arguments)
    except TypeError as error:
        cause = f"{reference[1]}{signature} must take a solution, and then parameters by name: {error}"
        raise InputError(cause, place=[reference[0]]) from None
    return partial(function, **arguments)


def maker(experiment: Experiment) -> Callable[[str], Game]:
    """Return a function from a case's key to its game. The cases are listed only if it is called."""
    source_of, cases = opener(experiment), cache(lambda: {case.key: case for case in grid.cases(experiment)})
    return lambda key: game_of(experiment, cases()[key], source_of(cases()[key]))
