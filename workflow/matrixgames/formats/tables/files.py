"""The ways into the reader of tables: text, a workbook, and a data frame of records."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from matrixgames.core import exact
from matrixgames.formats import sniffing
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import reading
from matrixgames.formats.tables.grid import Grid, label_of
from matrixgames.formats.tables.records import frames, results
from matrixgames.formats.tables.records import reading as records
from matrixgames.formats.tables.sources import delimited, mappings, printed
from matrixgames.games.matrices.records import RecordedGame
from matrixgames.games.templates.template import MatrixTemplate
from matrixgames.runtime import files

if TYPE_CHECKING:
    import pandas as pd

TableGame = MatrixTemplate | RecordedGame


def read_grid(path: Path, *, as_shown: bool = False) -> Grid:
    """Return the cells of a text table or a workbook as text, with their places.

    With `as_shown`, a number in a workbook has the digits that its cell shows.
    """
    data = files.read_bytes(path)
    sniffing.refuse_binary(data)
    if not data.startswith(sniffing.ZIP):
        return delimited.read(files.decode(data))
    from matrixgames.formats.tables.sources import workbook  # which loads openpyxl

    def text(cell: str | Fraction) -> str:
        if isinstance(cell, str):
            return cell
        return label_of(cell) if exact.parse(label_of(cell)) == cell else exact.to_text(cell)

    grid = workbook.read(data, as_shown=as_shown)
    return replace(grid, rows={line: tuple(map(text, row)) for line, row in grid.rows.items()})


def read_text(text: str, options: ReadOptions, names: frozenset[str]) -> TableGame:
    if not sniffing.starts_with_players(text):
        if grid := mappings.read(text, names):
            return _read(grid, replace(options, layout=options.layout or "matrix"))
        sniffing.refuse_text(text)
        if array := printed.read(text, options.layout, names):
            grid, layout = array
            return _read(grid, replace(options, layout=layout))
    return _read(delimited.read(text, names), options)


def read_workbook(data: bytes, options: ReadOptions, names: frozenset[str]) -> TableGame:
    from matrixgames.formats.tables.sources import workbook  # which loads openpyxl

    return _read(workbook.read(data, options.sheet, names, options.keep_all), options)


def read_records(frame: "pd.DataFrame", options: ReadOptions, players: tuple[str, str]) -> RecordedGame:
    return results.game(replace(records.read(frames.read(frame), options), players=players), options)


def _read(grid: Grid, options: ReadOptions) -> TableGame:
    return (
        results.game(records.read(grid, options), options) if options.records else reading.read(grid, options)
    )
