"""Scores, empty diagonals, symmetric games, and arithmetic in cells."""

import re
from fractions import Fraction as F

import pytest

import matrixgames as mg
from helpers import fractions

CHART = ",a,b,c\na,5-5,8-2,4-6\nb,2-8,5-5,7-3\nc,6-4,3-7,5-5\n"
WINS, LOSSES = [[5, 8, 4], [2, 5, 7], [6, 3, 5]], [[5, 2, 6], [8, 5, 3], [4, 7, 5]]
HOLLOW = ",a,b,c\na,?,8,4\nb,2,?,7\nc,6,3,?\n"


@pytest.mark.parametrize(
    "content",
    [
        CHART,
        CHART.replace("-", ":"),
        CHART.replace("-", "\u2013"),
        CHART.replace("-", "/"),
        CHART.replace("-", " - "),
        CHART.replace("-", ".0-"),
        CHART.replace(",", "\t"),
        CHART.replace(",", " "),
        CHART.replace("5-5", ""),
        CHART.replace("5-5", "-"),
        CHART.replace("5-5", "5"),
        CHART.replace("5-5", "X").replace("-", "/"),
        CHART.replace("8-2", "8:2"),
        re.sub(r"\d-\d", r"(\g<0>)", CHART),
        re.sub(r"\d", r"\g<0>00%", CHART),
        "5-5,8-2,4-6\n2-8,5-5,7-3\n6-4,3-7,5-5\n",
        ",a,b,c,Total\na,,8-2,4-6,12\nb,2-8,,7-3,9\nc,6-4,3-7,,9\n",
        "a,b,8-2\na,c,4-6\nb,a,2-8\nb,c,7-3\nc,a,6-4\nc,b,3-7\n",
    ],
)
def test_scores(reading, refusal, content):
    if re.search("[0-9]/[0-9]", content):
        assert "--scores" in refusal(content)
    for options in [{"scores": True}] + [{}] * ("/" not in content):
        game, notices = reading(content, **options)
        assert (game.A.tolist(), game.B.tolist(), notices) == (WINS, LOSSES, "")


def test_fractions_are_no_scores(reading, refusal):
    game, notices = reading("1/2,1/3\n2/5,3/4\n")
    assert (game.A.tolist(), notices) == (fractions([["1/2", "1/3"], ["2/5", "3/4"]]), "")
    assert "--scores" in refusal("5,6/4,5\n4/6,5,7/3\n5,3/7,5\n")
    assert "--scores" in refusal("1/-1,2/3\n0/1,4/5\n")
    assert reading("1,2/3\n3/2,1\n", layout="matrix")[0].A[0, 1] == F(2, 3)
    with pytest.raises(mg.InputError, match=r"divides by zero.*--scores"):
        reading("5/5,10/0\n1/9,5/5\n")
    with pytest.raises(mg.InputError, match=r"cell B1.*not a score"):
        reading("5-5,3-1-2\n1-3,5-5\n", scores=True)


@pytest.mark.parametrize("blank", ["", "-", "--", "---", "\u2014", "\u2013", "x", "X", "NaN", "N/A", "*"])
@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_an_empty_diagonal(reading, blank, separator):
    game, notices = reading(HOLLOW.replace("?", blank).replace(",", separator))
    assert (
        (game.A.tolist(), game.rows) == (WINS, ("a", "b", "c")) and "diagonal" in game.reading and not notices
    )


@pytest.mark.parametrize(
    "content",
    [
        ",8,4\n2,,7\n6,3,\n",
        "-,8,4\n2,-,7\n6,3,-\n",
        "- 8 4\n2 - 7\n6 3 -\n",
        ",1,2,3\n1,,8,4\n2,2,,7\n3,6,3,\n",
        ",a,b,c\na,5,8,4\nb,2,,7\nc,6,3,\n",
        ",a,b,c,Average\na,,8,4,6\nb,2,,7,4.5\nc,6,3,,4.5\n",
        ",a,b,c\na,,8,4\nb,2,,7\nc,6,3\nTotal,8,11,11\n",
        ",a,b,c,Notes\na,,8,4,top tier\nb,2,,7\nc,6,3\n",
        "| | a | b | c |\n|-|-|-|-|\n| a | - | 8 | 4 |\n| b | 2 | - | 7 |\n| c | 6 | 3 | - |\n",
        "a,b,8\na,c,4\nb,a,2\nb,c,7\nc,a,6\nc,b,3\n",
    ],
)
def test_other_charts_without_mirror_matches(reading, content):
    assert reading(content)[0].A.tolist() == WINS


def test_the_diagonal_needs_a_constant_sum(reading):
    with pytest.raises(mg.InputError, match=r"cell B2.*missing.*constant sum"):
        reading(HOLLOW.replace("?", "").replace("7", "7.1"))
    assert reading(",a,b\na,,x\nb,1-x,\n", {"x": 3})[0].A.tolist() == [[F(1, 2), 3], [-2, F(1, 2)]]
    with pytest.raises(mg.InputError, match="constant sum"):
        reading(",a,b,c\na,,x,1\nb,-x,,x\nc,-1,-1,\n", {"x": 1})


def test_symmetric(reading):
    for content in (",c,d\nc,3,0\nd,t,1\n", ",d,c\nc,0,3\nd,1,t\n", "(3, 3),(0, t)\n(t, 0),(1, 1)\n"):
        game, _ = reading(content, {"t": 5}, symmetric=True)
        assert (game.A.tolist(), game.B.tolist()) == ([[3, 0], [5, 1]], [[3, 5], [0, 1]])
    with pytest.raises(mg.InputError, match="square"):
        reading("1,2\n", symmetric=True)
    with pytest.raises(mg.InputError, match="not the reverse"):
        reading("(3, 3),(0, 5)\n(4, 0),(1, 1)\n", symmetric=True)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("4x", 12),
        ("1-4x", -11),
        ("0.5x", F(3, 2)),
        ("2(1+x)", 8),
        ("2(1+3)", 8),
        ("x(1 - x)", -6),
        ("(1+x)(1-x)", -8),
        ("(1-x)x", -6),
        ("2x^2", 18),
        ("x\u00b2", 9),
        ("2x/3", 2),
        ("(1/2)x", F(3, 2)),
        ("min(x,1)", 1),
        ("max(1,500)", 500),
        ("min(2,100*x)", 2),
        ("MAX(0, x - 1, 1)", 2),
        ("3max(x, 1) - abs(1 - x)", 7),
        ("max(min(x, 1), 0)", 1),
    ],
)
def test_arithmetic(reading, separator, cell, value):
    assert reading(f"{cell}{separator}x\n1{separator}2\n", {"x": 3})[0].A.tolist() == [[value, 3], [1, 2]]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1/2x", "ambiguous"),
        ("0.53 (0.02)", "not a number"),
        ("55%(120)", "not a number"),
        ("6 (4-2)", "not a number"),
        ("sqrt(x)", "min, max and abs"),
        ("min(x)", "not a number"),
        ("1/(x - 3)", r"cell B1\): '1/\(x - 3\)' divides by zero"),
    ],
)
def test_bad_arithmetic(reading, cell, message):
    with pytest.raises(mg.InputError, match=message):
        reading(f"x\t{cell}\n1\t2\n", {"x": 3})


def test_an_exponent_beside_a_parameter_called_e_is_refused(refusal):
    assert "2*e-1" in refusal("2e-1,e\n", {"e": 3})


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("pair", ["(1, 2.125)", "(1,2.125)", '"1, 2.125"', "(min(1, 2), 2.125)"])
def test_a_pair_with_three_decimals(reading, separator, pair):
    game, _ = reading(f"{pair}{separator}(0, 0)\n")
    assert (game.A.tolist(), game.B.tolist()) == ([[1, 0]], [[F(17, 8), 0]])
