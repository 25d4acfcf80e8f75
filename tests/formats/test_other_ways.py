"""Games as other people type them: in another order, with other captions, or with more around them."""

import re

import numpy as np
import pandas as pd
import pytest

import matrixgames as mg

A, B = [[0, 6], [2, 5], [3, 3]], [[1, 0], [0, 2], [4, 3]]
FIRST, SECOND = "0 6\n2 5\n3 3\n", "1 0\n0 2\n4 3\n"
SMALL = [[4, 1], [0, 2]]


def payoffs(game):
    return game.A.tolist(), game.B and game.B.tolist()


@pytest.mark.parametrize(
    "content",
    [
        f"3 2\n\nA=\n{FIRST}\nB=\n{SECOND}",
        f"3 2\n\nB\n{SECOND}\nA\n{FIRST}",
        "3 2\n\n" + f"{FIRST}\n{SECOND}".replace(" ", "\t"),
        f"A =\n\n{FIRST}\nB =\n\n{SECOND}",
        f"Payoffs to Ann\n{FIRST}Payoffs to Bob\n{SECOND}",
        f"3 x 2 payoff matrix A:\n{FIRST}\n3 x 2 payoff matrix B:\n{SECOND}",
        f"--- A ---\n{FIRST}--- B ---\n{SECOND}",
        f"Column player\n{SECOND}\nRow player\n{FIRST}",
        f"Firm 2 profit (in euros)\n{SECOND}\nFirm 1 profit (in euros)\n{FIRST}",
        "A\n0,6\n2,5\n3,3\nB transposed\n1,0,4\n0,2,3\n",
        "B,L,R,A,L,R\nT,1,0,T,0,6\nM,0,2,M,2,5\nB,4,3,B,3,3\n",
        f"B = {B}\nA = {A}\n",
        f"(array({A}), array({B}))",
        "0, 1   6, 0\n2, 0   5, 2\n3, 4   3, 3\n",
        "s1,s2,u2,u1\nT,L,1,0\nT,R,0,6\nM,L,0,2\nM,R,2,5\nB,L,4,3\nB,R,3,3\n",
        "Ann,Bob,Bob gets,Ann gets\nT,L,1,0\nT,R,0,6\nM,L,0,2\nM,R,2,5\nB,L,4,3\nB,R,3,3\n",
    ],
)
def test_both_players_payoffs(reading, refusal, content):
    layout = None if re.match(r"3 2|B = |\(array|0, 1|s1|Ann,Bob", content) else "blocks"
    assert payoffs(reading(content, layout=layout)[0]) == (A, B)
    assert not layout or "--layout blocks" in refusal(content)


@pytest.mark.parametrize(
    "content",
    [
        "A,,B,\n0,6,1,0\n2,5,0,2\n3,3,4,3\n",
        "A,0,6\n,2,5\n,3,3\nB,1,0\n,0,2\n,4,3\n",
        ",L,R,L.1,R.1\nT,0,6,1,0\nM,2,5,0,2\nB,3,3,4,3\n",
        ",A,A,B,B\n,L,R,L,R\nT,0,6,1,0\nM,2,5,0,2\nB,3,3,4,3\n",
        "[0, 6]\n[2, 5]\n[3, 3]\n\n[1, 0]\n[0, 2]\n[4, 3]\n",
        f"# Player 2\n{SECOND}\n# Player 1\n{FIRST}",
    ],
)
def test_blocks_that_may_be_one_matrix(reading, refusal, content):
    assert "--layout blocks" in refusal(content)
    assert payoffs(reading(content, layout="blocks")[0]) == (A, B)


@pytest.mark.parametrize(
    "content",
    [
        "player2,player1,payoff\nL,T,4\nR,T,1\nL,B,0\nR,B,2\n",
        "opponent,deck,payoff\nL,T,4\nR,T,1\nL,B,0\nR,B,2\n",
        "season,row,col,payoff\n2024,T,L,4\n2024,T,R,1\n2024,B,L,0\n2024,B,R,2\n",
        "row,col,payoff\n1,L,4\n1,R,1\n2,L,0\n2,R,2\n",
        ",L,R,Row min\nT,4,1,1\nB,0,2,0\nCol max,4,2,\n",
        ",L,R,min\nT,4,1,1\nB,0,2,0\n",
        "Game of chicken\n  L R\nT 4 1\nB 0 2\n",
        "2\u00d72 Matrix{Int64}:\n 4  1\n 0  2\n",
        "[[4, 1],  # top\n [0, 2]]",
        "5 - 1  1\n0      1 + 1\n",
    ],
)
def test_one_players_payoffs(reading, content):
    assert payoffs(reading(content)[0]) == (SMALL, None)


@pytest.mark.parametrize(
    "content",
    [
        "(T, L): 4\n(T, R): 1\n(B, L): 0\n(B, R): 2\n",
        "T/L,4\nT/R,1\nB/L,0\nB/R,2\n",
        "payoff,i,j\n4,1,1\n1,1,2\n0,2,1\n2,2,2\n",
        "j,i,payoff\n1,1,4\n2,1,1\n1,2,0\n2,2,2\n",
    ],
)
def test_long_tables_that_may_be_a_matrix(reading, refusal, content):
    assert "--layout long" in refusal(content)
    assert payoffs(reading(content, layout="long")[0]) == (SMALL, None)


@pytest.mark.parametrize("diagonal", "-5")
@pytest.mark.parametrize("heading", ["Rank", "Score", "Win %", "Games", "Overall"])
@pytest.mark.parametrize("row", ["{0},{1},{2}\n", "{0},{2},{1}\n"])
def test_standings_beside_a_chart(reading, refusal, diagonal, heading, row):
    lines = [("", "Ash,Max", heading), ("Ash", f"{diagonal},8", 1), ("Max", f"2,{diagonal}", 2)]
    content = "".join(row.format(*line) for line in lines)
    assert f"--omit {heading!r}" in refusal(content)
    assert reading(content, omit=heading)[0].A.tolist() == [[5, 8], [2, 5]]


def test_a_strategy_of_both_players_is_no_standing(reading):
    game, _ = reading(",Low,High,Maximum\nLow,1,0,-1\nHigh,1,2,1\nMaximum,0,2,3\n")
    assert game.shape == (3, 3)


def test_max_beside_min_is_a_strategy(reading):
    game, notices = reading(",Min,Mid,Max\nLow,1,2,2\nHigh,0,3,3\n")
    assert (game.A.tolist(), notices) == ([[1, 2, 2], [0, 3, 3]], "")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("player,strategy,L,R\nAnn,T,0,6\nAnn,B,2,5\nBob,T,1,0\nBob,B,0,2\n", "no heading says which"),
        ("1,1,4\n1,2,1\n2,1,0\n2,2,2\n" * 2, "--layout long"),
        (",C,D\nC,3 3,0 5\nD,5 0,1 1\n", "no cell is a number"),
        ("- [1, 2]\n- [3, 4]\n", "YAML"),
        ("A = -np.array([[1, 2], [3, 4]])", "a calculation"),
        ("A = [1 2; 3 4]'", "a calculation"),
        ("A =\n\n 1.0e+03 *\n\n 0.001 0.002\n 0.003 0.004\n", "line 3"),
        ("A <- matrix(c(1, 2, 3, 4), 2, 2)", "an R program"),
        ("tree: {player: Player 1, moves: {L: 1 -2, R: 3 -4}}", "ambiguous"),
        ("tree:\n  player: Player 1\n  moves:\n    L: 1\n    infoset: 2\n", "line 5, `infoset` is among"),
    ],
)
def test_what_would_be_misread_is_refused(reading, content, words):
    with pytest.raises(mg.InputError, match=words):
        reading(content)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (pd.DataFrame(SMALL).reset_index(), "make it the index"),
        (pd.DataFrame({"row": [1, 1, 2, 2], "col": [1, 2, 1, 2], "payoff": [4, 1, 0, 2]}), "pivot"),
        ([np.array(A), np.array(B)], "pass the tuple"),
        ((((1, 2), (3, 4)), ((5, 6), (7, 8))), "two rows of pairs"),
    ],
)
def test_a_doubtful_array_is_refused(table, words):
    with pytest.raises(mg.InputError, match=words):
        mg.game(table)
