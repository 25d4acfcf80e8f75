"""Draw an experiment's figures. What only some experiments need is imported when one does."""

from functools import partial

from matplotlib.figure import Figure

from matrixgames.charts import rankings, style
from matrixgames.charts.sweep import Sweep
from matrixgames.charts.sweep_figures import kinds_figure, sweep_figures
from matrixgames.concepts import solving
from matrixgames.documents.display import Row
from matrixgames.games.choices import Pair
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.pipeline import generation, grid, targets
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import answers, parquet, tables
from matrixgames.pipeline.store.folder import Folder

OF_TABLES = {"ratings": rankings.ratings_figure, "bootstrap": rankings.bootstrap_figure}


@style.applied()
def run(job: Job) -> None:
    folder = Folder(job.folder)
    rows, names = folder.table("summary").to_pylist(), grid.names(folder.experiment)
    named = (row["players"] for row in parquet.rows(folder.file("games"), ["players"]) if row["players"])
    strategies = parquet.rows(folder.file("strategies"))
    others = tables.on_figures(folder.experiment, folder.table("summary"))
    drawn = sweep_figures(
        Sweep.of(rows, names), strategies, next(named, PLAYERS), _listed_payoffs(folder, rows), others
    )
    sweep, column = Sweep.of(rows, names), partial(tables.free_name, parameters=names)
    if sweep.axes and column("pooling") in rows[0]:
        drawn["kinds"] = kinds_figure(sweep, column)
    drawn |= _concept_figures(folder, sweep)
    if folder.experiment["play"] is not None:
        from matrixgames.pipeline.steps.learning_figures import learning_figures

        drawn |= learning_figures(folder, rows)
    if folder.experiment["formulas"]:
        drawn |= _formula_figures(folder)
    (job.out / "figures").mkdir()
    for name, figure in drawn.items():
        style.save(figure, job.out / "figures" / name, job.experiment["figures"])


def _concept_figures(folder: Folder, sweep: Sweep) -> dict[str, Figure]:
    """Draw those of the concepts' tables that have a figure, unless every case has failed."""
    names = [name for name in targets.concept_tables(folder.experiment) if name in OF_TABLES]
    found = {
        name: tables.without_parameters(folder.experiment, folder.table(name)).to_pylist() for name in names
    }
    return {name: OF_TABLES[name](sweep, rows) for name, rows in found.items() if rows}


def _formula_figures(folder: Folder) -> dict[str, Figure]:
    from matrixgames.charts.formulas.figures import figure
    from matrixgames.pipeline.store import formulas

    found = formulas.labelled(formulas.read(folder.path, folder.experiment))
    return {"formulas": figure(found)} if found else {}


def _listed_payoffs(folder: Folder, summary: list[Row]) -> dict[str, list[Pair]]:
    """Find the payoffs of every equilibrium, where general-sum games have theirs listed."""
    if not any(row.get("equilibria") and row["lower"] is None for row in summary):
        return {}
    request = generation.requests(folder.experiment)[0]
    listed = {row["case"]: row["candidate"] for row in folder.answers() if row["concept"] == request.concept}
    payoffs = {}
    for one in folder.games():
        if listed[one.case]:
            result = solving.check(
                *solving.prepared(one.game(), request), answers.from_text(listed[one.case])
            )
            payoffs[one.case] = [solution.payoffs for solution in result.solutions]
    return payoffs
