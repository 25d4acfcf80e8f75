"""The commands that write a game to a file: `explain`, `draw` and `convert`."""

import argparse
from pathlib import Path

from matrixgames.cli import flags
from matrixgames.documents import saving
from matrixgames.formats import game_files
from matrixgames.library import teaching
from matrixgames.library.files import write


def explain_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `explain`."""
    flags.add_game(parser, several=True)
    about = f"{', '.join(saving.DOCUMENTS)}; without it, text is printed"
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help=about)
    about = "nash, or symmetric for evolutionary stability (default: nash)"
    parser.add_argument("--concept", default="nash", metavar="NAME", help=about)
    parser.add_argument("--questions", type=Path, metavar="FILE", help="also write the questions alone")
    parser.add_argument("--fragment", action="store_true", help=r"leave out LaTeX's preamble, for \input")
    parser.add_argument("--plays", metavar="N", help="add the first N plays of fictitious play")
    flags.add_over(parser)
    parser.add_argument("--title", metavar="TEXT", help="the sheet's title (default: that of the one game)")
    flags.add_math(parser)


def run_explain(arguments: argparse.Namespace) -> int:
    """Write the worked solution, or print it."""
    sheet = teaching.explain(
        arguments.game,
        arguments.output,
        concept=arguments.concept,
        questions=arguments.questions,
        title=arguments.title,
        fragment=arguments.fragment,
        math=arguments.math,
        plays=arguments.plays,
        over=flags.ranges(arguments),
        **flags.keywords(arguments),
    )
    for reading in sheet.readings:
        print(reading)
    if not arguments.output:
        print(sheet)
    return 0


def draw_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `draw`."""
    flags.add_game(parser)
    parser.add_argument("output", type=Path, metavar="FILE", help=", ".join(saving.PICTURES))
    parser.add_argument("--equilibrium", action="store_true", help="show an equilibrium in the picture")
    flags.add_math(parser)


def run_draw(arguments: argparse.Namespace) -> int:
    """Write the picture."""
    manner = {"equilibrium": arguments.equilibrium, "math": arguments.math}
    teaching.draw(arguments.game, arguments.output, **manner, **flags.keywords(arguments))
    return 0


def convert_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `convert`."""
    flags.add_game(parser, "IN")
    parser.add_argument("output", type=Path, metavar="OUT", help=", ".join(game_files.WRITERS))


def run_convert(arguments: argparse.Namespace) -> int:
    """Write the game in the format that the file's ending names."""
    write(arguments.game, arguments.output, **flags.keywords(arguments))
    return 0
