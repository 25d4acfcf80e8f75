"""Is each stored game the one that its case names? Where the source is at hand, it is made again."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from matrixgames.core.errors import CheckError, InputError
from matrixgames.pipeline import generation
from matrixgames.pipeline.config import grid
from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.planning import fingerprint
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.store.games import StoredGame
from matrixgames.pipeline.verify.findings import Findings


def check(folder: Folder, stored: Sequence[StoredGame], findings: Findings, run_code: bool) -> None:
    for one in stored:
        if one.row["digest"] != one.digest():
            findings.faults.append(f"{one.case}: its game is not the one that was stored for it")
    trees = sum(len(one.nodes) for one in stored if one.nodes)
    if not folder.is_format_1 and len(folder.table("nodes")) != trees:
        findings.faults.append("nodes has rows that belong to no game")
    if experiment := with_source(folder, findings, run_code):
        # Format 1 has no record of what a file held, so there a difference may be an edit since the run.
        _remake(experiment, stored, findings, is_sure=not (folder.is_format_1 and experiment["file"]))


def with_source(folder: Folder, findings: Findings, run_code: bool) -> Experiment | None:
    """The experiment with its paths as they are from here, if its games can be made again."""
    experiment = dict(folder.experiment)
    if grid.family_name(experiment):
        return experiment
    if not experiment["file"] and not run_code:
        findings.notice("the games were not made again, since that would run your code; --run-code does")
        return None
    workdir = folder.path / folder.stamp.get("workdir", "../..")
    key = "file" if experiment["file"] else "game"
    experiment[key] = os.path.normpath(workdir / experiment[key])
    for name, content in folder.stamp.get("sources", {experiment[key]: None}).items():
        path = Path(name) if content is None else workdir / name
        is_unchanged = path.is_file() if content is None else content == fingerprint.of_file(path)
        if not is_unchanged:
            findings.notice(f"{path.name} is gone or has changed, so the games were not made again")
            return None
    return experiment


def _remake(experiment: Experiment, stored: Sequence[StoredGame], findings: Findings, is_sure: bool) -> None:
    make, cases = generation.maker(experiment), {case.key: case for case in grid.cases(experiment)}
    contents = {one.case: one.game().content() for one in stored if not one.error}
    everywhere = set(contents.values())
    for one in stored:
        try:
            with warnings.catch_warnings(action="ignore"):
                right = make(cases[one.case]).content()
        except InputError as error:
            if not one.error:
                findings.notice(f"not every game could be made again: {error}")
            continue
        if one.error and one.error.startswith(("the process died", "out of memory")):
            continue
        with findings.noting(one.case):
            if right != contents.get(one.case) and (is_sure or right in everywhere):
                raise CheckError("the stored game is not the one that its source makes for this case")
        if right != contents.get(one.case) and not is_sure:
            findings.notice(f"{experiment['file']} no longer gives the stored games")
