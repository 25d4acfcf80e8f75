"""Write the table of one of an experiment's concepts."""

from pathlib import Path

from matrixgames.concepts import registry
from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.store import notes, parquet, render, tables


def run(config: Experiment, answers: list[Path], table: Path) -> None:
    name = table.stem
    checked = tables.by_question(parquet.rows_of_all(answers))
    found, shown = tables.for_people(config, tables.of_concept(config, checked, name))
    title = f"{table.parent.name}: {registry.concept(name).question}"
    note = notes.on_concept(config, name, found)
    about = {"title": title, "shown": shown, "note": note, "experiment": config}
    render.write_all(table, found, about)
