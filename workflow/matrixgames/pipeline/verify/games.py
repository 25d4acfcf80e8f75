"""Is each stored game the one that its case names? Where the source is at hand, it is made again."""

import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from matrixgames.core.errors import CheckError, InputError
from matrixgames.games.game import Game
from matrixgames.pipeline import fingerprint, generation, grid
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.verify.findings import Findings

Remake = Callable[[str], Game]  # makes a case's game from its source
# A game that failed in one of these ways may well be made on another machine.
_ACCIDENTS = ("the process died", "out of memory", "the time limit of", "too many megabytes")


def check(folder: Folder, stored: Sequence[StoredGame], findings: Findings, run_code: bool) -> Remake | None:
    """Check the stored games, and return the way to make them again, if there is one."""
    for one in stored:
        if one.row["digest"] != one.digest():
            findings.faults.append(f"{one.case}: its game is not the one that was stored for it")
    trees = sum(len(one.nodes.movers) for one in stored if one.nodes)
    if not folder.is_format_1 and len(folder.table("nodes")) != trees:
        findings.faults.append("nodes has rows that belong to no game")
    if not (experiment := with_source(folder, findings, run_code)):
        return None
    remake = generation.maker_by_key(experiment)
    # Format 1 has no record of what a file held, so there a difference may be an edit since the run.
    _compare(remake, stored, findings, edited=experiment["file"] if folder.is_format_1 else None)
    return remake


def for_recheck(one: StoredGame, remake: Remake | None, findings: Findings) -> Game:
    """Return the game that a case's answers are checked against, and say what that takes on trust."""
    game = one.game()
    if game.caveat:
        findings.notice(f"the proof {game.caveat}")
    if game.is_whole:
        return game
    if remake:
        return remake(one.case)
    findings.notice(
        "the arithmetic was redone on the stored payoffs and best replies; "
        "asking your functions for them again needs --run-code"
    )
    return game


def with_source(folder: Folder, findings: Findings, run_code: bool) -> Experiment | None:
    """Return the experiment with its paths as they are from here, if its games can be made again."""
    experiment = folder.experiment.copy()
    if grid.family_name(experiment):
        return experiment
    if not experiment["file"] and not run_code:
        findings.notice("the games were not made again, since that would run your code; --run-code does")
        return None
    key: Literal["file", "game"] = "file" if experiment["file"] else "game"
    experiment[key] = source = os.path.normpath(folder.workdir / str(experiment[key]))
    for name, content in folder.stamp.get("sources", {source: None}).items():
        path = Path(name) if content is None else folder.workdir / name
        is_unchanged = path.is_file() if content is None else content == fingerprint.of_file(path)
        if not is_unchanged:
            findings.notice(f"{path.name} is gone or has changed, so the games were not made again")
            return None
    return experiment


def _compare(remake: Remake, stored: Sequence[StoredGame], findings: Findings, edited: str | None) -> None:
    """Hold each stored game against its source. `edited` names a file that may have changed since the run."""
    contents = {one.case: one.game().content() for one in stored if not one.error}
    everywhere = set(contents.values())
    for one in stored:
        if one.error and any(cause in one.error for cause in _ACCIDENTS):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                right = remake(one.case).content()
        except InputError as error:
            if not one.error:
                findings.notice(f"not every game could be made again: {error}")
            continue
        with findings.noting(one.case):
            if right != contents.get(one.case) and (not edited or right in everywhere):
                raise CheckError("the stored game is not the one that its source makes for this case")
        if right != contents.get(one.case) and edited:
            findings.notice(f"{edited} no longer gives the stored games")
