"""An option, which is declared once and is then a flag, a config key and a keyword."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from matrixgames.core.errors import InputError, at, unknown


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
