"""Excel workbooks: the cells of one sheet, with the values that the spreadsheet program stored."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from xml.parsers import expat

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, unknown
from matrixgames.core.formula import parse
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables.cells import FIGURES, NOISE, Stored
from matrixgames.formats.tables.grid import AS_WRITTEN, Grid, letters, tidied

_FRACTION_FORMAT = re.compile(r"[?#0] */ *([?#0]+|[1-9]\d*)")


@dataclass
class _Sheet:
    """What a sheet's XML says that openpyxl does not pass on when it reads row by row."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    has_formulas: bool = False
    ranges: list[CellRange] = field(default_factory=list)  # each is filled by one formula
    row: int = 0

    def take(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "f":
            self.has_formulas = True
            if attributes.get("t") in ("array", "dataTable"):
                self.ranges.append(CellRange(attributes["ref"]))
        elif tag in ("row", "col"):
            size = attributes.get("ht", attributes.get("width", 1))
            is_hidden = attributes.get("hidden") in ("1", "true") or float(size) == 0
            if tag == "row":
                self.row = int(attributes.get("r", self.row + 1))
                self.hidden_rows.update([self.row] if is_hidden else [])
            elif is_hidden:
                first, last = int(attributes["min"]), min(int(attributes["max"]), 2**14)
                self.hidden_columns.update(range(first - 1, last))


def read(data: bytes, options: ReadOptions, as_shown: bool) -> Grid:
    """Read the named sheet, or the only one with a table. With `as_shown`, numbers have the digits shown."""
    try:
        sheets = list(_sheets(data, options.sheet, as_shown))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged workbook makes openpyxl raise almost anything
        raise InputError(f"this is not an Excel workbook, or it is damaged or cut off ({error})") from None
    tables = [sheet for sheet in sheets if _has_table(sheet[1])]
    if len(tables) > 1:
        titles = ", ".join(repr(title) for title, *_ in tables)
        hint = "name one with --sheet, which --layout matrix needs too, or save it alone"
        raise InputError(f"several sheets hold tables ({titles})", hint=hint)
    title, grid, sheet = tables[0] if tables else max(sheets, key=lambda sheet: len(sheet[1].rows))
    grid = replace(grid, remarks=(f"The sheet is {title!r}",) if sheets[1:] else ())
    hidden = [f"row {number}" for number in grid.rows if number in sheet.hidden_rows]
    hidden += [f"column {letters(k)}" for k in grid.filled(*grid.rows) if k in sheet.hidden_columns]
    listed = ", ".join(hidden if len(hidden) <= 5 else [*hidden[:5], "..."])
    if hidden and "hidden" in (options.omit or ()):
        grid = grid.only_lines(number for number in grid.rows if number not in sheet.hidden_rows)
        remarks = (*grid.remarks, f"The hidden cells are left out ({listed})")
        return replace(grid.without_columns(sheet.hidden_columns), remarks=remarks)
    if hidden and not options.takes_all:
        hint = "add --omit hidden to leave them out, or --keep-all to read them"
        raise InputError(f"sheet {title!r} has hidden cells ({listed})", hint=hint + AS_WRITTEN)
    return grid


def _has_table(grid: Grid) -> bool:
    """A table has a row of several figures, or as a list it has several rows of three cells."""
    has_figures = any(sum(grid.kind(cell) in FIGURES for cell in row[:20]) > 1 for row in grid.rows.values())
    return has_figures or sum(len(row) - row.count("") > 2 for row in grid.rows.values()) > 3


def _sheets(data: bytes, wanted: str | None, as_shown: bool) -> Iterator[tuple[str, Grid, _Sheet]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
    limits.require("bytes in the unpacked workbook", unpacked, limits.FILE_BYTES)
    book = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    book.read()
    titles = [page.title for page in book.wb.worksheets]
    if wanted is not None and wanted not in titles:
        raise InputError(unknown("sheet", wanted, titles))
    if not titles:
        raise InputError("the workbook has no sheet of cells")
    parts = {page.name: relation.target for page, relation in book.parser.find_sheets()}
    # A library that writes formulas cannot calculate them, and asks whoever opens the file to.
    settings = book.archive.read(book.parser.workbook_part_name)
    is_uncalculated = re.search(rb"fullCalcOnLoad=.(1|true)", settings)
    visible = [page.title for page in book.wb.worksheets if page.sheet_state == "visible"]
    for title in [wanted] if wanted else visible or titles:
        sheet, parser = _Sheet(), expat.ParserCreate()
        parser.StartElementHandler = sheet.take
        parser.ParseFile(book.archive.open(parts[title]))
        rows, count = {}, 0
        book.wb[title].reset_dimensions()  # some programs state them wrongly
        for number, cells in enumerate(book.wb[title].rows, 1):
            count += len(cells) + 1
            limits.require("cells", count, limits.CELLS)
            rows[number] = [_text(cell, as_shown) for cell in cells]
        if sheet.has_formulas:
            _mend_results(rows, _formulas(data, title, sheet.ranges), bool(is_uncalculated), as_shown)
        yield title, Grid(tidied(rows.items()), unit=f"sheet {title!r}, row"), sheet


def _formulas(data: bytes, title: str, ranges: list[CellRange]) -> dict[tuple[int, int], str]:
    """Give the formulas by row and column. That of an array or a data table stands for its whole range."""
    page = load_workbook(io.BytesIO(data), read_only=True)[title]
    page.reset_dimensions()
    limits.require("cells", sum(area.size["rows"] * area.size["columns"] for area in ranges), limits.CELLS)
    formulas = {(row, column - 1): f"={{{area}}}" for area in ranges for row, column in area.cells}
    for number, values in enumerate(page.values, 1):
        formulas |= {(number, k): text for k, text in enumerate(values) if str(text).startswith("=")}
    return formulas


def _mend_results(
    rows: dict[int, list[str]], formulas: dict[tuple[int, int], str], is_uncalculated: bool, as_shown: bool
) -> None:
    """Make the formulas' results exact. One that was never calculated keeps its formula, to be refused.

    XlsxWriter and its like store 0 for each result, so a 0 is believed only if something speaks for it.
    """
    zeros, has_results = [], False
    for (number, column), formula in formulas.items():
        row = rows.setdefault(number, [])
        row += [""] * (column + 1 - len(row))
        stored = exact.parse(row[column]) if exact.NUMBER.fullmatch(row[column]) and not as_shown else None
        has_results |= row[column] not in ("", "0")
        if not as_shown and (result := _calculated(formula, stored)) is not None:
            is_uncalculated |= stored == 0 != result
            row[column] = _stored(result)
        elif stored:
            row[column] = _stored(_without_noise(stored))
        elif row[column] == "0":
            zeros.append((number, column))
        elif not row[column] and not isinstance(row[column], Stored):
            row[column] = formula
    if is_uncalculated or (len(zeros) > 1 and not has_results):
        for number, column in zeros:
            rows[number][column] = formulas[number, column]


def _text(cell: ReadOnlyCell, as_shown: bool) -> str:
    value = cell.value
    if value is None:
        return Stored() if cell.data_type == "str" else ""  # a formula may give an empty text
    if isinstance(value, datetime.date):
        return f"the date {value}".removesuffix(" 00:00:00")
    if isinstance(value, datetime.time | datetime.timedelta):
        return f"the time {value}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return unescape(str(value)).strip()  # a carriage return is stored as _x000D_
    style = re.sub(r'"[^"]*"|\[[^]]*]|[\\_*].', "", cell.number_format or "").split(";")[0]
    if fraction := _FRACTION_FORMAT.search(style):
        return _stored(_as_fraction(exact.number(value), fraction[1], as_shown))
    digits = re.search(r"[0#](?:\.([0#?]+))?(E[-+]0+)?(?![0#,.])", style) if as_shown else None
    if digits is None:
        return Stored(f"{value:.15g}" if as_shown else repr(value).removesuffix(".0"))
    with localcontext(rounding=ROUND_HALF_UP):
        notation = "%" if "%" in style else "e" if digits[2] else "f"
        return format(Decimal(f"{value:.15g}"), f".{len(digits[1] or '')}{notation}")


def _stored(number: Fraction) -> Stored:
    decimal = exact.to_decimal(number, 15)
    return Stored(decimal if exact.parse(decimal) == number else exact.to_text(number))


def _as_fraction(value: Fraction, digits: str, as_shown: bool) -> Fraction:
    """Read 0.333333333 as a third, in a cell that shows it so. A fraction that only rounds it is ignored."""
    largest = int(digits) if digits[0] in "123456789" else 10 ** len(digits) - 1
    shown = value.limit_denominator(largest)
    return shown if as_shown or abs(shown - value) <= abs(value) / 10**8 else _without_noise(value)


def _without_noise(result: Fraction) -> Fraction:
    """Give the 15 digits that a spreadsheet keeps, or the simple fraction that has them."""
    kept = exact.parse(exact.to_decimal(result, 15))
    simple = kept.limit_denominator(1000)
    return simple if kept.denominator > exact.SIMPLE and abs(simple - kept) <= abs(kept) * NOISE else kept


def _calculated(formula: str, stored: Fraction | None) -> Fraction | None:
    """Give the exact result of a formula such as =1/3, which refers to no cell."""
    with suppress(InputError):
        # A spreadsheet reads -2^2 and 2^3^2 in its own way.
        if isinstance(result := parse(formula[1:], ()), Fraction):
            return result if "^" not in formula or (stored and abs(result / stored - 1) < NOISE) else None
    return None
