"""matrixgames draw"""

import argparse
from pathlib import Path

from matrixgames.cli import flags, output, source
from matrixgames.core.errors import at
from matrixgames.documents import images, saving
from matrixgames.runtime import files
from matrixgames.teaching.solved import portrait


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    parser.add_argument("output", type=Path, metavar="FILE", help=", ".join(saving.PICTURES))
    parser.add_argument("--equilibrium", action="store_true", help="show an equilibrium in the picture")
    flags.mathematics(parser)


@output.each_notice_once()
def run(options: argparse.Namespace) -> int:
    saving.checked(options.output, saving.PICTURES)
    game = source.game(options)
    with at(options.game):
        scene = portrait(game, options.equilibrium, options.math)
    output.refuse_overwriting(options.output, [options.game])
    with files.writing(options.output):
        images.save(scene, options.output)
    return 0
