import datetime
import io
import re
import time
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula

import matrixgames as mg
from helpers import DATA
from matrixgames.formats.tables.files import read_grid


def book(rows, change=lambda sheet: None, stored=(), is_calculated=False):
    """A workbook's bytes, with these stored values for its formulas in turn."""
    workbook, stream, result = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    workbook.calculation.fullCalcOnLoad = not is_calculated
    for row in rows:
        workbook.active.append(row)
    change(workbook.active)
    workbook.save(stream)
    with zipfile.ZipFile(stream) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            for value in stored:
                data = re.sub(rb"</f><v ?(/>|></v>)", f"</f><v>{value}</v>".encode(), data, count=1)
            target.writestr(name, data)
    return result.getvalue()


def test_hidden_rows_and_columns_need_an_option(reading, refusal):
    def hide(sheet):
        sheet.row_dimensions[2].hidden = True
        sheet.column_dimensions.group("B", "C", hidden=True)

    data = book([[1, 9, 9, 2], [9, 9, 9, 9], [3, 9, 9, 4]], hide)
    assert "(row 2, column B, column C); add --omit hidden" in refusal(data)
    assert reading(data, omit="hidden")[0].A.tolist() == [[1, 2], [3, 4]]
    assert reading(data, keep_all=True)[0].shape == (3, 4)


@pytest.mark.parametrize("style", ["# ?/?", "# ??/??", "?/3", "0/0"])
def test_cells_shown_as_fractions(reading, style):
    def show(sheet):
        for cell in sheet[1]:
            cell.number_format = style

    game, notices = reading(book([[0.333333333, -1.33333333333333, "=A1*2"]], show, [2 / 3]))
    assert (game.A.tolist(), notices) == ([[F(1, 3), F(-4, 3), F(2, 3)]], "")
    game, notices = reading(book([[0.333, 1]], show))
    assert game.A[0, 0] == F("0.333")


def test_placeholders_of_formulas(reading):
    assert reading(book([["=1+2", "=1/3"]], stored=[0, 0]))[0].A.tolist() == [[3, F(1, 3)]]
    for data in (
        book([[1, "=A1*2"]], stored=[0]),
        book([[1, "=A1*2", "=A1*3"]], stored=[0, 3]),
        book([["=1+2", "=A1*2"]], stored=[0, 0], is_calculated=True),
    ):
        with pytest.raises(mg.InputError, match=r"cell B1.*formula '=A1\*2' has no stored value"):
            reading(data)
    game, notices = reading(book([[1, "=A1-1", "=A1*2"]], stored=[0, 2], is_calculated=True))
    assert (game.A.tolist(), notices) == ([[1, 0, 2]], "")
    assert reading(book([[1, "=-2^2"]], stored=[4]))[0].A.tolist() == [[1, 4]]


@pytest.mark.parametrize("turned", [datetime.datetime(2026, 1, 2), datetime.time(6, 4)])
@pytest.mark.parametrize("spots", ["A1", "A1 A2 A3", "A1 B1 C1", "C1 C2 C3", "A3 B3 C3", "B2"])
def test_cells_that_became_dates_are_never_passed_over(reading, turned, spots):
    def turn(sheet):
        for spot in spots.split():
            sheet[spot] = turned

    with pytest.raises(mg.InputError, match="into a date"):
        reading(book([[1, 2, 3], [4, 5, 6], [7, 8, 9]], turn))


def test_a_last_row_of_dates_after_a_gap_is_no_note(reading):
    dates = [datetime.datetime(2026, 1, 2), datetime.datetime(2026, 1, 4)]
    with pytest.raises(mg.InputError, match=r"cell A4.*into a date"):
        reading(book([[1, 2], [3, 4], [], dates]))


def test_other_layouts_in_a_workbook(reading):
    game, _ = reading(book([[1, 2, None, 5, 6], [3, 4, None, 7, 8]]), layout="blocks")
    assert game.B.tolist() == [[5, 6], [7, 8]]
    game, _ = reading(book([[None, "a", "b"], ["a", None, "6-4"], ["b", "4-6"]]))
    assert game.A.tolist() == [[5, 6], [4, 5]]
    game, _ = reading(book([[i, j, i * j] for i in (1, 2) for j in (1, 3)]), layout="long")
    assert game.A.tolist() == [[1, 3], [2, 6]]


def test_a_formulas_result_may_be_a_simple_fraction(reading):
    game, _ = reading(book([[1, "=A1/3", "=SQRT(2*A1)"]], stored=[1 / 3, 2**0.5], is_calculated=True))
    assert game.A.tolist() == [[1, F(1, 3), F("1.4142135623731")]]


def test_a_workbook_that_libreoffice_saved(reading):
    """It has merged cells, a hidden row and column, formulas, fractions, a percentage and a currency."""
    game, _ = reading(DATA / "libreoffice" / "market.xlsx", omit="hidden")
    assert game.A.tolist() == [[F(1, 3), F(1, 4)], [F(2, 3), F(-3001, 2)], [0, F(3, 10)]]
    assert (game.title, game.players, game.rows) == ("A price war", ("Ann", "Bob"), ("Low", "Mid", "High"))
    assert "(row 6, column D)" in game.reading and "the column 'Total'" in game.reading


def test_libreoffices_accounting_format(reading):
    game, notices = reading(DATA / "libreoffice" / "accounting.csv")
    assert (game.A.tolist(), notices) == ([[1500, F(-5001, 2)], [0, 1234567]], "")


def test_an_array_formula_that_no_program_calculated_is_refused(reading):
    def fill(sheet):
        sheet["A1"] = ArrayFormula("A1:B1", "=A2:B2*2")

    with pytest.raises(mg.InputError, match=r"cell A1.*no stored value"):
        reading(book([[None, 0], [1, 2]], fill, stored=[0]))


def test_a_carriage_return_in_a_cell_is_decoded(reading):
    game, _ = reading(book([[None, "Go_x000D_\nleft", "R"], ["T", "3_x000D_", 2]]))
    assert (game.columns, game.A.tolist()) == (("Go left", "R"), [[3, 2]])


def test_reading_in_threads_leaves_warnings_alone(saved):
    path, filters = saved(book([[k, 1, 2] for k in range(300)]), "game.xlsx"), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        reads = [pool.submit(mg.read, path) for _ in range(8)]
        while not all(read.done() for read in reads):
            assert warnings.filters == filters
            time.sleep(0.001)
    assert warnings.filters == filters and {read.result().shape for read in reads} == {(300, 3)}


@pytest.mark.parametrize(
    ("style", "value", "shown"),
    [("0.00", 0.125, "0.13"), ("0.0%", 0.4, "40.0%"), ("# ?/?", 0.33, "1/3"), ("General", 0.1 + 0.2, "0.3")],
)
def test_a_grid_can_have_the_digits_that_are_shown(saved, style, value, shown):
    data = book([["value", value]], lambda sheet: setattr(sheet["B1"], "number_format", style))
    assert read_grid(saved(data), as_shown=True).rows == {1: ("value", shown)}
