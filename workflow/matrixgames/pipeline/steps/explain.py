"""A worked solution for each case, and one handout that has the questions alone."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request, Result
from matrixgames.core.errors import InputError, notice
from matrixgames.documents import saving
from matrixgames.documents.blocks import Document
from matrixgames.games.game import Game
from matrixgames.pipeline import generation, grid, targets
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import answers, parts, tables
from matrixgames.runtime import progress
from matrixgames.teaching.exercises import exercise
from matrixgames.teaching.sheets import Exercise, questions, sheet, solved


def run(job: Job) -> None:
    """Write sheets/, in HTML and LaTeX."""
    sheets, stems = job.out / "sheets", targets.sheets(job.experiment)
    sheets.mkdir()
    exercises = {}
    for number, case, worked in _exercises(job):
        title = f"{job.name} {number}: {case}" if grid.names(job.experiment) else job.name
        _save(sheet(replace(worked, title=title)), sheets, stems[case])
        exercises[number] = replace(worked, solution=())
    _save(questions(job.name, dict(sorted(exercises.items()))), sheets, "exercises")


def _exercises(job: Job) -> Iterator[tuple[int, str, Exercise]]:
    """Make each case's exercise, with its number and key. A case that failed has none."""
    experiment = job.experiment
    cases = {case.key: (number, case) for number, case in enumerate(grid.cases(experiment), 1)}
    checked = tables.by_question(parts.rows(*job.inputs["answers"]))
    for stored in parts.games(*job.inputs["games"]):
        number, case = cases[stored.case]
        request = generation.requests(experiment, case)[0]
        if (answer := checked[case.key, request.concept])["error"]:
            continue
        progress.report(f"writing sheet {number:,} of {len(cases):,}")
        game, parameters = stored.game(), generation.game_parameters(experiment, case)
        solve = partial(_result, game, request, answer["candidate"])
        try:
            worked = exercise(
                game,
                game.title,
                parameters=parameters,
                concept=request.concept,
                family=experiment["game"],
                solve=solve,
            )
        except (InputError, TimeoutError) as error:
            notice(f"{case.key} has no sheet: {error}")
            continue
        yield number, case.key, worked


def _result(game: Game, request: Request, candidate: str) -> Result:
    """Solve a game that is too large to work through, or check its stored equilibrium if it has one."""
    is_nash = solving.concept_for(request, game.outline) == solving.concept_for(Request(), game.outline)
    if is_nash and (result := answers.rechecked(game, request, candidate)).solutions:
        return result
    return solved(game, Request(time_limit=request.time_limit))


def _save(document: Document, folder: Path, stem: str) -> None:
    for name in targets.named([stem], targets.SHEET_FORMATS):
        saving.save(document, folder / name)
