"""The arguments that name a game, which most commands share."""

import argparse

from matrixgames.cli import flags
from matrixgames.core.errors import InputError, quoted
from matrixgames.families import sources
from matrixgames.formats.options import READING_OPTIONS, ReadOptions
from matrixgames.games.game import Game


def arguments(parser: argparse.ArgumentParser, name: str = "GAME", several: bool = False) -> argparse.Action:
    """Add the arguments, and return that of the game itself."""
    about = "a CSV, TSV, XLSX, .nfg, .efg or .yaml file; a built-in family; or model.py:function"
    game = parser.add_argument("game", metavar=name, nargs="+" if several else None, help=about)
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter's value"
    )
    flags.add_options(parser.add_argument_group("reading a file"), READING_OPTIONS)
    return game


def parameters(options: argparse.Namespace) -> dict[str, str]:
    """Return the parameters' values that `--set` gave."""
    return named_values("--set", options.set)


def named_values(flag: str, settings: list[str]) -> dict[str, str]:
    """Read each NAME=VALUE that followed the flag."""
    given = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{flag} {quoted(setting)}: expected NAME=VALUE")
        given[name.strip()] = value.strip()
    return given


def read_options(options: argparse.Namespace) -> ReadOptions:
    """Return the reading options that the flags gave."""
    return ReadOptions(**{name: getattr(options, name) for name in READING_OPTIONS})


def game(options: argparse.Namespace) -> Game:
    """Open the game that the arguments name."""
    given = parameters(options)
    return sources.open_source(options.game, list(given), read_options(options)).game(given)


def sign(options: argparse.Namespace) -> int:
    """Give -1 where payoffs are reported as what the players pay."""
    return -1 if options.row_pays else 1
