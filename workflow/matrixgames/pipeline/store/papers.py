"""Stored experiments as a paper takes them, and a paper's tables as they are stored."""

from fractions import Fraction
from pathlib import Path

import pyarrow as pa

from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.games.forms import explicit
from matrixgames.papers.catalogue import FORMULATIONS, Paper
from matrixgames.papers.inputs import Results, StoredCase
from matrixgames.pipeline.store import answers, parquet, render, traces
from matrixgames.pipeline.store.folder import Folder


def results_of(paper: Paper, results: Path) -> Results:
    return {name: _cases(results / name) for name in paper.experiments}


def formulations(results: Path) -> tuple[list[Row], list[Row], float]:
    """Return the summaries of the slides' integer program and of the proof, and the seconds for a case."""
    program, proof = (Folder(results / name) for name in FORMULATIONS)
    seconds = program.experiment["concept"]["find-the-square"]["search"]["seconds"]
    return program.table("summary").to_pylist(), proof.table("summary").to_pylist(), seconds


def _cases(path: Path) -> list[StoredCase]:
    """Return each case of an experiment, with its first concept's answer and its first run."""
    folder = Folder(path)
    games, played = {one.case: one for one in folder.games()}, parquet.by_case(folder.table("traces"))
    first = next(iter(folder.experiment["concept"]))
    candidates = {row["case"]: row["candidate"] for row in folder.answers() if row["concept"] == first}
    cases = []
    for row in folder.table("summary").to_pylist():
        if row["error"]:
            raise CheckError(f"{path.name}: {row['case']}: {row['error']}")
        game, own = games[row["case"]].game(), played[row["case"]]
        run = [one for one in own if (one["run"], one["run_seed"]) == (own[0]["run"], own[0]["run_seed"])]
        profiles = list(answers.from_text(candidates[row["case"]]).profiles)
        cases.append(StoredCase(game, row, profiles, traces.trace_of(explicit(game), run) if run else None))
    return cases


def table_of(rows: list[Row]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {key: str(cell) if isinstance(cell, Fraction) else cell for key, cell in row.items()}
            for row in rows
        ]
    )


def write_table(path: Path, rows: list[Row], title: str) -> None:
    shown = [name for name in rows[0] if name != "colouring"]
    render.write_all(path, table_of(rows), {"title": title, "shown": shown})
