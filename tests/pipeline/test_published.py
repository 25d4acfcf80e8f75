"""The key `published`: reading a printed table, and judging its figures."""

import re
from fractions import Fraction as F

import pyarrow as pa
import pytest

from matrixgames import InputError
from matrixgames.pipeline import config
from matrixgames.pipeline.store import published
from matrixgames.tables.comparison import AGREEING, agreement

CONFIG = "experiments: {e: {game: poker, parameters: {cards: [3, 4], bet: 1/2}, published: t.csv}}"


@pytest.fixture
def figures(saved):
    def read(text):
        path = saved(text, "t.csv")
        return published.read(path, config.load(saved(CONFIG, "c.yaml")).experiments["e"])

    return read


@pytest.mark.parametrize(
    ("printed", "value", "holds"),
    [
        ("2/14", F(1, 7), True),
        ("1/7", F(1428571, 10**7), False),
        ("0.14", F(1, 7), True),
        ("0.140", F(1, 7), False),
        ("0.1428", F(1, 7), True),
        ("0.1427", F(1, 7), False),
        ("0.66", F(2, 3), False),
        ("0.13", F(1, 8), True),
        ("14%", F(1, 7), True),
        ("14.4%", F(1, 7), False),
        ("-0.14", F(1, 7), False),
        ("0", F(1, 7), False),
        ("1.4E-7", F(1, 7 * 10**6), True),
        ("1.5E-7", F(1, 7 * 10**6), False),
    ],
)
def test_a_decimal_is_right_to_its_digits_and_a_fraction_exactly(printed, value, holds):
    assert (agreement(printed, value) in AGREEING) == holds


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
def test_a_table_as_people_save_it(figures, text, plain):
    assert [(one.case, one.item, one.published) for one in figures(text)] == [
        ("cards=3, bet=1/2", "value", plain)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("cards,valeu\n3,1\n", "line 1, column 2 (cell B1): unknown column 'valeu'; the nearest is 'value'"),
        ("cards,value,value\n3,1,2\n", "the column 'value' is repeated"),
        ("value\n1\n", "it needs a column for the parameter cards"),
        ("cards,value\n3,\n", "it has no figure"),
        ("cards,value\n5,1\n", "line 2: the experiment has no case with cards=5"),
        ("cards,value\n3,1\n3,2\n", "line 3: line 2 is for the same case"),
        ("cards,value\n3,0,5\n", "(cell C2): this cell has no heading"),
        ("cards,value\n3,02-Jan\n", "into a date"),
        ('cards,value\n3,"1,500"\n', "'1,500' is ambiguous"),
        ("cards,value,value_corrected\n3,,1\n", "corrects a figure that is not given"),
    ],
)
def test_mistakes_are_refused_with_the_config(figures, text, message):
    with pytest.raises(InputError, match=rf"e\.published: .*t\.csv: .*{re.escape(message)}"):
        figures(text)


@pytest.mark.parametrize(
    ("summary", "cells", "status"),
    [
        ({"value": 0.5, "value_exact": "1/2"}, "1/2,1/3", "match"),
        ({"value": 0.5, "value_exact": "1/2"}, "1/3,50%", "erratum"),
        ({"value": 0.5, "value_exact": "1/2"}, "1/3,1/4", "mismatch"),
        ({"value": 0.5, "lower": 0.4999999999, "upper": 0.5000000001}, "1/2,", "match"),
        ({"value": 0.5, "lower": 0.4999999999, "upper": 0.5000000001}, "0.50000001,", "mismatch"),
        ({"lower": -1.0, "upper": 1.0}, "1/2,", "mismatch"),
    ],
)
def test_statuses(saved, figures, summary, cells, status):
    printed = figures(f"cards,value,value_corrected\n3,{cells}\n")
    experiment = config.load(saved(CONFIG, "c.yaml")).experiments["e"]
    rows = pa.Table.from_pylist([{"case": printed[0].case, "value_exact": None} | summary])
    assert published.table(experiment, printed, rows)[0]["status"].to_pylist() == [status]
