from fractions import Fraction as F

import pytest

import matrixgames as mg
from matrixgames.games.inputs.openspiel import from_openspiel, is_openspiel_game

pyspiel = pytest.importorskip("pyspiel")


def tree(name):
    return from_openspiel(pyspiel.load_game(name))


def test_only_its_games_are_taken_for_openspiels():
    assert is_openspiel_game(pyspiel.load_game("matrix_rps")) and not is_openspiel_game([[1]])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("kuhn_poker", F(-1, 18)),
        ("matrix_rps", 0),  # the second player would win if the first move were seen
        ("goofspiel(num_cards=3)", 0),
        ("nim(pile_sizes=1;2;3,is_misere=False)", -1),
        ("liars_dice(dice_sides=3)", F(1, 9)),
    ],
)
def test_the_value(name, value):
    assert mg.solve(tree(name)).value == value


def test_information_sets_and_actions_keep_their_names():
    assert mg.solve(tree("kuhn_poker")).behaviour[1]["2b"] == {"Pass": 0, "Bet": 1}


def test_both_payoffs_of_a_simultaneous_game_are_read():
    game = pyspiel.create_matrix_game([[3, 0.1], [5, 1 / 3]], [[3, 5], [0, 2]])
    assert mg.solve(from_openspiel(game)).payoffs == (F(1, 3), 2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("kuhn_poker(players=3)", "this has 3"),
        ("negotiation", "samples its chance moves"),
        ("chess", "too many nodes"),
    ],
)
def test_what_is_no_tree_of_two_players_is_refused(name, cause):
    with pytest.raises(mg.InputError, match=cause):
        tree(name)


def test_a_simultaneous_game_that_is_written_in_python():
    pytest.importorskip("open_spiel.python.games.iterated_prisoners_dilemma")
    game = pyspiel.load_game("python_iterated_prisoners_dilemma(max_game_length=1)")
    assert mg.solve(game).payoffs == (1, 1)
