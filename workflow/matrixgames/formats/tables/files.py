"""The ways into the reader of tables: text, a workbook, and a data frame of records."""

from dataclasses import replace
from typing import TYPE_CHECKING

from matrixgames.formats import sniffing
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import reading
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.records import frames, results
from matrixgames.formats.tables.records import reading as records
from matrixgames.formats.tables.sources import delimited, mappings, printed
from matrixgames.games.matrices.records import RecordedGame
from matrixgames.games.templates.template import MatrixTemplate

if TYPE_CHECKING:
    import pandas as pd

TableGame = MatrixTemplate | RecordedGame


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
