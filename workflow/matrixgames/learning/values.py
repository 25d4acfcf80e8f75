"""Readers for the settings that only a run has. Each takes a value or its text."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeGuard

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.settings import flag, whole
from matrixgames.games.choices import Strategy
from matrixgames.learning.run import RANDOM, Start

START_TOLERANCE = Fraction(1, 10**6)  # by which a start's probabilities may miss 1


def _exact(value: object) -> Fraction:
    return exact.parse(str(value).replace("_", ""))


def number(value: object, most: int | None = None) -> Fraction:
    if (read := _exact(value)) < 0:
        raise InputError(f"must be a number from 0 up, not {quoted(value)}")
    if most is not None and read > most:
        raise InputError(f"{quoted(value)} is past the limit of {most:,}")
    return read


def positive(value: object) -> Fraction:
    if (read := _exact(value)) <= 0:
        raise InputError(f"must be a positive number, not {quoted(value)}")
    return read


def name(value: object) -> str:
    if _is_list(value) or isinstance(value, Mapping) or not str(value).strip():
        raise InputError(f"must be some text, not {quoted(value)}")
    return str(value)


def seeds(value: object, most: int) -> Sequence[int]:
    """Read one seed, a list of them, or a range such as `{from: 1, to: 10}`."""
    found: Sequence[int]
    if isinstance(value, Mapping) and set(value) == {"from", "to"}:
        found = range(whole(0)(value["from"]), whole(0)(value["to"]) + 1)[: most + 1]
    else:
        found = [whole(0)(one) for one in (value if _is_list(value) else [value])]
    if not 0 < len(found) <= most or len(set(found)) < len(found):
        raise InputError(f"needs from 1 to {most:,} different seeds")
    return found


def start(value: object, first: int = 0) -> Start:
    """Read a start, in which rows and columns count from `first`."""
    if isinstance(value, str) and value == RANDOM:
        return RANDOM
    if not _is_list(value) or len(value) != 2 or _is_list(value[0]) != _is_list(value[1]):
        raise InputError(
            f"must be a pair (a row and a column, or two mixed strategies) or `random`, not {quoted(value)}"
        )
    row, column = value
    if _is_list(row) and _is_list(column):
        return _mixed(row), _mixed(column)
    return whole(first)(row) - first, whole(first)(column) - first


def keywords(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise InputError(f"must be names with values, such as {{eta: 0.1}}, not {quoted(value)}")
    return dict(value)


def from_text(value: object) -> object:
    """Turn the text of a config or a flag into a rule's option. A rule computes in floats, so 1/3 is one."""
    if isinstance(value, Mapping):
        return {key: from_text(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(from_text, value))
    if not isinstance(value, str):
        return value
    if value.lower() in ("true", "yes", "on", "false", "no", "off"):
        return flag(value)
    if not exact.NUMBER.fullmatch(value.replace("_", "")):
        return value
    read = _exact(value)
    return int(read) if read.denominator == 1 and "." not in value else exact.to_float(read)


def _is_list(value: object) -> TypeGuard[Sequence[object]]:
    """Return whether this is a list, or anything that is indexed like one, such as an array."""
    return (
        hasattr(value, "__getitem__")
        and getattr(value, "ndim", 1) > 0
        and not isinstance(value, str | Mapping)
    )


def _mixed(entries: Sequence[object]) -> Strategy:
    limits.require("probabilities", len(entries), limits.STRATEGIES)
    probabilities = [exact.computed(entry) for entry in entries]
    total = sum(probabilities, exact.ZERO)
    if abs(total - 1) > START_TOLERANCE:
        raise InputError(f"the probabilities add up to {exact.as_typed(total)}, not 1")
    if min(probabilities) < 0:
        raise InputError(f"the probability {exact.as_typed(min(probabilities))} is negative")
    return exact.normalised(probabilities)
