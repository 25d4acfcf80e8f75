"""What the steps of both papers share: stored experiments in; tables, pictures and a comparison out."""

from fractions import Fraction
from pathlib import Path
from types import ModuleType

import pyarrow as pa

from matrixgames.errors import CheckError
from matrixgames.games.square import SquareGame
from matrixgames.papers import comparison
from matrixgames.papers.catalogue import Paper
from matrixgames.papers.inputs import Row, Solved
from matrixgames.pipeline import places, records, render, store
from matrixgames.pipeline.steps.job import Job
from matrixgames.reporting import drawing

FOLDER = places.RESULTS / "papers"


def run(job: Job, paper: Paper, module: ModuleType) -> None:
    results = {name: _solved(places.RESULTS / name) for name in paper.experiments}
    try:
        printed = comparison.load(module.PRINTED)
        findings = module.regenerate(results, printed)
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CheckError(
            f"the experiments {', '.join(paper.experiments)} and the figures in {module.PRINTED.name} no "
            f"longer describe the paper's games ({error!r}); restore them, or set papers: false"
        ) from None
    for name, title in paper.tables.items():
        write_table(FOLDER / f"{name}.parquet", findings.tables[name], title)
    for name in paper.pictures:
        drawing.save(findings.pictures[name], FOLDER / name)
    store.write(
        job.output("comparison"),
        pa.Table.from_pylist(comparison.compare(paper.name, printed, findings.figures)),
    )


def write_table(path: Path, rows: list[Row], title: str) -> None:
    plain = [
        {key: str(cell) if isinstance(cell, Fraction) else cell for key, cell in row.items()} for row in rows
    ]
    shown = [name for name in rows[0] if name != "colouring"]
    render.write_all(path, pa.Table.from_pylist(plain), {"title": title, "shown": shown})


def _solved(folder: Path) -> list[Solved]:
    games, strategies, traces = (
        store.by_case(folder / f"{name}.parquet") for name in ("games", "strategies", "traces")
    )
    cases = []
    for row in store.rows(folder / "summary.parquet"):
        if row["error"]:
            raise CheckError(f"{folder.name}: {row['case']}: {row['error']}")
        game, played = records.game_of(games[row["case"]][0]), traces[row["case"]]
        found = (
            []
            if isinstance(game, SquareGame)
            else records.profiles_of(game, "equilibrium", strategies[row["case"]])
        )
        cases.append(Solved(game, row, found, records.trace_of(game, played) if played else None))
    return cases
