"""The options for records, the formats of logs, and long logs."""

import json
import random
from fractions import Fraction as F

import pandas as pd
import pyarrow as pa
import pytest

import matrixgames as mg

HALF = F(1, 2)
MATCHES = "home,away,{}\nAsh,Elm,{}\nAsh,Elm,{}\nAsh,Elm,{}\nAsh,Elm,{}\n"


def plays(game):
    return int(game.plays.counts.sum())


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (("FTR", "H", "h", "D", "A"), {"outcomes": "H=1,D=1/2,A=0"}),
        (
            ("Ergebnis", "Sieg", "Sieg", "Remis", "verloren"),
            {"outcomes": {"Sieg": 1, "Remis": 0.5, "verloren": 0}},
        ),
        (("winner", 1, 1, 0, 2), {"outcomes": {1: 1, 0: HALF, 2: 0}}),
        (("result", 1, 1, 0, 2), {"outcomes": "1=1,0=0.5,2=0"}),
        (("tip", 1, 1, "X", 2), {"outcomes": "1=1,X=1/2,2=0"}),
        (("end", "W", "OTW", "OTW", "L"), {"outcomes": "W=1,OTW=3/4,L=0"}),
        (("score", "5-0", "2:1", "2-2", "0-7"), {"scores": True}),
        (("hg,ag,games", "5,0,1", "2,1,1", "2,2,1", "0,7,1"), {"scores": True, "usecols": "home,away,hg,ag"}),
        (("gewonnen,verloren", "2,0", "2,1", "0,2", "1,0"), {"counts": ["gewonnen", "verloren"]}),
        (("a,b,c", "1,0,0", "1,0,0", "0,0,1", "0,1,0"), {"counts": "a,b,c"}),
    ],
)
def test_an_option_says_what_results_mean(reading, refusal, cells, options):
    content = MATCHES.format(*cells)
    assert "--" + next(iter(options)) in refusal(content, records=True) or "usecols" in options
    game, notices = reading(content, records=True, **options)
    assert (game.A.tolist(), game.total, notices) == ([[F(5, 8)]], 1, "")


def test_goals_in_two_columns(reading):
    content = MATCHES.format("home_goals,away_goals", "5,0", "2,1", "2,2", "0,7")
    assert reading(content, records=True, scores=True)[0].A.tolist() == [[F(5, 8)]]


def test_a_cross_table_of_scores(reading):
    content = ",a,b,c\na,,3-1,0-0\nb,1-3,,2-0\nc,1-0,4-4,\n"
    game, _ = reading(content, records=True, scores=True, symmetric=True)
    assert (game.A.tolist()[0], plays(game)) == ([HALF, 1, F(1, 4)], 6)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (MATCHES.format("FTR", "H", "H", "D", "A"), {"outcomes": "H=1,A=0"}, "line 4.*does not list 'D'"),
        (MATCHES.format("FTR", "H", "H", "D", "A"), {"outcomes": "H=3"}, "between 0 and 1"),
        (MATCHES.format("FTR", "H", "H", "D", "A"), {"outcomes": "H"}, "must be like"),
        (MATCHES.format("w,l", "1,0", "1.5,0", "0,1", "1,1"), {}, "line 3.*whole number"),
        (MATCHES.format("won,games", "3,4", "1,2", "0,1", "1,1"), {}, "--counts"),
        (MATCHES.format("wins_a,wins_b", "3,4", "1,2", "0,1", "1,1"), {}, "--counts"),
        (MATCHES.format("winner,count", "Ash,4", "Elm,2", "tie,1", "Ash,1"), {}, "'count' may count plays"),
        (MATCHES.format("gain,spread", "3,4", "1,2", "0,1", "1,1"), {}, "--usecols"),
        (MATCHES.format("w,l", "1,0", "1,0", "0,1", "1,1"), {"counts": "w,l", "scores": True}, "only one of"),
        (MATCHES.format("w,l", "1,0", "1,0", "0,1", "1,1"), {"omit": "Oak"}, "unknown label 'Oak'"),
        (MATCHES.format("w,l", "1,0", "1,0", "0,1", "1,1"), {"min_plays": 9}, "--min-plays: no two"),
        (MATCHES.format("Sieger", 1, 2, 2, 1), {}, "--outcomes"),
        (MATCHES.format("winner", True, False, True, True), {}, "--outcomes"),
        (MATCHES.format("lost", 1, 0, 0, 1), {}, "--outcomes"),
        (MATCHES.format("away_won", 1, 0, 0, 1), {}, "the column player's"),
        (MATCHES.format("home_goals,away_goals", "5,0", "2,1", "2,2", "0,7"), {}, "--scores"),
        (MATCHES.format("wins,losses,remis", "5,0,1", "2,1,0", "2,2,1", "0,7,3"), {}, "--counts"),
        ("home,away,end\nAsh,Elm,3-1\nElm,Ash,2-2\n", {"symmetric": True}, "--scores"),
        ("Team,W,D,L\nAsh,3,1,0\nElm,0,1,3\n", {}, "standings"),
    ],
)
def test_refusals(reading, content, options, message):
    with pytest.raises(mg.InputError, match=message):
        reading(content, records=True, **options)


def test_names_that_differ_in_case(reading):
    content = "s,t,winner\nAsh,Elm,Ash\nASH,elm,Elm\nAsh,Elm,ash\nASH,Elm,Elm\nAsh,elm,Ash\n"
    game, _ = reading(content, records=True)
    assert (game.rows, game.columns, game.A.tolist()) == (("Ash",), ("Elm",), [[F(3, 5)]])
    assert reading(content, records=True, keep_all=True)[0].shape == (2, 2)
    assert reading("s,t,winner\nA,a,A\nA,b,b\nB,a,a\nB,b,B\n", records=True)[0].A.tolist() == [[1, 0], [0, 1]]


def test_a_pair_that_is_listed_from_both_sides_counts_once(reading, refusal):
    once = "a,b,record\nAsh,Elm,9-3\nAsh,Oak,2-6\nElm,Oak,8-3\n"
    twice = once + "Elm,Ash,3-9\nOak,Ash,6-2\nOak,Elm,3-8\n"
    for content, symmetric in ((once, True), (twice, True), (twice, False), (once + "Elm,Ash,3-9\n", True)):
        game, _ = reading(content, records=True, symmetric=symmetric)
        assert (game.A[0, 1], plays(game)) == (F(3, 4), 31)
    assert plays(reading(once + "Elm,Ash,4-4\n", records=True, symmetric=True)[0]) == 39
    assert "does not mirror" in refusal(twice.replace("3-9", "3-8"), records=True, symmetric=True)
    assert plays(reading("a,b,winner\nAsh,Elm,Ash\nElm,Ash,Ash\n", records=True, symmetric=True)[0]) == 2


def test_plays_that_are_told_from_both_sides_count_once(reading):
    content = "deck,opponent,result\nAsh,Elm,W\nElm,Ash,L\nAsh,Oak,W\nOak,Ash,L\nOak,Elm,W\nElm,Oak,L\n"
    assert plays(reading(content, records=True, symmetric=True)[0]) == 3
    assert plays(reading(content + "Ash,Elm,L\n", records=True, symmetric=True)[0]) == 7


def test_strategies_with_few_plays(reading, refusal):
    content = "a,b,wins,losses\nNew,Ash,0,1\nAsh,Elm,9,3\nAsh,Oak,2,6\nElm,Oak,8,3\nOdd,Oak,1,1\n"
    message = refusal(content, records=True, symmetric=True)
    assert "never played" in message and "--prior" in message and "--min-plays" in message
    for options in ({"min_plays": 3}, {"omit": ["New", "odd"]}):
        game, _ = reading(content, records=True, symmetric=True, **options)
        assert (game.rows, game.A[0, 1], plays(game)) == (("Ash", "Elm", "Oak"), F(3, 4), 31)
        assert "New, Odd" in game.reading
    game, _ = reading("s,t,gain\na,x,1\na,y,2\nb,x,7\na,x,3\na,y,4\n", records=True, min_plays=2)
    assert (game.rows, game.A.tolist()) == (("a",), [[2, 3]])


def long_log(size):
    draw = random.Random(0)
    pairs = [draw.sample(["NA", "Elm", "Oak, red", "Ash"], 2) for _ in range(size)]
    lines = [(k, *pair, draw.choice([*pair, pair[0], "tie"]), "as played") for k, pair in enumerate(pairs)]
    return pd.DataFrame(lines, columns=["id", "home", "away", "winner", "note"])


class ArrowStream:
    """A table of another library, of which only the Arrow interface is known."""

    def __init__(self, table):
        self.schema, self.__arrow_c_stream__ = table.schema, table.__arrow_c_stream__


@pytest.mark.parametrize("size", [60, 12_000])
def test_every_form_of_a_log_gives_one_game(reading, size):
    frame = long_log(size)
    lines = frame.to_csv(index=False).splitlines(keepends=True)
    contents = [
        "".join(lines),
        "".join(lines).replace("\n", "\r\n").encode("utf-8-sig"),
        "".join(
            [
                "League, 2024\n\n",
                *lines[: size // 2],
                "\n",
                lines[0],
                *lines[size // 2 :],
                "\nSource: a league\n",
            ]
        ),
        "".join([*lines[: size // 2], "# second half\n", *lines[size // 2 :]]),
        frame.to_csv(sep=";").encode("utf-16"),
        frame.to_json(orient="records", lines=True),
        json.dumps(frame.to_dict("records")),
        frame.astype({"home": "category"}).to_parquet(),
    ]
    games = [reading(content, records=True, symmetric=True)[0] for content in contents]
    games += [mg.game(table, records=True, symmetric=True) for table in (frame, ArrowStream(pa.table(frame)))]
    viewed = pa.table(frame).set_column(
        1, "home", pa.array(frame.home.tolist(), pa.string_view()).dictionary_encode()
    )
    games.append(mg.game(viewed, records=True, symmetric=True))  # as polars gives its categories
    met = frame[frame.home.isin(["NA", "Elm"]) & frame.away.isin(["NA", "Elm"])].winner
    share = F(2 * int((met == "NA").sum()) + int((met == "tie").sum()), 2 * len(met))
    for game in games:
        assert (game.rows, game.A.tolist(), plays(game)) == (games[0].rows, games[0].A.tolist(), size)
        assert game.A[game.rows.index("NA"), game.rows.index("Elm")] == share


@pytest.mark.parametrize(
    ("column", "cell", "cause"), [("winner", "Elk", "'Elk' is neither"), ("away", "", "missing")]
)
def test_a_fault_in_a_long_log_has_its_line(refusal, column, cell, cause):
    frame = long_log(12_000)
    frame.loc[7000, column] = cell
    message = refusal("Title\n\n" + frame.to_csv(index=False), records=True)
    assert "line 7004" in message and cause in message


def test_an_arrow_table_as_a_matrix(reading):
    table = pa.table({"move": ["T", "B"], "L": [4, 0], "R": pa.array([0.1, 2], pa.float32())})
    parquet = table.to_pandas().set_index("move").to_parquet()
    for game in (mg.game(table), mg.game(ArrowStream(table)), reading(parquet)[0]):
        assert (game.rows, game.columns, game.A.tolist()) == (("T", "B"), ("L", "R"), [[4, F(1, 10)], [0, 2]])
    assert mg.solve(table.drop_columns("move")).value == mg.solve(table).value == F(80, 59)
