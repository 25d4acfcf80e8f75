"""matrixgames play"""

import argparse

from matrixgames.cli import source
from matrixgames.core.errors import InputError, at
from matrixgames.documents import terminal
from matrixgames.learning import reading
from matrixgames.learning.reading import KEYS, read_run
from matrixgames.learning.registry import DYNAMICS
from matrixgames.learning.run import KEEP, RANDOM, TIES
from matrixgames.library import playing
from matrixgames.library.traces import DisplayedTrace


def play_arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser).required = False  # it may be among the words after --start
    add = parser.add_argument
    add("--method", metavar="M", help=f"{', '.join(DYNAMICS)}, or rule.py:name (default: fictitious)")
    add("--iterations", metavar="N", help="default: 1000, or with --until up to 1000000")
    add("--until", metavar="E", help="stop when the sum of the two regrets is at most this")
    add("--checkpoints", metavar="N", help="the most iterations that are kept (default: 100)")
    add("--keep", choices=KEEP, help="last: the last iterate beside the average")
    add("--start", nargs="+", metavar="S", help="a row and a column, from 1; 1/2,1/2 0.3,0.7; or random")
    add("--ties", choices=TIES, help="which best reply fictitious play takes")
    add("--alternating", action="store_true", help="the column player moves second")
    add("--step", metavar="S", help="of the weights and the replicator; the default suits the payoffs")
    add("--populations", metavar="N", help="replicator: 1 plays a symmetric game against itself (default: 2)")
    add("--seed", metavar="N", help="for a random start or ties, and your own rule")
    add("--prediction", metavar="W", help="predictive-cfr: the weight of the last regrets (default: 0.33)")
    add("--power", metavar="P", help="iteration t weighs t^P (default: 0 in your rule, 8 in predictive-cfr)")
    add("--options", action="append", default=[], metavar="NAME=VALUE", help="a keyword of your own rule")
    add("--json", action="store_true", help="print every checkpoint as JSON")


def run_play(options: argparse.Namespace) -> int:
    keys = {key: value for key, value in vars(options).items() if key in KEYS}
    keys["start"], after_start = _start(options.start or [], options.populations)
    games = [name for name in (options.game, *after_start) if name is not None]
    if len(games) != 1:
        raise InputError(f"expected one GAME, but found {', '.join(games) or 'none'}")
    (options.game,) = games
    keys["options"] = reading.option_from_text(source.named_values("--options", options.options))
    settings, game = read_run(keys, first=1), source.game(options)
    with at(options.game):
        trace = DisplayedTrace.of(playing.played(game, settings), settings, source.sign(options))
    print(trace.to_json() if options.json else terminal.write(trace.blocks()))
    return 0


def _start(words: list[str], populations: str | None) -> tuple[object, list[str]]:
    """Return the start that these words give, and those after it. It has one word or two."""
    if words[:1] == [RANDOM]:
        return RANDOM, words[1:]
    if populations == "1" and words:
        return words[0].split(","), words[1:]
    pair, rest = words[:2], words[2:]
    is_mixed = any("," in word for word in pair)
    return ([word.split(",") for word in pair] if is_mixed else pair or None), rest
