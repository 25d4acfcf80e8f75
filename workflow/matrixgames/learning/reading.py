"""Read runs as a config, flags or keywords give them, and refuse those that do not suit a game."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from matrixgames.core import exact, limits, settings
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.core.settings import Option, flag, is_list, whole
from matrixgames.games.choices import Outline, Strategy
from matrixgames.games.matrices.symmetric import require_square
from matrixgames.learning import registry
from matrixgames.learning.run import KEEP, RANDOM, TIES, Run, Start

START_TOLERANCE = Fraction(1, 10**6)  # by which a start's probabilities may miss 1
UNTIL_ITERATIONS = 10**6  # the most that a run with `until` makes, unless it says otherwise
CONFIG_CHECKPOINTS = 30
SEEDS = 1000
_DEFAULT = Run()


def _exact(value: object) -> Fraction:
    return exact.parse(str(value).replace("_", ""))


def _read_positive(value: object) -> Fraction:
    if (read := _exact(value)) <= 0:
        raise InputError(f"must be a positive number, not {quoted(value)}")
    return read


def _read_name(value: object) -> str:
    if is_list(value) or isinstance(value, Mapping) or not str(value).strip():
        raise InputError(f"must be some text, not {quoted(value)}")
    return str(value)


def _read_seeds(value: object, most: int) -> Sequence[int]:
    """Read one seed, a list of them, or a range such as `{from: 1, to: 10}`."""
    seeds: Sequence[int]
    if isinstance(value, Mapping) and set(value) == {"from", "to"}:
        seeds = range(whole(0)(value["from"]), whole(0)(value["to"]) + 1)[: most + 1]
    else:
        seeds = [whole(0)(seed) for seed in (value if is_list(value) else [value])]
    if not 0 < len(seeds) <= most or len(set(seeds)) < len(seeds):
        raise InputError(f"needs from 1 to {most:,} different seeds")
    return seeds


def _read_start(value: object, first: int = 0, is_shared: bool = False) -> Start:
    """Read a start, in which rows and columns count from `first`. One mixture may be shared by both sides."""
    if isinstance(value, str) and value == RANDOM:
        return RANDOM
    if is_shared and is_list(value) and not any(map(is_list, value)):
        value = value, value
    if not is_list(value) or len(value) != 2 or is_list(value[0]) != is_list(value[1]):
        raise InputError(
            f"must be a pair (a row and a column, or two mixed strategies) or `random`, not {quoted(value)}"
        )
    row, column = value
    if is_list(row) and is_list(column):
        return _mixed(row), _mixed(column)
    return whole(first)(row) - first, whole(first)(column) - first


def _read_keywords(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise InputError(f"must be names with values, such as {{eta: 0.1}}, not {quoted(value)}")
    return dict(value)


def option_from_text(value: object) -> object:
    """Turn the text of a config or a flag into a rule's option. A rule computes in floats, so 1/3 is one."""
    if isinstance(value, Mapping):
        return {key: option_from_text(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(option_from_text, value))
    if not isinstance(value, str):
        return value
    if value.lower() in ("true", "yes", "on", "false", "no", "off"):
        return flag(value)
    if not exact.NUMBER.fullmatch(value.replace("_", "")):
        return value
    read = _exact(value)
    return int(read) if read.denominator == 1 and "." not in value else exact.to_float(read)


def _mixed(entries: Sequence[object]) -> Strategy:
    limits.require("probabilities", len(entries), limits.STRATEGIES)
    probabilities = [exact.computed(entry) for entry in entries]
    total = sum(probabilities, exact.ZERO)
    if abs(total - 1) > START_TOLERANCE:
        raise InputError(f"the probabilities add up to {exact.as_typed(total)}, not 1")
    if min(probabilities) < 0:
        raise InputError(f"the probability {exact.as_typed(min(probabilities))} is negative")
    return exact.normalised(probabilities)


# The keys of a run. Each is a keyword of `mg.play`, a key under `play` in a config, and a flag.
OPTIONS = {
    "name": Option(_read_name, None, "what reports of progress call the run", "TEXT"),
    "method": Option(str, _DEFAULT.method, f"{', '.join(registry.DYNAMICS)}, or rule.py:name", "M"),
    "iterations": Option(whole(1, limits.PLAYS), None, "default: 1000, or with --until up to 1000000"),
    "until": Option(settings.number, None, "stop when the sum of the two regrets is at most this", "E"),
    "checkpoints": Option(whole(1), _DEFAULT.checkpoints, "the most iterations that are kept"),
    "keep": Option(settings.one_of(KEEP), _DEFAULT.keep, "last keeps the last iterate too", "WHAT"),
    "start": Option(_read_start, None, "a row and a column, from 1; 1/2,1/2 0.3,0.7; or random", "S"),
    "ties": Option(settings.one_of(TIES, "tie rule"), _DEFAULT.ties, f"one of {', '.join(TIES)}", "RULE"),
    "alternating": Option(flag, False, "the column player moves second"),
    "step": Option(_read_positive, None, "the step size; the default suits the payoffs", "S"),
    "populations": Option(whole(1, 2), _DEFAULT.populations, "replicator: 1 for a symmetric game"),
    "seed": Option(whole(0), _DEFAULT.seed, "for a random start or ties, and for your own rule"),
    "prediction": Option(
        partial(settings.number, most=100),
        None,
        "predictive-cfr: the last regrets' weight (default: 0.33)",
        "W",
    ),
    "power": Option(
        partial(settings.number, most=20), None, "iteration t weighs t^P (default: 8, or 0 in your rule)", "P"
    ),
    "options": Option(_read_keywords, None, "a keyword of your own rule", "NAME=VALUE", is_repeated=True),
}


def read_run(keys: Mapping[str, object], first: int = 0) -> Run:
    """Read one run. A value may be text, and None is the default. Rows and columns count from `first`."""
    readers = {key: option.read for key, option in OPTIONS.items()}
    readers["start"] = partial(_read_start, first=first, is_shared=str(keys.get("populations")) == "1")
    given = {}
    for key, value in keys.items():
        if key not in readers:
            raise InputError(unknown("key", key, OPTIONS))
        if value is not None:
            with at(key):
                given[key] = readers[key](value)
    spelling = str(given.pop("method", _DEFAULT.method))
    run = Run(name=spelling, method=registry.SPELLINGS.get(spelling, spelling))
    if "until" in given:
        run = replace(run, iterations=UNTIL_ITERATIONS)
    if registry.is_users(run.method):
        run = replace(run, power=exact.ZERO)
    run = replace(run, **given)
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
            seeded = _read_entry(entry)
            if any(run.name == seeded[0].name for run in runs):
                raise InputError(f"another run is called {quoted(seeded[0].name)}; give each a `name`")
        runs += seeded
    return tuple(runs)


def _read_entry(entry: object) -> list[Run]:
    if isinstance(entry, str):
        entry = {"method": entry}
    if not isinstance(entry, Mapping):
        raise InputError(f"expected keys such as `method`, or a method's name, but found {quoted(entry)}")
    with at("seed"):
        seeds = _read_seeds(entry.get("seed", Run.seed), SEEDS)
    options = option_from_text(entry.get("options"))
    run = read_run({"checkpoints": CONFIG_CHECKPOINTS, **entry, "seed": None, "options": options}, first=1)
    return [replace(run, seed=seed) for seed in seeds]


def _check_settings(run: Run) -> None:
    taken = registry.dynamic(run.method).settings
    dynamics = registry.DYNAMICS | {registry.USERS_RULE.title: registry.USERS_RULE}
    for key in OPTIONS:
        takers = ", ".join(name for name, dynamic in dynamics.items() if key in dynamic.settings)
        if takers and key not in taken and getattr(run, key) != getattr(_DEFAULT, key):
            raise InputError(f"{run.method} takes no `{key}`, which belongs to {takers}")
    if run.populations == 1 and run.start != RANDOM and run.start[0] != run.start[1]:
        raise InputError("one population has one `start`: a list of probabilities, or `random`")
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
    if run.populations == 1:
        require_square(outline.shape)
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
