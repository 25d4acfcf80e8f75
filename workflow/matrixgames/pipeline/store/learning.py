"""The tables that compare learning runs. A run writes them, and `verify` compares them."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from statistics import median, median_low

import pyarrow as pa

from matrixgames.core import exact
from matrixgames.learning import dynamic
from matrixgames.learning.run import Run, read_runs
from matrixgames.pipeline.config import grid
from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.store import parquet, schema, tables
from matrixgames.pipeline.store.parquet import Row

# A timing would make a rendered table differ from run to run. The others repeat the config.
_NOT_SHOWN = {"runtime_s", "method", "until"}


def tables_of(experiment: Experiment, played: Iterable[Row]) -> dict[str, tuple[pa.Table, list[str]]]:
    """Return each table by its name, with the columns to show. `played` are rows of `schema.RUNS`."""
    runs = {(run.name, run.seed): run for run in read_runs(experiment["play"])}
    positions = {case.key: position for position, case in enumerate(grid.cases(experiment))}
    rows = [_ending(runs[one["run"], one["run_seed"]], one) for one in played]
    rows.sort(key=lambda row: positions[row["case"]])
    names = {run.name: run for run in runs.values()}
    hidden = _NOT_SHOWN | ({"run_seed"} if len(names) == len(runs) else set())
    each = parquet.table_of(rows, schema.LEARNING)
    medians = parquet.table_of((_medians(run, rows) for run in names.values()), schema.LEARNING_MEDIANS)
    return {
        "learning": tables.with_parameters(experiment, each, _shown(each, hidden | {"case"})),
        "learning_medians": (medians, _shown(medians, hidden)),
    }


def _shown(table: pa.Table, hidden: set[str]) -> list[str]:
    return [
        name
        for name in table.column_names
        if name not in hidden and table[name].null_count < max(len(table), 1)
    ]


def _ending(run: Run, played: Row) -> Row:
    row: Row = {name: played.get(name) for name in ("case", "run", "run_seed", "reached", "error")}
    row |= {
        "method": run.method,
        "dynamic": dynamic.title(run.method),
        "until": None if run.until is None else exact.to_float(run.until),
    }
    if played["error"]:
        return row
    end = played["trace"][-1]
    return row | {
        "iterations": end["iteration"],
        "runtime_s": played["seconds"],
        "exploitability": _sum(end["row_regret"], end["column_regret"]),
        "last_exploitability": _sum(end["last_row_regret"], end["last_column_regret"]),
        "lower": end["lower"],
        "upper": end["upper"],
    }


def _sum(first: float | None, second: float | None) -> float | None:
    """Add two regrets, rounding up as they are rounded."""
    if first is None or second is None:
        return None
    return math.inf if math.inf in (first, second) else exact.round_up(Fraction(first) + Fraction(second))


def _medians(run: Run, rows: Sequence[Row]) -> Row:
    """Return a run's row of medians, over its cases and seeds."""
    own = [row for row in rows if row["run"] == run.name and not row["error"]]
    found: Row = {"run": run.name, "dynamic": dynamic.title(run.method), "traces": len(own)}
    if not own:
        return found
    figures = (
        key for key in ("exploitability", "last_exploitability", "runtime_s") if own[0][key] is not None
    )
    return found | {
        **{key: median(row[key] for row in own) for key in figures},
        "iterations": median_low(row["iterations"] for row in own),
        "greatest_exploitability": max(row["exploitability"] for row in own),
        "reached": None if own[0]["reached"] is None else sum(row["reached"] for row in own),
    }
