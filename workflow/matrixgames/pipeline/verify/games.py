"""Is each stored game the one that its case names? Where the source is at hand, it is made again."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matrixgames.core.errors import CheckError, InputError
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.structure import CHANCE, LEAF
from matrixgames.games.trees.tree import GameTree
from matrixgames.pipeline import making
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
        if not path.is_file() or content not in (None, fingerprint.of_file(path)):
            findings.notice(f"{path.name} is gone or has changed, so the games were not made again")
            return None
    return experiment


def _remake(experiment: Experiment, stored: Sequence[StoredGame], findings: Findings, is_sure: bool) -> None:
    make, cases = making.maker(experiment), {case.key: case for case in grid.cases(experiment)}
    contents = {one.case: _content(one.game()) for one in stored if not one.error}
    everywhere = set(contents.values())
    for one in stored:
        try:
            with warnings.catch_warnings(action="ignore"):
                right = _content(make(cases[one.case]))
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


def _content(game: Any) -> int:
    """A hash of all that matters to a solution, whatever order a release gives a tree's nodes."""
    if isinstance(game, MatrixGame):
        payoffs = tuple(tuple(map(tuple, own.texts())) for own in game.payoffs)
        return hash((payoffs, game.rows, game.columns, game.players))
    if not isinstance(game, GameTree):
        return hash(repr(game))
    # As text, because Python hashes -1 and -2 alike.
    tables = {0: game.infosets[0], 1: game.infosets[1], CHANCE: game.lotteries, LEAF: game.outcomes}
    own = {mover: [hash((mover, repr(entry))) for entry in table] for mover, table in tables.items()}
    movers, entries, starts, children = (
        one.tolist() for one in (game.movers, game.entries, game.starts, game.children)
    )
    below = [0] * len(movers)
    for node in reversed(range(len(movers))):
        subtrees = (below[child] for child in children[starts[node] : starts[node + 1]])
        below[node] = hash((own[movers[node]][entries[node]], *subtrees))
    return hash((below[0], game.players))
