"""Join an experiment's batches into its tables."""

import os
from pathlib import Path

import pyarrow as pa

from matrixgames.pipeline import fingerprint, generation, watching
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.planning import targets
from matrixgames.pipeline.store import notes, parquet, render, schema, tables
from matrixgames.runtime import files


def run(
    config: Experiment,
    games: list[Path],
    nodes: list[Path],
    answers: list[Path],
    runs: list[Path],
    summary: Path,
) -> None:
    folder = summary.parent
    sources = {str(path): fingerprint.of_file(path) for path in generation.source_files(config)}
    sources |= watching.recorded(
        path.with_name(step + watching.ENDING) for path in games for step in ("generate", "solve")
    )
    about = {"experiment": config, "sources": sources, "workdir": os.path.relpath(Path.cwd(), folder)}
    checked = tables.by_question(parquet.rows_of_all(answers))
    parts = {
        "games": (map(parquet.read, games), schema.GAMES),
        "nodes": (map(parquet.read, nodes), schema.NODES),
        "answers": ((parquet.read(path).drop_columns("rows") for path in answers), schema.ANSWERS),
        "traces": (map(_checkpoints, runs), schema.TRACES),
    }
    for name, (pieces, columns) in parts.items():
        parquet.concatenate(folder / f"{name}.parquet", pieces, columns, **about)
    parquet.write(folder / "strategies.parquet", tables.strategies(config, checked), **about)
    for name in ("evidence", "states"):
        parquet.write(folder / f"{name}.parquet", tables.of_concept(config, checked, name), **about)
    table, shown = tables.summary(config, checked, parquet.rows_of_all(runs))
    note = notes.on_summary(config, table)
    render.write_all(summary, table, about | {"title": folder.name, "shown": shown, "note": note})
    _remove_outdated(folder, config)


def _checkpoints(path: Path) -> pa.Table:
    table = parquet.read(path)
    table = table.filter(table["trace"].is_valid())
    cases, nested = table["case"].combine_chunks(), table["trace"].combine_chunks()
    checkpoints = pa.Table.from_struct_array(nested.flatten())
    return checkpoints.add_column(0, "case", cases.take(nested.value_parent_indices()))


def _remove_outdated(folder: Path, config: Experiment) -> None:
    """Remove the answers to questions that the config no longer asks, which are not about these games."""
    for name in set(targets.FURTHER).difference(targets.further_tables(config)):
        for ending in targets.RENDERINGS:
            files.remove(folder / f"{name}.{ending}")
    if not config["formulas"]:
        files.remove(folder / "formulas.json")
    if not config["explain"]:
        files.remove(folder / "sheets")
