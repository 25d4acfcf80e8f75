"""Excel workbooks: one sheet's cells, with the values that the spreadsheet program stored."""

import io
import re
import warnings
import zipfile
from dataclasses import replace
from xml.parsers import expat

import openpyxl
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from matrixgames.core import limits
from matrixgames.core.errors import InputError, unknown
from matrixgames.formats.tables.grid import Grid, Remark, letters, tidied
from matrixgames.formats.tables.kinds import FIGURES
from matrixgames.formats.tables.sources.stored_values import StoredValues

_LAST_COLUMN = 16_384
_EMPTY, _TEXT, _TABLE = range(3)  # how much a sheet promises


def read(
    data: bytes,
    sheet: str | None = None,
    names: frozenset[str] = frozenset(),
    keep_hidden: bool = False,
    as_shown: bool = False,
) -> Grid:
    """Read the named sheet, or else the first that looks like a table."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl reports styles that it does not know
            grids = _grids(data, sheet, names, keep_hidden, as_shown)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged workbook makes openpyxl raise almost anything
        raise InputError(f"this is not an Excel workbook, or it is damaged or cut off ({error})") from None
    title = max(grids, key=lambda title: _promise(grids[title]))
    remarks = [Remark(f"sheet {title!r}: {notice}", left_out) for notice, left_out in grids[title].remarks]
    if others := [repr(other) for other in grids if other != title and _promise(grids[other]) == _TABLE]:
        remarks.insert(0, Remark(f"reading sheet {title!r}; use --sheet for {' or '.join(others)}"))
    return replace(grids[title], remarks=tuple(remarks))


def _promise(grid: Grid) -> int:
    """A table has a row of several figures, or as a list of plays it has many rows of several cells."""
    has_figures = any(sum(grid.kind(cell) in FIGURES for cell in row[:20]) > 1 for row in grid.rows.values())
    if has_figures or sum(len(row) > 2 for row in grid.rows.values()) > 10:
        return _TABLE
    return _TEXT if grid.rows else _EMPTY


def _grids(
    data: bytes, sheet: str | None, names: frozenset[str], keep_hidden: bool, as_shown: bool
) -> dict[str, Grid]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.require("bytes in the unpacked workbook", unpacked, limits.FILE_BYTES)
        # A library that writes formulas cannot calculate them, and asks whoever opens the file to.
        books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        is_uncalculated = any(re.search(rb"fullCalcOnLoad=.(1|true)", book) for book in books)
    stored, typed = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values) for values in (True, False)
    )
    visible_first = sorted(stored.worksheets, key=lambda page: page.sheet_state != "visible")
    titles = [page.title for page in visible_first]
    if sheet is not None and sheet not in titles:
        raise InputError(unknown("sheet", sheet, titles))
    if not titles:
        raise InputError("the workbook has no sheet of cells")
    grids = {}
    for title in titles if sheet is None else [sheet]:
        grid = _grid(stored[title], typed[title], is_uncalculated, names, as_shown)
        grids[title] = grid if keep_hidden else _without_hidden(grid, stored[title])
    return grids


def _grid(
    stored: ReadOnlyWorksheet,
    typed: ReadOnlyWorksheet,
    is_uncalculated: bool,
    names: frozenset[str],
    as_shown: bool,
) -> Grid:
    values, count = StoredValues(as_shown), 0
    for page in (stored, typed):
        page.reset_dimensions()  # some programs state them wrongly
    for number, (cells, formulas) in enumerate(zip(stored.rows, typed.values), 1):
        count += len(cells) + 1
        limits.require("cells", count, limits.CELLS)
        values.add_row(number, cells, formulas)
    values.question_zeros(is_uncalculated)
    if stored.sheet_state != "visible":
        values.notices.append("this sheet is hidden")
    remarks = tuple(map(Remark, values.notices))
    return Grid(tidied(values.rows.items()), names, unit=f"sheet {stored.title!r}, row", remarks=remarks)


def _without_hidden(grid: Grid, page: ReadOnlyWorksheet) -> Grid:
    rows, columns = _hidden(page)
    left_out = [f"row {number}" for number in grid.rows if number in rows]
    if columns:
        left_out += [f"column {letters(k)}" for k in grid.filled(*grid.rows) if k in columns]
    if not left_out:
        return grid
    listed = ", ".join(left_out if len(left_out) <= 5 else [*left_out[:5], "..."])
    notice = f"hidden rows and columns are left out ({listed}); unhide them, or add --keep-all"
    shown = grid.only_lines(number for number in grid.rows if number not in rows).without_columns(columns)
    return replace(shown, remarks=(*grid.remarks, Remark(notice, f"the hidden {listed}")))


def _hidden(page: ReadOnlyWorksheet) -> tuple[set[int], set[int]]:
    """Find hidden rows, from 1, and columns, from 0. openpyxl would load the whole sheet as objects."""
    rows, columns, number = set[int](), set[int](), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal number
        tag = tag.rpartition(":")[2]
        if tag == "row":
            number = int(attributes.get("r", number + 1))
            if _is_hidden(attributes, "ht"):
                rows.add(number)
        elif tag == "col" and _is_hidden(attributes, "width"):
            first, last = int(attributes["min"]), int(attributes["max"])
            columns.update(range(max(first - 1, 0), min(last, _LAST_COLUMN)))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with page._get_source() as source:
        parser.ParseFile(source)
    return rows, columns


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0
