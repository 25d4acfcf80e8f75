"""The line on how a table was read, the options that overrule the reader, and what names may not decide."""

import json
import random
import re
import string

import pandas as pd
import pytest

import matrixgames as mg

A, B = [[0, 6], [2, 5]], [[1, 0], [3, 2]]
LONG = "id,us,them,ours,theirs,sum\n1,T,L,0,1,1\n2,T,R,6,0,6\n3,B,L,2,3,5\n4,B,R,5,2,7\n"


def payoffs(game):
    return game.A.tolist(), game.B and game.B.tolist()


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (
            "1,2\n3,4\n",
            {},
            "a matrix, 2 x 2, with no labels. Row receives the entries, and Column pays them.",
        ),
        ("Ann \\ Bob,L,R\nT,1,2\n", {"row_pays": True}, "rows (T) and columns (L, R). Ann pays the entries"),
        ("a,b,c,d,e\n1,2,3,4,5\n", {}, "1 x 5, with no row labels and columns (a, b, ...)"),
        ("(1, 2),(3, 4)\n", {}, "Row receives the first of each pair, and Column the second."),
        ("1,2\n3,4\n", {"symmetric": True}, "and Column their transpose."),
        (
            "A\n1,2\nB\n3,4\n",
            {"layout": "blocks"},
            "two blocks, 1 x 2, with no labels. Row receives A, and Column B.",
        ),
        (LONG, {"usecols": ["us", "them", "ours"]}, "a long table, 2 x 2"),
        (LONG, {"usecols": ["us", "them", "ours"]}, "Left out: 'theirs', 'sum'."),
        (
            ",L,R,Notes\nT,1,2,safe\nB,3,4\nTotal,4,6\n",
            {},
            "Left out: the remarks in column 4, the row 'Total'.",
        ),
        (",L,R\nCafé,1,2\n".encode("cp1252"), {}, "The text is in Windows-1252."),
        ('"Ann \\ Bob",L,R\nT,1,2\n', {}, "1 x 2, with rows (T) and columns (L, R). Ann receives"),
    ],
)
def test_the_line_on_the_reading(reading, content, options, words):
    assert words in reading(content, **options)[0].reading


def test_an_answer_begins_with_the_line(cli, saved):
    path = saved(",L,R\nCafé,x,2\n")
    line = mg.read(path, {"x": 1}).reading
    assert "Windows" not in line
    assert " ".join(cli("solve", path, "--set", "x=1")[1].split()).startswith(line)
    assert json.loads(cli("solve", path, "--set", "x=1", "--json")[1])["reading"] == line


@pytest.mark.parametrize("players", [("Ann", "Bob"), ("Raj", "Mei")])
@pytest.mark.parametrize(
    "template",
    [
        ",L {0},L {1},R {0},R {1}\nT,0,1,6,0\nB,2,3,5,2\n",
        ",{0}_L,{0}_R,{1}_L,{1}_R\nT,0,6,1,0\nB,2,5,3,2\n",
        ",Stag {0},Stag {1},Hare {0},Hare {1}\nStag,0,1,6,0\nHare,2,3,5,2\n",
        "{0} \\ {1},Left {0},Left {1},Right {0},Right {1}\nT,0,1,6,0\nB,2,3,5,2\n",
    ],
)
def test_raj_and_mei_are_read_as_ann_and_bob_are(reading, refusal, players, template):
    assert payoffs(reading(template.format(*players), layout="blocks")[0]) == (A, B)
    assert "--layout blocks" in refusal(template.format(*players))


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        (",L,R,Total\nT,1,2,3\nB,4,0,4\nTotal,5,2,7\n", (3, 3)),
        (",L,R,Max\nT,1,2,2\nB,4,0,4\n", (2, 3)),
    ],
)
def test_keep_all_keeps_a_strategy_whatever_its_label(reading, content, shape):
    game, notices = reading(content)
    assert game.shape == (2, 2) and "Left out" in game.reading
    game, notices = reading(content, keep_all=True)
    assert (game.shape, notices) == (shape, "")


def test_labels_that_look_like_comments_and_a_column_of_counts(reading):
    assert reading(",L,R\n# 1,1,2\n# 2,3,4\n")[0].rows == ("# 1", "# 2")
    assert payoffs(reading("s,t,gain,games\nT,L,0,1\nT,R,6,0\nB,L,2,3\nB,R,5,2\n")[0]) == (A, None)


def test_usecols(reading, cli, saved):
    game, notices = reading(LONG, usecols=["us", "them", "ours", "theirs"])
    assert (payoffs(game), notices) == ((A, B), "")
    game, _ = reading(LONG, usecols=["THEM", "us", "theirs"])
    assert (game.rows, payoffs(game)) == (("L", "R"), ([[1, 3], [0, 2]], None))
    path = saved(LONG.replace("ours", '"ours, net"'))
    assert json.loads(cli("solve", path, "--usecols", 'us, them, "ours, net"', "--json")[1])["value"] == "2"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (LONG, {}, "3 columns.*--usecols"),
        (LONG, {"usecols": ["us", "them", "our"]}, "the nearest is 'ours'"),
        (LONG, {"usecols": "us,them"}, "three or four"),
        (LONG, {"usecols": ["us", "them", "ours"], "layout": "matrix"}, "--layout matrix"),
        (LONG.replace("theirs", "ours"), {"usecols": ["us", "them", "ours"]}, "several columns"),
        (LONG.partition("\n")[2], {"usecols": ["us", "them", "ours"]}, "unknown column 'us'"),
        ("tree: {player: Player 1, moves: {a: 1}}", {"usecols": ["a", "b", "c"]}, "is for tables"),
    ],
)
def test_usecols_is_named_and_refused(reading, content, options, message):
    with pytest.raises(mg.InputError, match=message):
        reading(content, **options)


FRAME = pd.DataFrame([[0.5, 6], [2, 5]], ["1", "B"], ["2", "R"])


@pytest.mark.parametrize("content", [FRAME.to_json(orient="index", indent=2), str(FRAME.to_dict("index"))])
def test_nested_json_has_its_rows_outside(reading, content):
    game, notices = reading(content, name="game.json")
    assert (game.A.tolist(), game.rows, game.columns) == ([[0.5, 6], [2, 5]], ("1", "B"), ("2", "R"))
    assert not notices


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"T": {"L": 1, "R": 2}, "B": {"R": 3}}', "missing"),
        ('{"T": {"L": 1}, "T": {"L": 2}}', "repeated"),
        ('{"T": {"L": {"Ann": 1}}}', "JSON"),
    ],
)
def test_faulty_nested_json(reading, content, message):
    with pytest.raises(mg.InputError, match=message):
        reading(content, name="game.json")


TEMPLATES = (
    ",{l},{r}\n{t},0,6\n{b},2,5\n",
    "{p} \\ {q},{l},{r}\n{t},(0, 1),(6, 0)\n{b},(2, 3),(5, 2)\n",
    ",{l} {p},{l} {q},{r} {p},{r} {q}\n{t},0,1,6,0\n{b},2,3,5,2\n",
    ",{p}_{l},{p}_{r},{q}_{l},{q}_{r}\n{t},0,6,1,0\n{b},2,5,3,2\n",
    ",{l},{r}\n{p} {t},0,6\n{p} {b},2,5\n{q} {t},1,0\n{q} {b},3,2\n",
    "{p},{l},{r}\n{t},0,6\n{b},2,5\n\n{q},{l},{r}\n{t},1,0\n{b},3,2\n",
    "{p}\n0 6\n2 5\n{q}\n1 0\n3 2\n",
    "{p},{q},gain\n{t},{l},0\n{t},{r},6\n{b},{l},2\n{b},{r},5\n",
    "{p},{q},{p} gets,{q} gets\n{t},{l},0,1\n{t},{r},6,0\n{b},{l},2,3\n{b},{r},5,2\n",
    ",{p},{q}\n{t} {l},0,1\n{t} {r},6,0\n{b} {l},2,3\n{b} {r},5,2\n",
    "{t} vs {l},0\n{t} vs {r},6\n{b} vs {l},2\n{b} vs {r},5\n",
    ",{l},{r},{t}\n{l},1,2,3\n{r},4,0,4\n",
    "  {l} {r}\n{t} 0 6\n{b} 2 5\n",
)
NAMES = (
    *("Ann", "Bob", "Alice", "Raj", "Mei", "Kai", "Buyer", "Seller", "Husband", "Wife", "Attacker", "Keeper"),
    *("Left", "Right", "Up", "Down", "In", "Out", "Hawk", "Dove", "Cooperate", "Defect", "Pass", "Run"),
    *("Score", "Rank", "Total", "Max", "Average", "Prob", "Heads", "Tails", "Zoë", "布", "L", "R", "T", "X"),
)


@pytest.mark.parametrize("layout", [None, "blocks", "long"])
@pytest.mark.parametrize("template", TEMPLATES)
def test_renaming_never_changes_the_payoffs(reading, template, layout):
    def outcome(names):
        try:
            game, _ = reading(template.format(**dict(zip("pqtblr", names))), layout=layout)
        except mg.InputError:
            return None
        return None if re.search("Left out|the block of", game.reading) else str(payoffs(game))

    draw = random.Random(template)
    invented = ["".join(draw.choices(string.ascii_lowercase, k=5)).title() for _ in range(20)]
    assert len({outcome(draw.sample([*NAMES, *invented], 6)) for _ in range(15)} - {None}) <= 1
