"""An experiment's keys, and its cases: each of its listed `cases` with each combination of `parameters`."""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import Any, TypeAlias, TypedDict

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.families import family, user_code
from matrixgames.families import registry as families
from matrixgames.families.family import Parameter, Value

Text: TypeAlias = "str | list[Text] | dict[str, Text] | None"  # what a config holds, before it is understood
Settings: TypeAlias = dict[str, str]  # the values of one case as text, by parameter
PLACEHOLDER = re.compile(r"\{(\w+)(?::(0?\d{1,2}d))?\}")


class Experiment(TypedDict):
    """An experiment as `config` leaves it, and as it is stored. config/README.md describes the keys.

    It also has the options for reading a file. Its paths start from the working folder.
    """

    game: str | None
    file: str | None
    inputs: list[str] | None
    cases: list[Settings]
    cases_file: str | None  # the table that `cases` were read from
    parameters: dict[str, Text]
    swept_options: list[str]  # the parameters that are options of a concept, and not the game's
    row_pays: bool
    form: str
    zero_sum_on: str | None
    concept: dict[str, Mapping[str, Any]]  # each concept's options
    exact: bool
    time_limit: float | None
    measures: str | None
    play: Text
    formulas: list[str]
    headings: dict[str, str]
    tables: dict[str, Any]
    published: str | None
    figures: list[str]
    explain: bool
    optional: bool


@dataclass(frozen=True)
class Case:
    """One game of an experiment, and one row of its summary."""

    key: str  # such as "cards=3, bet=1/2": the parameters that the config names
    parameters: dict[str, Value]  # those and a family's defaults


def picked(experiment: Mapping[str, object], keys: Iterable[str]) -> dict[str, Any]:
    """Return these keys of the experiment, with their values."""
    return {key: experiment[key] for key in keys}


def names(experiment: Experiment) -> list[str]:
    """List the parameters that the config names: those of `cases`, and then those of `parameters`."""
    return [*next(iter(experiment["cases"]), ()), *experiment["parameters"]]


def family_name(experiment: Experiment) -> str | None:
    """Return the built-in family's name, or None if the games come from a file or a user's generator."""
    game = experiment["game"]
    return game if game and not user_code.split(game) else None


def placeholders(experiment: Experiment) -> list[str]:
    """List the parameters in the file's name. Braces that name none, or are in a real name, are just text."""
    if not experiment["file"] or os.path.isfile(experiment["file"]):
        return []
    return [name for name, _ in PLACEHOLDER.findall(experiment["file"]) if name in names(experiment)]


def declared(experiment: Experiment) -> dict[str, Parameter]:
    """Return the parameters that a case has, each with its reader and its default."""
    options = dict.fromkeys(experiment["swept_options"], Parameter(family.untyped, ""))
    if name := family_name(experiment):
        with at("game"):
            if name not in families.NAMES and os.path.splitext(name)[1] not in ("", ".py"):
                raise InputError(
                    f"{quoted(name)} is no family; for a file, write `file:` in place of `game:`"
                )
            return families.family(name).parameters | options
    read = exact.parse if experiment["file"] else family.untyped
    in_name = placeholders(experiment)
    return {key: Parameter(_as_typed if key in in_name else read, "") for key in names(experiment)} | options


def _as_typed(text: str) -> Value:
    """Read a parameter of a file's name, where 07 is not 7 and 0.5 is not 1/2."""
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) else text


def axes(experiment: Experiment) -> dict[str, list[Value]]:
    """Return the distinct values of each entry of `parameters`."""
    known, given = declared(experiment), experiment["parameters"]
    size = max(len(experiment["cases"]), 1)
    for name, values in given.items():
        with at(f"parameters.{name}"):
            if name not in known:
                raise InputError(unknown("parameter", name, known))
            size *= sum(_range(part)[2] if isinstance(part, dict) else 1 for part in _parts(values))
    with at("parameters"):
        limits.require("cases in the grid", size, limits.CASES)
    distinct = {}
    for name, values in given.items():
        with at(f"parameters.{name}"):
            read = map(known[name].read, _texts(values))
            distinct[name] = list({family.text_of(value): value for value in read}.values())
    return distinct


def cases(experiment: Experiment) -> Iterator[Case]:
    """Yield each listed case with each combination of the parameters. The last parameter varies fastest."""
    return iter(
        _cases(json.dumps(picked(experiment, ("game", "file", "cases", "parameters", "swept_options"))))
    )


@lru_cache(maxsize=1)  # a step lists them once for each of its tables
def _cases(keys: str) -> list[Case]:
    experiment, listing = json.loads(keys), []
    grid, named, known = axes(experiment), names(experiment), declared(experiment)
    defaults = {
        name: parameter.read(parameter.default) for name, parameter in known.items() if name not in named
    }
    for listed, values in product(_listed(experiment["cases"], known), product(*grid.values())):
        parameters = dict(zip(named, (*listed, *values)))
        key = ", ".join(f"{name}={family.text_of(value)}" for name, value in parameters.items())
        listing.append(Case(key or "single", parameters | defaults))
    return listing


def settings(experiment: Experiment, case: Case) -> Settings:
    """Write a case as an entry of `cases`."""
    return {name: family.text_of(case.parameters[name]) for name in names(experiment)}


def _listed(listed: list[Settings], known: Mapping[str, Parameter]) -> list[tuple[Value, ...]]:
    """Read the entries of `cases`. Two that have the same values are one case."""

    @cache
    def read(name: str, text: str) -> Value:
        with at(f"cases.{name}"):
            if name not in known:
                raise InputError(unknown("parameter", name, known))
            return known[name].read(text)

    rows = (tuple(map(read, entry, entry.values())) for entry in listed or [{}])
    return list({tuple(map(family.text_of, row)): row for row in rows}.values())


def _parts(values: Text) -> list[Text]:
    if values == []:
        raise InputError("the list is empty")
    return values if isinstance(values, list) else [values]


def _texts(values: Text) -> Iterator[str]:
    for part in _parts(values):
        if isinstance(part, dict):
            start, step, count = _range(part)
            yield from (_text(start + k * step) for k in range(count))
        elif part is None or isinstance(part, list):
            given = "nothing" if part is None else quoted(part)
            raise InputError(f"expected a value, a list of values or a range, but found {given}")
        else:
            yield str(part)


def _text(number: Fraction) -> str:
    if number.denominator == 1:
        return exact.to_text(number)
    decimal = exact.to_decimal(number, 15)
    return decimal if "e" not in decimal and Fraction(decimal) == number else exact.to_text(number)


def _range(bounds: dict[str, Text]) -> tuple[Fraction, Fraction, int]:
    """Return a range's start, its step and its number of values."""
    numbers = {"step": exact.ONE}
    for key, value in bounds.items():
        if key not in ("from", "to", "step"):
            raise InputError(unknown("key", key, ("from", "to", "step")))
        with at(key):
            numbers[key] = exact.parse(str(value).replace("_", ""))
    if missing := [key for key in ("from", "to") if key not in numbers]:
        raise InputError(f"a range needs {missing[0]!r}")
    if not numbers["step"] or (steps := (numbers["to"] - numbers["from"]) / numbers["step"]) < 0:
        raise InputError("steps of this size never lead from the start of the range to its end")
    return numbers["from"], numbers["step"], math.floor(steps) + 1
