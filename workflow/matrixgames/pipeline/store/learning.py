"""The tables that compare learning runs. A run writes them, and `verify` compares them."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from statistics import median, median_low, quantiles

import pyarrow as pa

from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.learning import registry
from matrixgames.learning.reading import read_runs
from matrixgames.learning.run import Run
from matrixgames.pipeline import grid
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parquet, schema, tables
from matrixgames.pipeline.store.traces import Played

DIGITS = 3


def tables_of(experiment: Experiment, played: Iterable[Played]) -> dict[str, tuple[pa.Table, Row]]:
    """Return each table by its name, with how it is shown.

    No timing is shown, for it would make a rendered table differ from run to run.
    """
    runs = {(run.name, run.seed): run for run in read_runs(experiment["play"])}
    positions = {case.key: position for position, case in enumerate(grid.cases(experiment))}
    rows = [_ending(runs[record.run, record.run_seed], record) for record in played]
    rows.sort(key=lambda row: positions[row["case"]])
    names = {run.name: run for run in runs.values()}
    seeds = ["run_seed"] if len(names) < len(runs) else []
    each = parquet.table_of(rows, schema.LEARNING)
    columns = ["name", *seeds, "iterations", "reached", "exploitability", "last_exploitability", "error"]
    each, shown = tables.for_people(experiment, each, columns)
    medians = parquet.table_of((_medians(run, rows) for run in names.values()), schema.LEARNING_MEDIANS)
    headings = {"run_seed": "run's seed", "last_exploitability": "last iterate"}
    return {
        "learning": (each, {"shown": shown, "headings": headings, "digits": DIGITS}),
        "learning_medians": (medians, _medians_view(medians) | {"digits": DIGITS}),
    }


def _medians_view(medians: pa.Table) -> Row:
    """Choose the columns, headings and note. A run with one trace has no quartiles to show."""
    counts = set(medians["traces"].to_pylist())
    has_quartiles = max(counts) > 1
    traces = ["traces"] if len(counts) > 1 else []
    figures = ["lower_quartile", "exploitability", "upper_quartile"] if has_quartiles else ["exploitability"]
    shown = _filled(medians, ["name", *traces, "reached", "iterations", *figures, "last_exploitability"])
    headings = {"last_exploitability": "last iterate"}
    if not has_quartiles:
        return {"shown": shown, "headings": headings}
    headings |= {"lower_quartile": "25%", "exploitability": "median", "upper_quartile": "75%"}
    over = "the traces" if traces else f"{max(counts):,} traces"
    note = f"Exploitability at the end: quartiles over {over}, one for each case and seed."
    return {"shown": shown, "headings": headings, "note": note}


def _filled(table: pa.Table, names: Sequence[str]) -> list[str]:
    return [name for name in names if table[name].null_count < max(len(table), 1)]


def _ending(run: Run, played: Played) -> Row:
    row: Row = {name: getattr(played, name) for name in ("case", "run", "run_seed", "reached", "error")}
    row |= {
        "method": run.method,
        **_names(run),
        "until": None if run.until is None else exact.to_float(run.until),
    }
    if played.error:
        return row
    end = played.trace[-1]
    return row | {
        "iterations": end["iteration"],
        "runtime_s": played.seconds,
        "exploitability": _sum(end["row_regret"], end["column_regret"]),
        "last_exploitability": _sum(end.get("last_row_regret"), end.get("last_column_regret")),
        "lower": end["lower"],
        "upper": end["upper"],
    }


def _names(run: Run) -> Row:
    return {"name": registry.label(run), "dynamic": registry.title(run)}


def _sum(first: float | None, second: float | None) -> float | None:
    """Add two regrets, rounding up as they are rounded."""
    if first is None or second is None:
        return None
    return math.inf if math.inf in (first, second) else exact.round_up(Fraction(first) + Fraction(second))


def _medians(run: Run, rows: Sequence[Row]) -> Row:
    """Return a run's row of medians, over its cases and seeds."""
    finished = [row for row in rows if row["run"] == run.name and not row["error"]]
    cells: Row = {"run": run.name, **_names(run), "traces": len(finished)}
    if not finished:
        return cells
    figures = (
        key for key in ("exploitability", "last_exploitability", "runtime_s") if finished[0][key] is not None
    )
    ends = [row["exploitability"] for row in finished]
    # No quartile can be interpolated from one figure, or from an infinite one.
    has_quartiles = len(ends) > 1 and math.isfinite(max(ends))
    lower, *_, upper = quantiles(ends, method="inclusive") if has_quartiles else (min(ends), max(ends))
    return cells | {
        **{key: median(row[key] for row in finished) for key in figures},
        "iterations": median_low(row["iterations"] for row in finished),
        "greatest_exploitability": max(ends),
        "lower_quartile": lower,
        "upper_quartile": upper,
        "reached": None if finished[0]["reached"] is None else sum(row["reached"] for row in finished),
    }
