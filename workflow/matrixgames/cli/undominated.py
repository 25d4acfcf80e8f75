"""matrixgames undominated"""

import argparse

from matrixgames.cli import flags, solve, source
from matrixgames.concepts.result import Request


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    parser.add_argument("--weak", action="store_true", help="remove weakly dominated strategies too")
    flags.json(parser)
    flags.time_limit(parser)


def run(options: argparse.Namespace) -> int:
    kind = "weak" if options.weak else "strict"
    return solve.answer(options, Request("undominated", {"undominated": kind}, options.time_limit))
