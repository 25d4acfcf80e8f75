"""matrixgames convert"""

import argparse
from pathlib import Path

from matrixgames.cli import source
from matrixgames.errors import InputError
from matrixgames.formats import game_files
from matrixgames.library import files


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser, "IN")
    parser.add_argument("output", type=Path, metavar="OUT", help=", ".join(game_files.WRITERS))


def run(options: argparse.Namespace) -> int:
    game, given = source.game(options), Path(options.game)
    if options.output.exists() and given.exists() and options.output.samefile(given):
        raise InputError(f"{options.output}: this would overwrite the input; choose another name")
    files.write(game, options.output)
    return 0
