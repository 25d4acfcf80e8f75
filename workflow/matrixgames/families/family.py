"""What a family of games declares, and readers for its parameters."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.errors import InputError, quoted
from matrixgames.games.choices import Outline
from matrixgames.games.game import Game
from matrixgames.games.templates.template import Template

Value = int | Fraction | bool | str


@dataclass(frozen=True)
class Parameter:
    """How a family reads one of its parameters from text, and the text of its default."""

    read: Callable[[str], Value]
    default: str


@dataclass(frozen=True)
class Family:
    """A built-in game with parameters. Each of its functions takes the parameters as keywords."""

    parameters: dict[str, Parameter]
    make: Callable[..., Game | Template]  # a template, if a parameter is a formula
    outline: Callable[..., Outline]  # quick; it refuses what `make` would, as far as that can be foreseen
    seconds: Callable[..., float]  # a rough cost, by which cases are batched


def stake(text: str) -> Fraction:
    """Read an amount of money, which cannot be negative."""
    if (value := exact.parse(text)) < 0:
        raise InputError(f"must not be negative, but is {quoted(text)}")
    return value


def untyped(given: object) -> Value:
    """Read a parameter of no declared type: as true or false, a whole number, a fraction, or else text."""
    if isinstance(given, bool):
        return given
    if isinstance(given, str) and given.lower() in ("true", "false"):
        return given.lower() == "true"
    if isinstance(given, str) and re.fullmatch(r"-?[0-9]{1,3}(_[0-9]{3})+", given):
        return int(given)
    # 007 may be a name, which only the generator can tell.
    if isinstance(given, str) and (
        not exact.NUMBER.fullmatch(given.strip()) or re.fullmatch("0[0-9]+", given)
    ):
        return given
    number = exact.number(given)
    return number.numerator if number.denominator == 1 else number


def text_of(value: Value) -> str:
    """Return the text that a parameter's reader turns back into `value`."""
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else exact.to_text(value)
