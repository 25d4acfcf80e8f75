"""What a family of games declares, and readers for its parameters."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from matrixgames import exact
from matrixgames.errors import InputError, quoted, unknown
from matrixgames.games.choices import Outline

NAMES = ("rock-paper-scissors", "poker", "leduc", "find-the-square", "nim", "blotto", "random")
Value = int | Fraction | bool | str


@dataclass(frozen=True)
class Parameter:
    read: Callable[[str], Value]
    default: str


@dataclass(frozen=True)
class Family:
    parameters: dict[str, Parameter]
    make: Callable[..., Any]
    outline: Callable[..., Outline]  # quick; it refuses what `make` would, as far as that can be foreseen
    seconds: Callable[..., float]  # a rough cost, by which cases are batched


def module_name(name: str) -> str:
    if name not in NAMES:
        raise InputError(unknown("game", name, NAMES))
    return f"matrixgames.families.{name.replace('-', '_')}"


def load(name: str) -> Family:
    # By name, so that an experiment depends on the source of its own family alone.
    family: Family = importlib.import_module(module_name(name)).FAMILY
    return family


def whole(least: int, most: int = 2**63 - 1) -> Callable[[str], int]:
    def read(text: str) -> int:
        value = exact.parse(text.replace("_", ""))
        if value.denominator != 1 or value < least:
            raise InputError(f"must be a whole number from {least} up, not {quoted(text)}")
        if value > most:
            raise InputError(f"{quoted(text)} is past the limit of {most:,}")
        return int(value)

    return read


def stake(text: str) -> Fraction:
    if (value := exact.parse(text)) < 0:
        raise InputError(f"must not be negative, but is {quoted(text)}")
    return value


def flag(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "false", "no", "off"):
        raise InputError(f"must be true or false, not {quoted(text)}")
    return text.lower() in ("true", "yes", "on")


def text_of(value: Value) -> str:
    """The text that a parameter's reader turns back into `value`."""
    return str(value).lower() if isinstance(value, bool | str) else exact.to_text(value)
