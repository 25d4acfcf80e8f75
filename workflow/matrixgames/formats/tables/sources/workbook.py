"""Excel workbooks: one sheet's cells, with the values that the spreadsheet program stored."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any
from xml.parsers import expat

from matrixgames.core import limits
from matrixgames.core.errors import InputError, notice, unknown
from matrixgames.formats.tables.grid import Grid, letters, trimmed
from matrixgames.formats.tables.sources.stored_values import StoredValues

_LAST_COLUMN = 16_384


@dataclass(frozen=True)
class _Sheet:
    title: str
    grid: Grid
    notices: list[str]  # to be given if this sheet is the one that is read


def read(data: bytes, sheet: str | None, names: Collection[str]) -> Grid:
    """The named sheet, or else the first that has a row of several payoffs."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl reports styles that it does not know
            sheets = _sheets(data, sheet, names)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged workbook makes openpyxl raise almost anything
        raise InputError(f"this is not an Excel workbook, or it is damaged or cut off ({error})") from None
    chosen = max(sheets, key=_promise)
    if others := [repr(other.title) for other in sheets if other is not chosen and _promise(other) > 1]:
        notice(f"reading sheet {chosen.title!r}; use --sheet for {' or '.join(others)}")
    for message in chosen.notices:
        notice(f"sheet {chosen.title!r}: {message}")
    return chosen.grid


def _promise(sheet: _Sheet) -> int:
    """2 with a row of several payoffs, 1 with anything else, and 0 if empty."""
    grid = replace(sheet.grid, scores=True)
    return 2 if any(sum(map(grid.is_payoff, row[:20])) > 1 for row in grid.rows.values()) else bool(grid.rows)


def _sheets(data: bytes, sheet: str | None, names: Collection[str]) -> list[_Sheet]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.require("bytes in the unpacked workbook", unpacked, limits.FILE_BYTES)
        # A library that writes formulas cannot calculate them, and asks whoever opens the file to.
        books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        is_uncalculated = any(re.search(rb"fullCalcOnLoad=.(1|true)", book) for book in books)
    stored, typed = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values) for values in (True, False)
    )
    titles = [
        page.title for page in sorted(stored.worksheets, key=lambda page: page.sheet_state != "visible")
    ]
    if sheet is not None and sheet not in titles:
        raise InputError(unknown("sheet", sheet, titles))
    if not titles:
        raise InputError("the workbook has no sheet of cells")
    return [
        _sheet(stored[title], typed[title], is_uncalculated, names)
        for title in titles
        if sheet in (None, title)
    ]


def _sheet(stored: Any, typed: Any, is_uncalculated: bool, names: Collection[str]) -> _Sheet:
    values, count = StoredValues(), 0
    for page in (stored, typed):
        page.reset_dimensions()  # some programs state them wrongly
    for number, (cells, formulas) in enumerate(zip(stored.rows, typed.values), 1):
        count += len(cells) + 1
        limits.require("cells", count, limits.CELLS)
        values.add_row(number, cells, formulas)
    values.question_zeros(is_uncalculated)
    rows = {number: kept for number, row in values.rows.items() if (kept := trimmed(row))}
    grid = Grid(rows, names, unit=f"sheet {stored.title!r}, row")

    if stored.sheet_state != "visible":
        values.notices.append("this sheet is hidden")
    hidden_rows, hidden_columns = _hidden(stored)
    left_out = [f"row {number}" for number in rows if number in hidden_rows]
    if hidden_columns:
        left_out += [f"column {letters(k)}" for k in grid.filled(*rows) if k in hidden_columns]
    if left_out:
        grid = grid.only_rows(number for number in rows if number not in hidden_rows).without_columns(
            hidden_columns
        )
        listed = ", ".join(left_out[:5]) + ", ..." * (len(left_out) > 5)
        values.notices.append(
            f"hidden rows and columns are left out ({listed}); unhide them to have them read"
        )
    return _Sheet(stored.title, grid, values.notices)


def _hidden(page: Any) -> tuple[set[int], set[int]]:
    """Rows from 1 and columns from 0. openpyxl gives them only by loading the whole sheet as objects."""
    rows, columns, number = set[int](), set[int](), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal number
        tag = tag.rpartition(":")[2]
        if tag not in ("row", "col"):
            return
        size = attributes.get("ht" if tag == "row" else "width", "1")
        is_hidden = attributes.get("hidden") in ("1", "true") or float(size) == 0
        if tag == "row":
            number = int(attributes.get("r", number + 1))
            rows.update([number] * is_hidden)
        elif is_hidden:
            columns.update(
                range(max(int(attributes["min"]) - 1, 0), min(int(attributes["max"]), _LAST_COLUMN))
            )

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with page._get_source() as source:
        parser.ParseFile(source)
    return rows, columns
