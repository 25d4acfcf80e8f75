import base64
import re
from fractions import Fraction

import numpy as np
import pytest

import matrixgames as mg

PENNIES = mg.game([[3, -1], [-2, 1]], rows=["<b>up", "down"])
CHICKEN = mg.game([[6, 2], [7, 0]], [[6, 7], [2, 0]])
CALL = mg.move("Player 2", {"call": 2, "fold": 1}, infoset="raised")
CATCH = mg.move("Player 2", {"call": -2, "fold": 1}, infoset="raised")
BLUFF = mg.tree(
    mg.chance({"high": ("1/2", CALL), "low": ("1/2", mg.move("Player 1", {"bluff": CATCH, "quit": -1}))})
)


def shown(thing):
    """The text of the page and of its pictures, with a word for each picture."""
    page = re.sub(r"<style>.*</style>", "", thing._repr_html_(), flags=re.S)
    assert "<b>up" not in page
    pictures = [base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]+)', page)]
    text = re.sub(r"<[^>]+>", " ", page + " PICTURE ".join(["", *pictures]))
    return " ".join(text.replace("\N{MINUS SIGN}", "-").split())


@pytest.mark.parametrize(
    ("make", "expected", "column"),
    [
        (lambda: PENNIES, "&lt;b&gt;up 3 -1 down -2 1", "1"),
        (lambda: BLUFF, "Player 2 [raised]", "row_payoff_exact"),
        (lambda: mg.solve(PENNIES), "up 3/7 (0.428571) down 4/7", "probability_exact"),
        (lambda: mg.solve(np.array([[3.0, -1], [-2, 1]]), exact=False), "about 0.142857", "probability"),
        (lambda: mg.solve(BLUFF), "PICTURE", "infoset"),
        (lambda: mg.solve(BLUFF, concept="sequential"), "raised high 3/4, low/bluff 1/4", "infoset"),
        (
            lambda: mg.solve(BLUFF, concept="ranges"),
            "Player 2 has no other optimal strategy",
            "greatest_exact",
        ),
        (lambda: mg.solve([[1, 1]], concept="ranges"), "Column plays 1 from 0 to 1", "least"),
        (lambda: mg.solve(PENNIES, concept="max-entropy"), "3/7", "probability"),
        (
            lambda: mg.solve(CHICKEN, concept="correlated"),
            "1, 1 1/2 (0.5) 1, 2 1/4 (0.25) 2, 1 1/4",
            "column",
        ),
        (lambda: mg.solve(CHICKEN, concept="stackelberg"), "Payoffs: Row 7", "strategy"),
        (lambda: mg.evaluate(PENNIES, row=[1, 0]), "strategy of Row secures -1", "secured"),
        (lambda: mg.undominated([[1, 2], [0, 1]]), "Row: 2 is strictly dominated by 1", "dominated_by"),
        (lambda: mg.equilibria(CHICKEN), "3 extreme equilibria in 3 components", "payoff_exact"),
        (lambda: mg.play(PENNIES, iterations=100), "PICTURE", "lower"),
        (lambda: mg.play(CHICKEN, iterations=1), "regret of Row", "row_regret"),
        (lambda: mg.play(BLUFF, iterations=5, method="cfr"), "Player 2 plays at raised", "upper"),
    ],
)
def test_each_thing_shows_and_has_a_frame(make, expected, column):
    thing = make()
    assert expected in shown(thing)
    assert column in thing.to_frame().columns


def test_frames_keep_exact_numbers():
    game = mg.game([["1/3", 0], [0, 1]], [[1, 0], [0, "2/3"]])
    assert game.to_frame().loc["1", "1"] == (Fraction(1, 3), 1)
    assert mg.solve(PENNIES.to_frame()).value == Fraction(1, 7)
    rows = mg.solve(PENNIES).to_frame().to_dict("records")
    assert rows[1] == {"player": "Row", "strategy": "down", "probability": 4 / 7, "probability_exact": "4/7"}


def test_a_large_game_shows_a_corner_and_says_so():
    game = mg.game(np.eye(300, dtype=int))
    assert "its first 20 x 20" in shown(game).replace("&#x000D7;", "x") and len(game._repr_html_()) < 20_000
    assert game.to_frame().shape == (300, 300)
    assert "leaves out 260 more rows" in shown(mg.solve(game))
