"""The keys `tables`, `headings` and `published`, as far as they are read with the config."""

import re
from pathlib import Path

import openpyxl
import pytest

from matrixgames import InputError
from matrixgames.formats.tables.writing import csv_text
from matrixgames.pipeline import config
from matrixgames.tables import printed
from matrixgames.tables.keys import TableKeys

POKER = "game: poker, parameters: {cards: [3, 4], bet: 1/2}"
BY_CARDS = TableKeys(rows=["cards", "bet"], values=["value"])
CROSS = TableKeys(rows="prize", columns="bid", values="share")


@pytest.fixture
def load(saved):
    return lambda keys, game=POKER: config.load(saved(f"experiments: {{e: {{{game}, {keys}}}}}", "c.yaml"))


def read(path, keys=BY_CARDS, **headings):
    return printed.read(Path(path), keys, headings, ["value"])


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("cards,value\n3,-0.0560\n4,\n", "-0.0560"),
        ("Table 1\n\nCards;Bet;Value\n3;0,5;\u22120,0560\n4;0,5;\u2013\n\nSource: a paper\n", "-0.0560"),
        ("value\tcards\n5,60 %\t3.0\n".encode("utf-16"), "5.60%"),
        (',cards,value\n0,3,"0,056"\n', "0.056"),
        ("| cards | value |\n|--:|--:|\n| 3 | 1 1/2 |\n", "3/2"),
        pytest.param("cards,value,source\n3,1/2,p. 7\n", "1/2", marks=pytest.mark.filterwarnings("ignore")),
        ("cards,value\n3,1.50e-3\n", "0.00150"),
        ("cards,value\n3,0.0555...\n", "0.0555"),
    ],
)
def test_a_table_as_people_save_it(saved, load, text, plain):
    assert [(figure.column, figure.published) for figure in read(saved(text, "t.csv"))] == [("value", plain)]
    assert load("published: t.csv")


@pytest.mark.parametrize(
    "header", ["prize,1,2", ",1,2", "prize \\ bid,1,2", "Table 1\nPrize card,bid 1,2", "prize,Bid = 1,bid=2"]
)
def test_the_headings_of_a_cross_table(saved, header):
    figures = read(saved(f"{header}\n4,0.50,-\n5,,1/3\n"), CROSS, prize="Prize card")
    assert [(figure.row, figure.column, figure.published) for figure in figures] == [
        ({"prize": "4"}, "1", "0.50"),
        ({"prize": "5"}, "2", "1/3"),
    ]


def test_a_workbooks_cell_has_the_digits_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["cards", "value"], [3, 0.5]):
        book.active.append(row)
    book.active["B2"].number_format = "0.000"
    book.save(tmp_path / "t.xlsx")
    assert [figure.published for figure in read(tmp_path / "t.xlsx")] == ["0.500"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("cards,valeu\n3,1\n", "line 1, column 2 (cell B1): unknown column 'valeu'"),
        ("cards,value,value\n3,1,2\n", "the column 'value' is repeated"),
        ("value\n1\n", "it needs a column for cards"),
        ("cards,value\n3,\n", "it has no figure"),
        ("cards,value\n5,1\n", "line 2: there is no case with cards=5"),
        ("cards,value\n3,1\n3.0,2\n", "line 3: line 2 is for the same case"),
        ("cards,value\n3,0,5\n", "(cell C2): this cell has no heading"),
        ("cards,value\n3,02-Jan\n", "into a date"),
        ('cards,value\n3,"1,500"\n', "'1,500' is ambiguous"),
        ("cards,value,value_corrected\n3,,1\n", "corrects a figure that is not given"),
    ],
)
def test_mistakes_in_a_printed_table_are_refused_with_the_config(saved, load, text, message):
    saved(text, "t.csv")
    with pytest.raises(InputError, match=rf"e\.published: .*t\.csv: .*{re.escape(message)}"):
        load("published: t.csv")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("tables: {t: {row: cards}}", r"tables\.t\.row: unknown key 'row'.*from, where, rows"),
        (
            "tables: {t: {rows: card}}",
            r"tables\.t: rows: unknown column of summary 'card'.*cards, bet.*value",
        ),
        ("tables: {t: {from: ratings}}", "from: unknown table 'ratings'.*strategies"),
        ("tables: {t: {from: strategies, values: share}}", "unknown column of strategies.*probability"),
        ("tables: {t: {from: traces}}", "values: name the column to show.*iteration"),
        ("tables: {t: {where: {cards: 5}}}", "where: cards: unknown value '5'"),
        ("tables: {t: {rows: bet}}", "two records fall in one cell, and differ in cards"),
        ("tables: {t: {columns: cards, values: [value, lower]}}", "one column's values"),
        ("tables: {t: {rows: cards, columns: cards}}", "named twice"),
        ("tables: {t: {aggregate: sum}}", "aggregate: unknown.*mean, median"),
        ("tables: {t: {digits: -1}}", "digits: must be a whole number"),
        ("tables: {t: {digits: {lower: 2}}}", "digits: unknown value of this table"),
        ("tables: {t: {figure: bars}}", "figure: unknown.*lines, map"),
        ("tables: {t: {published: none.csv}}", r"published: .*none\.csv"),
        ("tables: {Value: {rows: cards}}", "a built-in figure"),
        ("tables: {../t: {rows: cards}}", "use letters"),
        ("headings: {card: Cards}", "headings: unknown column 'card'.*cards"),
    ],
)
def test_mistakes_in_a_tables_keys_are_refused_with_the_config(load, keys, message):
    with pytest.raises(InputError, match=message):
        load(keys)


def test_too_many_cells_are_refused_with_the_config(load):
    cases = ", ".join(f"{{seed: {k}, largest: {k}}}" for k in range(1, 401))
    with pytest.raises(InputError, match="too many cells in a table: 160,000"):
        load("tables: {t: {rows: seed, columns: largest}}", f"game: random, cases: [{cases}]")


def test_a_negative_percentage_stays_a_number_in_a_spreadsheet():
    assert csv_text([["-5.6%", "-5.6%+A1"]]) == "-5.6%,'-5.6%+A1\n"
