"""The flags that several commands have, beside those that name a game."""

import argparse

from matrixgames.core.settings import LONGEST_WAIT


def json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON with exact numbers as strings")


def over(parser: argparse.ArgumentParser) -> None:
    about = "give formulas in this parameter"
    parser.add_argument("--over", action="append", metavar="NAME=FROM:TO", help=about)


def mathematics(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--math", action="store_true", help="typeset $s_1$ in a label as mathematics")


def time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=_seconds, metavar="SECONDS", help="stop after this long")


def _seconds(text: str) -> float:
    if not (seconds := float(text)) > 0:
        raise argparse.ArgumentTypeError("must be a positive number of seconds")
    return min(seconds, LONGEST_WAIT)
