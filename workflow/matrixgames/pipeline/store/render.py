"""A stored table as CSV, Markdown and LaTeX. Labels from users stay text in each."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from matrixgames.core import exact
from matrixgames.formats import latex
from matrixgames.formats.tables.writing import csv_text
from matrixgames.pipeline.store import parquet
from matrixgames.runtime import files

_NUMERIC = re.compile(r"[-+]?[0-9][-+0-9.e/]*( \[.*)?")


@dataclass(frozen=True)
class View:
    """What people are shown of a table: some columns, with numbers cut to size."""

    title: str
    header: list[str]
    rows: list[list[str]]
    right: list[bool]  # which columns hold numbers


def view(table: pa.Table) -> View:
    about = parquet.stamp(table)
    names = about.get("shown", table.column_names)
    parameters = about.get("experiment", {}).get("parameters", ())
    columns = [[_short(value, name in parameters) for value in table[name].to_pylist()] for name in names]
    right = [all(_NUMERIC.fullmatch(cell) for cell in column if cell) for column in columns]
    header = [name.replace("_", " ") for name in names]
    return View(about.get("title", ""), header, [list(row) for row in zip(*columns)], right)


def write_all(path: Path, table: pa.Table, about: dict[str, Any]) -> None:
    """The parquet file, and its renderings beside it."""
    for ending, text in renderings(parquet.write(path, table, **about)).items():
        files.write_text(path.with_suffix(ending), text)


def renderings(table: pa.Table) -> dict[str, str]:
    """Of a stamped table, by ending."""
    shown = view(table)
    tabular = latex.tabular(shown.header, shown.rows, shown.right)
    return {
        ".csv": csv(table),
        ".md": _markdown(shown),
        ".tex": f"% {shown.title}\n% Needs \\usepackage{{booktabs}}.\n{tabular}",
    }


def csv(table: pa.Table) -> str:
    """With every column and every digit."""
    return csv_text([table.column_names, *(list(map(_full, row.values())) for row in table.to_pylist())])


def _full(value: Any) -> str:
    if isinstance(value, list):
        return ("; " if any(isinstance(entry, str) for entry in value) else " ").join(map(str, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _short(value: Any, is_parameter: bool) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", value):
        if is_parameter:
            return exact.as_typed(exact.from_text(value))
        return exact.shortened(exact.from_text(value)) if len(value) > 24 else value
    return _full(value)


def _markdown(shown: View) -> str:
    def text(cell: str) -> str:
        cell = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", " ".join(cell.split()))
        return re.sub(r"<(?![= ])", "&lt;", cell.replace("&", "&amp;"))

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    header, *body = (line([text(cell) for cell in row]) for row in [shown.header, *shown.rows])
    rule = line(["--:" if right else ":--" for right in shown.right])
    return "\n".join([f"**{text(shown.title)}**", "", header, rule, *body, ""])
