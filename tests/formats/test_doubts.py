"""Tables that stay one matrix, with one notice that leads to their other reading."""

from fractions import Fraction as F

import pytest

A, B = [[0, 6], [2, 5]], [[1, 0], [3, 2]]


def only(notices):
    (notice,) = notices.splitlines()
    return notice


@pytest.mark.parametrize(
    "content",
    [
        "A_L,A_R,B_L,B_R\n0,6,1,0\n2,5,3,2\n",
        "Ann_L,Ann_R,Bob_L,Bob_R\n0,6,1,0\n2,5,3,2\n",
        "Alice left,Alice right,Bob left,Bob right\n0,6,1,0\n2,5,3,2\n",
        "left (Xavier),left (Yolanda),right (Xavier),right (Yolanda)\n0,1,6,0\n2,3,5,2\n",
        "Ute \\ Kai,Kai L,Kai R,Ute L,Ute R\nT,1,0,0,6\nB,3,2,2,5\n",
        ",u1 L,u1 R,u2 L,u2 R\nT,0,6,1,0\nB,2,5,3,2\n",
        ",u1_1,u1_2,u2_1,u2_2\nT,0,6,1,0\nB,2,5,3,2\n",
        "L (row),R (row),L (col),R (col)\n0,6,1,0\n2,5,3,2\n",
        "L_A,L_B,R_A,R_B\n0,1,6,0\n2,3,5,2\n",
        "B_R,B_L,A_L,A_R\n0,1,0,6\n2,3,2,5\n",
        ",L,R\nP1 T,0,6\nP1 D,2,5\nP2 T,1,0\nP2 D,3,2\n",
    ],
)
def test_labels_that_name_the_players(reading, content):
    game, notices = reading(content)
    assert game.B is None and "--layout blocks" in only(notices)
    game, _ = reading(content, layout="blocks")
    assert (game.A.tolist(), game.B.tolist()) == (A, B)


@pytest.mark.parametrize("header", ["", "outcome,u1,u2\n", ",u1,u2\n", ",A,B\n", ",Ann,Bob\n"])
@pytest.mark.parametrize(
    "names", ["CC,CD,DC,DD", "Tl,Tr,Bl,Br", "C_C,C_D,D_C,D_D", "Up Left,Up Right,Down Left,Down Right"]
)
def test_two_strategies_in_one_name(reading, header, names):
    content = header + "{},0,1\n{},6,0\n{},2,3\n{},5,2\n".format(*names.split(","))
    game, notices = reading(content)
    assert game.A.tolist() == [[0, 1], [6, 0], [2, 3], [5, 2]] and "--layout long" in only(notices)
    game, _ = reading(content, layout="long")
    assert (game.A.tolist(), game.B.tolist()) == (A, B)


@pytest.mark.parametrize("content", ["CC,L,0\nCC,R,6\nCD,L,2\nCD,R,5\n", "CC,1,0\nCC,2,6\nCD,1,2\nCD,2,5\n"])
def test_a_recurring_name_is_one_strategy(reading, content):
    assert reading(content, layout="long")[0].A.tolist() == A


@pytest.mark.parametrize("filler", [0, 1, -1])
@pytest.mark.parametrize(
    ("chart", "half"),
    [
        (",a,b,c\na,?,8,4\nb,2,?,7\nc,6,3,?\n", 5),
        (",a,b,c\na,?,80%,40%\nb,20%,?,70%\nc,60%,30%,?\n", F(1, 2)),
    ],
)
def test_a_number_that_fills_the_diagonal(reading, chart, half, filler):
    game, notices = reading(chart.replace("?", str(filler)))
    assert game.A.tolist()[0][0] == filler and "leave it empty" in only(notices)
    assert reading(chart.replace("?", ""))[0].A.tolist()[0][0] == half


@pytest.mark.parametrize(
    "content",
    [
        "0,8,4\n2,0,7\n6,3,0\n",
        "0 .8 .4\n.2 0 .7\n.6 .3 0\n",
        ",a,b,c\nb,2,0,7\na,0,8,4\nc,6,3,0\n",
        ",a,b\na,0,0.6\nb,0.4,0\n",
        ",a,b,c\na,0-0,8-2,4-6\nb,2-8,0-0,7-3\nc,6-4,3-7,0-0\n",
    ],
)
def test_other_filled_diagonals(reading, content):
    assert "leave it empty" in reading(content)[1]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("4,1\n0,2\n\n0.2,0.8\n", "the last row"),
        ("4,1\n0,2\n\n40,60\n", "the last row"),
        (",L,R\nT,4,1\nB,0,2\nProb,40,60\n", "the row 'Prob'"),
        (",L,R\n,0.4,0.6\nT,4,1\nB,0,2\n", "the first row"),
        (",p,L,R\nT,0.4,4,1\nB,0.6,0,2\n", "the column 'p'"),
        ("4,1,,2/5\n0,2,,3/5\n", "the last column"),
        ("4 1 0\n0 2 1\n\n0.33 0.33 0.33\n", "the last row"),
        (",L,R\nT,4,1\nB,0,2\nq,20%,80%\n", "the row 'q'"),
        (",L,R,Prob.\nT,4,1,0.4\nB,0,2,0.6\n", "the column 'Prob.'"),
        (",L,R\nT,4,1\nB,0,2\nOptimal mix,0,1\n", "the row 'Optimal mix'"),
        (",L,R,,Probability\nT,4,1,,0.4\nB,0,2,,0.6\n", "'Probability'"),
    ],
)
def test_probabilities_at_the_edge(reading, content, words):
    assert f"{words} is read as a strategy" in only(reading(content)[1])


def test_probabilities_at_both_edges(reading):
    _, notices = reading(",L,R,p\nT,4,1,0.4\nB,0,2,0.6\nq,0.2,0.8,1.6\n")
    assert "the row 'q'" in notices and "the column 'p'" in notices


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (",L,R\nT,4,1\nB,0,2\n,4,3\n", "the last row is read as a strategy, but is the sum"),
        ("4,1,,2.5\n0,2,,1\n", "the last column is read as a strategy, but is the mean"),
        (",Total,L,R\nT,5,4,1\nB,2,0,2\n", "'Total' is read as a strategy"),
        (",L,R,All\nT,4,1,5\nB,0,2,2\nAll,4,3,7\n", "the column 'All' is read as a strategy"),
        (",L,R,Expected payoff\nT,4,1,2.5\nB,0,2,1\n", "'Expected payoff' is read as a strategy"),
        (",a,b,c\na,0,55.1,40.3\nb,44.9,0,70.0\nc,59.6,30.0,0\n", "fill it with 50"),
        ("1,500;-2,500\n10;1,234\n", "--comma thousands"),
        ("1,000,2,500\n3,200,4,000\n", "'000' is read as a payoff of its own"),
    ],
)
def test_other_doubts(reading, content, words):
    assert words in reading(content)[1]


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("Strategy,L,R\n10,4,1\n20,0,2\n", "both"),
        ("Unnamed: 0,L,R\n0,4,1\n1,0,2\n", "both"),
        ("Strategy,10,20\nT,4,1\nB,0,2\n", "both"),
        ('"V1" "V2"\n"1" 4 1\n"2" 0 2\n', "left"),
        ("   L  R\n0  4  1\n1  0  2\n", "left"),
        ("0,1\n4.0,1.0\n0.0,2.0\n", "top"),
    ],
)
def test_numbers_that_may_be_labels(reading, content, labels):
    assert f"--labels {labels}" in only(reading(content)[1])
    game, notices = reading(content, labels=labels)
    assert (game.A.tolist(), notices) == ([[4, 1], [0, 2]], "")


@pytest.mark.parametrize("separator", " \t;")
def test_sizes_above_pairs(reading, separator):
    sizes, pairs = (text.replace(" ", separator) for text in ("2 2\n", "0,1 6,0\n2,3 5,2\n"))
    game, notices = reading(sizes + pairs)
    assert game.A.tolist()[:2] == [[2, 2], [F(1, 10), 6]] and "delete it and add --comma pair" in only(
        notices
    )
    game, _ = reading(pairs, comma="pair")
    assert (game.A.tolist(), game.B.tolist()) == (A, B)


@pytest.mark.parametrize(
    "content",
    [
        ",B1,B2,B3,B4\nA1,0,6,1,0\nA2,2,5,3,2\n",
        ",A/L,A/R,B/L,B/R\nT,(0, 1),(6, 2),(1, 1),(0, 3)\n",
        ",L,R\nCC,4,3\nCD,0,5\nDC,5,0\nDD,1,1\n",
        "UK,4,3\nUS,0,5\nEU,5,0\nCN,1,1\n",
        ",R,P,S\nR,0,-1,1\nP,1,0,-1\nS,-1,1,0\n",
        ",H,T\nH,1,-1\nT,-1,1\n",
        ",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n",
        ",a,b,c\na,5,8,4\nb,2,5,7\nc,6,3,5\n",
        ",a,b,c\na,(0, 0),(1, 0),(0, 1)\nb,(0, 1),(0, 0),(1, 0)\nc,(1, 0),(0, 1),(0, 0)\n",
        "4,1\n0,2\n0.2,0.8\n",
        "4,1\n\n0,2\n\n0.2,0.8\n",
        "4,1\n0,2\n\n3,-2\n",
        ",o,p,q\nT,4,1,0\nB,0,2,1\n",
        ",Stay,Leave,Probe\nT,4,1,0\nB,0,2,1\n",
        "2;2\n0,5;6\n2;5,5\n",
        "0,2,-1\n-1,0,2\n2,-1,0\n",
        "0,1,0\n0,0,1\n1,0,0\n",
        "4,1\n0,2\n40,60\n",
        "0,1,2\n1,0,1\n2,1,0\n",
        "L,C,R\n0,4,1\n1,0,2\n",
        "[[1. 4. 1.]\n [2. 0. 2.]]",
        ",Minimum,Medium,Large\nT,4,1,0\nB,0,2,1\n",
        "1,2\n3,4\n\nUpdated,2024-01-02\n",
    ],
)
def test_an_ordinary_table_gets_no_notice(reading, content):
    assert reading(content)[1] == ""
