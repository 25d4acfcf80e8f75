"""The settings of one run of a dynamic, as a config, flags or keywords give them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from matrixgames.core import limits, settings
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.games.choices import Outline
from matrixgames.learning import dynamic, values
from matrixgames.learning.trace import CHECKPOINTS
from matrixgames.learning.values import Start

TIES = ("lowest", "highest", "random")
KEEP = ("average", "last")
UNTIL_ITERATIONS = 10**6  # the most that a run with `until` makes, unless it says otherwise
CONFIG_CHECKPOINTS = 30
SEEDS = 1000


@dataclass(frozen=True)
class Run:
    """docs/learning.md says what each setting means."""

    name: str = "fictitious"
    method: str = "fictitious"
    iterations: int = 1000
    checkpoints: int = CHECKPOINTS
    start: Start = (0, 0)  # a row and a column, from 0, or two mixed strategies
    ties: str = "lowest"
    alternating: bool = False
    until: Fraction | None = None
    step: Fraction | None = None
    seed: int = 0
    keep: str = "average"
    prediction: Fraction = Fraction(33, 100)
    power: Fraction = Fraction(8)
    rule: Callable[..., Any] | None = None  # the function that a user's method names, once it is loaded

    @property
    def has_mixed_start(self) -> bool:
        return not isinstance(self.start[0], int)


_READERS: dict[str, Callable[[Any], Any]] = {
    "name": values.name,
    "method": str,
    "iterations": settings.whole(1, limits.PLAYS),
    "checkpoints": settings.whole(1),
    "start": values.start,
    "ties": settings.one_of(TIES, "tie rule"),
    "alternating": settings.flag,
    "until": values.number,
    "step": values.positive,
    "seed": settings.whole(0),
    "keep": settings.one_of(KEEP),
    "prediction": partial(values.number, most=100),
    "power": partial(values.number, most=20),
}
KEYS = tuple(_READERS)
_OPTIONS = ("start", "ties", "alternating", "step", "prediction", "power")  # that only some dynamics take


def read_run(keys: Mapping[str, Any], first: int = 0) -> Run:
    """Values may be text, and None means the default. `first` is the number of the first row and column."""
    readers = _READERS | {"start": partial(values.start, first=first)}
    given: dict[str, Any] = {}
    for key, value in keys.items():
        if key not in readers:
            raise InputError(unknown("key", key, KEYS))
        if value is not None:
            with at(key):
                given[key] = readers[key](value)
    spelling = given.pop("method", Run.method)
    defaults: dict[str, Any] = {"name": spelling, "method": dynamic.SPELLINGS.get(spelling, spelling)}
    if "until" in given:
        defaults["iterations"] = UNTIL_ITERATIONS
    run = Run(**defaults | given)
    _check_options(run)
    return run


def read_runs(entries: Any) -> tuple[Run, ...]:
    """A config's `play`: one mapping, or a list of them. An entry with a list of seeds is a run for each."""
    is_list = isinstance(entries, list | tuple)
    if is_list and not entries:
        raise InputError("the list of runs is empty")
    runs: list[Run] = []
    for number, entry in enumerate(entries if is_list else [entries], 1):
        try:
            own = _read_entry(entry)
            if any(run.name == own[0].name for run in runs):
                raise InputError(f"another run is called {quoted(own[0].name)}; give each a `name`")
        except InputError as error:
            raise InputError(f"run {number}: {error}" if is_list else str(error)) from None
        runs += own
    return tuple(runs)


def _read_entry(entry: Any) -> list[Run]:
    if isinstance(entry, str):
        entry = {"method": entry}
    if not isinstance(entry, Mapping):
        raise InputError(f"expected keys such as `method`, or a method's name, but found {quoted(entry)}")
    with at("seed"):
        seeds = values.seeds(entry.get("seed", Run.seed), SEEDS)
    run = read_run({"checkpoints": CONFIG_CHECKPOINTS, **entry, "seed": None}, first=1)
    return [replace(run, seed=seed) for seed in seeds]


def _check_options(run: Run) -> None:
    taken = dynamic.load(run.method).options
    for option in _OPTIONS:
        if option not in taken and getattr(run, option) != getattr(Run, option):
            takers = [method for method in dynamic.METHODS if option in dynamic.load(method).options]
            raise InputError(f"{run.method} takes no `{option}`, which belongs to {', '.join(takers)}")
    if run.method != "fictitious" and not run.has_mixed_start and run.start != Run.start:
        raise InputError(
            f"a pure `start` belongs to fictitious play; {run.method} takes two lists of probabilities"
        )


def check_fits(run: Run, outline: Outline) -> None:
    """Refuse a run that does not suit a game of which only this much is known."""
    on_tree = outline.kind == "tree" and not dynamic.load(run.method).normal_form
    if on_tree and run.start != Run.start:
        raise InputError(
            "in a tree, play starts with each player's first actions; use the normal form for another"
        )
    if outline.shape is None or on_tree:
        return
    if outline.kind == "tree" and math.prod(outline.shape) > limits.CELLS:
        raise InputError(f"{run.method} plays the normal form, which is too large here; cfr plays the tree")
    check_size(run, sum(outline.shape))
    for start, size in zip(run.start, outline.shape):
        if isinstance(start, int) and start >= size:
            raise InputError("the start lies outside the {} x {} game".format(*outline.shape))
        if isinstance(start, tuple) and len(start) != size:
            raise InputError(
                "the start needs {} and {} probabilities, one for each strategy".format(*outline.shape)
            )


def check_size(run: Run, actions: int) -> None:
    kept = min(run.checkpoints, run.iterations) * (2 if run.keep == "last" else 1)
    limits.require("weights at the checkpoints", kept * actions, limits.CELLS)
