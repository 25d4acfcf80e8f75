"""Readers for the settings of a run. Each takes a number or its text."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from matrixgames import exact, limits
from matrixgames.errors import InputError, quoted, unknown
from matrixgames.games.choices import Strategy

Start = tuple[int, int] | tuple[Strategy, Strategy]
START_TOLERANCE = Fraction(1, 10**6)  # by which a start's probabilities may miss 1
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def _exact(value: Any) -> Fraction:
    if isinstance(value, bool):
        raise InputError(f"{value} is not a number")
    return exact.parse(value.replace("_", "")) if isinstance(value, str) else exact.number(value)


def number(value: Any, least: int, most: int | None = None) -> Fraction:
    if (read := _exact(value)) < least:
        raise InputError(f"must be a number from {least} up, not {quoted(value)}")
    if most is not None and read > most:
        raise InputError(f"{quoted(value)} is past the limit of {most:,}")
    return read


def positive(value: Any) -> Fraction:
    if (read := _exact(value)) <= 0:
        raise InputError(f"must be a positive number, not {quoted(value)}")
    return read


def whole(value: Any, least: int, most: int = 2**63 - 1) -> int:
    if (read := _exact(value)).denominator != 1 or read < least:
        raise InputError(f"must be a whole number from {least} up, not {quoted(value)}")
    return int(number(value, least, most))


def flag(value: Any) -> bool:
    if str(value).lower() not in _FLAGS:
        raise InputError(f"must be true or false, not {quoted(value)}")
    return _FLAGS[str(value).lower()]


def choice(kind: str, valid: Sequence[str], value: Any) -> str:
    if str(value) not in valid:
        raise InputError(unknown(kind, value, valid))
    return str(value)


def name(value: Any) -> str:
    if _is_list(value) or isinstance(value, Mapping) or not str(value).strip():
        raise InputError(f"must be some text, not {quoted(value)}")
    return str(value)


def seeds(value: Any, most: int) -> Sequence[int]:
    """One, a list, or `{from: 1, to: 10}`."""
    found: Sequence[int]
    if isinstance(value, Mapping) and set(value) == {"from", "to"}:
        found = range(whole(value["from"], 0), whole(value["to"], 0) + 1)[: most + 1]
    else:
        found = [whole(one, 0) for one in (value if _is_list(value) else [value])]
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
    return whole(row, first) - first, whole(column, first) - first


def _is_list(value: Any) -> bool:
    return (
        hasattr(value, "__getitem__")
        and getattr(value, "ndim", 1) > 0
        and not isinstance(value, str | Mapping)
    )


def _mixed(entries: Any) -> Strategy:
    limits.require("probabilities", len(entries), limits.STRATEGIES)
    probabilities = [exact.computed(entry) for entry in entries]
    if abs(sum(probabilities) - 1) > START_TOLERANCE:
        raise InputError(
            f"the probabilities add up to {exact.as_typed(sum(probabilities, exact.ZERO))}, not 1"
        )
    if min(probabilities) < 0:
        raise InputError(f"the probability {exact.as_typed(min(probabilities))} is negative")
    return exact.normalised(probabilities)
