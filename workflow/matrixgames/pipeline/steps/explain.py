"""A worked solution for each case, and one handout that has the questions alone."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from matrixgames.concepts import solving
from matrixgames.concepts.result import Request, Result
from matrixgames.core.errors import InputError, notice
from matrixgames.documents import saving
from matrixgames.documents.blocks import Document
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.pipeline import generation, grid
from matrixgames.pipeline.grid import Case, Experiment
from matrixgames.pipeline.store import answers
from matrixgames.pipeline.store.folder import Folder
from matrixgames.runtime import files, progress
from matrixgames.teaching.exercises import exercise
from matrixgames.teaching.sheets import Exercise, questions, sheet
from matrixgames.teaching.solved import solved

ENDINGS = (".html", ".tex")


def run(summary: Path, config: Experiment, sheets: Path) -> None:
    """Write the sheets. `config` names the source as this run finds it; other keys are the stored ones."""
    folder = Folder(summary.parent)
    with files.replacing(sheets) as unfinished:
        unfinished.mkdir()
        exercises = {}
        for number, name, title, made in _exercises(folder, {**folder.experiment, **config}):
            _save(sheet(replace(made, title=title)), unfinished / name)
            exercises[number] = replace(made, solution=())
        _save(questions(folder.path.name, exercises), unfinished / "exercises")


def _exercises(folder: Folder, config: Experiment) -> Iterator[tuple[int, str, str, Exercise]]:
    """Make each with its case's number, and its sheet's stem and title. A case that failed has none."""
    cases = {case.key: (number, case) for number, case in enumerate(grid.cases(config), 1)}
    first = generation.requests(config)[0].concept
    found = {row["case"]: row for row in folder.answers() if row["concept"] == first and not row["error"]}
    is_flattened = None
    for stored in (stored for stored in folder.games() if stored.case in found):
        (number, case), game = cases[stored.case], stored.game()
        progress.report(f"writing sheet {number:,} of {len(cases):,}")
        solve = partial(_result, config, game, found[case.key])
        # A tree that was solved in its normal form is stored so, but its sheet is of the tree.
        if is_flattened is not False and game.kind == "matrix":
            original = _from_source(config, case)
            is_flattened = original.kind == "tree"
            game = original if is_flattened else game
        title = f"{folder.path.name} {number}: {case.key}" if config["parameters"] else folder.path.name
        try:
            made = exercise(game, game.title, parameters=case.parameters, family=config["game"], solve=solve)
        except (InputError, TimeoutError) as error:
            notice(f"{case.key} has no sheet: {error}")
            continue
        slug = re.sub(r"[^A-Za-z0-9=.-]+", "_", case.key)[:80]
        yield number, f"{number:0{len(str(len(cases)))}}-{slug}", title, made


def _from_source(config: Experiment, case: Case) -> Game:
    with warnings.catch_warnings(action="ignore"):  # they were given when the games were stored
        return generation.in_form(generation.open_source(config, case).game(case.parameters), config)


def _result(config: Experiment, game: Game, answer: Row) -> Result:
    """Solve a game that is too large to work through, or check its stored equilibrium if it has one."""
    request = solving.completed(generation.requests(config)[0], game.outline)
    if request.concept == solving.concept_for(Request(), game.outline):
        candidate = answers.from_text(answer["candidate"])
        if (result := solving.check(*solving.prepared(game, request), candidate)).solutions:
            return result
    return solved(game, Request(time_limit=config["time_limit"]))


def _save(document: Document, stem: Path) -> None:
    for ending in ENDINGS:
        saving.save(document, stem.with_name(stem.name + ending))
