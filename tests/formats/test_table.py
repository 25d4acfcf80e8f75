import datetime
import random
import warnings
from fractions import Fraction as F

import openpyxl
import pytest

import matrixgames as mg
from helpers import fractions

CLEAN = ",Left,Right\nUp,3,-1.5\nCafé,-2,0.25\n"
PAYOFFS = fractions([[3, "-3/2"], [-2, "1/4"]])
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace(".", ","),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "Prices, in euro\n" + SEMICOLONS,
        CLEAN.replace("-", "\u2212"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n,,\n"),
        "My game,,\n\n" + CLEAN + "\nMade up\n",
        "My game, 2024\n" + CLEAN + "Source: none\n",
        "# a comment\n" + CLEAN,
        "Strategy" + CLEAN,
        "Ann \\ Bob" + CLEAN.replace(",", " "),
        CLEAN[1:],
        CLEAN.replace("\nUp", "\n,(EUR),(EUR)\nUp"),
        CLEAN.replace("-1.5", "-3/2").replace("0.25", "25%"),
        CLEAN.replace("-1.5", "-1 1/2").replace("0.25", "¼"),
        CLEAN.replace("-1.5", "($1.50)"),
        ",,Bob\n,,Left,Right\nAnn,Up,3,-1.5\n,Café,-2,0.25\n",
        "| | Left | Right |\n|---|---|---|\n| Up | 3 | -1.5 |\n| Café | -2 | 0.25 |\n",
    ],
)
def test_a_table_as_people_save_it(saved, content):
    with warnings.catch_warnings(action="error"):
        game = mg.read(saved(content))
    assert (game.A.tolist(), game.B, game.rows, game.columns) == (
        PAYOFFS,
        None,
        ("Up", "Café"),
        ("Left", "Right"),
    )


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("3,-1.5\n-2,.25", {}),
        ("3 -1.5\n-2   0.25\n", {}),
        ("Title\n3;-1,5\n-2;0,25\n", {}),
        ("L,R\n3,-1.5\n-2,0.25\n", {}),
        ("U,3,-1.5\nD,-2,0.25\n", {}),
        (",0,1\n0,3,-1.5\n1,-2,0.25\n", {}),
        (",10,20\n10,3,-1.5\n20,-2,0.25\n", {}),
        (",1,2\nU,3,-1.5\nD,-2,0.25\n", {}),
        (",1-2,2-1\n0-3,3,-1.5\n3-0,-2,0.25\n", {}),
        ("price,10,20\n5,3,-1.5\n7,-2,0.25\n", {"labels": "both"}),
        ("10,20\n3,-1.5\n-2,0.25\n", {"labels": "top"}),
        ('3,"-1,5"\n-2,"0,25"\n', {"comma": "decimal"}),
    ],
)
@pytest.mark.filterwarnings("ignore:this is read as a zero-sum game")
def test_other_layouts(saved, content, options):
    assert mg.read(saved(content), **options).A.tolist() == PAYOFFS


@pytest.mark.parametrize(
    "content",
    [
        '"(3, 1)","(0, -2.5)"',
        "(3, 1),(0, -2.5)",
        "(3,1),(0,-2.5)",
        '"3, 1","0, -2.5"',
        '"3,1","0,-2.5"',
        "3, 1;0, -2.5",
        "3, 1\t0, -2.5",
        "(3; 1);(0; -2,5)",
        '"3; 1";"0; -2,5"',
        "[3, 1] [0, -5/2]",
    ],
)
def test_pairs(saved, content):
    game = mg.read(saved(content))
    assert (game.A.tolist(), game.B.tolist()) == ([[3, 0]], [[1, F(-5, 2)]])


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ('"1,234.5",2', {}, "1234.5"),
        ("1 500,7 500,6 500", {}, "1500"),
        ("1 1/2, 7 1/2, 6 1/2", {}, "1.5"),
        ("1.234,5;2", {}, "1234.5"),
        ("1 234,5;2", {}, "1234.5"),
        ('"1,500",2', {"comma": "thousands"}, "1500"),
        ("1.500;2", {"comma": "decimal"}, "1500"),
        ("1.500;2", {"comma": "thousands"}, "1.5"),
        ("1,500;2", {"comma": "decimal"}, "1.5"),
        ("1,500;2,5", {}, "1.5"),
        ("0,125;2", {}, "0.125"),
    ],
)
def test_thousands(reading, content, options, expected):
    assert reading(content, **options)[0].A[0, 0] == F(expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (",,\n,,\n", "empty"),
        (",Left,Right\n", "no cell is a number"),
        ("1,2\n3\n", r"line 2, column 2 .*missing"),
        ("1,2\n3,4,5\n6,7\n", r"line 1, column 3 .*missing"),
        ("1,,2\n3,4,5\n", r"line 1, column 2 .*missing"),
        (",2\n3,4\n", r"line 1, column 1 .*missing"),
        (",2,3\n4,5,6\n7,8,9\n", r"cell A1.*--labels"),
        ("x,2\n3,4\n", r"cell A1\): 'x' is not a number"),
        ("NaN,NaN\n3,4\n", r"cell A1\): 'NaN'"),
        (",L,R\nU,x,y\nD,1,2\n", r"cell B2\): 'x'"),
        (",L,R\nU,,\nD,1,2\n", r"cell B2.*missing"),
        (",L,R\nU,1,2\nD", r"cell B3.*missing"),
        (",L,R\nU,1\nD,2\n", r"cell C2.*missing"),
        (",L,R\nU,1,5,2\nD,2,5,3\n", "no label.*quotation marks"),
        ('1,2\n3,"4', "line 2: .*cut off"),
        ('"1,5",2\n3,4\n', r"cell A1.*ambiguous.*--comma decimal"),
        ('"1,5","2,5"\n', r"ambiguous.*--comma pair"),
        ("1,5\t2,5\n", "ambiguous"),
        ("1.500;2\n", "ambiguous"),
        ('"(1, 2)",3\n', "cell B1.*one payoff"),
        ('1,"(1, 2, 3)"\n', "3 payoffs"),
        ('"(1, 2, 3)","(1, 2, 3)"\n', "3 payoffs"),
        ("1,=A1+1\n", "no stored value"),
        ("1,1e999999999\n", "exponent"),
        ("1,9^9^9\n", "limit"),
        ("1,1/0\n", "divides by zero"),
        ("1,2024-01-02\n", "not a number"),
        ("1,__import__('os')\n", "not a number"),
        ("2*cost,1\n3*cost,2\n", "--set cost"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
    ],
)
def test_bad_tables_name_the_file_the_place_and_the_cause(saved, content, message):
    with pytest.raises(mg.InputError, match=rf"game\.csv: .*{message}"):
        mg.read(saved(content))


def test_a_parameter_is_advised_only_if_all_else_is_read(refusal):
    assert "--set x" in refusal("1,x\n3,4\n")
    assert "--set" not in refusal("1,x\n3,\n4,5\n")


def test_arithmetic_is_exact_and_every_parameter_must_be_used(saved):
    path = saved(',c,d\nc,"(2*c - 0.1, -c^2)","((c + 1)/3, 10%*c)"\n')
    game = mg.read(path, {"c": 0.2})
    assert (game.A.tolist(), game.B.tolist()) == (fractions([["0.3", "0.4"]]), fractions([["-0.04", "0.02"]]))
    with pytest.raises(mg.InputError, match="no payoff uses the parameter 'e'"):
        mg.read(path, {"c": 1, "e": 1})


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_workbooks(workbook):
    rows = [["Title"], [], [None, None, "L", "R"], [None, "U", 3, -1.5], [None, "D", "\u22122", "1/4"]]
    path = workbook(Cover=[["Read me"]], Game=rows, Other=[[1, 2]])
    with pytest.raises(mg.InputError, match=r"\('Game', 'Other'\).*--sheet"):
        mg.read(path)
    assert mg.read(path, sheet="Game").A.tolist() == PAYOFFS
    assert mg.read(path, sheet="Other").shape == (1, 2)
    with pytest.raises(mg.InputError, match="nearest is 'Other'"):
        mg.read(path, sheet="other")


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=A1*2", "no stored value"), (datetime.date(2024, 1, 2), "the date"), (True, "not a number")],
)
def test_bad_workbook_cells(workbook, cell, message):
    with pytest.raises(mg.InputError, match=rf"sheet 'Game'.*cell B1.*{message}"):
        mg.read(workbook(Game=[[1, cell], [2, 3]]))


@pytest.mark.parametrize("table", ["1,{0}\n2,3\n", "{0},1\n{0},2\n", "{0}\n1\n"])
@pytest.mark.parametrize("sign", "*/")
def test_a_cell_of_many_long_factors_is_refused_by_its_limit(saved, table, sign):
    with pytest.raises(mg.InputError, match=r"cell [AB]1.*digits.*the limit is 100,000"):
        mg.read(saved(table.format(sign.join(["9^80000"] * 30))))


def test_arithmetic_that_is_too_long_is_refused_by_its_limit(saved):
    with pytest.raises(mg.InputError, match="the limit for arithmetic is 300 characters"):
        mg.read(saved(f",a,b\nr,1,{'*'.join(['9^80000'] * 40)}\ns,2,3\n"))


@pytest.mark.parametrize("style", ["{:.17g}", "{:.18e}", "{:.2f}", "{:.0f}", "{:.3E}"])
@pytest.mark.parametrize("separator", ",; ")
def test_a_large_table_is_exact(reading, refusal, style, separator):
    draw = random.Random(0)
    rows = [[style.format(draw.gauss() * 10 ** draw.randint(-6, 6)) for _ in range(25)] for _ in range(20)]
    content = "\n".join(map(separator.join, rows)).replace(".", "," if separator == ";" else ".")
    assert reading(content)[0].A.tolist() == [list(map(F, row)) for row in rows]
    assert "line 20, column 25" in refusal(content + "?")
