"""matrixgames solve"""

import argparse
from collections.abc import Mapping
from dataclasses import replace

from matrixgames.cli import flags, source
from matrixgames.cli.output import tell
from matrixgames.concepts import registry, solving
from matrixgames.concepts.concept import Option
from matrixgames.concepts.result import Request
from matrixgames.core.errors import at
from matrixgames.documents import terminal
from matrixgames.runtime import progress


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    parser.add_argument("--concept", default="nash", metavar="NAME", help=", ".join(registry.QUESTIONS))
    for name, option in _concept_options().items():
        action = "store_true" if option.default is False else "store"
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, action=action, default=argparse.SUPPRESS, help=option.help)
    flags.over(parser)
    flags.json(parser)
    flags.time_limit(parser)


def run(options: argparse.Namespace) -> int:
    if options.over:
        from matrixgames.cli import over  # it loads flint

        return over.run(options)
    known = _concept_options()
    changed = {
        name: value for name, value in vars(options).items() if name in known and value != known[name].default
    }
    return answer(options, Request(options.concept, changed, options.time_limit))


def answer(options: argparse.Namespace, request: Request) -> int:
    """Solve the game that the options name, and print the result."""
    registry.concept(request.concept)
    with progress.limited_to(request.time_limit):
        game = source.game(options)
    with at(options.game):
        result = solving.solve(game, request)
    result = replace(result, sign=source.sign(options))
    print(result.to_json() if options.json else terminal.write(result.blocks()))
    if not result.candidate.complete:
        tell("notice: the time limit was reached, so the answer is incomplete")
    return 0 if result.candidate.complete else 1


def _concept_options() -> Mapping[str, Option]:
    options = (pair for concept in registry.CONCEPTS.values() for pair in concept.options.items())
    return {name: option for name, option in options if option.help}
