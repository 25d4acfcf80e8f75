"""The figures of an experiment's learning runs."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.figure import Figure

from matrixgames.charts.learning import SIZES, by_run, convergence, exploitability, is_drawable, trajectory
from matrixgames.charts.sweep import Sweep
from matrixgames.documents.display import Row
from matrixgames.games.choices import Profile
from matrixgames.games.forms import explicit
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.learning import registry
from matrixgames.learning.reading import read_runs
from matrixgames.pipeline import grid
from matrixgames.pipeline.store import answers
from matrixgames.pipeline.store.folder import Folder


def learning_figures(folder: Folder, summary: Sequence[Row]) -> dict[str, Figure]:
    table = folder.table("traces")
    sweep = Sweep.of(summary, grid.names(folder.experiment))
    light = table.select([field.name for field in table.schema if not pa.types.is_list(field.type)])
    labels = {run.name: registry.label(run) for run in read_runs(folder.experiment["play"])}
    runs = by_run(filter(is_drawable, light.to_pylist()), labels)
    if not runs:
        return {}
    first = {trace[0]["case"]: trace for trace in reversed(next(iter(runs.values())))}
    figures = {"exploitability": exploitability(sweep, runs), "convergence": convergence(sweep, first)}
    for one in folder.games():
        if one.case in first and {len(one.row[side] or ()) for side in ("rows", "columns")} <= SIZES:
            own = by_run(table.filter(pc.equal(table["case"], one.case)).to_pylist(), labels)
            traces, case = [seeds[0] for seeds in own.values()], one.case if sweep.axes else ""
            return figures | {
                "trajectory": trajectory(
                    normal_form(explicit(one.game())), traces, _equilibria(folder, one.case), case
                )
            }
    return figures


def _equilibria(folder: Folder, case: str) -> Sequence[Profile]:
    for row in folder.answers():
        if (row["case"], row["concept"], row["error"]) == (case, "nash", None):
            return answers.from_text(row["candidate"]).profiles
    return ()
