"""What the cells of a sheet mean. A stored value may be a rounded fraction, a date, or a mere placeholder."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula

from matrixgames.core import arithmetic, exact
from matrixgames.core.errors import InputError
from matrixgames.formats.tables.cells import NOISE, Cell
from matrixgames.formats.tables.grid import letters

_TYPED = Fraction(1, 10**8)  # relative: 0.333333333 shown as 1/3 is meant as a third
_SIMPLEST = 1000  # the largest denominator that a formula's result is taken to have
_FRACTION_FORMAT = re.compile(r"[?#0] */ *([?#0]+|[1-9]\d*)")


class StoredValues:
    """The cells of one sheet, which are added row by row."""

    def __init__(self, as_shown: bool = False) -> None:
        self._is_printed = as_shown
        self.rows: dict[int, list[Cell]] = {}
        self.notices: list[str] = []
        self._zeros: list[tuple[int, int, str]] = []  # formulas whose stored value is 0
        self._ranges: list[tuple[CellRange, str]] = []  # each with the one formula that fills it
        self._has_results = False  # whether some formula has another one
        self._has_placeholders = False  # whether a stored 0 is known to be wrong
        self._has_rounding = False

    def add_row(self, number: int, cells: Iterable[ReadOnlyCell], typed: Iterable[object]) -> None:
        """Add a row's stored cells. `typed` has the formula of each cell that has one."""
        self._ranges = [(area, formula) for area, formula in self._ranges if area.max_row >= number]
        self.rows[number] = [
            self._cell(number, column, cell, self._formula(column, own))
            for column, (cell, own) in enumerate(zip(cells, typed))
        ]

    def question_zeros(self, is_uncalculated: bool) -> None:
        """XlsxWriter and its like store 0 for each formula. Such a cell keeps its formula, to be refused."""
        has_only_zeros = len(self._zeros) > 1 and not self._has_results
        if self._has_placeholders or (is_uncalculated and not self._has_results):
            for number, column, formula in self._zeros:
                self.rows[number][column] = formula
        elif self._zeros and (is_uncalculated or has_only_zeros):
            number, column, _ = self._zeros[0]
            self.notices.append(
                f"the formula in {letters(column)}{number} has the stored value 0; "
                "if that is a placeholder, recalculate the file in a spreadsheet program and save it"
            )

    def _formula(self, column: int, typed: object) -> str | None:
        """Give a cell's formula. That of an array or a data table is stored in its first cell alone."""
        if isinstance(typed, ArrayFormula):
            self._ranges.append((CellRange(typed.ref), typed.text))
        elif isinstance(typed, DataTableFormula):
            self._ranges.append((CellRange(typed.ref), "=TABLE()"))
        elif isinstance(typed, str) and typed.startswith("="):
            return typed
        return next(
            (formula for area, formula in self._ranges if area.min_col <= column + 1 <= area.max_col), None
        )

    def _cell(self, number: int, column: int, cell: ReadOnlyCell, formula: str | None) -> Cell:
        value = cell.value
        if isinstance(value, datetime.date):
            return f"the date {value}".removesuffix(" 00:00:00")
        if isinstance(value, datetime.time | datetime.timedelta):
            return f"the time {value}"
        if value is None and (formula is None or cell.data_type == "str"):
            return ""
        if isinstance(value, bool) or not isinstance(value, int | float | None):
            return unescape(str(value))  # a carriage return is stored as _x000D_
        if self._is_printed and value and (text := _shown(value, cell.number_format or "")):
            return text
        if formula is None:
            return self._as_shown(exact.number(value), cell)
        self._has_results |= bool(value)
        if (result := _calculated(formula, value)) is not None:
            if value == 0 and result != 0:
                self._has_placeholders = True
            return result
        if value == 0:
            self._zeros.append((number, column, formula))
        return formula if value is None else self._as_shown(_without_noise(value), cell)

    def _as_shown(self, value: Fraction, cell: ReadOnlyCell) -> Fraction:
        """Read 0.333333333333333 as a third, if the cell has a format for fractions."""
        if value.denominator == 1 or not (shown := _FRACTION_FORMAT.search(cell.number_format or "")):
            return value
        largest = int(shown[1]) if shown[1][0] in "123456789" else 10 ** len(shown[1]) - 1
        for denominator, error in ((largest, _TYPED), (exact.SIMPLE, NOISE)):
            if abs((simple := value.limit_denominator(denominator)) - value) <= abs(value) * error:
                value = simple
                break
        if value.denominator > largest and not self._has_rounding:
            self._has_rounding = True
            self.notices.append(
                f"{cell.coordinate} is shown as a rounded fraction, "
                f"and is read as the {exact.as_typed(value)} that it holds"
            )
        return value


def _without_noise(result: float) -> Fraction:
    """Give the 15 digits that a spreadsheet shows, or the simple fraction that has them."""
    shown = exact.parse(f"{result:.15g}")
    simple = shown.limit_denominator(_SIMPLEST)
    return simple if shown.denominator > exact.SIMPLE and abs(simple - shown) <= abs(shown) * NOISE else shown


def _calculated(formula: str, stored: float | None) -> Fraction | None:
    """Give the exact result of a formula such as =1/3, which refers to no cell."""
    with suppress(InputError):
        result = arithmetic.parse(formula[1:], ())
        # A spreadsheet reads -2^2 and 2^3^2 in its own way.
        if isinstance(result, Fraction):
            is_confirmed = stored and abs(result / Fraction(stored) - 1) < NOISE
            return result if "^" not in formula or is_confirmed else None
    return None


def _shown(value: float, number_format: str) -> str | None:
    """Round a number as a format such as `0.00`, `0.0%` or `0.0E+00` does. Give None for any other format."""
    style = re.sub(r'"[^"]*"|\[[^]]*]|[\\_*].', "", number_format).split(";")[0]
    if "/" in style or not (digits := re.search(r"[0#](?:\.([0#?]+))?(E[-+]0+)?(?![0#,.])", style, re.I)):
        return None
    number = Decimal(f"{value:.15g}").scaleb(2 if "%" in style else 0)
    with localcontext(rounding=ROUND_HALF_UP):
        text = format(number, f".{len(digits[1] or '')}{'e' if digits[2] else 'f'}")
    return text + ("%" if "%" in style else "")
