"""`explain` and `draw`: a worked solution, and the picture of a game."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from matrixgames.core import settings
from matrixgames.core.errors import InputError, at, held_notices, notice, quoted
from matrixgames.documents import html, saving, terminal
from matrixgames.documents.blocks import Document, Section, paragraph, with_mathematics
from matrixgames.documents.scene import Scene
from matrixgames.families import sources
from matrixgames.formats.options import ReadOptions
from matrixgames.games.game import Game
from matrixgames.games.matrices import symmetric
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.library.files import Parameters, given_game, is_source, naming, paths_among, refuse_unknown
from matrixgames.runtime import files
from matrixgames.teaching import sheets
from matrixgames.teaching.exercises import CONCEPTS, exercise
from matrixgames.teaching.sheets import Exercise, portrait

MOST_PLAYS = 200
PAYMENTS = paragraph("The game was given as payments. Here their signs are changed, so a player wants more.")
File = str | os.PathLike[str]
Ranges = Mapping[str, tuple[Any, Any]]


@dataclass(frozen=True, repr=False)
class Sheet:
    """A worked solution. A notebook shows it, and `print` gives it as text."""

    document: Document
    readings: tuple[str, ...]  # how each table was read, which is for the author and stays out of the sheet

    def _repr_html_(self) -> str:
        title = [Section(self.document.title)] if self.document.title else []
        return html.fragment([*title, *self.document.blocks])

    def __str__(self) -> str:
        return terminal.write_document(self.document).removesuffix("\n")

    def __repr__(self) -> str:
        return "<a worked solution; print it to read it>"


@dataclass(frozen=True, repr=False)
class Picture:
    """The picture of a game. A notebook shows it."""

    scene: Scene

    def _repr_svg_(self) -> str:
        from matrixgames.documents import images  # it loads Matplotlib

        return images.image(self.scene, ".svg").decode()

    def __repr__(self) -> str:
        return "<the picture of a game; give draw a file to save it>"


@contextmanager
def _each_notice_once() -> Iterator[None]:
    """Give each notice once, at the end, since one label is met many times in a sheet."""
    with held_notices() as notices:
        yield
    for message in dict.fromkeys(notices):
        notice(message)


@_each_notice_once()
def explain(
    game: object,
    output: File | None = None,
    *,
    concept: str = "nash",
    questions: File | None = None,
    title: str | None = None,
    fragment: bool = False,
    math: bool = False,
    plays: int | str = 0,
    over: Ranges | None = None,
    parameters: Parameters | None = None,
    **reading: object,
) -> Sheet:
    """Work a game through step by step, as a textbook would.

    >>> import matrixgames as mg
    >>> sheet = mg.explain([[3, -1], [-2, 1]], "duel.tex", title="A duel")
    >>> print(sheet)
    A duel
    ...1/7...

    Args:
        game: Anything that `solve` takes as `A`. A list of games, paths or families makes exercises.
        output: A .txt, .md, .html or .tex file to write.
        concept: "symmetric" finds the evolutionarily stable strategies of a 2 x 2 or 3 x 3 game.
        questions: A second file, for the questions alone.
        title: The sheet's. For one game it is by default the game's.
        fragment: Leave out LaTeX's preamble, so that another document can include the file.
        math: Typeset `$s_1$` in a label as mathematics.
        plays: Add so many plays of fictitious play.
        over: Solve in formulas, as `formulas` does: for each parameter, its least and its greatest value.
        parameters: As in `solve`.
        **reading: The options of `read`.
    """
    refuse_unknown(reading, explain)
    games = list(game) if isinstance(game, list) and _are_games(game) else [game]
    _refuse_files([Path(path) for path in (output, questions) if path], games, fragment)
    with at("--plays"):
        count = settings.whole(1, MOST_PLAYS)(plays) if plays else 0
    if count and over:
        raise InputError("--plays needs a value for each parameter, so it cannot go with --over")
    if settings.one_of(CONCEPTS, "concept to explain")(concept) != "nash" and over:
        raise InputError(f"--over gives formulas for Nash equilibria, and not for {quoted(concept)}")
    with symmetric.expected(concept in symmetric.CONCEPTS):
        posed = [
            _exercise(*given, concept, count, reading)
            for given in _apportioned(games, parameters or {}, over or {}, reading)
        ]
    exercises = {number: made for number, (made, _) in enumerate(posed, 1)}

    def written(document: Document, path: File | None) -> Document:
        document = with_mathematics(document) if math else document
        if path:
            with files.writing(Path(path)):
                saving.save(document, Path(path), as_fragment=fragment)
        return document

    # A fragment gets no default title, since the document that includes it has one.
    if len(exercises) == 1:
        worked = sheets.sheet(replace(exercises[1], title=title or exercises[1].title))
    elif title:
        worked = sheets.solutions(f"{title}: solutions" if questions else title, exercises)
    else:
        worked = sheets.solutions("" if fragment else "Solutions", exercises)
    sheet = Sheet(written(worked, output), tuple(line for _, line in posed if line))
    if questions:
        written(sheets.questions(title or ("" if fragment else "Exercises"), exercises), questions)
    return sheet


@_each_notice_once()
def draw(
    game: object,
    output: File | None = None,
    *,
    equilibrium: bool = False,
    math: bool = False,
    parameters: Parameters | None = None,
    **reading: object,
) -> Picture:
    """Draw a payoff table, a tree or a graph of states.

    >>> import matrixgames as mg
    >>> picture = mg.draw("poker", "poker.svg", equilibrium=True, parameters={"cards": 2})

    Args:
        game: Anything that `solve` takes as `A`.
        output: A .svg, .pdf or .png file to write.
        equilibrium: Show an equilibrium in the picture.
        math: Typeset `$s_1$` in a label as mathematics.
        parameters: As in `solve`.
        **reading: The options of `read`.
    """
    refuse_unknown(reading, draw)
    if output:
        saving.checked(Path(output), saving.PICTURES)
        files.refuse_overwriting(Path(output), paths_among([game]))
    opened = given_game(game, None, parameters, reading)
    with naming(game):
        scene = portrait(opened, equilibrium, math)
    if output:
        from matrixgames.documents import images  # it loads Matplotlib

        with files.writing(Path(output)):
            images.save(scene, Path(output))
    return Picture(scene)


def _are_games(entries: Sequence[object]) -> bool:
    """Tell a list of games from the rows of one matrix."""
    return any(isinstance(entry, Game) or is_source(entry) for entry in entries)


def _refuse_files(paths: Sequence[Path], games: Sequence[object], fragment: bool) -> None:
    endings = {saving.checked(path, saving.DOCUMENTS) for path in paths}
    if fragment and ".tex" not in endings:
        raise InputError("--fragment is for LaTeX, so --output or --questions must name a .tex file")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--output and --questions name the same file")
    for path in paths:
        files.refuse_overwriting(path, paths_among(games))


def _apportioned(
    games: Sequence[object], parameters: Parameters, over: Ranges, reading: Mapping[str, object]
) -> Iterator[tuple[object, Parameters, Ranges]]:
    """Give each of several games those of the parameters and ranges that it has."""
    names, options = [*parameters, *over], ReadOptions.of_keywords(reading)

    def parameters_of(game: object) -> Collection[str]:
        if len(games) == 1:
            return names
        if isinstance(game, str | os.PathLike):
            return sources.parameters_of(os.fspath(game), names, options)
        return ()

    taken = list(map(parameters_of, games))
    for name in names:
        if not any(name in used for used in taken):
            raise InputError(f"none of the games has the parameter {quoted(name)}")
    for game, used in zip(games, taken):
        values = {name: value for name, value in parameters.items() if name in used}
        yield game, values, {name: ends for name, ends in over.items() if name in used}


def _exercise(
    game: Any, parameters: Parameters, over: Ranges, concept: str, plays: int, reading: Mapping[str, object]
) -> tuple[Exercise, str]:
    """Pose and work one game. Also return the line on how it was read."""
    family = game if isinstance(game, str) and not os.path.isfile(game) else None
    if over:
        from matrixgames.library.formulas import formulas  # these load flint and Matplotlib
        from matrixgames.teaching.parametric import parametric_exercise

        solved, how_read = formulas(game, over, parameters, **reading), ""
        made = parametric_exercise(solved, _title(game, solved.form.title, parameters), family)
    else:
        opened = given_game(game, None, parameters, reading)
        title = _title(game, opened.title, parameters)
        with naming(game):
            made = exercise(opened, title, parameters=parameters, concept=concept, plays=plays, family=family)
        if concept in symmetric.CONCEPTS and isinstance(opened, MatrixGame):
            opened = symmetric.symmetric_form(opened)
        how_read = opened.reading
    return replace(made, statement=[PAYMENTS, *made.statement]) if reading.get("row_pays") else made, how_read


def _title(game: object, title: str, parameters: Parameters) -> str:
    """Return the game's own title, or else one from the name of its source, with its parameters."""
    if not title and isinstance(game, str | os.PathLike):
        stem = Path(os.fspath(game).rpartition(".py:")[2]).stem
        words = re.sub(r"_|(?<=[a-z])-(?=[a-z])", " ", stem)
        title = words[:1].upper() + words[1:]
    values = ", ".join(f"{name} = {value}" for name, value in parameters.items())
    return f"{title} ({values})".lstrip() if values else title
