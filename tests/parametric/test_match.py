"""What `verify` allows between a stored game and the template of its formulas."""

from fractions import Fraction

import pytest

import matrixgames as mg
from matrixgames.core.formula import parameter
from matrixgames.games.inputs.convert import computed_game
from matrixgames.games.templates.generated import distance
from matrixgames.games.trees.normal_form import normal_form

pytestmark = pytest.mark.filterwarnings("ignore:floats such as")
VALUES = {"x": Fraction(1, 7)}


def distance_from(template, game):
    return distance(template, VALUES, template.at(VALUES), game)


def tree(x, dent=0):
    choice = mg.move("Player 1", {"a": (1e6 + 0.37 * x) - 1e6, "b": -(10**12), "c": dent - x})
    return computed_game(mg.chance({"on": (Fraction(1, 3), choice), "off": (Fraction(2, 3), 0)}))


def test_rounding_moves_the_value_by_no_more_than_the_distance():
    template, rounded = tree(parameter("x")), tree(VALUES["x"])
    moved = abs(mg.solve(rounded).value - mg.solve(template.at(VALUES)).value)
    for stored in (rounded, normal_form(rounded)):
        assert 0 < moved <= distance_from(template, stored) < 1e-9


def test_a_large_payoff_elsewhere_excuses_no_difference():
    template, dented = tree(parameter("x")), tree(VALUES["x"], dent=1e-6)
    assert distance_from(template, dented) is distance_from(template, normal_form(dented)) is None
