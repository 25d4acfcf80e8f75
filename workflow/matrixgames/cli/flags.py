"""The arguments that several commands have: declared options, single flags, and those that name a game."""

import argparse
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from matrixgames.core.errors import InputError, at, quoted
from matrixgames.core.settings import LONGEST_WAIT, Option, flag_of
from matrixgames.formats.options import READING_OPTIONS
from matrixgames.games.game import Game
from matrixgames.library.files import read


def add_options(parser: argparse._ActionsContainer, options: Mapping[str, Option]) -> None:
    """Give each declared option a flag. One that is not typed is None."""
    for name, option in options.items():
        if option.default is False:
            parser.add_argument(flag_of(name), action="store_true", default=None, help=option.help)
            continue
        words = option.metavar.split()
        has_plain_default = isinstance(option.default, str | int | float)
        parser.add_argument(
            flag_of(name),
            action="append" if option.is_repeated else "store",
            nargs=len(words) if len(words) > 1 else None,
            metavar=tuple(words),
            help=f"{option.help} (default: {option.default})" if has_plain_default else option.help,
        )


def typed_options(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, object]:
    """Return the options whose flags were typed. A value in brackets or braces is YAML, as in a config."""
    typed = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    for name, value in typed.items():
        if isinstance(value, str) and value.startswith(("[", "{")):
            from matrixgames.formats import yaml_text  # it loads the YAML parser

            with at(flag_of(name)):
                typed[name] = yaml_text.parse(value)
    return typed


def add_json(parser: argparse.ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print JSON, with exact numbers as strings")


def add_over(parser: argparse.ArgumentParser) -> None:
    """Add `--over`."""
    about = "give the solution as formulas in this parameter"
    parser.add_argument("--over", action="append", metavar="NAME=FROM:TO", help=about)


def ranges(arguments: argparse.Namespace) -> dict[str, tuple[str, str]]:
    """Return the two ends that `--over` gave for each parameter."""
    ends_by_name = {}
    for text in arguments.over or ():
        name, _, ends = (part.strip() for part in text.partition("="))
        if ends.count(":") != 1:
            raise InputError(f"--over {quoted(text)}: expected NAME=FROM:TO, such as x=0:5")
        if name in ends_by_name:
            raise InputError(f"--over gives {quoted(name)} two ranges")
        low, high = ends.split(":")
        ends_by_name[name] = low, high
    return ends_by_name


def add_math(parser: argparse.ArgumentParser) -> None:
    """Add `--math`."""
    parser.add_argument("--math", action="store_true", help="typeset $s_1$ in a label as mathematics")


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    """Add `--time-limit`."""
    parser.add_argument("--time-limit", type=_seconds, metavar="SECONDS", help="stop after this long")


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return min(float(text), LONGEST_WAIT)
    raise argparse.ArgumentTypeError(f"must be a positive number of seconds, not {quoted(text)}")


# The arguments that name a game


def add_game(parser: argparse.ArgumentParser, name: str = "GAME", several: bool = False) -> argparse.Action:
    """Add the arguments, and return that of the game itself."""
    about = "a CSV, TSV, XLSX, .nfg, .efg or .yaml file; a built-in family; or model.py:function"
    game = parser.add_argument("game", metavar=name, nargs="+" if several else None, help=about)
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter's value"
    )
    add_options(parser.add_argument_group("reading a file"), READING_OPTIONS)
    return game


def keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the parameters and the reading options, as the library's functions take them."""
    reading = {name: getattr(arguments, name) for name in READING_OPTIONS}
    return {"parameters": named_values("--set", arguments.set), **reading}


def named_values(flag: str, settings: list[str]) -> dict[str, str]:
    """Read each NAME=VALUE that followed the flag."""
    given = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{flag} {quoted(setting)}: expected NAME=VALUE")
        given[name.strip()] = value.strip()
    return given


def game(arguments: argparse.Namespace) -> Game:
    """Open the game that the arguments name."""
    return read(arguments.game, **keywords(arguments))


def sign(arguments: argparse.Namespace) -> int:
    """Give -1 where payoffs are reported as what the players pay."""
    return -1 if arguments.row_pays else 1
