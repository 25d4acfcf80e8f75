"""matrixgames play"""

import argparse

from matrixgames.cli import source
from matrixgames.core.errors import at
from matrixgames.learning import presentation as traces
from matrixgames.learning.dynamic import METHODS
from matrixgames.learning.run import KEEP, KEYS, TIES, read_run
from matrixgames.library import playing


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    add = parser.add_argument
    add("--method", metavar="M", help=f"{', '.join(METHODS)}, or rule.py:name (default: fictitious)")
    add("--iterations", metavar="N", help="default: 1000, or with --until up to 1000000")
    add("--until", metavar="E", help="stop when the sum of the two regrets is at most this")
    add("--checkpoints", metavar="N", help="the most iterations that are kept (default: 100)")
    add("--keep", choices=KEEP, help="last: the last iterate beside the average")
    add("--start", nargs=2, metavar=("ROW", "COLUMN"), help="from 1; or mixed, as in 1/2,1/2 0.3,0.7")
    add("--ties", choices=TIES, help="which best reply fictitious play takes")
    add("--alternating", action="store_true", help="the column player moves second")
    add("--step", metavar="S", help="of the weights and the replicator; the default suits the payoffs")
    add("--seed", metavar="N", help="for random ties and your own rule")
    add("--prediction", metavar="W", help="predictive-cfr: the weight of the last regrets (default: 0.33)")
    add("--power", metavar="P", help="predictive-cfr: iteration t weighs t^P (default: 8)")
    add("--json", action="store_true", help="print every checkpoint as JSON")


def run(options: argparse.Namespace) -> int:
    keys = {key: value for key, value in vars(options).items() if key in KEYS}
    if options.start and any("," in own for own in options.start):
        keys["start"] = [own.split(",") for own in options.start]
    settings, game = read_run(keys, first=1), source.game(options)
    with at(options.game):
        trace = playing.played(game, settings)
    print((traces.trace_json if options.json else traces.trace_text)(trace, source.sign(options)))
    return 0
