"""A worked solution for each case, and one handout that has the games alone."""

import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Solution
from matrixgames.core.errors import InputError, notice
from matrixgames.documents import saving
from matrixgames.documents.blocks import Block, Document, heading
from matrixgames.documents.lines import line
from matrixgames.explain.sheet import exercise, sheet
from matrixgames.explain.solved import solution_of
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.pipeline import generation
from matrixgames.pipeline.config import grid
from matrixgames.pipeline.config.grid import Case, Experiment
from matrixgames.pipeline.store import answers
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.parquet import Row
from matrixgames.runtime import files, progress

ENDINGS = (".html", ".tex")


def run(summary: Path, config: Experiment, sheets: Path) -> None:
    """`config` names the source as this run finds it; the other keys are the stored ones."""
    folder = Folder(summary.parent)
    with files.replacing(sheets) as unfinished:
        unfinished.mkdir()
        exercises: list[Block] = []
        for number, name, document in _sheets(folder, {**folder.experiment, **config}):
            _save(document, unfinished / name)
            exercises += [heading("Exercise {}", str(number)), *exercise(document)]
        _save(Document(line(folder.path.name), tuple(exercises)), unfinished / "exercises")


def _sheets(folder: Folder, config: Experiment) -> Iterator[tuple[int, str, Document]]:
    """Each with its case's number, and the stem of its files. A case that failed has none."""
    cases = {case.key: (number, case) for number, case in enumerate(grid.cases(config), 1)}
    first = generation.requests(config)[0].concept
    found = {row["case"]: row for row in folder.answers() if row["concept"] == first and not row["error"]}
    is_flattened = None
    for stored in (stored for stored in folder.games() if stored.case in found):
        (number, case), game = cases[stored.case], stored.game()
        progress.report(f"writing sheet {number:,} of {len(cases):,}")
        solve = partial(_solution, config, game, found[case.key])
        # A tree that was solved in its normal form is stored so, but its sheet is of the tree.
        if is_flattened is not False and isinstance(game, MatrixGame):
            made = _from_source(config, case)
            is_flattened = isinstance(made, GameTree)
            game = made if is_flattened else game
        title = f"{folder.path.name} {number}: {case.key}" if config["parameters"] else folder.path.name
        try:
            document = sheet(game, title, family=config["game"], solve=solve)
        except (InputError, TimeoutError) as error:
            notice(f"{case.key} has no sheet: {error}")
            continue
        slug = re.sub(r"[^A-Za-z0-9=.-]+", "_", case.key)[:80]
        yield number, f"{number:0{len(str(len(cases)))}}-{slug}", document


def _from_source(config: Experiment, case: Case) -> Any:
    with warnings.catch_warnings(action="ignore"):  # they were given when the games were stored
        return generation.in_form(generation.open_source(config, case).game(case.parameters), config)


def _solution(config: Experiment, game: Any, answer: Row) -> Solution:
    """For the summary of a large game: the stored equilibrium, checked again, if there is one."""
    request = solving.completed(generation.requests(config)[0], game.outline)
    if request.concept == solving.concept_for(Request(), game.outline):
        candidate = answers.from_text(answer["candidate"])
        if solutions := solving.check(*solving.prepared(game, request), candidate).solutions:
            return solutions[0]
    return solution_of(game, config["time_limit"])


def _save(document: Document, stem: Path) -> None:
    for ending in ENDINGS:
        saving.save(document, stem.with_name(stem.name + ending))
