"""Readers for the settings that only a run has. Each takes a value or its text."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.settings import whole
from matrixgames.games.choices import Strategy

Start = tuple[int, int] | tuple[Strategy, Strategy]
START_TOLERANCE = Fraction(1, 10**6)  # by which a start's probabilities may miss 1


def _exact(value: Any) -> Fraction:
    return exact.parse(str(value).replace("_", ""))


def number(value: Any, most: int | None = None) -> Fraction:
    if (read := _exact(value)) < 0:
        raise InputError(f"must be a number from 0 up, not {quoted(value)}")
    if most is not None and read > most:
        raise InputError(f"{quoted(value)} is past the limit of {most:,}")
    return read


def positive(value: Any) -> Fraction:
    if (read := _exact(value)) <= 0:
        raise InputError(f"must be a positive number, not {quoted(value)}")
    return read


def name(value: Any) -> str:
    if _is_list(value) or isinstance(value, Mapping) or not str(value).strip():
        raise InputError(f"must be some text, not {quoted(value)}")
    return str(value)


def seeds(value: Any, most: int) -> Sequence[int]:
    """One, a list, or `{from: 1, to: 10}`."""
    found: Sequence[int]
    if isinstance(value, Mapping) and set(value) == {"from", "to"}:
        found = range(whole(0)(value["from"]), whole(0)(value["to"]) + 1)[: most + 1]
    else:
        found = [whole(0)(one) for one in (value if _is_list(value) else [value])]
    if not 0 < len(found) <= most or len(set(found)) < len(found):
        raise InputError(f"needs from 1 to {most:,} different seeds")
    return found


def start(value: Any, first: int = 0) -> Start:
    """`first` is the number of the first row and column."""
    if not _is_list(value) or len(value) != 2 or _is_list(value[0]) != _is_list(value[1]):
        raise InputError(
            f"must be a pair: a row and a column, or two lists of probabilities; not {quoted(value)}"
        )
    row, column = value
    if _is_list(row):
        return _mixed(row), _mixed(column)
    return whole(first)(row) - first, whole(first)(column) - first


def _is_list(value: Any) -> bool:
    return (
        hasattr(value, "__getitem__")
        and getattr(value, "ndim", 1) > 0
        and not isinstance(value, str | Mapping)
    )


def _mixed(entries: Any) -> Strategy:
    limits.require("probabilities", len(entries), limits.STRATEGIES)
    probabilities = [exact.computed(entry) for entry in entries]
    total = sum(probabilities, exact.ZERO)
    if abs(total - 1) > START_TOLERANCE:
        raise InputError(f"the probabilities add up to {exact.as_typed(total)}, not 1")
    if min(probabilities) < 0:
        raise InputError(f"the probability {exact.as_typed(min(probabilities))} is negative")
    return exact.normalised(probabilities)
