"""Draw an experiment's figures."""

from pathlib import Path

from matrixgames import concepts
from matrixgames.checks.nash import certify
from matrixgames.formats import files
from matrixgames.games.choices import Pair
from matrixgames.pipeline import making
from matrixgames.pipeline.steps.learning_figures import learning_figures
from matrixgames.pipeline.store import answers, formulas, parquet
from matrixgames.pipeline.store.folder import Folder
from matrixgames.reporting import drawing
from matrixgames.reporting.charts.figures import sweep_figures
from matrixgames.reporting.formulas.figures import figure as formulas_figure


def run(summary: Path, figures: Path) -> None:
    folder = Folder(summary.parent)
    rows, names = folder.table("summary").to_pylist(), list(folder.experiment["parameters"])
    named = (row["players"] for row in parquet.rows(folder.file("games"), ["players"]) if row["players"])
    strategies = parquet.rows(folder.file("strategies"))
    drawn = sweep_figures(
        rows, names, strategies, next(named, ("Row", "Column")), _listed_payoffs(folder, rows)
    )
    drawn |= learning_figures(folder, rows)
    if folder.experiment["formulas"] and (
        found := formulas.labelled(formulas.read(folder.path, folder.experiment))
    ):
        drawn["formulas"] = formulas_figure(found)
    with files.replacing(figures) as partial:
        partial.mkdir()
        for name, figure in drawn.items():
            drawing.save(figure, partial / name)


def _listed_payoffs(folder: Folder, summary: list[parquet.Row]) -> dict[str, list[Pair]]:
    """Of every equilibrium, where general-sum games have theirs listed."""
    if not any(row.get("equilibria") and row["lower"] is None for row in summary):
        return {}
    listed = {row["case"]: row["candidate"] for row in folder.answers() if row["concept"] == "nash"}
    request = next(request for request in making.requests(folder.experiment) if request.concept == "nash")
    payoffs = {}
    for one in folder.games():
        if listed[one.case]:
            game = concepts.load("nash").form(one.game(), request)
            payoffs[one.case] = [
                certify(game, own).payoffs for own in answers.from_text(listed[one.case]).profiles
            ]
    return payoffs
