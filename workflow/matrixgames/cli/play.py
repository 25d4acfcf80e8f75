"""matrixgames play"""

import argparse

from matrixgames import exact
from matrixgames.cli import source
from matrixgames.errors import InputError, at
from matrixgames.learning import play as learning
from matrixgames.library import playing
from matrixgames.reporting import traces


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    parser.add_argument("--method", default="fictitious", metavar="M", help=", ".join(learning.METHODS))
    parser.add_argument("--iterations", default="1000", metavar="N", help="default: 1000")
    parser.add_argument(
        "--start", nargs=2, type=int, default=(1, 1), metavar=("ROW", "COLUMN"), help="from 1"
    )
    parser.add_argument("--ties", choices=learning.TIES, default="lowest", help="which best reply is played")
    parser.add_argument("--alternating", action="store_true", help="the column player moves second")
    parser.add_argument("--json", action="store_true", help="print every checkpoint as JSON")


def run(options: argparse.Namespace) -> int:
    with at("--iterations"):
        iterations = exact.parse(options.iterations.replace("_", ""))
    if min(options.start) < 1:
        raise InputError("--start counts rows and columns from 1")
    game, start = source.game(options), (options.start[0] - 1, options.start[1] - 1)
    rules = {"start": start, "ties": options.ties, "alternating": options.alternating}
    with at(options.game):
        trace = playing.play(game, iterations=iterations, method=options.method, **rules)  # type: ignore[arg-type]
    print((traces.trace_json if options.json else traces.trace_text)(trace, source.sign(options)))
    return 0
