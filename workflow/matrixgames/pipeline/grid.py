"""An experiment's parameters, expanded into cases."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from matrixgames import exact, limits
from matrixgames.errors import InputError, at, quoted, unknown
from matrixgames.families import family
from matrixgames.families.family import Parameter, Value
from matrixgames.pipeline.settings import Experiment


@dataclass(frozen=True)
class Case:
    key: str  # such as "cards=3, bet=1/2": the parameters that the config names
    parameters: dict[str, Value]  # those and the defaults


def declared(experiment: Experiment) -> dict[str, Parameter]:
    if experiment.game is None:
        return {name: Parameter(exact.parse, "") for name in experiment.parameters}
    with at("game"):
        return family.load(experiment.game).parameters


def axes(experiment: Experiment) -> dict[str, list[Value]]:
    known, given = declared(experiment), experiment.parameters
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
            found[name] = list(dict.fromkeys(map(known[name].read, _texts(values))))
    return found


def cases(experiment: Experiment) -> Iterator[Case]:
    """Every combination; the last parameter varies fastest."""
    swept = axes(experiment)
    defaults = {name: p.read(p.default) for name, p in declared(experiment).items() if name not in swept}
    for values in product(*swept.values()):
        key = ", ".join(f"{name}={family.text_of(value)}" for name, value in zip(swept, values))
        yield Case(key or "single", dict(zip(swept, values)) | defaults)


def _parts(values: Any) -> list:
    if values == []:
        raise InputError("the list is empty")
    return values if isinstance(values, list) else [values]


def _texts(values: Any) -> Iterator[str]:
    for part in _parts(values):
        if isinstance(part, dict):
            start, step, count = _range(part)
            yield from (exact.to_text(start + k * step) for k in range(count))
        elif part is None or isinstance(part, list):
            found = "nothing" if part is None else quoted(part)
            raise InputError(f"expected a value, a list of values or a range, but found {found}")
        else:
            yield str(part)


def _range(bounds: dict) -> tuple[Any, Any, int]:
    """The start, the step and the number of values."""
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
