"""Read runs as a config, flags or keywords give them, and refuse those that do not suit a game."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from matrixgames.core import exact, limits, settings
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.games.choices import Outline
from matrixgames.learning import registry, user_rule, values
from matrixgames.learning.run import KEEP, RANDOM, TIES, Run

UNTIL_ITERATIONS = 10**6  # the most that a run with `until` makes, unless it says otherwise
CONFIG_CHECKPOINTS = 30
SEEDS = 1000
_READERS: dict[str, Callable[[object], object]] = {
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
    "options": values.keywords,
}
KEYS = tuple(_READERS)
_OWN_SETTINGS = ("start", "ties", "alternating", "step", "prediction", "power", "options")  # of some dynamics
_DEFAULT = Run()


def read_run(keys: Mapping[str, object], first: int = 0) -> Run:
    """Read one run. A value may be text, and None is the default. Rows and columns count from `first`."""
    readers = _READERS | {"start": partial(values.start, first=first)}
    given = {}
    for key, value in keys.items():
        if key not in readers:
            raise InputError(unknown("key", key, KEYS))
        if value is not None:
            with at(key):
                given[key] = readers[key](value)
    spelling = str(given.pop("method", _DEFAULT.method))
    run = Run(name=spelling, method=registry.SPELLINGS.get(spelling, spelling))
    if "until" in given:
        run = replace(run, iterations=UNTIL_ITERATIONS)
    if registry.is_users(run.method):
        run = replace(run, power=exact.ZERO)
    run = replace(run, **given)  # type: ignore[arg-type]  # each reader gives its own field's type
    _check_settings(run)
    return run


def read_runs(entries: object) -> tuple[Run, ...]:
    """Read a config's `play`, which is one entry or a list. An entry with several seeds is a run for each."""
    if not isinstance(entries, list | tuple):
        return tuple(_read_entry(entries))
    if not entries:
        raise InputError("the list of runs is empty")
    runs: list[Run] = []
    for number, entry in enumerate(entries, 1):
        with at(f"run {number}"):
            own = _read_entry(entry)
            if any(run.name == own[0].name for run in runs):
                raise InputError(f"another run is called {quoted(own[0].name)}; give each a `name`")
        runs += own
    return tuple(runs)


def _read_entry(entry: object) -> list[Run]:
    if isinstance(entry, str):
        entry = {"method": entry}
    if not isinstance(entry, Mapping):
        raise InputError(f"expected keys such as `method`, or a method's name, but found {quoted(entry)}")
    with at("seed"):
        seeds = values.seeds(entry.get("seed", Run.seed), SEEDS)
    options = values.from_text(entry.get("options"))
    run = read_run({"checkpoints": CONFIG_CHECKPOINTS, **entry, "seed": None, "options": options}, first=1)
    return [replace(run, seed=seed) for seed in seeds]


def _check_settings(run: Run) -> None:
    taken = registry.dynamic(run.method).settings
    for setting in _OWN_SETTINGS:
        if setting not in taken and getattr(run, setting) != getattr(_DEFAULT, setting):
            dynamics = registry.DYNAMICS | {"your own rule": user_rule.DYNAMIC}
            takers = ", ".join(name for name, own in dynamics.items() if setting in own.settings)
            raise InputError(f"{run.method} takes no `{setting}`, which belongs to {takers}")
    has_pure_start = not run.has_mixed_start and run.start != _DEFAULT.start
    if has_pure_start and run.method != "fictitious":
        raise InputError(
            f"a pure `start` belongs to fictitious play; {run.method} takes two lists of probabilities"
        )


def check_fits(run: Run, outline: Outline) -> None:
    """Refuse a run that does not suit a game of which only this much is known."""
    on_tree = outline.kind == "tree" and not registry.dynamic(run.method).normal_form
    if on_tree and run.start not in (_DEFAULT.start, RANDOM):
        cause = "in a tree, play starts with each player's first actions, or at `random`"
        raise InputError(cause, hint="use the normal form for another start")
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
    """Refuse a run whose checkpoints would hold too many weights, in a game with so many actions."""
    kept = min(run.checkpoints, run.iterations) * (2 if run.keep == "last" else 1)
    limits.require("weights at the checkpoints", kept * actions, limits.CELLS)
