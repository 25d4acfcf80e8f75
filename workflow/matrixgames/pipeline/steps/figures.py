"""Draw an experiment's figures from its stored tables. The charts of formulas are imported only if needed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.figure import Figure

from matrixgames.charts import learning, rankings, style
from matrixgames.charts import tables as table_charts
from matrixgames.charts.sweep import Sweep, cut, drawable
from matrixgames.charts.sweep_figures import Payoffs, kinds_figure, sweep_figures
from matrixgames.concepts import registry
from matrixgames.concepts.concept import Result
from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import PLAYERS, MatrixGame
from matrixgames.games.matrices.records import RecordedGame
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.learning import registry as dynamics
from matrixgames.learning.reading import read_runs
from matrixgames.pipeline import generation, grid, targets
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import answers, parquet, requested, tables
from matrixgames.pipeline.store.folder import Folder
from matrixgames.tables import cells
from matrixgames.tables.keys import TableKeys

Figures = Iterator[tuple[str, Figure]]  # each with its file's name


@style.applied()
def run(job: Job) -> None:
    """Write figures/NAME.FORMAT."""
    folder, experiment = Folder(job.folder), job.experiment
    sweep = Sweep.of(folder.table("summary").to_pylist(), grid.names(experiment), experiment["headings"])
    (job.out / "figures").mkdir()
    for figures in (_of_summary, _of_concepts, _of_runs, _of_formulas, _of_tables):
        for name, figure in figures(folder, sweep):
            style.save(figure, job.out / "figures" / name, experiment["figures"])


def _of_summary(folder: Folder, sweep: Sweep) -> Figures:
    """Draw the value or the payoffs, the strategies, and what records of plays or signalling add to those."""
    made = (row for row in parquet.rows(folder.file("games"), ["kind", "players"]) if row["players"])
    first: Row = next(made, {"kind": None, "players": PLAYERS})

    def games() -> Iterator[tuple[str, Game]]:
        return ((stored.case, stored.game()) for stored in folder.games() if not stored.row["error"])

    if first["kind"] == "records":
        recorded = {case: game for case, game in games() if isinstance(game, RecordedGame)}
        yield "matchups", rankings.matchups_figure(sweep, recorded)
    is_symmetric = first["kind"] in ("matrix", "records") and all(
        isinstance(game, MatrixGame) and game.total is not None and len(game.distinct_players) == 1
        for _, game in games()
    )
    players = ["either player"] if is_symmetric else first["players"]
    note = tables.on_figures(folder.experiment, folder.table("summary"))
    strategies = parquet.rows(folder.file("strategies"))
    yield from sweep_figures(sweep, strategies, players, _listed_payoffs(folder, sweep.rows), note).items()
    column = partial(tables.free_name, parameters=grid.names(folder.experiment))
    if sweep.axes and column("pooling") in sweep.rows[0]:
        yield "kinds", kinds_figure(sweep, column)


def _listed_payoffs(folder: Folder, summary: Sequence[Row]) -> Payoffs:
    """Find the payoffs of every equilibrium, where general-sum games have theirs listed."""
    if not any(row.get("equilibria") and row["lower"] is None for row in summary):
        return {}
    if (concept := next(iter(folder.experiment["concept"]))) != "nash":
        results = _results(folder, concept)
        return {case: [solution.payoffs for solution in result.solutions] for case, result in results}
    table = tables.without_parameters(folder.experiment, folder.table("nash"))
    by_player: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    for case, number, player, payoff in zip(
        *table.select(["case", "number", "player", "payoff"]).to_pydict().values()
    ):
        by_player[case, number][player] = payoff
    payoffs = defaultdict(list)
    for (case, _), paid in by_player.items():
        if len(paid) == 2:  # a player who never moves has no row
            payoffs[case].append(tuple(map(exact.from_text, paid.values())))
    return payoffs


def _results(folder: Folder, concept: str) -> Iterator[tuple[str, Result]]:
    """Yield each case that has an answer to this concept, with that answer."""
    candidates = {row["case"]: row["candidate"] for row in folder.answers() if row["concept"] == concept}
    position = list(folder.experiment["concept"]).index(concept)
    cases = {case.key: case for case in grid.cases(folder.experiment)}
    for stored in folder.games():
        if candidate := candidates[stored.case]:
            request = generation.requests(folder.experiment, cases[stored.case])[position]
            yield stored.case, answers.rechecked(stored.game(), request, candidate)


def _of_concepts(folder: Folder, sweep: Sweep) -> Figures:
    """Draw those of the concepts' tables that have a chart, unless every case has failed."""
    names = targets.concept_tables(folder.experiment)

    def rows(name: str) -> list[Row]:
        return tables.without_parameters(folder.experiment, folder.table(name)).to_pylist()

    for name in names:
        concept, records = registry.TABLES[name]
        if not (chart := records.chart):
            continue
        if chart.of_game and not (chart.of_sweep and (sweep.axes or chart.beside)):
            for case, result in islice(_results(folder, concept), 1):
                figure = chart.draw_game(result)
                if sweep.axes:
                    figure.suptitle(f"One case alone: {cut(case, 60)}", x=0.01, ha="left", size=8)
                yield name, figure
        elif chart.of_sweep and (drawn := rows(name)):
            beside = {table: rows(table) for table in chart.beside if table in names}
            yield name, chart.draw_sweep(sweep, drawn, **beside)


def _of_runs(folder: Folder, sweep: Sweep) -> Figures:
    if folder.experiment["play"] is None:
        return
    table = folder.table("traces")
    without_weights = table.select([field.name for field in table.schema if not pa.types.is_list(field.type)])
    labels = {run.name: dynamics.label(run) for run in read_runs(folder.experiment["play"])}
    if not (runs := learning.by_run(filter(learning.is_drawable, without_weights.to_pylist()), labels)):
        return
    first_run = {trace[0]["case"]: trace for trace in reversed(next(iter(runs.values())))}
    yield "exploitability", learning.exploitability(sweep, runs)
    yield "convergence", learning.convergence(sweep, first_run)
    small = (
        stored
        for stored in folder.games()
        if stored.case in first_run
        and {len(stored.row[side] or ()) for side in ("rows", "columns")} <= learning.SIZES
    )
    for stored in islice(small, 1):
        of_case = learning.by_run(table.filter(pc.equal(table["case"], stored.case)).to_pylist(), labels)
        solved = [
            row
            for row in folder.answers()
            if (row["case"], row["concept"], row["error"]) == (stored.case, "nash", None)
        ]
        equilibria = answers.from_text(solved[0]["candidate"]).profiles if solved else ()
        game, traces = normal_form(explicit(stored.game())), [seeds[0] for seeds in of_case.values()]
        yield "trajectory", learning.trajectory(game, traces, equilibria, stored.case if sweep.axes else "")


def _of_formulas(folder: Folder, sweep: Sweep) -> Figures:
    if folder.experiment["formulas"]:
        from matrixgames.charts.formulas import figure
        from matrixgames.pipeline.store import formulas

        if games := formulas.labelled(formulas.read(folder.path, folder.experiment)):
            yield "formulas", figure(games, sweep.headings)


def _of_tables(folder: Folder, sweep: Sweep) -> Figures:
    """Draw each table on request that asks for it, unless it could not be made."""
    records = requested.Records(folder)
    for name, keys in folder.experiment["tables"].items():
        if keys["figure"] and "error" not in parquet.stamp_of(folder.file(f"tables/{name}")):
            table = records.pivot(TableKeys(**keys))
            chosen = table.keys
            columns = [", ".join(key) if chosen.columns else sweep.heading(key[0]) for key in table.columns]
            labels = {"rows": [", ".join(key) for key in table.rows], "columns": columns}
            headings = {
                side: ", ".join(map(sweep.heading, chosen.named[side]))
                for side in ("rows", "columns", "values")
            }
            numbers = np.array([[drawable(cells.point(cell)) for cell in row] for row in table.cells()])
            drawn = table_charts.Drawn(Sweep([], labels, headings), numbers, table.texts())
            yield name, {"lines": table_charts.lines, "map": table_charts.heat_map}[keys["figure"]](drawn)
