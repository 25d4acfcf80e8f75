"""Excel workbooks: one sheet's cells, with the values that the spreadsheet program stored."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from typing import Any

from matrixgames import exact, limits
from matrixgames.errors import InputError, Notice, unknown
from matrixgames.formats import arithmetic
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid, trimmed


def read(data: bytes, sheet: str | None, names: Collection[str]) -> Grid:
    """The named sheet, or else the first that has a row of several payoffs."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl reports styles that it does not know
            grids = _grids(data, sheet)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged workbook makes openpyxl raise almost anything
        raise InputError(f"this is not an Excel workbook, or it is damaged or cut off ({error})") from None

    def width(grid: Grid) -> int:
        counts = (sum(cells.is_payoff(cell, names) for cell in row[:20]) for row in grid.rows.values())
        return next((2 for count in counts if count > 1), int(bool(grid.rows)))

    chosen = max(grids, key=width)
    if others := [repr(grid.sheet) for grid in grids if grid is not chosen and width(grid) > 1]:
        message = f"reading sheet {chosen.sheet!r}; use --sheet for {' or '.join(others)}"
        warnings.warn(message, Notice, stacklevel=2)
    return chosen


def _grids(data: bytes, sheet: str | None) -> list[Grid]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
    limits.require("bytes in the unpacked workbook", unpacked, limits.FILE_BYTES)
    stored, typed = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values) for values in (True, False)
    )
    titles = [
        page.title for page in sorted(stored.worksheets, key=lambda page: page.sheet_state != "visible")
    ]
    if sheet is not None and sheet not in titles:
        raise InputError(unknown("sheet", sheet, titles))
    grids = [_grid(stored[title], typed[title]) for title in titles if sheet in (None, title)]
    if not grids:
        raise InputError("the workbook has no sheet of cells")
    return grids


def _grid(stored: Any, typed: Any) -> Grid:
    rows, count = {}, 0
    for page in (stored, typed):
        page.reset_dimensions()  # some programs state them wrongly
    for number, (values, formulas) in enumerate(zip(stored.values, typed.values), 1):
        count += len(values) + 1
        limits.require("cells", count, limits.CELLS)
        if row := trimmed([_cell(value, formula) for value, formula in zip(values, formulas)]):
            rows[number] = row
    return Grid(rows, sheet=stored.title)


def _cell(value: Any, formula: Any) -> cells.Cell:
    formula = getattr(formula, "text", formula)  # an array formula is an object
    if value is None:
        return str(formula or "")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return f"the date {value}".removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if isinstance(formula, str) and formula.startswith("="):
        return _computed(formula[1:], value)
    return exact.number(value)


def _computed(formula: str, value: float) -> Fraction:
    """=1/3 is a third. Other results keep the 15 digits that a spreadsheet shows, and lose the noise."""
    with suppress(InputError):
        result = arithmetic.parse(formula, ())
        if isinstance(result, Fraction) and abs(result - Fraction(value)) <= abs(result) / 10**12:
            return result
    return exact.parse(f"{value:.15g}")
