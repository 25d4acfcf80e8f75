"""A stored table as people read it: in CSV, Markdown, LaTeX and the report. A user's text stays text in each.

The table's stamp says how it is shown. All of its keys are optional:

    title, note   what stands above and under it
    label         for LaTeX, which then prints the title as a caption
    shown         the columns to show
    headings      their headings. The experiment's own `headings` take precedence.
    most_rows     how many rows to show; the CSV file has them all
    digits        the significant digits of floats
    places        decimal places, by column. A table on request has this key, and its CSV is as it is shown.
    span          [a heading over all columns but the first few, how many those are]
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pyarrow as pa

from matrixgames.core import exact
from matrixgames.core.printer import GREEK
from matrixgames.documents import latex, markdown
from matrixgames.documents.blocks import Table, text_table
from matrixgames.documents.display import Row
from matrixgames.documents.lines import LONGEST_NUMBER, Line, math, plain, printable, symbol
from matrixgames.formats.tables.writing import csv_text
from matrixgames.pipeline import grid
from matrixgames.pipeline.store import parquet
from matrixgames.runtime import files
from matrixgames.tables import cells

ROWS_AT_ONCE = 50_000
_NUMERIC = re.compile(r"[-+]?[0-9][-+0-9.e/]*%?( to .*)?")


def write_all(path: Path, table: pa.Table, about: Row, layout: Table | None = None) -> None:
    """Write the parquet file with this stamp, and its renderings beside it. `layout` replaces its `view`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for ending, text in renderings(parquet.write(path, table, **about), layout).items():
        files.write_text(path.with_suffix(ending), text)


def renderings(table: pa.Table, layout: Table | None = None) -> dict[str, str]:
    """Return the text of each file that stands beside a stamped table, by its ending."""
    about = parquet.stamp(table)
    block, title = layout or view(table), " ".join(printable(about.get("title", "")).split())
    # Markdown has no heading over several columns.
    spanned = f"Columns: {markdown.escape(plain(block.spans[-1][0]))}.\n\n" if about.get("span") else ""
    tabulars = latex.snippet([layout or _typeset(block)])
    if "label" in about:
        tabulars = latex.captioned(tabulars, (title,), about["label"])
    return {
        ".csv": csv(table),
        ".md": f"**{markdown.escape(title)}**\n\n{spanned}{markdown.table(block)}\n",
        ".tex": f"% {title.replace('^^', '^ ^')}\n% Needs \\usepackage{{booktabs}}.\n{tabulars}",
    }


def view(table: pa.Table, is_telling: Callable[[Sequence[str]], bool] | None = None) -> Table:
    """Show a stamped table's chosen columns, with numbers cut to size. `is_telling` may leave out more."""
    about = parquet.stamp(table)
    notes = [about.get("note", "")]
    if len(table) > (most := about.get("most_rows", len(table))):
        notes.append(f"These are the first {most:,} of {len(table):,} rows. The CSV file has them all.")
        table = table.slice(0, most)
    columns = {name: _texts(table, name, about) for name in about.get("shown", table.column_names)}
    twins = [f"{name}_exact" for name in columns if f"{name}_exact" in columns and "places" not in about]
    for name in twins:
        # Its decimals stand beside it, and need not be repeated here.
        columns[name] = [text if cells.STORED_NUMBER.fullmatch(text) else "" for text in columns[name]]
        if columns[name].count("") > table[name].null_count:
            notes.append("Fractions that are too long to show are in the CSV file.")
            if not any(columns[name]):
                del columns[name]
    if is_telling:
        columns = {name: texts for name, texts in columns.items() if is_telling(texts)} or columns
    align = "".join(
        "r" if all(map(_NUMERIC.fullmatch, filter(None, texts))) else "l" for texts in columns.values()
    )
    note = " ".join(filter(None, dict.fromkeys(notes)))
    block = text_table([_heading(name, about) for name in columns], zip(*columns.values()), align)
    block = replace(block, note=(printable(note),) if note else ())
    if span := about.get("span"):
        heading, labels = span
        spans = ((), labels), ((printable(heading),), len(columns) - labels)
        return replace(block, spans=tuple(span for span in spans if span[1]))
    return block


def _heading(name: str, about: Row) -> str:
    given, stem = about.get("experiment", {}).get("headings", {}), name.removesuffix("_exact")
    if "places" not in about and stem in given:
        return printable(given.get(name, f"{given[stem]}, exact"))
    is_symbol = name.partition("_")[0] in GREEK.values()
    return printable(about.get("headings", {}).get(name, name if is_symbol else name.replace("_", " ")))


def _texts(table: pa.Table, name: str, about: Row) -> list[str]:
    entries = table[name].to_pylist()
    if name in about.get("places", ()):
        return [cells.shown(cells.cell_of({"": entry}, ""), about["places"][name]) for entry in entries]
    is_parameter = "experiment" in about and name in grid.names({"cases": []} | about["experiment"])
    return [_short(entry, is_parameter, about.get("digits")) for entry in entries]


def _short(entry: object, is_parameter: bool, digits: int | None) -> str:
    if isinstance(entry, float):
        return f"{entry:#.{digits}g}".removesuffix(".") if digits and entry else f"{entry:.6g}"
    if not (isinstance(entry, str) and cells.STORED_NUMBER.fullmatch(entry)):
        return cells.in_full(entry)
    if len(entry) > LONGEST_NUMBER:
        return exact.to_decimal(exact.from_text(entry))
    return exact.as_typed(Fraction(entry)) if is_parameter else entry


def _typeset(block: Table) -> Table:
    """Typeset Greek names, such as `theta_H`, and powers of ten. Neither needs a package."""

    def heading(words: Line) -> Line:
        name = plain(words)
        return (symbol(name),) if name.isascii() and name.partition("_")[0] in GREEK.values() else words

    def cell(text: Line, side: str) -> Line:
        is_power = side == "r" and re.fullmatch(r"-?[0-9.]+e[-+][0-9]+", plain(text))
        return (math(plain(text)),) if is_power else text

    rows = tuple(tuple(map(cell, row, block.align)) for row in block.rows)
    spans = tuple((heading(words), count) for words, count in block.spans)
    return replace(block, header=tuple(map(heading, block.header)), rows=rows, spans=spans)


def csv(table: pa.Table) -> str:
    """Write every column with every digit, but a table on request with its headings and decimal places."""
    about = parquet.stamp(table)
    places = about.get("places")
    header = (
        [_heading(name, about) for name in table.column_names] if places is not None else table.column_names
    )
    pieces = [csv_text([header])]
    for start in range(0, len(table), ROWS_AT_ONCE):
        piece = table.slice(start, ROWS_AT_ONCE)
        columns = (
            _texts(piece, name, about) if (places or {}).get(name) is not None else _in_full(column)
            for name, column in zip(piece.column_names, piece.columns)
        )
        pieces.append(csv_text(zip(*columns)))
    return "".join(pieces)


def _in_full(column: pa.ChunkedArray) -> list[str]:
    """Write a column's entries. Most of a long one repeat, so each distinct entry is written once."""
    if pa.types.is_nested(column.type):
        return [cells.in_full(entry) for entry in column.to_pylist()]
    encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    texts = [cells.in_full(entry) for entry in encoded.dictionary.to_pylist()]
    return [texts[index] for index in encoded.indices.to_numpy().tolist()]
