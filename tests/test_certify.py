from fractions import Fraction as F

import pytest

from matrixgames import CheckError
from matrixgames.checks.nash import certify, certify_equilibrium
from matrixgames.families.nim import nim
from matrixgames.families.poker import poker
from matrixgames.games.choices import action_count, strategy_from_weights
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.structure import unfold

GAME = matrix_game([[3, -1], [-2, 1]])


def test_bounds_and_regrets_of_a_poor_profile():
    certificate = certify(GAME, ((F(1), F(0)), (F(1, 2), F(1, 2))))
    assert (certificate.payoffs, certificate.bounds, certificate.regrets) == ((1, -1), (-1, 1), (0, 2))


def test_the_smallest_error_is_caught():
    column, tiny = (F(2, 7), F(5, 7)), F(1, 10**400)
    assert certify_equilibrium(GAME, ((F(3, 7), F(4, 7)), column)).bounds == (F(1, 7), F(1, 7))
    with pytest.raises(CheckError, match="Column gains"):
        certify_equilibrium(GAME, ((F(3, 7) + tiny, F(4, 7) - tiny), column))


@pytest.mark.parametrize("row", [(F(2), F(-1)), (F(1, 2), F(1, 3)), (F(1),)])
def test_only_distributions_are_strategies(row):
    with pytest.raises(CheckError, match="strategy of Row"):
        certify(GAME, (row, (F(1), F(0))))


@pytest.mark.parametrize("tree", [poker(3, F(1), F(1)), unfold(nim("2-2", True, 1, -1, 1, -1, ""))])
def test_trees_are_judged_as_their_normal_forms_are(tree):
    first_actions = [
        strategy_from_weights(own, [k == 0 for one in own for k in range(len(one.actions))])
        for own in tree.infosets
    ]
    matrix = normal_form(tree)
    first_plans = [strategy_from_weights(own, [1] + [0] * (action_count(own) - 1)) for own in matrix.infosets]
    assert certify(tree, first_actions) == certify(matrix, first_plans)
    assert sum(certify(tree, first_actions).regrets) > 0


def test_a_verdict_is_remembered_only_for_strategies_that_cannot_change():
    row, column = [F(3, 7), F(4, 7)], (F(2, 7), F(5, 7))
    assert certify(GAME, (row, column)).is_equilibrium
    row.reverse()
    assert not certify(GAME, (row, column)).is_equilibrium
    profile = tuple(row), column
    assert certify(GAME, profile) is certify(GAME, profile) != certify(matrix_game([[1, 0], [0, 1]]), profile)


@pytest.mark.parametrize("last", [(F(1, 2), F(1, 3)), (F(3, 2), F(-1, 2))])
def test_every_information_set_needs_a_distribution(last):
    even = (F(1, 2),) * 12
    with pytest.raises(CheckError, match="strategy of B at card 2, bet"):
        certify(poker(3, F(1), F(1)), (even, even[:10] + last))
