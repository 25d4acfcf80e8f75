"""The table that holds an experiment against printed figures. A run writes it, and `verify` compares it."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from fractions import Fraction
from pathlib import Path

import pyarrow as pa

from matrixgames.concepts import registry
from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.pipeline import grid, printed
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.printed import PrintedFigure
from matrixgames.pipeline.store import parquet, schema, tables
from matrixgames.tables import cells, comparison


def read(path: Path, experiment: Experiment) -> list[PrintedFigure]:
    """Return the figures of the user's file."""
    return printed.read(path, experiment, _columns(experiment))


def table(
    experiment: Experiment, figures: Iterable[PrintedFigure], summary: pa.Table
) -> tuple[pa.Table, list[str]]:
    """Return a row for each figure, and the columns to show."""
    cases, columns = {row["case"]: row for row in summary.to_pylist()}, _columns(experiment)
    rows = (asdict(one) | _compared(one, cases[one.case], columns[one.item]) for one in figures)
    return tables.for_people(experiment, parquet.table_of(rows, schema.PUBLISHED))


def rows(stored: pa.Table) -> list[Row]:
    """Return a stored table's rows without the parameters, under the names in `schema.PUBLISHED`."""
    names = schema.PUBLISHED.names
    return stored.select(stored.column_names[-len(names) :]).rename_columns(names).to_pylist()


def figures(stored: pa.Table) -> list[PrintedFigure]:
    return [PrintedFigure(*(row[field.name] for field in fields(PrintedFigure))) for row in rows(stored)]


def _columns(experiment: Experiment) -> dict[str, bool]:
    """Return the columns that the summary may have, each with whether it holds numbers."""
    common = [*schema.ALWAYS, *schema.PLAYED, *schema.UNTIL]
    found = {
        one.name: one.type in (pa.float64(), pa.int64()) or one.name.endswith("_exact") for one in common
    }
    for own in registry.summaries(next(iter(experiment["concept"]))):
        found |= {name: kind in (int, float, Fraction) for name, kind in own.columns.items()}
    parameters = grid.declared(experiment)
    return {tables.free_name(name, parameters): is_number for name, is_number in found.items()}


def _compared(figure: PrintedFigure, summary: Row, is_number: bool) -> Row:
    found = summary.get(f"{figure.item}_exact") or summary.get(figure.item)
    if found is None:
        return {"computed": None, "status": "mismatch"}
    computed = cells.in_full(found)

    def holds(text: str | None) -> bool:
        if text is None:
            return False
        if is_number:
            return (
                comparison.agreement(text, cells.Bounds(*_bounds(figure.item, found, summary)))
                in comparison.AGREEING
            )
        return text.casefold() == computed.casefold()

    status = "match" if holds(figure.published) else "erratum" if holds(figure.corrected) else "mismatch"
    return {"computed": computed, "status": status}


def _bounds(item: str, found: str | float, summary: Row) -> tuple[Fraction, Fraction]:
    """Return the range in which the computed figure lies: for a value that is not exact, its bounds."""
    if item == "value" and summary["value_exact"] is None:
        return Fraction(summary["lower"]), Fraction(summary["upper"])
    number = exact.from_text(found) if isinstance(found, str) else exact.computed(found)
    return number, number


def place(row: Row) -> str:
    return row.get("case", "")
