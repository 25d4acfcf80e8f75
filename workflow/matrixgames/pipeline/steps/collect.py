"""Join an experiment's batches into its tables."""

import os
from pathlib import Path

import pyarrow as pa

from matrixgames.pipeline import fingerprint, generation, targets, watching
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parquet, parts, render, schema, tables
from matrixgames.pipeline.store.games import to_table
from matrixgames.runtime import files


def run(config: Experiment, games: list[Path], answers: list[Path], runs: list[Path], summary: Path) -> None:
    folder = summary.parent
    sources = {str(path): fingerprint.of_file(path) for path in generation.source_files(config)}
    sources |= watching.recorded(
        path.with_name(step + watching.ENDING) for path in games for step in ("generate", "solve")
    )
    about = {"experiment": config, "sources": sources, "workdir": os.path.relpath(Path.cwd(), folder)}
    checked = tables.by_question(parts.rows(*answers))
    pieces = {
        "games": (map(_games, games), schema.GAMES),
        "nodes": (map(_nodes, games), schema.NODES),
        "answers": ([parquet.table_of(checked.values(), schema.ANSWERS)], schema.ANSWERS),
        "traces": (map(_checkpoints, runs), schema.TRACES),
    }
    for name, (own, columns) in pieces.items():
        parquet.concatenate(folder / f"{name}.parquet", own, columns, **about)
    parquet.write(folder / "strategies.parquet", tables.strategies(config, checked), **about)
    for name in ("evidence", "states"):
        parquet.write(folder / f"{name}.parquet", tables.of_concept(config, checked, name), **about)
    table, shown = tables.summary(config, checked, parts.runs(*runs))
    note = tables.on_summary(config, table)
    render.write_all(summary, table, about | {"title": folder.name, "shown": shown, "note": note})
    _remove_outdated(folder, config)


def _games(part: Path) -> pa.Table:
    return parquet.table_of(parts.rows(part), schema.GAMES)


def _nodes(part: Path) -> pa.Table:
    trees = (to_table(one.case, one.nodes) for one in parts.games(part) if one.nodes)
    return pa.concat_tables([schema.NODES.empty_table(), *trees])


def _checkpoints(part: Path) -> pa.Table:
    rows = (row | {"case": played.case} for played in parts.runs(part) for row in played.trace)
    return parquet.table_of(rows, schema.TRACES)


def _remove_outdated(folder: Path, config: Experiment) -> None:
    """Remove the answers to questions that the config no longer asks, which are not about these games."""
    for name in set(targets.FURTHER).difference(targets.further_tables(config)):
        for ending in targets.RENDERINGS:
            files.remove(folder / f"{name}.{ending}")
    if not config["formulas"]:
        files.remove(folder / "formulas.json")
    if not config["explain"]:
        files.remove(folder / "sheets")
