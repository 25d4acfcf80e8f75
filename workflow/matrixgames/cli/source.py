"""The arguments that name a game, which most commands share."""

import argparse
import csv
from dataclasses import fields

from matrixgames.core.errors import InputError, quoted
from matrixgames.families import sources
from matrixgames.formats.options import COMMAS, LABELS, LAYOUTS, ReadOptions
from matrixgames.games.game import Game


def arguments(parser: argparse.ArgumentParser, name: str = "GAME", several: bool = False) -> argparse.Action:
    """Add the arguments, and return that of the game itself."""
    about = "a CSV, TSV, XLSX, .nfg, .efg or .yaml file; a built-in family; or model.py:function"
    game = parser.add_argument("game", metavar=name, nargs="+" if several else None, help=about)
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter's value"
    )
    reading = parser.add_argument_group("reading a file")
    reading.add_argument("--row-pays", action="store_true", help="entries are what a player pays")
    reading.add_argument("--comma", choices=COMMAS, help="what the comma in 1,5 or 1,500 means")
    reading.add_argument("--labels", choices=LABELS, help="where the labels are, if they are numbers")
    reading.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    reading.add_argument("--layout", choices=LAYOUTS, help="one table, a line a cell, or A and then B")
    reading.add_argument("--scores", action="store_true", help="a cell such as 6-4 is both players' scores")
    reading.add_argument("--symmetric", action="store_true", help="the column player has the transpose")
    reading.add_argument(
        "--keep-all", action="store_true", help="leave out no labelled row or column of payoffs"
    )
    reading.add_argument(
        "--usecols",
        type=_headings,
        metavar="ROW,COLUMN,PAYOFF[,PAYOFF]",
        help="a long table's columns, by heading",
    )
    reading.add_argument("--records", action="store_true", help="the file holds results of plays")
    reading.add_argument("--prior", metavar="N", help="add N ties to every pair's wins and losses")
    return game


def _headings(text: str) -> list[str]:
    """Split at commas, which a heading may hold between quotation marks."""
    return next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])


def parameters(options: argparse.Namespace) -> dict[str, str]:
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
    return ReadOptions(**{field.name: getattr(options, field.name) for field in fields(ReadOptions)})


def game(options: argparse.Namespace) -> Game:
    given = parameters(options)
    return sources.open_source(options.game, list(given), read_options(options)).game(given)


def sign(options: argparse.Namespace) -> int:
    """Give -1 where payoffs are reported as what the players pay."""
    return -1 if options.row_pays else 1
