"""The command `play`, which runs a learning dynamic."""

import argparse

from matrixgames.cli import flags
from matrixgames.core.errors import InputError, at
from matrixgames.documents import terminal
from matrixgames.games.matrices import symmetric
from matrixgames.learning.reading import OPTIONS, option_from_text, read_run
from matrixgames.learning.run import RANDOM
from matrixgames.library import playing
from matrixgames.library.traces import DisplayedTrace


def play_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `play`."""
    flags.add_game(parser).required = False  # it may be among the words after --start
    flags.add_options(parser, {key: option for key, option in OPTIONS.items() if key != "start"})
    parser.add_argument("--start", nargs="+", metavar="S", help=OPTIONS["start"].help)
    flags.add_json(parser)


def run_play(arguments: argparse.Namespace) -> int:
    """Play the run, and print its trace."""
    keys = {key: value for key, value in vars(arguments).items() if key in OPTIONS}
    keys["start"], after_start = _start(arguments.start or [], arguments.populations)
    games = [name for name in (arguments.game, *after_start) if name is not None]
    if len(games) != 1:
        raise InputError(f"expected one GAME, but found {', '.join(games) or 'none'}")
    (arguments.game,) = games
    keys["options"] = option_from_text(flags.named_values("--options", arguments.options or []))
    run = read_run(keys, first=1)
    with symmetric.expected(run.populations == 1):
        game = flags.game(arguments)
    with at(arguments.game):
        trace = DisplayedTrace.of(playing.played(game, run), run, flags.sign(arguments))
    print(trace.to_json() if arguments.json else terminal.write(trace.blocks()))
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
