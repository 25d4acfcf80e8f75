"""At the edge of a table, a faulty row or column is no note, and a header is no row."""

import io
from fractions import Fraction as F

import pandas as pd
import pytest

TABLE, PAYOFFS = ",L,R\nU,4,-1\nD,0,2\n", [[4, -1], [0, 2]]


@pytest.mark.parametrize(
    "row",
    ["*M,0,2x", "Go all the way,0,tbd", "Wait and see,?,?", "\nM,tbd,tbd", "Go all the way,3 pts,4 pts"],
)
def test_a_faulty_last_row_is_no_note(refusal, row):
    assert f"line {len((TABLE + row).splitlines())}, column" in refusal(TABLE + row)


@pytest.mark.parametrize("cells", [("cost", "-cost"), ("3 pts", "4 pts")])
def test_a_faulty_last_column_holds_no_remarks(refusal, cells):
    assert "cell D2" in refusal(f",L,R,X\nU,4,-1,{cells[0]}\nD,0,2,{cells[1]}\n")


@pytest.mark.parametrize(
    "content",
    [
        "| | **L** | **R** |\n|-|-|-|\n| **U** | 4 | -1 |\n| *D* | `0` | **2** |\n",
        '[{"0": 4, "1": -1}, {"0": 0, "1": 2}]',
        "col  L  R\nrow      \nU    4 -1\nD    0  2\n",
        "Price,10,20\n10,4,-1\n20,0,2\n",
        "Econ 101 - Fall 2024\n\n   L   R\nU   4   -1\nD   0   2\n",
        "Payoffs for Ann, in euros, per round\n\n2024\nStrategy,L,R\nU,4,-1\nD,0,2\n",
    ],
)
def test_a_header_is_found(reading, content):
    assert reading(content)[0].A.tolist() == PAYOFFS


def test_numbered_columns_of_a_parquet_file_are_no_payoffs(reading):
    pd.DataFrame(PAYOFFS, columns=["0", "1"]).to_parquet(file := io.BytesIO())
    assert reading(file.getvalue(), name="game.parquet")[0].A.tolist() == PAYOFFS


def test_a_second_index_is_no_strategy(refusal):
    assert "--omit 'index'" in refusal(",index,L,R\n0,0,4,-1\n1,1,0,2\n")


def test_a_rounded_average_is_confirmed(reading, refusal):
    content = ",a,b,c,Avg\nU,3,-1,2,1.33\nD,1,7,6,4.67\n"
    assert reading(content)[0].columns == ("a", "b", "c")
    assert "--omit 'Avg'" in refusal(content.replace("4.67", "4.68"))


def test_a_first_play_is_no_header(reading):
    content = "Ash,Elm,Elm\nOak,Fir,Fir\nOak,Fir,Oak\n"
    game, _ = reading(content, records=True, symmetric=True, prior=1)
    assert "3 plays" in game.reading and game.A[game.rows.index("Ash"), game.rows.index("Elm")] < F(1, 2)


def test_min_plays_is_not_advised_twice(refusal):
    content = "p1,p2,winner\nAsh,Elm,Elm\nAsh,Oak,Oak\n"
    assert "--omit" in refusal(content, records=True, symmetric=True, min_plays=1)
