"""Build a paper's tables from its stored experiments, and write them. `verify` builds them the same way."""

from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pyarrow as pa

from matrixgames.concepts import solving
from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.games.forms import explicit
from matrixgames.papers import comparison, layouts
from matrixgames.papers.catalogue import FORMULATIONS, Paper
from matrixgames.papers.inputs import Inputs, Outputs, StoredCase
from matrixgames.pipeline import generation
from matrixgames.pipeline.store import answers, parquet, render, traces
from matrixgames.pipeline.store.folder import Folder
from matrixgames.tables.equivalence import Witnesses


def regenerate(paper: Paper, results: Path, witnesses: Witnesses) -> tuple[Outputs, list[Row]]:
    """Compute a paper's tables from its stored experiments, and its rows of the comparison."""
    from matrixgames.papers import nim, slides  # they load Matplotlib

    printed = comparison.load(paper.name)
    inputs = Inputs({name: _cases(results / name) for name in paper.experiments}, printed, witnesses)
    outputs = {"slides": slides, "nim": nim}[paper.name].regenerate(inputs)
    return outputs, comparison.compare(paper.name, printed, outputs.figures)


def formulations(results: Path) -> list[Row]:
    """Set the slides' integer program beside the proof, from their stored experiments."""
    from matrixgames.papers import slides_square

    program, proof = (Folder(results / name) for name in FORMULATIONS)
    seconds = program.experiment["concept"]["find-the-square"]["search"]["seconds"]
    return slides_square.formulations(
        program.table("summary").to_pylist(), proof.table("summary").to_pylist(), seconds
    )


def _cases(path: Path) -> list[StoredCase]:
    """Return each case of an experiment, with its first concept's answer and its first run."""
    folder = Folder(path)
    games, played = (
        {stored.case: stored for stored in folder.games()},
        parquet.by_case(folder.table("traces")),
    )
    request = generation.requests(folder.experiment)[0]
    candidates = {
        row["case"]: row["candidate"] for row in folder.answers() if row["concept"] == request.concept
    }
    cases = []
    for row in folder.table("summary").to_pylist():
        if row["error"]:
            raise CheckError(f"{path.name}: {row['case']}: {row['error']}")
        game, checkpoints = solving.prepared(games[row["case"]].game(), request)[0], played[row["case"]]
        run = next((list(rows) for _, rows in groupby(checkpoints, itemgetter("run", "run_seed"))), [])
        profiles = list(answers.from_text(candidates[row["case"]]).profiles)
        cases.append(StoredCase(game, row, profiles, traces.trace_of(explicit(game), run) if run else None))
    return cases


def table_of(rows: list[Row]) -> pa.Table:
    """Make a table, with each fraction as its text."""
    return pa.Table.from_pylist(
        [
            {key: str(cell) if isinstance(cell, Fraction) else cell for key, cell in row.items()}
            for row in rows
        ]
    )


def write_table(path: Path, rows: list[Row], title: str) -> None:
    """Write one of a paper's tables, which people see in the paper's layout."""
    table = table_of(rows)
    render.write_all(path, table, {"title": title}, layouts.layout(path.stem, table.to_pylist()))
