"""matrixgames explain"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from matrixgames.cli import flags, output, source
from matrixgames.core import settings
from matrixgames.core.errors import InputError, at, quoted
from matrixgames.documents import saving, terminal
from matrixgames.documents.blocks import Document, paragraph, with_mathematics
from matrixgames.families import sources
from matrixgames.runtime import files
from matrixgames.teaching.exercises import exercise
from matrixgames.teaching.sheets import Exercise, questions, sheet, solutions

MOST_PLAYS = 200
PAYMENTS = paragraph("The game was given as payments. Here their signs are changed, so a player wants more.")


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser, several=True)
    kinds = ", ".join(saving.DOCUMENTS)
    parser.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help=f"{kinds}; without it, text is printed"
    )
    parser.add_argument("--questions", type=Path, metavar="FILE", help="also write the questions alone")
    parser.add_argument("--fragment", action="store_true", help=r"leave out LaTeX's preamble, for \input")
    parser.add_argument("--plays", metavar="N", help="add the first N plays of fictitious play")
    flags.over(parser)
    parser.add_argument("--title", metavar="TEXT", help="the sheet's; for one game, by default the game's")
    flags.mathematics(parser)


@output.each_notice_once()
def run(options: argparse.Namespace) -> int:
    _refuse_files(options)
    exercises = {number: _exercise(own) for number, own in enumerate(list(_each_game(options)), 1)}
    if len(exercises) == 1:
        worked = sheet(replace(exercises[1], title=options.title or exercises[1].title))
    else:
        title = f"{options.title}: solutions" if options.title and options.questions else options.title
        worked = solutions(_or_default(title, "Solutions", options), exercises)
    _write(worked, options.output, options)
    if options.questions:
        _write(
            questions(_or_default(options.title, "Exercises", options), exercises), options.questions, options
        )
    return 0


def _or_default(title: str | None, default: str, options: argparse.Namespace) -> str:
    """Return the title or else the default, which a fragment does without: its document has a title."""
    return title or ("" if options.fragment else default)


def _refuse_files(options: argparse.Namespace) -> None:
    paths = [path for path in (options.output, options.questions) if path]
    kinds = {saving.checked(path, saving.DOCUMENTS) for path in paths}
    if options.fragment and ".tex" not in kinds:
        raise InputError("--fragment is for LaTeX, so --output or --questions must name a .tex file")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--output and --questions name the same file")
    for path in paths:
        output.refuse_overwriting(path, options.game)


def _write(document: Document, path: Path | None, options: argparse.Namespace) -> None:
    document = with_mathematics(document) if options.math else document
    if path:
        with files.writing(path):
            saving.save(document, path, as_fragment=options.fragment)
    else:
        print(terminal.write_document(document), end="")


def _each_game(options: argparse.Namespace) -> Iterator[argparse.Namespace]:
    """Give each game the options that it would have alone, with those of the parameters that it has."""
    if len(options.game) == 1:
        yield argparse.Namespace(**vars(options) | {"game": options.game[0]})
        return
    given = {"set": options.set, "over": options.over or []}
    names = {setting: setting.partition("=")[0].strip() for own in given.values() for setting in own}
    taken = [
        sources.parameters_of(game, set(names.values()), source.read_options(options))
        for game in options.game
    ]
    if unused := [name for name in names.values() if not any(name in own for own in taken)]:
        raise InputError(f"none of the games has the parameter {quoted(unused[0])}")
    for game, own in zip(options.game, taken):
        kept = {flag: [one for one in texts if names[one] in own] for flag, texts in given.items()}
        yield argparse.Namespace(**vars(options) | kept | {"game": game})


def _exercise(options: argparse.Namespace) -> Exercise:
    with at("--plays"):
        plays = settings.whole(1, MOST_PLAYS)(options.plays) if options.plays else 0
    family = None if Path(options.game).is_file() else options.game
    if options.over:
        # Formulas load flint and Matplotlib.
        from matrixgames.cli import over
        from matrixgames.teaching.parametric import parametric_exercise

        if plays:
            raise InputError("--plays needs a value for each parameter, so it cannot go with --over")
        found = over.found(options)
        made = parametric_exercise(found, _title(options, found.form.title), family)
    else:
        game, parameters = source.game(options), source.parameters(options)
        if game.reading:  # it is for whoever makes the sheet, and stays out of the file
            print(game.reading)
        with at(options.game):
            made = exercise(
                game, _title(options, game.title), parameters=parameters, plays=plays, family=family
            )
    return replace(made, statement=[PAYMENTS, *made.statement]) if options.row_pays else made


def _title(options: argparse.Namespace, own: str) -> str:
    given = ", ".join(f"{name} = {value}" for name, value in source.parameters(options).items())
    stem = re.sub(r"_|(?<=[a-z])-(?=[a-z])", " ", Path(options.game.rpartition(".py:")[2]).stem)
    name = own or stem[:1].upper() + stem[1:]
    return f"{name} ({given})" if given else name
