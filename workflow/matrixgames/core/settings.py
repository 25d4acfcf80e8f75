"""Options, and the readers of their values as a config, a flag or a keyword gives them.

Each reader also accepts what it returns.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeGuard

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, quoted, unknown

LONGEST_WAIT = 10**6  # seconds


def whole(least: int, most: int = 2**63 - 1) -> Callable[[object], int]:
    """Make a reader of whole numbers between these limits."""

    def read(given: object) -> int:
        value = exact.parse(str(given).replace("_", ""))
        if value.denominator != 1 or value < least:
            raise InputError(f"must be a whole number from {least} up, not {quoted(given)}")
        if value > most:
            raise InputError(f"{quoted(given)} is past the limit of {most:,}")
        return int(value)

    return read


def number(given: object, most: int | None = None) -> Fraction:
    """Read an exact number from 0 up."""
    if (value := exact.parse(str(given).replace("_", ""))) < 0:
        raise InputError(f"must be a number from 0 up, not {quoted(given)}")
    if most is not None and value > most:
        raise InputError(f"{quoted(given)} is past the limit of {most:,}")
    return value


def is_list(given: object) -> TypeGuard[Sequence[object]]:
    """Tell whether this is a list, or anything that is indexed like one, such as an array."""
    is_indexed = hasattr(given, "__getitem__") and getattr(given, "ndim", 1) > 0
    return is_indexed and not isinstance(given, str | Mapping)


def flag(given: object) -> bool:
    """Read true or false, in any usual spelling."""
    text = str(given).lower()
    if text not in ("true", "yes", "on", "y", "t", "1", "false", "no", "off", "n", "f", "0"):
        raise InputError(f"must be true or false, not {quoted(given)}")
    return text in ("true", "yes", "on", "y", "t", "1")


def seconds(given: object) -> float:
    """Read a positive time in seconds."""
    if not 0 < (value := exact.parse(str(given))) <= LONGEST_WAIT:
        raise InputError(f"must be a positive number of seconds, up to {LONGEST_WAIT:,}, not {quoted(given)}")
    return float(value)


def one_of(names: Iterable[str], kind: str = "value") -> Callable[[object], str]:
    """Make a reader of one of these names. `kind` is what an error calls them."""
    valid = tuple(names)

    def read(given: object) -> str:
        if not isinstance(given, str) or given not in valid:
            raise InputError(unknown(kind, given, valid))
        return given

    return read


# An option, which is declared once and is then a flag, a config key and a keyword.


@dataclass(frozen=True)
class Option:
    """How one option is read. Its name is its key in the mapping that declares it."""

    read: Callable[[Any], Any]  # takes text or a Python value; gives what JSON can hold, and takes that again
    default: Any  # False makes a flag without a value
    help: str
    metavar: str = "N"  # what follows the flag; with two words here, the flag takes two
    is_repeated: bool = False  # the flag may be given several times


def flag_of(name: str) -> str:
    """Return the flag of an option, such as `--keep-all` for `keep_all`."""
    return "--" + name.replace("_", "-")


def read_options(declared: Mapping[str, Option], given: Mapping[str, object], noun: str) -> dict[str, Any]:
    """Return a value for every declared option. A message calls an unknown name an unknown `noun`."""
    values = {name: option.default for name, option in declared.items()}
    for name, value in given.items():
        if name not in declared:
            raise InputError(unknown(noun, name, declared))
        if value is not None:
            with at(name):
                values[name] = declared[name].read(value)
    return values
