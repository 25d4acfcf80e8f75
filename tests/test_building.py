"""Games built in Python, by hand or by a generator."""

import inspect
import json
import pickle
import re
from fractions import Fraction as F

import numpy as np
import pandas
import pytest

import matrixgames as mg

PLAYERS = ("A", "B")


def test_a_matrix_with_names():
    game = mg.game([[1 / 3, 0], [0, 2 / 3]], rows=["Up", "Down"], columns=[1, 2], players=PLAYERS)
    solution = mg.solve(game)
    assert (solution.value, solution.rows, solution.columns) == (F(2, 9), ("Up", "Down"), ("1", "2"))
    with pytest.raises(mg.InputError, match="3 names are given, but the game has 2 rows"):
        mg.game([[1], [2]], rows=["a", "b", "c"])


def test_floats_that_are_no_simple_fractions_get_one_notice():
    with pytest.warns(mg.Notice) as notices:
        game = mg.game([[2**0.5, 3**0.5]])
    assert len(notices) == 1 and mg.solve(game).value == F(repr(2**0.5))


def test_two_tables_and_tables_of_pairs():
    P = np.array([[4, 0], [6, 2]])
    frame = pandas.DataFrame(P)
    for given in [(P, P.T), (frame, frame.T), [[(4, 4), (0, 6)], [(6, 0), (2, 2)]]]:
        assert mg.solve(given).payoffs == mg.solve(mg.game(given)).payoffs == (2, 2)
    wide = np.array([[4, 0, 0], [6, 2, 1]])
    assert mg.solve(np.dstack([wide, -wide])).value == 1
    with pytest.raises(mg.InputError, match="ambiguous"):
        mg.solve(np.dstack([P, P.T]))


def test_hidden_information():
    def guess(right):
        return mg.move("B", {side: -1 if side == right else 1 for side in "LR"}, infoset="unsure")

    solution = mg.solve(mg.tree(mg.move("A", {"L": guess("L"), "R": guess("R")}), players=PLAYERS))
    assert solution.value == 0 and solution.behaviour[1] == {"unsure": {"L": F(1, 2), "R": F(1, 2)}}


@pytest.mark.parametrize(
    ("subtree", "cause"),
    [
        (mg.chance({"x": (0.5, 0), "y": (0.4, 1)}), "at go/on: .*add up"),
        (mg.move("B", {"other": 0}, infoset="seen"), "at go/on: the information set 'seen'"),
        (mg.move("C", {"x": 0}), "at go/on: 'C' is not a player"),
        (mg.move("A", {}), "at go/on: "),
        (mg.move("A", {"x": (1, 2, 3)}), "at go/on/x: this leaf has 3 payoffs"),
        ("much", "at go/on: 'much' is not a number"),
    ],
)
def test_a_mistake_in_a_tree_is_refused_with_its_path(subtree, cause):
    root = mg.move("A", {"stop": 0, "go": mg.move("B", {"on": subtree}, infoset="seen")})
    with pytest.raises(mg.InputError, match=cause):
        mg.tree(root, players=PLAYERS)


MODEL = """from fractions import Fraction

def game(n, x, y: Fraction = Fraction(1), on=False, word=""):
    print("noise")
    assert (type(n), type(y), type(on), type(word)) == (int, Fraction, bool, str)
    return [[x / 3] * n]
"""


def test_the_commands_take_a_generator_or_a_family(cli, saved, tmp_path):
    model = f"{saved(MODEL, 'model.py')}:game"
    given = [word for one in ("n=2", "x=1", "y=2", "on=true", "word=abc") for word in ("--set", one)]
    assert json.loads(cli("solve", model, *given, "--json")[1])["value"] == "1/3"
    assert cli("play", model, *given, "--iterations", 5)[0] == 0
    status, _, errors = cli("solve", model, "--set", "n=1.5", "--set", "x=1")
    assert status == 2 and "model.py, line 5: AssertionError" in errors
    assert cli("convert", "poker", tmp_path / "poker.efg", "--set", "cards=4")[0] == 0
    assert mg.solve(mg.read(tmp_path / "poker.efg")).value == F(-1, 24)
    assert json.loads(cli("solve", "find-the-square", "--json")[1])["value"] == "-1/2"
    assert "the nearest is 'cards'" in cli("solve", "poker", "--set", "card=4")[2]


def test_a_file_goes_before_a_family_of_its_name(cli, saved, monkeypatch):
    monkeypatch.chdir(saved("7\n", "poker").parent)
    assert json.loads(cli("solve", "poker", "--json")[1])["value"] == "7"


@pytest.mark.parametrize("game", ["poker", "nim", "rock-paper-scissors"])
@pytest.mark.parametrize("exact", [True, False])
def test_a_solution_can_come_back_from_a_worker(game, exact):
    solution = mg.solve(mg.read(game), exact=exact)
    again = pickle.loads(pickle.dumps(solution))
    assert (again.value, again.security, again.behaviour) == (
        solution.value,
        solution.security,
        solution.behaviour,
    )


@pytest.mark.parametrize("name", [name for name in mg.__all__ if name.islower()])
def test_each_public_function_documents_its_arguments(name):
    function = getattr(mg, name)
    assert [
        one
        for one in inspect.signature(function).parameters
        if not re.search(rf"{one}\b.*:", function.__doc__)
    ] == []


@pytest.mark.parametrize(
    ("argument", "typed", "expected"),
    [
        ("x", "no", "False"),
        ("x: str", "no", "'no'"),
        ("x='yes'", "no", "'no'"),
        ("x", "007", "7"),
        ("x: str", "007", "'007'"),
        ("x", "1_000", "1000"),
        ("x", "0.1", "Fraction(1, 10)"),
        ("x: 'Fraction'", "2", "Fraction(2, 1)"),
        ("x: str", "2", "'2'"),
    ],
)
def test_what_a_generator_gets(saved, argument, typed, expected):
    model = saved(
        f"import matrixgames as mg\ndef game({argument}): return mg.game([[1]], title=repr(x))", "m.py"
    )
    assert mg.read(f"{model}:game", {"x": typed}).title == expected


def test_names_that_a_kind_of_game_cannot_take_are_refused():
    with pytest.raises(mg.InputError, match="title cannot be changed"):
        mg.game(mg.read("find-the-square"), title="Mine")
    with pytest.raises(mg.InputError, match="this is a game of states"):
        mg.game(mg.states(0, lambda state: 1), rows=["a"])
