"""matrixgames solve"""

import argparse
from collections.abc import Mapping

from matrixgames import concepts, solving
from matrixgames.cli import source, tell
from matrixgames.concepts.concept import Option, Request
from matrixgames.errors import at
from matrixgames.reporting import terminal
from matrixgames.settings import LONGEST_WAIT


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    parser.add_argument("--concept", default="nash", metavar="NAME", help=", ".join(concepts.NAMES))
    for name, option in _flags().items():
        action = "store_true" if option.default is False else "store"
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, action=action, default=argparse.SUPPRESS, help=option.help)
    parser.add_argument(
        "--over", action="append", metavar="NAME=FROM:TO", help="give formulas in this parameter"
    )
    parser.add_argument("--json", action="store_true", help="print JSON with exact numbers as strings")
    time_limit(parser)


def time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=_seconds, metavar="SECONDS", help="stop after this long")


def run(options: argparse.Namespace) -> int:
    if options.over:
        from matrixgames.cli import over

        return over.run(options)
    flags = _flags()
    chosen = {name: value for name, value in vars(options).items() if name in flags}
    changed = {name: value for name, value in chosen.items() if value != flags[name].default}
    return answer(options, Request(options.concept, changed, options.time_limit))


def answer(options: argparse.Namespace, request: Request) -> int:
    """Solve the game that the options name, and print the result."""
    concepts.load(request.concept)
    game = source.game(options)
    with at(options.game):
        result = solving.solve(game, request)
    print((terminal.result_json if options.json else terminal.result_text)(result, source.sign(options)))
    if not result.candidate.complete:
        tell("notice: the time limit was reached, so the answer is incomplete")
    return 0 if result.candidate.complete else 1


def _flags() -> Mapping[str, Option]:
    options = (pair for name in concepts.NAMES for pair in concepts.load(name).options.items())
    return {name: option for name, option in options if option.help}


def _seconds(text: str) -> float:
    if not (seconds := float(text)) > 0:
        raise argparse.ArgumentTypeError("must be a positive number of seconds")
    return min(seconds, LONGEST_WAIT)
