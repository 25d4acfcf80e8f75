"""Every file that we write reads back as the same game, with no option and no notice."""

import csv
import random
from fractions import Fraction as F

import pytest

import matrixgames as mg
from matrixgames.games.trees.normal_form import normal_form

WORDS = (
    *("1", "2", "0", "-3", "1/2", "0.5", "1,5", "1 1", "2 1", "1 2 3", "1e3", "50%", "(1, 2)", "[1]", "[[1"),
    *("a b", "a, b", "a;b", "a|b", "a\tb", "a\nb", "a  b", " a", 'say "a"', '"', "'", "it's", "a \\ b", "(a"),
    *("#", "# a", "// a", "---", "-", "2024-01-02", "2-Aug", "6:4", "8-2", "nan", "N/A", "x", "2*x", "é布"),
    *("=1+1", "'=1", "+a", "@a", "Total", "Sum", "Max", "Min", "Notes", "Source: a", "Rank", "p", "Prob"),
    *("A", "B", "u1", "u2", "Row", "Column", "a vs b", "tree:", "moves:", "sep=;", "NFG 1 R", "%PDF", "<a>"),
    *("\\hline", "matrix(c(", "A = [1]", "b)"),
)
SETS = (
    ("A_L", "A_R", "B_L", "B_R"),
    ("CC", "CD", "DC", "DD"),
    ("Up", "Down", "Total"),
    ("L", "R", "L.1", "R.1"),
    ("1 1", "1 2", "2 1", "2 2"),
)


def labels(draw, count):
    own = draw.choice([WORDS, WORDS, *(own for own in SETS if len(own) == count)])
    return draw.sample(own, count) if own is WORDS else own


def payoffs(draw, m, n):
    """Some are like a chart without its diagonal, like scores, or end in totals or probabilities."""
    plain = [[draw.randint(-3, 9) for _ in range(n)] for _ in range(m)]
    return draw.choice(
        [
            plain,
            [[0 if i == j else 5 + i - j for j in range(n)] for i in range(m)],
            [[draw.choice([F(7, 3), F(3, 7)]) for _ in range(n)] for _ in range(m)],
            [*plain[1:], [sum(row[j] for row in plain[1:]) for j in range(n)]],
            [*plain[1:], [F(1, n)] * n],
        ]
    )


def odd_game(draw):
    m, n = draw.randint(1, 4), draw.randint(1, 4)
    rows = labels(draw, m)
    columns = rows if m == n and draw.random() < 0.5 else labels(draw, n)
    tables = [payoffs(draw, m, n) for _ in range(draw.randint(1, 2))]
    return mg.game(*tables, rows=rows, columns=columns, players=labels(draw, 2))


def contents(game, spelling=str):
    matrix = normal_form(game)
    names = [list(map(spelling, own)) for own in (matrix.rows, matrix.columns, matrix.players)]
    return names, [own.tolist() for own in matrix.payoffs]


def as_gambit_has_it(label):
    return " ".join(label.split())


@pytest.mark.parametrize("suffix", [".csv", ".nfg", ".efg"])
def test_any_shape_and_any_labels(reading, tmp_path, suffix):
    draw, path = random.Random(0), tmp_path / f"game{suffix}"
    spelling = str if suffix == ".csv" else as_gambit_has_it
    for _ in range(400 if suffix == ".csv" else 80):
        game = odd_game(draw)
        names, _ = expected = contents(game, spelling)
        if all(len(set(own)) == len(own) for own in names):  # else Gambit's rules number them
            mg.write(game, path)
            copy, notices = reading(path)
            assert (contents(copy), notices) == (expected, "")


def test_a_spreadsheet_runs_no_written_label(tmp_path):
    mg.write(mg.game([[1, -2]], rows=["=A1"], columns=["@a", " +b"], players=["-c", "d"]), tmp_path / "g.csv")
    rows = list(csv.reader((tmp_path / "g.csv").read_text().splitlines()))
    assert rows == [["'-c \\ d", "'@a", "' +b"], ["'=A1", "1", "-2"]]


@pytest.mark.parametrize("header", ["Ann \\ Bob,L,R", '"Ann \\ Bob","L","R"'])
def test_a_typed_corner_does_not_make_a_total_a_strategy(reading, header):
    game, _ = reading(f"{header}\nU,1,2\nD,3,4\nTotal,4,6\n")
    assert game.rows == ("U", "D")
    assert "Left out" in game.reading


@pytest.mark.parametrize("player", ["Ann", "Firm: A"])
def test_a_corner_shows_that_commas_separate(reading, player):
    game, notices = reading(f"{player} \\ Bob,1\n1 1,3\n1 2,4\n2 *,5\n")
    assert (game.rows, game.A.tolist(), notices) == (("1 1", "1 2", "2 *"), [[3], [4], [5]], "")


@pytest.mark.parametrize("label", ["\\hline", "matrix(c(", "[[1", "tree: moves:", "a|b", "a;b"])
def test_a_corner_shows_that_a_text_is_a_table(reading, label):
    game, notices = reading(f"Row \\ Column,{label},R\n1 1,3,0\n1 2,4,1\n")
    assert (game.columns, game.A.tolist(), notices) == ((label, "R"), [[3, 0], [4, 1]], "")


@pytest.mark.parametrize(
    "content",
    ['NFG 1 R "Ann \\ Bob, 2" { "a" "b" } { 1 1 } 3 -3', "title: Ann \\ Bob, 2\nplayers: [a, b]\ntree: 3"],
)
def test_a_title_is_no_corner(reading, content):
    assert reading(content)[0].title == "Ann \\ Bob, 2"
