"""matrixgames explain"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from matrixgames.cli import flags, output, source
from matrixgames.core import settings
from matrixgames.core.errors import InputError, at
from matrixgames.documents import endings, saving, text
from matrixgames.documents.blocks import Document, paragraph, with_mathematics
from matrixgames.explain.sheet import sheet

MOST_PLAYS = 200


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    kinds = ", ".join(endings.DOCUMENTS)
    parser.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help=f"{kinds}; without it, text is printed"
    )
    parser.add_argument("--plays", metavar="N", help="add the first N plays of fictitious play")
    flags.over(parser)
    parser.add_argument("--title", metavar="TEXT", help="by default the game's own title, or its name")
    flags.mathematics(parser)


@output.each_notice_once()
def run(options: argparse.Namespace) -> int:
    if options.output:
        endings.checked(options.output, endings.DOCUMENTS)
    document = _document(options)
    if options.row_pays:
        note = paragraph(
            "The game was given as payments. Here their signs are changed, so a player wants more."
        )
        document = replace(document, blocks=(note, *document.blocks))
    if options.math:
        document = with_mathematics(document)
    if options.output:
        with output.writing(options):
            saving.save(document, options.output)
    else:
        print(text.write(document), end="")
    return 0


def _document(options: argparse.Namespace) -> Document:
    with at("--plays"):
        plays = settings.whole(1, MOST_PLAYS)(options.plays) if options.plays else 0
    family = None if Path(options.game).is_file() else options.game
    if options.over:
        from matrixgames.cli import over
        from matrixgames.explain.parametric import parametric_sheet

        if plays:
            raise InputError("--plays needs a value for each parameter, so it cannot go with --over")
        found = over.found(options)
        return parametric_sheet(found, _title(options, found.form.title), family)
    game = source.game(options)
    with at(options.game):
        return sheet(game, _title(options, game.title), plays=plays, family=family)


def _title(options: argparse.Namespace, own: str) -> str:
    given = ", ".join(f"{name} = {value}" for name, value in source.parameters(options).items())
    stem = re.sub(r"_|(?<=[a-z])-(?=[a-z])", " ", Path(options.game.rpartition(".py:")[2]).stem)
    name = own or stem[:1].upper() + stem[1:]
    return options.title or (f"{name} ({given})" if given else name)
