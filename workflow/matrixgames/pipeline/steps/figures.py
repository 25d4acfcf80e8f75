"""Draw an experiment's figures. What only some experiments need is imported when one does."""

from pathlib import Path

from matplotlib.figure import Figure

from matrixgames.charts import style
from matrixgames.charts.figures import sweep_figures
from matrixgames.checks.nash import certify
from matrixgames.concepts import solving
from matrixgames.games.choices import Pair
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.pipeline import generation
from matrixgames.pipeline.store import answers, parquet
from matrixgames.pipeline.store.folder import Folder
from matrixgames.runtime import files


def run(summary: Path, figures: Path) -> None:
    folder = Folder(summary.parent)
    rows, names = folder.table("summary").to_pylist(), list(folder.experiment["parameters"])
    named = (row["players"] for row in parquet.rows(folder.file("games"), ["players"]) if row["players"])
    strategies = parquet.rows(folder.file("strategies"))
    drawn = sweep_figures(rows, names, strategies, next(named, PLAYERS), _listed_payoffs(folder, rows))
    if folder.experiment["play"] is not None:
        from matrixgames.pipeline.steps.learning_figures import learning_figures

        drawn |= learning_figures(folder, rows)
    if folder.experiment["formulas"]:
        drawn |= _formula_figures(folder)
    with files.replacing(figures) as partial:
        partial.mkdir()
        for name, figure in drawn.items():
            style.save(figure, partial / name)


def _formula_figures(folder: Folder) -> dict[str, Figure]:
    from matrixgames.charts.formulas.figures import figure
    from matrixgames.pipeline.store import formulas

    found = formulas.labelled(formulas.read(folder.path, folder.experiment))
    return {"formulas": figure(found)} if found else {}


def _listed_payoffs(folder: Folder, summary: list[parquet.Row]) -> dict[str, list[Pair]]:
    """Of every equilibrium, where general-sum games have theirs listed."""
    if not any(row.get("equilibria") and row["lower"] is None for row in summary):
        return {}
    listed = {row["case"]: row["candidate"] for row in folder.answers() if row["concept"] == "nash"}
    request = next(request for request in generation.requests(folder.experiment) if request.concept == "nash")
    payoffs = {}
    for one in folder.games():
        if listed[one.case]:
            game = solving.prepared(one.game(), request)[0]
            payoffs[one.case] = [
                certify(game, own).payoffs for own in answers.from_text(listed[one.case]).profiles
            ]
    return payoffs
