"""Write a table of one of an experiment's concepts."""

from pathlib import Path

from matrixgames.concepts import registry
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parts, render, tables


def run(config: Experiment, answers: list[Path], table: Path) -> None:
    name = table.stem
    checked = tables.by_question(parts.rows(*answers))
    found, shown = tables.of_question(config, checked, name)
    concept, records = registry.TABLES[name]
    title = f"{table.parent.name}: {records.title or registry.concept(concept).question}"
    note = tables.on_concept(config, concept, found)
    about = {"title": title, "shown": shown, "note": note, "experiment": config}
    render.write_all(table, found, about)
