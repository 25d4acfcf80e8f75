"""Tables with two fair readings are refused, and the message names the option for each."""

from fractions import Fraction as F

import pytest

A, B = [[0, 6], [2, 5]], [[1, 0], [3, 2]]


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
def test_labels_that_name_the_players(reading, refusal, content):
    assert "--layout blocks" in refusal(content) and "--layout matrix" in refusal(content)
    assert reading(content, layout="matrix")[0].B is None
    game, _ = reading(content, layout="blocks")
    assert (game.A.tolist(), game.B.tolist()) == (A, B)


@pytest.mark.parametrize("header", ["", "outcome,u1,u2\n", ",u1,u2\n", ",A,B\n", ",Ann,Bob\n"])
@pytest.mark.parametrize(
    "names", ["CC,CD,DC,DD", "Tl,Tr,Bl,Br", "C_C,C_D,D_C,D_D", "Up Left,Up Right,Down Left,Down Right"]
)
def test_two_strategies_in_one_name(reading, refusal, header, names):
    content = header + "{},0,1\n{},6,0\n{},2,3\n{},5,2\n".format(*names.split(","))
    assert "--layout long" in refusal(content)
    assert reading(content, layout="matrix")[0].A.tolist() == [[0, 1], [6, 0], [2, 3], [5, 2]]
    game, _ = reading(content, layout="long")
    assert (game.A.tolist(), game.B.tolist()) == (A, B)


@pytest.mark.parametrize("content", ["CC,L,0\nCC,R,6\nCD,L,2\nCD,R,5\n", "CC,1,0\nCC,2,6\nCD,1,2\nCD,2,5\n"])
def test_a_recurring_name_is_one_strategy(reading, content):
    assert reading(content, layout="long")[0].A.tolist() == A


@pytest.mark.parametrize(
    ("chart", "half"),
    [
        (",a,b,c\na,?,8,4\nb,2,?,7\nc,6,3,?\n", 5),
        (",a,b,c\na,?,80%,40%\nb,20%,?,70%\nc,60%,30%,?\n", F(1, 2)),
    ],
)
def test_zeros_that_may_fill_the_diagonal(reading, refusal, chart, half):
    assert "(cell B2): the diagonal holds zeros" in refusal(chart.replace("?", "0"))
    assert reading(chart.replace("?", "0"), layout="matrix")[0].A[0, 0] == 0
    assert reading(chart.replace("?", ""))[0].A[0, 0] == half


@pytest.mark.parametrize(
    "content",
    [
        "0,8,4\n2,0,7\n6,3,0\n",
        "0 .8 .4\n.2 0 .7\n.6 .3 0\n",
        ",a,b,c\nb,2,0,7\na,0,8,4\nc,6,3,0\n",
        ",a,b\na,0,0.6\nb,0.4,0\n",
    ],
)
def test_other_filled_diagonals(refusal, content):
    assert "leave it empty" in refusal(content)


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        (",L,R\nT,4,1\nB,0,2\nProb,40,60\n", ["Prob"]),
        (",p,L,R\nT,0.4,4,1\nB,0.6,0,2\n", ["p"]),
        (",L,R\nT,4,1\nB,0,2\nq,20%,80%\n", ["q"]),
        (",L,R,Prob.\nT,4,1,0.4\nB,0,2,0.6\n", ["Prob."]),
        (",L,R\nT,4,1\nB,0,2\nOptimal mix,0,1\n", ["Optimal mix"]),
        (",L,R,,Probability\nT,4,1,,0.4\nB,0,2,,0.6\n", ["Probability"]),
        (",L,R,p\nT,4,1,0.4\nB,0,2,0.6\nq,0.2,0.8,1.6\n", ["q", "p"]),
        (",L,R,All\nT,4,1,5\nB,0,2,2\nAll,4,3,7\n", ["All"]),
        (",L,R,Expected payoff\nT,4,1,2.5\nB,0,2,1\n", ["Expected payoff"]),
        (",L,R,Share\nT,4,1,0.3\nB,0,2,0.5\n", ["Share"]),
        (",L,R\nT,4,1\nB,0,2\nRazem,4,3\nSrednia,2,1.5\n", ["Razem", "Srednia"]),
        (",L,R\nT,4,1\nB,0,2\nTotal,4,4\n", ["Total"]),
        (",L,R\nT,4,1\nTotal,4,3\nB,0,2\n", ["Total"]),
        (";L;R;Yhteensä\nT;4;1,0;5\nB;0;2;2,0\n", ["Yhteensä"]),
        (",L,R\nT,4,1\nB,0,2\n# Old,1,1\n", ["# Old"]),
        (",Ash,Elm,Wertung\nAsh,4,1,1500\nElm,0,2,1400\n", ["Wertung"]),
    ],
)
def test_a_line_that_may_be_no_strategy(reading, refusal, content, labels):
    message = refusal(content)
    assert any(f"--omit {label!r}" in message for label in labels) and "--keep-all" in message
    assert reading(content, omit=labels)[0].A.tolist() == [[4, 1], [0, 2]]
    for options in ({"keep_all": True}, {"layout": "matrix"}):
        game, _ = reading(content, **options)
        assert {*labels} <= {*game.rows, *game.columns}


@pytest.mark.parametrize(
    "content",
    [
        ",Total,L,R\nT,5,4,1\nB,2,0,2\n",
        ",L,R,Average\nT,4,1,2.5\nB,0,2,1\n",
        ",L,R,Sum,Min\nT,4,1,5,1\nB,0,2,2,0\nGrand total,4,3,7,\nMean,2,1.5,,\n",
    ],
)
def test_a_total_that_its_numbers_confirm_is_left_out(reading, content):
    game, notices = reading(content)
    assert (game.A.tolist(), notices) == ([[4, 1], [0, 2]], "") and "Left out: the " in game.reading


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("4,1\n0,2\n\n0.2,0.8\n", "a second table may start here"),
        ("4 1 0\n0 2 1\n\n0.33 0.33 0.33\n", "a second table may start here"),
        ("1 2\n3 4\n\n5 6\n7 8\n\n1 1\n2 2\n", "a second table may start here"),
        ("i,j,x\n1,1,4\n1,2,1\n2,2,2\n3,1,1\n3,3,5\n", "--layout long"),
        ("4,1,,2/5\n0,2,,3/5\n", "a second table may start here"),
        (",L,R\n,0.4,0.6\nT,4,1\nB,0,2\n", "this row has no label"),
        (",L,R\nT,4,1\nB,0,2\n,4,3\n", "this row has no label"),
        (",L,R\nT,4,1\nB,0,2\nT,1,1\n", "'T' is repeated"),
        (",a,b,c\na,0,55.1,40.3\nb,44.9,0,70.0\nc,59.6,30.0,0\n", "fill it with 50"),
        (",a,b,c\na,0-0,8-2,4-6\nb,2-8,0-0,7-3\nc,6-4,3-7,0-0\n", "--scores"),
        ("1,500;-2,500\n10;1,234\n", "--comma thousands"),
        ("1,000,2,500\n3,200,4,000\n", "--comma thousands"),
    ],
)
def test_other_doubts(reading, refusal, content, words):
    assert words in refusal(content) and "--layout matrix" in refusal(content)
    assert reading(content, layout="matrix")[1] == ""


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("Strategy,L,R\n10,4,1\n20,0,2\n", "both"),
        ("Unnamed: 0,L,R\n0,4,1\n1,0,2\n", "both"),
        ("Strategy,10,20\nT,4,1\nB,0,2\n", "both"),
        ('"V1" "V2"\n"1" 4 1\n"2" 0 2\n', "left"),
    ],
)
def test_numbers_that_may_be_labels(reading, refusal, content, labels):
    assert f"--labels {labels}" in refusal(content)
    game, notices = reading(content, labels=labels)
    assert (game.A.tolist(), notices) == ([[4, 1], [0, 2]], "")


@pytest.mark.parametrize("separator", " \t;")
def test_sizes_above_pairs(reading, refusal, separator):
    sizes, pairs = (text.replace(" ", separator) for text in ("2 2\n", "0,1 6,0\n2,3 5,2\n"))
    assert "delete it and add --comma pair" in refusal(sizes + pairs)
    game, _ = reading(pairs, comma="pair")
    assert (game.A.tolist(), game.B.tolist()) == (A, B)


@pytest.mark.parametrize(
    "content",
    [
        ",B1,B2,B3,B4\nA1,0,6,1,0\nA2,2,5,3,2\n",
        ",A/L,A/R,B/L,B/R\nT,(0, 1),(6, 2),(1, 1),(0, 3)\n",
        ",L,R\nCC,4,3\nCD,0,5\nDC,5,0\nDD,1,1\n",
        "UK,4,-3\nUS,0,5\nEU,5,0\nCN,1,1\n",
        "4,1\n0,2\n\n3,-2\n",
        "U 3 -1\nD 0 -2\n",
        ",R,P,S\nR,0,-1,1\nP,1,0,-1\nS,-1,1,0\n",
        ",H,T\nH,1,-1\nT,-1,1\n",
        ",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n",
        ",a,b,c\na,5,8,4\nb,2,5,7\nc,6,3,5\n",
        ",a,b,c\na,(0, 0),(1, 0),(0, 1)\nb,(0, 1),(0, 0),(1, 0)\nc,(1, 0),(0, 1),(0, 0)\n",
        "4,1\n0,2\n0.2,0.8\n",
        "4,1\n\n0,2\n\n0.2,0.8\n",
        ",o,p,q\nT,4,1,0\nB,0,2,1\n",
        ",Stay,Leave,Probe\nT,4,1,0\nB,0,2,1\n",
        "2;2\n0,5;6\n2;5,5\n",
        "0,2,-1\n-1,0,2\n2,-1,0\n",
        "0,1,0\n0,0,1\n1,0,0\n",
        "4,1\n0,2\n40,60\n",
        "0,1,2\n1,0,1\n2,1,0\n",
        "[[1. 4. 1.]\n [2. 0. 2.]]",
        ",Minimum,Medium,Large\nT,4,1,0\nB,0,2,1\n",
        "1,2\n3,4\n\nUpdated,2024-01-02\n",
    ],
)
def test_an_ordinary_table_is_read_as_it_is_written(reading, content):
    game, notices = reading(content)
    assert (game.A.tolist(), notices) == (reading(content, layout="matrix")[0].A.tolist(), "")
