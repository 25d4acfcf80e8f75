import json
import pickle
from fractions import Fraction

import pytest

import matrixgames as mg
from helpers import cases
from matrixgames.core import formula
from matrixgames.core.formula import evaluate

TRIALS = [Fraction(k, 101) for k in range(1, 40, 3)]


def same(first, second, name="x"):
    """As a table's cells would read them."""
    terms = [formula.parse(text, [name]) for text in (first, second)]
    return all(evaluate(terms[0], {name: x}) == evaluate(terms[1], {name: x}) for x in TRIALS)


def outline(found):
    return [(piece.start, piece.end, piece.value) for piece in found.pieces]


@pytest.mark.parametrize("case", cases("formulas"), ids=lambda case: case["name"])
def test_cases(case, cli, saved):
    name, low, high = case["over"]
    table = saved("\n".join(map(",".join, case["A"])))
    status, output, _ = cli("solve", table, f"--over={name}={low}:{high}", "--json")
    pieces = json.loads(output)["pieces"]
    assert status == 0 and [piece["from"] for piece in pieces[1:]] == pytest.approx(case["value_changes_at"])
    assert all(same(piece["value"], value) for piece, value in zip(pieces, case.get("values", [])))


def test_poker():
    found = mg.formulas("poker", {"bet": (0, 3)})
    assert outline(found) == [
        (0, 1, "-bet^2/(6*(bet + 2))"),
        (1, 2, "-bet*(2 - bet)/(6*(bet + 2))"),
        (2, 3, "0"),
    ]
    assert found.at(bet=1).value == Fraction(-1, 18)
    assert found.pieces[0].behaviour[1]["card 1, bet"]["bet"] == "(2 - bet)/(bet + 2)"


def test_find_the_square():
    found = mg.formulas("find-the-square", {"win": (1, 3), "lose": (1, 5)}, {"n": 3})
    assert [(region.conditions, region.value) for region in found.regions] == [((), "(lose - 5*win)/6")]


def test_an_irrational_threshold_is_exact():
    found = mg.formulas(lambda x: [[x * x], [2]], {"x": (0, 3)})
    assert found.to_json()["pieces"][0]["to_exact"] == "root of x^2 - 2 near 1.414214"
    assert Fraction(14142135623730950, 10**16) < found.pieces[0].end < Fraction(14142135623730951, 10**16)
    assert pickle.loads(pickle.dumps(found)).pieces == found.pieces


def test_a_threshold_says_what_changes():
    def penalty(x):
        return mg.game([[1, 2], [x, 0]], rows=["Shoot left", "Shoot right"], columns=["Dive left", "Stay"])

    assert [piece.changes for piece in mg.formulas(penalty, {"x": (0, 3)}).pieces] == [
        "",
        "Shoot right enters; Stay enters",
    ]


def test_a_piece_a_billionth_wide(saved):
    found = mg.formulas(saved('0\n"min(x - 0.3, 0.300000001 - x)"'), {"x": (0, 1)})
    assert [piece.start for piece in found.pieces] == list(
        map(Fraction, ["0", ".3", ".3000000005", ".300000001"])
    )


def test_a_branch_a_billionth_wide():
    def game(x):
        return mg.game([[1, 0], [0, (x - Fraction("0.3")) * (Fraction("0.300000001") - x)]], [[1, 0], [0, 1]])

    widths = [piece.end - piece.start for piece in mg.formulas(game, {"x": (0, 1)}).pieces]
    assert widths == [1, Fraction(1, 10**9), Fraction(1, 10**9)]


def test_a_solution_at_one_point_only_is_no_piece():
    assert outline(mg.formulas(lambda x: [[0], [-((x - 1) ** 2)]], {"x": (0, 2)})) == [(0, 2, "0")]


def test_a_corner_in_a_payoff_that_does_not_matter_is_no_threshold(saved):
    assert outline(mg.formulas(saved('5\n"max(x, 1)"'), {"x": (0, 2)})) == [(0, 2, "5")]


@pytest.mark.parametrize("cell", ["1/(x - 1)", "(x - 1)/(x - 1)", "1/abs(x - 1)", "(x - 1)^-2"])
def test_a_pole_is_an_end(cell, saved):
    found = mg.formulas(saved(f"0,{cell}\n-1,-1"), {"x": (0, 2)})
    assert found.to_json()["undefined_at"] == ["1"] and 1 in [piece.end for piece in found.pieces]
    with pytest.raises(mg.InputError, match="undefined at x = 1"):
        found.at(x=1)


def test_the_sum_may_depend_on_the_parameter():
    found = mg.formulas(lambda x: mg.game([[x, 0], [0, x]], [[0, x], [x, 0]]), {"x": (1, 2)})
    assert outline(found) == [(1, 2, "x/2")] and found.pieces[0].payoffs == ("x/2", "x/2")


def test_a_tree_with_imperfect_recall_has_mixed_strategies():
    def game(x):
        def again(left, right):
            return mg.move("Player 1", {"l": left, "r": right}, infoset="forgot")

        def guess(first, second):
            return mg.move("Player 2", {"L": first, "R": second}, infoset="blind")

        return mg.move("Player 1", {"L": again(guess(0, x), -9), "R": again(-9, guess(1, 0))})

    (piece,) = mg.formulas(game, {"x": (1, 2)}).pieces
    assert piece.value == "x/(x + 1)" and len(piece.row) == 4
