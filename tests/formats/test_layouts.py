"""Blocks, long tables, printed arrays and notes."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import matrixgames as mg
from matrixgames.core import limits

A, B = [[0, 6], [2, 5], [3, 3]], [[1, 0], [0, 2], [4, 3]]
WIDE = [[3, -1, 4], [-2, 1, 5]]


def payoffs(game):
    return game.A.tolist(), game.B and game.B.tolist()


@pytest.mark.parametrize(
    "content",
    [
        "3 2\n\n0 6\n2 5\n3 3\n\n1 0\n0 2\n4 3\n",
        "3 2\n0 6\n2 5\n3 3\n1 0\n0 2\n4 3\n",
        "3 2\n0 6\n2 5\n3 3\n\n1 0\n0 2\n4 3\n\n* from a book, page 12\n",
        "3\t2\r\n\r\n0\t6\r\n2\t5\r\n3\t3\r\n\r\n1\t0\r\n0\t2\r\n4\t3\r\n",
        "3 2\n0 6 2 5 3 3\n1 0 0 2 4 3\n",
        "3,2\n\n0,6\n2,5\n3,3\n\n1,0\n0,2\n4,3\n",
        ",L,R\nT,0;1,6;0\nM,2;0,5;2\nB,3;4,3;3\n",
        "| | L | R |\n|--|--|--|\n| T | 0, 1 | 6, 0 |\n| M | 2, 0 | 5, 2 |\n| B | 3, 4 | 3, 3 |\n",
        f"A = {A}\nB = {B}\n",
        f"{np.array(A)}\n\n{np.array(B)}\n",
        repr((np.array(A), np.array(B, dtype=np.int8))),
        "A = [0 6; 2 5; 3 3];\nB = [1 0; 0 2; 4 3];\n",
        str(np.dstack([A, B])),
        json.dumps(np.dstack([A, B]).tolist(), indent=2),
        "[(0, 1), (6, 0)]\n[(2, 0), (5, 2)]\n[(3, 4), (3, 3)]\n",
        "(0,1) (6,0)\n(2,0) (5,2)\n(3,4) (3,3)\n",
        "row,col,u1,u2\nT,L,0,1\nT,R,6,0\nM,L,2,0\nM,R,5,2\nB,L,3,4\nB,R,3,3\n",
        'T,L,"(0, 1)"\nT,R,"(6, 0)"\nM,L,"(2, 0)"\nM,R,"(5, 2)"\nB,L,"(3, 4)"\nB,R,"(3, 3)"\n',
    ],
)
def test_two_players_payoffs_that_need_no_option(reading, content):
    assert payoffs(reading(content)[0]) == (A, B)


@pytest.mark.parametrize(
    "content",
    [
        "0 6\n2 5\n3 3\n\n1 0\n0 2\n4 3\n",
        "0,6\n2,5\n3,3\n,\n1,0\n0,2\n4,3\n",
        "0,6\r\r\n2,5\r\r\n3,3\r\r\n\r\r\n1,0\r\r\n0,2\r\r\n4,3\r\r\n",
        "# A\n0 6\n2 5\n3 3\n# B\n1 0\n0 2\n4 3\n",
        "0,6,,1,0\n2,5,,0,2\n3,3,,4,3\n",
        "0 6    1 0\n2 5    0 2\n3 3    4 3\n",
        "0 6  1 0\n2 5  0 2\n3 3  4 3\n",
        "0 6 | 1 0\n2 5 | 0 2\n3 3 | 4 3\n",
        "3,2\n0,6\n2,5\n3,3\n1,0\n0,2\n4,3\n",
        ",L,R\nT,0,6\nM,2,5\nB,3,3\nT,1,0\nM,0,2\nB,4,3\n",
        ",L,R\nT,0,6\n,1,0\nM,2,5\n,0,2\nB,3,3\n,4,3\n",
        ",L,R,L,R\nT,0,6,1,0\nM,2,5,0,2\nB,3,3,4,3\n",
        ",L,L,R,R\nT,0,1,6,0\nM,2,0,5,2\nB,3,4,3,3\n",
        json.dumps([A, B]),
    ],
)
def test_blocks_that_could_be_one_matrix_are_refused(reading, refusal, content):
    assert payoffs(reading(content, layout="blocks")[0]) == (A, B)
    assert "--layout blocks" in refusal(content)
    game, notices = reading(content, layout="matrix")
    assert payoffs(game) != (A, B) and notices == ""


@pytest.mark.parametrize(
    "content",
    [
        "A\n0 6\n2 5\n3 3\nB\n1 0\n0 2\n4 3\n",
        "Player 1\n0 6\n2 5\n3 3\n\nPlayer 2\n1 0\n0 2\n4 3\n",
        "Payoffs to player 1:\n0,6\n2,5\n3,3\n\nPayoffs to player 2:\n1,0\n0,2\n4,3\n",
        ",L,R\nT,0,6\nM,2,5\nB,3,3\n\n,L,R\nT,1,0\nM,0,2\nB,4,3\n",
        ",L,R\nT,0,6\n\nM,2,5\nB,3,3\n,L,R\nT,1,0\nM,0,2\nB,4,3\n",
        "Ann,L,R\nT,0,6\nM,2,5\nB,3,3\nBob,R,L\nB,3,4\nT,0,1\nM,2,0\n",
        ",L,R\nT,0,6\nM,2,5\nB,3,3\n\n,T,M,B\nL,1,0,4\nR,0,2,3\n",
        ",0,1\n0,0,6\n1,2,5\n2,3,3\n\n,0,1\n0,1,0\n1,0,2\n2,4,3\n",
        "A,,,,B\n,L,R,,,L,R\nT,0,6,,T,1,0\nM,2,5,,M,0,2\nB,3,3,,B,4,3\n",
        "A,L,R,B,L,R\nT,0,6,T,1,0\nM,2,5,M,0,2\nB,3,3,B,4,3\n",
        ",L,R,,L,R\nT,0,6,,1,0\nM,2,5,,0,2\nB,3,3,,4,3\n",
        ",L,,R,\nT,0,1,6,0\nM,2,0,5,2\nB,3,4,3,3\n",
    ],
)
def test_two_tables_need_the_option(reading, refusal, content):
    assert "--layout blocks" in refusal(content)
    assert payoffs(reading(content, layout="blocks")[0]) == (A, B)


def test_blocks_without_a_gap(reading):
    assert payoffs(reading("0,6\n2,5\n3,3\n1,0\n0,2\n4,3\n", layout="blocks")[0]) == (A, B)
    assert payoffs(reading("0,6,1,0\n2,5,0,2\n3,3,4,3\n", layout="blocks")[0]) == (A, B)
    with pytest.raises(mg.InputError, match="two blocks of one shape"):
        reading("1,2,3\n4,5,6\n7,8,9\n", layout="blocks")
    with pytest.raises(mg.InputError, match="first block is 2 x 2, but the second is 4 x 2"):
        reading("1,2\n3,4\n\n1,2\n3,4\n5,6\n7,8\n", layout="blocks")


LONG = [(row, column, WIDE[i][j]) for i, row in enumerate("UD") for j, column in enumerate("LCR")]
FRAME = pd.DataFrame(LONG, columns=["attack", "defence", "gain"])


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_csv(),
        FRAME.to_csv(index=False, sep=";"),
        FRAME.to_csv(index=False, header=False, sep=" "),
        FRAME.to_string(),
        FRAME[["gain", "attack", "defence"]].to_csv(index=False),
        FRAME.assign(games=10, note="as played").to_csv(index=False),
        FRAME.assign(game="duel")[["game", "attack", "defence", "gain"]].to_csv(index=False),
        FRAME[["defence", "attack", "gain"]].to_csv(index=False, header=["col", "row", "payoff"]),
        pd.DataFrame(LONG).to_csv(index=False),
        pd.DataFrame(LONG).to_csv(),
        "Season 2024\n\n" + FRAME.to_csv(index=False) + "\nSource: a book\n",
        "\n".join(map(str, LONG)),
        ",\n".join(map(str, LONG)),
        str(LONG),
        "match,gain\n" + "".join(f"{row} vs {column},{gain}\n" for row, column, gain in LONG),
        json.dumps(LONG),
    ],
)
def test_long_tables_with_names(reading, content):
    game, _ = reading(content)
    assert (payoffs(game), game.rows, game.columns) == ((WIDE, None), tuple("UD"), tuple("LCR"))


@pytest.mark.parametrize("rows", ["01", "12", ["10", "25"], "UD"])
@pytest.mark.parametrize("header", ["", "i,j,value\n"])
def test_long_tables_with_numbers_need_the_option(reading, refusal, rows, header):
    content = header + "".join(f"{rows[i]},{j + 1},{WIDE[i][j]}\n" for j in (2, 0, 1) for i in (0, 1))
    assert payoffs(reading(content, layout="long")[0]) == (WIDE, None)
    assert "--layout long" in refusal(content)
    assert reading(content, layout="matrix")[0].shape[0] == 6


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,x,1\na,y,2\nb,x,3\n", "no line gives the payoff of 'b' against 'y'"),
        ("a,x,1\na,y,2\nb,x,3\nb,y,4\na,x,5\n", "line 5.*given before, in line 1"),
        ("a,x,\na,y,2\nb,x,3\nb,y,9\n", "line 1.*missing"),
        ("a,x,1\na,y,2\nb,x,3\nb,y,4\nTotal,,10\n", "line 5.*the strategy is missing"),
        (",L,C,R\nU,1,2,cost\nD,3,4,cost\n", "--set cost"),
        ("cost price 3\n1 2 3\n4 5 6\n", "--set cost"),
        ("a,x,1,1,1\na,y,2,1,1\nb,x,3,1,1\nb,y,4,1,1\n", "3 columns.*--usecols"),
        (str(np.zeros((40, 40))), "cut short"),
        ("[[1, 2], [3, 4]", "cut off"),
        ("[[1, 2], [3]]", "row 2, column 2.*missing"),
        ("[[1, null], [3, 4]]", "row 1, column 2"),
        ("[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]", "ambiguous.*--layout blocks"),
        (str(np.zeros((2, 2, 2, 3))), "4 dimensions"),
        (",L,R\nU,1,x\nD,2,2x\n", "--set x"),
        ("1,2,2-Jan\n3,4,4-Jan\n", "date"),
        (",L,R\nT,4,1\nB,0,2\n\nX,2-Jan,4-Jan\n", "cell B5.*date"),
        ("1,2\n3,4\n\nx,1-x\n", "--set x"),
        ("2-Jan,1,0\n4-Jan,0,1\n", "date.*--labels left"),
        ("01/02/2026,01/04/2026\n0,1\n1,0\n", "date.*--labels top"),
        ("S,L,R\nJan-02,1,0\nJan-04,0,1\n", "date.*--labels both"),
        (",a,b\na,5-May,4-Jun\nb,6-Apr,5-May\n", "date"),
    ],
)
def test_refusals(reading, content, message):
    with pytest.raises(mg.InputError, match=message):
        reading(content)


@pytest.mark.parametrize(
    "content",
    [
        str(np.array(WIDE)),
        repr(np.array(WIDE, dtype=np.float32)),
        repr(np.asmatrix(WIDE)),
        np.array2string(np.array(WIDE) * 1.0, max_line_width=10),
        json.dumps(WIDE),
        str(pd.DataFrame(WIDE)),
        json.dumps(WIDE, indent="\t"),
        json.dumps([list(map(str, row)) for row in WIDE]),
        json.dumps([["", "L", "C", "R"], ["U", *WIDE[0]], ["D", *WIDE[1]]]),
        f"# a game\npayoffs = np.array({WIDE})\n",
        f"My game\n{WIDE}\n",
        str([list(row) for row in np.array(WIDE)]),
        "[[Fraction(6, 2), -1, 4], [-2, 1, 5],]",
        "\n".join(map(str, WIDE)),
        "[3 -1 4]\n[-2 1 5]\n",
        "[3 -1 4; -2 1 5]",
        "A = [\n 3, -1, 4\n -2, 1, 5\n];\n",
        "{{3, -1, 4}, {-2, 1, 5}}",
        "((3, -1, 4), (-2, 1, 5))",
        "My game, 2024\n3 -1 4\n-2 1 5\n",
        "     [,1] [,2] [,3]\n[1,]    3   -1    4\n[2,]   -2    1    5\n",
        "          Go left  Stay  Go right\nAim high  3  -1  4\nDuck  -2  1  5\n",
        ",L,C,R,Notes\nU,3,-1,4,safe\nD,-2,1,5,\n",
        ",L,C,R,Comment\nU,3,-1,4,2024\nD,-2,1,5,see below\n",
        ',L,C,R,Why\nU,3,-1,4,"risky, but fun"\nD,-2,1,5,\n',
        ",L,C,R,Style\nU,3,-1,4,safe\nD,-2,1,5,risky\n",
        ",L,C,R\nU,3,-1,4,,check\nD,-2,1,5\n,,,,,and this\n",
        ",L,C,R\nU,3,-1,4\nD,-2,1,5,check\n",
        ",L,C,R,,updated in May\nU,3,-1,4\nD,-2,1,5\n",
        ",1,2,3,Notes\n1,3,-1,4,safe\n2,-2,1,5,\n",
        "Name,Description,L,C,R\nU,goes up,3,-1,4\nD,goes down,-2,1,5\n",
        "3,-1,4,best so far\n-2,1,5\n",
        "3 -1 4  # safe\n-2 1 5\n",
        ",name,L,C,R\n0,U,3,-1,4\n1,D,-2,1,5\n",
        ",1,Note,3\nU,3,-1,4\nD,-2,1,5\n",
        "Mar 1,3,-1,4\nNever,-2,1,5\n",
        "Game 3\n\n,2-0,1-1,0-2\nU,6/2,-1/1,4/1\nD,-2/1,2/2,5/1\n",
        ",L,C,R\nU,3,-1,4\nD,-2,1,5\nSource:,2024\n",
    ],
)
def test_one_matrix(reading, content):
    assert payoffs(reading(content)[0]) == (WIDE, None)


def test_a_column_that_is_left_out_is_named(reading):
    assert "Left out: the remarks in column 4." in reading(",L,R,Notes\nU,1,2,safe\nD,3,4\n")[0].reading


def test_dates_are_labels_with_the_option(reading):
    game, _ = reading("Date,L,C,R\n2026-01-02,3,-1,4\n2026-01-03,-2,1,5\n", labels="both")
    assert payoffs(game) == (WIDE, None)


@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_a_plain_matrix_is_never_taken_for_another_layout(reading, separator):
    draw = random.Random(0)
    for _ in range(100):
        m, n = draw.randint(1, 4), draw.randint(1, 5)
        rows = [[draw.randint(0, 3) for _ in range(n)] for _ in range(m)]
        game, _ = reading("\n".join(separator.join(map(str, row)) for row in rows))
        assert payoffs(game) == (rows, None)


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.slow
def test_a_table_past_the_limit_is_refused(reading, monkeypatch, separator, labelled):
    def table(m, n):
        side, top = ([f"r{i}" for i in range(m)], [f"c{j}" for j in range(n)]) if labelled else (None, None)
        frame = pd.DataFrame(np.ones((m, n), dtype=int), side, top)
        return frame.to_csv(sep=separator, index=labelled, header=labelled)

    monkeypatch.setattr(limits, "CELLS", 20 * 600)
    assert reading(table(20, 600))[0].shape == (20, 600)
    for m, n in ((20, 601), (21, 600), (601, 20), (1, 12_100)):
        with pytest.raises(mg.InputError, match="too many cells"):
            reading(table(m, n))
    with pytest.raises(mg.InputError, match="too many cells, by an estimate"):  # before the text is split
        reading(table(200, 600))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("<?xml version='1.0'?>\n<game>\n1 2\n3 4\n</game>", "XML"),
        ("<table><tr><td>1</td></tr></table>", "HTML"),
        ("1 & 2 \\\\\n3 & 4 \\\\\n", "LaTeX"),
        ("% a game\n\\begin{pmatrix}\n1 & 2\n\\end{pmatrix}", "LaTeX"),
        ('{"A": [[1, 2], [3, 4]]}', "JSON"),
        ("%%MatrixMarket matrix array real general\n2 1\n3\n4\n", "Matrix Market"),
        ("#AGG\n2\n2\n0\n", "AGG"),
        ("ID;PCALCOOO32\nC;X1;Y1;K4\nE\n", "SYLK"),
        ("[1  1] :\t[ 3 4 ]\n[2  1] :\t[ 1 2 ]\n", "GAMUT"),
        ("rows: [a, b]\npayoffs:\n  - [1, 2]\n  - [3, 4]\n", "YAML"),
        (b"%PDF-1.4\n1 0 obj", "PDF"),
        (b"\x93NUMPY\x01\x00", "NumPy"),
        (b"\x1f\x8b\x08\x00", "gzip"),
        (b"\xd0\xcf\x11\xe0", r"\.xls"),
    ],
)
def test_another_format_is_named(reading, content, name):
    with pytest.raises(mg.InputError, match=name):
        reading(content, name="game.txt")


def test_arrays_and_frames_of_two_players():
    P = pd.DataFrame([[4, 0], [6, 2]])
    assert mg.solve((P, P.T)).payoffs == (2, 2)
    assert payoffs(mg.game(np.dstack([A, B]))) == (A, B)
