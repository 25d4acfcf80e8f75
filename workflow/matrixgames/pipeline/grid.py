"""An experiment's parameters, expanded into cases."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias, TypedDict

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.families import family, user_code
from matrixgames.families import registry as families
from matrixgames.families.family import Parameter, Value

Text: TypeAlias = "str | list[Text] | dict[str, Text] | None"  # what a config holds, before it is understood
PLACEHOLDER = re.compile(r"\{(\w+)(?::(0?\d{1,2}d))?\}")


class Experiment(TypedDict):
    """An experiment as `loading` leaves it, and as it is stored. config/README.md describes the keys.

    It also has the fields of ReadOptions. A step gets only the keys that its rule names.
    """

    game: str | None
    file: str | None
    parameters: dict[str, Text]
    row_pays: bool
    form: str
    zero_sum_on: str | None
    concept: dict[str, Mapping[str, Any]]  # each concept's options
    time_limit: float | None
    play: Text
    formulas: list[str]
    published: str | None
    explain: bool
    optional: bool


@dataclass(frozen=True)
class Case:
    key: str  # such as "cards=3, bet=1/2": the parameters that the config names
    parameters: dict[str, Value]  # those and a family's defaults


def picked(experiment: Mapping[str, object], keys: Iterable[str]) -> dict[str, Any]:
    """Return these keys of the experiment, with their values."""
    return {key: experiment[key] for key in keys}


def family_name(experiment: Experiment) -> str | None:
    """Return the built-in family's name, or None if the games come from a file or a user's generator."""
    game = experiment["game"]
    return game if game and not user_code.split(game) else None


def placeholders(experiment: Experiment) -> list[str]:
    """List the parameters in the file's name. Braces that name none, or are in a real name, are just text."""
    if not experiment["file"] or os.path.isfile(experiment["file"]):
        return []
    return [name for name, _ in PLACEHOLDER.findall(experiment["file"]) if name in experiment["parameters"]]


def declared(experiment: Experiment) -> dict[str, Parameter]:
    if name := family_name(experiment):
        with at("game"):
            if name not in families.NAMES and os.path.splitext(name)[1] not in ("", ".py"):
                raise InputError(
                    f"{quoted(name)} is no family; for a file, write `file:` in place of `game:`"
                )
            return families.family(name).parameters
    read = exact.parse if experiment["file"] else family.untyped
    in_name = placeholders(experiment)
    return {key: Parameter(_as_typed if key in in_name else read, "") for key in experiment["parameters"]}


def _as_typed(text: str) -> Value:
    """Read a parameter of a file's name, where 07 is not 7 and 0.5 is not 1/2."""
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) else text


def axes(experiment: Experiment) -> dict[str, list[Value]]:
    known, given = declared(experiment), experiment["parameters"]
    size = 1
    for name, values in given.items():
        with at(f"parameters.{name}"):
            if name not in known:
                raise InputError(unknown("parameter", name, known))
            size *= sum(_range(part)[2] if isinstance(part, dict) else 1 for part in _parts(values))
    with at("parameters"):
        limits.require("cases in the grid", size, limits.CASES)
    found = {}
    for name, values in given.items():
        with at(f"parameters.{name}"):
            read = map(known[name].read, _texts(values))
            found[name] = list({family.text_of(value): value for value in read}.values())
    return found


def cases(experiment: Experiment) -> Iterator[Case]:
    """Yield every combination of the parameters' values. The last parameter varies fastest."""
    swept = axes(experiment)
    defaults = {name: p.read(p.default) for name, p in declared(experiment).items() if name not in swept}
    for values in product(*swept.values()):
        key = ", ".join(f"{name}={family.text_of(value)}" for name, value in zip(swept, values))
        yield Case(key or "single", dict(zip(swept, values)) | defaults)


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
            found = "nothing" if part is None else quoted(part)
            raise InputError(f"expected a value, a list of values or a range, but found {found}")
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
