"""Regions in several parameters."""

import random
from fractions import Fraction
from itertools import product

import pytest

import matrixgames as mg
from helpers import DATA
from matrixgames.core import notation
from matrixgames.core.polynomials import sign
from matrixgames.parametric import cells

FILES = DATA / "cases" / "files"


def test_regions_have_only_the_conditions_that_define_them():
    found = mg.formulas(lambda a, b: [[0, -a, -b], [-1, 0, -b], [-1, -a, 0]], {"a": (1, 5), "b": (1, 5)})
    assert {region.conditions: region.value for region in found.regions} == {
        ("a*b <= a + b",): "-2*a*b/(a*b + a + b)",
        ("a*b >= a + b",): "-a*b/(a + b)",
    }
    assert found.complete and "The regions cover the ranges" in found.to_markdown()


def test_a_point_at_which_the_formulas_divide_by_zero_has_a_region_of_its_own():
    found = mg.formulas(lambda x, y: [[x, 0], [0, y]], {"x": (0, 1), "y": (0, 1)})
    assert [region.conditions for region in found.regions] == [("x + y > 0",), ("x <= 0", "y <= 0")]
    assert found.at(x=0, y=0).value == 0


def test_a_choice_off_the_path_does_not_split_a_region():
    def game(x, y):
        return mg.move("Player 1", {"out": 2, "in": mg.move("Player 1", {"left": x, "right": y})})

    (region,) = mg.formulas(game, {"x": (0, 1), "y": (0, 1)}).regions
    assert (region.conditions, region.value) == ((), "2")


def test_chances_that_are_valid_in_part_of_the_ranges():
    def game(p, q):
        return mg.chance({"a": (p, 1), "b": (q, 2), "c": (1 - p - q, mg.move("Player 1", {"l": 0, "r": 3}))})

    found = mg.formulas(game, {"p": (0, 1), "q": (0, 1)})
    assert [(region.conditions, region.value) for region in found.regions] == [
        (("p + q <= 1",), "3 - 2*p - q")
    ]
    assert {"p": 1, "q": 1} in found.undefined_at


def test_the_job_market_keeps_the_strip_between_two_rows_of_the_grid():
    found = mg.formulas(FILES / "job_market.yaml", {"p": (0, 1), "c": (0, 50)})
    (separating,) = (one for one in found.regions if set(one.conditions) == {"c >= 1", "c <= 2"})
    assert [mix["Study"] for mix in separating.behaviour[0].values()] == ["1", "0"]


def island(x, y, **others):
    """The second row is better within 1/1000 of a point that is on no line of the grid."""
    distance = sum((one - Fraction(1, 3)) ** 2 for one in (x, y, *others.values()))
    return [[distance], [Fraction(1, 10**6)]]


@pytest.mark.parametrize("names", ["xy", pytest.param("xyz", marks=pytest.mark.slow)])
def test_an_island_between_the_points_of_the_grid_is_found(names):
    found = mg.formulas(island, dict.fromkeys(names, (0, 1)))
    assert found.at(**dict.fromkeys(names, "1/3")).value == Fraction(1, 10**6)


def steps(x, y):
    """Row k is the best near x = 1/3 + k/1000, so each strip shows the boundary of the next."""
    return [[2 * k * (1000 * x - Fraction(1000, 3)) - k * k + y] for k in range(8)]


def test_cells_are_looked_into_until_none_is_new():
    assert len(mg.formulas(steps, {"x": (0, 1), "y": (0, 1)}).regions) == 8


def test_equilibria_that_exist_only_in_a_narrow_strip(saved):
    table = saved('"1, 1","x - 0.34, 0"\n"0, 0","0, 1"\n"1 + y, 1","0.31 - x, 0"')
    found = mg.formulas(table, {"x": (0, 1), "y": (0, 1)})
    for x, y in product(("0.2", "0.32", "0.339", "0.5"), ("0.1", "0.5")):
        expected = mg.equilibria(found.form.at({"x": Fraction(x), "y": Fraction(y)}))
        assert profiles(found.at(x=x, y=y)) == profiles(expected)
        assert len(expected) == 3 or x not in ("0.32", "0.339")
    assert found.to_json()["complete"] and "Proved" in repr(found)


def profiles(equilibria):
    return {(equilibrium.row, equilibrium.column) for equilibrium in equilibria}


def too_large(x, y):
    """Each player's last strategy is dominant, so no limit matters to the answer but that on supports."""
    return mg.game([[i * (1 + x)] * 9 for i in range(9)], [[j * (1 + y) for j in range(9)]] * 9)


def too_curved(x, y):
    return mg.game([[x**13 - y**14, 0], [0, 1]], [[1, 0], [0, 1]])


def too_curved_for_a_value(x, y):
    return [[x**13], [y**14], [Fraction(1, 2)]]


@pytest.mark.parametrize(
    "game", [pytest.param(too_large, marks=pytest.mark.slow), too_curved, too_curved_for_a_value]
)
def test_a_list_that_may_be_incomplete_says_so_and_is_not_called_proved(game):
    found = mg.formulas(game, {"x": (0, 1), "y": (0, 1)})
    assert found.to_json()["complete"] is False and not found.to_frame().complete.any()
    for text in (repr(found), found.to_latex()):
        assert "may be incomplete" in text and "proved" not in text.lower()
    x, y = Fraction(9, 10), Fraction(1, 2)
    solved = found.at(x=x, y=y)
    assert profiles([solved] if found.constant_sum else solved) == profiles(mg.equilibria(game(x, y)))


@pytest.mark.parametrize("names", ["xy", pytest.param("xyz", marks=pytest.mark.slow)])
def test_every_combination_of_signs_has_a_point(names):
    last, draws = names[-1], random.Random(0)
    texts = [f"x^2 + y^2 + {last}^2 - 1", f"x*{last} - 1", "x - y", f"{last}^2 - x^3 + x", "3*x - 1"]
    polynomials = [notation.read(text, tuple(names)).top for text in texts]

    def signs(points):
        return {tuple(sign(one, point) for one in polynomials) for point in points}

    drawn = [tuple(Fraction(draws.uniform(-2, 2)) for _ in names) for _ in range(1000)]
    assert signs(drawn) <= signs(cells.cell_points(polynomials, ((Fraction(-2), Fraction(2)),) * len(names)))


@pytest.mark.slow
def test_a_table_with_many_curved_boundaries_has_every_equilibrium():
    found, draws = mg.formulas(FILES / "slow_regions.csv", {"x": (-3, 3), "y": (-1, 2)}), random.Random(0)
    for _ in range(60):
        point = {"x": Fraction(draws.uniform(-3, 3)), "y": Fraction(draws.uniform(-1, 2))}
        expected = {(one.row, one.column) for one in mg.equilibria(found.form.at(point))}
        assert {(one.row, one.column) for one in found.at(**point)} == expected


def test_a_boundary_with_many_factors_on_an_axis_is_factored_at_once(cli, saved):
    table = saved("x^60+x*y^59-1\ny^70-x^3*y")
    status, output, _ = cli("solve", table, "--over", "x=0:1", "--over", "y=0:1", "--time-limit", "60")
    assert not status and "y^70" in output


def test_a_title_stands_clear_of_two_rows_of_thresholds(saved):
    path = saved(',L,R\nT,"1,1","x-0.34,0"\nM,"0,0","0,1"\nB,"1+y,1","0.31-x,0"\n')
    figure = mg.formulas(path, over={"x": (0, 1), "y": (-1, 1)}).figure()
    figure.draw_without_rendering()
    whole = figure.axes[0]
    names = [name.get_window_extent() for name in whole.child_axes[0].get_xticklabels()]
    assert len(names) == 2 and not whole.title.get_window_extent().count_overlaps(names)
