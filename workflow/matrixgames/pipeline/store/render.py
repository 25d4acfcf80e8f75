"""A stored table as CSV, Markdown and LaTeX. Labels from users stay text in each."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from matrixgames.core import exact
from matrixgames.core.printer import GREEK
from matrixgames.documents import latex, markdown
from matrixgames.documents.blocks import Table, text_table
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, math, plain, symbol
from matrixgames.formats.tables.writing import csv_text
from matrixgames.pipeline.store import parquet
from matrixgames.runtime import files

_NUMERIC = re.compile(r"[-+]?[0-9][-+0-9.e/]*( \[.*)?")


@dataclass(frozen=True)
class View:
    """What people are shown of a table: some columns, with numbers cut to size."""

    title: str
    names: list[str]  # of the columns
    header: list[str]
    rows: list[list[str]]
    right: list[bool]  # which columns hold numbers
    note: str

    @property
    def block(self) -> Table:
        align = "".join("r" if right else "l" for right in self.right)
        return text_table(self.header, self.rows, align, self.note)


def view(table: pa.Table) -> View:
    """Apply the stamp, which may give the columns `shown`, other `headings`, and the `digits` of floats."""
    about = parquet.stamp(table)
    names = about.get("shown", table.column_names)
    parameters = about.get("experiment", {}).get("parameters", ())
    header = [about.get("headings", {}).get(name, name.replace("_", " ")) for name in names]
    columns = [
        [_short(value, name in parameters, about.get("digits")) for value in table[name].to_pylist()]
        for name in names
    ]
    right = [all(_NUMERIC.fullmatch(cell) for cell in column if cell) for column in columns]
    rows = [list(row) for row in zip(*columns)]
    return View(about.get("title", ""), list(names), header, rows, right, about.get("note", ""))


def write_all(path: Path, table: pa.Table, about: Row) -> None:
    """Write the parquet file, and its renderings beside it."""
    for ending, text in renderings(parquet.write(path, table, **about)).items():
        files.write_text(path.with_suffix(ending), text)


def renderings(table: pa.Table) -> dict[str, str]:
    """Return the text of each file that stands beside a stamped table, by its ending."""
    shown = view(table)
    block = shown.block
    for_a_paper = replace(block, header=tuple(map(_heading, shown.names, block.header)))
    if parquet.stamp(table).get("digits"):  # it is cut down for a paper already
        rows = tuple(tuple(map(_with_powers_of_ten, row, shown.right)) for row in block.rows)
        for_a_paper = replace(for_a_paper, rows=rows)
    return {
        ".csv": csv(table),
        ".md": f"**{markdown.escape(shown.title)}**\n\n{markdown.table(block)}\n",
        ".tex": f"% {shown.title}\n% Needs \\usepackage{{booktabs}}.\n{latex.snippet([for_a_paper])}",
    }


def _heading(name: str, words: Line) -> Line:
    """Typeset a Greek name, such as `theta_H`, which needs no package."""
    is_greek = name.partition("_")[0] in GREEK.values()
    return (symbol(name),) if is_greek and name.isascii() else words


def _with_powers_of_ten(cell: Line, is_number: bool) -> Line:
    return (math(plain(cell)),) if is_number and re.fullmatch(r"[0-9.]+e[-+][0-9]+", plain(cell)) else cell


def csv(table: pa.Table) -> str:
    """Write the table with every column and every digit."""
    return csv_text([table.column_names, *(list(map(in_full, row.values())) for row in table.to_pylist())])


def in_full(value: object) -> str:
    if isinstance(value, list):
        return ("; " if any(isinstance(entry, str) for entry in value) else " ").join(map(str, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _short(value: object, is_parameter: bool, digits: int | None) -> str:
    if isinstance(value, float):
        return f"{value:#.{digits}g}".removesuffix(".") if digits and value else f"{value:.6g}"
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", value):
        if is_parameter:
            return exact.as_typed(exact.from_text(value))
        return exact.shortened(exact.from_text(value)) if len(value) > 24 else value
    return in_full(value)
