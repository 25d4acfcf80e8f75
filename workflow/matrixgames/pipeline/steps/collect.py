"""Join an experiment's batches into its tables."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from matrixgames.concepts import registry
from matrixgames.documents.display import Row
from matrixgames.pipeline import grid, targets
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import games, learning, measures, parquet, parts, render, schema, tables
from matrixgames.pipeline.store.traces import Played

MOST_ROWS = 500  # of a concept's table in Markdown and LaTeX, which are for reading


def run(job: Job) -> None:
    """Write the records as parquet, and the tables for people also as CSV, Markdown and LaTeX."""
    experiment, inputs = job.experiment, job.inputs
    stamp = {"experiment": experiment, "workdir": os.path.relpath(Path.cwd(), job.folder)}
    checked = tables.by_question(parts.rows(*inputs["answers"]))

    def record(name: str, table: pa.Table) -> None:
        parquet.write(job.out / f"{name}.parquet", table, **stamp)

    def show(name: str, table: pa.Table, shown: list[str], title: str, **view: object) -> None:
        about = stamp | {"title": f"{job.name}: {title}" if title else job.name, "shown": shown}
        render.write_all(job.out / f"{name}.parquet", table, about | view)

    endings: list[Played] = []  # each run with its last checkpoint alone

    def checkpoints(part: Path) -> Iterator[Row]:
        for played in parts.runs(part):
            endings.append(replace(played, trace=played.trace[-1:]))
            yield from (row | {"case": played.case} for row in played.trace)

    # These three may be large, so they are written a batch at a time.
    parquet.concatenate(job.out / "games.parquet", map(_games, inputs["games"]), schema.GAMES, **stamp)
    parquet.concatenate(job.out / "nodes.parquet", map(_nodes, inputs["games"]), schema.NODES, **stamp)
    traces = (parquet.table_of(checkpoints(part), schema.TRACES) for part in inputs["runs"])
    parquet.concatenate(job.out / "traces.parquet", traces, schema.TRACES, **stamp)
    record("answers", parquet.table_of(checked.values(), schema.ANSWERS))
    record("strategies", tables.strategies(experiment, checked))
    for name in ("evidence", "states"):
        record(name, tables.of_concept(experiment, checked, name))

    positions = {case.key: position for position, case in enumerate(grid.cases(experiment))}
    measured = sorted(parts.rows(*inputs["measures"]), key=lambda row: positions[row["case"]])
    summary, shown = tables.summary(experiment, checked, endings, measured)
    show("summary", summary, shown, "", note=tables.on_summary(experiment, summary))
    for name in targets.concept_tables(experiment):
        concept, records = registry.TABLES[name]
        table, shown = tables.of_question(experiment, checked, name)
        title = records.title or registry.concept(concept).question
        note = tables.on_concept(experiment, concept, table)
        show(name, table, shown, title, note=note, most_rows=MOST_ROWS)
    if experiment["measures"]:
        show("measures", *tables.for_people(experiment, measures.table(measured)), "measures")
    if experiment["play"] is not None:
        for name, (table, view) in learning.tables_of(experiment, endings).items():
            show(name, table, title=name.replace("_", " "), **view)


def _games(part: Path) -> pa.Table:
    return parquet.table_of(parts.rows(part), schema.GAMES)


def _nodes(part: Path) -> pa.Table:
    trees = (games.to_table(stored.case, stored.nodes) for stored in parts.games(part) if stored.nodes)
    return pa.concat_tables([schema.NODES.empty_table(), *trees])
