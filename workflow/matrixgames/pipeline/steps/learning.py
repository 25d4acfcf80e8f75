"""Write the table that compares an experiment's learning runs."""

from pathlib import Path

import pyarrow as pa

from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.store import parquet, render, schema, tables


def run(config: Experiment, runs: list[Path], table: Path) -> None:
    played = pa.concat_tables(parquet.read(path).cast(schema.RUNS).drop_columns("trace") for path in runs)
    found, shown = tables.for_people(config, played)
    title = f"{table.parent.name}: learning"
    render.write_all(table, found, {"title": title, "shown": shown, "experiment": config})
