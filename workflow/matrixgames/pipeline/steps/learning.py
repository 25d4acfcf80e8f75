"""Write the tables that compare an experiment's learning runs."""

from pathlib import Path

from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import learning, parts, render


def run(config: Experiment, runs: list[Path], table: Path) -> None:
    for name, (found, view) in learning.tables_of(config, parts.runs(*runs)).items():
        about = {"title": f"{table.parent.name}: {name.replace('_', ' ')}", "experiment": config, **view}
        render.write_all(table.with_stem(name), found, about)
