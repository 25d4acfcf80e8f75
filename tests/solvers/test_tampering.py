"""Evidence that no solver would give. The tests of each concept tamper with its answers in other ways."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

import matrixgames as mg
from matrixgames.checks.correlated import check_correlated
from matrixgames.checks.nash import certify, certify_weights
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.solvers import max_entropy, quasi_perfect
from matrixgames.solvers.correlated import greatest_total

CHICKEN = matrix_game([[6, 2], [7, 0]], [[6, 7], [2, 0]])


@pytest.mark.parametrize("weights", [[1], [1, 1, 1], [2, -1]])
def test_weights_that_are_no_strategy(weights):
    with pytest.raises(mg.CheckError, match="weights of Column do not fit"):
        certify_weights(CHICKEN, [[1, 1], weights])


def test_behaviour_in_a_game_without_perfect_recall():
    def forgetful(left, right):
        return mg.move("Player 1", {"l": (left, -left), "r": (right, -right)}, "forgot the first move")

    tree = mg.tree(mg.move("Player 1", {"L": forgetful(1, 0), "R": forgetful(0, 2)}))
    with pytest.raises(mg.CheckError, match="without perfect recall"):
        certify(tree, ((F(1), F(0), F(1), F(0)), ()))


def test_a_correlated_equilibrium_with_one_players_duals_missing():
    distribution, duals = greatest_total(CHICKEN)
    assert check_correlated(CHICKEN, distribution, duals) == (F(21, 4), F(21, 4))
    with pytest.raises(mg.CheckError, match="each player's incentives need a dual"):
        check_correlated(CHICKEN, distribution, duals[:1])


def test_a_search_that_stops_short_of_the_greatest_entropy(monkeypatch):
    search = max_entropy._interior_point

    def displaced(*arguments):
        maximum = search(*arguments)
        return replace(maximum, coordinates=[u + F(1, 100) for u in maximum.coordinates])

    monkeypatch.setattr(max_entropy, "_interior_point", displaced)
    monkeypatch.setattr(max_entropy, "BITS", (53, 256))
    with pytest.raises(mg.CheckError, match="greatest entropy was not found"):
        mg.solve([[2, 0], [0, 2], [1, 1]], concept="max-entropy")


def test_a_path_of_lemkes_that_ends_at_an_infeasible_basis(monkeypatch):
    monkeypatch.setattr(quasi_perfect, "follow", lambda *_: [quasi_perfect.T])
    with pytest.raises(mg.CheckError, match="did not end in an equilibrium"):
        mg.solve(mg.read("poker"), concept="sequential")
