"""matrixgames convert"""

import argparse
from pathlib import Path

from matrixgames.cli import output, source
from matrixgames.formats import game_files
from matrixgames.library import files


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser, "IN")
    parser.add_argument("output", type=Path, metavar="OUT", help=", ".join(game_files.WRITERS))


def run(options: argparse.Namespace) -> int:
    game = source.game(options)
    output.refuse_overwriting(options.output, [options.game])
    files.write(game, options.output)
    return 0
